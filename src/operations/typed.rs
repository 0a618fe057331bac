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
