//! Scoring forecasts that give a range for a number.

use schemars::JsonSchema;
use serde::Serialize;

use super::uncertainty::{Moments, VALUE};
use crate::probability::{Guess, Interval, Probability, Scale};

/// One scored forecast.
#[derive(Clone, Copy)]
pub struct RangeRow {
    pub question: u32,
    /// 1 if the range held the answer and 0 if not, or the share of the time for which it did.
    pub hit: f64,
    pub level: f64,
    pub interval_score: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct NumberScores {
    pub n: usize,
    /// The share of ranges that held the answer.
    pub hit_rate: Option<f64>,
    pub hit_rate_interval: Option<Interval>,
    /// The share that should have.
    pub level: Option<f64>,
    /// The mean of width + 2 / (1 − level) × the miss, in the questions' units.
    pub interval_score: Option<f64>,
}

/// The width, plus 2 / (1 − level) times the distance by which `value` fell outside. It is in the
/// unit of the value, from 0 to infinity. See Gneiting and Raftery (2007), section 6.2.
pub fn interval_score(interval: Interval, level: Probability, value: f64) -> f64 {
    let miss = (interval.low() - value).max(value - interval.high());
    if miss > 0.0 {
        return interval.width() + 2.0 / level.complement().get() * miss;
    }
    interval.width()
}

impl NumberScores {
    /// Rows on one question share their luck.
    pub fn from_rows(rows: &[RangeRow]) -> Self {
        let hits = Moments::from_values(rows.iter().map(|row| (row.question, row.hit)));
        let levels = Moments::from_values(rows.iter().map(|row| (row.question, row.level)));
        let scores =
            Moments::from_values(rows.iter().map(|row| (row.question, row.interval_score)));
        Self {
            n: rows.len(),
            hit_rate: hits.mean(VALUE),
            hit_rate_interval: hits.bounded_interval(VALUE),
            level: levels.mean(VALUE),
            interval_score: scores.mean(VALUE),
        }
    }
}

impl Guess {
    /// The interval score on the quantity's own scale. Lower is better. A trial's registered
    /// analysis uses it, so a drill that wants other points must compute its own.
    pub fn score(self, truth: f64, scale: Scale, level: Probability) -> f64 {
        let low = scale.place(self.low, truth);
        let high = scale.place(self.high, truth);
        match Interval::checked(low, high) {
            Some(range) => interval_score(range, level, scale.place(truth, truth)),
            None => 0.0,
        }
    }
}
