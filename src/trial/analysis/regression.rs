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

impl Regression {
    /// Nothing if there are too few rows, or the covariates give the arm away.
    pub fn fit(outcome: &[f64], is_treated: &[bool], covariates: &[Vec<f64>]) -> Option<Self> {
        let n = outcome.len();
        if n < 3 {
            return None;
        }
        // Centring stands in for the intercept, and keeps a large offset from costing digits.
        let centred = |values: DVector<f64>| values.add_scalar(-values.mean());
        let mut basis = DMatrix::from_element(n, 1, (n as f64).sqrt().recip());
        // Projecting twice restores what rounding takes from Gram–Schmidt.
        let remainder = |basis: &DMatrix<f64>, column: &DVector<f64>| {
            (0..2).fold(column.clone(), |rest, _| &rest - basis * basis.tr_mul(&rest))
        };
        let own_part = |basis: &DMatrix<f64>, column: DVector<f64>| {
            let rest = remainder(basis, &centred(column.clone()));
            (rest.norm() > (DEPENDENT * centred(column.clone()).norm()).max(1e-14 * column.norm()))
                .then_some(rest)
        };
        let mut dropped = Vec::new();
        for (place, covariate) in covariates.iter().enumerate() {
            let Some(own) = own_part(&basis, DVector::from_column_slice(covariate)) else {
                dropped.push(place);
                continue;
            };
            let end = basis.ncols();
            basis = basis.insert_column(end, 0.0);
            basis.set_column(end, &own.normalize());
        }
        // The arm's coefficient is that of its own part alone (Frisch, Waugh and Lovell).
        let arm = own_part(
            &basis,
            DVector::from_iterator(n, is_treated.iter().map(|&is| f64::from(is))),
        )?;
        let (rest, size) =
            (remainder(&basis, &centred(DVector::from_column_slice(outcome))), arm.norm_squared());
        let (difference, freedom) = (
            arm.dot(&rest) / size,
            n.checked_sub(basis.ncols() + 1).filter(|&left| left > 0)? as f64,
        );
        let residuals = rest - &arm * difference;
        let robust_term = |row: usize| {
            let leverage = basis.row(row).norm_squared() + arm[row].powi(2) / size;
            (leverage < 1.0 - DEPENDENT)
                .then(|| (arm[row] / size * residuals[row] / (1.0 - leverage)).powi(2))
        };
        let robust = (0..n)
            .map(robust_term)
            .sum::<Option<f64>>()
            .and_then(|variance| Estimate::new(n, difference, variance.sqrt(), freedom));
        let classical = Estimate::new(
            n,
            difference,
            (residuals.norm_squared() / freedom / size).sqrt(),
            freedom,
        )?;
        Some(Self { classical, robust, dropped })
    }
}

impl Estimate {
    pub fn welch(treated: Mean, other: Mean) -> Option<Self> {
        let [a, b] = [treated, other].map(|arm| Some(arm.sd?.powi(2) / arm.n as f64));
        let (a, b) = (a?, b?);
        let freedom =
            (a + b).powi(2) / (a * a / (treated.n - 1) as f64 + b * b / (other.n - 1) as f64);
        // With no spread in either arm the degrees of freedom are undefined, and no longer matter.
        Self::new(
            treated.n + other.n,
            treated.mean? - other.mean?,
            (a + b).sqrt(),
            if freedom.is_nan() { 1.0 } else { freedom },
        )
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
    pub fn of(values: impl IntoIterator<Item = f64>) -> Self {
        let values: Vec<_> = values.into_iter().collect();
        let (n, count) = (values.len(), values.len() as f64);
        let mean = (n > 0).then(|| values.iter().sum::<f64>() / count);
        let sd = mean.filter(|_| n > 1).map(|mean| {
            (values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt()
        });
        let mean_interval = mean.zip(sd).and_then(|(mean, sd)| {
            Interval::around(mean, t_quantile(count - 1.0) * sd / count.sqrt())
        });
        Self { n, mean, mean_interval, sd }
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
