//! Dates in a table, whose day and month may be either way round.

use jiff::{SignedDuration, Timestamp, civil, tz::Offset};

use super::cells::is_missing;
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy, Suggestion},
    keyword::keywords,
    probability::number,
    text::quoted,
    time::Moment,
};

keywords! {
    /// The order of the parts of a date.
    pub enum DateOrder as "an order of day, month and year" {
        /// Day, month, year.
        Dmy = "dmy" | "day-first",
        /// Month, day, year.
        Mdy = "mdy" | "month-first",
        /// Year, month, day.
        Ymd = "ymd",
    }
}

/// Reads a table's dates in the one order that fits them all.
#[derive(Clone, Copy)]
pub struct DateReader(DateOrder);

impl DateReader {
    pub fn new(order: DateOrder) -> Self {
        Self(order)
    }

    /// Fails with the place of a date that could be read two ways, when no other date settles it.
    pub fn fitting<'a, P>(
        dates: impl Iterator<Item = (P, &'a str)>,
        order: Option<DateOrder>,
    ) -> Result<Self, (P, Error)> {
        let mut doubtful = None;
        for (place, text) in dates.take_while(|_| order.is_none()) {
            match short_date(text).map(|(parts, _)| parts) {
                Some([13..=31, ..=12, _]) => return Ok(Self(DateOrder::Dmy)),
                Some([..=12, 13..=31, _]) => return Ok(Self(DateOrder::Mdy)),
                Some([day @ ..=12, month @ ..=12, _]) if day != month => {
                    doubtful = doubtful.or(Some((place, text)))
                }
                _ => {}
            }
        }
        let Some((place, text)) = doubtful else {
            return Ok(Self(order.unwrap_or(DateOrder::Dmy)));
        };
        let message = format!("the day and month of {} could be either way round", quoted(text));
        let orders = [DateOrder::Dmy, DateOrder::Mdy].map(|order| Control::DateOrder.set(order));
        let remedy = Remedy::new("Say which with {} or {}.", orders.clone());
        let meanings = ["The day comes first", "The month comes first"];
        let suggestions = meanings
            .into_iter()
            .zip(orders)
            .map(|(meaning, order)| Suggestion::new(meaning, vec![order]));
        Err((place, Error::new(Code::BadDate, message, remedy).suggesting(suggestions)))
    }

    /// Also reads a spreadsheet's day number, Unix time, and 20260531.
    pub fn read(self, text: &str) -> Result<Option<Moment>> {
        if is_missing(text) {
            return Ok(None);
        }
        if let Some(moment) = number::decimal(text).and_then(numbered) {
            return Ok(Some(moment));
        }
        let Some(([a, b, c], rest)) = short_date(text) else {
            return Moment::parse(text).map(Some);
        };
        let (year, month, day) = match self.0 {
            DateOrder::Dmy => (c, b, a),
            DateOrder::Mdy => (c, a, b),
            DateOrder::Ymd => (a, b, c),
        };
        let year = if year < 70 {
            year + 2000
        } else if year < 100 {
            year + 1900
        } else {
            year
        };
        Moment::parse(&format!("{year}-{month}-{day}{rest}")).map(Some).map_err(|_| {
            let message = format!("{} is not a date in the order {}", quoted(text), self.0);
            let order = [Change::Use(Control::DateOrder)];
            Error::new(
                Code::BadDate,
                message,
                Remedy::new("Correct it, or give the order with {}.", order),
            )
        })
    }
}

/// A clock time with no date, such as `09:30` or `2:15 PM`.
pub fn time_of_day(text: &str) -> Result<civil::Time> {
    if let Ok(Moment { time: Some(time), offset: None, .. }) =
        Moment::parse(&format!("2000-01-01 {text}"))
    {
        return Ok(time);
    }
    let message = format!("{} is not a time of day", quoted(text));
    Err(Error::new(Code::BadDate, message, "Write it as 09:30."))
}

/// The three numbers of a date that does not start with its full year, and what follows them.
fn short_date(text: &str) -> Option<([u16; 3], &str)> {
    let (date, rest) = text.split_at(text.find([' ', ',', 'T']).unwrap_or(text.len()));
    let mut parts = date.split(['/', '.', '-']).map(|part| part.parse().ok());
    let numbers = [parts.next()??, parts.next()??, parts.next()??];
    (numbers[0] < 100 && parts.next().is_none()).then_some((numbers, rest))
}

fn numbered(value: f64) -> Option<Moment> {
    let unix = |seconds: f64| {
        let time = Offset::UTC
            .to_datetime(Timestamp::from_millisecond((seconds * 1e3).round() as i64).ok()?);
        Some(Moment { date: time.date(), time: Some(time.time()), offset: Some(Offset::UTC) })
    };
    match value {
        20_000.0..80_000.0 => {
            let time = civil::date(1899, 12, 30)
                .at(0, 0, 0, 0)
                .checked_add(SignedDuration::from_secs((value * 86_400.0).round() as i64))
                .ok()?;
            Some(Moment {
                date: time.date(),
                time: (value.fract() != 0.0).then(|| time.time()),
                offset: None,
            })
        }
        1.9e7..2.2e7 => civil::Date::new(
            (value / 1e4) as i16,
            (value / 100.0 % 100.0) as i8,
            (value % 100.0) as i8,
        )
        .ok()
        .map(Moment::from),
        1e8..1e10 => unix(value),
        1e11..1e13 => unix(value / 1e3),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(dates: &[&str], order: Option<DateOrder>) -> Result<String> {
        let reader = DateReader::fitting(dates.iter().map(|&text| ((), text)), order)
            .map_err(|((), error)| error)?;
        Ok(reader.read(dates[0])?.unwrap().date.to_string())
    }

    #[test]
    fn another_date_or_the_flag_settles_the_order() {
        assert_eq!(first(&["03/04/2026", "13/04/2026"], None).unwrap(), "2026-04-03");
        assert_eq!(first(&["3/4/26 2:00 PM", "4/13/26"], None).unwrap(), "2026-03-04");
        assert_eq!(first(&["03.04.2026"], Some(DateOrder::Mdy)).unwrap(), "2026-03-04");
        assert!(
            first(&["03/04/2026", "2026-04-13"], None)
                .unwrap_err()
                .to_string()
                .contains("--date-order")
        );
    }

    #[test]
    fn numbers_that_stand_for_dates_are_read() {
        for text in ["46173", "20260531", "1780228800", "1780228800000"] {
            assert_eq!(first(&[text], None).unwrap(), "2026-05-31", "{text}");
        }
    }
}
