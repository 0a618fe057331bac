//! Turning several forecasts of one event into one.

use super::Probability;
use crate::{Code, Error, Result, keyword::keywords, text::counted};

keywords! {
    /// How forecasts are pooled.
    #[derive(Default)]
    pub enum PoolMethod as "a pooling method" {
        /// The mean of the log-odds.
        #[default]
        LogOdds = "log-odds" | "logit",
        /// The mean.
        Mean = "mean" | "average",
        /// The middle forecast.
        Median = "median",
        /// The mean without the highest and lowest tenth, rounded down to whole forecasts.
        Trimmed = "trimmed",
        /// The mean log-odds, multiplied by n(√(3n² − 3n + 1) − 2)/(n² − n − 1).
        Extremised = "extremised" | "extremized",
    }
}

/// A pooling method, and the limits to which log-odds methods first clip each forecast so that one
/// certain forecaster cannot overrule the rest.
///
/// ```
/// use calibrant::probability::{Pool, PoolMethod};
///
/// let pooled = Pool::new(PoolMethod::LogOdds).combine(&["90%".parse()?, "50%".parse()?])?;
/// assert!((pooled.get() - 0.75).abs() < 1e-12);
/// # Ok::<(), calibrant::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    method: PoolMethod,
    floor: f64,
    ceiling: f64,
}

impl Pool {
    /// A pool that clips to 1% and 99%.
    pub fn new(method: PoolMethod) -> Self {
        Self { method, floor: 0.01, ceiling: 0.99 }
    }

    /// The same pool with other limits, which are kept just short of certainty.
    pub fn clipped_to(self, floor: Probability, ceiling: Probability) -> Self {
        let [floor, ceiling] = [floor, ceiling].map(|limit| limit.get().clamp(1e-12, 1.0 - 1e-12));
        Self { floor: floor.min(ceiling), ceiling: ceiling.max(floor), ..self }
    }

    /// Pools forecasts that count equally.
    ///
    /// # Errors
    ///
    /// Refuses an empty list.
    pub fn combine(self, forecasts: &[Probability]) -> Result<Probability> {
        self.combine_weighted(forecasts, &vec![1.0; forecasts.len()])
    }

    /// Pools forecasts, each with its weight. Those of weight zero are left out.
    ///
    /// # Errors
    ///
    /// Refuses an empty list, lists of different lengths, a weight that is negative or not finite,
    /// and weights that are all zero.
    pub fn combine_weighted(
        self,
        forecasts: &[Probability],
        weights: &[f64],
    ) -> Result<Probability> {
        let mut members = weighed(forecasts, weights)?;
        members.sort_by(|a, b| a.0.get().total_cmp(&b.0.get()));
        let count = members.len();
        let log_odds = || mean(&members, |p| self.clip(p).log_odds());
        Ok(match self.method {
            PoolMethod::LogOdds if count == 1 => self.clip(members[0].0),
            PoolMethod::LogOdds => Probability::from_log_odds(log_odds()),
            PoolMethod::Extremised => {
                Probability::from_log_odds(extremising_factor(count) * log_odds())
            }
            PoolMethod::Mean => Probability::saturating(mean(&members, Probability::get)),
            PoolMethod::Median => median(&members),
            PoolMethod::Trimmed => Probability::saturating(mean(
                &members[count / 10..count - count / 10],
                Probability::get,
            )),
        })
    }

    pub(crate) fn clip(self, forecast: Probability) -> Probability {
        Probability::saturating(forecast.get().clamp(self.floor, self.ceiling))
    }
}

impl PoolMethod {
    /// What the mean log-odds of `count` forecasts is multiplied by, for the methods that use it.
    pub(crate) fn log_odds_factor(self, count: usize) -> Option<f64> {
        match self {
            Self::LogOdds => Some(1.0),
            Self::Extremised => Some(extremising_factor(count)),
            Self::Mean | Self::Median | Self::Trimmed => None,
        }
    }
}

/// The factor of Neyman and Roughgarden (2022), which is 1 for one forecast and nears √3 for many.
fn extremising_factor(count: usize) -> f64 {
    let n = count as f64;
    n * ((3.0 * n * n - 3.0 * n + 1.0).sqrt() - 2.0) / (n * n - n - 1.0)
}

fn weighed(forecasts: &[Probability], weights: &[f64]) -> Result<Vec<(Probability, f64)>> {
    let refuse =
        |message: String, hint| Err(Error::new(Code::BadValue, message, hint).in_field("weights"));
    if forecasts.is_empty() {
        return Err(Error::new(
            Code::NoForecast,
            "there is nothing to pool",
            "Give at least one forecast.",
        ));
    }
    if forecasts.len() != weights.len() {
        let message = format!(
            "{} for {}",
            counted(weights.len(), "weight"),
            counted(forecasts.len(), "forecast")
        );
        return refuse(message, "Give one weight for each forecast.");
    }
    let largest = weights.iter().copied().fold(0.0, f64::max);
    if largest == 0.0 || !weights.iter().all(|weight| (0.0..f64::INFINITY).contains(weight)) {
        return refuse(
            "the weights cannot be used".into(),
            "No weight may be negative, and one must be above 0.",
        );
    }
    let scaled = weights.iter().map(|weight| weight / largest);
    Ok(forecasts.iter().copied().zip(scaled).filter(|&(_, weight)| weight > 0.0).collect())
}

fn mean(members: &[(Probability, f64)], value: impl Fn(Probability) -> f64) -> f64 {
    let total: f64 = members.iter().map(|&(_, weight)| weight).sum();
    members.iter().map(|&(p, weight)| weight * value(p)).sum::<f64>() / total
}

/// Halfway between the forecasts at which half the weight is reached from below and from above.
fn median(sorted: &[(Probability, f64)]) -> Probability {
    let half = sorted.iter().map(|&(_, weight)| weight).sum::<f64>() / 2.0;
    let from_below = forecast_reaching(half, sorted.iter());
    let from_above = forecast_reaching(half, sorted.iter().rev());
    Probability::saturating(from_below.midpoint(from_above))
}

/// The forecast at which the running total of the weights reaches `goal`.
fn forecast_reaching<'a>(goal: f64, members: impl Iterator<Item = &'a (Probability, f64)>) -> f64 {
    let mut passed = 0.0;
    for (forecast, weight) in members {
        passed += weight;
        if passed >= goal * (1.0 - 1e-12) {
            return forecast.get();
        }
    }
    0.5
}

/// Pools each option on its own, and scales the results to add up to 1. A lone chance is not scaled.
pub(crate) fn pool_chances(forecasts: &[&[Probability]], pool: Pool) -> Option<Vec<Probability>> {
    let mut pooled = Vec::new();
    for option in 0..forecasts.first()?.len() {
        let chances: Vec<_> =
            forecasts.iter().filter_map(|chances| chances.get(option).copied()).collect();
        pooled.push(pool.combine(&chances).ok()?);
    }
    if pooled.len() < 2 {
        return Some(pooled);
    }
    let total: f64 = pooled.iter().map(|chance| chance.get()).sum();
    if total == 0.0 {
        // Every option's median can be zero, but not every option's mean.
        return pool_chances(forecasts, Pool::new(PoolMethod::Mean));
    }
    Some(pooled.iter().map(|chance| Probability::saturating(chance.get() / total)).collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::probability::assert_near;

    fn pooled(method: PoolMethod, values: &[f64], weights: &[f64]) -> Result<f64> {
        let forecasts: Vec<_> = values.iter().map(|&p| Probability::saturating(p)).collect();
        Pool::new(method).combine_weighted(&forecasts, weights).map(Probability::get)
    }

    #[test]
    fn each_method_gives_the_value_worked_by_hand() {
        let equal =
            |method, values: &[f64]| pooled(method, values, &vec![1.0; values.len()]).unwrap();
        assert_near(equal(PoolMethod::LogOdds, &[0.61, 0.7, 0.4]), 0.57355775);
        assert_near(equal(PoolMethod::LogOdds, &[1.0, 0.5]), 99f64.sqrt() / (1.0 + 99f64.sqrt()));
        assert_near(equal(PoolMethod::Median, &[0.9, 0.1, 0.2, 0.4]), 0.3);
        assert_near(
            equal(PoolMethod::Trimmed, &[0.0, 0.4, 0.4, 0.4, 0.4, 0.6, 0.6, 0.6, 0.6, 0.7]),
            0.5,
        );
        let odds = 3f64.powf(2.0 * (7f64.sqrt() - 2.0));
        assert_near(equal(PoolMethod::Extremised, &[0.75, 0.75]), odds / (1.0 + odds));
    }

    #[test]
    fn weights_count_as_repeats_and_bad_ones_are_refused() {
        assert_near(pooled(PoolMethod::Mean, &[0.2, 0.6], &[3.0, 1.0]).unwrap(), 0.3);
        assert_near(pooled(PoolMethod::Median, &[0.2, 0.5, 0.6], &[1.0, 1.0, 3.0]).unwrap(), 0.6);
        for weights in [&[1.0][..], &[0.0, 0.0], &[-1.0, 2.0], &[f64::NAN, 1.0]] {
            assert!(pooled(PoolMethod::Mean, &[0.2, 0.6], weights).is_err());
        }
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn pooling_the_opposite_claim_gives_the_complement(values in prop::collection::vec(0.0..=1.0f64, 1..25)) {
            let opposite: Vec<_> = values.iter().rev().map(|p| 1.0 - p).collect();
            let weights = vec![1.0; values.len()];
            for &method in PoolMethod::ALL {
                let both = pooled(method, &values, &weights).unwrap() + pooled(method, &opposite, &weights).unwrap();
                assert_near(both, 1.0);
            }
        }
    }
}
