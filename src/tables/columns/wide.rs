//! Choosing the forecasters of a table that has a column for each.

use super::{
    ask,
    forecasts::{KnownOutcome, could_be_percents},
    survey::{Survey, paired},
};
use crate::{
    Code, Diagnostic, Result,
    diagnostic::{Change, Control, Remedy},
    tables::cells::Scale,
    text::listed,
};

/// The forecasters' columns, and a note of those that were passed over.
pub fn choose(
    survey: &Survey<'_>,
    outcome: &KnownOutcome,
) -> Result<(Vec<usize>, Option<Diagnostic>)> {
    let is_logit = survey.options.scale == Some(Scale::Logit);
    // A column that is left out goes unseen, so a doubtful one is read and its bad cells named.
    let candidates = survey.free(|profile| {
        let fits = profile.chance_share() >= 0.5 || (is_logit && profile.is_numeric());
        // Until the outcome is known, a yes/no column may be it.
        fits && !profile.counts_rows() && (outcome.column.is_some() || !profile.is_yes_no())
    });
    let has_fractions = candidates.iter().any(|&column| {
        survey.profile(column).is_fractions() && !survey.profile(column).is_whole_numbers()
    });
    let mut forecasters = Vec::new();
    let mut passed_over = Vec::new();
    for column in candidates {
        match objection(survey, column, outcome, has_fractions) {
            Some(reason) => passed_over.push(format!("{} ({reason})", survey.quoted(column))),
            None => forecasters.push(column),
        }
    }
    if forecasters.is_empty() {
        return Err(ask::which_column(survey, Control::Probability, Vec::new()));
    }
    if passed_over.is_empty() {
        return Ok((forecasters, None));
    }
    let message = format!("passed over as not forecasters: {}", listed(passed_over));
    let remedy = Remedy::new(
        "To choose the forecasters yourself, name each with {}.",
        [Change::Use(Control::Probability)],
    );
    Ok((forecasters, Some(Diagnostic::note(Code::DoubtfulReading, message, remedy))))
}

/// Why a column is not a forecaster, if it is not.
fn objection(
    survey: &Survey<'_>,
    column: usize,
    outcome: &KnownOutcome,
    has_fractions: bool,
) -> Option<&'static str> {
    let profile = survey.profile(column);
    let heading = &profile.heading;
    if heading.is_weight() {
        return Some("weights");
    }
    if profile.is_yes_no() {
        let pairs = paired(&survey.plain_outcomes(column), &outcome.values);
        let agreements = pairs.iter().filter(|(own, outcome)| own == outcome).count();
        return match agreements {
            _ if heading.is_resolved_flag() => Some("a state"),
            _ if pairs.is_empty() => None,
            0 => Some("the opposite of the outcome"),
            _ if agreements == pairs.len() => Some("a copy of the outcome"),
            _ => None,
        };
    }
    if heading.is_known_afterwards() {
        return Some("known only afterwards");
    }
    if !profile.is_whole_numbers() || survey.options.scale == Some(Scale::Logit) {
        return None;
    }
    let is_named_as_count = heading.is_measurement() && !heading.hints_probability();
    let is_score = heading.has("score") && has_fractions;
    let is_unlike_the_rest = has_fractions && !could_be_percents(survey, column, outcome);
    (is_named_as_count || is_score || is_unlike_the_rest).then_some("whole numbers")
}
