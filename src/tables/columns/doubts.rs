//! What a careful person would remark on in the first rows, once the columns are chosen.

use super::survey::{Survey, paired};
use crate::{
    Code, Diagnostic,
    diagnostic::{Change, Control, Remedy},
    tables::truth::{Rule, Truth},
};

pub fn ignored_weights(survey: &Survey<'_>) -> Option<Diagnostic> {
    if survey.options.weight.is_some() {
        return None;
    }
    let weights = survey.free(|profile| {
        profile.heading.is_weight() && profile.is_numeric() && profile.values.len() > 1
    });
    let message =
        format!("{} looks like weights, which are not used", survey.quoted(*weights.first()?));
    let hint = Remedy::new(
        "Every row counts once. To score by the weights, give {}.",
        [Control::Weight.set(survey.handle(weights[0]))],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, hint))
}

/// People mark a 20% forecast "right" when the thing did not happen.
pub fn right_and_wrong(survey: &Survey<'_>, chance: usize, truth: &Truth) -> Option<Diagnostic> {
    let outcome = survey.profile(truth.column);
    let is_named_so = outcome.heading.is_correctness() && !survey.heading(chance).is_confidence();
    let is_marked = outcome.has_word("right wrong correct incorrect") || is_named_so;
    let pairs = paired(&survey.chances(chance), &survey.outcomes(truth));
    if truth.rule != Rule::WORDS || !is_marked || pairs.iter().all(|&(chance, _)| chance >= 0.5) {
        return None;
    }
    let message = format!(
        "{} says right or wrong, and some forecasts are under 50%",
        survey.quoted(truth.column)
    );
    let hint = "Right is read as \"it happened\". If a forecast of 20% was marked right because \
        the thing did not happen, the scores are wrong: record what happened instead.";
    Some(Diagnostic::warning(Code::DoubtfulReading, message, hint))
}

/// For an outcome that neither its name nor the forecasts vouch for.
pub fn guessed_outcome(survey: &Survey<'_>, column: usize) -> Diagnostic {
    let message = format!(
        "{} was taken as the outcome, as no other column holds yes and no",
        survey.quoted(column)
    );
    let remedy = Remedy::new("Confirm or correct that with {}.", [Change::Use(Control::Outcome)]);
    Diagnostic::warning(Code::DoubtfulReading, message, remedy)
}

pub fn unread_outcomes(survey: &Survey<'_>, candidate: usize) -> Diagnostic {
    let message =
        format!("no outcomes were read, though {} holds yes and no", survey.quoted(candidate));
    let remedy =
        Remedy::new("If a column holds them, name it with {}.", [Change::Use(Control::Outcome)]);
    Diagnostic::warning(Code::DoubtfulReading, message, remedy)
}

pub fn looks_like_confidence(survey: &Survey<'_>, chance: usize, predicted: usize) -> Diagnostic {
    let message = format!(
        "{} is read as the chance of yes, but looks like confidence in {}",
        survey.quoted(chance),
        survey.quoted(predicted)
    );
    let remedy =
        Remedy::new("If it is, give {}.", [Control::Predicted.set(survey.handle(predicted))]);
    Diagnostic::warning(Code::DoubtfulReading, message, remedy)
}

/// People often tick what happened, and leave the rest blank.
pub fn one_sided(survey: &Survey<'_>, truth: &Truth) -> Option<Diagnostic> {
    let outcomes = survey.outcomes(truth);
    let decided: Vec<_> = outcomes.iter().flatten().collect();
    let has_blanks = survey.cells(truth.column).any(str::is_empty);
    if decided.len() < 3 || !has_blanks || decided.iter().any(|outcome| *outcome != decided[0]) {
        return None;
    }
    let message =
        format!("{} starts with only one outcome and blanks", survey.quoted(truth.column));
    let hint =
        "Rows with a blank are left out as open. If a blank means the other outcome, fill it in.";
    Some(Diagnostic::warning(Code::DoubtfulReading, message, hint))
}
