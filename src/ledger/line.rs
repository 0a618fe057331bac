//! The dated lines of a question: forecasts, retractions and triggers.

use std::sync::Arc;

use jiff::Timestamp;

use super::{kind::Estimate, names};
use crate::probability::Probability;

/// One forecast line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// When it was made.
    pub time: Timestamp,
    /// Who made it.
    pub who: Arc<str>,
    /// What it says.
    pub estimate: Estimate,
    /// The reason, which starts `trigger:` when a trigger fired.
    pub why: String,
    /// The vague word that the number replaces.
    pub word: Option<String>,
    /// When the evidence was collected.
    pub data_at: Option<Timestamp>,
    /// The forecaster's own base rate.
    pub base_rate: Option<Probability>,
    /// Whether it came from a trigger.
    pub triggered: bool,
    pub(crate) standing: Standing,
    pub(crate) retracted_at: Option<Timestamp>,
    pub(crate) late_import: Option<LateImport>,
}

/// A move decided beforehand: if this happens, I go to that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// When it was written.
    pub time: Timestamp,
    /// Whose it is.
    pub who: Arc<str>,
    /// The forecast that it moves to.
    pub estimate: Estimate,
    /// What would have to happen.
    pub text: String,
}

/// Whether a forecast line counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Counted,
    Retracted,
    Pooled,
    /// Left out by strict scoring.
    Doubted,
}

/// The mark on a line that was imported into a question that had had an outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LateImport {
    /// The ledger itself had resolved the question.
    Unscored,
    /// The outcome was imported too, as when two people's sheets come in one after the other.
    Scored,
}

/// A line of a question's history.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Forecast(Forecast),
    Retraction(Retraction),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Retraction {
    pub time: Timestamp,
    pub who: Arc<str>,
    pub why: String,
    /// Without one, it cancels its forecaster's latest line.
    pub line: Option<LineName>,
}

/// Names one of a forecaster's lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineName {
    pub time: Timestamp,
    /// Its place among their lines of that time, from 1.
    pub number: usize,
}

impl Forecast {
    /// Ends the reason of an imported forecast whose source gave no time.
    pub(crate) const UNDATED: &str = "(imported without a date)";

    pub(crate) fn new(time: Timestamp, who: Arc<str>, estimate: Estimate, why: String) -> Self {
        let standing = Standing::for_name(&who);
        Self {
            time,
            who,
            estimate,
            why,
            word: None,
            data_at: None,
            base_rate: None,
            triggered: false,
            standing,
            retracted_at: None,
            late_import: None,
        }
    }

    /// Whether two lines say the same, whatever has become of them.
    pub(crate) fn is_twin_of(&self, other: &Self) -> bool {
        self.time == other.time
            && self.who == other.who
            && self.estimate == other.estimate
            && self.why == other.why
    }

    /// Makes it stand, as if nothing had retracted it.
    pub(crate) fn restore(&mut self) {
        self.standing = Standing::for_name(&self.who);
        self.retracted_at = None;
    }
}

impl Retraction {
    /// Whether two are the same, but for how they point at their line.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.time == other.time && self.who == other.who && self.why == other.why
    }
}

impl LateImport {
    pub const ALL: [Self; 2] = [Self::Unscored, Self::Scored];

    /// As it stands after a line's reason.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Unscored => "(imported late)",
            Self::Scored => "(imported late, as was the outcome)",
        }
    }
}

impl Standing {
    fn for_name(who: &str) -> Self {
        if names::is_pool(who) { Self::Pooled } else { Self::Counted }
    }
}

impl Entry {
    pub fn forecast(&self) -> Option<&Forecast> {
        match self {
            Self::Forecast(line) => Some(line),
            Self::Retraction(_) => None,
        }
    }

    pub fn forecast_mut(&mut self) -> Option<&mut Forecast> {
        match self {
            Self::Forecast(line) => Some(line),
            Self::Retraction(_) => None,
        }
    }

    /// Whether a release that reads only format 1 would misread it.
    pub fn needs_format_2(&self) -> bool {
        matches!(self, Self::Retraction(Retraction { line: Some(_), .. }))
    }

    pub fn time(&self) -> Timestamp {
        match self {
            Self::Forecast(Forecast { time, .. }) | Self::Retraction(Retraction { time, .. }) => {
                *time
            }
        }
    }

    pub fn who(&self) -> &Arc<str> {
        match self {
            Self::Forecast(Forecast { who, .. }) | Self::Retraction(Retraction { who, .. }) => who,
        }
    }

    pub fn who_mut(&mut self) -> &mut Arc<str> {
        match self {
            Self::Forecast(Forecast { who, .. }) | Self::Retraction(Retraction { who, .. }) => who,
        }
    }
}
