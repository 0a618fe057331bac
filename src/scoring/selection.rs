//! Which of a forecaster's forecasts on a question are scored.

use super::loss;
use crate::{keyword::keywords, probability::Probability};

keywords! {
    /// Which of a forecaster's forecasts on each question to score.
    pub enum Selection as "a choice of forecasts" {
        /// The earliest.
        First = "first",
        /// The latest.
        Final = "final" | "last" | "latest",
        /// Each, weighted by how long it stood.
        TimeWeighted = "time-weighted",
        /// Each, separately.
        All = "all",
    }
}

/// One forecaster's losses on one question, averaged over time.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeAverage {
    pub brier: f64,
    pub log: f64,
    pub log_clipped: f64,
    /// The share of the question's life, from anyone's first forecast, that this covers.
    pub coverage: f64,
}

impl TimeAverage {
    /// `times` are those of `forecasts`, in order, and `life` is when the question opened and ended.
    pub fn of(forecasts: &[Probability], times: &[f64], life: (f64, f64), happened: bool) -> Self {
        let (opened, end) = life;
        let weights = time_weights(times, end);
        let average = |loss: fn(Probability, bool) -> f64| {
            let stood = forecasts.iter().zip(&weights).filter(|&(_, &weight)| weight > 0.0);
            stood.map(|(&forecast, weight)| weight * loss(forecast, happened)).sum()
        };
        let joined = times.first().copied().unwrap_or(end);
        Self {
            brier: average(loss::brier),
            log: average(loss::log_loss),
            log_clipped: average(loss::clipped_log_loss),
            coverage: if end > opened { ((end - joined) / (end - opened)).max(0.0) } else { 1.0 },
        }
    }
}

/// The share of the time from the first of `times` to `end` for which each forecast stood. When no
/// time passed, the last forecast made by the end has it all, or failing that the first.
pub fn time_weights(times: &[f64], end: f64) -> Vec<f64> {
    let span = times.first().map_or(0.0, |first| end - first);
    let last_in_time = times.iter().rposition(|&time| time <= end).unwrap_or(0);
    let weight = |(index, &time): (usize, &f64)| match span > 0.0 {
        true => (times.get(index + 1).map_or(end, |next| next.min(end)) - time).max(0.0) / span,
        false => f64::from(index == last_in_time),
    };
    times.iter().enumerate().map(weight).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forecast_weighs_as_long_as_it_stood() {
        assert_eq!(time_weights(&[0.0, 1.0, 1.0, 9.0], 4.0), [0.25, 0.0, 0.75, 0.0]);
        assert_eq!(time_weights(&[4.0, 4.0, 5.0], 4.0), [0.0, 1.0, 0.0]);
    }
}
