//! Dates and times as a ledger holds them.

use jiff::{
    Timestamp,
    civil::{Date, DateTime, Time},
    tz::{Offset, TimeZone},
};

use super::cursor::{Cursor, WrittenDate, WrittenTime};
use crate::{Code, Error, Result, text::quoted};

/// A date, perhaps with a time of day and an offset, before a time zone is applied.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub date: Date,
    pub time: Option<Time>,
    pub offset: Option<Offset>,
}

impl Moment {
    /// Reads all of `text`.
    pub fn parse(text: &str) -> Result<Self> {
        match Self::parse_leading(text.trim())? {
            (moment, "") => Ok(moment),
            _ => Err(unreadable(text)),
        }
    }

    /// Reads the start of `text`, and returns the rest.
    pub fn parse_leading(text: &str) -> Result<(Self, &str)> {
        let mut cursor = Cursor(text);
        let written = cursor.numeric_date().or_else(|| cursor.named_date());
        let WrittenDate { year, month, day } = written.ok_or_else(|| unreadable(text))?;
        let mut moment = match Date::new(year as i16, month as i8, day as i8) {
            Ok(date) if YEARS.contains(&date.year()) => Self::from(date),
            _ => return Err(impossible(text, "date")),
        };
        if let Some(WrittenTime { hour, minute, second, nanosecond }) = cursor.clock() {
            let time = Time::new(hour as i8, minute as i8, second as i8, nanosecond);
            moment.time = Some(time.map_err(|_| impossible(text, "time"))?);
            if let Some(seconds) = cursor.offset() {
                let offset = Offset::from_seconds(seconds);
                moment.offset = Some(offset.map_err(|_| impossible(text, "offset"))?);
            }
        }
        Ok((moment, cursor.0))
    }

    /// A date alone is taken as the start of its day.
    pub fn or_day_start(self, zone: &TimeZone) -> Timestamp {
        self.instant(Time::MIN, zone)
    }

    /// A date alone is taken as the end of its day.
    pub fn or_day_end(self, zone: &TimeZone) -> Timestamp {
        self.instant(Time::MAX, zone)
    }

    fn instant(self, default: Time, zone: &TimeZone) -> Timestamp {
        let clock = self.date.to_datetime(self.time.unwrap_or(default));
        let instant = match self.offset {
            Some(offset) => offset.to_timestamp(clock),
            None => zone.to_timestamp(clock),
        };
        instant.unwrap_or(Timestamp::MAX)
    }
}

impl From<Date> for Moment {
    fn from(date: Date) -> Self {
        Self { date, time: None, offset: None }
    }
}

/// The years that every time zone can place.
pub const YEARS: std::ops::RangeInclusive<i16> = 1000..=9998;

/// Whether `text` starts like `2026-05-31`, even if no such day exists.
pub fn opens_with_date(text: &str) -> bool {
    Cursor(text).numeric_date().is_some()
}

/// `2026-05-31 09:00`, with seconds if there are any, and the offset if a clock change repeats the hour.
pub fn written(instant: Timestamp, zone: &TimeZone) -> String {
    let clock = zone.to_datetime(instant);
    let time = match (clock.second(), clock.subsec_nanosecond()) {
        (0, 0) => format!("{:02}:{:02}", clock.hour(), clock.minute()),
        _ => clock.time().to_string(),
    };
    if !zone.to_ambiguous_timestamp(clock).is_ambiguous() {
        return format!("{} {time}", clock.date());
    }
    let seconds = zone.to_offset(instant).seconds();
    let sign = if seconds < 0 { '-' } else { '+' };
    let minutes = seconds.abs() / 60;
    format!("{} {time}{sign}{:02}:{:02}", clock.date(), minutes / 60, minutes % 60)
}

/// As [`written`], but the end of a day is its date alone.
pub fn written_end(instant: Timestamp, zone: &TimeZone) -> String {
    let clock: DateTime = zone.to_datetime(instant);
    if clock.time() == Time::MAX { clock.date().to_string() } else { written(instant, zone) }
}

/// Seconds since 1970, for arithmetic.
pub fn seconds(instant: Timestamp) -> f64 {
    instant.as_duration().as_secs_f64()
}

fn unreadable(text: &str) -> Error {
    let hint = "Write it as 2026-05-31 or 2026-05-31 09:00, with any other zone as an offset: 09:00+02:00.";
    Error::new(Code::BadDate, format!("{} is not a date or time", quoted(text)), hint)
}

fn impossible(text: &str, part: &str) -> Error {
    let hint = "Correct it. The order is year-month-day, and the clock runs from 00:00 to 23:59.";
    Error::new(Code::BadDate, format!("{} has an impossible {part}", quoted(text)), hint)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn london() -> TimeZone {
        TimeZone::get("Europe/London").unwrap()
    }

    #[test]
    fn many_spellings_give_one_instant() {
        for text in [
            "2026-06-01 14:00",
            "2026/6/1 2:00 PM",
            "2026-06-01T13:00:00Z",
            "2026-06-01 13:00 UTC",
            "2026-06-01 15:00:0+02:00",
            "2026-06-01 09:00 -0400",
            "1 June 2026, 14:00",
            "Jun 1st, 2026 14:00:00.000",
        ] {
            let instant = Moment::parse(text).unwrap().or_day_start(&london());
            assert_eq!(instant.to_string(), "2026-06-01T13:00:00Z", "{text}");
        }
    }

    #[test]
    fn impossible_and_doubtful_times_are_refused() {
        for text in [
            "2026-11-31",
            "2026-13-01",
            "2026-01-01 25:00",
            "01/02/2026",
            "2026-01-01 09:00 CET",
            "9999-12-31",
        ] {
            assert_eq!(Moment::parse(text).unwrap_err().code(), Code::BadDate, "{text}");
        }
    }

    #[test]
    fn only_a_repeated_hour_is_written_with_its_offset() {
        let write = |text: &str| written(text.parse().unwrap(), &london());
        assert_eq!(write("2026-10-25T00:30Z"), "2026-10-25 01:30+01:00");
        assert_eq!(write("2026-10-25T01:30Z"), "2026-10-25 01:30+00:00");
        assert_eq!(write("2026-10-25T02:30:05Z"), "2026-10-25 02:30:05");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_written_time_reads_back(near_a_clock_change in -9000..9000i64, nanosecond in prop_oneof![Just(0), 0..999_999_999]) {
            let instant = Timestamp::new(1_792_890_000 + near_a_clock_change, nanosecond).unwrap();
            prop_assert_eq!(Moment::parse(&written(instant, &london())).unwrap().or_day_start(&london()), instant);
        }
    }
}
