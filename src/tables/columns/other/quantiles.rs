//! A row for each quantile.

use super::draft::{Draft, amount_outcome, holds_amounts, required};
use crate::{
    Result,
    diagnostic::Control,
    tables::{
        columns::{context::Said, survey::Survey},
        other_reading::{OutcomeColumns, Shape},
    },
};

const LEVEL_NAMES: &str = "quantile quantilelevel outputtypeid percentile";
/// A file of outcomes may have a `value` of its own, which renames ours.
const VALUE_NAMES: &str =
    "value replacedvalue predicted prediction predictedvalue forecast estimate";

pub fn as_asked(survey: &Survey<'_>, outcome: Said) -> Result<Draft> {
    let given = &survey.options.other;
    let level =
        required(survey, Control::Quantile, given.quantile.as_ref(), &level_columns(survey))?;
    let value = required(survey, Control::Value, given.value.as_ref(), &value_columns(survey))?;
    draft(survey, level, value, outcome)
}

pub fn detect(survey: &Survey<'_>, outcome: Said) -> Result<Option<Draft>> {
    let (&[level], &[value]) = (&level_columns(survey)[..], &value_columns(survey)[..]) else {
        return Ok(None);
    };
    let draft = draft(survey, level, value, outcome)?;
    let profile = survey.profile(level);
    let are_levels = if profile.heading.is("outputtypeid") {
        draft.row_type.is_some()
    } else {
        // A column that ranks each case by its percentile has as many values as rows.
        let repeats = profile.values.len() <= 101;
        let is_marked =
            draft.outcome.as_ref().is_some_and(|own| survey.profile(own.columns()[0]).is_yes_no());
        profile.chance_share() >= 0.8 && profile.values.len() > 1 && repeats && !is_marked
    };
    Ok(are_levels.then_some(draft))
}

fn level_columns(survey: &Survey<'_>) -> Vec<usize> {
    survey.free(|profile| profile.heading.is(LEVEL_NAMES))
}

fn value_columns(survey: &Survey<'_>) -> Vec<usize> {
    survey.free(|profile| profile.heading.is(VALUE_NAMES) && holds_amounts(profile))
}

fn draft(survey: &Survey<'_>, level: usize, value: usize, outcome: Said) -> Result<Draft> {
    let answer = amount_outcome(survey, outcome, &[level, value])?;
    let types = survey
        .free(|profile| profile.heading.is("outputtype type") && profile.has_word("quantile"));
    Ok(Draft {
        row_type: types.first().map(|&column| (column, "quantile")),
        ..Draft::new(Shape::Quantiles { level, value }, answer.map(OutcomeColumns::Answer))
    })
}
