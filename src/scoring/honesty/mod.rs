//! In simulation, intervals cover the truth, and verdicts err no more often than they claim.
//!
//! Each check runs briefly with the other tests, and at length when the ignored tests are asked for:
//! `cargo test --release --lib honesty -- --ignored --nocapture --test-threads 1` prints the figures
//! of `docs/error-rates.md`.

mod comparison;
mod kinds;
mod labels;
mod measures;
mod ranking;
mod recalibration;

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use rayon::prelude::*;

use super::{Observation, Track};
use crate::probability::Probability;

pub type Random = Xoshiro256PlusPlus;

pub const SIZES: [u32; 3] = [20, 100, 1000];
/// The equally likely true chances of ordinary questions, and of rare events.
pub const ORDINARY: &[f64] = &[0.1, 0.3, 0.5, 0.6, 0.8, 0.9];
pub const RARE: &[f64] = &[0.005, 0.01, 0.02, 0.03, 0.1];

/// A sort of record.
#[derive(Clone, Copy)]
pub struct World {
    pub name: &'static str,
    pub chances: &'static [f64],
    /// How many questions in a row share their chance and, four times in five, their luck.
    pub cluster_size: u32,
}

pub const WORLDS: [World; 4] = [
    World { name: "ordinary", chances: ORDINARY, cluster_size: 1 },
    World { name: "rare", chances: RARE, cluster_size: 1 },
    World { name: "ordinary, clustered", chances: ORDINARY, cluster_size: 5 },
    World { name: "rare, clustered", chances: RARE, cluster_size: 5 },
];

#[derive(Clone, Copy)]
pub struct Event {
    pub question: u32,
    pub cluster: u32,
    pub chance: f64,
    pub happened: bool,
}

/// How often something held, over many seeded runs.
pub struct Rate {
    share: f64,
    runs: f64,
}

impl World {
    pub fn events(self, questions: u32, random: &mut Random) -> Vec<Event> {
        let mut events = Vec::new();
        for cluster in 0..questions / self.cluster_size {
            let chance = self.chances[random.random_range(0..self.chances.len())];
            let shared = random.random_bool(chance);
            for _ in 0..self.cluster_size {
                let happened =
                    if random.random_bool(0.8) { shared } else { random.random_bool(chance) };
                events.push(Event { question: events.len() as u32, cluster, chance, happened });
            }
        }
        events
    }

    /// The long-run Brier score of someone who says `forecast` of each true chance.
    pub fn brier(self, forecast: impl Fn(f64) -> f64) -> f64 {
        let loss = |&chance: &f64| (forecast(chance) - chance).powi(2) + chance * (1.0 - chance);
        self.chances.iter().map(loss).sum::<f64>() / self.chances.len() as f64
    }
}

/// The record of someone who says `forecast` of each true chance.
pub fn track(events: &[Event], mut forecast: impl FnMut(f64) -> f64) -> Track {
    let mut track = Track::default();
    for event in events {
        let said = Probability::saturating(forecast(event.chance));
        let row = Observation::new(said, event.happened).about(event.question);
        track.observations.push(row.in_cluster(event.cluster));
    }
    track
}

/// A chance with its log-odds multiplied by `factor`. Above 1 it is too sure.
pub fn stretched(chance: f64, factor: f64) -> f64 {
    Probability::from_log_odds(Probability::saturating(chance).log_odds() * factor).get()
}

/// The rate of each thing that `run` reports, among the runs in which it is known.
pub fn rates<const N: usize>(
    runs: u64,
    run: impl Fn(&mut Random) -> [Option<bool>; N] + Sync,
) -> [Rate; N] {
    let results: Vec<_> =
        (1..=runs).into_par_iter().map(|seed| run(&mut Random::seed_from_u64(seed))).collect();
    std::array::from_fn(|place| {
        let known: Vec<_> = results.iter().filter_map(|result| result[place]).collect();
        assert!(!known.is_empty(), "no run gave result {place}");
        let runs = known.len() as f64;
        Rate { share: known.iter().filter(|&&holds| holds).count() as f64 / runs, runs }
    })
}

impl Rate {
    #[track_caller]
    pub fn assert_at_most(&self, limit: f64) {
        assert!(self.share <= limit + self.allowance(limit), "{self} is above {limit}");
    }

    #[track_caller]
    pub fn assert_at_least(&self, limit: f64) {
        assert!(self.share >= limit - self.allowance(limit), "{self} is below {limit}");
    }

    /// A brief check is allowed two standard errors, and a long one none.
    fn allowance(&self, limit: f64) -> f64 {
        if self.runs >= 1000.0 { 0.0 } else { 2.0 * (limit * (1.0 - limit) / self.runs).sqrt() }
    }
}

impl std::fmt::Display for Rate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{:.1}%", self.share * 100.0)
    }
}

pub fn print_row(name: &str, questions: u32, rates: &[&Rate]) {
    let cells: Vec<_> = rates.iter().map(ToString::to_string).collect();
    println!("| {name} | {questions} | {} |", cells.join(" | "));
}
