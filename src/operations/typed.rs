//! Values that come as text from a person, or as numbers from a program.

use std::{convert::Infallible, fmt, str::FromStr};

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Result,
    ledger::{Estimate, Kind, Outcome},
    probability::Probability,
    text::one_line,
    time,
};

/// A number, or text that is read as on the command line.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a number or a string, such as 0.6, \"no\" or \"Rust 60% | Go 40%\""
)]
#[schemars(inline)]
pub enum Typed {
    Number(f64),
    Text(String),
}

impl Typed {
    /// A range that was typed into three fields.
    pub fn from_bounds(low: &str, high: &str, best: Option<&str>) -> Self {
        Self::Text(match best {
            Some(best) => format!("{low} to {high} (best {best})"),
            None => format!("{low} to {high}"),
        })
    }

    /// A choice that was typed with a field for each option. There each number is out of a
    /// hundred, so a bare 1 is in no doubt.
    pub fn from_percentages(fields: &[&str]) -> Self {
        let mut chances = Vec::new();
        for field in fields {
            let is_bare = !field.contains(['%', '/', ':', ' ']);
            chances.push(if is_bare { format!("{field}%") } else { (*field).to_owned() });
        }
        Self::Text(chances.join(" | "))
    }

    /// A number is always from 0 to 1, so 1 is not ambiguous and 61 is not a percentage.
    pub fn probability(&self) -> Result<Probability> {
        match self {
            Self::Number(number) => Probability::new(*number),
            Self::Text(text) => text.parse(),
        }
    }

    pub fn estimate(&self, kind: &Kind, today: Date) -> Result<Estimate> {
        match kind {
            Kind::YesNo => self.probability().map(Estimate::Probability),
            Kind::Choice(_) | Kind::Number { .. } | Kind::Date { .. } => {
                kind.estimate_on(&self.to_string(), Some(today))
            }
        }
    }

    /// Says how a range was read, unless it was typed just as the ledger writes it.
    pub fn echo(&self, estimate: &Estimate, kind: &Kind) -> Option<String> {
        estimate.range()?;
        let spoken = estimate.spoken(&[], |chance| chance.to_string());
        echo(&self.to_string(), &estimate.written(&[]), &with_unit(spoken, kind))
    }
}

/// Says how a day was read, unless it was typed in full.
pub fn echo_day(typed: &str, day: Date) -> Option<String> {
    echo(typed, &day.to_string(), &time::in_full(day))
}

pub fn echo_outcome(typed: &str, outcome: Outcome, kind: &Kind) -> Option<String> {
    match outcome {
        Outcome::Date(day) => echo_day(typed, day),
        Outcome::Value(_) => {
            echo(typed, &outcome.written(&[]), &with_unit(outcome.spoken(&[]), kind))
        }
        Outcome::Happened(_) | Outcome::Option(_) => None,
    }
}

fn echo(typed: &str, written: &str, meaning: &str) -> Option<String> {
    let typed = one_line(typed);
    (typed != written && typed != meaning).then(|| format!("Read “{typed}” as {meaning}."))
}

fn with_unit(amount: String, kind: &Kind) -> String {
    match kind.unit() {
        Some(unit) if !unit.is_empty() => format!("{amount} {unit}"),
        _ => amount,
    }
}

impl FromStr for Typed {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(Self::Text(text.trim().to_owned()))
    }
}

impl fmt::Display for Typed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}
