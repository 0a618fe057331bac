//! The shape of a table, and the places in it that errors name.

use std::ops::{ControlFlow, Range};

use super::{
    decode,
    records::{self, Record},
};
use crate::{
    Diagnostic, Error,
    tables::limits::{LONGEST_RECORD, MOST_COLUMNS, bad_table, too_large},
    text::{quoted, squashed},
};

#[derive(Clone)]
pub struct Layout {
    pub name: String,
    pub header: Vec<String>,
    pub delimiter: u8,
    /// The line on which the body starts, from 1.
    pub first_line: u64,
    /// For a converted table, what the numbers in its unnamed first column count in the original.
    pub counts: Option<&'static str>,
    /// What else the file held that was not read, such as its other sheets.
    pub warnings: Vec<Diagnostic>,
    /// Whether a cell that is shown as 90% comes as a bare 0.9.
    pub hides_percent_signs: bool,
    pub joined: Option<Joined>,
}

/// The columns by which a table got its outcomes from a second file.
#[derive(Clone)]
pub struct Joined {
    pub keys: Vec<usize>,
    pub outcome: usize,
}

/// A row that has been read whole.
pub struct Row {
    pub line: u64,
    pub cells: Vec<String>,
}

/// A raw cell's text, without its quotes or the spaces around it.
pub fn cell_text(cell: &[u8]) -> String {
    let is_padding = |c: char| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}' | '\u{1a}');
    decode::text(&records::unquoted(cell)).trim_matches(is_padding).to_owned()
}

impl Layout {
    pub fn new(name: &str, delimiter: u8) -> Self {
        Self {
            name: name.to_owned(),
            header: Vec::new(),
            delimiter,
            first_line: 1,
            counts: None,
            warnings: Vec::new(),
            hides_percent_signs: false,
            joined: None,
        }
    }

    /// The columns that a user can name.
    pub fn columns(&self) -> Range<usize> {
        usize::from(self.counts.is_some())..self.header.len()
    }

    /// The column with any of these names, whatever its case and punctuation.
    pub fn find(&self, names: &[&str]) -> Option<usize> {
        names.iter().find_map(|name| {
            let name = squashed(name);
            self.columns().find(|&column| squashed(&self.header[column]) == name)
        })
    }

    /// The row, unless it is blank. Its line assumes that the record's text is the whole body.
    pub fn row(&self, record: &Record<'_>) -> Option<Row> {
        let cells: Vec<_> = (0..record.len().min(MOST_COLUMNS + 1))
            .map(|column| cell_text(record.cell(column)))
            .collect();
        let is_blank = cells[self.columns().start..].iter().all(String::is_empty);
        (!is_blank).then(|| Row {
            line: self.original_line(record).unwrap_or(self.first_line + record.line),
            cells,
        })
    }

    pub fn original_line(&self, record: &Record<'_>) -> Option<u64> {
        self.counts.and_then(|_| std::str::from_utf8(record.cell(0)).ok()?.parse().ok())
    }

    /// Files joined end to end, and printed pages, repeat the header.
    pub fn repeats_header(&self, cells: &[String]) -> bool {
        self.columns().all(|column| {
            cells.get(column).map_or("", String::as_str).eq_ignore_ascii_case(&self.header[column])
        })
    }

    /// `line 5`, `row 5` or `record 5`.
    pub fn place(&self, line: u64) -> String {
        format!("{} {line}", self.counts.unwrap_or("line"))
    }

    pub fn at(&self, line: u64, error: Error) -> Error {
        let mut diagnostic = error.in_file(&self.name).into_diagnostic();
        diagnostic.message = format!("{}: {}", self.place(line), diagnostic.message);
        diagnostic.line = usize::try_from(line).ok();
        diagnostic.into()
    }

    pub fn in_cell(&self, line: u64, column: usize, error: Error) -> Error {
        let mut diagnostic = error.into_diagnostic();
        let name = self
            .header
            .get(column)
            .map(|name| format!(" in column {}", quoted(name)))
            .unwrap_or_default();
        diagnostic.message += &name;
        self.at(line, diagnostic.into())
    }

    pub fn open_quote(&self, line: u64) -> Error {
        self.at(
            line,
            bad_table(
                "a quote opens here and never closes",
                "Close it, or double any quote inside a quoted cell.",
            ),
        )
    }

    pub fn long_record(&self, line: u64) -> Error {
        let limit = format!("{} MiB", LONGEST_RECORD >> 20);
        self.at(
            line,
            too_large(
                "this row",
                limit,
                "Look for a quote that never closes, or for missing line ends.",
            ),
        )
    }

    /// The first rows that are not blank, each with the byte at which it starts.
    pub fn first_rows(&self, text: &[u8], count: usize) -> Vec<(usize, Row)> {
        let mut rows = Vec::new();
        records::each(text, self.delimiter, |record| {
            let is_note =
                record.whole().starts_with(b"sep=") || record.whole().starts_with(b"\"sep=");
            if !is_note && let Some(row) = self.row(record) {
                rows.push((record.start(), row));
            }
            if rows.len() < count { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        rows
    }
}

impl Row {
    /// Empty when there is no such column, or the row is short.
    pub fn get(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }
}
