//! Scoring forecasts that give quantiles of a number.
//!
//! The weighted interval score and its parts are those of Bracher, Ray, Gneiting and Reich (2021),
//! "Evaluating epidemic forecasts in an interval format", as scoringutils computes them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Footing, Scored,
    footing::{count_forecasts, count_questions},
    stakes::{Answer, Pinball, Stakes},
    uncertainty::{Moments, VALUE},
};
use crate::probability::Interval;

/// Levels are told apart to this many parts in one, which undoes the rounding in 1 − 0.975.
const GRAIN: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Quantile {
    pub level: f64,
    pub value: f64,
}

/// One scored forecast.
#[derive(Clone)]
pub struct QuantileRow {
    pub footing: Footing,
    /// In rising order, and never empty.
    pub quantiles: Vec<Quantile>,
    pub answer: f64,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct QuantileScores {
    pub n: usize,
    pub questions: usize,
    /// The weighted interval score: twice the mean pinball loss, in the forecasts' unit.
    pub wis: Option<f64>,
    /// The part of `wis` that is width. The three parts need levels that pair up around 0.5.
    pub dispersion: Option<f64>,
    /// The part that comes from forecasts that were too high.
    pub overprediction: Option<f64>,
    /// The part that comes from forecasts that were too low.
    pub underprediction: Option<f64>,
    /// The mean distance from the median to the answer, if every forecast has a median.
    pub ae_median: Option<f64>,
    /// How often each central range held the answer, from the narrowest.
    pub coverage: Vec<Coverage>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Coverage {
    pub level: f64,
    pub n: usize,
    pub rate: Option<f64>,
    pub rate_interval: Option<Interval>,
}

#[derive(Default)]
struct WisParts {
    dispersion: f64,
    overprediction: f64,
    underprediction: f64,
}

impl Quantile {
    /// A whole number that is the same for levels that differ only by rounding.
    pub fn key(level: f64) -> u64 {
        (level * GRAIN).round() as u64
    }
}

impl Scored for QuantileRow {
    fn footing(&self) -> Footing {
        self.footing
    }

    fn footing_mut(&mut self) -> &mut Footing {
        &mut self.footing
    }
}

impl QuantileRow {
    pub fn answer(&self) -> Answer {
        let factor = 2.0 / self.quantiles.len() as f64;
        let part = |&Quantile { level, value }: &Quantile| Pinball { level, value, factor };
        Answer {
            footing: self.footing,
            stakes: Stakes::Number(self.quantiles.iter().map(part).collect()),
            outcome: self.answer,
        }
    }

    pub fn levels(&self) -> impl Iterator<Item = u64> {
        self.quantiles.iter().map(|quantile| Quantile::key(quantile.level))
    }

    fn value_at(&self, level: f64) -> Option<f64> {
        let key = |quantile: &Quantile| Quantile::key(quantile.level);
        let place = self.quantiles.binary_search_by_key(&Quantile::key(level), key).ok()?;
        Some(self.quantiles[place].value)
    }

    /// Whether the central range with this much in each tail held the answer, if there is one.
    fn covers(&self, tail: f64) -> Option<bool> {
        Some((self.value_at(tail)?..=self.value_at(1.0 - tail)?).contains(&self.answer))
    }

    /// Returns `None` unless each level has its opposite.
    fn parts(&self) -> Option<WisParts> {
        let factor = 2.0 / self.quantiles.len() as f64;
        let mut parts = WisParts::default();
        for &Quantile { level, value } in &self.quantiles {
            let opposite = self.value_at(1.0 - level)?;
            let too_high = (value - self.answer).max(0.0);
            let too_low = (self.answer - value).max(0.0);
            if Quantile::key(level) == Quantile::key(0.5) {
                parts.overprediction += factor * too_high / 2.0;
                parts.underprediction += factor * too_low / 2.0;
            } else if level < 0.5 {
                parts.dispersion += factor * level * (opposite - value);
                parts.overprediction += factor * too_high;
            } else {
                parts.underprediction += factor * too_low;
            }
        }
        Some(parts)
    }
}

impl QuantileScores {
    pub fn from_rows(rows: &[&QuantileRow]) -> Self {
        // A mean is undefined if any forecast lacks its value.
        let mean = |value: fn(&QuantileRow) -> Option<f64>| {
            Moments::over(rows, |row| value(row).unwrap_or(f64::NAN)).mean(VALUE)
        };
        Self {
            n: count_forecasts(rows.iter().copied()),
            questions: count_questions(rows),
            wis: mean(|row| Some(row.answer().loss())),
            dispersion: mean(|row| Some(row.parts()?.dispersion)),
            overprediction: mean(|row| Some(row.parts()?.overprediction)),
            underprediction: mean(|row| Some(row.parts()?.underprediction)),
            ae_median: mean(|row| Some((row.value_at(0.5)? - row.answer).abs())),
            coverage: coverage(rows),
        }
    }
}

fn coverage(rows: &[&QuantileRow]) -> Vec<Coverage> {
    let mut by_tail = BTreeMap::<u64, Vec<_>>::new();
    for &row in rows {
        for Quantile { level, .. } in &row.quantiles {
            if Quantile::key(*level) < Quantile::key(0.5) && row.covers(*level).is_some() {
                by_tail.entry(Quantile::key(*level)).or_default().push(row);
            }
        }
    }
    let mut coverage = Vec::new();
    for (key, rows) in by_tail.into_iter().rev() {
        let hits =
            Moments::over(&rows, |row| f64::from(row.covers(key as f64 / GRAIN) == Some(true)));
        coverage.push(Coverage {
            level: (GRAIN - 2.0 * key as f64) / GRAIN,
            n: rows.len(),
            rate: hits.mean(VALUE),
            rate_interval: hits.bounded_interval(VALUE),
        });
    }
    coverage
}
