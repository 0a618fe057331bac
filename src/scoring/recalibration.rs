//! Correcting a forecaster, and testing forwards whether that would have helped.
//!
//! The correction is the scaling of Platt (1999), and for choices the temperature of Guo, Pleiss,
//! Sun and Weinberger (2017). The penalty and the forward test are our own. The log loss that a
//! calibrated forecaster saves is the logarithm of a fair bet, so by Ville's inequality it reaches
//! ln 20 in at most one record in twenty.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    ChoiceRow, Observation, brier, choice_brier,
    newton::{Derivatives, climb, expit, sum_over},
};
use crate::probability::{Probability, number::to_figures};

/// The fit adds this times a² + (b − 1)² to the loss, which keeps a short record from moving far.
const PENALTY: f64 = 2.0;
/// A gain is claimed when the corrected forecasts made what happened this many times likelier.
const GAIN_FACTOR: f64 = 20.0;

/// q = σ(intercept + slope · logit p). For choices, q is in proportion to p to the power of the slope.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Correction {
    pub intercept: f64,
    pub slope: f64,
}

#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Recalibration {
    /// How many forecasts were used.
    pub n: usize,
    /// How many were exactly 0 or 1. They are left as they are, and out of every figure.
    pub certain_n: usize,
    /// Of the fit on all the forecasts. Choices have none.
    pub intercept: Option<f64>,
    /// Below 1 it makes forecasts less sure, and above 1 more so.
    pub slope: Option<f64>,
    pub brier_before: Option<f64>,
    /// With each forecast corrected by a fit on earlier questions alone.
    pub brier_after: Option<f64>,
    pub log_before: Option<f64>,
    pub log_after: Option<f64>,
    /// The log loss that the forward test saved in all.
    pub log_saved: f64,
    /// Whether that is at least ln 20, and so more than luck.
    pub gain: bool,
    /// A low and a high forecast that are usual in the record, as round numbers.
    #[serde(skip)]
    pub usual: [f64; 2],
    /// The least and the greatest forecast. Beyond them the correction is untested.
    #[serde(skip)]
    pub span: [f64; 2],
    /// Whether each outcome's rows came all together, which no real order of events would give.
    #[serde(skip)]
    pub is_sorted_by_outcome: bool,
    /// How many options the forecasts mostly have.
    #[serde(skip)]
    options: usize,
}

/// A forecast that a correction can be fitted to.
pub trait Correctable: Clone + Sync {
    const HAS_INTERCEPT: bool;

    /// Its chance of yes, or of its likeliest option.
    fn chance(&self) -> f64;

    fn options(&self) -> usize;

    /// The place of the outcome among the options.
    fn outcome(&self) -> usize;

    /// Whether it says 0 or 1 in a way that leaves its log loss the same under every correction.
    fn is_certain(&self) -> bool;

    /// Its Brier score and log loss once corrected.
    fn losses(&self, correction: Correction) -> (f64, f64);

    /// Its part in the fit.
    fn derivatives(&self, weight: f64, at: [f64; 2]) -> Derivatives;
}

impl Correction {
    pub const NONE: Self = Self { intercept: 0.0, slope: 1.0 };

    pub fn of_chance(self, forecast: Probability) -> Probability {
        if forecast.is_certain() {
            return forecast;
        }
        Probability::saturating(expit(self.intercept + self.slope * forecast.log_odds()))
    }

    pub fn of_choice(self, chances: &[Probability]) -> Vec<Probability> {
        // An option that was ruled out stays so, whatever the sign of the slope.
        let logs = chances.iter().map(|chance| match chance.get() {
            0.0 => f64::NEG_INFINITY,
            chance => self.slope * chance.ln(),
        });
        // Working from the largest keeps a steep slope from taking them all to 0.
        let largest = logs.clone().fold(f64::NEG_INFINITY, f64::max);
        let powers: Vec<_> = logs.map(|log| (log - largest).exp()).collect();
        let total: f64 = powers.iter().sum();
        powers.into_iter().map(|power| Probability::saturating(power / total)).collect()
    }

    /// The best correction for these weighted rows, found by starting from this one.
    fn refitted<Row: Correctable>(self, rows: &[(f64, Row)]) -> Self {
        let derivatives = |at: [f64; 2]| {
            let penalty = Derivatives {
                by_intercept: -2.0 * PENALTY * at[0],
                by_slope: -2.0 * PENALTY * (at[1] - 1.0),
                information_intercept: 2.0 * PENALTY,
                information_cross: 0.0,
                information_slope: 2.0 * PENALTY,
            };
            sum_over(rows, |(weight, row)| row.derivatives(*weight, at)).plus(penalty)
        };
        match climb([self.intercept, self.slope], derivatives) {
            Some(peak) => Self { intercept: peak.intercept, slope: peak.slope },
            None => self,
        }
    }
}

impl Recalibration {
    /// Each row comes after the turn of its question or cluster. Rows of one turn count as one.
    pub fn test_forwards<Row: Correctable>(mut rows: Vec<(u64, &Row)>) -> Self {
        let given = rows.len();
        rows.retain(|(_, row)| !row.is_certain());
        rows.sort_by_key(|&(turn, _)| turn);
        let mut result = Self { n: rows.len(), certain_n: given - rows.len(), ..Self::default() };
        if rows.is_empty() {
            return result;
        }

        // The fits pass over the rows many times, which is far quicker on copies that lie in order.
        let mut weighted = Vec::with_capacity(rows.len());
        // Where each turn's rows start, and where the last one's end.
        let mut starts = vec![0];
        for turn in rows.chunk_by(|a, b| a.0 == b.0) {
            let weight = 1.0 / turn.len() as f64;
            weighted.extend(turn.iter().map(|&(_, row)| (weight, row.clone())));
            starts.push(weighted.len());
        }
        let turns = starts.len() - 1;

        let mut correction = Correction::NONE;
        let mut before = LossTotals::default();
        let mut after = LossTotals::default();
        let mut seen = 0;
        while seen < turns {
            let next = (seen + (seen / 10).max(1)).min(turns);
            let coming = &weighted[starts[seen]..starts[next]];
            before.add(coming, Correction::NONE);
            after.add(coming, correction);
            correction = correction.refitted(&weighted[..starts[next]]);
            seen = next;
        }

        let mean = |total: f64| Some(total / turns as f64);
        let mut chances: Vec<_> = rows.iter().map(|(_, row)| row.chance()).collect();
        chances.sort_unstable_by(f64::total_cmp);
        result.usual = usual_chances(&chances);
        // The chances of choices are those of the likeliest options, and others run lower.
        let least = if Row::HAS_INTERCEPT { chances[0] } else { 0.0 };
        result.span = [least, chances[chances.len() - 1]];
        result.options = rows[rows.len() / 2].1.options();
        result.is_sorted_by_outcome = is_sorted_by_outcome(&rows);
        result.intercept = Row::HAS_INTERCEPT.then_some(correction.intercept);
        result.slope = Some(correction.slope);
        result.brier_before = mean(before.brier);
        result.brier_after = mean(after.brier);
        result.log_before = mean(before.log);
        result.log_after = mean(after.log);
        result.log_saved = before.log - after.log;
        result.gain = result.log_saved >= GAIN_FACTOR.ln();
        result
    }

    /// What to say in place of `said`. In a choice, the other options share the rest equally.
    pub fn example(&self, said: Probability) -> Probability {
        if self.intercept.is_some() {
            return self.correction().of_chance(said);
        }
        let rivals = self.options.max(2) - 1;
        let mut chances =
            vec![Probability::saturating(said.complement().get() / rivals as f64); rivals];
        chances.push(said);
        self.correction().of_choice(&chances)[rivals]
    }

    pub fn correction(&self) -> Correction {
        Correction { intercept: self.intercept.unwrap_or(0.0), slope: self.slope.unwrap_or(1.0) }
    }
}

/// Two runs of ten or more turns come by chance about once in 90,000 records, or less often.
fn is_sorted_by_outcome<Row: Correctable>(rows: &[(u64, &Row)]) -> bool {
    let mut seen = foldhash::HashSet::default();
    let mut long_runs = 0;
    for run in rows.chunk_by(|a, b| a.1.outcome() == b.1.outcome()) {
        if !seen.insert(run[0].1.outcome()) {
            return false;
        }
        if run.chunk_by(|a, b| a.0 == b.0).count() >= 10 {
            long_runs += 1;
        }
    }
    long_runs >= 2
}

/// The tenth and the ninetieth percentile of sorted chances, each rounded to one figure from its nearer end.
fn usual_chances(chances: &[f64]) -> [f64; 2] {
    let rounded = |chance: f64| {
        if chance < 0.5 {
            to_figures(chance.max(1e-6), 1)
        } else {
            1.0 - to_figures((1.0 - chance).max(1e-6), 1)
        }
    };
    [chances[chances.len() / 10], chances[chances.len() * 9 / 10]].map(rounded)
}

#[derive(Default)]
struct LossTotals {
    brier: f64,
    log: f64,
}

impl LossTotals {
    fn add<Row: Correctable>(&mut self, rows: &[(f64, Row)], correction: Correction) {
        for (weight, row) in rows {
            let (brier, log) = row.losses(correction);
            self.brier += weight * brier;
            self.log += weight * log;
        }
    }
}

impl Correctable for Observation {
    const HAS_INTERCEPT: bool = true;

    fn chance(&self) -> f64 {
        self.forecast().get()
    }

    fn options(&self) -> usize {
        2
    }

    fn outcome(&self) -> usize {
        usize::from(self.happened())
    }

    fn is_certain(&self) -> bool {
        self.forecast().is_certain()
    }

    fn losses(&self, correction: Correction) -> (f64, f64) {
        let log_odds = correction.intercept + correction.slope * self.forecast().log_odds();
        let against = if self.happened() { -log_odds } else { log_odds };
        // This is ln(1 + eˣ), in a form that stays finite for the surest forecast.
        let log = against.max(0.0) + (-against.abs()).exp().ln_1p();
        (brier(Probability::saturating(expit(log_odds)), self.happened()), log)
    }

    fn derivatives(&self, weight: f64, at: [f64; 2]) -> Derivatives {
        let happened = weight * f64::from(self.happened());
        Derivatives::logistic(self.forecast().log_odds(), weight, happened, at)
    }
}

impl Correctable for ChoiceRow {
    const HAS_INTERCEPT: bool = false;

    fn chance(&self) -> f64 {
        self.chances.iter().map(|chance| chance.get()).fold(0.0, f64::max)
    }

    fn options(&self) -> usize {
        self.chances.len()
    }

    fn outcome(&self) -> usize {
        self.happened
    }

    fn is_certain(&self) -> bool {
        self.chance() == 1.0 || self.chances[self.happened].get() == 0.0
    }

    fn losses(&self, correction: Correction) -> (f64, f64) {
        let chances = correction.of_choice(&self.chances);
        let given = chances[self.happened].get().max(f64::MIN_POSITIVE);
        (choice_brier(&chances, self.happened), -given.ln())
    }

    fn derivatives(&self, weight: f64, [_, slope]: [f64; 2]) -> Derivatives {
        let corrected = Correction { intercept: 0.0, slope }.of_choice(&self.chances);
        let mut mean = 0.0;
        let mut mean_square = 0.0;
        for (chance, corrected) in self.chances.iter().zip(corrected) {
            if chance.get() == 0.0 {
                continue;
            }
            let log = chance.get().ln();
            mean += corrected.get() * log;
            mean_square += corrected.get() * log * log;
        }
        Derivatives {
            by_slope: weight * (self.chances[self.happened].get().ln() - mean),
            information_slope: weight * (mean_square - mean * mean).max(0.0),
            ..Derivatives::default()
        }
    }
}
