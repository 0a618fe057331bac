//! What is asked of a table, and what is got from it, whatever kind of forecast it holds.

use std::path::Path;

use super::{
    cells::folded, formats::Table, input::Input, limits::bad_table, reading::ColumnsUsed,
    scan::Skips,
};
use crate::{
    Diagnostic, Result,
    probability::Probability,
    scoring::{Record, Selection, Timing},
};

/// A table, and the file from which it can be read again.
pub struct OpenTable<'a> {
    pub table: Table,
    pub input: &'a Input,
}

/// What is wanted from a table besides its forecasts.
#[derive(Clone, Copy)]
pub struct Needs<'a> {
    pub selection: Selection,
    pub group_by: Option<&'a str>,
    pub cluster: Option<&'a str>,
    /// Whether forecasts must be matched by question, as in a comparison.
    pub pairs: bool,
    /// Whether all forecasts of a question must have one outcome, as they must to be pooled.
    pub shares_outcomes: bool,
    /// Whether questions must be put in order of time, even though every forecast is used.
    pub order: bool,
    pub base_rates: bool,
    /// Whether a row that names no question is to be known by its number.
    pub row_numbers: bool,
}

/// The forecasts of one or more tables, sorted by forecaster and ready to score.
#[derive(Default)]
pub struct Sheet {
    pub name: String,
    pub columns: ColumnsUsed,
    pub skips: Skips,
    pub warnings: Vec<Diagnostic>,
    pub record: Record,
    /// In order of name.
    pub groups: Option<Vec<(String, Record)>>,
    /// The name of each question. Any that are numbered by their rows come after these.
    pub questions: Vec<String>,
    pub clusters: Option<Vec<String>>,
    /// When each question was forecast and settled, if the table says.
    pub timings: Option<Vec<Timing>>,
    /// That of each question, if they were asked for and the table has a column of them.
    pub base_rates: Option<Vec<Option<Probability>>>,
    /// Whether each row is right or wrong by itself, so that one question may have both outcomes.
    pub has_outcome_per_row: bool,
}

impl Needs<'_> {
    /// Every forecast, and nothing else.
    pub const PLAIN: Self = Self {
        selection: Selection::All,
        group_by: None,
        cluster: None,
        pairs: false,
        shares_outcomes: false,
        order: false,
        base_rates: false,
        row_numbers: false,
    };

    pub fn wants_times(self) -> bool {
        self.order || self.selection != Selection::All
    }
}

/// What each of several files calls a forecaster whom it does not name: its own name, or its path
/// if two files share a name.
pub fn names_for_files(paths: &[String]) -> Result<Vec<String>> {
    let stems: Vec<_> = paths.iter().map(|path| stem(path)).collect();
    let mut names = Vec::new();
    for (place, path) in paths.iter().enumerate() {
        if paths[..place].contains(path) {
            return Err(bad_table("this file is named twice", "Name each file once.").in_file(path));
        }
        let own = folded(&stems[place]);
        let is_shared = stems.iter().filter(|other| folded(other) == own).count() > 1;
        names.push(if is_shared { path.clone() } else { stems[place].clone() });
    }
    Ok(names)
}

fn stem(file: &str) -> String {
    let stem = Path::new(file.strip_suffix(".gz").unwrap_or(file)).file_stem();
    stem.map_or_else(|| file.to_owned(), |stem| stem.to_string_lossy().into_owned())
}

/// The name of a forecaster or group whose cell may be empty.
pub fn shown_name(name: &str) -> String {
    if name.is_empty() { "(none)".to_owned() } else { name.to_owned() }
}
