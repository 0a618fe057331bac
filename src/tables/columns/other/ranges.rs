//! A range in each row.

use super::draft::{Draft, amount_outcome, holds_amounts, required};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy, Suggestion},
    ledger::Kind,
    probability::{Probability, number},
    tables::{
        columns::{
            ask,
            context::Said,
            heading::Heading,
            survey::{Survey, column_named},
        },
        other_reading::{Level, OutcomeColumns, RangeColumns, Shape},
    },
    text::quoted,
};

const LOW_WORDS: &str = "low lower lo lb lwr";
const HIGH_WORDS: &str = "high higher upper hi ub upr";
const PERCENTILE_WORDS: &str = "p q pct percentile quantile th";
const BEST_NAMES: &str = "best bestguess guess estimate median point pointestimate mid p50 q50";
const LEVEL_NAMES: &str =
    "level confidence conf confidencelevel coverage ci intervalrange intervallevel probability";

pub fn as_asked(survey: &Survey<'_>, outcome: Said) -> Result<Draft> {
    let given = &survey.options.other;
    let (lows, highs): (Vec<_>, Vec<_>) = bound_pairs(survey).into_iter().unzip();
    let low = required(survey, Control::Low, given.low.as_ref(), &lows)?;
    let high = required(survey, Control::High, given.high.as_ref(), &highs)?;
    draft(survey, low, high, outcome)
}

pub fn detect(survey: &Survey<'_>, outcome: Said) -> Result<Option<Draft>> {
    let pairs = bound_pairs(survey);
    let Some(&(low, high)) = pairs.first() else { return Ok(None) };
    // Bounds beside yes and no are those of a probability.
    let Ok(Some(answer)) = amount_outcome(survey, outcome, &[low, high]) else { return Ok(None) };
    if survey.profile(answer).is_yes_no() || survey.profile(answer).outcome_share() > 0.9 {
        return Ok(None);
    }
    if pairs.len() > 1 {
        return Err(ask_which_pair(survey, &pairs));
    }
    draft(survey, low, high, outcome).map(Some)
}

/// Each low bound with its high one: `lower` and `upper`, `lo_80` and `hi_80`, or `p10` and `p90`.
fn bound_pairs(survey: &Survey<'_>) -> Vec<(usize, usize)> {
    let named =
        |words: &str| survey.free(|profile| profile.heading.has(words) && holds_amounts(profile));
    let rest = |column: usize, side: &str| -> Vec<&String> {
        let words = survey.heading(column).words.iter();
        words.filter(|word| !side.split(' ').any(|own| own == *word)).collect()
    };
    let lows = named(LOW_WORDS);
    let highs = named(HIGH_WORDS);
    if let ([low], [high]) = (&lows[..], &highs[..]) {
        return vec![(*low, *high)];
    }
    let mut pairs = Vec::new();
    for &low in lows.iter().take(100) {
        let partner = highs.iter().find(|&&high| rest(low, LOW_WORDS) == rest(high, HIGH_WORDS));
        pairs.extend(partner.map(|&high| (low, high)));
    }
    let percentiles = named(PERCENTILE_WORDS);
    for &low in percentiles.iter().take(100) {
        let is_opposite = |&&high: &&usize| {
            between_percentiles(survey.heading(low), survey.heading(high)).is_some()
        };
        pairs.extend(percentiles.iter().find(is_opposite).map(|&high| (low, high)));
    }
    pairs
}

fn number_in(heading: &Heading) -> Option<f64> {
    let from_digit = &heading.text[heading.text.find(|c: char| c.is_ascii_digit())?..];
    let digits = from_digit.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    number::decimal(digits)
}

/// The share between two opposite percentiles, as in `p10` and `p90`, `q0.1` or `q025`.
fn between_percentiles(low: &Heading, high: &Heading) -> Option<f64> {
    let low = number_in(low)?;
    let high = number_in(high)?;
    let whole = [1.0, 100.0, 1000.0].into_iter().find(|whole| (low + high - whole).abs() < 1e-9)?;
    (low > 0.0 && low < high).then(|| number::to_figures((high - low) / whole, 9))
}

fn draft(survey: &Survey<'_>, low: usize, high: usize, outcome: Said) -> Result<Draft> {
    let given = &survey.options.other;
    let optional = |given: Option<&String>, names: &str| -> Result<Option<usize>> {
        match Said::from_option(survey, given)? {
            Said::Nothing => Ok(survey.free(|profile| profile.heading.is(names)).first().copied()),
            said => Ok(said.column()),
        }
    };
    let best = optional(given.best.as_ref(), BEST_NAMES)?;
    let unit = optional(given.unit.as_ref(), "unit units")?;
    let taken: Vec<_> = [low, high].into_iter().chain(best).collect();
    let answer = amount_outcome(survey, outcome, &taken)?;

    let stated = stated_level(survey, low, high)?;
    let level = stated.unwrap_or(Level::Fixed(Kind::DEFAULT_LEVEL));
    let shape = Shape::Range(RangeColumns { low, high, best, level, unit });
    let mut draft = Draft::new(shape, answer.map(OutcomeColumns::Answer));
    if stated.is_none() {
        let message =
            "the table does not say how often its ranges should hold the answer, so 80% was taken";
        let remedy = Remedy::new("Say which with {}.", [Control::Level.set("90%")]);
        draft.warnings.push(Diagnostic::warning(Code::DoubtfulReading, message, remedy));
    }
    Ok(draft)
}

/// The level that an option, a column or the names of the bounds give.
fn stated_level(survey: &Survey<'_>, low: usize, high: usize) -> Result<Option<Level>> {
    if let Some(given) = &survey.options.other.level {
        return match given.parse::<Probability>() {
            Ok(level) if level.is_certain() => {
                let message = format!("no range has the level {}", quoted(given));
                Err(Error::new(Code::BadValue, message, "Give one above 0% and below 100%."))
            }
            Ok(level) => Ok(Some(Level::Fixed(level))),
            Err(_) => Ok(Some(Level::Column(column_named(survey.layout, given)?))),
        };
    }
    let [low, high] = [low, high].map(|column| survey.heading(column));
    let shared = number_in(low)
        .filter(|&percent| Some(percent) == number_in(high) && (50.0..100.0).contains(&percent));
    if let Some(level) = between_percentiles(low, high).or(shared.map(|percent| percent / 100.0)) {
        return Ok(Some(Level::Fixed(Probability::saturating(level))));
    }
    let Some(&column) = survey.free(|profile| profile.heading.is(LEVEL_NAMES)).first() else {
        return Ok(None);
    };
    // A difficulty or a rating from 1 to 5 would pass for a very small percentage.
    let is_likely = |text: &str| text.parse::<Probability>().is_ok_and(|level| level.get() >= 0.3);
    if !survey.profile(column).values.iter().any(|(text, _)| is_likely(text)) {
        let message =
            format!("{} does not seem to say how often a range should hold", survey.quoted(column));
        let remedy = Remedy::new(
            "Give the column or the percentage with {}.",
            [Change::Use(Control::Level)],
        );
        return Err(ask::question(survey, message, remedy, Vec::new()));
    }
    Ok(Some(Level::Column(column)))
}

fn ask_which_pair(survey: &Survey<'_>, pairs: &[(usize, usize)]) -> Error {
    let mut suggestions = Vec::new();
    for &(low, high) in pairs {
        let meaning =
            format!("The range is from {} to {}", survey.quoted(low), survey.quoted(high));
        let changes =
            vec![Control::Low.set(survey.handle(low)), Control::High.set(survey.handle(high))];
        suggestions.push(Suggestion::new(meaning, changes));
    }
    let remedy =
        Remedy::new("Name one with {} and {}.", [Control::Low, Control::High].map(Change::Use));
    ask::question(survey, "each row has more than one range".into(), remedy, suggestions)
}
