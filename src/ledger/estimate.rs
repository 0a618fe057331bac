//! The kinds of question, and what a forecast or an outcome says for each.

use schemars::JsonSchema;
use serde::Serialize;

use super::markup;
use crate::{
    Code, Error, Result,
    probability::{Interval, Probability, number},
    text::{listed, quoted, strip_prefix_ignoring_case},
};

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

/// What a forecast says.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Estimate {
    /// The chance of yes.
    Probability(Probability),
    /// The chance of each option, in the question's order.
    Probabilities(Vec<Probability>),
    /// A range for the number.
    Interval(Range),
}

/// A range for a number, with the best guess if one was given.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Range {
    /// The bounds.
    #[serde(flatten)]
    pub bounds: Interval,
    /// The single likeliest value.
    pub best: Option<f64>,
}

impl Range {
    /// Refuses a best guess outside the bounds.
    ///
    /// ```
    /// use calibrant::{ledger::Range, probability::Interval};
    ///
    /// assert!(Range::new(Interval::new(10.0, 25.0)?, Some(15.0)).is_ok());
    /// assert!(Range::new(Interval::new(10.0, 25.0)?, Some(30.0)).is_err());
    /// # Ok::<(), calibrant::Error>(())
    /// ```
    pub fn new(bounds: Interval, best: Option<f64>) -> Result<Self> {
        match best.filter(|&best| !bounds.contains(best)) {
            Some(best) => Err(Error::new(
                Code::BadEstimate,
                format!("the best guess {best} is outside its range"),
                "Put it between the bounds.",
            )),
            None => Ok(Self { bounds, best }),
        }
    }
}

/// How a question turned out.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Outcome {
    /// Whether it happened.
    Happened(bool),
    /// The place of the option that happened, from 0.
    Option(usize),
    /// The number.
    Value(f64),
}

impl Kind {
    pub(crate) const DEFAULT_LEVEL: Probability = Probability::saturating(0.8);

    /// Reads a forecast: `61%`, `Rust 60% | Go 40%` or `10 to 25 (best 14)`, as the kind demands.
    pub fn estimate(&self, text: &str) -> Result<Estimate> {
        match self {
            Self::YesNo => text.parse().map(Estimate::Probability),
            Self::Choice(options) => chances(text, options).map(Estimate::Probabilities),
            Self::Number { unit, .. } => range(text, unit).map(Estimate::Interval),
        }
    }

    /// Reads an outcome: `yes` or `no`, an option, or a number, as the kind demands.
    pub fn outcome(&self, text: &str) -> Result<Outcome> {
        let text = text.trim();
        let outcome = match self {
            Self::YesNo => match text.to_lowercase().as_str() {
                "yes" | "y" | "true" | "1" => Some(Outcome::Happened(true)),
                "no" | "n" | "false" | "0" => Some(Outcome::Happened(false)),
                _ => None,
            },
            Self::Choice(options) => place_of(text, options).map(Outcome::Option),
            Self::Number { unit, .. } => measured(text, unit).map(Outcome::Value),
        };
        outcome.ok_or_else(|| {
            let wanted = self.answers();
            let hint = format!("Give {wanted}. A question that cannot be settled is void.");
            Error::new(
                Code::BadOutcome,
                format!("{} is not an outcome of this question", quoted(text)),
                hint,
            )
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

    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::YesNo => "yes-no",
            Self::Choice(_) => "choice",
            Self::Number { .. } => "number",
        }
    }

    pub(crate) fn options(&self) -> &[String] {
        if let Self::Choice(options) = self { options } else { &[] }
    }

    /// Refuses an estimate that was not read by [`estimate`](Self::estimate) and would not be.
    pub(crate) fn admits(&self, estimate: &Estimate) -> Result<()> {
        let same_count = estimate.probabilities().len() == self.options().len();
        match (self, estimate) {
            (Self::YesNo, Estimate::Probability(_))
            | (Self::Number { .. }, Estimate::Interval(_)) => Ok(()),
            (Self::Choice(_), Estimate::Probabilities(chances)) if same_count => adds_up(chances),
            _ => {
                let message = format!("the forecast does not fit a {} question", self.name());
                Err(Error::new(
                    Code::BadEstimate,
                    message,
                    "Look at the question's kind and options.",
                ))
            }
        }
    }
}

impl Estimate {
    /// The chance of yes, on a yes/no question.
    pub fn probability(&self) -> Option<Probability> {
        if let Self::Probability(probability) = self { Some(*probability) } else { None }
    }

    /// Every probability that it holds.
    pub(crate) fn probabilities(&self) -> &[Probability] {
        match self {
            Self::Probability(probability) => std::slice::from_ref(probability),
            Self::Probabilities(chances) => chances,
            Self::Interval(_) => &[],
        }
    }

    /// The text that [`Kind::estimate`] reads back.
    pub(crate) fn written(&self, options: &[String]) -> String {
        self.shown(options, |probability| probability.to_string())
    }

    pub(crate) fn shown(&self, options: &[String], show: impl Fn(Probability) -> String) -> String {
        match self {
            Self::Probability(probability) => show(*probability),
            Self::Probabilities(chances) => {
                let parts = options
                    .iter()
                    .zip(chances)
                    .map(|(option, &chance)| format!("{option} {}", show(chance)));
                parts.collect::<Vec<_>>().join(" | ")
            }
            Self::Interval(Range { bounds, best }) => {
                let best =
                    best.map(|best| format!(" (best {})", number::plain(best))).unwrap_or_default();
                format!("{} to {}{best}", number::plain(bounds.low()), number::plain(bounds.high()))
            }
        }
    }
}

impl Outcome {
    /// The text that [`Kind::outcome`] reads back.
    pub(crate) fn written(self, options: &[String]) -> String {
        match self {
            Self::Happened(happened) => if happened { "yes" } else { "no" }.to_owned(),
            Self::Option(place) => options.get(place).cloned().unwrap_or_default(),
            Self::Value(value) => number::plain(value),
        }
    }
}

pub fn check_options(options: &[String]) -> Result<()> {
    let distinct = || {
        options.iter().enumerate().all(|(place, option)| place_of(option, options) == Some(place))
    };
    if (2..=100).contains(&options.len()) && distinct() {
        return Ok(());
    }
    let message = "a choice question needs from 2 to 100 different options";
    Err(Error::new(Code::BadField, message, "List them as Rust | Go | Zig.").in_field("options"))
}

pub(super) fn checked_level(level: Probability) -> Result<Probability> {
    if level.is_certain() {
        let message = format!("{level} cannot be the level of a range");
        return Err(
            Error::new(Code::BadField, message, "Give a level such as 80%.").in_field("level")
        );
    }
    Ok(level)
}

fn place_of(name: &str, options: &[String]) -> Option<usize> {
    let name = name.trim().to_lowercase();
    options.iter().position(|option| option.to_lowercase() == name)
}

fn chances(text: &str, options: &[String]) -> Result<Vec<Probability>> {
    let refuse = |problem: String| {
        let example: Vec<_> = options.iter().map(|option| format!("{option} …%")).collect();
        Error::new(
            Code::BadEstimate,
            problem,
            format!("Give each option once: {}", example.join(" | ")),
        )
    };
    let parts: Vec<_> =
        if text.contains('|') { text.split('|').collect() } else { text.split(", ").collect() };
    let mut chances = vec![None; options.len()];
    for (place, part) in parts.into_iter().enumerate() {
        let number_ends = part.trim_end().trim_end_matches('%').trim_end().len();
        let (name, chance) =
            part.split_at(part[..number_ends].rfind([' ', '=', ':']).map_or(0, |at| at + 1));
        let named = || {
            place_of(name, options)
                .or_else(|| place_of(name.trim_end().trim_end_matches(['=', ':']), options))
        };
        let place = if name.trim().is_empty() { Some(place) } else { named() };
        match place.and_then(|place| chances.get_mut(place)) {
            Some(slot @ None) => *slot = Some(chance.parse()?),
            _ => {
                return Err(refuse(format!(
                    "{} is not an option, or repeats one",
                    quoted(part.trim())
                )));
            }
        }
    }
    if let Some(missing) = chances.iter().position(Option::is_none) {
        return Err(refuse(format!("no probability is given for {}", quoted(&options[missing]))));
    }
    let chances: Vec<_> = chances.into_iter().flatten().collect();
    adds_up(&chances).map(|()| chances)
}

/// Each option may be half a point out, as 33% three times is.
fn adds_up(chances: &[Probability]) -> Result<()> {
    let total: f64 = chances.iter().map(|chance| chance.get()).sum();
    if (total - 1.0).abs() <= 0.005 * chances.len() as f64 + 1e-9 {
        return Ok(());
    }
    let message = format!("the options add up to {}%", number::brief(total * 100.0));
    Err(Error::new(Code::BadEstimate, message, "Make them add up to 100%."))
}

fn range(text: &str, unit: &str) -> Result<Range> {
    let refuse = |problem: &str| {
        let hint = "Write a range as 10 to 25, or 10 to 25 (best 14).";
        Error::new(Code::BadEstimate, format!("{} {problem}", quoted(text)), hint)
    };
    let read = || {
        let lower = text.trim().to_lowercase();
        let (bounds, best) =
            match lower.strip_suffix(')').and_then(|open| open.rsplit_once("(best")) {
                Some((bounds, best)) => {
                    let best =
                        best.trim_start().trim_start_matches("guess").trim_start_matches(':');
                    (bounds, Some(measured(best, unit)?))
                }
                None => (lower.as_str(), None),
            };
        let (low, high) =
            [" to ", "..", "–"].iter().find_map(|between| bounds.split_once(between))?;
        Some((measured(low, unit)?, measured(high, unit)?, best))
    };
    let (low, high, best) = read().ok_or_else(|| refuse("is not a range"))?;
    let bounds =
        Interval::checked(low, high).ok_or_else(|| refuse("has its bounds out of order"))?;
    Range::new(bounds, best).map_err(|_| refuse("has its best guess outside the range"))
}

/// A number, with or without the question's unit before or after it.
fn measured(text: &str, unit: &str) -> Option<f64> {
    let text = markup::unwrapped(text);
    let without_suffix = || {
        let (number, suffix) = text.split_at_checked(text.len().checked_sub(unit.len())?)?;
        suffix.eq_ignore_ascii_case(unit).then_some(number)
    };
    number::amount(text)
        .or_else(|| number::amount(strip_prefix_ignoring_case(text, unit).or_else(without_suffix)?))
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
