//! Two forecasters on the questions that both answered.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Observation, SHORT_RECORD, Track, brier, uncertainty::t_quantile};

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
    /// The lower bound of the 95% t interval of the difference.
    pub low: Option<f64>,
    /// Its upper bound.
    pub high: Option<f64>,
}

/// Compares two records, matching their observations by [`Observation::about`]. Several forecasts
/// of one question count as their mean loss.
///
/// ```
/// use calibrant::scoring::{Observation, compare};
///
/// let a = [Observation::new("90%".parse()?, true).about(1)];
/// let b = [Observation::new("70%".parse()?, true).about(1)];
/// assert!(compare(&a, &b).difference.unwrap() < 0.0);
/// # Ok::<(), calibrant::Error>(())
/// ```
pub fn compare(a: &[Observation], b: &[Observation]) -> Comparison {
    let [a, b] = [a, b].map(|rows| Track { observations: rows.to_vec(), ..Track::default() });
    Comparison::from_tracks(&a, &b)
}

impl Comparison {
    pub(crate) fn from_tracks(a: &Track, b: &Track) -> Self {
        let others = losses(b);
        let mut pairs = Vec::new();
        for (question, loss) in losses(a) {
            if let Ok(place) = others.binary_search_by_key(&question, |&(question, _)| question) {
                pairs.push((loss, others[place].1));
            }
        }
        Self::from_pairs(&pairs)
    }

    /// Each pair holds the two losses on one question.
    pub(super) fn from_pairs(pairs: &[(f64, f64)]) -> Self {
        let mut comparison = Self {
            n: pairs.len(),
            too_short: (pairs.len() as u64) < SHORT_RECORD,
            brier_a: None,
            brier_b: None,
            difference: None,
            low: None,
            high: None,
        };
        if pairs.is_empty() {
            return comparison;
        }
        let n = pairs.len() as f64;
        let difference = pairs.iter().map(|(a, b)| a - b).sum::<f64>() / n;
        comparison.brier_a = Some(pairs.iter().map(|(a, _)| a).sum::<f64>() / n);
        comparison.brier_b = Some(pairs.iter().map(|(_, b)| b).sum::<f64>() / n);
        comparison.difference = Some(difference);
        if pairs.len() > 1 {
            let spread = pairs.iter().map(|(a, b)| (a - b - difference).powi(2)).sum::<f64>() / n;
            let margin = t_quantile(n - 1.0) * (spread / (n - 1.0)).sqrt();
            comparison.low = Some(difference - margin);
            comparison.high = Some(difference + margin);
        }
        comparison
    }

    /// Which is better by more than luck: `Less` for the first, `Greater` for the second.
    pub(crate) fn winner(&self) -> std::cmp::Ordering {
        match self.low.zip(self.high) {
            Some((_, high)) if high < 0.0 => std::cmp::Ordering::Less,
            Some((low, _)) if low > 0.0 => std::cmp::Ordering::Greater,
            _ => std::cmp::Ordering::Equal,
        }
    }
}

/// The mean Brier score on each question, in order of question.
fn losses(track: &Track) -> Vec<(u32, f64)> {
    let mut rows = Vec::new();
    for (place, row) in track.observations.iter().enumerate() {
        let loss = match track.averages.get(place) {
            Some(average) => average.brier,
            None => brier(row.forecast(), row.happened()),
        };
        if row.question != Observation::ALONE {
            rows.push((row.question, loss));
        }
    }
    rows.sort_by_key(|&(question, _)| question);

    let mut means = Vec::new();
    for same in rows.chunk_by(|a, b| a.0 == b.0) {
        let total: f64 = same.iter().map(|(_, loss)| loss).sum();
        means.push((same[0].0, total / same.len() as f64));
    }
    means
}
