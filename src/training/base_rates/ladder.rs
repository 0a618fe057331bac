//! The sixteen levels, and drawing a question for one.

use rand::{RngExt, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

use super::problem::{Problem, ProblemKind, Setting};
use crate::training::Random;

const ROUND_HIT_RATES: [u8; 6] = [60, 70, 75, 80, 90, 95];
const ROUND_FALSE_ALARM_RATES: [u8; 5] = [1, 2, 5, 10, 20];
const SHARE_OF_NEW_KIND: f64 = 0.7;
/// The lowest base rate of each band, in 100,000. The highest is ten times it.
const BANDS: [u16; 4] = [1000, 100, 10, 1];

/// From 1 to 16, whichever kinds are ticked.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, Deserialize)]
pub struct Level(pub u8);

/// The levels whose new kind is ticked. There is at least one.
pub struct Ladder(Vec<Level>);

impl Default for Level {
    fn default() -> Self {
        Self(1)
    }
}

impl Level {
    pub fn new_kind(self) -> ProblemKind {
        match self.0 {
            ..=1 => ProblemKind::Counted,
            level => [ProblemKind::Rates, ProblemKind::Clear, ProblemKind::Twice]
                [usize::from(level - 2) % 3],
        }
    }

    pub fn description(self) -> String {
        const RATES: [&str; 4] = ["1–10%", "0.1–1%", "0.01–0.1%", "0.001–0.01%"];
        let kind = self.new_kind().description();
        match RATES.get(self.band()) {
            Some(rates) => format!("{kind}, base rate {rates}"),
            None => format!("{kind}, any rates"),
        }
    }

    /// Its place in `BANDS`. The top levels, which mix every band, have a place past the end.
    fn band(self) -> usize {
        usize::from(self.0.saturating_sub(2) / 3)
    }
}

impl Ladder {
    pub fn for_kinds(kinds: &[ProblemKind]) -> Self {
        let is_ticked = |level: &Level| kinds.is_empty() || kinds.contains(&level.new_kind());
        Self((1..=16).map(Level).filter(is_ticked).collect())
    }

    pub fn levels(&self) -> &[Level] {
        &self.0
    }

    /// The place, from 0, of `level` or of the nearest one below it.
    pub fn place(&self, level: Level) -> usize {
        self.0.partition_point(|&other| other <= level).saturating_sub(1)
    }

    /// So many places up or down, stopping at either end.
    pub fn step(&self, level: Level, by: isize) -> Level {
        self.0[self.place(level).saturating_add_signed(by).min(self.0.len() - 1)]
    }

    pub fn draw(&self, level: Level, random: &mut Random) -> Problem {
        let level = self.step(level, 0);
        let kind = self.draw_kind(level, random);
        // Some rates give no crowd in which every count is whole.
        loop {
            let problem = draw_problem(level, kind, random);
            if problem.crowd().is_some() {
                return problem;
            }
        }
    }

    /// Mostly the level's new kind, and now and then an earlier one.
    fn draw_kind(&self, level: Level, random: &mut Random) -> ProblemKind {
        let lower_levels = &self.0[..self.place(level)];
        let mut earlier: Vec<_> = lower_levels.iter().map(|lower| lower.new_kind()).collect();
        earlier.retain(|&kind| kind != level.new_kind());
        match earlier.choose(random) {
            Some(&kind) if !random.random_bool(SHARE_OF_NEW_KIND) => kind,
            _ => level.new_kind(),
        }
    }
}

/// Whether the drill can ask about these three percentages.
pub fn could_ask(base_rate: f64, hit_rate: f64, false_alarm_rate: f64) -> bool {
    let is_step_of = |band: &u16| {
        (1..=10).any(|step| (f64::from(band * step) - base_rate * 1000.0).abs() < 1e-6)
    };
    BANDS.iter().any(is_step_of)
        && (50..=99u8).any(|rate| f64::from(rate) == hit_rate)
        && (1..=25u8).any(|rate| f64::from(rate) == false_alarm_rate)
}

fn any<T: Copy>(choices: &[T], random: &mut Random) -> T {
    choices[random.random_range(..choices.len())]
}

fn draw_problem(level: Level, kind: ProblemKind, random: &mut Random) -> Problem {
    let (band, hit_rate, false_alarm_rate) = match BANDS.get(level.band()) {
        Some(&band) => (band, any(&ROUND_HIT_RATES, random), any(&ROUND_FALSE_ALARM_RATES, random)),
        None => (any(&BANDS, random), random.random_range(50..=99), random.random_range(1..=25)),
    };
    let setting = any(Setting::ALL, random);
    let base_rate = band * random.random_range(1..=10);
    Problem { setting, kind, base_rate, hit_rate, false_alarm_rate }
}
