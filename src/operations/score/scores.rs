//! The measures of one set of yes/no forecasts: all of them, or only those that were asked for.

use std::borrow::Cow;

use schemars::JsonSchema;
use serde::Serialize;

use super::{ScoreOptions, options::Quick};
use crate::scoring::{Bin, Measures};

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Scores {
    Full(Box<Measures>),
    Quick(QuickScores),
}

/// The measures asked for by `only`. One that was asked for but is undefined is null.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct QuickScores {
    pub n: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brier: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certain_misses: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_clipped: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<Vec<Bin>>,
}

impl Scores {
    pub(super) fn new(measures: Measures, options: &ScoreOptions) -> Self {
        let Some(only) = &options.only else { return Self::Full(Box::new(measures)) };
        let mut quick = QuickScores { n: measures.n, ..QuickScores::default() };
        if only.contains(&Quick::Brier) {
            quick.brier = Some(measures.brier);
        }
        if only.contains(&Quick::Log) {
            quick.log = Some(measures.log);
            quick.certain_misses = Some(measures.certain_misses);
            quick.log_clipped = measures.log_clipped;
        }
        if only.contains(&Quick::Bins) {
            quick.bins = Some(measures.bins);
        }
        Self::Quick(quick)
    }

    /// The measures, with `None` for each that was not asked for.
    pub fn measures(&self) -> Cow<'_, Measures> {
        match self {
            Self::Full(measures) => Cow::Borrowed(measures),
            Self::Quick(quick) => Cow::Owned(Measures {
                n: quick.n,
                questions: quick.n,
                brier: quick.brier.flatten(),
                log: quick.log.flatten(),
                log_clipped: quick.log_clipped,
                certain_misses: quick.certain_misses.unwrap_or_default(),
                bins: quick.bins.clone().unwrap_or_default(),
                ..Measures::default()
            }),
        }
    }

    pub fn n(&self) -> u64 {
        match self {
            Self::Full(measures) => measures.n,
            Self::Quick(quick) => quick.n,
        }
    }

    pub fn brier(&self) -> Option<f64> {
        match self {
            Self::Full(measures) => measures.brier,
            Self::Quick(quick) => quick.brier.flatten(),
        }
    }

    /// Infinite after a certain miss.
    pub fn log(&self) -> Option<f64> {
        let (log, clipped) = match self {
            Self::Full(measures) => (measures.log, measures.log_clipped),
            Self::Quick(quick) => (quick.log.flatten(), quick.log_clipped),
        };
        if clipped.is_some() { Some(f64::INFINITY) } else { log }
    }
}
