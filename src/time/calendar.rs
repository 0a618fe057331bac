//! Quarters, and days as numbers.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use jiff::{Span, ToSpan, civil::Date};

use super::YEARS;
use crate::{Code, Error, Result, text::quoted};

const EPOCH: Date = jiff::civil::date(1970, 1, 1);

/// A quarter of a calendar year, written `2026-Q2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Quarter {
    first_day: Date,
}

impl Quarter {
    /// The quarter that holds `date`.
    pub fn of(date: Date) -> Self {
        Self { first_day: jiff::civil::date(date.year(), (date.month() - 1) / 3 * 3 + 1, 1) }
    }

    /// Its first day to its last.
    pub fn days(self) -> RangeInclusive<Date> {
        self.first_day..=self.first_day.saturating_add(2.months()).last_of_month()
    }
}

impl FromStr for Quarter {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        read_quarter(text.trim()).ok_or_else(|| {
            let message = format!("{} is not a quarter", quoted(text));
            Error::new(Code::BadDate, message, "Write it as 2026-Q2.")
        })
    }
}

fn read_quarter(text: &str) -> Option<Quarter> {
    let (year, number) = text.split_once(['Q', 'q'])?;
    let year: i16 = year.trim_end_matches(['-', ' ']).parse().ok()?;
    let number: i8 = number.parse().ok()?;
    if !YEARS.contains(&year) || !(1..=4).contains(&number) {
        return None;
    }
    Date::new(year, number * 3, 1).ok().map(Quarter::of)
}

impl fmt::Display for Quarter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-Q{}", self.first_day.year(), self.first_day.month() / 3 + 1)
    }
}

/// How many days `day` is after 1 January 1970, for arithmetic.
pub fn day_number(day: Date) -> f64 {
    (day.duration_since(EPOCH).as_hours() / 24) as f64
}

/// The day that has this number, or that holds it if it is not whole.
pub fn numbered_day(number: f64) -> Date {
    let days = Span::new().try_days(number.floor() as i64).unwrap_or_default();
    EPOCH.saturating_add(days)
}

/// `Friday 4 December 2026`, which shows at a glance whether a typed date was read as meant.
pub fn in_full(day: Date) -> String {
    day.strftime("%A %-d %B %Y").to_string()
}

/// `4 Dec 2026`.
pub fn in_short(day: Date) -> String {
    day.strftime("%-d %b %Y").to_string()
}
