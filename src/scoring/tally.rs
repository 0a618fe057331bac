//! Forecasts counted by value, which is all that most measures need.

use rayon::prelude::*;

use super::Observation;
use crate::probability::Probability;

/// All the forecasts of one value.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub value: f64,
    pub count: u32,
    pub happened: u32,
}

impl Cell {
    pub fn missed(self) -> u32 {
        self.count - self.happened
    }

    /// The sum of a loss over this cell's forecasts.
    pub fn total(self, loss: fn(Probability, bool) -> f64) -> f64 {
        let part = |count: u32, happened| match count {
            0 => 0.0,
            _ => f64::from(count) * loss(Probability::saturating(self.value), happened),
        };
        part(self.happened, true) + part(self.missed(), false)
    }
}

/// One cell for each distinct forecast, in rising order.
pub fn tally(parts: &[&[Observation]]) -> Vec<Cell> {
    let mut keys = Vec::with_capacity(parts.iter().map(|part| part.len()).sum());
    for part in parts {
        keys.extend(part.iter().map(|observation| observation.key));
    }
    if keys.len() > 1 << 17 {
        keys.par_sort_unstable();
    } else {
        keys.sort_unstable();
    }
    let cell = |run: &[u64]| Cell {
        value: f64::from_bits(run[0] >> 1),
        count: run.len() as u32,
        happened: (run.len() - run.partition_point(|key| key & 1 == 0)) as u32,
    };
    let runs = || keys.chunk_by(|a, b| a >> 1 == b >> 1);
    // Growing by doubling could leave twice the cells' size in use, and they may be millions.
    let mut cells = Vec::with_capacity(runs().count());
    cells.extend(runs().map(cell));
    cells
}

/// The chance that an event got a higher forecast than a non-event, with ties counting half.
pub fn auc(cells: &[Cell]) -> Option<f64> {
    let mut wins = 0.0;
    let mut events = 0.0;
    let mut non_events = 0.0;
    for cell in cells {
        let happened = f64::from(cell.happened);
        let missed = f64::from(cell.missed());
        wins += happened * (non_events + missed / 2.0);
        events += happened;
        non_events += missed;
    }
    (events * non_events > 0.0).then(|| wins / (events * non_events))
}
