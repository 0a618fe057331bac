//! Climbing to the peak of a log-likelihood in an intercept and a slope.

use rayon::prelude::*;

/// The gradient of the log-likelihood, and the information matrix.
#[derive(Clone, Copy, Default)]
pub struct Derivatives {
    pub by_intercept: f64,
    pub by_slope: f64,
    pub information_intercept: f64,
    pub information_cross: f64,
    pub information_slope: f64,
}

pub struct Peak {
    pub intercept: f64,
    pub slope: f64,
    /// The rows of the inverse of the information matrix.
    pub inverse: [[f64; 2]; 2],
}

/// Newton's method from `at`, an intercept and a slope. Returns `None` if it finds no peak.
pub fn climb(mut at: [f64; 2], derivatives: impl Fn([f64; 2]) -> Derivatives) -> Option<Peak> {
    let mut here = derivatives(at);
    for _ in 0..100 {
        let inverse = here.inverse_information()?;
        let step = inverse.map(|row| here.along(row));
        let moved = |share: f64| [at[0] + share * step[0], at[1] + share * step[1]];
        if step[0].abs().max(step[1].abs()) < 1e-7 {
            let [intercept, slope] = moved(1.0);
            return Some(Peak { intercept, slope, inverse });
        }
        // A step that lands on a steep downhill has overshot the peak, and is halved.
        let (to, there) = (0..30).find_map(|halvings| {
            let to = moved(0.5f64.powi(halvings));
            let there = derivatives(to);
            (there.along(step) > -0.5 * here.along(step)).then_some((to, there))
        })?;
        at = to;
        here = there;
    }
    None
}

pub fn expit(x: f64) -> f64 {
    1.0 / (1.0 + (-x).exp())
}

impl Derivatives {
    /// The part of `count` forecasts with log-odds `x`, of which `happened` did, in a logistic fit.
    pub fn logistic(x: f64, count: f64, happened: f64, [intercept, slope]: [f64; 2]) -> Self {
        let fitted = expit(intercept + slope * x);
        let residual = happened - count * fitted;
        let weight = count * fitted * (1.0 - fitted);
        Self {
            by_intercept: residual,
            by_slope: residual * x,
            information_intercept: weight,
            information_cross: weight * x,
            information_slope: weight * x * x,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            by_intercept: self.by_intercept + other.by_intercept,
            by_slope: self.by_slope + other.by_slope,
            information_intercept: self.information_intercept + other.information_intercept,
            information_cross: self.information_cross + other.information_cross,
            information_slope: self.information_slope + other.information_slope,
        }
    }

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
}

/// Adds up the parts of `rows`, over fixed chunks so that the sum is the same on any number of threads.
pub fn sum_over<Row: Sync>(rows: &[Row], part: impl Fn(&Row) -> Derivatives + Sync) -> Derivatives {
    const CHUNK: usize = 1 << 16;
    let of_chunk =
        |chunk: &[Row]| chunk.iter().map(&part).fold(Derivatives::default(), Derivatives::plus);
    if rows.len() <= CHUNK {
        return of_chunk(rows);
    }
    let chunks: Vec<_> = rows.par_chunks(CHUNK).map(of_chunk).collect();
    chunks.into_iter().fold(Derivatives::default(), Derivatives::plus)
}
