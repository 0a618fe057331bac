//! Quarters, periods, and dates as people type them.

use std::{fmt, ops::RangeInclusive, str::FromStr};

use jiff::{Span, Timestamp, ToSpan, civil::Date, tz::TimeZone};

use super::{Moment, YEARS};
use crate::{Code, Error, Result, text::quoted};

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

/// The days that typed text covers: one for a date, `tomorrow`, `friday` or `+2w`, and more for
/// `2027-03` or `2027-Q1`. A deadline is the last of them.
pub fn typed_days(text: &str, today: Date) -> Result<RangeInclusive<Date>> {
    let word = text.trim().to_lowercase();
    if let Ok(quarter) = word.parse::<Quarter>() {
        return Ok(quarter.days());
    }
    if let Ok(month) = Moment::parse(&format!("{word}-01")) {
        return Ok(month.date..=month.date.last_of_month());
    }
    let relative = relative_span(&word, today).and_then(|span| today.checked_add(span).ok());
    let day = match relative.filter(|day| YEARS.contains(&day.year())) {
        Some(day) => day,
        None => {
            let hint = "Write a real date as 2027-03-31, or use tomorrow, friday, +2w or 2027-Q1.";
            Moment::parse(text).map_err(|error| error.with_hint(hint))?.date
        }
    };
    Ok(day..=day)
}

/// As [`typed_days`], but a weekday is the latest one that has come.
pub fn typed_past_days(text: &str, today: Date) -> Result<RangeInclusive<Date>> {
    let is_weekday = weekday(&text.trim().to_lowercase()).is_some();
    typed_days(text, if is_weekday { today.saturating_sub(1.week()) } else { today })
}

/// From 0 for Monday.
fn weekday(word: &str) -> Option<usize> {
    const DAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    DAYS.iter().position(|name| word.len() >= 3 && name.starts_with(word))
}

fn relative_span(word: &str, today: Date) -> Option<Span> {
    if let Some(offset) = ["yesterday", "today", "tomorrow"].iter().position(|&name| name == word) {
        return Some((offset as i64 - 1).days());
    }
    if let Some(day) = weekday(word) {
        let ahead = day as i64 - i64::from(today.weekday().to_monday_zero_offset());
        return Some(((ahead + 6).rem_euclid(7) + 1).days());
    }
    if !word.starts_with(['+', '-']) {
        return None;
    }
    let (count, unit) = word.split_at(word.find(char::is_alphabetic)?);
    let count: i64 = count.trim().parse().ok()?;
    match unit.trim_end_matches('s') {
        "d" | "day" => Span::new().try_days(count).ok(),
        "w" | "week" => Span::new().try_weeks(count).ok(),
        "m" | "month" => Span::new().try_months(count).ok(),
        "y" | "year" => Span::new().try_years(count).ok(),
        _ => None,
    }
}

/// A time in full, a time of day today, or a day such as `yesterday`.
pub fn typed_moment(text: &str, now: Timestamp, zone: &TimeZone) -> Result<Moment> {
    if text.trim().eq_ignore_ascii_case("now") {
        return Moment::parse(&now.to_string());
    }
    let today = zone.to_datetime(now).date();
    let (day, time) = text.trim().split_once(' ').unwrap_or((text, ""));
    let on_named_day = || Moment::parse(&format!("{} {time}", typed_past_days(day, today)?.end()));
    Moment::parse(text).or_else(|error| {
        Moment::parse(&format!("{today} {text}")).or_else(|_| on_named_day()).map_err(|_| error)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUESDAY: Date = jiff::civil::date(2026, 12, 1);

    #[test]
    fn typed_deadlines_land_on_the_right_day() {
        for (text, want) in [
            ("tomorrow", "2026-12-02"),
            ("Friday", "2026-12-04"),
            ("tuesday", "2026-12-08"),
            ("+2w", "2026-12-15"),
            ("+3 months", "2027-03-01"),
            ("2027-Q1", "2027-03-31"),
            ("2028-02", "2028-02-29"),
            ("20 Dec 2026", "2026-12-20"),
        ] {
            assert_eq!(typed_days(text, TUESDAY).unwrap().end().to_string(), want);
        }
    }

    #[test]
    fn a_past_weekday_is_today_at_the_latest() {
        let days = ["monday", "tuesday", "wed", "yesterday"]
            .map(|text| typed_past_days(text, TUESDAY).unwrap().end().to_string());
        assert_eq!(days, ["2026-11-30", "2026-12-01", "2026-11-25", "2026-11-30"]);
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "soon", "2027-Q5", "2027-02-30", "+99999999999w", "+9000y", "3/4/2027"] {
            assert!(typed_days(text, TUESDAY).is_err(), "{text}");
        }
    }
}
