//! Questions that ask when, and are forecast by a range of days.

use std::ops::RangeInclusive;

use jiff::civil::Date;

use super::{
    answer::{DateRange, Estimate, Outcome},
    number,
    range::{RangeText, refusal},
};
use crate::{
    Result,
    ledger::markup,
    time::{self, Moment},
};

const TYPED_DAY_HINT: &str =
    "Give both ends of the range, each as 2027-03-31, 5 Jan, next friday or end of month.";

/// Reads `2027-02-01 to 2027-03-15 (best 2027-02-20)`. With `today`, it also reads what people
/// type, such as `friday to end of month`.
///
/// A range runs from the start of one period to the end of the other, and a best guess is the
/// middle of its period.
pub fn read_estimate(text: &str, today: Option<Date>) -> Result<Estimate> {
    let refuse = |problem| {
        let hint = "Write it as 2027-02-01 to 2027-03-15, and add (best 2027-02-20) if you can.";
        refusal(text, problem, hint)
    };
    let days = |text: &str| match today {
        Some(today) => time::typed_days(text, today).ok(),
        None => written_day(text),
    };
    let words = RangeText::new(text);
    let whole_period = days(&words.bounds).filter(|days| days.start() < days.end());
    let (low, high) = match whole_period {
        Some(period) => period.into_inner(),
        None => {
            let Some(bounds) = words.read_bounds(days) else {
                let ends = words.bounds.split_once(" to ").map(<[&str; 2]>::from);
                let unread = ends.into_iter().flatten().find(|end| days(end).is_none());
                return Err(match unread {
                    Some(end) if today.is_some() => refusal(end, "is not a date", TYPED_DAY_HINT),
                    _ => refuse("is not a range of dates"),
                });
            };
            (*bounds.0.start(), *bounds.1.end())
        }
    };
    if low > high {
        return Err(refusal(
            text,
            &format!("runs from {low} back to {high}"),
            "Put the earlier date first, and give the years.",
        ));
    }
    let mut best = None;
    if let Some(guess) = &words.best {
        let period = days(guess).ok_or_else(|| refuse("has a best guess that is not a date"))?;
        let middle = time::day_number(*period.start()).midpoint(time::day_number(*period.end()));
        best = Some(time::numbered_day(middle));
    }
    let range = DateRange { low, high, best };
    range.in_days().ok_or_else(|| refuse("has its best guess outside the range"))?;
    Ok(Estimate::Dates(range))
}

/// An outcome is one day, so `2027-02` is none.
pub fn read_outcome(text: &str, today: Option<Date>) -> Option<Outcome> {
    let days = match today {
        Some(today) => time::typed_near_days(text, today).ok()?,
        None => written_day(text)?,
    };
    (days.start() == days.end()).then(|| Outcome::Date(*days.start()))
}

/// As for numbers. A median that falls between two days widens the range.
pub fn pooled(estimates: &[&Estimate]) -> Option<Estimate> {
    let days = number::pooled(estimates)?.range()?;
    Some(Estimate::Dates(DateRange {
        low: time::numbered_day(days.bounds.low()),
        high: time::numbered_day(days.bounds.high().ceil()),
        best: days.best.map(time::numbered_day),
    }))
}

/// A date in full, which means the same whenever it is read.
fn written_day(text: &str) -> Option<RangeInclusive<Date>> {
    let day = Moment::parse(markup::unwrapped(text)).ok()?.date;
    Some(day..=day)
}

#[cfg(test)]
mod tests {
    use super::*;

    const TUESDAY: Option<Date> = Some(jiff::civil::date(2026, 12, 1));

    #[test]
    fn a_range_is_typed_with_any_form_of_date() {
        for (text, want) in [
            ("2027-02-01 - 2027-03-15", "2027-02-01 to 2027-03-15"),
            ("friday to end of month (best +2w)", "2026-12-04 to 2026-12-31 (best 2026-12-15)"),
            ("20 Dec-10 Jan", "2026-12-20 to 2027-01-10"),
            ("2027-Q1 to 2027-Q2 (best 2027-03)", "2027-01-01 to 2027-06-30 (best 2027-03-16)"),
            ("next week", "2026-12-07 to 2026-12-13"),
        ] {
            let estimate = read_estimate(text, TUESDAY).unwrap();
            assert_eq!(estimate.written(&[]), want);
            assert_eq!(read_estimate(want, None).unwrap(), estimate);
        }
    }

    #[test]
    fn a_file_holds_only_dates_in_full() {
        assert!(read_estimate("friday to end of month", None).is_err());
        assert_eq!(read_outcome("yesterday", None), None);
    }

    #[test]
    fn what_is_no_range_or_no_day_is_refused() {
        for text in ["friday", "60%", "10 to 25", "+2w to +1w", "+1w to +2w (best +3w)"] {
            assert!(read_estimate(text, TUESDAY).is_err(), "{text}");
        }
        assert_eq!(read_outcome("2027-02", TUESDAY), None);
    }

    #[test]
    fn a_pool_takes_the_median_of_each_end() {
        let ranges = ["2027-01-01 to 2027-01-10 (best 2027-01-04)", "2027-01-04 to 2027-01-21"];
        let [first, second] = ranges.map(|text| read_estimate(text, None).unwrap());
        let pool = pooled(&[&first, &second]).unwrap();
        assert_eq!(pool.written(&[]), "2027-01-02 to 2027-01-16 (best 2027-01-04)");
    }
}
