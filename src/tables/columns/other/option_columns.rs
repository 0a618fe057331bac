//! A column for each of three or more options.

use std::collections::BTreeMap;

use super::draft::{Draft, label_candidates, scale_of};
use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy, Suggestion},
    tables::{
        cells::{Chance, Scale},
        chances::whole_forecast,
        columns::{
            ask,
            context::Said,
            heading::words_of,
            profile::Profile,
            survey::{Survey, column_named},
        },
        other_reading::{OutcomeColumns, Shape},
        truth::same_value,
        verdict::Verdict,
    },
    text::{listed, quoted},
};

/// With two, the table is one of yes/no forecasts.
const FEWEST_OPTIONS: usize = 3;

/// The words that the names of one model's columns share, before and after the label.
type Family<'a> = (&'a [String], &'a [String]);

/// Each option's label and column.
#[derive(Clone, PartialEq)]
struct Options {
    labels: Vec<String>,
    columns: Vec<usize>,
}

pub fn as_asked(survey: &Survey<'_>, outcome: Said) -> Result<Draft> {
    let given = &survey.options.other.options;
    let remedy = || {
        Remedy::new(
            "Give each option and its column with {}.",
            [Control::Option.set("LABEL=COLUMN")],
        )
    };
    if given.is_empty() {
        let message = "odds need a column for every option, so that the margin can be removed";
        return detect(survey, outcome)?
            .ok_or_else(|| ask::question(survey, message.into(), remedy(), Vec::new()));
    }
    if given.len() < 2 {
        return Err(Error::new(Code::BadValue, "a choice needs at least two options", remedy()));
    }
    let mut options = Options { labels: Vec::new(), columns: Vec::new() };
    for option in given {
        let column = column_named(survey.layout, &option.column)?;
        let is_known = options.labels.iter().any(|label| same_value(label, &option.label));
        if is_known || options.columns.contains(&column) {
            let message = format!("{} repeats a label or a column", quoted(&option.to_string()));
            return Err(Error::new(Code::BadValue, message, remedy()));
        }
        options.labels.push(option.label.clone());
        options.columns.push(column);
    }

    let holds_labels = |&column: &usize| {
        let values = survey.profile(column).values.iter().take(1000);
        values.clone().any(|(text, _)| options.labels.iter().any(|label| same_value(label, text)))
    };
    let answer = outcome
        .column()
        .or_else(|| label_candidates(survey, outcome).into_iter().find(holds_labels));
    let marks: Option<Vec<_>> =
        options.columns.iter().map(|&column| marks_beside(survey, column)).collect();
    let outcome = match (outcome, marks) {
        (Said::Nothing, Some(marks)) => Some(OutcomeColumns::Marks(marks)),
        _ => answer.map(OutcomeColumns::Answer),
    };
    Ok(options.into_draft(survey, outcome))
}

pub fn detect(survey: &Survey<'_>, outcome: Said) -> Result<Option<Draft>> {
    let is_plain = matches!(survey.options.scale, None | Some(Scale::Fraction | Scale::Percent));
    let candidates =
        survey.free(|profile| profile.chance_share() >= 0.8 || (!is_plain && profile.is_numeric()));
    if candidates.len() < FEWEST_OPTIONS {
        return Ok(None);
    }
    if outcome == Said::Nothing
        && let Some(draft) = with_marks(survey, &candidates)
    {
        return Ok(Some(draft));
    }
    for answer in label_candidates(survey, outcome) {
        let own: Vec<_> = candidates.iter().copied().filter(|&column| column != answer).collect();
        let mut sets = sets_named_for(survey, survey.profile(answer), &own);
        if sets.len() > 1 {
            return Err(ask_which_set(survey, &sets));
        }
        if let Some(options) = sets.pop() {
            return Ok(Some(options.into_draft(survey, Some(OutcomeColumns::Answer(answer)))));
        }
    }
    Ok(None)
}

/// Columns such as `probtie`, each with its `probtie_outcome`.
fn with_marks(survey: &Survey<'_>, candidates: &[usize]) -> Option<Draft> {
    let marked = survey.free(|profile| profile.heading.key.ends_with("outcome"));
    if marked.len() < FEWEST_OPTIONS {
        return None;
    }
    let mut options = Options { labels: Vec::new(), columns: Vec::new() };
    let mut marks = Vec::new();
    for &column in candidates {
        if let Some(mark) = marks_beside(survey, column) {
            options.labels.push(survey.heading(column).text.clone());
            options.columns.push(column);
            marks.push(mark);
        }
    }
    options.fit(survey).then(|| options.into_draft(survey, Some(OutcomeColumns::Marks(marks))))
}

fn marks_beside(survey: &Survey<'_>, column: usize) -> Option<usize> {
    let key = &survey.heading(column).key;
    let is_its_mark =
        |profile: &Profile<'_>| profile.heading.key.strip_suffix("outcome") == Some(key);
    survey.free(is_its_mark).first().copied()
}

/// Each set of columns whose names differ only by the labels of `answer`, and whose chances add up.
fn sets_named_for(survey: &Survey<'_>, answer: &Profile<'_>, candidates: &[usize]) -> Vec<Options> {
    let mut labels = foldhash::HashMap::<Vec<String>, &str>::default();
    for &(text, _) in &answer.values {
        for spelling in spellings(text) {
            labels.entry(spelling).or_insert(text);
        }
    }
    // How many of the labels each family has a column for.
    let mut families = BTreeMap::<Family<'_>, usize>::new();
    for &column in candidates {
        let words = &survey.heading(column).words[..];
        for start in 0..words.len() {
            for end in start + 1..=words.len().min(start + 8) {
                if labels.contains_key(&words[start..end]) {
                    *families.entry((&words[..start], &words[end..])).or_default() += 1;
                }
            }
        }
    }
    let most = families.values().copied().max();
    families.retain(|_, count| Some(*count) == most);

    let mut sets = Vec::new();
    for &family in families.keys().take(50) {
        let found = [false, true]
            .into_iter()
            .map(|with_unseen| members(survey, family, &labels, candidates, with_unseen));
        let mut fitting = found.filter(|options| options.covers(answer) && options.fit(survey));
        sets.extend(fitting.next());
    }
    sets.dedup_by(|a, b| a.columns == b.columns);
    sets
}

/// The words by which a column's name may give a label. Football results are often H, D and A.
fn spellings(label: &str) -> Vec<Vec<String>> {
    let words = words_of(label.strip_suffix(".0").unwrap_or(label));
    let others: &[&str] = match words.concat().as_str() {
        "h" => &["home", "home win"],
        "d" => &["draw", "tie"],
        "a" => &["away", "away win"],
        _ => &[],
    };
    others.iter().map(|other| words_of(other)).chain([words]).collect()
}

/// A family's columns. `with_unseen` adds those whose label is not among the first rows.
fn members(
    survey: &Survey<'_>,
    (before, after): Family<'_>,
    labels: &foldhash::HashMap<Vec<String>, &str>,
    candidates: &[usize],
    with_unseen: bool,
) -> Options {
    let mut options = Options { labels: Vec::new(), columns: Vec::new() };
    for &column in candidates {
        let profile = survey.profile(column);
        let words = &profile.heading.words;
        let Some(middle) = words.strip_prefix(before).and_then(|rest| rest.strip_suffix(after))
        else {
            continue;
        };
        let has_other_use = profile.heading.has_other_role()
            || profile.heading.is_weight()
            || profile.counts_rows();
        let label = match labels.get(middle) {
            Some(label) => (*label).to_owned(),
            None if with_unseen && !middle.is_empty() && !has_other_use => middle.join(" "),
            None => continue,
        };
        options.labels.push(label);
        options.columns.push(column);
    }
    options
}

impl Options {
    /// Whether nearly every answer is one of the labels. `prob1` to `prob3` are not those of 0 to 2.
    fn covers(&self, answer: &Profile<'_>) -> bool {
        let own: foldhash::HashSet<_> = self.labels.iter().map(|label| spellings(label)).collect();
        let is_unknown = |text: &str| {
            !own.contains(&spellings(text))
                && !matches!(Verdict::parse(text), Verdict::Open | Verdict::Void)
        };
        let unknown = answer.values.iter().filter(|(text, _)| is_unknown(text));
        let strays: usize = unknown.map(|(_, count)| count).sum();
        // Labels such as −1 and 1 have the same words, so names cannot tell their columns apart.
        own.len() == self.labels.len() && strays * 20 <= answer.filled
    }

    /// Whether there are enough of them, and the chances in most rows make a whole forecast.
    fn fit(&self, survey: &Survey<'_>) -> bool {
        if self.columns.len() < FEWEST_OPTIONS {
            return false;
        }
        let scale = scale_of(survey, &self.columns);
        let mut rows = vec![Vec::new(); survey.cells(self.columns[0]).count()];
        for &column in &self.columns {
            for (row, cell) in rows.iter_mut().zip(survey.cells(column)) {
                row.push(Chance::parse(cell));
            }
        }
        rows.retain(|row| !row.contains(&Chance::Missing));
        let whole = rows.iter().filter(|row| whole_forecast(row, scale).is_ok()).count();
        whole * 2 > rows.len()
    }

    fn into_draft(self, survey: &Survey<'_>, outcome: Option<OutcomeColumns>) -> Draft {
        let scale = scale_of(survey, &self.columns);
        Draft::new(
            Shape::OptionColumns { labels: self.labels, columns: self.columns, scale },
            outcome,
        )
    }
}

fn ask_which_set(survey: &Survey<'_>, sets: &[Options]) -> Error {
    let mut suggestions = Vec::new();
    for Options { labels, columns } in sets {
        let names = listed(columns.iter().map(|&column| survey.quoted(column)));
        let each = labels.iter().zip(columns);
        let changes = each.map(|(label, &column)| {
            Control::Option.set(format!("{label}={}", survey.handle(column)))
        });
        suggestions.push(Suggestion::new(format!("The chances are in {names}"), changes.collect()));
    }
    let remedy =
        Remedy::new("Give the columns of one with {}.", [Control::Option.set("LABEL=COLUMN")]);
    ask::question(
        survey,
        "more than one set of columns has a chance for each outcome".into(),
        remedy,
        suggestions,
    )
}
