//! Opening a file, and choosing among the tables that it holds.

use super::{
    columns::{Purpose, propose},
    formats::{self, Document, Fit, Opening, Table},
    input::Input,
    join::joined,
    options::ReadingOptions,
    role::Role,
};
use crate::{Result, tables::columns::propose_other};

/// How many rows a preview shows.
const PREVIEW_ROWS: usize = 5;

/// The start of a table, for a person who must say what its columns are.
pub struct Preview {
    pub header: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

pub fn open(input: &Input, options: &ReadingOptions) -> Result<Document> {
    formats::read(input, &Opening { options, fit: &|table| fit(table, options) })
}

/// The file as one table, with any outcomes from a second file.
pub fn open_table(input: &Input, options: &ReadingOptions) -> Result<Table> {
    with_outcomes(sole_table(open(input, options)?, &input.name, options)?, options)
}

pub fn preview(document: Document, options: &ReadingOptions) -> Result<Preview> {
    let table = sole_table(document, "", options)?;
    let own_cells = |cells: &[String]| {
        let cell = |column: usize| cells.get(column).cloned().unwrap_or_default();
        table.layout.columns().map(cell).collect()
    };
    Ok(Preview {
        header: own_cells(&table.layout.header),
        rows: table.sample.iter().take(PREVIEW_ROWS).map(|row| own_cells(row)).collect(),
    })
}

/// A document that is not an export, as one table.
pub fn sole_table(document: Document, name: &str, options: &ReadingOptions) -> Result<Table> {
    document.into_table(name, &Opening { options, fit: &|table| fit(table, options) })
}

/// The table with the outcomes of the second file, if there is one.
pub fn with_outcomes(table: Table, options: &ReadingOptions) -> Result<Table> {
    let Some(outcomes) = &options.outcomes else { return Ok(table) };
    // What was said of the first file's format and sheet does not hold for the second.
    let their_options = ReadingOptions { join: options.join.clone(), ..ReadingOptions::default() };
    let opening = Opening { options: &their_options, fit: &fit_as_outcomes };
    let theirs = formats::read(outcomes, &opening)?.into_table(&outcomes.name, &opening)?;
    joined(table, theirs, options)
}

fn fit(table: &Table, options: &ReadingOptions) -> Fit {
    let has_named_forecasts = || {
        let mut names = table.layout.header.iter();
        !options.names_columns()
            && names.any(|name| Role::Probability.rank(name).is_some_and(|rank| rank < 2))
    };
    if let Ok(Some(_)) = propose_other(table, options, Purpose::Score) {
        return Fit::Scorable;
    }
    match propose(table, options, Purpose::Import) {
        Ok(reading) if reading.truth.is_some() => Fit::Scorable,
        Ok(_) => Fit::Forecasts,
        // A table that only needs a question answered is still the one to ask about.
        Err(error) if !error.diagnostic().suggestions.is_empty() || has_named_forecasts() => {
            Fit::Forecasts
        }
        Err(_) => Fit::Other,
    }
}

fn fit_as_outcomes(table: &Table) -> Fit {
    let has_outcomes = table.layout.header.iter().any(|name| Role::Outcome.rank(name).is_some());
    if has_outcomes { Fit::Scorable } else { Fit::Other }
}
