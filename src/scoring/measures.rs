//! Everything that is measured of a set of yes/no forecasts.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Bin, chance::ChanceTest};
use crate::{keyword::keywords, probability::Interval};

/// With fewer questions than this, luck outweighs any ordinary difference in skill.
pub const SHORT_RECORD: u64 = 30;

/// The scores of a set of yes/no forecasts. What is undefined for them is absent, and every
/// interval is a 95% one.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Measures {
    /// How many forecasts were scored.
    pub n: u64,
    /// How many questions they were about.
    pub questions: u64,
    /// Whether there are under 30 questions, which is too few to judge by.
    pub too_short: bool,
    /// The mean of (p − y)², from 0 (best) to 1.
    pub brier: Option<f64>,
    /// The interval of `brier`, clustered by question.
    pub brier_interval: Option<Interval>,
    /// The mean of −ln P(what happened), from 0 (best). A certain miss makes it infinite, and absent.
    pub log: Option<f64>,
    /// The interval of `log`.
    pub log_interval: Option<Interval>,
    /// How many forecasts of exactly 0 or 1 were wrong.
    pub certain_misses: u64,
    /// Where there are certain misses, `log` with every forecast clipped to 1–99%.
    pub log_clipped: Option<f64>,
    /// 1 − brier/unc. Above 0 beats always giving the share that happened.
    pub skill: Option<f64>,
    /// The interval of `skill`.
    pub skill_interval: Option<Interval>,
    /// Miscalibration: how much lower `brier` would be after isotonic recalibration.
    pub mcb: Option<f64>,
    /// Discrimination: how far the recalibrated forecasts beat `unc`.
    pub dsc: Option<f64>,
    /// Uncertainty: the Brier score of always giving the share that happened.
    pub unc: Option<f64>,
    /// The `mcb` that a calibrated forecaster would show on average with these same forecasts.
    pub mcb_by_chance: Option<f64>,
    /// The Monte Carlo p-value of `mcb`. It is absent where forecasts share a question or cluster,
    /// and on very large inputs.
    pub mcb_p: Option<f64>,
    /// The chance that an event got a higher forecast than a non-event, with ties counting half.
    pub auc: Option<f64>,
    /// The interval of `auc`.
    pub auc_interval: Option<Interval>,
    /// The slope of the logistic fit of outcomes on log-odds: 1 when calibrated.
    pub slope: Option<f64>,
    /// The interval of `slope`.
    pub slope_interval: Option<Interval>,
    /// The intercept of that fit: 0 when calibrated.
    pub intercept: Option<f64>,
    /// The interval of `intercept`.
    pub intercept_interval: Option<Interval>,
    /// What the slope shows, only when its interval excludes 1.
    pub confidence: Option<Confidence>,
    /// Where forecasts share a question or cluster, the test of `mcb` on one forecast from each.
    pub calibration_test: Option<CalibrationTest>,
    /// The p-value of the one verdict on calibration: twice the smaller of those for `mcb` and for
    /// a slope of 1. It is absent under weights.
    pub calibration_p: Option<f64>,
    /// Among several forecasters, groups or classes, `calibration_p` after Holm's correction.
    pub calibration_p_adjusted: Option<f64>,
    /// Which way the forecasts are off, if that is more than chance explains.
    pub calibration_fault: Option<CalibrationFault>,
    /// What was said beside what happened, range by range.
    pub bins: Vec<Bin>,
    /// The mean gap between the bins' `mean` and `frequency`, weighted by `n`.
    pub ece: Option<f64>,
    /// For time-weighted scores, the mean share of each question's life that had a forecast.
    pub coverage: Option<f64>,
    #[serde(skip)]
    pub(crate) workings: Workings,
}

/// The test of miscalibration on forecasts that share no luck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CalibrationTest {
    /// How many forecasts it used.
    pub n: u64,
    /// Its Monte Carlo p-value, which is absent on very large inputs.
    pub p: Option<f64>,
}

/// What the verdict on calibration is worked out from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Workings {
    /// How many independent pieces of evidence there are, allowing for weights.
    pub clusters: f64,
    pub mean_forecast: f64,
    /// The share that happened.
    pub frequency: f64,
    /// How many standard errors the slope is above 1.
    pub slope_t: f64,
    pub slope_p: Option<f64>,
    /// The test by redrawing, unless there were too many forecasts for it.
    pub redrawn: Option<ChanceTest>,
    /// Which way the forecasts are off, be that chance or not.
    pub leaning: Option<CalibrationFault>,
    /// Whether more draws than could be afforded might have shown a fault.
    pub lacks_draws: bool,
}

keywords! {
    /// The main way in which forecasts are miscalibrated.
    pub enum CalibrationFault as "a fault of calibration" {
        /// Too near 0 and 1.
        Overconfident = "overconfident",
        /// Too near the middle.
        Underconfident = "underconfident",
        /// Things happen less often than was said.
        TooHigh = "too-high",
        /// Things happen more often than was said.
        TooLow = "too-low",
    }
}

keywords! {
    /// Which way forecasts are off in their strength.
    pub enum Confidence as "a kind of confidence" {
        /// Too near 0 and 1.
        Overconfident = "overconfident",
        /// Too near the middle.
        Underconfident = "underconfident",
    }
}

impl Measures {
    /// Whether the miscalibration is more than chance explains (`mcb_p` ≤ 0.05), if it was tested.
    /// For the verdict that reports give, see [`calibration_fault`](Self::calibration_fault).
    pub fn is_miscalibrated(&self) -> Option<bool> {
        self.mcb_p.map(|p| p <= 0.05)
    }
}
