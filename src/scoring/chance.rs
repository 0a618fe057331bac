//! What a calibrated forecaster would show on the same forecasts, found by redrawing outcomes.
//!
//! This is the consistency resampling of Bröcker and Smith (2007), "Increasing the reliability of
//! reliability diagrams".

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::{Binomial, Distribution};

use super::{
    brier,
    isotonic::Fit,
    tally::{Cell, Counted, Key, cells, runs, total_mass},
};

const MOST_DRAWS: usize = 999;
/// Fewer draws than this cannot place a p-value near 0.05.
const FEWEST_DRAWS: usize = 199;
/// Random outcomes that one simulation may draw: a few hundredths of a second's work.
const BUDGET: usize = 10_000_000;
/// One binomial draw costs about as much as this many single outcomes.
const BINOMIAL_COST: usize = 12;

/// The work of one draw.
pub fn cost(keys: &[Key]) -> usize {
    runs(keys).map(|run| run.len().min(BINOMIAL_COST)).sum()
}

/// How many draws the budget allows at this cost, if that is enough.
pub fn affordable_draws(cost: usize) -> Option<usize> {
    let draws = BUDGET.checked_div(cost)?.min(MOST_DRAWS);
    (draws >= FEWEST_DRAWS).then_some(draws)
}

/// Calls `visit` with the fit and the miscalibration of each set of redrawn outcomes.
pub fn redraw(cells: &[Cell], draws: usize, seed: u64, mut visit: impl FnMut(&Fit, f64)) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);

    let lotteries: Vec<_> = cells.iter().map(Lottery::new).collect();
    let counts: Vec<_> = cells.iter().map(|cell| cell.count as u32).collect();
    let mass = total_mass(cells);
    let mut events = vec![0; cells.len()];
    for _ in 0..draws {
        draw_events(&lotteries, &mut random, &mut events);
        let mut squared_error = 0.0;
        for (cell, &happened) in cells.iter().zip(&events) {
            squared_error += cell.count * cell.value * cell.value
                + f64::from(happened) * (1.0 - 2.0 * cell.value);
        }
        let fit = Fit::from_counts(&counts, &events);
        visit(&fit, ((squared_error - fit.squared_error()) / mass).max(0.0));
    }
}

/// What the redrawn outcomes showed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ChanceTest {
    pub draws: usize,
    pub mean_mcb: f64,
    /// The p-value of the miscalibration that the cells really have.
    pub p: f64,
}

pub fn test(keys: &[Key], draws: usize, seed: u64) -> ChanceTest {
    let cells = &cells(keys);
    let squared_error: f64 = cells.iter().map(|cell| cell.total(brier)).sum();
    let observed = (squared_error - Fit::from_cells(cells).squared_error()) / total_mass(cells);
    let mut total = 0.0;
    let mut as_large = 0;
    redraw(cells, draws, seed, |_, mcb| {
        total += mcb;
        // Ties are common with few distinct forecasts, and rounding must not break them.
        as_large += u32::from(mcb >= observed - 1e-12);
    });
    let p = f64::from(as_large + 1) / (draws + 1) as f64;
    ChanceTest { draws, mean_mcb: total / draws as f64, p }
}

/// How the number of one cell's events is drawn.
enum Lottery {
    /// Each event happens if 53 random bits are below the threshold.
    Singly {
        count: u32,
        threshold: u64,
    },
    Together(Box<Binomial>),
}

impl Lottery {
    fn new(cell: &Cell) -> Self {
        if cell.count > BINOMIAL_COST as f64
            && let Ok(binomial) = Binomial::new(cell.count as u64, cell.value)
        {
            return Self::Together(Box::new(binomial));
        }
        let threshold = (cell.value * (1u64 << 53) as f64) as u64;
        Self::Singly { count: cell.count as u32, threshold }
    }
}

#[inline(never)]
fn draw_events(lotteries: &[Lottery], random: &mut Xoshiro256PlusPlus, events: &mut [u32]) {
    for (lottery, happened) in lotteries.iter().zip(events) {
        let mut happens = |threshold: u64| u32::from(random.next_u64() >> 11 < threshold);
        *happened = match *lottery {
            // A model's forecasts nearly all differ, and those need no loop.
            Lottery::Singly { count: 1, threshold } => happens(threshold),
            Lottery::Singly { count, threshold } => (0..count).map(|_| happens(threshold)).sum(),
            Lottery::Together(ref binomial) => binomial.sample(random) as u32,
        };
    }
}
