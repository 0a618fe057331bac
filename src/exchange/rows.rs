//! The rows of an export, whose errors name their line and column.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::batch::Batch;
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    probability::{Probability, number},
    tables::{DateReader, Layout, ReadingOptions, Row, Table, Verdict},
    text::{counted, quoted},
    time::Moment,
};

pub struct Rows {
    pub layout: Layout,
    rows: Vec<Row>,
    dates: DateReader,
    skips_invalid: bool,
}

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    table: &'a Rows,
    row: &'a Row,
}

impl Rows {
    /// The dates of the `dated` columns are read in the one order that fits them all.
    pub fn new(table: Table, dated: &[Option<usize>], options: &ReadingOptions) -> Result<Self> {
        let (layout, rows) = table.rows()?;
        let cells = dated.iter().flatten().flat_map(|&column| {
            rows.iter().map(move |row| ((row.line, column), row.get(Some(column))))
        });
        let dates = DateReader::fitting(cells, options.date_order)
            .map_err(|((line, column), error)| layout.in_cell(line, column, error))?;
        Ok(Self { layout, rows, dates, skips_invalid: options.skip_invalid })
    }

    pub fn iter(&self) -> impl Iterator<Item = Cells<'_>> {
        self.rows.iter().map(|row| Cells { table: self, row })
    }

    /// What `read` makes of each row. A row that it refuses stops the import, or is skipped if that was asked for.
    pub fn read_each<'a, T>(
        &'a self,
        batch: &mut Batch,
        read: impl Fn(Cells<'a>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        let mut first_error = None;
        for row in self.iter() {
            match read(row) {
                Ok(value) => values.push(value),
                Err(error) => first_error = first_error.or(Some(error)),
            }
        }
        let Some(error) = first_error else { return Ok(values) };
        let bad = self.rows.len() - values.len();
        let are_few = bad * 20 <= self.rows.len();
        if !self.skips_invalid || values.is_empty() {
            let skipping =
                Remedy::new("To leave such rows out, {}.", [Change::TurnOn(Control::SkipInvalid)]);
            let remedy = error.diagnostic().remedy.clone().and(skipping);
            return Err(if are_few { error.with_hint(remedy) } else { error });
        }
        batch.skip_many("rows with a bad value", bad as u64);
        if !are_few {
            let message = format!(
                "{bad} of {} were skipped, the first at {}",
                counted(self.rows.len(), "row"),
                error.diagnostic().message
            );
            let hint =
                "Leaving out so many can bias the scores. Correct them, and import the file again.";
            batch
                .warnings
                .push(Diagnostic::warning(Code::LeftOut, message, hint).in_file(&self.layout.name));
        }
        Ok(values)
    }
}

impl<'a> Cells<'a> {
    pub fn line(self) -> u64 {
        self.row.line
    }

    pub fn text(self, column: Option<usize>) -> &'a str {
        self.row.get(column)
    }

    pub fn refuse(self, error: Error) -> Error {
        self.table.layout.at(self.row.line, error)
    }

    /// Returns `None` for an empty cell, or if there is no such column.
    pub fn read<T>(
        self,
        column: Option<usize>,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<Option<T>> {
        let text = self.text(column);
        match column {
            Some(column) if !text.is_empty() => read(text)
                .map(Some)
                .map_err(|error| self.table.layout.in_cell(self.row.line, column, error)),
            _ => Ok(None),
        }
    }

    pub fn moment(self, column: Option<usize>) -> Result<Option<Moment>> {
        Ok(self.read(column, |text| self.table.dates.read(text))?.flatten())
    }

    pub fn utc(self, column: Option<usize>) -> Result<Option<Timestamp>> {
        Ok(self.moment(column)?.map(|moment| moment.or_day_start(&TimeZone::UTC)))
    }

    pub fn date(self, column: Option<usize>) -> Result<Option<Date>> {
        Ok(self.utc(column)?.map(|time| TimeZone::UTC.to_datetime(time).date()))
    }

    /// A probability from 0 to 1, where 1 is certainty.
    pub fn fraction(self, column: Option<usize>) -> Result<Option<Probability>> {
        self.read(column, fraction)
    }

    /// `hint` gives the source's own words for an outcome.
    pub fn verdict(self, column: Option<usize>, hint: &str) -> Result<Verdict> {
        let read = |text: &str| match Verdict::parse(text) {
            Verdict::Text => Err(Error::new(
                Code::BadOutcome,
                format!("{} is not a resolution", quoted(text)),
                hint,
            )),
            verdict => Ok(verdict),
        };
        Ok(self.read(column, read)?.unwrap_or(Verdict::Missing))
    }
}

pub fn fraction(text: &str) -> Result<Probability> {
    number::decimal(text).map_or_else(|| text.parse(), Probability::new)
}
