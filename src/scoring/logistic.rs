//! The logistic fit of outcomes on the log-odds of the forecasts.
//!
//! The method is that of Cox (1958), "Two further applications of a model for binary regression".

use rayon::prelude::*;

use super::{
    Observation,
    newton::{Derivatives, Peak, climb, expit, sum_over},
    tally::{Cell, Mass},
    uncertainty::Moments,
};

/// The fitted line. A calibrated forecaster has intercept 0 and slope 1.
pub struct LogisticFit(pub Peak);

impl LogisticFit {
    /// Returns `None` when the forecasts split the outcomes perfectly, as no finite line fits best.
    pub fn fit<M: Mass>(mut cells: Vec<Cell<M>>) -> Option<Self> {
        cells.retain(|cell| cell.value > 0.0 && cell.value < 1.0);
        let first = |has: fn(&Cell<M>) -> bool| cells.iter().position(has);
        let last = |has: fn(&Cell<M>) -> bool| cells.iter().rposition(has);
        let event = |cell: &Cell<M>| cell.events() > 0.0;
        let non_event = |cell: &Cell<M>| cell.non_events() > 0.0;
        if last(non_event)? <= first(event)? || last(event)? <= first(non_event)? {
            return None;
        }
        cells.par_iter_mut().with_min_len(1 << 16).for_each(|cell| {
            cell.value = (cell.value / (1.0 - cell.value)).ln();
        });
        let derivatives = |at| {
            sum_over(&cells, |cell| {
                Derivatives::logistic(cell.value, cell.all(), cell.events(), at)
            })
        };
        // Starting at perfect calibration is quickest, and starting flat is safest.
        climb([0.0, 1.0], derivatives).or_else(|| climb([0.0, 0.0], derivatives)).map(Self)
    }

    /// One observation's part in the gradient, for errors that allow for clusters.
    pub fn gradient(&self, observation: Observation) -> [f64; 2] {
        if observation.forecast().is_certain() {
            return [0.0; 2];
        }
        let x = observation.forecast().log_odds();
        let fitted = expit(self.0.intercept + self.0.slope * x);
        let residual = f64::from(observation.happened()) - fitted;
        [residual, residual * x]
    }

    /// Standard errors of the intercept and the slope: the model's own, counting `copies` rows as
    /// one outcome, or the sandwich estimate from the clusters' gradients where that is larger.
    pub fn errors(&self, copies: f64, gradients: Option<&Moments<2>>) -> [f64; 2] {
        let inverse = self.0.inverse;
        [0, 1].map(|term| {
            let clustered = gradients.map_or(0.0, |gradients| scatter(gradients, inverse[term]));
            (inverse[term][term] * copies).max(clustered).sqrt()
        })
    }

    /// The least error of the slope that a verdict may rest on: the model's own, widened as much as
    /// the clusters widen the error of the number of events.
    ///
    /// The sandwich alone is too small until a cluster of rare events has come true at each end of
    /// the scale. It then calls a calibrated forecaster faulty several times too often.
    pub fn least_slope_error(&self, gradients: &Moments<2>) -> f64 {
        let [[of_intercept, cross], [_, of_slope]] = self.0.inverse;
        let expected = of_slope / (of_intercept * of_slope - cross * cross);
        let seen = scatter(gradients, [1.0, 0.0]);
        (of_slope * seen / expected).sqrt()
    }
}

/// The clusters' sum of squares along `direction`, allowing for the two terms that were fitted.
fn scatter(gradients: &Moments<2>, direction: [f64; 2]) -> f64 {
    let clusters = gradients.clusters as f64;
    gradients.sum_of_squares(direction) * clusters / (clusters - 2.0).max(1.0)
}
