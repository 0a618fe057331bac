//! How one forecast did against its question's answer.

use super::{Estimate, Outcome, Question};
use crate::scoring::{brier, choice_brier};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Marking {
    /// Of a chance, or of a chance for each option.
    pub brier: Option<f64>,
    /// Whether a range held the answer.
    pub held: Option<bool>,
    /// The chance that was given to what happened, unless it is a range.
    pub chance: Option<f64>,
    /// How far outside a range the answer fell, in widths of that range.
    pub miss: f64,
    /// Whether the chance is less than an even share, or the answer fell outside the range.
    pub is_surprise: bool,
}

impl Question {
    /// Returns `None` while there is no outcome.
    pub(crate) fn marking(&self, estimate: &Estimate) -> Option<Marking> {
        let outcome = self.outcome?;
        let of_chances = |score: f64, chance: f64, options: usize| Marking {
            brier: Some(score),
            held: None,
            chance: Some(chance),
            miss: 0.0,
            // A third is written as 33%.
            is_surprise: chance < 1.0 / options as f64 - 0.005,
        };
        match outcome {
            Outcome::Happened(happened) => {
                let said = estimate.probability()?;
                let chance = if happened { said } else { said.complement() };
                Some(of_chances(brier(said, happened), chance.get(), 2))
            }
            Outcome::Option(place) => {
                let chances = estimate.probabilities();
                let chance = chances.get(place)?.get();
                Some(of_chances(choice_brier(chances, place), chance, chances.len()))
            }
            Outcome::Value(_) | Outcome::Date(_) => {
                let bounds = estimate.range()?.bounds;
                let answer = outcome.amount()?;
                let held = bounds.contains(answer);
                let distance = (bounds.low() - answer).max(answer - bounds.high());
                let miss = if held { 0.0 } else { distance / bounds.width() };
                Some(Marking {
                    brier: None,
                    held: Some(held),
                    chance: None,
                    miss,
                    is_surprise: !held,
                })
            }
        }
    }
}
