//! A best guess with a range around it, and the scale on which it is judged.
//!
//! A trial's registered analysis rests on this file, so none of its arithmetic may change.

use serde::{Deserialize, Serialize};

use crate::keyword::keywords;

keywords! {
    /// How the distance between two values of a quantity is measured.
    pub enum Scale as "a scale" {
        /// By their difference.
        Linear = "linear",
        /// By their ratio, in powers of ten.
        Log = "log",
    }
}

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub low: f64,
    pub guess: f64,
    pub high: f64,
}

impl Guess {
    /// The bounds count as inside.
    pub fn holds(self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }

    /// How far the best guess was from the truth, on the quantity's own scale.
    pub fn error(self, truth: f64, scale: Scale) -> f64 {
        (scale.place(self.guess, truth) - scale.place(truth, truth)).abs()
    }
}

impl Scale {
    /// Zero has no logarithm, so a size under a millionth of the truth is taken as a millionth.
    pub fn place(self, value: f64, truth: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.max(truth / 1e6).log10(),
        }
    }
}
