//! What a forecast says, and how a question turned out.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    Code, Error, Result,
    probability::{Interval, Probability, number::plain},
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
}

impl Estimate {
    /// The chance of yes, on a yes/no question.
    pub fn probability(&self) -> Option<Probability> {
        match self {
            Self::Probability(probability) => Some(*probability),
            Self::Probabilities(_) | Self::Interval(_) => None,
        }
    }

    /// Every probability that it holds.
    pub(crate) fn probabilities(&self) -> &[Probability] {
        match self {
            Self::Probability(probability) => std::slice::from_ref(probability),
            Self::Probabilities(chances) => chances,
            Self::Interval(_) => &[],
        }
    }

    pub(crate) fn range(&self) -> Option<Range> {
        match self {
            Self::Interval(range) => Some(*range),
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
                let low = plain(bounds.low());
                let high = plain(bounds.high());
                match best {
                    Some(best) => format!("{low} to {high} (best {})", plain(*best)),
                    None => format!("{low} to {high}"),
                }
            }
        }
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
        }
    }
}
