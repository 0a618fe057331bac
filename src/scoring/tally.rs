//! Forecasts counted by value, which is all that most measures need.

use rayon::prelude::*;

use super::track::Part;
use crate::probability::Probability;

/// A count of forecasts, or the sum of their weights. Counts keep a cell small.
pub trait Mass: Copy + Into<f64> + Send + Sync {}

impl Mass for u32 {}
impl Mass for f64 {}

/// All the forecasts of one value.
#[derive(Clone, Copy, Debug)]
pub struct Cell<M = u32> {
    pub value: f64,
    pub count: M,
    pub happened: M,
}

impl<M: Mass> Cell<M> {
    pub fn all(self) -> f64 {
        self.count.into()
    }

    pub fn events(self) -> f64 {
        self.happened.into()
    }

    pub fn non_events(self) -> f64 {
        self.all() - self.events()
    }

    /// The sum of a loss over this cell's forecasts.
    pub fn total(self, loss: fn(Probability, bool) -> f64) -> f64 {
        let part = |mass: f64, happened| {
            if mass > 0.0 {
                mass * loss(Probability::saturating(self.value), happened)
            } else {
                0.0
            }
        };
        part(self.events(), true) + part(self.non_events(), false)
    }
}

/// One cell for each distinct forecast, in rising order.
pub fn tally(parts: &[Part<'_>]) -> Vec<Cell> {
    let mut keys = Vec::with_capacity(parts.iter().map(|part| part.observations.len()).sum());
    for part in parts {
        keys.extend(part.observations.iter().map(|observation| observation.key));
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

/// The same cells as `counted`, holding the rows' weights times `scale`.
pub fn weigh(counted: &[Cell], parts: &[Part<'_>], scale: f64) -> Vec<Cell<f64>> {
    let empty = |cell: &Cell| Cell { value: cell.value, count: 0.0, happened: 0.0 };
    let mut cells: Vec<_> = counted.iter().map(empty).collect();
    for (row, weight) in parts.iter().flat_map(Part::rows) {
        let place = cells.partition_point(|cell| cell.value < row.forecast().get());
        cells[place].count += weight * scale;
        cells[place].happened += weight * scale * f64::from(row.happened());
    }
    cells
}

pub fn total_mass<M: Mass>(cells: &[Cell<M>]) -> f64 {
    cells.iter().map(|cell| cell.all()).sum()
}

/// The chance that an event got a higher forecast than a non-event, with ties counting half.
pub fn auc<M: Mass>(cells: &[Cell<M>]) -> Option<f64> {
    let mut wins = 0.0;
    let mut events = 0.0;
    let mut non_events = 0.0;
    for cell in cells {
        wins += cell.events() * (non_events + cell.non_events() / 2.0);
        events += cell.events();
        non_events += cell.non_events();
    }
    (events * non_events > 0.0).then(|| wins / (events * non_events))
}
