//! The logistic fit of outcomes on the log-odds of the forecasts.

use rayon::prelude::*;

use super::{Observation, tally::Cell, uncertainty::Moments};

/// The fitted line. A calibrated forecaster has intercept 0 and slope 1.
pub struct Line {
    pub intercept: f64,
    pub slope: f64,
    /// The rows of the inverse of the information matrix.
    inverse: [[f64; 2]; 2],
}

impl Line {
    /// Gives nothing when the forecasts split the outcomes perfectly, as no finite line fits best.
    pub fn fit(mut cells: Vec<Cell>) -> Option<Self> {
        cells.retain(|cell| cell.value > 0.0 && cell.value < 1.0);
        let first = |has: fn(&Cell) -> bool| cells.iter().position(has);
        let last = |has: fn(&Cell) -> bool| cells.iter().rposition(has);
        let event = |c: &Cell| c.happened > 0;
        let non_event = |c: &Cell| c.missed() > 0;
        if last(non_event)? <= first(event)? || last(event)? <= first(non_event)? {
            return None;
        }
        let to_log_odds = |cell: &mut Cell| cell.value = (cell.value / (1.0 - cell.value)).ln();
        cells.par_chunks_mut(CHUNK).for_each(|chunk| chunk.iter_mut().for_each(to_log_odds));
        // Starting at perfect calibration is quickest, and starting flat is safest.
        newton(&cells, [0.0, 1.0]).or_else(|| newton(&cells, [0.0, 0.0]))
    }

    /// One observation's part in the gradient, for errors that allow for clusters.
    pub fn gradient(&self, observation: Observation) -> [f64; 2] {
        if observation.forecast().is_certain() {
            return [0.0; 2];
        }
        let x = observation.forecast().log_odds();
        let residual = f64::from(observation.happened()) - expit(self.intercept + self.slope * x);
        [residual, residual * x]
    }

    /// Standard errors of the intercept and the slope: the model's own, counting `copies` rows as
    /// one outcome, or the sandwich estimate from the clusters' gradients where that is larger.
    pub fn errors(&self, copies: f64, gradients: Option<&Moments<2>>) -> [f64; 2] {
        [0, 1].map(|term| {
            let clustered = gradients.map_or(0.0, |gradients| {
                let clusters = gradients.clusters as f64;
                gradients.sum_of_squares(self.inverse[term]) * clusters / (clusters - 2.0).max(1.0)
            });
            (self.inverse[term][term] * copies).max(clustered).sqrt()
        })
    }
}

/// Sums are taken over fixed chunks, so that they do not depend on the number of threads.
const CHUNK: usize = 1 << 16;

fn newton(cells: &[Cell], mut at: [f64; 2]) -> Option<Line> {
    let mut here = derivatives(cells, at);
    for _ in 0..100 {
        let [g0, g1, h00, h01, h11] = here;
        let determinant = Some(h00 * h11 - h01 * h01).filter(|&d| d > 0.0)?;
        let inverse = [[h11, -h01], [-h01, h00]].map(|row| row.map(|cell| cell / determinant));
        let step = inverse.map(|row| row[0] * g0 + row[1] * g1);
        let moved = |share: f64| [at[0] + share * step[0], at[1] + share * step[1]];
        if step[0].abs().max(step[1].abs()) < 1e-7 {
            let [intercept, slope] = moved(1.0);
            return Some(Line { intercept, slope, inverse });
        }
        // A step that lands on a steep downhill has overshot the peak, and is halved.
        let climb = |d: &[f64; 5]| d[0] * step[0] + d[1] * step[1];
        let mut tries = (0..30)
            .map(|halvings| moved(0.5f64.powi(halvings)))
            .map(|to| (to, derivatives(cells, to)));
        (at, here) = tries.find(|(_, there)| climb(there) > -0.5 * climb(&here))?;
    }
    None
}

/// The gradient of the log-likelihood, then the three distinct terms of the information matrix.
fn derivatives(cells: &[Cell], [intercept, slope]: [f64; 2]) -> [f64; 5] {
    let add = |sum: [f64; 5], terms: [f64; 5]| std::array::from_fn(|i| sum[i] + terms[i]);
    let terms = |cell: &Cell| {
        let x = cell.value;
        let count = f64::from(cell.count);
        let fitted = expit(intercept + slope * x);
        let residual = f64::from(cell.happened) - count * fitted;
        let weight = count * fitted * (1.0 - fitted);
        [residual, residual * x, weight, weight * x, weight * x * x]
    };
    let chunks: Vec<_> =
        cells.par_chunks(CHUNK).map(|c| c.iter().map(terms).fold([0.0; 5], add)).collect();
    chunks.into_iter().fold([0.0; 5], add)
}

fn expit(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
