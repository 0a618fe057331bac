//! The losses by which forecasters are compared and ranked.

use super::Loss;
use crate::keyword::keywords;

keywords! {
    /// A loss by which forecasters are compared. Lower is better.
    pub enum Yardstick as "a measure" {
        Brier = "brier",
        Log = "log",
        /// The log score with every chance clipped to 1–99%.
        ClippedLog = "log-clipped",
        IntervalScore = "interval-score",
        LogIntervalScore = "log-interval-score",
        Wis = "wis",
    }
}

impl Yardstick {
    /// What it is called in a sentence.
    pub fn title(self) -> &'static str {
        match self {
            Self::Brier => "Brier score",
            Self::Log => "log score",
            Self::ClippedLog => "clipped log score",
            Self::IntervalScore => "interval score",
            Self::LogIntervalScore => "log interval score",
            Self::Wis => "weighted interval score",
        }
    }

    /// Its loss for forecasts that give chances.
    pub fn loss(self) -> Loss {
        match self {
            Self::Log => Loss::Log,
            Self::ClippedLog => Loss::ClippedLog,
            Self::Brier | Self::IntervalScore | Self::LogIntervalScore | Self::Wis => Loss::Brier,
        }
    }
}
