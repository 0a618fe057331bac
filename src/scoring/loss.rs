//! The score of one forecast. Each is a proper loss: lower is better, and honesty minimises it.

use crate::probability::{Guess, Interval, Probability, Scale};

/// (p − y)², from 0 to 1. Always saying 50% scores 0.25.
pub fn brier(forecast: Probability, happened: bool) -> f64 {
    (forecast.get() - f64::from(happened)).powi(2)
}

/// −ln P(what happened), from 0 to infinity. Always saying 50% scores 0.693.
pub fn log_loss(forecast: Probability, happened: bool) -> f64 {
    0.0 - if happened { forecast } else { forecast.complement() }.get().ln()
}

/// Half the sum of squared errors over the options, from 0 to 1. With two options it is [`brier`].
pub fn choice_brier(forecast: &[Probability], happened: usize) -> f64 {
    forecast.iter().enumerate().map(|(option, &p)| brier(p, option == happened)).sum::<f64>() / 2.0
}

/// The width, plus 2 / (1 − level) times the distance by which `value` fell outside. It is in the
/// unit of the value, from 0 to infinity.
pub fn interval_score(interval: Interval, level: Probability, value: f64) -> f64 {
    match (interval.low() - value).max(value - interval.high()) {
        miss if miss > 0.0 => interval.width() + 2.0 / level.complement().get() * miss,
        _ => interval.width(),
    }
}

/// The log loss of the forecast once clipped to 1–99%.
pub(crate) fn clipped_log_loss(forecast: Probability, happened: bool) -> f64 {
    log_loss(Probability::saturating(forecast.get().clamp(0.01, 0.99)), happened)
}

impl Guess {
    /// The interval score on the quantity's own scale. Lower is better.
    pub fn score(self, truth: f64, scale: Scale, level: Probability) -> f64 {
        let place = |value| scale.place(value, truth);
        Interval::checked(place(self.low), place(self.high))
            .map_or(0.0, |range| interval_score(range, level, place(truth)))
    }
}
