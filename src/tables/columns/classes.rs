//! Columns that each hold the chance of one class, such as `prob_0` and `prob_1`.

use super::{ask, profile::Profile, survey::Survey};
use crate::{
    Result,
    diagnostic::{Change, Control, Remedy, Suggestion},
    tables::truth::same_value,
    text::{counted, quoted},
};

const YES_CLASSES: [&str; 5] = ["1", "yes", "true", "pos", "positive"];
const NO_CLASSES: [&str; 5] = ["0", "no", "false", "neg", "negative"];
/// How far from 1 the chances of a row may add up, after rounding to two places.
const SLACK: f64 = 0.021;

/// The column for yes, if the table has one for each class.
pub fn chance_of_yes(survey: &Survey<'_>, outcome: Option<usize>) -> Result<Option<usize>> {
    let columns = class_columns(survey, outcome);
    let adds_up = columns.len() > 1 && add_up_to_one(survey, &columns);
    let named_for = |classes: &[&str]| -> Vec<usize> {
        let is_named = |column: &usize| {
            classes.iter().any(|class| survey.heading(*column).ends_with_class(class))
        };
        columns.iter().copied().filter(is_named).collect()
    };
    if let [label] = &survey.options.yes[..]
        && let [column] = named_for(&[label])[..]
    {
        return Ok(Some(column));
    }
    if adds_up && columns.len() == 2 {
        if let ([yes], [_]) = (&named_for(&YES_CLASSES)[..], &named_for(&NO_CLASSES)[..]) {
            return Ok(Some(*yes));
        }
        if let Some(column) = outcome.and_then(|outcome| same_side(survey, &columns, outcome)) {
            return Ok(Some(column));
        }
    }
    let is_lone_no = columns.len() == 1 && named_for(&NO_CLASSES).len() == 1;
    if !adds_up && !is_lone_no {
        return Ok(None);
    }
    let Some(outcome) = outcome else { return Ok(None) };
    let suggestions = one_class_each(survey, &columns, outcome);
    if suggestions.is_empty() {
        return Ok(None);
    }
    let message = if is_lone_no {
        format!("{} seems to hold the chance of no", survey.quoted(columns[0]))
    } else {
        format!("there is a chance for each of {}", counted(columns.len(), "outcome"))
    };
    let remedy = Remedy::new(
        "Name one column with {}, and the outcome that it is the chance of with {}. To score them all, give each with {}.",
        [Control::Probability, Control::Yes, Control::Option].map(Change::Use),
    );
    Err(ask::question(survey, message, remedy, suggestions))
}

/// The columns of fractions that are named as probabilities, or just for a class.
fn class_columns(survey: &Survey<'_>, outcome: Option<usize>) -> Vec<usize> {
    let is_class = |profile: &Profile<'_>| {
        let labels = outcome.map_or(&[][..], |outcome| &survey.profile(outcome).values);
        let heading = &profile.heading;
        heading.is("0 1 class0 class1 score0 score1")
            || labels.iter().take(1000).any(|(label, _)| same_value(label, &heading.text))
    };
    survey.free(|profile| {
        profile.chance_share() >= 0.8
            && !profile.is_yes_no()
            && !profile.counts_rows()
            && (profile.heading.hints_probability()
                || (profile.is_fractions() && is_class(profile)))
    })
}

fn add_up_to_one(survey: &Survey<'_>, columns: &[usize]) -> bool {
    let mut sums = survey.chances(columns[0]);
    for &column in &columns[1..] {
        for (sum, chance) in sums.iter_mut().zip(survey.chances(column)) {
            *sum = sum.zip(chance).map(|(sum, chance)| sum + chance);
        }
    }
    let sums: Vec<_> = sums.into_iter().flatten().collect();
    !sums.is_empty() && sums.iter().all(|sum| (sum - 1.0).abs() <= SLACK)
}

/// Of `prob_home` and `prob_away`, the one that goes with `home_won`.
fn same_side(survey: &Survey<'_>, pair: &[usize], outcome: usize) -> Option<usize> {
    let is_its_side = |own: usize, other: usize| {
        survey.heading(own).words.iter().any(|word| {
            !survey.heading(other).words.contains(word)
                && survey.heading(outcome).words.contains(word)
        })
    };
    match (is_its_side(pair[0], pair[1]), is_its_side(pair[1], pair[0])) {
        _ if !survey.profile(outcome).is_yes_no() => None,
        (true, false) => Some(pair[0]),
        (false, true) => Some(pair[1]),
        _ => None,
    }
}

/// A suggestion for each column that is named for one of the outcome's values.
fn one_class_each(survey: &Survey<'_>, columns: &[usize], outcome: usize) -> Vec<Suggestion> {
    let labels = &survey.profile(outcome).values;
    let mut suggestions = Vec::new();
    for &column in columns.iter().take(20) {
        let heading = survey.heading(column);
        let class = heading.words.last().map_or("", String::as_str);
        let is_its_label = |label: &str| {
            // Football results are often H, D and A.
            let is_initial = label.len() == 1
                && label.starts_with(char::is_alphabetic)
                && heading.has("home draw away")
                && heading.words.iter().any(|word| word.starts_with(&label.to_lowercase()));
            heading.ends_with_class(label) || same_value(label, class) || is_initial
        };
        let Some((label, _)) = labels.iter().find(|(label, _)| is_its_label(label)) else {
            continue;
        };
        let meaning = format!(
            "{} is the chance that {} is {}",
            survey.quoted(column),
            survey.quoted(outcome),
            quoted(label)
        );
        let changes =
            vec![Control::Probability.set(survey.handle(column)), Control::Yes.set(label)];
        suggestions.push(Suggestion::new(meaning, changes));
    }
    // With `prob1` and `prob2` beside 0 and 1, the numbers in the names are not the classes.
    if suggestions.len() < columns.len().min(2) {
        suggestions.clear();
    }
    suggestions
}
