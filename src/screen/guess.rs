//! Asking for a best guess with a range around it, and showing how it did.

use super::{Control, Input, RangePlot, Reply, amount, refusal};
use crate::{
    Result,
    probability::{Guess, Scale},
};

const FIELDS: [(&str, &str); 3] = [("low", "Lowest"), ("guess", "Best guess"), ("high", "Highest")];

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
