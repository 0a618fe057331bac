//! The columns by which two files are joined, and those that give a question its title.

use super::{
    ask,
    context::{Said, best_named},
    outcome,
    survey::{Survey, column_named},
};
use crate::{
    Result,
    diagnostic::{Control, Remedy, Suggestion},
    tables::{formats::Table, options::ReadingOptions, reading::Reading, role::Role},
};

/// How a file of outcomes is joined to a file of forecasts.
pub struct JoinColumns {
    pub our_keys: Vec<usize>,
    pub their_keys: Vec<usize>,
    /// The columns to take from the file of outcomes, of which the first is the outcome.
    pub taken: Vec<usize>,
}

pub fn join_columns(ours: &Table, theirs: &Table, options: &ReadingOptions) -> Result<JoinColumns> {
    // A condition may be about either file, so it waits until they are one.
    let unfiltered = ReadingOptions { conditions: Vec::new(), ..options.clone() };
    let our_survey = Survey::new(ours, &unfiltered)?;
    let mut their_survey = Survey::new(theirs, &unfiltered)?;
    let keys = keys(&our_survey, &their_survey)?;
    for &(_, key) in &keys {
        their_survey.take(key);
    }
    let outcome = their_outcome(&their_survey)?;
    their_survey.take(outcome);
    let mut taken = vec![outcome];
    taken.extend(outcome::state(&their_survey, outcome));
    taken.extend(best_named(&their_survey, Role::Resolved).first());
    let mentioned = options.conditions.iter().map(|condition| &condition.column);
    for name in mentioned.chain(&options.resolved) {
        if column_named(&ours.layout, name).is_err()
            && let Ok(column) = column_named(&theirs.layout, name)
            && !taken.contains(&column)
        {
            taken.push(column);
        }
    }
    let (our_keys, their_keys) = keys.into_iter().unzip();
    Ok(JoinColumns { our_keys, their_keys, taken })
}

/// The column whose text is a question's title: a sentence if there is one, and not an id.
pub fn title_column(
    table: &Table,
    reading: &Reading,
    options: &ReadingOptions,
) -> Result<Option<usize>> {
    let survey = Survey::new(table, options)?;
    let question = reading.question.first().copied();
    if !options.question.is_empty() {
        return Ok(question);
    }
    let is_free = |column: usize| {
        let is_chance = reading.forecasts.chances().iter().any(|chance| chance.column == column);
        let is_outcome = reading.truth.as_ref().is_some_and(|truth| truth.column == column);
        !is_chance && !is_outcome && ![reading.forecaster, reading.time].contains(&Some(column))
    };
    let named = table.layout.find(&["question", "title", "question title"]).or(question);
    let is_id = |column: usize| {
        survey.heading(column).has("id qid uuid") || survey.profile(column).is_numeric()
    };
    if named.is_some_and(|column| !is_id(column)) {
        return Ok(named);
    }
    let mut sentences = survey.free(|profile| {
        let is_aside = profile.heading.has(
            "notes note comments comment why reason reasoning rationale resolves criteria source tags",
        );
        profile.is_sentences() && !is_aside && !profile.heading.is_time_or_base_rate()
    });
    sentences.retain(|&column| is_free(column));
    let rank = |column: usize| {
        let heading = survey.heading(column);
        heading.rank(Role::Question).unwrap_or(if heading.is("text prompt market") { 5 } else { 6 })
    };
    let best = sentences.iter().map(|&column| rank(column)).min();
    sentences.retain(|&column| Some(rank(column)) == best);
    match sentences[..] {
        [column] => Ok(Some(column)),
        _ => Ok(named),
    }
}

/// The error for an import that has no titles.
pub fn no_title(table: &Table, options: &ReadingOptions) -> crate::Error {
    match Survey::new(table, options) {
        Ok(survey) => ask::which_column(&survey, Control::Question, Vec::new()),
        Err(error) => error,
    }
}

/// Each of our key columns, with theirs.
fn keys(ours: &Survey<'_>, theirs: &Survey<'_>) -> Result<Vec<(usize, usize)>> {
    let options = ours.options;
    let mut keys = Vec::new();
    for join in &options.join {
        keys.push((
            column_named(ours.layout, &join.ours)?,
            column_named(theirs.layout, &join.theirs)?,
        ));
    }
    if !keys.is_empty() {
        return Ok(keys);
    }
    let namesake = |column: usize| theirs.layout.find(&[&ours.layout.header[column]]);
    let mut question = Vec::new();
    for name in &options.question {
        question.extend(Said::from_option(ours, Some(name))?.column());
    }
    if options.question.is_empty() {
        let mut named = ours.free(|profile| profile.heading.rank(Role::Question).is_some());
        named.sort_by_key(|&column| {
            (namesake(column).is_none(), ours.heading(column).rank(Role::Question))
        });
        question.extend(named.first());
    }
    let their_question = best_named(theirs, Role::Question).first().copied();
    for &column in &question {
        let their_key = if question.len() == 1 {
            namesake(column).or(their_question)
        } else {
            namesake(column)
        };
        keys.extend(their_key.map(|their_key| (column, their_key)));
    }
    if !keys.is_empty() && keys.len() == question.len() {
        return Ok(keys);
    }
    Err(ask_for_keys(ours, theirs))
}

fn ask_for_keys(ours: &Survey<'_>, theirs: &Survey<'_>) -> crate::Error {
    let is_shared = |name: &str| !name.is_empty() && theirs.layout.find(&[name]).is_some();
    let shared =
        ours.free(|profile| is_shared(&profile.heading.text) && outcome::rank(profile).is_none());
    let mut suggestions = Vec::new();
    if (1..=4).contains(&shared.len()) {
        let names: Vec<_> = shared.iter().map(|&column| ours.quoted(column)).collect();
        let changes = shared.iter().map(|&column| Control::Join.set(&ours.layout.header[column]));
        let meaning = format!("Rows go together when they have the same {}", names.join(" and "));
        suggestions.push(Suggestion::new(meaning, changes.collect()));
    }
    let remedy = Remedy::new(
        "Name the column that both files have with {}, or give {} if its names differ.",
        [Control::Join.set("COLUMN"), Control::Join.set("OURS=THEIRS")],
    );
    let message = format!("cannot tell how these rows match those of {}", theirs.layout.name);
    ask::question(ours, message, remedy, suggestions)
}

fn their_outcome(survey: &Survey<'_>) -> Result<usize> {
    if let Some(name) = &survey.options.outcome {
        return column_named(survey.layout, name);
    }
    if let Some(column) = outcome::by_name(survey)?.or_else(|| outcome::by_name_alone(survey)) {
        return Ok(column);
    }
    // The file was given for its outcomes, so its only other column must hold them.
    match survey
        .free(|profile| !profile.heading.is_resolved_flag() || profile.heading.is("resolved"))[..]
    {
        [column] => Ok(column),
        _ => Err(outcome::ask_which(survey, &[])),
    }
}
