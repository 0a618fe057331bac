//! The figures of each step.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::case::Case;
use crate::{
    ledger::Forecast,
    probability::{Interval, Probability},
    scoring::{
        Comparison, Observation,
        backtest::either_way,
        brier,
        pairing::Pair,
        uncertainty::{Moments, VALUE, only},
    },
};

/// A vague word, and the numbers that it stood for.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Word {
    /// In lower case.
    pub word: String,
    /// Oldest first.
    pub probabilities: Vec<Probability>,
}

/// First forecasts against base rates, on the questions that have one.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct OutsideView {
    /// How many questions have a base rate.
    pub n: usize,
    /// The mean of the first forecast minus the base rate.
    pub mean_gap: Option<f64>,
    /// How many first forecasts were above their base rate.
    pub above: usize,
    /// The Brier score of those first forecasts.
    pub first_brier: Option<f64>,
    /// The Brier score of the final forecasts on the same questions.
    pub final_brier: Option<f64>,
    /// The Brier score had each first forecast gone halfway back to its base rate.
    pub halfway_brier: Option<f64>,
}

/// What came of triggers.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Triggers {
    /// The questions that had one written.
    pub written: usize,
    /// The questions where one fired.
    pub fired: usize,
    /// Of those, the questions where the triggered moves were, in sum, toward the outcome.
    pub toward_outcome: usize,
}

/// Brier scores, each with its 95% interval.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Briers {
    /// Of the base rates, on the questions that have one.
    pub base_rate: Option<f64>,
    /// The interval of `base_rate`.
    pub base_rate_interval: Option<Interval>,
    /// Of the first forecasts, on every question.
    pub first: Option<f64>,
    /// The interval of `first`.
    pub first_interval: Option<Interval>,
    /// Of the final forecasts, on every question.
    #[serde(rename = "final")]
    pub last: Option<f64>,
    /// The interval of the final forecasts' score.
    #[serde(rename = "final_interval")]
    pub last_interval: Option<Interval>,
}

/// 1 − Brier / the base rates' Brier, on the questions that have a base rate. Above 0 is better.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Skills {
    /// Of the first forecasts.
    pub first: Option<f64>,
    /// The 95% interval of `first`.
    pub first_interval: Option<Interval>,
    /// Of the final forecasts.
    #[serde(rename = "final")]
    pub last: Option<f64>,
    /// The 95% interval of the final forecasts' skill.
    #[serde(rename = "final_interval")]
    pub last_interval: Option<Interval>,
}

/// The first forecasts of 70% or more.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Confident {
    /// How many there were.
    pub n: usize,
    /// Their mean.
    pub mean: Option<f64>,
    /// How many happened.
    pub happened: usize,
}

impl Word {
    /// The words of these forecasts, the most used first.
    pub(crate) fn all<'a>(forecasts: impl Iterator<Item = &'a Forecast>) -> Vec<Self> {
        let mut uses = BTreeMap::<_, Vec<_>>::new();
        for line in forecasts {
            if let (Some(word), Some(probability)) = (&line.word, line.estimate.probability()) {
                uses.entry(word.to_lowercase()).or_default().push((line.time, probability));
            }
        }
        let mut words = Vec::new();
        for (word, mut uses) in uses {
            uses.sort_by_key(|&(time, _)| time);
            let probabilities = uses.into_iter().map(|(_, probability)| probability).collect();
            words.push(Self { word, probabilities });
        }
        words.sort_by_key(|word| std::cmp::Reverse(word.probabilities.len()));
        words
    }

    /// The lowest and highest of its numbers.
    pub(crate) fn range(&self) -> (Probability, Probability) {
        let values = || self.probabilities.iter().map(|probability| probability.get());
        (
            Probability::saturating(values().fold(1.0, f64::min)),
            Probability::saturating(values().fold(0.0, f64::max)),
        )
    }
}

impl OutsideView {
    pub(super) fn from_cases(cases: &[&Case<'_>]) -> Self {
        let average = |value: fn(&Case<'_>, Probability) -> f64| {
            mean(based(cases).map(|(case, base)| value(case, base)))
        };
        Self {
            n: based(cases).count(),
            mean_gap: average(|case, base| case.first().get() - base.get()),
            above: based(cases).filter(|(case, base)| case.first() > *base).count(),
            first_brier: average(|case, _| brier(case.first(), case.happened)),
            final_brier: average(|case, _| brier(case.last(), case.happened)),
            halfway_brier: average(|case, base| {
                brier(
                    Probability::saturating(case.first().get().midpoint(base.get())),
                    case.happened,
                )
            }),
        }
    }
}

impl Triggers {
    pub(super) fn from_cases(cases: &[&Case<'_>]) -> Self {
        let fired =
            || cases.iter().filter_map(|case| Some((case.triggered_move()?, case.happened)));
        let has_own = |case: &Case<'_>| {
            let mut own =
                case.question.triggers.iter().filter(|trigger| trigger.who == case.lines[0].0.who);
            own.any(|trigger| !case.question.is_withdrawn(trigger))
        };
        Self {
            written: cases.iter().filter(|case| has_own(case)).count(),
            fired: fired().count(),
            toward_outcome: fired()
                .filter(|&(by, happened)| by.abs() > 1e-12 && (by > 0.0) == happened)
                .count(),
        }
    }
}

impl Briers {
    pub(super) fn from_cases(cases: &[&Case<'_>]) -> Self {
        let base_rate = mean_brier(cases, |case| case.base_rate);
        let first = mean_brier(cases, |case| Some(case.first()));
        let last = mean_brier(cases, |case| Some(case.last()));
        Self {
            base_rate: base_rate.mean(VALUE),
            base_rate_interval: base_rate.bounded_interval(VALUE),
            first: first.mean(VALUE),
            first_interval: first.bounded_interval(VALUE),
            last: last.mean(VALUE),
            last_interval: last.bounded_interval(VALUE),
        }
    }
}

/// The Brier scores of one forecast from each case, where the case has it.
fn mean_brier(cases: &[&Case<'_>], forecast: fn(&Case<'_>) -> Option<Probability>) -> Moments<2> {
    let scores = cases.iter().filter_map(|case| Some(brier(forecast(case)?, case.happened)));
    Moments::from_values(scores.map(|score| (Observation::ALONE, score)))
}

impl Skills {
    pub(super) fn from_cases(cases: &[&Case<'_>]) -> Self {
        let row = |(case, base): (&Case<'_>, Probability)| {
            let [base, first, last] =
                [base, case.first(), case.last()].map(|forecast| brier(forecast, case.happened));
            (Observation::ALONE, [1.0, base, first, last])
        };
        let moments = Moments::from_rows(&based(cases).map(row).collect::<Vec<_>>());
        let base = only(1);
        let first = only(2);
        let last = only(3);
        Self {
            first: moments.skill(first, base),
            first_interval: moments.skill_interval(first, base),
            last: moments.skill(last, base),
            last_interval: moments.skill_interval(last, base),
        }
    }
}

/// The final forecasts, compared with the base rates as if those were another forecaster.
pub fn against_base_rates(cases: &[&Case<'_>]) -> Comparison {
    let mut pairs = Vec::new();
    for (case, base_rate) in based(cases) {
        let own = either_way(case.last());
        pairs.push(Pair::yes_no(Observation::ALONE, own, either_way(base_rate), case.happened));
    }
    Comparison::from_pairs(&pairs)
}

impl Confident {
    pub(super) fn from_cases(cases: &[&Case<'_>]) -> Self {
        let confident = || cases.iter().filter(|case| case.first().get() >= 0.7);
        Self {
            n: confident().count(),
            mean: mean(confident().map(|case| case.first().get())),
            happened: confident().filter(|case| case.happened).count(),
        }
    }
}

fn based<'c, 'a>(cases: &[&'c Case<'a>]) -> impl Iterator<Item = (&'c Case<'a>, Probability)> {
    cases.iter().filter_map(|&case| Some((case, case.base_rate?)))
}

fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, total) =
        values.fold((0.0, 0.0), |(count, total), value| (count + 1.0, total + value));
    (count > 0.0).then(|| total / count)
}
