//! The logistic fit of outcomes on the log-odds of the forecasts.
//!
//! The method is that of Cox (1958), "Two further applications of a model for binary regression".

use rayon::prelude::*;

use super::{
    newton::{Derivatives, Peak, climb, expit, sum_over},
    tally::{Cell, Counted, add_up, cells},
    uncertainty::Moments,
};

/// More forecasts than this are fitted through a few that stand in for them.
const MOST_FITTED_DIRECTLY: usize = 5000;
/// The odds of the forecasts that one pair stands in for differ by at most this share.
const WIDEST_GROUP: f64 = 0.06;
/// Up to this slope, their peak is nearer the real one than the climb's own tolerance.
const STEEPEST_STAND_IN: f64 = 3.0;

/// The fitted line. A calibrated forecaster has intercept 0 and slope 1.
pub struct LogisticFit(pub Peak);

impl LogisticFit {
    /// Returns `None` when the forecasts split the outcomes perfectly, as no finite line fits best.
    pub fn fit<C: Counted>(list: &[C]) -> Option<Self> {
        let list = &list[..list.partition_point(|cell| cell.value() < 1.0)];
        let list = &list[list.partition_point(|cell| cell.value() == 0.0)..];
        let least = |has: fn(&&C) -> bool| Some(list.iter().find(has)?.value());
        let greatest = |has: fn(&&C) -> bool| Some(list.iter().rfind(has)?.value());
        let event = |cell: &&C| cell.events() > 0.0;
        let non_event = |cell: &&C| cell.non_events() > 0.0;
        if greatest(non_event)? <= least(event)? || greatest(event)? <= least(non_event)? {
            return None;
        }
        if list.len() > MOST_FITTED_DIRECTLY
            && let Some(peak) = peak_of(stand_ins(list))
            && peak.slope.abs() <= STEEPEST_STAND_IN
        {
            return Some(Self(peak));
        }
        peak_of(cells(list)).map(Self)
    }

    /// One observation's part in the gradient, for errors that allow for clusters.
    #[inline]
    pub fn gradient(&self, log_odds: f64, happened: bool) -> [f64; 2] {
        // A forecast of 0 or 1 has no part in the fit.
        if log_odds.is_infinite() {
            return [0.0; 2];
        }
        let residual = f64::from(happened) - expit(self.0.intercept + self.0.slope * log_odds);
        [residual, residual * log_odds]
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

fn log_odds(chance: f64) -> f64 {
    (chance / (1.0 - chance)).ln()
}

fn peak_of(mut cells: Vec<Cell>) -> Option<Peak> {
    for cell in &mut cells {
        cell.value = log_odds(cell.value);
    }
    let derivatives = |at| {
        sum_over(&cells, |cell| Derivatives::logistic(cell.value, cell.count, cell.happened, at))
    };
    // Starting at perfect calibration is quickest, and starting flat is safest.
    climb([0.0, 1.0], derivatives).or_else(|| climb([0.0, 0.0], derivatives))
}

/// Two cells for the events in each narrow group of forecasts, and two for the non-events.
fn stand_ins<C: Counted>(mut list: &[C]) -> Vec<Cell> {
    // A longer list can afford narrower groups.
    let factor = 1.0 + WIDEST_GROUP.min(6.0 / (list.len() as f64).sqrt());
    let mut groups = Vec::new();
    while let Some(first) = list.first().map(|cell| cell.value()) {
        let odds = factor * first / (1.0 - first);
        let last = first.max(odds / (1.0 + odds));
        let group;
        (group, list) = list.split_at(list.partition_point(|cell| cell.value() <= last));
        groups.push(group);
    }
    let of_group = |group: &[C]| {
        let first = group[0].value();
        let span = group[group.len() - 1].value() - first;
        // Each forecast's place in the group runs from 0 to 1.
        let scale = span.max(f64::MIN_POSITIVE).recip();
        let sums: [f64; 8] = add_up(group, |cell| {
            let place = (cell.value() - first) * scale;
            let powers = [1.0, place, place * place, place * place * place];
            let masses = [cell.non_events(), cell.events()];
            std::array::from_fn(|sum| masses[sum / 4] * powers[sum % 4])
        });
        let mut cells = Vec::new();
        for (&sums, outcome) in sums.as_chunks().0.iter().zip([0.0, 1.0]) {
            for (place, count) in two_points(sums).into_iter().flatten() {
                cells.push(Cell { value: first + place * span, count, happened: outcome * count });
            }
        }
        cells
    };
    groups.into_par_iter().with_min_len(64).flat_map_iter(of_group).collect()
}

/// Two places and their masses that have these sums of the powers 0 to 3. This is Gaussian
/// quadrature, whose error for a smooth function shrinks with the fourth power of the group's span.
fn two_points([mass, first, second, third]: [f64; 4]) -> Option<[(f64, f64); 2]> {
    if mass <= 0.0 {
        return None;
    }
    let mean = first / mass;
    let variance = second / mass - mean * mean;
    if variance < 1e-9 {
        return Some([(mean, mass / 2.0); 2]);
    }
    let lean = (third / mass - 3.0 * mean * variance - mean.powi(3)) / (2.0 * variance);
    let reach = (variance + lean * lean).sqrt();
    Some([-1.0, 1.0].map(|side| {
        ((mean + lean + side * reach).clamp(0.0, 1.0), mass * (1.0 - side * lean / reach) / 2.0)
    }))
}

/// The clusters' sum of squares along `direction`, allowing for the two terms that were fitted.
fn scatter(gradients: &Moments<2>, direction: [f64; 2]) -> f64 {
    let clusters = gradients.clusters as f64;
    gradients.sum_of_squares(direction) * clusters / (clusters - 2.0).max(1.0)
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};

    use super::*;
    use crate::{probability::Probability, scoring::Observation};

    #[test]
    fn the_fit_through_stand_ins_is_the_fit_on_every_forecast() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for (slope, centre, reach, steps) in [
            (1.0, 0.0, 4.0, 1e15),
            (2.8, 0.0, 2.0, 1e15),
            (0.2, -6.0, 30.0, 1e300),
            (0.7, 0.0, 3.0, 100.0),
            (8.0, 0.0, 1.0, 1e15),
        ] {
            let key = |_| {
                let x: f64 = centre + reach * random.random_range(-1.0..1.0);
                let said = Probability::saturating((expit(x) * steps).round() / steps);
                Observation::new(said, random.random_bool(expit(0.3 + slope * x))).key
            };
            let mut keys: Vec<_> = (0..MOST_FITTED_DIRECTLY + 1000).map(key).collect();
            keys.sort_unstable();
            let LogisticFit(found) = LogisticFit::fit(&keys).unwrap();
            let wanted = peak_of(cells(&keys)).unwrap();
            let gaps = [found.slope - wanted.slope, found.intercept - wanted.intercept];
            assert!(gaps.iter().all(|gap| gap.abs() < 1e-7), "{slope}: {gaps:?}");
            assert!((found.inverse[1][1] / wanted.inverse[1][1] - 1.0).abs() < 1e-6);
        }
    }
}
