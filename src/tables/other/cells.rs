//! Reading the cells of one row.

use std::sync::Arc;

use super::forecast::{Forecast, Read, Unread};
use crate::{
    Code, Error,
    diagnostic::{Change, Control, Remedy},
    ledger::Status,
    probability::{Interval, Probability, number},
    tables::{
        cells::{Chance, Scale, bare_amount, comma_amount, folded, is_missing, undecorated},
        chances::whole_forecast,
        formats::{Layout, Row},
        options::ReadingOptions,
        other_reading::{DecimalMark, Level, OtherReading, OutcomeColumns, RangeColumns},
        truth::{same_value, state_of},
        verdict::Verdict,
    },
    text::{listed, quoted, squashed},
};

/// Larger amounts could overflow when they are squared.
const LARGEST_AMOUNT: f64 = 1e100;

#[derive(Clone, Copy)]
pub struct Cells<'a> {
    pub row: &'a Row,
    pub layout: &'a Layout,
    pub reading: &'a OtherReading,
    pub options: &'a ReadingOptions,
}

impl<'a> Cells<'a> {
    pub fn text(&self, column: usize) -> &'a str {
        self.row.get(Some(column))
    }

    fn refuse(&self, column: usize, code: Code, problem: &str, hint: impl Into<Remedy>) -> Unread {
        let name = quoted(&self.layout.header[column]);
        let message = format!("{} in column {name} {problem}", quoted(self.text(column)));
        self.layout.at(self.row.line, Error::new(code, message, hint)).into()
    }

    /// Returns `None` for a cell that is empty.
    pub fn amount(&self, column: usize) -> Read<Option<f64>> {
        let text = bare_amount(self.text(column));
        if is_missing(text) {
            return Ok(None);
        }
        let read = |digits: &str| match self.reading.decimal_mark {
            DecimalMark::Point => {
                Chance::number(digits.as_bytes()).or_else(|| number::amount(digits))
            }
            DecimalMark::Comma => comma_amount(digits),
        };
        let amount = match text.strip_suffix('%') {
            Some(percent) => read(percent.trim_end()).map(|percent| number::shifted(percent, -2)),
            None => read(text),
        };
        match amount {
            Some(amount) if amount.abs() <= LARGEST_AMOUNT => Ok(Some(amount)),
            _ => {
                let hint = "Give a plain number, with the same decimal mark as the others.";
                Err(self.refuse(column, Code::BadValue, "is not a number", hint))
            }
        }
    }

    pub fn chance(&self, column: usize) -> Read<Chance> {
        match Chance::parse(self.text(column)) {
            Chance::Text => {
                let hint = "Give a value from 0 to 1, or from 0% to 100%.";
                Err(self.refuse(column, Code::BadProbability, "is not a probability", hint))
            }
            chance => Ok(chance),
        }
    }

    /// A share above 0 and below 1: the level of a range or of a quantile.
    pub fn level(&self, column: usize) -> Read<Probability> {
        let share = match Chance::parse(self.text(column)) {
            Chance::Bare(percent @ 1.0..) if self.is_percents(column, percent) => percent / 100.0,
            Chance::Bare(share) | Chance::Signed(share) => share,
            Chance::Missing | Chance::Text => f64::NAN,
        };
        if share > 0.0 && share < 1.0 {
            return Ok(Probability::saturating(share));
        }
        let hint = "Give a value above 0 and below 1, such as 0.9 or 90%.";
        Err(self.refuse(column, Code::BadProbability, "is not a level", hint))
    }

    /// A bare 1 is the first percentile only where the column's name says so.
    fn is_percents(&self, column: usize, value: f64) -> bool {
        value > 1.0 || squashed(&self.layout.header[column]).contains("percent")
    }

    /// Passes a row whose question is settled, as far as its state and the void values say.
    pub fn check_settled(&self) -> Read<()> {
        match self.reading.state.and_then(|column| state_of(self.text(column))) {
            Some(Status::Void) => return Err(Unread::Void),
            Some(Status::Open) => return Err(Unread::NoOutcome),
            Some(Status::Resolved) | None => {}
        }
        let mut outcomes = self.reading.outcome.iter().flat_map(OutcomeColumns::columns);
        let is_void = |&column: &usize| {
            self.options.void.iter().any(|void| same_value(void, self.text(column)))
        };
        if outcomes.any(is_void) { Err(Unread::Void) } else { Ok(()) }
    }

    /// The number that came.
    pub fn answer(&self) -> Read<f64> {
        let Some(OutcomeColumns::Answer(column)) = self.reading.outcome else {
            return Err(Unread::NoOutcome);
        };
        match self.amount(column) {
            Ok(answer) => answer.ok_or(Unread::NoOutcome),
            Err(invalid) => Err(unsettled(self.text(column)).unwrap_or(invalid)),
        }
    }

    /// Whether a cell of marks says yes.
    pub fn mark(&self, column: usize) -> Read<bool> {
        match Verdict::parse(self.text(column)) {
            Verdict::Happened(happened) => Ok(happened),
            Verdict::Missing | Verdict::Open => Err(Unread::NoOutcome),
            Verdict::Void => Err(Unread::Void),
            Verdict::Text => {
                Err(self.refuse(column, Code::BadOutcome, "is not an outcome", "Use 1 or 0."))
            }
        }
    }

    /// The chances in a column for each option.
    pub fn chances(&self, columns: &[usize], scale: Scale) -> Read<Vec<Probability>> {
        let cells: Vec<_> =
            columns.iter().map(|&column| self.chance(column)).collect::<Read<_>>()?;
        if cells.iter().all(|&cell| cell == Chance::Missing) {
            return Err(Unread::NoForecast);
        }
        Ok(whole_forecast(&cells, scale).map_err(|error| self.layout.at(self.row.line, error))?)
    }

    pub fn choice(
        &self,
        options: &Arc<[String]>,
        columns: &[usize],
        scale: Scale,
    ) -> Read<Forecast> {
        let placed = |error| self.layout.at(self.row.line, error);
        let happened = match &self.reading.outcome {
            Some(OutcomeColumns::Answer(column)) => option_named(self.text(*column), options)
                .map_err(|unread| match unread {
                    Unread::Invalid(error) => placed(error).into(),
                    other => other,
                })?,
            Some(OutcomeColumns::Marks(marks)) => {
                let marks: Vec<_> =
                    marks.iter().map(|&column| self.mark(column)).collect::<Read<_>>()?;
                only_marked(&marks).map_err(placed)?
            }
            None => return Err(Unread::NoOutcome),
        };
        Ok(Forecast::Choice {
            options: options.clone(),
            chances: self.chances(columns, scale)?,
            happened,
        })
    }

    pub fn range(&self, columns: RangeColumns) -> Read<Forecast> {
        let answer = self.answer()?;
        let (low, high) = match (self.amount(columns.low)?, self.amount(columns.high)?) {
            (Some(low), Some(high)) => (low, high),
            (None, None) => return Err(Unread::NoForecast),
            (None, _) => {
                return Err(self.refuse(
                    columns.low,
                    Code::BadEstimate,
                    "is no bound",
                    "Give both bounds.",
                ));
            }
            (_, None) => {
                return Err(self.refuse(
                    columns.high,
                    Code::BadEstimate,
                    "is no bound",
                    "Give both bounds.",
                ));
            }
        };
        let Some(bounds) = Interval::checked(low, high) else {
            return Err(self.refuse(
                columns.low,
                Code::BadEstimate,
                "is above the high bound",
                "Give the lower one first.",
            ));
        };
        self.check_percent_signs(&[columns.low, columns.high])?;
        Ok(Forecast::Range {
            bounds,
            best: columns.best.map_or(Ok(None), |column| self.amount(column))?,
            level: match columns.level {
                Level::Column(column) => self.level(column)?,
                Level::Fixed(level) => level,
            },
            unit: self.row.get(columns.unit).into(),
            answer,
        })
    }

    /// `2%` beside `2.4` may mean a hundredth of it, or the same, so neither is assumed.
    pub fn check_percent_signs(&self, columns: &[usize]) -> Read<()> {
        let Some(OutcomeColumns::Answer(answer)) = self.reading.outcome else { return Ok(()) };
        let has_sign = |column: usize| self.text(column).ends_with('%');
        match columns.iter().find(|&&column| has_sign(column) != has_sign(answer)) {
            Some(&column) => {
                let hint = "Write the forecast and the answer both with a % sign, or both without.";
                Err(self.refuse(column, Code::BadValue, "is written unlike the answer", hint))
            }
            None => Ok(()),
        }
    }
}

/// The reason to leave out an answer that says that there is none yet, or never will be.
fn unsettled(text: &str) -> Option<Unread> {
    match Verdict::parse(text) {
        Verdict::Missing | Verdict::Open => Some(Unread::NoOutcome),
        Verdict::Void => Some(Unread::Void),
        Verdict::Happened(_) | Verdict::Text => None,
    }
}

/// The place of the option that an answer names. An option may be called "none" or "push", so
/// those are looked for first. The error has no place yet.
pub fn option_named(text: &str, options: &[String]) -> Read<usize> {
    let text = undecorated(text);
    let is_initial = |label: &str| {
        ["home", "draw", "away"].contains(&label) && text.eq_ignore_ascii_case(&label[..1])
    };
    let tests: [&dyn Fn(&str) -> bool; 4] = [
        &|label| label == text,
        &|label| same_value(label, text) || folded(label) == folded(text),
        &|label| text.contains(char::is_alphabetic) && squashed(label) == squashed(text),
        &is_initial,
    ];
    for test in tests {
        let mut places = (0..options.len()).filter(|&place| test(&options[place]));
        if let (Some(place), None) = (places.next(), places.next()) {
            return Ok(place);
        }
    }
    Err(unsettled(text).unwrap_or_else(|| {
        let message = format!("the outcome {} is none of the options", quoted(text));
        let names = listed(options.iter().map(|label| quoted(label)));
        let remedy = Remedy::from(format!("They are {names}."))
            .and(Remedy::new("If it means void, name it with {}.", [Change::Use(Control::Void)]));
        Error::new(Code::BadOutcome, message, remedy).into()
    }))
}

/// The place of the one option that is marked as having happened.
pub fn only_marked(marks: &[bool]) -> Result<usize, Error> {
    let mut places = (0..marks.len()).filter(|&place| marks[place]);
    let message = match (places.next(), places.next()) {
        (Some(place), None) => return Ok(place),
        (None, _) => "no option is marked as having happened",
        (Some(_), Some(_)) => "more than one option is marked as having happened",
    };
    Err(Error::new(Code::BadOutcome, message, "Mark exactly one, or leave them all empty."))
}
