//! Questions that are answered by a number, and forecast by a range.

use super::answer::{Estimate, Outcome, Range};
use crate::{
    Code, Error, Result,
    ledger::markup,
    probability::{Interval, Probability, median, number},
    text::{quoted, strip_prefix_ignoring_case},
};

/// Reads `10 to 25`, or `10 to 25 (best 14)`.
pub fn read_estimate(text: &str, unit: &str) -> Result<Estimate> {
    let refuse = |problem: &str| {
        let hint = "Write a range as 10 to 25, or 10 to 25 (best 14).";
        Error::new(Code::BadEstimate, format!("{} {problem}", quoted(text)), hint)
    };
    let (low, high, best) = numbers(text, unit).ok_or_else(|| refuse("is not a range"))?;
    let bounds =
        Interval::checked(low, high).ok_or_else(|| refuse("has its bounds out of order"))?;
    let range =
        Range::new(bounds, best).map_err(|_| refuse("has its best guess outside the range"))?;
    Ok(Estimate::Interval(range))
}

pub fn read_outcome(text: &str, unit: &str) -> Option<Outcome> {
    measured(text, unit).map(Outcome::Value)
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

/// The low bound, the high bound and any best guess.
fn numbers(text: &str, unit: &str) -> Option<(f64, f64, Option<f64>)> {
    let text = text.trim().to_lowercase();
    let mut bounds = text.as_str();
    let mut best = None;
    if let Some(open) = text.strip_suffix(')')
        && let Some((before, guess)) = open.rsplit_once("(best")
    {
        let guess = guess.trim_start().trim_start_matches("guess").trim_start_matches(':');
        bounds = before;
        best = Some(measured(guess, unit)?);
    }
    let (low, high) = [" to ", "..", "–"].iter().find_map(|between| bounds.split_once(between))?;
    Some((measured(low, unit)?, measured(high, unit)?, best))
}

/// A number, with or without the question's unit before or after it.
fn measured(text: &str, unit: &str) -> Option<f64> {
    let text = markup::unwrapped(text);
    if let Some(bare) = number::amount(text) {
        return Some(bare);
    }
    if let Some(rest) = strip_prefix_ignoring_case(text, unit) {
        return number::amount(rest);
    }
    let (rest, suffix) = text.split_at_checked(text.len().checked_sub(unit.len())?)?;
    if suffix.eq_ignore_ascii_case(unit) { number::amount(rest) } else { None }
}
