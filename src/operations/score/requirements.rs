//! Bounds that a script sets on the overall measures.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Code, Error, Result, keyword::from_string, probability::number, text::quoted};

/// `MEASURE<=BOUND` or `MEASURE>=BOUND`. A dot reaches inside a measure: `brier_interval.high`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Requirement {
    measure: String,
    is_ceiling: bool,
    bound: f64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Checked {
    pub requirement: String,
    /// A measure that is undefined or infinite has none, and fails.
    pub value: Option<f64>,
    pub holds: bool,
}

impl Requirement {
    /// `overall` is the JSON of the overall measures.
    pub fn check(&self, overall: &Value) -> Result<Checked> {
        let mut found = overall;
        for key in self.measure.split('.') {
            let inner = match found {
                Value::Null => break,
                Value::Array(items) => key.parse().ok().and_then(|place: usize| items.get(place)),
                _ => found.get(key),
            };
            found = inner.ok_or_else(|| self.unknown(overall))?;
        }
        if !found.is_number() && !found.is_null() {
            return Err(self.unknown(overall));
        }
        let value = found.as_f64();
        // Rounding in a sum must not fail a score that is exactly at its bound.
        let slack = 1e-12 * self.bound.abs();
        let holds = value.is_some_and(|value| {
            if self.is_ceiling { value <= self.bound + slack } else { value >= self.bound - slack }
        });
        Ok(Checked { requirement: self.to_string(), value, holds })
    }

    fn unknown(&self, overall: &Value) -> Error {
        let fields = overall.as_object().into_iter().flatten();
        let names: Vec<_> =
            fields.filter(|(_, value)| value.is_number()).map(|(name, _)| name.as_str()).collect();
        let message = format!("{} is not a measure of these forecasts", quoted(&self.measure));
        Error::new(Code::BadValue, message, format!("Use one of: {}.", names.join(", ")))
            .in_field("require")
    }
}

impl FromStr for Requirement {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let is_ceiling = text.contains("<=");
        let parts = text.split_once(if is_ceiling { "<=" } else { ">=" });
        let read = parts.and_then(|(measure, bound)| {
            let bound = match bound.trim().strip_suffix('%') {
                Some(percent) => number::percent(percent.trim())?,
                None => number::decimal(bound.trim())?,
            };
            Some(Self { measure: measure.trim().to_lowercase(), is_ceiling, bound })
        });
        read.ok_or_else(|| {
            let message = format!("{} is not a requirement", quoted(text));
            Error::new(
                Code::BadValue,
                message,
                "Write a measure, <= or >=, and a number, in quotes: 'brier<=0.2'.",
            )
        })
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.is_ceiling { "<=" } else { ">=" };
        write!(f, "{}{sign}{}", self.measure, self.bound)
    }
}

from_string!(Requirement);
