//! Values that come as text from a person, or as numbers from a program.

use std::{convert::Infallible, fmt, str::FromStr};

use schemars::JsonSchema;
use serde::Deserialize;

use crate::{
    Result,
    ledger::{Estimate, Kind},
    probability::Probability,
};

/// A number, or text that is read as on the command line.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number or a string")]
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

    pub fn estimate(&self, kind: &Kind) -> Result<Estimate> {
        match kind {
            Kind::YesNo => self.probability().map(Estimate::Probability),
            Kind::Choice(_) | Kind::Number { .. } => kind.estimate(&self.to_string()),
        }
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
