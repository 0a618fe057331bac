//! Markdown tables, which may hold questions, one question's fields, or forecasts.

use super::{entry_line::Parts, field_line::Key};
use crate::{ledger::markup, text::squashed};

/// What a table's header says that its rows are.
pub enum Header<'a> {
    /// Each row is a question. A column without a key holds prose.
    Questions(Vec<(Option<Key>, &'a str)>),
    Forecasts(ForecastColumns),
    /// Each row is one field and its value.
    Fields,
    Other,
}

#[derive(Clone, Copy)]
pub struct ForecastColumns {
    time: usize,
    who: usize,
    claim: usize,
    reason: Option<usize>,
    question: Option<usize>,
}

impl<'a> Header<'a> {
    pub fn classify(row: &'a str) -> Self {
        let names = cells(row);
        if let Some(columns) = ForecastColumns::find(&names) {
            return Self::Forecasts(columns);
        }

        let mut columns: Vec<_> = names.iter().map(|&name| (column_key(name), name)).collect();
        let defines_questions = columns.iter().any(|(key, _)| key.is_some_and(Key::makes_question));
        // In `| status | open |` above a rule, the header is itself a field.
        let is_field = matches!(columns[..], [(Some(_), _), (None, _)]);
        if defines_questions && !is_field {
            let has_title = columns.iter().any(|(key, _)| *key == Some(Key::Title));
            if !has_title && let Some(column) = column_named(&names, &["prediction"]) {
                columns[column].0 = Some(Key::Title);
            }
            return Self::Questions(columns);
        }

        if names.len() == 2 && column_named(&names, &["field", "key", "property"]) == Some(0) {
            return Self::Fields;
        }
        Self::Other
    }
}

impl ForecastColumns {
    /// Returns `None` unless there are columns for a time, a name and a probability.
    fn find(names: &[&str]) -> Option<Self> {
        let find = |wanted: &[&str]| column_named(names, wanted);
        Some(Self {
            time: find(&["time", "date", "when", "timestamp", "datetime", "timeutc"])?,
            who: find(&["who", "forecaster", "agent", "by", "author", "name"])?,
            claim: find(&["probability", "p", "prob", "forecast", "chance"])?,
            reason: find(&["why", "reason", "reasoning", "rationale", "note", "notes"]),
            question: find(&["id", "question", "q", "questionid"]),
        })
    }

    pub fn parts(self, row: &str) -> Parts<'_> {
        let cells = cells(row);
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        Parts {
            time: markup::unwrapped(cell(self.time)),
            who: markup::unwrapped(cell(self.who)),
            claim: markup::unwrapped(cell(self.claim)),
            reason: self.reason.map(cell).unwrap_or_default(),
            question: markup::unwrapped(self.question.map(cell).unwrap_or_default()),
        }
    }
}

fn column_named(names: &[&str], wanted: &[&str]) -> Option<usize> {
    names.iter().position(|name| wanted.contains(&squashed(name).as_str()))
}

fn column_key(name: &str) -> Option<Key> {
    if markup::unwrapped(name) == "#" { Some(Key::Id) } else { Key::named(name) }
}

/// Whether the row is the `|---|---|` under a header.
pub fn is_rule(row: &str) -> bool {
    row.contains('|') && row.contains('-') && row.chars().all(|c| "|-: \t".contains(c))
}

pub fn cells(row: &str) -> Vec<&str> {
    let row = row.strip_prefix('|').unwrap_or(row);
    let mut cells = Vec::new();
    let mut start = 0;
    for (bar, _) in row.match_indices('|').filter(|&(bar, _)| !markup::escapes_next(&row[..bar])) {
        cells.push(row[start..bar].trim());
        start = bar + 1;
    }
    let last = row[start..].trim();
    if !last.is_empty() {
        cells.push(last);
    }
    cells
}

/// The rows of each table in `source`, each with its line from 1, and without the rule.
pub fn all(source: &str) -> Vec<Vec<(usize, Vec<String>)>> {
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let row = |line: usize| (line + 1, plain_cells(lines[line]));
    let mut tables = Vec::new();
    let mut line = 1;
    while line < lines.len() {
        if is_rule(lines[line]) && lines[line - 1].contains('|') {
            let mut rows = vec![row(line - 1)];
            while lines.get(line + 1).is_some_and(|next| next.contains('|')) {
                line += 1;
                rows.push(row(line));
            }
            tables.push(rows);
        }
        line += 1;
    }
    tables
}

fn plain_cells(row: &str) -> Vec<String> {
    let plain = |cell| markup::unescape(markup::unwrapped(cell)).into_owned();
    cells(row).into_iter().map(plain).collect()
}
