//! The score of one forecast. Each is a proper loss: lower is better, and honesty minimises it.

use crate::probability::Probability;

/// (p − y)², from 0 to 1. Always saying 50% scores 0.25. See Brier (1950).
pub fn brier(forecast: Probability, happened: bool) -> f64 {
    (forecast.get() - f64::from(happened)).powi(2)
}

/// −ln P(what happened), from 0 to infinity. Always saying 50% scores 0.693. See Good (1952).
pub fn log_loss(forecast: Probability, happened: bool) -> f64 {
    // This is p or 1 − p, without a branch that could not be predicted.
    let chance = (f64::from(!happened) - forecast.get()).abs();
    // Subtracting from zero keeps a perfect forecast from scoring −0.
    0.0 - chance.ln()
}

/// The log loss of the forecast once clipped to 1–99%.
pub(crate) fn clipped_log_loss(forecast: Probability, happened: bool) -> f64 {
    log_loss(Probability::saturating(forecast.get().clamp(0.01, 0.99)), happened)
}

/// A loss for forecasts that give chances.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Loss {
    Brier,
    Log,
    ClippedLog,
}

impl Loss {
    #[inline(always)]
    pub fn of_chance(self, forecast: Probability, happened: bool) -> f64 {
        match self {
            Self::Brier => brier(forecast, happened),
            Self::Log => log_loss(forecast, happened),
            Self::ClippedLog => clipped_log_loss(forecast, happened),
        }
    }
}
