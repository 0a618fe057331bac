//! Planning a trial: its size, and what it is likely to find.

mod model;
mod simulation;

pub use model::{Population, calibration_floor};
pub use simulation::Simulation;
use statrs::distribution::{ContinuousCDF, Normal};

/// What a sample size rests on.
#[derive(Clone, Copy)]
pub struct Assumptions {
    pub sd: f64,
    pub effect: f64,
    /// The correlation of the outcome with its pre-test.
    pub rho: f64,
    pub alpha: f64,
    pub power: f64,
    pub loss: f64,
}

impl Assumptions {
    /// How many must be analysed in each arm.
    pub fn per_arm(self) -> u64 {
        let z = |share| Normal::standard().inverse_cdf(share);
        let root = (z(1.0 - self.alpha / 2.0) + z(self.power)) * self.sd / self.effect;
        ceiling(2.0 * root * root * (1.0 - self.rho * self.rho)).saturating_add(1)
    }

    pub fn recruit_per_arm(self) -> u64 {
        ceiling(self.per_arm() as f64 / (1.0 - self.loss))
    }
}

/// 90 ÷ 0.9 is a hair over 100 in floating point, and must not become 101.
fn ceiling(value: f64) -> u64 {
    (value * (1.0 - 1e-12)).ceil() as u64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_default_study_needs_133_and_recruits_148() {
        let planned =
            Assumptions { sd: 0.173, effect: 0.06, rho: 0.5, alpha: 0.05, power: 0.9, loss: 0.1 };
        assert_eq!((planned.per_arm(), planned.recruit_per_arm()), (133, 148));
        assert_eq!(Assumptions { loss: 0.3, ..planned }.recruit_per_arm(), 190);
    }
}
