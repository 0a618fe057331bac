//! Warnings about what is allowed, and yet is more often a slip than not.

use crate::{
    Code, Diagnostic,
    diagnostic::{Change, Control, Remedy},
    ledger::{Estimate, Kind, Outcome, Question},
    probability::number::plain,
    text::quoted,
};

/// An amount this many times another was probably typed in another unit, as 70 is for 70k.
const TIMES_APART: f64 = 100.0;

/// Compares a new range only with the forecaster's own last one, as the others' may be hidden.
pub fn in_range(question: &Question, who: &str, new: &Estimate) -> Option<Diagnostic> {
    let old = bounds(&question.latest_by(who)?.estimate)?;
    let message = format!("your last range was {} to {}", plain(old.0), plain(old.1));
    let hint = "If this one is in the wrong unit, retract it and forecast again.";
    are_far_apart(old, bounds(new)?).then(|| Diagnostic::warning(Code::BadEstimate, message, hint))
}

pub fn in_outcome(question: &Question, outcome: Outcome) -> Option<Diagnostic> {
    let Outcome::Value(value) = outcome else { return None };
    let ranges: Vec<_> = question.timely().filter_map(|line| bounds(&line.estimate)).collect();
    if ranges.is_empty() || !ranges.iter().all(|&range| are_far_apart(range, (value, value))) {
        return None;
    }
    let message = format!("{} is a hundredfold or more outside every range", plain(value));
    let remedy = Remedy::new(
        "If it is in the wrong unit, resolve again and {}.",
        [Change::TurnOn(Control::Correct)],
    );
    Some(Diagnostic::warning(Code::BadOutcome, message, remedy))
}

/// A question that opens with "When will" has no answer of yes or no.
pub fn in_kind(question: &Question) -> Option<Diagnostic> {
    let title = question.title.to_lowercase();
    let opens_with = |openings: &[&str]| openings.iter().any(|opening| title.starts_with(opening));
    let kind = if opens_with(&["when will ", "when does ", "when do "]) {
        "date"
    } else if opens_with(&["how many ", "how much ", "how long "]) {
        "number"
    } else {
        return None;
    };
    let message = format!("{} is saved as a yes/no question", quoted(&question.title));
    let remedy = Remedy::new(
        "To answer with a range, edit it with {} before anyone forecasts.",
        [Control::Kind.set(kind)],
    );
    (question.kind == Kind::YesNo).then(|| Diagnostic::warning(Code::BadField, message, remedy))
}

pub fn in_unit(before: &Question, after: &Question) -> Option<Diagnostic> {
    let old = before.kind.unit().filter(|unit| !unit.is_empty())?;
    let new = after.kind.unit()?;
    let message = format!("the forecasts were made in {}, and keep their numbers", quoted(old));
    let hint = "If the new unit is of another size, change it back and ask a new question.";
    (old != new && after.forecasts().next().is_some())
        .then(|| Diagnostic::warning(Code::BadField, message, hint))
}

fn bounds(estimate: &Estimate) -> Option<(f64, f64)> {
    let Estimate::Interval(range) = estimate else { return None };
    Some((range.bounds.low(), range.bounds.high()))
}

fn are_far_apart(a: (f64, f64), b: (f64, f64)) -> bool {
    a.0 > 0.0 && b.0 > 0.0 && (a.0 >= b.1 * TIMES_APART || b.0 >= a.1 * TIMES_APART)
}
