//! Bringing questions in from other tools, and sending them out.

mod any_table;
mod batch;
mod fatebook;
mod fatebook_options;
mod metaculus;
pub mod names;
mod own;
mod parts;
mod predictionbook;
mod rows;
mod typed_list;

pub use batch::{Batch, Defaults};
pub use own::{write_csv, write_json};

use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Ledger, event},
    tables::{self, Document, Format, Json, Layout, ReadingOptions, Table, bad_table},
};

/// The tools whose tables are known by their columns.
#[derive(Clone, Copy, PartialEq)]
enum Maker {
    Calibrant,
    Fatebook,
    Metaculus,
    PredictionBook,
}

/// Whether a document is anything but a plain table.
pub fn is_export(document: &Document, options: &ReadingOptions) -> bool {
    let is_made = |table: &Table| maker_of_table(&table.layout, options).is_some();
    match document {
        _ if matches!(
            options.format,
            Some(Format::Fatebook | Format::Metaculus | Format::PredictionBook)
        ) =>
        {
            true
        }
        Document::Table(table) => is_made(table),
        Document::Json(json) => maker_of_json(json, options).is_some(),
        Document::Archive(tables) => tables.iter().flatten().any(is_made),
        Document::Ledger(_) | Document::List(_) => true,
    }
}

/// Refuses an option that the source could only ignore.
pub fn check_options(source: &str, options: &ReadingOptions) -> Result<()> {
    let Some(control) = options.first_for_tables_only() else { return Ok(()) };
    let mut remedy = Remedy::new("Leave out {}.", [Change::Use(control)]);
    if !source.starts_with("a ") {
        remedy = remedy.and(Remedy::new(
            "Or read the file as a plain table, with {}.",
            [Control::Format.set(Format::Table)],
        ));
    }
    Err(Error::new(
        Code::BadValue,
        format!("a setting for plain tables does not apply to {source}"),
        remedy,
    ))
}

pub fn read(documents: Vec<Document>, defaults: &Defaults<'_>) -> Result<Vec<Batch>> {
    let options = defaults.columns;
    let is_alone = documents.len() == 1;
    let mut batches = Vec::new();
    let mut tables = Vec::new();
    for document in documents {
        match document {
            Document::Ledger(ledger) => batches.push(of_ledger(&ledger)),
            Document::List(list) => batches.push(typed_list::read(list, defaults, is_alone)?),
            Document::Archive(inner) => tables.extend(wanted_from_archive(inner, options)?),
            Document::Json(json) if maker_of_json(&json, options).is_some() => {
                batches
                    .push(read_json(&json, defaults).map_err(|error| error.in_file(&json.name))?);
            }
            Document::Table(table) => tables.push(table),
            Document::Json(_) => tables.push(tables::sole_table(document, "", options)?),
        }
    }
    let (from_metaculus, others): (Vec<_>, Vec<_>) = tables
        .into_iter()
        .partition(|table| maker_of_table(&table.layout, options) == Some(Maker::Metaculus));
    if !from_metaculus.is_empty() {
        batches.push(metaculus::read(from_metaculus, defaults)?);
    }
    for table in others {
        batches.push(read_table(table, defaults)?);
    }
    for batch in &mut batches {
        check_format(batch, options)?;
        if batch.format != any_table::FORMAT && options.names_columns() {
            let message = format!(
                "the columns that were named are not used, as this is read as {}",
                batch.format
            );
            let remedy = Remedy::new(
                "To read a plain table, give {}.",
                [Control::Format.set(Format::Table)],
            );
            batch.warnings.push(Diagnostic::warning(Code::DoubtfulReading, message, remedy));
        }
        for question in &mut batch.questions {
            question.settle();
        }
    }
    names::find_owner(&mut batches, defaults)?;
    Ok(batches)
}

fn maker_of_table(layout: &Layout, options: &ReadingOptions) -> Option<Maker> {
    if options.format == Some(Format::Table) {
        None
    } else if own::fits(layout) {
        Some(Maker::Calibrant)
    } else if fatebook::fits(layout) {
        Some(Maker::Fatebook)
    } else if metaculus::fits(layout) {
        Some(Maker::Metaculus)
    } else if predictionbook::fits(layout) {
        Some(Maker::PredictionBook)
    } else {
        None
    }
}

fn maker_of_json(json: &Json, options: &ReadingOptions) -> Option<Maker> {
    if options.format == Some(Format::Table) {
        None
    } else if own::fits_json(json) {
        Some(Maker::Calibrant)
    } else if predictionbook::fits_json(json) {
        Some(Maker::PredictionBook)
    } else {
        None
    }
}

fn read_json(json: &Json, defaults: &Defaults<'_>) -> Result<Batch> {
    if own::fits_json(json) {
        own::read_json(json)
    } else {
        predictionbook::read_json(json, defaults)
    }
}

fn read_table(table: Table, defaults: &Defaults<'_>) -> Result<Batch> {
    let warnings = table.layout.warnings.clone();
    let mut batch = match maker_of_table(&table.layout, defaults.columns) {
        Some(Maker::Calibrant) => own::read_csv(table)?,
        Some(Maker::Fatebook) => fatebook::read(table, defaults)?,
        Some(Maker::Metaculus) => metaculus::read(vec![table], defaults)?,
        Some(Maker::PredictionBook) => predictionbook::read_csv(table, defaults)?,
        None => return any_table::read(tables::with_outcomes(table, defaults.columns)?, defaults),
    };
    batch.warnings.extend(warnings);
    Ok(batch)
}

/// Metaculus's zip file also holds comments and scores, which need not even be readable.
fn wanted_from_archive(tables: Vec<Result<Table>>, options: &ReadingOptions) -> Result<Vec<Table>> {
    let is_metaculus =
        |table: &Table| maker_of_table(&table.layout, options) == Some(Maker::Metaculus);
    if tables.iter().flatten().filter(|table| is_metaculus(table)).count() > 1 {
        return Ok(tables.into_iter().flatten().filter(is_metaculus).collect());
    }
    tables.into_iter().collect()
}

fn of_ledger(ledger: &Ledger) -> Batch {
    let mut batch = Batch { questions: ledger.questions().to_vec(), ..Batch::new("a ledger") };
    for question in &mut batch.questions {
        event::pin_to_utc(&mut question.notes, &ledger.rules().timezone);
    }
    batch.skip_many("lines that could not be read", ledger.unread_lines() as u64);
    batch
}

fn check_format(batch: &Batch, options: &ReadingOptions) -> Result<()> {
    if let Some(format @ (Format::Fatebook | Format::Metaculus | Format::PredictionBook)) =
        options.format
        && !batch.format.eq_ignore_ascii_case(format.as_str())
    {
        let message = format!("this does not have the columns of a {format} export");
        return Err(bad_table(
            message,
            Remedy::new("Leave out {}, or export it again.", [Change::Use(Control::Format)]),
        ));
    }
    if batch.format == any_table::FORMAT { Ok(()) } else { check_options(batch.format, options) }
}
