//! The registered analysis. It reads only what the public export holds.

pub mod consort;
mod outcomes;
pub mod pilot;
pub mod regression;

pub use outcomes::calibration_error;
use serde::Serialize;

use self::{
    consort::{Baseline, Flow},
    outcomes::{Person, Pooled},
    regression::{Estimate, Mean, Regression, indicators},
};
use super::{
    allocation::Arm,
    dataset::Dataset,
    materials::{self, Materials},
    verdict::{Gates, Verdict},
};

/// Part of every registration's hash. A change to any figure computed here needs a new version, with
/// this one kept for the studies that registered it.
pub const VERSION: u32 = 1;
const MANIPULATION_ALPHA: f64 = 0.05;

#[derive(Serialize)]
pub struct Analysis {
    pub verdict: Verdict,
    /// Arm A minus arm B, adjusted for the pre-test and the stratum.
    pub primary: Option<Estimate>,
    /// The primary outcome, unadjusted.
    pub calibration_error: Contrast,
    pub manipulation: Manipulation,
    pub sensitivity: Sensitivity,
    pub secondary: Vec<Contrast>,
    pub wider_intervals_only: bool,
    pub flow: Flow,
    pub baseline: Vec<Baseline>,
}

#[derive(Serialize)]
pub struct Manipulation {
    pub passed: bool,
    /// One-sided.
    pub p: Option<f64>,
}

#[derive(Serialize)]
pub struct Sensitivity {
    pub everyone_with_a_post_test: Option<Estimate>,
    pub hc3: Option<Estimate>,
    /// Everyone without a post-test is given no error in arm A, and the greatest possible in arm B.
    pub best_case: Option<Estimate>,
    pub worst_case: Option<Estimate>,
}

/// One outcome in both arms, among those analysable.
#[derive(Serialize)]
pub struct Contrast {
    pub outcome: &'static str,
    #[serde(skip)]
    pub label: &'static str,
    pub a: Mean,
    pub b: Mean,
    pub difference: Option<Estimate>,
}

impl Analysis {
    pub fn of(materials: &Materials, data: &Dataset) -> Self {
        let people = outcomes::people(materials, data);
        let analysable: Vec<_> =
            people.iter().filter(|person| person.is_analysable(materials)).collect();
        let contrast = |outcome, label, value: &dyn Fn(&Person<'_>) -> Option<f64>| {
            let [a, b] = [Arm::A, Arm::B].map(|arm| {
                Mean::of(
                    analysable
                        .iter()
                        .filter(|person| person.arm == arm)
                        .filter_map(|person| value(person)),
                )
            });
            Contrast { outcome, label, a, b, difference: Estimate::welch(a, b) }
        };
        let tests: Vec<_> = analysable.iter().filter_map(|person| person.post.as_ref()).collect();
        let widths = Pooled::of(&tests, |_, guess, _| guess.high - guess.low);
        let misses = Pooled::of(&tests, |item, guess, _| guess.error(item.answer, item.scale));
        let scores =
            Pooled::of(&tests, |item, guess, level| guess.score(item.answer, item.scale, level));

        let bayes = contrast("bayesian_error", "Error on Bayesian items, in points", &|p| {
            Some(p.post.as_ref()?.bayesian()?.absolute_error())
        });
        let width = contrast("relative_width", "Width, relative to the item's median", &|p| {
            widths.relative(p.post.as_ref()?)
        });
        let miss = contrast(
            "relative_guess_error",
            "Error of best guesses on quantities, relative",
            &|p| misses.relative(&p.post.as_ref()?.quantities()?),
        );
        let overconfidence =
            contrast("overconfidence", "Overconfidence: the level minus the hit rate", &|p| {
                Some(p.post.as_ref()?.overconfidence())
            });
        let tested = |contrast: &Contrast| {
            let p = contrast.difference.map(Estimate::p_lower);
            Manipulation { passed: p.is_some_and(|p| p < MANIPULATION_ALPHA), p }
        };
        let manipulation = match materials.protocol.analysis.manipulation_check {
            materials::Manipulation::BayesianError => tested(&bayes),
            materials::Manipulation::Overconfidence => tested(&overconfidence),
            materials::Manipulation::Nothing => Manipulation { passed: true, p: None },
        };
        let wider_intervals_only = width.difference.is_some_and(|width| width.low > 0.0)
            && miss.difference.is_none_or(|miss| miss.high >= 0.0);
        let secondary = vec![
            overconfidence,
            bayes,
            contrast(
                "near_sensitivity",
                "Share of guesses within 5 points of the sensitivity",
                &|p| Some(p.post.as_ref()?.bayesian()?.share_near_sensitivity()),
            ),
            width,
            contrast("relative_width_on_quantities", "Width on quantities alone, relative", &|p| {
                widths.relative(&p.post.as_ref()?.quantities()?)
            }),
            contrast("follow_up_error", "Calibration error at follow-up", &|p| {
                Some(p.follow_up.as_ref()?.error())
            }),
            contrast("error_on_bayesian_items", "Calibration error on Bayesian items", &|p| {
                Some(p.post.as_ref()?.bayesian()?.error())
            }),
            contrast("error_on_quantities", "Calibration error on quantities", &|p| {
                Some(p.post.as_ref()?.quantities()?.error())
            }),
            contrast(
                "relative_interval_score",
                "Interval score, relative; lower is better",
                &|p| scores.relative(p.post.as_ref()?),
            ),
            miss,
        ];

        let post = |person: &Person<'_>| Some(person.post.as_ref()?.error());
        let fit =
            regress(&people, |person| post(person).filter(|_| person.is_analysable(materials)));
        let (primary, flow) =
            (fit.as_ref().map(|fit| fit.classical), Flow::of(materials, data, &people));
        let level = materials.protocol.tests.level;
        let favouring = |arm: Arm| {
            let extreme = |person: &Person<'_>| {
                if person.arm == arm { 0.0 } else { f64::from(level.max(100 - level)) / 100.0 }
            };
            regress(&people, |person| Some(post(person).unwrap_or(extreme(person))))
                .map(|fit| fit.classical)
        };
        let gates = Gates {
            excluded: flow.excluded as u64,
            randomised: flow.randomised as u64,
            was_learnt: manipulation.passed,
        };
        Self {
            verdict: materials.protocol.rule().verdict(primary.and_then(Estimate::interval), gates),
            primary,
            calibration_error: contrast(
                "calibration_error",
                "Calibration error after the module",
                &post,
            ),
            manipulation,
            sensitivity: Sensitivity {
                everyone_with_a_post_test: regress(&people, post).map(|fit| fit.classical),
                hc3: fit.and_then(|fit| fit.robust),
                best_case: favouring(Arm::A),
                worst_case: favouring(Arm::B),
            },
            secondary,
            wider_intervals_only,
            flow,
            baseline: consort::baseline(materials, data, &people),
        }
    }
}

/// The outcome on arm, pre-test error and stratum. Someone whose answers were erased gets the mean pre-test.
fn regress(
    people: &[Person<'_>],
    outcome: impl Fn(&Person<'_>) -> Option<f64>,
) -> Option<Regression> {
    let pre = |person: &Person<'_>| Some(person.pre.as_ref()?.error());
    let usual = Mean::of(people.iter().filter_map(pre)).mean?;
    let (rows, outcomes): (Vec<_>, Vec<_>) =
        people.iter().filter_map(|person| Some((person, outcome(person)?))).unzip();
    let mut covariates = indicators(&rows.iter().map(|person| person.stratum).collect::<Vec<_>>());
    covariates.push(rows.iter().map(|person| pre(person).unwrap_or(usual)).collect());
    Regression::fit(
        &outcomes,
        &rows.iter().map(|person| person.arm == Arm::A).collect::<Vec<_>>(),
        &covariates,
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn fifteen_and_seventeen_hits_are_exactly_as_far_off() {
        assert_eq!([15, 17].map(|hits| super::calibration_error(hits, 20, 80)), [0.05; 2]);
    }
}
