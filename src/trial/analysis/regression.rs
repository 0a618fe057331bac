//! The difference between two arms: adjusted by least squares, or plain by Welch's method.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::{probability::Interval, scoring::uncertainty::t_quantile};

/// A column is taken as a mix of earlier ones when less than this share of its length is its own.
const DEPENDENT: f64 = 1e-9;

/// The treated arm minus the other, with its 95% interval and two-sided p.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub n: usize,
    pub difference: f64,
    pub se: f64,
    pub low: f64,
    pub high: f64,
    pub p: f64,
}

pub struct Regression {
    pub classical: Estimate,
    /// With HC3 errors, unless someone's outcome is fitted exactly whatever it is.
    pub robust: Option<Estimate>,
    /// The places of covariates that added nothing to those before them.
    pub dropped: Vec<usize>,
}

/// A mean, with its 95% interval from two values up.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Mean {
    pub n: usize,
    pub mean: Option<f64>,
    pub mean_interval: Option<Interval>,
    pub sd: Option<f64>,
}

/// Orthonormal columns that span the intercept and the covariates so far.
struct Basis(DMatrix<f64>);

impl Regression {
    /// Returns `None` if there are too few rows, or the covariates give the arm away.
    pub fn fit(outcome: &[f64], is_treated: &[bool], covariates: &[Vec<f64>]) -> Option<Self> {
        let n = outcome.len();
        if n < 3 {
            return None;
        }
        let mut basis = Basis(DMatrix::from_element(n, 1, (n as f64).sqrt().recip()));
        let mut dropped = Vec::new();
        for (place, covariate) in covariates.iter().enumerate() {
            match basis.own_part(&DVector::from_column_slice(covariate)) {
                Some(own) => basis = basis.with(&own),
                None => dropped.push(place),
            }
        }

        // The arm's coefficient is that of its own part alone (Frisch, Waugh and Lovell).
        let arm = DVector::from_iterator(n, is_treated.iter().map(|&is| f64::from(is)));
        let arm = basis.own_part(&arm)?;
        let size = arm.norm_squared();
        let unexplained = basis.remainder(&DVector::from_column_slice(outcome));
        let difference = arm.dot(&unexplained) / size;
        let residuals = unexplained - &arm * difference;
        let parameters = basis.0.ncols() + 1;
        if n <= parameters {
            return None;
        }
        let freedom = (n - parameters) as f64;

        let se = (residuals.norm_squared() / freedom / size).sqrt();
        let classical = Estimate::new(n, difference, se, freedom)?;
        let robust = hc3_error(&basis, &arm, &residuals)
            .and_then(|se| Estimate::new(n, difference, se, freedom));
        Some(Self { classical, robust, dropped })
    }
}

/// MacKinnon and White (1985). Returns `None` if some row is fitted exactly whatever its outcome.
fn hc3_error(basis: &Basis, arm: &DVector<f64>, residuals: &DVector<f64>) -> Option<f64> {
    let size = arm.norm_squared();
    let mut variance = 0.0;
    for row in 0..arm.len() {
        let leverage = basis.0.row(row).norm_squared() + arm[row].powi(2) / size;
        if leverage >= 1.0 - DEPENDENT {
            return None;
        }
        variance += (arm[row] / size * residuals[row] / (1.0 - leverage)).powi(2);
    }
    Some(variance.sqrt())
}

impl Basis {
    fn with(self, own_part: &DVector<f64>) -> Self {
        let end = self.0.ncols();
        let mut columns = self.0.insert_column(end, 0.0);
        columns.set_column(end, &own_part.normalize());
        Self(columns)
    }

    /// What the basis leaves of a column, unless that is only rounding.
    fn own_part(&self, column: &DVector<f64>) -> Option<DVector<f64>> {
        let rest = self.remainder(column);
        let rounding = (DEPENDENT * centred(column).norm()).max(1e-14 * column.norm());
        (rest.norm() > rounding).then_some(rest)
    }

    fn remainder(&self, column: &DVector<f64>) -> DVector<f64> {
        let mut rest = centred(column);
        // Projecting twice restores what rounding takes from Gram–Schmidt.
        for _ in 0..2 {
            rest = &rest - &self.0 * self.0.tr_mul(&rest);
        }
        rest
    }
}

/// Centring keeps a large offset from costing digits.
fn centred(values: &DVector<f64>) -> DVector<f64> {
    values.add_scalar(-values.mean())
}

impl Estimate {
    pub fn welch(treated: Mean, other: Mean) -> Option<Self> {
        let a = treated.sd?.powi(2) / treated.n as f64;
        let b = other.sd?.powi(2) / other.n as f64;
        let freedom =
            (a + b).powi(2) / (a * a / (treated.n - 1) as f64 + b * b / (other.n - 1) as f64);
        // With no spread in either arm the degrees of freedom are undefined, and no longer matter.
        let freedom = if freedom.is_nan() { 1.0 } else { freedom };
        Self::new(treated.n + other.n, treated.mean? - other.mean?, (a + b).sqrt(), freedom)
    }

    pub fn interval(self) -> Option<Interval> {
        Interval::checked(self.low, self.high)
    }

    /// The one-sided p for the treated arm being lower.
    pub fn p_lower(self) -> f64 {
        if self.difference < 0.0 { self.p / 2.0 } else { 1.0 - self.p / 2.0 }
    }

    /// With the arms exchanged.
    pub fn reversed(self) -> Self {
        Self {
            difference: 0.0 - self.difference,
            low: 0.0 - self.high,
            high: 0.0 - self.low,
            ..self
        }
    }

    fn new(n: usize, difference: f64, se: f64, freedom: f64) -> Option<Self> {
        let interval = Interval::around(difference, t_quantile(freedom) * se)?;
        let t = if difference == 0.0 { 0.0 } else { (difference / se).abs() };
        let p = 2.0 * StudentsT::new(0.0, 1.0, freedom).ok()?.sf(t);
        Some(Self { n, difference, se, low: interval.low(), high: interval.high(), p })
    }
}

impl Mean {
    pub fn new(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        let n = values.len();
        let count = n as f64;
        let mean = values.iter().sum::<f64>() / count;
        if n < 2 {
            return Self { n, mean: (n == 1).then_some(mean), mean_interval: None, sd: None };
        }
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let sd = (squares / (count - 1.0)).sqrt();
        let mean_interval = Interval::around(mean, t_quantile(count - 1.0) * sd / count.sqrt());
        Self { n, mean: Some(mean), mean_interval, sd: Some(sd) }
    }
}

/// A column of zeros and ones for each level but the first.
pub fn indicators<T: Ord + Copy>(values: &[T]) -> Vec<Vec<f64>> {
    let levels: std::collections::BTreeSet<_> = values.iter().copied().collect();
    levels
        .into_iter()
        .skip(1)
        .map(|level| values.iter().map(|&value| f64::from(value == level)).collect())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    const OUTCOME: [f64; 8] = [3.0, 5.0, 4.0, 9.0, 6.0, 8.0, 7.0, 13.0];
    const TREATED: [bool; 8] = [true, true, true, true, false, false, false, false];
    /// The difference, its error, the low end, p, and the HC3 error.
    const STATSMODELS: [f64; 5] = [-2.17721519, 0.99367492, -4.73153788, 0.07998834, 1.19788758];
    const BEFORE: [f64; 8] = [1.0, 3.0, 2.0, 5.0, 2.0, 2.0, 4.0, 6.0];

    #[test]
    fn the_fit_agrees_with_statsmodels_whatever_the_covariates_offset() {
        for offset in [0.0, 1e9] {
            let fit =
                Regression::fit(&OUTCOME, &TREATED, &[BEFORE.map(|value| value + offset).into()])
                    .unwrap();
            let Estimate { difference, se, low, p, .. } = fit.classical;
            for (got, want) in
                [difference, se, low, p, fit.robust.unwrap().se].into_iter().zip(STATSMODELS)
            {
                assert_near(got, want);
            }
        }
    }

    #[test]
    fn a_redundant_covariate_is_dropped_and_one_that_is_the_arm_is_refused() {
        let fit = Regression::fit(
            &OUTCOME,
            &TREATED,
            &[vec![0.1; 8], BEFORE.into(), BEFORE.map(|value| value * 3.0 + 1.0).into()],
        );
        assert_eq!(fit.unwrap().dropped, [0, 2]);
        assert!(Regression::fit(&OUTCOME, &TREATED, &indicators(&TREATED)).is_none());
        assert!(Regression::fit(&OUTCOME, &[true; 8], &[]).is_none());
    }
}
