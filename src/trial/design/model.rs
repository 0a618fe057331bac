//! The planning model: each person has a chance of a hit, and those chances follow a Beta distribution.

use statrs::{
    distribution::{ContinuousCDF, Normal},
    function::{
        beta::{beta_reg, ln_beta},
        factorial::binomial,
    },
};

use crate::{Code, Error, Result, probability::bisect, trial::analysis::calibration_error};

pub const PRE_TEST_ITEMS: u32 = 10;
pub const POST_TEST_ITEMS: u32 = 20;
pub const LEVEL: u32 = 80;
/// The standard deviation of people's chances.
const SPREAD: f64 = 0.15;

#[derive(Clone, Copy)]
pub struct Population {
    shapes: (f64, f64),
}

impl Population {
    pub fn with_mean(mean: f64) -> Result<Self> {
        if !(0.05..=0.95).contains(&mean) {
            let message = format!(
                "chances of a hit with a spread of {SPREAD} cannot sensibly average {mean}"
            );
            return Err(Error::new(Code::BadValue, message, "Give a mean from 0.05 to 0.95."));
        }
        let size = mean * (1.0 - mean) / (SPREAD * SPREAD) - 1.0;
        Ok(Self { shapes: (mean * size, (1.0 - mean) * size) })
    }

    /// The population whose mean calibration error is lower than this one's by `effect`.
    pub fn improved_by(self, effect: f64) -> Result<Self> {
        let wanted = self.error_moments().0 - effect;
        let shortfall =
            |mean| Self::with_mean(mean).map_or(0.0, |other| wanted - other.error_moments().0);
        let mean = bisect(0.05, 0.8, shortfall);
        if shortfall(mean).abs() > 1e-6 || !effect.is_finite() {
            let message = format!("the model cannot give an effect of {effect}");
            return Err(Error::new(Code::BadValue, message, "Give one from -0.3 to 0.15."));
        }
        Self::with_mean(mean)
    }

    /// The chance of someone who stands `z` standard normal deviations from the median.
    pub fn chance_at(self, z: f64) -> f64 {
        let (a, b) = self.shapes;
        let share = Normal::standard().cdf(z);
        bisect(0.0, 1.0, |chance| beta_reg(a, b, chance) - share)
    }

    /// The exact mean and standard deviation of calibration error on the post-test.
    pub fn error_moments(self) -> (f64, f64) {
        let (a, b) = self.shapes;
        moments(|hits| {
            let ways = binomial(POST_TEST_ITEMS.into(), hits.into());
            ways * (ln_beta(a + f64::from(hits), b + f64::from(POST_TEST_ITEMS - hits))
                - ln_beta(a, b))
            .exp()
        })
    }
}

/// The error that a perfectly calibrated person shows on average, by luck alone.
pub fn calibration_floor() -> f64 {
    moments(|hits| chance_of_hits(hits, POST_TEST_ITEMS, f64::from(LEVEL) / 100.0)).0
}

pub fn chance_of_hits(hits: u32, items: u32, chance: f64) -> f64 {
    binomial(items.into(), hits.into())
        * chance.powi(hits as i32)
        * (1.0 - chance).powi((items - hits) as i32)
}

fn moments(chance_of: impl Fn(u32) -> f64) -> (f64, f64) {
    let moment = |power| -> f64 {
        (0..=POST_TEST_ITEMS)
            .map(|hits| {
                chance_of(hits) * calibration_error(hits, POST_TEST_ITEMS, LEVEL).powi(power)
            })
            .sum()
    };
    (moment(1), (moment(2) - moment(1).powi(2)).sqrt())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    #[test]
    fn the_spread_and_the_floor_agree_with_scipy() {
        let control = Population::with_mean(0.5).unwrap();
        assert_near(control.error_moments().1, 0.17401177);
        assert_near(calibration_floor(), 0.06982381);
        assert_near(
            control.error_moments().0 - control.improved_by(0.06).unwrap().error_moments().0,
            0.06,
        );
        assert!(control.improved_by(0.3).is_err());
    }
}
