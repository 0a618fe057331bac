//! One forecast that has been read, or the reason why there is none.

use std::sync::Arc;

use crate::{
    Error,
    probability::{Interval, Probability},
    scoring::Quantile,
    tables::scan::Skips,
};

#[derive(Clone)]
pub enum Forecast {
    Choice { options: Arc<[String]>, chances: Vec<Probability>, happened: usize },
    Range { bounds: Interval, best: Option<f64>, level: Probability, unit: Arc<str>, answer: f64 },
    Quantiles { quantiles: Vec<Quantile>, answer: f64 },
}

#[derive(Clone)]
pub enum Unread {
    NoForecast,
    NoOutcome,
    Void,
    Weightless,
    /// The error has its place.
    Invalid(Error),
}

pub type Read<T> = Result<T, Unread>;

impl From<Error> for Unread {
    fn from(error: Error) -> Self {
        Self::Invalid(error)
    }
}

impl Forecast {
    /// What happened, as text that is the same for every forecast of a question.
    pub fn outcome(&self) -> String {
        match self {
            Self::Choice { options, happened, .. } => options[*happened].clone(),
            Self::Range { answer, .. } | Self::Quantiles { answer, .. } => {
                (answer + 0.0).to_string()
            }
        }
    }
}

impl Unread {
    /// Counts the forecast as left out.
    pub fn count_in(&self, skips: &mut Skips) {
        match self {
            Self::NoForecast => skips.no_probability += 1,
            Self::NoOutcome => skips.no_outcome += 1,
            Self::Void => skips.void += 1,
            Self::Weightless => skips.weightless += 1,
            Self::Invalid(_) => skips.invalid += 1,
        }
    }
}
