//! Whole trials under the planning model.
//!
//! A participant comes to just two counts of hits. Their joint distribution is integrated once for
//! each arm, and each participant is then a single draw from it.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::{Distribution, weighted::WeightedAliasIndex};
use rayon::prelude::*;

use super::model::{LEVEL, POST_TEST_ITEMS, PRE_TEST_ITEMS, Population, chance_of_hits};
use crate::{
    Code, Error, Result, probability::Interval, scoring::uncertainty::t_quantile,
    trial::analysis::calibration_error,
};

/// The copula is integrated over this many steps either side of 0, out to six standard deviations.
const STEPS: i16 = 300;

pub struct Simulation {
    pub per_arm: u32,
    pub control: Population,
    pub treated: Population,
    /// The correlation of the copula that ties post-test chances to pre-test ones.
    pub stability: f64,
    pub uses_pre_test: bool,
}

/// One arm's mean pre-test and post-test errors, and their centred sums of squares and products.
#[derive(Clone, Copy)]
struct Sums {
    pre_mean: f64,
    post_mean: f64,
    pre_pre: f64,
    pre_post: f64,
    post_post: f64,
}

impl Simulation {
    /// The 95% interval of each trial's difference. It does not depend on the number of threads.
    pub fn run(&self, runs: u32, seed: u64) -> Result<Vec<Interval>> {
        let mut errors = Vec::new();
        for before in 0..=PRE_TEST_ITEMS {
            for after in 0..=POST_TEST_ITEMS {
                errors.push([
                    calibration_error(before, PRE_TEST_ITEMS, LEVEL),
                    calibration_error(after, POST_TEST_ITEMS, LEVEL),
                ]);
            }
        }
        let treated = self.sampler(self.treated)?;
        let control = self.sampler(self.control)?;
        let t = t_quantile(self.freedom());

        let trial = |run: u32| {
            let mut random =
                Xoshiro256PlusPlus::seed_from_u64(seed ^ u64::from(run).rotate_left(32));
            let a = Sums::new((0..self.per_arm).map(|_| errors[treated.sample(&mut random)]));
            let b = Sums::new((0..self.per_arm).map(|_| errors[control.sample(&mut random)]));
            let (difference, se) = self.estimate(a, b);
            Interval::around(difference, t * se)
        };
        Ok((0..runs).into_par_iter().filter_map(trial).collect())
    }

    fn sampler(&self, arm: Population) -> Result<WeightedAliasIndex<f64>> {
        WeightedAliasIndex::new(self.joint_chances(arm)).map_err(|cause| {
            let message = format!("the model has no distribution: {cause}");
            Error::new(Code::NoSolution, message, "Check its numbers.")
        })
    }

    /// The chance of each pair of counts, with the post-test's changing fastest.
    fn joint_chances(&self, arm: Population) -> Vec<f64> {
        const POST_COUNTS: usize = POST_TEST_ITEMS as usize + 1;
        let grid: Vec<_> =
            (-STEPS..=STEPS).map(|step| f64::from(step) * 6.0 / f64::from(STEPS)).collect();
        let before = chances_of_counts(&grid, self.control, PRE_TEST_ITEMS);
        let after = chances_of_counts(&grid, arm, POST_TEST_ITEMS);
        let variance = (1.0 - self.stability * self.stability).max(1e-6);

        let mut joint = vec![0.0; before[0].len() * POST_COUNTS];
        for (z, before) in grid.iter().zip(&before) {
            let tie =
                |later: &f64| (-(later - self.stability * z).powi(2) / (2.0 * variance)).exp();
            let kernel: Vec<_> = grid.iter().map(tie).collect();
            let weight = (-z * z / 2.0).exp() / kernel.iter().sum::<f64>();
            for post_hits in 0..POST_COUNTS {
                let then: f64 =
                    kernel.iter().zip(&after).map(|(tie, after)| tie * after[post_hits]).sum();
                for (pre_hits, first) in before.iter().enumerate() {
                    joint[pre_hits * POST_COUNTS + post_hits] += weight * first * then;
                }
            }
        }
        joint
    }

    /// The difference and its standard error. With one covariate, least squares has a closed form.
    fn estimate(&self, a: Sums, b: Sums) -> (f64, f64) {
        let pre_pre = a.pre_pre + b.pre_pre;
        let pre_post = a.pre_post + b.pre_post;
        let inverse = if self.uses_pre_test && pre_pre > 1e-12 { pre_pre.recip() } else { 0.0 };
        let slope = pre_post * inverse;
        let pre_gap = a.pre_mean - b.pre_mean;
        let difference = a.post_mean - b.post_mean - slope * pre_gap;
        let variance = (a.post_post + b.post_post - slope * pre_post).max(0.0) / self.freedom();
        let se = (variance * (2.0 / f64::from(self.per_arm) + pre_gap * pre_gap * inverse)).sqrt();
        (difference, se)
    }

    fn freedom(&self) -> f64 {
        2.0 * f64::from(self.per_arm) - 2.0 - f64::from(self.uses_pre_test)
    }
}

/// For someone at each point of the grid, the chance of each number of hits.
fn chances_of_counts(grid: &[f64], population: Population, items: u32) -> Vec<Vec<f64>> {
    let mut rows = Vec::new();
    for &z in grid {
        let chance = population.chance_at(z);
        rows.push((0..=items).map(|hits| chance_of_hits(hits, items, chance)).collect());
    }
    rows
}

impl Sums {
    /// Each person is a pre-test error and a post-test error.
    fn new(people: impl Iterator<Item = [f64; 2]>) -> Self {
        let [mut n, mut x, mut y, mut xx, mut xy, mut yy] = [0.0; 6];
        for [pre, post] in people {
            n += 1.0;
            x += pre;
            y += post;
            xx += pre * pre;
            xy += pre * post;
            yy += post * post;
        }
        Self {
            pre_mean: x / n,
            post_mean: y / n,
            pre_pre: xx - x * x / n,
            pre_post: xy - x * y / n,
            post_post: yy - y * y / n,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{probability::assert_near, trial::analysis::regression::Regression};

    fn planned(treated: f64, stability: f64) -> Simulation {
        let [control, treated] = [0.5, treated].map(|mean| Population::with_mean(mean).unwrap());
        Simulation { per_arm: 133, control, treated, stability, uses_pre_test: true }
    }

    #[test]
    fn the_closed_form_is_the_trials_own_regression() {
        let a = [[0.1, 0.0], [0.3, 0.25], [0.4, 0.2], [0.0, 0.1]];
        let b = [[0.2, 0.3], [0.5, 0.45], [0.1, 0.3], [0.6, 0.4]];
        let (difference, se) = Simulation { per_arm: 4, ..planned(0.57, 1.0) }
            .estimate(Sums::new(a.into_iter()), Sums::new(b.into_iter()));
        let column =
            |test: usize| a.iter().chain(&b).map(|person| person[test]).collect::<Vec<_>>();
        let fit = Regression::fit(
            &column(1),
            &[true, true, true, true, false, false, false, false],
            &[column(0)],
        )
        .unwrap();
        assert_near(difference, fit.classical.difference);
        assert_near(se, fit.classical.se);
    }

    #[test]
    fn the_integrated_model_has_the_exact_mean_at_any_stability() {
        for stability in [0.0, 0.6, 0.9999, 1.0] {
            let simulation = planned(0.57, stability);
            let joint = simulation.joint_chances(simulation.treated);
            let errors = (0..=POST_TEST_ITEMS)
                .map(|hits| calibration_error(hits, POST_TEST_ITEMS, LEVEL))
                .cycle();
            let mean = joint.iter().zip(errors).map(|(chance, error)| chance * error).sum::<f64>()
                / joint.iter().sum::<f64>();
            assert!((mean - simulation.treated.error_moments().0).abs() < 1e-5, "{stability}");
        }
    }

    #[test]
    fn a_stable_pre_test_adds_power_and_no_effect_is_found_one_time_in_twenty() {
        let power = |simulation: Simulation| {
            simulation.run(4000, 1).unwrap().iter().filter(|found| !found.contains(0.0)).count()
                as f64
                / 4000.0
        };
        assert!((0.04..0.06).contains(&power(planned(0.5, 1.0))));
        assert!((0.93..0.96).contains(&power(planned(0.57, 1.0))));
        assert!((0.81..0.87).contains(&power(planned(0.57, 0.0))));
    }
}
