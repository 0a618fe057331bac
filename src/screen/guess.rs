//! A best guess with a range around it.

use serde::{Deserialize, Serialize};

use super::{Control, Input, RangePlot, Reply, amount, refusal};
use crate::{
    Result,
    keyword::keywords,
    probability::{Interval, Probability},
    scoring::interval_score,
};

const FIELDS: [(&str, &str); 3] = [("low", "Lowest"), ("guess", "Best guess"), ("high", "Highest")];

keywords! {
    /// How the distance between two values of a quantity is measured.
    pub enum Scale as "a scale" {
        /// By their difference.
        Linear = "linear",
        /// By their ratio, in powers of ten.
        Log = "log",
    }
}

/// In rising order.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Guess {
    pub low: f64,
    pub guess: f64,
    pub high: f64,
}

impl Guess {
    pub fn inputs(unit: &str) -> Vec<Input> {
        FIELDS.map(|(name, label)| Input::new(name, label, Control::Amount(unit.to_owned()))).into()
    }

    pub fn read(reply: &Reply, unit: &str) -> Result<Self> {
        let [low, guess, high] = FIELDS.map(|(name, _)| reply.amount(name, unit));
        let (low, guess, high) = (low?, guess?, high?);
        let out_of_order = |field, name, value, side| {
            let (value, guess) = (amount::digits(value, unit), amount::digits(guess, unit));
            let message = format!("your {name} value, {value}, is {side} your best guess, {guess}");
            Err(refusal(field, message, "The best guess goes between the other two."))
        };
        match (low > guess, high < guess) {
            (true, _) => out_of_order("low", "lowest", low, "above"),
            (_, true) => out_of_order("high", "highest", high, "below"),
            _ => Ok(Self { low, guess, high }),
        }
    }

    /// Refuses a percentage of a whole that is outside 0 to 100.
    pub fn as_share(self) -> Result<Self> {
        match [("low", self.low), ("high", self.high)]
            .into_iter()
            .find(|(_, value)| !(0.0..=100.0).contains(value))
        {
            Some((field, _)) => Err(refusal(
                field,
                "this percentage runs from 0 to 100",
                "Give a number in that range.",
            )),
            None => Ok(self),
        }
    }

    /// The bounds count as inside.
    pub fn holds(self, truth: f64) -> bool {
        (self.low..=self.high).contains(&truth)
    }

    /// The interval score on the quantity's own scale. Lower is better.
    pub fn score(self, truth: f64, scale: Scale, level: Probability) -> f64 {
        let place = |value| scale.place(value, truth);
        Interval::checked(place(self.low), place(self.high))
            .map_or(0.0, |range| interval_score(range, level, place(truth)))
    }

    /// How far the best guess was from the truth, on the quantity's own scale.
    pub fn error(self, truth: f64, scale: Scale) -> f64 {
        (scale.place(self.guess, truth) - scale.place(truth, truth)).abs()
    }

    /// Says how the three numbers were read.
    pub fn echo(self, unit: &str) -> String {
        let [low, guess] = [self.low, self.guess].map(|value| amount::digits(value, unit));
        format!(
            "You said {low} to {}, with a best guess of {guess}.",
            amount::with_unit(self.high, unit)
        )
    }

    pub fn verdict(self, truth: f64, unit: &str) -> String {
        let answer = amount::with_unit(truth, unit);
        match self.holds(truth) {
            true => format!("Hit. The answer is {answer}."),
            false if truth > self.high => {
                format!("Miss. The answer is {answer}, above your range.")
            }
            false => format!("Miss. The answer is {answer}, below your range."),
        }
    }

    pub fn plot(self, truth: f64, unit: &str, scale: Scale) -> RangePlot {
        let mark = |value| (scale.place(value, truth), amount::digits(value, unit));
        RangePlot {
            low: mark(self.low),
            guess: mark(self.guess).0,
            high: mark(self.high),
            truth: mark(truth),
        }
    }
}

impl Scale {
    /// Zero has no logarithm, so a size under a millionth of the truth is taken as a millionth.
    pub fn place(self, value: f64, truth: f64) -> f64 {
        match self {
            Self::Linear => value,
            Self::Log => value.max(truth / 1e6).log10(),
        }
    }
}
