//! A row for each option.

use super::draft::{Draft, label_candidates, required, scale_of};
use crate::{
    Result,
    diagnostic::Control,
    tables::{
        cells::{Chance, Scale, folded},
        columns::{context::Said, survey::Survey},
        other_reading::{OutcomeColumns, Shape},
        role::Role,
        truth::same_value,
    },
};

const OPTION_NAMES: &str = "option answeroption predictedlabel optionlabel optionname";

pub fn as_asked(survey: &Survey<'_>, outcome: Said) -> Result<Draft> {
    let given = survey.options.other.option_column.as_ref();
    let option = required(survey, Control::OptionColumn, given, &[])?;
    let mut candidates = chance_columns(survey);
    candidates.retain(|&column| column != option);
    let chance =
        required(survey, Control::Probability, survey.options.probability.first(), &candidates)?;
    Ok(draft(survey, option, chance, outcome))
}

pub fn detect(survey: &Survey<'_>, outcome: Said) -> Result<Option<Draft>> {
    let named = |names: &str| survey.free(|profile| profile.heading.is(names)).first().copied();
    if let (Some(row_type), Some(option), Some(chance)) =
        (named("outputtype"), named("outputtypeid"), named("value replacedvalue"))
        && survey.profile(row_type).has_word("pmf")
    {
        let own = draft(survey, option, chance, outcome);
        return Ok(Some(Draft { row_type: Some((row_type, "pmf")), ..own }));
    }
    let (Some(option), &[chance]) = (named(OPTION_NAMES), &chance_columns(survey)[..]) else {
        return Ok(None);
    };
    let draft = draft(survey, option, chance, outcome);
    let is_whole = match draft.outcome {
        // With no column of questions, rows with marks are yes/no forecasts as they stand.
        Some(OutcomeColumns::Marks(_)) if !has_questions(survey) => false,
        Some(_) if has_names_of_scoringutils(survey, option, chance) => true,
        Some(ref outcome) => {
            let scattered = chances_by_forecast(survey, [option, chance], outcome);
            survey.profile(option).values.len() > 1
                && (runs_add_up(survey, chance, survey.cells(chance))
                    || runs_add_up(survey, chance, scattered.into_iter()))
        }
        None => false,
    };
    Ok(is_whole.then_some(draft))
}

fn chance_columns(survey: &Survey<'_>) -> Vec<usize> {
    survey.free(|profile| {
        let heading = &profile.heading;
        let is_named = heading.hints_probability() || heading.is("value replacedvalue odds");
        is_named
            && (profile.is_numeric() || profile.chance_share() >= 0.8)
            && !heading.is(OPTION_NAMES)
    })
}

fn has_questions(survey: &Survey<'_>) -> bool {
    let is_named =
        !survey.free(|profile| profile.heading.rank(Role::Question).is_some()).is_empty();
    is_named || !survey.options.question.is_empty()
}

fn draft(survey: &Survey<'_>, option: usize, chance: usize, said: Said) -> Draft {
    let options = &survey.profile(option).values;
    let holds_labels = |column: usize| {
        let is_option =
            |text: &str| options.iter().take(1000).any(|(label, _)| same_value(label, text));
        survey.profile(column).values.iter().take(100).any(|(text, _)| is_option(text))
    };
    // A question's answer is the same in each of its rows, and the marks of its options are not.
    let holds_marks = |column: usize| {
        survey.profile(column).is_yes_no()
            && (!holds_labels(column) || varies_within_runs(survey, option, column))
    };
    let mut candidates = label_candidates(survey, said);
    candidates.retain(|&column| column != option && column != chance);
    let is_outcome =
        |&column: &usize| said != Said::Nothing || holds_labels(column) || holds_marks(column);
    let outcome = candidates.into_iter().find(is_outcome).map(|column| {
        if holds_marks(column) {
            OutcomeColumns::Marks(vec![column])
        } else {
            OutcomeColumns::Answer(column)
        }
    });
    let has_large = survey.profile(chance).numbers().filter(|&value| value > 1.5).count() > 1;
    let scale = match survey.options.scale {
        None if has_large => Scale::Percent,
        _ => scale_of(survey, &[chance]),
    };
    Draft::new(Shape::OptionRows { option, chance, scale }, outcome)
}

/// The cells of `column`, cut wherever an option comes round again.
fn runs<'t>(survey: &Survey<'t>, option: usize, column: usize) -> Vec<Vec<&'t str>> {
    let mut runs = Vec::new();
    let mut run = Vec::new();
    let mut seen = foldhash::HashSet::default();
    for (label, cell) in survey.cells(option).zip(survey.cells(column)) {
        if seen.contains(&folded(label)) {
            runs.push(std::mem::take(&mut run));
            seen.clear();
        }
        seen.insert(folded(label));
        run.push(cell);
    }
    runs.push(run);
    runs
}

fn varies_within_runs(survey: &Survey<'_>, option: usize, column: usize) -> bool {
    let runs = runs(survey, option, column);
    let varied = runs.iter().filter(|run| run.iter().any(|cell| *cell != run[0])).count();
    varied * 2 > runs.len()
}

/// Its tables may list one option for thousands of rows before they come to the next.
fn has_names_of_scoringutils(survey: &Survey<'_>, option: usize, chance: usize) -> bool {
    survey.heading(option).is("predictedlabel")
        && survey.heading(chance).is("predicted")
        && !survey.free(|profile| profile.heading.is("observed")).is_empty()
}

/// The chances, with those of rows that are alike in every other column brought together.
fn chances_by_forecast<'t>(
    survey: &Survey<'t>,
    [option, chance]: [usize; 2],
    outcome: &OutcomeColumns,
) -> Vec<&'t str> {
    let mut rows: Vec<_> = survey.cells(chance).map(|cell| (Vec::new(), cell)).collect();
    let mut names_forecasts = false;
    for column in survey.layout.columns() {
        let is_own = [option, chance].contains(&column) || outcome.columns().contains(&column);
        if !is_own && !survey.profile(column).counts_rows() {
            names_forecasts = true;
            for ((key, _), cell) in rows.iter_mut().zip(survey.cells(column)) {
                key.push(cell);
            }
        }
    }
    if !names_forecasts {
        return Vec::new();
    }
    rows.sort_by(|a, b| a.0.cmp(&b.0));
    rows.into_iter().map(|(_, cell)| cell).collect()
}

/// Whether neighbouring cells make whole forecasts. Those of a model's top answers do not.
fn runs_add_up<'t>(
    survey: &Survey<'t>,
    chance: usize,
    cells: impl Iterator<Item = &'t str>,
) -> bool {
    let has_signs = survey.profile(chance).evidence.signed > 0;
    let whole = if has_signs || survey.profile(chance).numbers().all(|value| value <= 1.5) {
        1.0
    } else {
        100.0
    };
    let mut sum = 0.0;
    let mut rows = 0;
    let mut in_forecasts = 0;
    let mut all = 0;
    for cell in cells {
        let (Chance::Bare(value) | Chance::Signed(value)) = Chance::parse(cell) else { continue };
        sum += value / whole;
        rows += 1;
        all += 1;
        if sum >= 0.979 {
            if sum <= 1.021 && rows > 1 {
                in_forecasts += rows;
            }
            sum = 0.0;
            rows = 0;
        }
    }
    in_forecasts * 10 >= all * 7 && all > 0
}
