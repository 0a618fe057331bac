//! Questions that are answered by a number, and forecast by a range.

use super::{
    amount::Amount,
    answer::{Estimate, Outcome, Range},
    range::{RangeText, refusal},
};
use crate::{
    Code, Error, Result,
    probability::{Interval, Probability, median},
    text::quoted,
};

/// Reads `10 to 25`, `10-25` or `$40k to $55k (best $45k)`.
pub fn read_estimate(text: &str, unit: &str) -> Result<Estimate> {
    let refuse = |problem| {
        let mut hint = "Write a range as 10 to 25, or 10 to 25 (best 14).".to_owned();
        if !unit.is_empty() {
            hint += &format!(" The unit is {}.", quoted(unit));
        }
        refusal(text, problem, &hint)
    };
    let not_a_range = || refuse("is not a range");
    let words = RangeText::new(text);
    let (low, high) = words.read_bounds(|text| Amount::read(text, unit)).ok_or_else(not_a_range)?;
    if low.power == 0 && high.power > 0 && low.digits != 0.0 && low.digits <= high.digits {
        let hint = "Give each bound in full, as in 40k to 55k, or 40 to 55,000.";
        return Err(refusal(text, "could be read two ways", hint));
    }
    let mut best = None;
    if let Some(guess) = &words.best {
        best = Some(Amount::read(guess, unit).and_then(Amount::value).ok_or_else(not_a_range)?);
    }
    let (low, high) = low.value().zip(high.value()).ok_or_else(not_a_range)?;
    let bounds =
        Interval::checked(low, high).ok_or_else(|| refuse("has its bounds out of order"))?;
    let range =
        Range::new(bounds, best).map_err(|_| refuse("has its best guess outside the range"))?;
    Ok(Estimate::Interval(range))
}

pub fn read_outcome(text: &str, unit: &str) -> Option<Outcome> {
    Amount::read(text, unit)?.value().map(Outcome::Value)
}

pub fn checked_level(level: Probability) -> Result<Probability> {
    if level.is_certain() {
        let message = format!("{level} cannot be the level of a range");
        return Err(
            Error::new(Code::BadField, message, "Give a level such as 80%.").in_field("level")
        );
    }
    Ok(level)
}

/// The median of each bound, and of the best guesses.
pub fn pooled(estimates: &[&Estimate]) -> Option<Estimate> {
    let ranges: Vec<_> = estimates.iter().filter_map(|estimate| estimate.range()).collect();
    let low = median(ranges.iter().map(|range| range.bounds.low()).collect())?;
    let high = median(ranges.iter().map(|range| range.bounds.high()).collect())?;
    let bounds = Interval::checked(low, high)?;
    // Not everyone gives a best guess, so their median may fall outside the pooled bounds.
    let best = median(ranges.iter().filter_map(|range| range.best).collect());
    Some(Estimate::Interval(Range { bounds, best: best.filter(|&best| bounds.contains(best)) }))
}
