//! The kinds of question. Each has a file, which reads, checks and pools its forecasts.
//!
//! No `match` on a kind has a wildcard arm, so the compiler lists what a new kind must decide.

mod amount;
mod answer;
mod choice;
mod date;
mod number;
mod range;
mod yes_no;

use jiff::civil::Date;

use super::markup;
use crate::{
    Code, Error, Result,
    keyword::keywords,
    probability::{Pool, PoolMethod, Probability},
    text::{listed, quoted},
};

pub use answer::{DateRange, Estimate, Outcome, Range};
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
    /// A date.
    Date {
        /// How often a forecast's range should hold the answer.
        level: Probability,
    },
}

keywords! {
    /// A kind of question, without its options or unit.
    pub enum KindName as "a kind of question" {
        /// Yes or no.
        YesNo = "yes-no" | "yes/no" | "binary",
        /// One of several options.
        Choice = "choice",
        /// A number.
        Number = "number",
        /// A date.
        Date = "date",
    }
}

impl Kind {
    pub(crate) const DEFAULT_LEVEL: Probability = Probability::saturating(0.8);

    /// Reads a forecast, as the kind demands: `61%`, `Rust 60% | Go 40%`, `10 to 25 (best 14)` or
    /// `2027-02-01 to 2027-03-15`.
    ///
    /// # Errors
    ///
    /// Refuses text that is not a forecast of this kind, and options that do not add up to 100%.
    pub fn estimate(&self, text: &str) -> Result<Estimate> {
        self.estimate_on(text, None)
    }

    /// As [`estimate`](Self::estimate). With `today`, a date may be typed as `friday` or `+2w`.
    pub(crate) fn estimate_on(&self, text: &str, today: Option<Date>) -> Result<Estimate> {
        match self {
            Self::YesNo => yes_no::read_estimate(text),
            Self::Choice(options) => choice::read_estimate(text, options),
            Self::Number { unit, .. } => number::read_estimate(text, unit),
            Self::Date { .. } => date::read_estimate(text, today),
        }
    }

    /// Reads an outcome: `yes` or `no`, an option, a number or a date, as the kind demands.
    ///
    /// # Errors
    ///
    /// Refuses text that is not an answer to a question of this kind.
    pub fn outcome(&self, text: &str) -> Result<Outcome> {
        self.outcome_on(text, None)
    }

    /// As [`outcome`](Self::outcome). With `today`, a date may be typed as `yesterday`.
    pub(crate) fn outcome_on(&self, text: &str, today: Option<Date>) -> Result<Outcome> {
        let text = text.trim();
        let outcome = match self {
            Self::YesNo => yes_no::read_outcome(text),
            Self::Choice(options) => choice::read_outcome(text, options),
            Self::Number { unit, .. } => number::read_outcome(text, unit),
            Self::Date { .. } => date::read_outcome(text, today),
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
            Self::Date { .. } => "one day, such as 2027-02-20".to_owned(),
        }
    }

    /// Every possible outcome, or none if they cannot be listed.
    pub(crate) fn outcomes(&self) -> Vec<&str> {
        match self {
            Self::YesNo => vec!["Yes", "No"],
            Self::Choice(options) => options.iter().map(String::as_str).collect(),
            Self::Number { .. } | Self::Date { .. } => Vec::new(),
        }
    }

    pub(crate) fn name(&self) -> KindName {
        match self {
            Self::YesNo => KindName::YesNo,
            Self::Choice(_) => KindName::Choice,
            Self::Number { .. } => KindName::Number,
            Self::Date { .. } => KindName::Date,
        }
    }

    pub(crate) fn options(&self) -> &[String] {
        match self {
            Self::Choice(options) => options,
            Self::YesNo | Self::Number { .. } | Self::Date { .. } => &[],
        }
    }

    pub(crate) fn unit(&self) -> Option<&str> {
        match self {
            Self::Number { unit, .. } => Some(unit),
            Self::YesNo | Self::Choice(_) | Self::Date { .. } => None,
        }
    }

    pub(crate) fn level(&self) -> Option<Probability> {
        match self {
            Self::Number { level, .. } | Self::Date { level } => Some(*level),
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
            Self::Date { level } => Ok(Self::Date { level: checked_level(level)? }),
        }
    }

    /// Refuses an estimate that [`estimate`](Self::estimate) could not have returned.
    pub(crate) fn admits(&self, estimate: &Estimate) -> Result<()> {
        match self {
            Self::YesNo if estimate.probability().is_some() => Ok(()),
            Self::Choice(options) if estimate.probabilities().len() == options.len() => {
                choice::check_total(estimate.probabilities())
            }
            Self::Number { .. } if matches!(estimate, Estimate::Interval(_)) => Ok(()),
            Self::Date { .. }
                if matches!(estimate, Estimate::Dates(_)) && estimate.range().is_some() =>
            {
                Ok(())
            }
            Self::YesNo | Self::Choice(_) | Self::Number { .. } | Self::Date { .. } => {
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
            Self::Date { .. } => date::pooled(estimates),
        }
    }

    /// The method that [`pooled`](Self::pooled) uses when the rules ask for `wanted`.
    pub(crate) fn pool_method(&self, wanted: PoolMethod) -> PoolMethod {
        match self {
            Self::YesNo | Self::Choice(_) => wanted,
            Self::Number { .. } | Self::Date { .. } => PoolMethod::Median,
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

    #[test]
    fn a_range_is_read_as_people_type_it_unless_that_is_in_doubt() {
        let kind = Kind::Number { unit: "USD".into(), level: Kind::DEFAULT_LEVEL };
        for (text, want) in [
            ("30-70", "30 to 70"),
            ("-5--2", "-5 to -2"),
            ("1e-3 - 5", "0.001 to 5"),
            ("$40k-$55k (best 45k)", "40000 to 55000 (best 45000)"),
            ("500 to 2k", "500 to 2000"),
            ("0 to 2k", "0 to 2000"),
            ("900k to 1.2m", "900000 to 1200000"),
        ] {
            assert_eq!(kind.estimate(text).unwrap().written(&[]), want);
        }
        for text in ["40 to 55k", "$1-2m", "40k to 55k (best 45)", "2027-02-01"] {
            assert!(kind.estimate(text).is_err(), "{text}");
        }
    }
}
