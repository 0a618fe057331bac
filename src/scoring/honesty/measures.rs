//! The intervals of one forecaster's measures, and the test of `mcb`.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::iter::{IntoParallelIterator, ParallelIterator};

use crate::{
    probability::Probability,
    scoring::{Measures, Observation, Scorer},
};

/// Equally likely kinds of question, each with its forecast and its true chance.
type World = &'static [(f64, f64)];

const CALIBRATED: World = &[(0.1, 0.1), (0.3, 0.3), (0.5, 0.5), (0.6, 0.6), (0.8, 0.8), (0.9, 0.9)];
const RARE: World = &[(0.005, 0.005), (0.01, 0.01), (0.02, 0.02), (0.03, 0.03), (0.1, 0.1)];
const OVERCONFIDENT: World = &[(0.02, 0.2), (0.1, 0.3), (0.7, 0.6), (0.9, 0.7), (0.98, 0.8)];

/// The values that the measures tend to on a very long record.
struct Truth {
    brier: f64,
    log: f64,
    skill: f64,
    auc: f64,
    /// Known only for a calibrated world.
    slope: Option<f64>,
}

/// The mean over a world of some function of the forecast p and the true chance q.
fn mean(world: World, value: impl Fn(f64, f64) -> f64) -> f64 {
    world.iter().map(|&(p, q)| value(p, q)).sum::<f64>() / world.len() as f64
}

fn truth(world: World) -> Truth {
    let rate = mean(world, |_, q| q);
    let uncertainty = rate * (1.0 - rate);
    let brier = mean(world, |p, q| q * (1.0 - p).powi(2) + (1.0 - q) * p * p);
    let non_events_below = |p: f64| {
        mean(world, |other, q| (1.0 - q) * (f64::from(p > other) + f64::from(p == other) / 2.0))
    };
    Truth {
        brier,
        log: mean(world, |p, q| -q * p.ln() - (1.0 - q) * (1.0 - p).ln()),
        skill: 1.0 - brier / uncertainty,
        auc: mean(world, |p, q| q * non_events_below(p)) / uncertainty,
        slope: world.iter().all(|(p, q)| p == q).then_some(1.0),
    }
}

fn score_one_record(world: World, questions: u32, copies: usize, seed: u64) -> Measures {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut rows = Vec::new();
    for question in 0..questions {
        let (forecast, chance) = world[random.random_range(0..world.len())];
        let row = Observation::new(Probability::saturating(forecast), random.random_bool(chance));
        rows.push(row.about(question));
    }
    Scorer::new().score(&rows.repeat(copies))
}

/// The share of the records for which `holds` is true, among those for which it is known.
fn share(records: &[Measures], holds: impl Fn(&Measures) -> Option<bool>) -> f64 {
    let known: Vec<_> = records.iter().filter_map(holds).collect();
    known.iter().filter(|&&holds| holds).count() as f64 / known.len() as f64
}

/// The share of runs in which each interval, where there was one, held the truth; and the share
/// that were called miscalibrated. Each question is forecast `copies` times.
fn simulate(world: World, questions: u32, copies: usize, runs: u64) -> ([f64; 5], f64) {
    let truth = truth(world);
    let score = |seed| score_one_record(world, questions, copies, seed);
    let records: Vec<_> = (1..=runs).into_par_iter().map(score).collect();
    let coverage = [
        share(&records, |m| Some(m.brier_interval?.contains(truth.brier))),
        share(&records, |m| Some(m.log_interval?.contains(truth.log))),
        share(&records, |m| Some(m.skill_interval?.contains(truth.skill))),
        share(&records, |m| Some(m.auc_interval?.contains(truth.auc))),
        share(&records, |m| Some(m.slope_interval?.contains(truth.slope?))),
    ];
    (coverage, share(&records, Measures::is_miscalibrated))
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
fn at_length() {
    println!("\n| Measures | Count | Brier | Log | Skill | AUC | Slope | Miscalibrated |");
    check(&[20, 100, 1000], 1, 10_000);
    check(&[20, 100], 5, 10_000);
}
