//! What a forecast says, and how a question turned out.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Code, Error, Result,
    probability::{
        Interval, Probability,
        number::{plain, with_commas},
    },
    time,
};

/// What a forecast says.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Estimate {
    /// The chance of yes.
    Probability(Probability),
    /// The chance of each option, in the question's order.
    Probabilities(Vec<Probability>),
    /// A range for the number.
    Interval(Range),
    /// A range for the date.
    Dates(DateRange),
}

/// A range for a number, with the best guess if one was given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Range {
    /// The bounds.
    #[serde(flatten)]
    pub bounds: Interval,
    /// The single likeliest value.
    pub best: Option<f64>,
}

impl Range {
    /// Refuses a best guess outside the bounds.
    ///
    /// ```
    /// use calibrant::{ledger::Range, probability::Interval};
    ///
    /// assert!(Range::new(Interval::new(10.0, 25.0)?, Some(15.0)).is_ok());
    /// assert!(Range::new(Interval::new(10.0, 25.0)?, Some(30.0)).is_err());
    /// # Ok::<(), calibrant::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Refuses a best guess that is outside the bounds.
    pub fn new(bounds: Interval, best: Option<f64>) -> Result<Self> {
        if let Some(best) = best
            && !bounds.contains(best)
        {
            let message = format!("the best guess {best} is outside its range");
            return Err(Error::new(Code::BadEstimate, message, "Put it between the bounds."));
        }
        Ok(Self { bounds, best })
    }
}

/// A range for a date, which includes both of its ends.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct DateRange {
    /// The earliest day.
    #[schemars(with = "String")]
    pub low: Date,
    /// The latest day.
    #[schemars(with = "String")]
    pub high: Date,
    /// The single likeliest day.
    #[schemars(with = "Option<String>")]
    pub best: Option<Date>,
}

impl DateRange {
    /// The same range as numbers of days. Returns `None` if its days are out of order.
    pub(crate) fn in_days(self) -> Option<Range> {
        let bounds = Interval::checked(time::day_number(self.low), time::day_number(self.high))?;
        Range::new(bounds, self.best.map(time::day_number)).ok()
    }
}

/// How a question turned out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Whether it happened.
    Happened(bool),
    /// The place of the option that happened, from 0.
    Option(usize),
    /// The number.
    Value(f64),
    /// The date.
    Date(Date),
}

impl Estimate {
    /// The chance of yes, on a yes/no question.
    pub fn probability(&self) -> Option<Probability> {
        match self {
            Self::Probability(probability) => Some(*probability),
            Self::Probabilities(_) | Self::Interval(_) | Self::Dates(_) => None,
        }
    }

    /// Every probability that it holds.
    pub(crate) fn probabilities(&self) -> &[Probability] {
        match self {
            Self::Probability(probability) => std::slice::from_ref(probability),
            Self::Probabilities(chances) => chances,
            Self::Interval(_) | Self::Dates(_) => &[],
        }
    }

    /// Its range, with any dates as their [numbers](time::day_number).
    pub(crate) fn range(&self) -> Option<Range> {
        match self {
            Self::Interval(range) => Some(*range),
            Self::Dates(dates) => dates.in_days(),
            Self::Probability(_) | Self::Probabilities(_) => None,
        }
    }

    /// The same chances among `count` options, where the old ones stand at `places`.
    pub(crate) fn with_options_at(&self, places: &[usize], count: usize) -> Self {
        let Self::Probabilities(chances) = self else { return self.clone() };
        let mut moved = vec![Probability::saturating(0.0); count];
        for (&place, &chance) in places.iter().zip(chances) {
            moved[place] = chance;
        }
        Self::Probabilities(moved)
    }

    /// The text that `Kind::estimate` reads back.
    pub(crate) fn written(&self, options: &[String]) -> String {
        self.shown(options, |probability| probability.to_string())
    }

    /// As [`written`](Self::written), with each probability put as `show` puts it.
    pub(crate) fn shown(&self, options: &[String], show: impl Fn(Probability) -> String) -> String {
        match self {
            Self::Probability(probability) => show(*probability),
            Self::Probabilities(chances) => {
                let mut parts = Vec::new();
                for (option, &chance) in options.iter().zip(chances) {
                    parts.push(format!("{option} {}", show(chance)));
                }
                parts.join(" | ")
            }
            Self::Interval(Range { bounds, best }) => {
                range_in_words(bounds.low(), bounds.high(), *best, plain)
            }
            Self::Dates(DateRange { low, high, best }) => {
                range_in_words(*low, *high, *best, |day| day.to_string())
            }
        }
    }

    /// As a person would say it, with amounts grouped and months named. It is not read back.
    pub(crate) fn spoken(
        &self,
        options: &[String],
        show: impl Fn(Probability) -> String,
    ) -> String {
        match self {
            Self::Probability(probability) => show(*probability),
            Self::Probabilities(_) => self.shown(options, show).replace(" | ", " · "),
            Self::Interval(Range { bounds, best }) => {
                range_in_words(bounds.low(), bounds.high(), *best, with_commas)
            }
            Self::Dates(DateRange { low, high, best }) => {
                range_in_words(*low, *high, *best, time::in_short)
            }
        }
    }
}

fn range_in_words<T>(low: T, high: T, best: Option<T>, show: fn(T) -> String) -> String {
    let bounds = format!("{} to {}", show(low), show(high));
    match best {
        Some(best) => format!("{bounds} (best {})", show(best)),
        None => bounds,
    }
}

impl Outcome {
    /// The text that `Kind::outcome` reads back.
    pub(crate) fn written(self, options: &[String]) -> String {
        match self {
            Self::Happened(true) => "yes".to_owned(),
            Self::Happened(false) => "no".to_owned(),
            Self::Option(place) => options.get(place).cloned().unwrap_or_default(),
            Self::Value(value) => plain(value),
            Self::Date(day) => day.to_string(),
        }
    }

    /// As [`Estimate::spoken`] puts a forecast.
    pub(crate) fn spoken(self, options: &[String]) -> String {
        match self {
            Self::Happened(_) | Self::Option(_) => self.written(options),
            Self::Value(value) => with_commas(value),
            Self::Date(day) => time::in_short(day),
        }
    }

    /// What [`Estimate::range`] is held against.
    pub(crate) fn amount(self) -> Option<f64> {
        match self {
            Self::Value(value) => Some(value),
            Self::Date(day) => Some(time::day_number(day)),
            Self::Happened(_) | Self::Option(_) => None,
        }
    }
}
