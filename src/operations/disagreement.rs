//! Whether the latest forecasts on a question are so far apart that their makers should talk.

use crate::ledger::Question;

/// A spread wider than this means that forecasters have different evidence.
const WIDE_SPREAD: f64 = 0.30;

#[derive(Clone, Copy, Debug, Default)]
pub struct Disagreement {
    /// The gap between the highest and lowest chance, on the option where it is widest.
    pub spread: Option<f64>,
    /// Whether two ranges have no value in common.
    pub has_disjoint_ranges: bool,
}

impl Disagreement {
    pub fn on(question: &Question) -> Self {
        let latest = question.latest();
        if latest.len() < 2 {
            return Self::default();
        }
        let gap = |option: usize| {
            let mut highest = 0.0_f64;
            let mut lowest = 1.0_f64;
            for chance in latest.iter().filter_map(|line| line.estimate.probabilities().get(option))
            {
                highest = highest.max(chance.get());
                lowest = lowest.min(chance.get());
            }
            highest - lowest
        };
        let options = latest[0].estimate.probabilities().len();

        let mut highest_low = f64::NEG_INFINITY;
        let mut lowest_high = f64::INFINITY;
        for range in latest.iter().filter_map(|line| line.estimate.range()) {
            highest_low = highest_low.max(range.bounds.low());
            lowest_high = lowest_high.min(range.bounds.high());
        }
        Self {
            spread: (0..options).map(gap).reduce(f64::max),
            has_disjoint_ranges: highest_low > lowest_high,
        }
    }

    pub fn is_wide(self) -> bool {
        self.spread.is_some_and(|spread| spread > WIDE_SPREAD + 1e-9)
    }

    /// Returns `None` if there is none to speak of. It does not say who is on which side.
    pub fn sentence(self) -> Option<String> {
        if self.has_disjoint_ranges {
            return Some("Two of the ranges do not overlap.".to_owned());
        }
        let points = self.spread? * 100.0;
        self.is_wide().then(|| format!("The forecasts are {points:.0} points apart."))
    }
}
