//! Proposing a reading of a table of choices, ranges or quantiles.
//!
//! Options can ask for one. Otherwise it takes telling names and values that fit, and it gives way
//! to a yes/no reading that uses other columns.

mod draft;
mod option_columns;
mod option_rows;
mod quantiles;
mod ranges;

use self::draft::Draft;
use super::{
    ask,
    context::{Context, Said, best_named},
    doubts, outcome,
    proposal::{Purpose, propose},
    survey::Survey,
};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    probability::number,
    tables::{
        cells::{bare_amount, comma_amount},
        formats::Table,
        options::ReadingOptions,
        other_reading::{DecimalMark, OtherReading, OutcomeColumns, Shape},
        role::Role,
    },
};

/// What hubs call the forecaster.
const MODEL_NAMES: &str = "modelid teammodel modelabbr";
/// Columns that say which forecast or which of its rows this is, and nothing about the question.
const ROW_DETAILS: &str = "range intervalrange boundary type outputtype \
    forecastid predictionid responseid submissionid timestamp";

/// Returns `None` for a table that is to be read as yes/no forecasts.
pub fn propose_other(
    table: &Table,
    options: &ReadingOptions,
    purpose: Purpose,
) -> Result<Option<OtherReading>> {
    let is_asked_for = options.names_other_kind();
    if let Some(control) = options.first_for_yes_no_only() {
        if !is_asked_for {
            return Ok(None);
        }
        let remedy = Remedy::new("Leave out {}.", [Change::Use(control)]);
        let message = "the options describe both yes/no forecasts and another kind";
        return Err(Error::new(Code::BadValue, message, remedy));
    }
    let mut survey = Survey::new(table, options)?;
    Context::reserve(&mut survey)?;
    let outcome = match &table.layout.joined {
        Some(joined) => Said::Column(joined.outcome),
        None => Said::from_option(&survey, options.outcome.as_ref())?,
    };
    if let Some(column) = outcome.column() {
        survey.take(column);
    }

    let draft =
        if is_asked_for { Some(as_asked(&survey, outcome)?) } else { detect(&survey, outcome)? };
    let Some(draft) = draft else { return Ok(None) };
    if !is_asked_for && holds_yes_no_too(table, &survey, &draft.shape) {
        return Ok(None);
    }
    if draft.outcome.is_none() && purpose == Purpose::Score {
        return Err(ask::which_column(&survey, Control::Outcome, Vec::new()));
    }
    finish(survey, draft).map(Some)
}

fn as_asked(survey: &Survey<'_>, outcome: Said) -> Result<Draft> {
    let other = &survey.options.other;
    let range = [&other.low, &other.high, &other.best, &other.level, &other.unit];
    let has_columns = !other.options.is_empty();
    let has_rows = other.option_column.is_some();
    let has_range = range.iter().any(|name| name.is_some());
    let has_quantiles = other.quantile.is_some() || other.value.is_some();
    match (has_columns, has_rows, has_range, has_quantiles) {
        (_, false, false, false) => option_columns::as_asked(survey, outcome),
        (false, true, false, false) => option_rows::as_asked(survey, outcome),
        (false, false, true, false) => ranges::as_asked(survey, outcome),
        (false, false, false, true) => quantiles::as_asked(survey, outcome),
        _ => {
            let controls =
                [Control::Option, Control::OptionColumn, Control::Low, Control::Quantile];
            let remedy = Remedy::new("Use one of {}, {}, {} and {}.", controls.map(Change::Use));
            Err(Error::new(Code::BadValue, "the options describe two kinds of table", remedy))
        }
    }
}

fn detect(survey: &Survey<'_>, outcome: Said) -> Result<Option<Draft>> {
    for detect in [quantiles::detect, option_rows::detect, option_columns::detect, ranges::detect] {
        if let Some(draft) = detect(survey, outcome)? {
            return Ok(Some(draft));
        }
    }
    Ok(None)
}

/// Whether other columns make yes/no forecasts, as a model's confidence and its marks do.
fn holds_yes_no_too(table: &Table, survey: &Survey<'_>, shape: &Shape) -> bool {
    let Ok(reading) = propose(table, survey.options, Purpose::Score) else { return false };
    let Some(truth) = &reading.truth else { return false };
    let own = shape.columns();
    let shares_columns =
        reading.forecasts.chances().iter().any(|chance| own.contains(&chance.column));
    let readable = survey.outcomes(truth).iter().flatten().count();
    !shares_columns && readable > 0 && readable * 10 >= survey.profile(truth.column).filled * 9
}

fn finish(mut survey: Survey<'_>, draft: Draft) -> Result<OtherReading> {
    for column in draft.columns() {
        survey.take(column);
    }
    let answer = draft.outcome.as_ref().map(|outcome| outcome.columns()[0]);
    let state = answer.and_then(|answer| outcome::state(&survey, answer));
    let mut model = None;
    if survey.options.forecaster.is_none() {
        model = survey.free(|profile| profile.heading.is(MODEL_NAMES)).first().copied();
    }
    for column in state.into_iter().chain(model) {
        survey.take(column);
    }

    let tasks = task_columns(&survey, &draft);
    let mut context = Context::choose(&mut survey, model.is_some())?;
    context.forecaster = context.forecaster.or(model);
    if let Some(mut tasks) = tasks {
        tasks.retain(|&column| Some(column) != context.forecaster);
        context.question = tasks;
    }

    let mut warnings = draft.warnings;
    warnings.extend(doubts::ignored_weights(&survey));
    Ok(OtherReading {
        decimal_mark: decimal_mark(&survey, &draft.shape, draft.outcome.as_ref()),
        shape: draft.shape,
        outcome: draft.outcome,
        row_type: draft.row_type,
        forecaster: context.forecaster,
        question: context.question,
        time: context.time,
        time_of_day: context.time_of_day,
        resolved: context.resolved,
        weight: context.weight,
        state,
        warnings: warnings.into_iter().map(|own| own.in_file(&survey.layout.name)).collect(),
        filter: survey.filter,
    })
}

/// Where a forecast takes several rows and no one column names its question, all that are left do
/// so together. That is how hubs and scoringutils read such a table.
fn task_columns(survey: &Survey<'_>, draft: &Draft) -> Option<Vec<usize>> {
    if !draft.shape.is_spread() || !survey.options.question.is_empty() {
        return None;
    }
    if draft.row_type.is_none() && has_plain_question(survey) {
        return None;
    }
    Some(survey.free(|profile| {
        let heading = &profile.heading;
        let is_row_number = profile.counts_rows() && profile.filled == survey.cells(0).count();
        !is_row_number && !heading.is(ROW_DETAILS) && !heading.is_weight()
    }))
}

fn has_plain_question(survey: &Survey<'_>) -> bool {
    let named = best_named(survey, Role::Question);
    named.first().is_some_and(|&column| survey.heading(column).rank(Role::Question) <= Some(2))
}

/// Whether `2,737` is under three or in the thousands. Other cells and the delimiter tell.
fn decimal_mark(
    survey: &Survey<'_>,
    shape: &Shape,
    outcome: Option<&OutcomeColumns>,
) -> DecimalMark {
    let mut columns = shape.columns();
    columns.extend(outcome.map_or(&[][..], OutcomeColumns::columns));
    let cells = || columns.iter().flat_map(|&column| survey.cells(column));
    let is_plainly_decimal = |cell: &str| {
        let digits = bare_amount(cell);
        let Some(value) = comma_amount(digits) else { return false };
        // Read with a decimal point, it is either no number or the same one.
        digits.contains(',') && number::amount(digits).is_none_or(|other| other == value)
    };
    let has_points = cells().any(|cell| cell.contains('.'));
    let has_commas = cells().any(|cell| cell.contains(','));
    let is_european = survey.layout.delimiter == b';' && has_commas && !has_points;
    if is_european || cells().any(is_plainly_decimal) {
        DecimalMark::Comma
    } else {
        DecimalMark::Point
    }
}
