//! The kinds of question. Each has a file, which reads, checks and pools its forecasts.
//!
//! No `match` on a kind has a wildcard arm, so the compiler lists what a new kind must decide.

mod answer;
mod choice;
mod number;
mod yes_no;

use super::markup;
use crate::{
    Code, Error, Result,
    keyword::keywords,
    probability::{Pool, PoolMethod, Probability},
    text::{listed, quoted},
};

pub use answer::{Estimate, Outcome, Range};
pub use choice::{check_options, option_places};
pub use number::checked_level;

/// What sort of answer a question has.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// Yes or no.
    #[default]
    YesNo,
    /// Exactly one of these options.
    Choice(Vec<String>),
    /// A number.
    Number {
        /// What it is measured in. It may be empty.
        unit: String,
        /// How often a forecast's range should hold the answer.
        level: Probability,
    },
}

keywords! {
    /// A kind of question, without its options or unit.
    pub enum KindName as "a kind of question" {
        /// Yes or no.
        YesNo = "yes-no",
        /// One of several options.
        Choice = "choice",
        /// A number.
        Number = "number",
    }
}

impl Kind {
    pub(crate) const DEFAULT_LEVEL: Probability = Probability::saturating(0.8);

    /// Reads a forecast: `61%`, `Rust 60% | Go 40%` or `10 to 25 (best 14)`, as the kind demands.
    ///
    /// # Errors
    ///
    /// Refuses text that is not a forecast of this kind, and options that do not add up to 100%.
    pub fn estimate(&self, text: &str) -> Result<Estimate> {
        match self {
            Self::YesNo => yes_no::read_estimate(text),
            Self::Choice(options) => choice::read_estimate(text, options),
            Self::Number { unit, .. } => number::read_estimate(text, unit),
        }
    }

    /// Reads an outcome: `yes` or `no`, an option, or a number, as the kind demands.
    ///
    /// # Errors
    ///
    /// Refuses text that is not an answer to a question of this kind.
    pub fn outcome(&self, text: &str) -> Result<Outcome> {
        let text = text.trim();
        let outcome = match self {
            Self::YesNo => yes_no::read_outcome(text),
            Self::Choice(options) => choice::read_outcome(text, options),
            Self::Number { unit, .. } => number::read_outcome(text, unit),
        };
        outcome.ok_or_else(|| {
            let message = format!("{} is not an outcome of this question", quoted(text));
            let hint =
                format!("Give {}. A question that cannot be settled is void.", self.answers());
            Error::new(Code::BadOutcome, message, hint)
        })
    }

    /// What an outcome may be, in words.
    pub(crate) fn answers(&self) -> String {
        match self {
            Self::YesNo => "yes or no".to_owned(),
            Self::Choice(options) => format!("one of: {}", listed(options)),
            Self::Number { .. } => "a number".to_owned(),
        }
    }

    /// Every possible outcome, or none if they cannot be listed.
    pub(crate) fn outcomes(&self) -> Vec<&str> {
        match self {
            Self::YesNo => vec!["Yes", "No"],
            Self::Choice(options) => options.iter().map(String::as_str).collect(),
            Self::Number { .. } => Vec::new(),
        }
    }

    pub(crate) fn name(&self) -> KindName {
        match self {
            Self::YesNo => KindName::YesNo,
            Self::Choice(_) => KindName::Choice,
            Self::Number { .. } => KindName::Number,
        }
    }

    pub(crate) fn options(&self) -> &[String] {
        match self {
            Self::Choice(options) => options,
            Self::YesNo | Self::Number { .. } => &[],
        }
    }

    pub(crate) fn unit(&self) -> Option<&str> {
        match self {
            Self::Number { unit, .. } => Some(unit),
            Self::YesNo | Self::Choice(_) => None,
        }
    }

    pub(crate) fn level(&self) -> Option<Probability> {
        match self {
            Self::Number { level, .. } => Some(*level),
            Self::YesNo | Self::Choice(_) => None,
        }
    }

    /// The kind as it may be written into a ledger.
    pub(crate) fn checked(self) -> Result<Self> {
        match self {
            Self::YesNo => Ok(self),
            Self::Choice(options) => Ok(Self::Choice(choice::checked_options(&options)?)),
            Self::Number { unit, level } => Ok(Self::Number {
                unit: markup::optional(&unit, "unit")?,
                level: checked_level(level)?,
            }),
        }
    }

    /// Refuses an estimate that [`estimate`](Self::estimate) could not have returned.
    pub(crate) fn admits(&self, estimate: &Estimate) -> Result<()> {
        match self {
            Self::YesNo if estimate.probability().is_some() => Ok(()),
            Self::Choice(options) if estimate.probabilities().len() == options.len() => {
                choice::check_total(estimate.probabilities())
            }
            Self::Number { .. } if estimate.range().is_some() => Ok(()),
            Self::YesNo | Self::Choice(_) | Self::Number { .. } => {
                let message = format!("the forecast does not fit a {} question", self.name());
                Err(Error::new(
                    Code::BadEstimate,
                    message,
                    "Look at the question's kind and options.",
                ))
            }
        }
    }

    pub(crate) fn pooled(&self, estimates: &[&Estimate], pool: Pool) -> Option<Estimate> {
        match self {
            Self::YesNo => yes_no::pooled(estimates, pool),
            Self::Choice(_) => choice::pooled(estimates, pool),
            Self::Number { .. } => number::pooled(estimates),
        }
    }

    /// The method that [`pooled`](Self::pooled) uses when the rules ask for `wanted`.
    pub(crate) fn pool_method(&self, wanted: PoolMethod) -> PoolMethod {
        match self {
            Self::YesNo | Self::Choice(_) => wanted,
            Self::Number { .. } => PoolMethod::Median,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_choice_is_read_by_name_in_any_order_or_by_place() {
        let kind = Kind::Choice(["Rust 2024", "Go", "Zig"].map(String::from).into());
        for text in
            ["zig 10% | Rust 2024 60 % | Go: 0.3", "60 | 30 | 10", "Rust 2024=60%, Go=30%, Zig=10%"]
        {
            assert_eq!(
                kind.estimate(text).unwrap().written(kind.options()),
                "Rust 2024 60% | Go 30% | Zig 10%"
            );
        }
        for text in [
            "60%",
            "Go 50% | Go 40% | Zig 10%",
            "60 | 30 | 30",
            "C 60% | Go 30% | Zig 10%",
            "25|25|25|25",
        ] {
            assert_eq!(kind.estimate(text).unwrap_err().code(), Code::BadEstimate, "{text}");
        }
    }

    #[test]
    fn a_range_may_carry_its_unit() {
        let kind = Kind::Number { unit: "days".into(), level: Kind::DEFAULT_LEVEL };
        assert_eq!(
            kind.estimate("−5 to 1,200 days (best 14)").unwrap().written(&[]),
            "-5 to 1200 (best 14)"
        );
        assert_eq!(kind.outcome("17 Days").unwrap(), Outcome::Value(17.0));
        for text in ["25 to 10", "10 to 25 (best 40)", "60%", "2 to 3 weeks"] {
            assert!(kind.estimate(text).is_err(), "{text}");
        }
    }
}
