//! Scoring forecasts that give a chance to each of several options.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    brier,
    uncertainty::{Moments, VALUE},
};
use crate::probability::{Interval, Probability};

/// One scored forecast.
#[derive(Clone, Copy)]
pub struct ChoiceRow {
    pub question: u32,
    pub brier: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ChoiceScores {
    pub n: usize,
    /// Half the sum of squared errors, from 0 (best) to 1.
    pub brier: Option<f64>,
    pub brier_interval: Option<Interval>,
}

/// Half the sum of squared errors over the options, from 0 to 1. With two options it is [`brier`].
pub fn choice_brier(forecast: &[Probability], happened: usize) -> f64 {
    forecast.iter().enumerate().map(|(option, &p)| brier(p, option == happened)).sum::<f64>() / 2.0
}

impl ChoiceScores {
    /// Rows on one question share their luck.
    pub fn from_rows(rows: &[ChoiceRow]) -> Self {
        let brier = Moments::from_values(rows.iter().map(|row| (row.question, row.brier)));
        Self {
            n: rows.len(),
            brier: brier.mean(VALUE),
            brier_interval: brier.bounded_interval(VALUE),
        }
    }
}
