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
    Comparison::of_tracks(&a, &b)
}

impl Comparison {
    pub(crate) fn of_tracks(a: &Track, b: &Track) -> Self {
        let a = losses(a);
        let b = losses(b);
        let paired = a.iter().filter_map(|&(question, loss)| {
            Some((loss, b[b.binary_search_by_key(&question, |row| row.0).ok()?].1))
        });
        Self::of_pairs(&paired.collect::<Vec<_>>())
    }

    pub(super) fn of_pairs(pairs: &[(f64, f64)]) -> Self {
        let n = pairs.len() as f64;
        let mean = |value: &dyn Fn(&(f64, f64)) -> f64| {
            (n > 0.0).then(|| pairs.iter().map(value).sum::<f64>() / n)
        };
        let difference = mean(&|(a, b)| a - b);
        let spread = difference
            .and_then(|centre| mean(&|(a, b)| (a - b - centre).powi(2)))
            .filter(|_| n > 1.0);
        let margin = spread.map(|spread| t_quantile(n - 1.0) * (spread / (n - 1.0)).sqrt());
        let (low, high) = difference
            .zip(margin)
            .map(|(centre, margin)| (centre - margin, centre + margin))
            .unzip();
        let too_short = (pairs.len() as u64) < SHORT_RECORD;
        Self {
            n: pairs.len(),
            too_short,
            brier_a: mean(&|pair| pair.0),
            brier_b: mean(&|pair| pair.1),
            difference,
            low,
            high,
        }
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
    let loss = |(place, row): (usize, &Observation)| {
        (
            row.question,
            track
                .averages
                .get(place)
                .map_or_else(|| brier(row.forecast(), row.happened()), |average| average.brier),
        )
    };
    let mut rows: Vec<_> = track
        .observations
        .iter()
        .enumerate()
        .map(loss)
        .filter(|row| row.0 != Observation::ALONE)
        .collect();
    rows.sort_by_key(|row| row.0);
    rows.chunk_by(|a, b| a.0 == b.0)
        .map(|same| (same[0].0, same.iter().map(|row| row.1).sum::<f64>() / same.len() as f64))
        .collect()
}
