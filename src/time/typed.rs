//! Dates as people type them, which may depend on what day it is.

use std::ops::RangeInclusive;

use jiff::{Span, Timestamp, ToSpan, civil::Date, tz::TimeZone};

use super::{Moment, Quarter, YEARS};
use crate::{Result, text::one_line};

type Days = RangeInclusive<Date>;

/// The words for one day of a period, and how many halves of the period lie before that day.
const POINTS: [(&str, i32); 5] =
    [("start of ", 0), ("mid ", 1), ("mid-", 1), ("middle of ", 1), ("end of ", 2)];

/// Which way to look for a day that comes round again, such as `friday` or `5 Jan`.
#[derive(Clone, Copy, PartialEq)]
enum Looking {
    Ahead,
    Back,
    /// Back for a weekday, and to the nearer year for a date.
    Near,
}

/// The days that typed text covers: one for a date, `tomorrow`, `friday` or `+2w`, and more for
/// `next week`, `2027-03` or `2027-Q1`. A deadline is the last of them.
pub fn typed_days(text: &str, today: Date) -> Result<Days> {
    read(text, today, Looking::Ahead)
}

/// As [`typed_days`], but a weekday or a date without a year is the latest one that has come.
pub fn typed_past_days(text: &str, today: Date) -> Result<Days> {
    read(text, today, Looking::Back)
}

/// As [`typed_past_days`], but a date without a year is the nearest, even if it is still to come.
pub fn typed_near_days(text: &str, today: Date) -> Result<Days> {
    read(text, today, Looking::Near)
}

fn read(text: &str, today: Date, looking: Looking) -> Result<Days> {
    let words = one_line(text).to_lowercase();
    if let Some(days) = in_words(&words, today, looking)
        && YEARS.contains(&days.start().year())
        && YEARS.contains(&days.end().year())
    {
        return Ok(days);
    }
    let hint = "Write a real date as 2027-03-31 or 5 Jan, or use friday, end of month or +2w.";
    let day = Moment::parse(text).map_err(|error| error.with_hint(hint))?.date;
    Ok(day..=day)
}

fn in_words(words: &str, today: Date, looking: Looking) -> Option<Days> {
    for (opening, halves) in POINTS {
        if let Some(named) = words.strip_prefix(opening) {
            let named = named.strip_prefix("the ").unwrap_or(named);
            let (first, last) = period(named, today, looking)?.into_inner();
            let length = first.until(last).ok()?.get_days();
            let day = first.checked_add((length * halves / 2).days()).ok()?;
            return Some(day..=day);
        }
    }
    match one_day(words, today, looking) {
        Some(day) => Some(day..=day),
        // Alone, "week" might as well mean a week from now.
        None if calendar_period(words, today, 0).is_some() => None,
        None => period(words, today, looking),
    }
}

fn one_day(words: &str, today: Date, looking: Looking) -> Option<Date> {
    if let Some(place) = ["yesterday", "today", "tomorrow"].iter().position(|&name| name == words) {
        return today.checked_add((place as i64 - 1).days()).ok();
    }
    let since_monday = i64::from(today.weekday().to_monday_zero_offset());
    if let Some(day) = weekday(words) {
        let ahead = (day - since_monday + 6).rem_euclid(7) + 1;
        let days = if looking == Looking::Ahead { ahead } else { ahead - 7 };
        return today.checked_add(days.days()).ok();
    }
    if let Some((which, name)) = words.split_once(' ')
        && let Some(day) = weekday(name)
    {
        // "Next Friday" is in next week, but "last Friday" is simply the last.
        let days = match which {
            "this" => (day - since_monday).rem_euclid(7),
            "next" => day - since_monday + 7,
            "last" => (day - since_monday).rem_euclid(7) - 7,
            _ => return None,
        };
        return today.checked_add(days.days()).ok();
    }
    if let Some(span) = span(words) {
        return today.checked_add(span).ok();
    }
    let in_year = |year| date(&format!("{words} {year}")).map(|day| day..=day);
    Some(*in_some_year(in_year, today, looking)?.start())
}

/// A week, a month, a quarter or a year.
fn period(words: &str, today: Date, looking: Looking) -> Option<Days> {
    let (which, noun) = words.split_once(' ').unwrap_or(("this", words));
    if let Some(place) = ["last", "this", "next"].iter().position(|&word| word == which)
        && let Some(days) = calendar_period(noun, today, place as i64 - 1)
    {
        return Some(days);
    }
    let quarter = |text: &str| text.parse().ok().map(Quarter::days);
    let month = |first_day: &str| date(first_day).map(|day| day..=day.last_of_month());
    let in_year = |year| month(&format!("1 {words} {year}")).or(quarter(&format!("{year}{words}")));
    quarter(words)
        .or_else(|| quarter(&format!("{noun}{which}")))
        .or_else(|| month(&format!("{words}-01")))
        .or_else(|| month(&format!("1 {words}")))
        .or_else(|| in_some_year(in_year, today, looking))
}

/// The period that is so many on from the one that holds today. A week starts on Monday.
fn calendar_period(noun: &str, today: Date, steps: i64) -> Option<Days> {
    let since_monday = i64::from(today.weekday().to_monday_zero_offset());
    let (start, length) = match noun {
        "week" => (today.checked_sub(since_monday.days()).ok()?, 7.days()),
        "month" => (today.first_of_month(), 1.month()),
        "quarter" => (*Quarter::of(today).days().start(), 3.months()),
        "year" => (today.first_of_year(), 1.year()),
        _ => return None,
    };
    let first = start.checked_add(length * steps).ok()?;
    Some(first..=first.checked_add(length).ok()?.yesterday().ok()?)
}

/// Chooses the year of days that were typed without one.
fn in_some_year(
    in_year: impl Fn(i16) -> Option<Days>,
    today: Date,
    looking: Looking,
) -> Option<Days> {
    let mut candidates = (today.year() - 1..=today.year() + 1).filter_map(in_year);
    match looking {
        Looking::Ahead => candidates.find(|days| *days.end() >= today),
        Looking::Back => candidates.rfind(|days| *days.start() <= today),
        Looking::Near => candidates.min_by_key(|days| days.start().duration_since(today).abs()),
    }
}

fn date(text: &str) -> Option<Date> {
    Moment::parse(text).ok().map(|moment| moment.date)
}

/// From 0 for Monday.
fn weekday(word: &str) -> Option<i64> {
    const DAYS: [&str; 7] =
        ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
    let place = DAYS.iter().position(|name| word.len() >= 3 && name.starts_with(word))?;
    Some(place as i64)
}

/// `+2w`, `-3 days`, `in 2 weeks` or `2 weeks ago`.
fn span(words: &str) -> Option<Span> {
    if let Some(amount) = words.strip_suffix(" ago") {
        return length(amount).filter(|length| length.is_positive()).map(Span::negate);
    }
    let amount = match words.strip_prefix("in ") {
        Some(amount) => amount,
        None if words.starts_with(['+', '-']) => words,
        None => return None,
    };
    length(amount)
}

fn length(amount: &str) -> Option<Span> {
    let (count, unit) = match amount.strip_prefix("a ") {
        Some(unit) => ("1", unit),
        None => amount.split_at(amount.find(char::is_alphabetic)?),
    };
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
    let text = text.trim();
    if text.eq_ignore_ascii_case("now") {
        return Moment::parse(&now.to_string());
    }
    let today = zone.to_datetime(now).date();
    let on_named_day = |(day, time): (&str, &str)| {
        Moment::parse(&format!("{} {time}", typed_past_days(day, today).ok()?.end())).ok()
    };
    // The longest name of a day has five words, as in "end of the last month".
    let cuts = text.match_indices(' ').take(5).map(|(at, _)| text.split_at(at));
    Moment::parse(text).or_else(|error| {
        let today_at = Moment::parse(&format!("{today} {text}")).ok();
        today_at.or_else(|| cuts.chain([(text, "")]).find_map(on_named_day)).ok_or(error)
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
            ("this friday", "2026-12-04"),
            ("next friday", "2026-12-11"),
            ("next monday", "2026-12-07"),
            ("last friday", "2026-11-27"),
            ("tuesday", "2026-12-08"),
            ("+2w", "2026-12-15"),
            ("in 2 weeks", "2026-12-15"),
            ("2 weeks ago", "2026-11-17"),
            ("in a month", "2027-01-01"),
            ("+3 months", "2027-03-01"),
            ("next week", "2026-12-13"),
            ("end of month", "2026-12-31"),
            ("End of the  next month", "2027-01-31"),
            ("end of next quarter", "2027-03-31"),
            ("end of feb", "2027-02-28"),
            ("mid feb", "2027-02-14"),
            ("mid-April", "2027-04-15"),
            ("middle of next week", "2026-12-10"),
            ("start of Q2", "2027-04-01"),
            ("2027-Q1", "2027-03-31"),
            ("Q2", "2027-06-30"),
            ("Q2 2028", "2028-06-30"),
            ("2028-02", "2028-02-29"),
            ("March 2027", "2027-03-31"),
            ("december", "2026-12-31"),
            ("20 Dec 2026", "2026-12-20"),
            ("5 Jan", "2027-01-05"),
            ("Dec 1st", "2026-12-01"),
            ("30 November", "2027-11-30"),
        ] {
            assert_eq!(typed_days(text, TUESDAY).unwrap().end().to_string(), want, "{text}");
        }
    }

    #[test]
    fn a_past_day_is_today_at_the_latest() {
        let days = ["monday", "tuesday", "wed", "yesterday", "5 Jan"]
            .map(|text| typed_past_days(text, TUESDAY).unwrap().end().to_string());
        assert_eq!(days, ["2026-11-30", "2026-12-01", "2026-11-25", "2026-11-30", "2026-01-05"]);
    }

    #[test]
    fn a_near_date_may_lie_either_way() {
        let days = ["5 Jan", "20 Nov", "wed"]
            .map(|text| typed_near_days(text, TUESDAY).unwrap().end().to_string());
        assert_eq!(days, ["2027-01-05", "2026-11-20", "2026-11-25"]);
    }

    #[test]
    fn a_time_may_follow_any_day() {
        let now = "2026-12-01T12:00Z".parse().unwrap();
        for text in ["friday 9:30", "last friday 9:30 am", "27 Nov 09:30"] {
            let moment = typed_moment(text, now, &TimeZone::UTC).unwrap();
            assert_eq!(moment.or_day_start(&TimeZone::UTC).to_string(), "2026-11-27T09:30:00Z");
        }
    }

    #[test]
    fn nonsense_is_refused() {
        let impossible = ["2027-Q5", "2027-02-30", "30 Feb", "+99999999999w", "+9000y"];
        let doubtful = ["", "soon", "3/4/2027", "3/4", "week", "end of friday", "5", "2027"];
        for text in impossible.into_iter().chain(doubtful) {
            assert!(typed_days(text, TUESDAY).is_err(), "{text}");
        }
    }
}
