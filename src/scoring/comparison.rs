//! Two forecasters on the questions that both answered.
//!
//! The padded interval is our own, and rests on the simulations in `honesty/`. The evidence is a
//! mixture of bets, as in Choe and Ramdas (2024), "Comparing sequential forecasters".

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Observation, SHORT_RECORD, Track,
    loss::Loss,
    pairing::{Outcomes, Pair, pair_up},
    uncertainty::t_quantile,
};
use crate::probability::Interval;

/// Luck reaches this much evidence for the worse forecaster once in 40 records, however often
/// someone looks.
pub const LASTING_EVIDENCE: f64 = 40.0;
const MOST_EVIDENCE: f64 = 1e100;
/// How much each of the mixed bets stakes on a difference.
const BETS: [f64; 8] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];

/// A paired comparison of Brier scores. What too few questions leave undefined is absent.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Comparison {
    /// How many questions both answered.
    pub n: usize,
    /// Whether that is under 30, which is too few to judge by.
    pub too_short: bool,
    /// The first one's Brier score on those questions.
    pub brier_a: Option<f64>,
    /// The second one's.
    pub brier_b: Option<f64>,
    /// The first minus the second, so below 0 the first is better.
    pub difference: Option<f64>,
    /// The 95% interval to judge by. It allows for clusters, and for rare outcomes that have not
    /// yet come.
    pub difference_interval: Option<Interval>,
    /// The lower bound of the plain 95% t interval, which is too narrow on rare events.
    pub low: Option<f64>,
    /// Its upper bound.
    pub high: Option<f64>,
    /// Evidence that holds however often one looks.
    pub evidence: Option<Evidence>,
}

/// By what factor a bet on each forecaster would have grown. At 40 or more it is not luck.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Evidence {
    /// That the first is better.
    pub a: f64,
    /// That the second is better.
    pub b: f64,
}

/// The means of the pairs in one cluster.
#[derive(Clone, Copy, Default)]
struct ClusterMeans {
    weight: f64,
    difference: f64,
    least: f64,
    greatest: f64,
}

/// The means of every cluster, and the extremes that any of them could have had.
struct Clusters {
    means: Vec<ClusterMeans>,
    least: f64,
    greatest: f64,
}

/// Compares two records, matching their observations by [`Observation::about`]. Several forecasts
/// of one question count as their mean loss.
///
/// ```
/// use calibrant::scoring::{Observation, compare};
///
/// let a = [Observation::new("90%".parse()?, true).about(1)];
/// let b = [Observation::new("70%".parse()?, true).about(1)];
/// let comparison = compare(&a, &b);
/// assert!(comparison.difference.unwrap() < 0.0);
/// assert!(comparison.difference_interval.unwrap().contains(0.0));
/// # Ok::<(), calibrant::Error>(())
/// ```
pub fn compare(a: &[Observation], b: &[Observation]) -> Comparison {
    let answers = |rows: &[Observation]| {
        let track = Track { observations: rows.to_vec(), ..Track::default() };
        track.answers(Loss::Brier).collect()
    };
    Comparison::from_pairs(&pair_up(answers(a), answers(b), Outcomes::Shared))
}

impl Comparison {
    pub(crate) fn from_pairs(pairs: &[Pair]) -> Self {
        let mean = |value: fn(&Pair) -> f64| {
            let weight: f64 = pairs.iter().map(|pair| pair.weight).sum();
            let total: f64 = pairs.iter().map(|pair| pair.weight * value(pair)).sum();
            (weight > 0.0).then(|| total / weight)
        };
        let plain = plain_interval(pairs);
        let clusters = Clusters::from_pairs(pairs);
        Self {
            n: pairs.len(),
            too_short: (pairs.len() as u64) < SHORT_RECORD,
            brier_a: mean(|pair| pair.a),
            brier_b: mean(|pair| pair.b),
            difference: mean(Pair::difference),
            difference_interval: clusters.as_ref().and_then(Clusters::padded_interval),
            low: plain.map(Interval::low),
            high: plain.map(Interval::high),
            evidence: clusters.as_ref().map(Clusters::evidence),
        }
    }

    /// Which is better by more than luck: `Less` for the first, `Greater` for the second.
    pub(crate) fn winner(&self) -> Ordering {
        match self.difference_interval {
            Some(interval) if interval.high() < 0.0 => Ordering::Less,
            Some(interval) if interval.low() > 0.0 => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    /// Whether there is a winner, and would be however often someone had looked for one.
    pub(crate) fn is_lasting(&self) -> bool {
        match (self.winner(), self.evidence) {
            (Ordering::Less, Some(evidence)) => evidence.a >= LASTING_EVIDENCE,
            (Ordering::Greater, Some(evidence)) => evidence.b >= LASTING_EVIDENCE,
            _ => false,
        }
    }
}

/// The t interval that knows nothing of weights or clusters.
fn plain_interval(pairs: &[Pair]) -> Option<Interval> {
    if pairs.len() < 2 {
        return None;
    }
    let n = pairs.len() as f64;
    let mean = pairs.iter().map(Pair::difference).sum::<f64>() / n;
    let spread = pairs.iter().map(|pair| (pair.difference() - mean).powi(2)).sum::<f64>() / n;
    Interval::around(mean, t_quantile(n - 1.0) * (spread / (n - 1.0)).sqrt())
}

impl Clusters {
    /// Returns `None` if there are no pairs, or if their difference had no limit.
    fn from_pairs(pairs: &[Pair]) -> Option<Self> {
        let mut sorted: Vec<_> = pairs.iter().collect();
        sorted.sort_by_key(|pair| pair.cluster);
        let share_luck =
            |a: &&Pair, b: &&Pair| a.cluster == b.cluster && a.cluster != Observation::ALONE;
        let mut means = Vec::new();
        for cluster in sorted.chunk_by(share_luck) {
            let weight: f64 = cluster.iter().map(|pair| pair.weight).sum();
            let mut own = ClusterMeans { weight, ..ClusterMeans::default() };
            for pair in cluster {
                let share = pair.weight / weight;
                own.difference += share * pair.difference();
                own.least += share * pair.least;
                own.greatest += share * pair.greatest;
            }
            means.push(own);
        }
        let least = means.iter().map(|own| own.least).fold(f64::INFINITY, f64::min);
        let greatest = means.iter().map(|own| own.greatest).fold(f64::NEG_INFINITY, f64::max);
        (least.is_finite() && greatest.is_finite()).then_some(Self { means, least, greatest })
    }

    /// A weighted t interval, after adding one cluster at each extreme. Until a rare event has
    /// happened, the differences alone say nothing of what it will cost.
    fn padded_interval(&self) -> Option<Interval> {
        let weights = || self.means.iter().map(|own| own.weight);
        let pad = weights().map(|weight| weight * weight).sum::<f64>() / weights().sum::<f64>();
        let real = self.means.iter().map(|own| (own.weight, own.difference));
        let values = real.chain([(pad, self.least), (pad, self.greatest)]);
        let sum = |term: &dyn Fn(f64, f64) -> f64| -> f64 {
            values.clone().map(|(weight, difference)| term(weight, difference)).sum()
        };

        let total = sum(&|weight, _| weight);
        let count = total * total / sum(&|weight, _| weight * weight);
        let centre = sum(&|weight, difference| weight * difference) / total;
        let squares = sum(&|weight, difference| (weight * (difference - centre)).powi(2));
        let error = (count / (count - 1.0) * squares).sqrt() / total;
        Interval::around(centre, t_quantile(count - 1.0) * error)
    }

    fn evidence(&self) -> Evidence {
        Evidence { a: self.winnings(-1.0, -self.greatest), b: self.winnings(1.0, self.least) }
    }

    /// The mean growth of the bets that `sign` × the difference is above 0. A bet that the `worst`
    /// outcome would have ruined counts as 0.
    fn winnings(&self, sign: f64, worst: f64) -> f64 {
        let mut total = 0.0;
        for bet in BETS.into_iter().filter(|bet| bet * worst > -1.0) {
            let logs = self.means.iter().map(|own| (bet * sign * own.difference).ln_1p());
            total += logs.sum::<f64>().exp();
        }
        (total / BETS.len() as f64).min(MOST_EVIDENCE)
    }
}
