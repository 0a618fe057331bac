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
    pub fn of(row: &'a str) -> Self {
        let names = cells(row);
        let find = |wanted: &[&str]| {
            names.iter().position(|name| wanted.contains(&squashed(name).as_str()))
        };
        let forecasts = || {
            Some(ForecastColumns {
                time: find(&["time", "date", "when", "timestamp", "datetime", "timeutc"])?,
                who: find(&["who", "forecaster", "agent", "by", "author", "name"])?,
                claim: find(&["probability", "p", "prob", "forecast", "chance"])?,
                reason: find(&["why", "reason", "reasoning", "rationale", "note", "notes"]),
                question: find(&["id", "question", "q", "questionid"]),
            })
        };
        let key =
            |name: &str| Key::named(name).or((markup::unwrapped(name) == "#").then_some(Key::Id));
        let mut columns: Vec<_> = names.iter().map(|&name| (key(name), name)).collect();
        let defines_questions = columns.iter().any(|(key, _)| key.is_some_and(Key::makes_question));
        // In `| status | open |` above a rule, the header is itself a field.
        let is_field = columns.len() == 2 && columns[1].0.is_none() && columns[0].0.is_some();
        let has_title = columns.iter().any(|(key, _)| *key == Some(Key::Title));
        if let (false, Some(column)) = (has_title, find(&["prediction"])) {
            columns[column].0 = Some(Key::Title);
        }
        match forecasts() {
            Some(columns) => Self::Forecasts(columns),
            None if defines_questions && !is_field => Self::Questions(columns),
            None if columns.len() == 2 && find(&["field", "key", "property"]) == Some(0) => {
                Self::Fields
            }
            None => Self::Other,
        }
    }
}

impl ForecastColumns {
    pub fn parts(self, row: &str) -> Parts<'_> {
        let cells = cells(row);
        let cell = |column: Option<usize>| {
            column.and_then(|column| cells.get(column).copied()).unwrap_or_default()
        };
        let [time, who, claim, question] =
            [Some(self.time), Some(self.who), Some(self.claim), self.question]
                .map(|column| markup::unwrapped(cell(column)));
        Parts { time, who, claim, reason: cell(self.reason), question }
    }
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
    cells.extend(Some(row[start..].trim()).filter(|last| !last.is_empty()));
    cells
}

/// The rows of each table in `source`, each with its line from 1, and without the rule.
pub fn all(source: &str) -> Vec<Vec<(usize, Vec<String>)>> {
    let lines: Vec<_> = source.lines().map(str::trim).collect();
    let row = |line: usize| {
        let cells = cells(lines[line]).into_iter();
        (
            line + 1,
            cells.map(|cell| markup::unescape(markup::unwrapped(cell)).into_owned()).collect(),
        )
    };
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
