//! The logistic fit of outcomes on the log-odds of the forecasts.
//!
//! The method is that of Cox (1958), "Two further applications of a model for binary regression".

use rayon::prelude::*;

use super::{Observation, tally::Cell, uncertainty::Moments};

/// The fitted line. A calibrated forecaster has intercept 0 and slope 1.
pub struct LogisticFit {
    pub intercept: f64,
    pub slope: f64,
    /// The rows of the inverse of the information matrix.
    inverse: [[f64; 2]; 2],
}

impl LogisticFit {
    /// Returns `None` when the forecasts split the outcomes perfectly, as no finite line fits best.
    pub fn fit(mut cells: Vec<Cell>) -> Option<Self> {
        cells.retain(|cell| cell.value > 0.0 && cell.value < 1.0);
        let first = |has: fn(&Cell) -> bool| cells.iter().position(has);
        let last = |has: fn(&Cell) -> bool| cells.iter().rposition(has);
        let event = |c: &Cell| c.happened > 0;
        let non_event = |c: &Cell| c.missed() > 0;
        if last(non_event)? <= first(event)? || last(event)? <= first(non_event)? {
            return None;
        }
        cells.par_chunks_mut(CHUNK).for_each(|chunk| {
            for cell in chunk {
                cell.value = (cell.value / (1.0 - cell.value)).ln();
            }
        });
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

/// The gradient of the log-likelihood, and the information matrix.
#[derive(Clone, Copy, Default)]
struct Derivatives {
    by_intercept: f64,
    by_slope: f64,
    information_intercept: f64,
    information_cross: f64,
    information_slope: f64,
}

/// Climbs to the peak of the likelihood from `at`, an intercept and a slope.
fn newton(cells: &[Cell], mut at: [f64; 2]) -> Option<LogisticFit> {
    let mut here = derivatives(cells, at);
    for _ in 0..100 {
        let inverse = here.inverse_information()?;
        let step = inverse.map(|row| here.along(row));
        let moved = |share: f64| [at[0] + share * step[0], at[1] + share * step[1]];
        if step[0].abs().max(step[1].abs()) < 1e-7 {
            let [intercept, slope] = moved(1.0);
            return Some(LogisticFit { intercept, slope, inverse });
        }
        // A step that lands on a steep downhill has overshot the peak, and is halved.
        let (to, there) = (0..30).find_map(|halvings| {
            let to = moved(0.5f64.powi(halvings));
            let there = derivatives(cells, to);
            (there.along(step) > -0.5 * here.along(step)).then_some((to, there))
        })?;
        at = to;
        here = there;
    }
    None
}

impl Derivatives {
    /// How fast the log-likelihood climbs in a direction.
    fn along(&self, direction: [f64; 2]) -> f64 {
        direction[0] * self.by_intercept + direction[1] * self.by_slope
    }

    fn inverse_information(&self) -> Option<[[f64; 2]; 2]> {
        let cross = self.information_cross;
        let determinant = self.information_intercept * self.information_slope - cross * cross;
        let adjugate = [[self.information_slope, -cross], [-cross, self.information_intercept]];
        (determinant > 0.0).then(|| adjugate.map(|row| row.map(|cell| cell / determinant)))
    }

    fn plus(self, other: Self) -> Self {
        Self {
            by_intercept: self.by_intercept + other.by_intercept,
            by_slope: self.by_slope + other.by_slope,
            information_intercept: self.information_intercept + other.information_intercept,
            information_cross: self.information_cross + other.information_cross,
            information_slope: self.information_slope + other.information_slope,
        }
    }
}

/// The gradient of the log-likelihood, then the three distinct terms of the information matrix.
fn derivatives(cells: &[Cell], [intercept, slope]: [f64; 2]) -> Derivatives {
    let of_cell = |cell: &Cell| {
        let x = cell.value;
        let count = f64::from(cell.count);
        let fitted = expit(intercept + slope * x);
        let residual = f64::from(cell.happened) - count * fitted;
        let weight = count * fitted * (1.0 - fitted);
        Derivatives {
            by_intercept: residual,
            by_slope: residual * x,
            information_intercept: weight,
            information_cross: weight * x,
            information_slope: weight * x * x,
        }
    };
    let of_chunk =
        |chunk: &[Cell]| chunk.iter().map(of_cell).fold(Derivatives::default(), Derivatives::plus);
    let chunks: Vec<_> = cells.par_chunks(CHUNK).map(of_chunk).collect();
    chunks.into_iter().fold(Derivatives::default(), Derivatives::plus)
}

fn expit(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}
