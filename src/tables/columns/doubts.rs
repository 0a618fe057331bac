//! What a careful person would remark on in the first rows, once the columns are chosen.

use super::{
    context::Context,
    survey::{Survey, paired},
};
use crate::{
    Code, Diagnostic,
    diagnostic::{Change, Control, Remedy},
    tables::{
        cells::Scale,
        role::Role,
        truth::{Rule, Truth, state_of},
    },
    text::{listed, quoted},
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

/// In a model's predictions, `user_id` is whom each is about.
pub fn subjects_as_forecasters(survey: &Survey<'_>, context: &Context) -> Option<Diagnostic> {
    let column = context.forecaster?;
    let profile = survey.profile(column);
    let is_crowd = profile.values.len() >= 50 && profile.values.len() * 5 > profile.filled;
    let is_guess =
        survey.options.forecaster.is_none() && profile.heading.rank(Role::Forecaster) > Some(1);
    if !is_guess || !is_crowd || !context.question.is_empty() {
        return None;
    }
    let message = format!(
        "{} was taken as the forecaster, though each has only a few rows",
        survey.quoted(column)
    );
    let remedy = Remedy::new(
        "If it says whom a forecast is about, give {}.",
        [Control::Forecaster.set("none")],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, remedy))
}

/// A column with an unusual name, each of whose values answers every question once.
pub fn unnamed_forecasters(survey: &Survey<'_>, context: &Context) -> Option<Diagnostic> {
    let is_settled =
        context.forecaster.or(context.time).is_some() || survey.options.forecaster.is_some();
    let &[question] = &context.question[..] else { return None };
    let questions = survey.profile(question);
    if is_settled || questions.filled < 20 || questions.values.len() * 3 > questions.filled {
        return None;
    }
    let answers_once = |&column: &usize| {
        let mut seen = foldhash::HashSet::default();
        survey.cells(question).zip(survey.cells(column)).all(|pair| seen.insert(pair))
    };
    let repeating = survey.free(|profile| {
        let is_measured = profile.is_numeric() && !profile.heading.has("id");
        profile.values.len() * 2 <= profile.filled && profile.values.len() > 1 && !is_measured
    });
    let column = repeating.into_iter().find(answers_once)?;
    let message = format!(
        "all the rows count as one forecaster's, though {} tells those of each question apart",
        survey.quoted(column)
    );
    let remedy = Remedy::new(
        "If it says who forecast, give {}. If not, give {}.",
        [Control::Forecaster.set(survey.handle(column)), Control::Forecaster.set("none")],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, remedy))
}

/// Someone who answers 90, 80 and 0.9 seldom means nine in a thousand by the last.
pub fn mixed_scales(survey: &Survey<'_>, chance: usize) -> Option<Diagnostic> {
    let profile = survey.profile(chance);
    if survey.options.scale.is_some() || survey.scaling(chance).scale() != Scale::Percent {
        return None;
    }
    let small = profile.numbers().find(|&value| value > 0.5 && value < 1.0)?;
    if profile.numbers().any(|value| value > 1.0 && value < 20.0) {
        return None;
    }
    let message =
        format!("{} holds percentages, so its {small} is read as {small}%", survey.quoted(chance));
    let remedy = Remedy::new(
        "If that is a fraction, write it as the others are. If it is right, give {}.",
        [Control::Scale.set("percent")],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, remedy))
}

/// A long record would show that ratings are no percentages, and a short one cannot.
pub fn ratings(
    survey: &Survey<'_>,
    chance: usize,
    outcomes: &[Option<bool>],
) -> Option<Diagnostic> {
    let is_short = outcomes.iter().flatten().count() < 30;
    if survey.options.scale.is_some() || !is_short || !survey.profile(chance).is_ratings() {
        return None;
    }
    let message =
        format!("{} is read as percentages, but looks like ratings", survey.quoted(chance));
    let remedy = Remedy::new(
        "Ratings must be turned into probabilities first. If these are percentages, give {}.",
        [Control::Scale.set("percent")],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, remedy))
}

/// A state such as "monitoring" may mean that a row's no is only a "not yet".
pub fn unknown_states(survey: &Survey<'_>, truth: &Truth) -> Option<Diagnostic> {
    let column = truth.state?;
    let values = survey.profile(column).values.iter().map(|(text, _)| text);
    let unknown: Vec<_> = values.filter(|text| state_of(text).is_none()).collect();
    let leave_out = format!("{}!={}", survey.handle(column), unknown.first()?);
    let message = format!(
        "rows whose {} is {} count as resolved if they have an outcome",
        survey.quoted(column),
        listed(unknown.iter().map(|text| quoted(text)))
    );
    let remedy = Remedy::new(
        "If they are still open, empty their outcomes, or leave them out as with {}.",
        [Control::Where.set(leave_out)],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, remedy))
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
