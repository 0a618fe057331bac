//! In simulation, intervals cover the truth and a calibrated forecaster is rarely accused.
//!
//! `cargo test --release --lib honesty -- --include-ignored --nocapture` prints the full table.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::{Observation, Scorer};
use crate::probability::{Interval, Probability};

/// Equally likely kinds of question, each with its forecast and its true chance.
type World = &'static [(f64, f64)];

const CALIBRATED: World = &[(0.1, 0.1), (0.3, 0.3), (0.5, 0.5), (0.6, 0.6), (0.8, 0.8), (0.9, 0.9)];
const RARE: World = &[(0.005, 0.005), (0.01, 0.01), (0.02, 0.02), (0.03, 0.03), (0.1, 0.1)];
const OVERCONFIDENT: World = &[(0.02, 0.2), (0.1, 0.3), (0.7, 0.6), (0.9, 0.7), (0.98, 0.8)];

/// The share of runs in which each interval, where there was one, held the truth; and the share
/// that were called miscalibrated. Each question is forecast `copies` times.
fn simulate(world: World, questions: u32, copies: usize, runs: u64) -> ([f64; 5], f64) {
    let mean = |value: &dyn Fn(f64, f64) -> f64| {
        world.iter().map(|&(p, q)| value(p, q)).sum::<f64>() / world.len() as f64
    };
    let rate = mean(&|_, q| q);
    let brier = mean(&|p, q| q * (1.0 - p).powi(2) + (1.0 - q) * p * p);
    let log = mean(&|p, q| -q * p.ln() - (1.0 - q) * (1.0 - p).ln());
    let auc = mean(&|p, q| {
        q * mean(&|other, r| (1.0 - r) * (f64::from(p > other) + f64::from(p == other) / 2.0))
    }) / (rate * (1.0 - rate));
    let slope = world.iter().all(|(p, q)| p == q).then_some(1.0);
    let run = |seed| {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed + 1);
        let mut row = |question| {
            let (forecast, chance) = world[random.random_range(0..world.len())];
            Observation::new(Probability::saturating(forecast), random.random_bool(chance))
                .about(question)
        };
        let m =
            Scorer::new().score(&(0..questions).map(&mut row).collect::<Vec<_>>().repeat(copies));
        let holds = |interval: Option<Interval>, truth: f64| {
            interval.map(|interval| interval.contains(truth))
        };
        let skill = 1.0 - brier / (rate * (1.0 - rate));
        let slope = slope.and_then(|slope| holds(m.slope_interval, slope));
        (
            [
                holds(m.brier_interval, brier),
                holds(m.log_interval, log),
                holds(m.skill_interval, skill),
                holds(m.auc_interval, auc),
                slope,
            ],
            m.is_miscalibrated(),
        )
    };
    let results: Vec<_> = (0..runs).into_par_iter().map(run).collect();
    let share = |values: Vec<bool>| {
        values.iter().filter(|&&value| value).count() as f64 / values.len() as f64
    };
    let coverage = std::array::from_fn(|measure| {
        share(results.iter().filter_map(|result| result.0[measure]).collect())
    });
    (coverage, share(results.iter().filter_map(|result| result.1).collect()))
}

fn check(sizes: &[u32], copies: usize, runs: u64) {
    for (name, world) in
        [("calibrated", CALIBRATED), ("rare events", RARE), ("overconfident", OVERCONFIDENT)]
    {
        for &questions in sizes {
            let (coverage, accused) = simulate(world, questions, copies, runs);
            let percent = |share: f64| {
                if share.is_nan() { "–".to_owned() } else { format!("{:.1}%", share * 100.0) }
            };
            println!(
                "| {name} | {questions} × {copies} | {} | {} |",
                coverage.map(percent).join(" | "),
                percent(accused)
            );
            assert!(
                !coverage[0].is_nan() && !coverage.iter().any(|&share| share < 0.93),
                "{name}, {questions}: {coverage:?}"
            );
            let allowed = 0.05 + 2.5 * (0.05 * 0.95 / runs as f64).sqrt();
            assert!(
                world == OVERCONFIDENT || copies > 1 || accused <= allowed,
                "{name}, {questions}: {accused}"
            );
        }
    }
}

#[test]
fn short_records_are_judged_fairly() {
    check(&[20], 1, 300);
}

#[test]
fn forecasts_that_share_a_question_are_judged_fairly() {
    check(&[20, 100], 5, 1000);
}

#[test]
#[ignore = "takes a minute in a release build"]
fn records_of_every_length_are_judged_fairly() {
    check(&[20, 100, 1000], 1, 10_000);
}
