//! Stopping to ask what a table means.

use super::survey::Survey;
use crate::{
    Code, Error,
    diagnostic::{Change, Control, Remedy, Suggestion},
    text::shortened,
};

const MOST_COLUMNS_SHOWN: usize = 40;
const MOST_SUGGESTIONS: usize = 8;
/// It holds any float in full, whose exponent would otherwise be cut off.
const LONGEST_SAMPLE: usize = 24;

/// The error for a role that no column clearly has.
pub fn which_column(survey: &Survey<'_>, control: Control, suggestions: Vec<Suggestion>) -> Error {
    let message = format!("cannot tell which column holds the {}", control.name());
    let mut remedy = Remedy::new("Name it with {}.", [control.set("COLUMN")]);
    let could_be_wide =
        survey.free(|profile| profile.chance_share() >= 0.8 && !profile.is_yes_no());
    if control == Control::Probability && could_be_wide.len() > 1 && !survey.options.wide {
        let wide = [Change::TurnOn(Control::Wide)];
        remedy = remedy.and(Remedy::new("If each forecaster has a column, {}.", wide));
    }
    if control == Control::Outcome && survey.options.outcomes.is_none() {
        let second = [Change::Use(Control::Outcomes)];
        remedy = remedy.and(Remedy::new("If it is in a second file, give that with {}.", second));
    }
    question(survey, message, remedy.with_aside(&columns_with_samples(survey)), suggestions)
}

pub fn question(
    survey: &Survey<'_>,
    message: String,
    remedy: Remedy,
    suggestions: Vec<Suggestion>,
) -> Error {
    Error::new(Code::UnknownColumn, message, remedy)
        .in_file(&survey.layout.name)
        .suggesting(suggestions.into_iter().take(MOST_SUGGESTIONS))
}

/// A suggestion that gives one column a role.
pub fn use_column(survey: &Survey<'_>, control: Control, column: usize) -> Suggestion {
    let meaning = format!("The {} is in {}", control.name(), survey.quoted(column));
    Suggestion::new(meaning, vec![control.set(survey.handle(column))])
}

fn columns_with_samples(survey: &Survey<'_>) -> String {
    let mut shown = Vec::new();
    for column in survey.layout.columns().take(MOST_COLUMNS_SHOWN) {
        let values = survey.profile(column).values.iter().take(3);
        let samples: Vec<_> = values.map(|(text, _)| shortened(text, LONGEST_SAMPLE)).collect();
        let samples = if samples.is_empty() { "empty".to_owned() } else { samples.join(", ") };
        shown.push(format!("{} ({samples})", survey.quoted(column)));
    }
    let rest = survey.layout.columns().len() - shown.len();
    if rest > 0 {
        shown.push(format!("and {rest} more"));
    }
    format!("The columns are: {}.", shown.join("; "))
}
