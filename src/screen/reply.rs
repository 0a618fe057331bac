//! What a player typed or chose, and reading it.

use std::{ops::RangeInclusive, str::FromStr};

use super::amount;
use crate::{Code, Error, Result, text::quoted};

const LONGEST_TEXT: usize = 2000;

/// Values by the name of their input. Of two with one name, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Reply(pub Vec<(String, String)>);

impl Reply {
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn with_any(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |reply, value| reply.with(name, value))
    }

    /// Nothing for an input that was left empty.
    pub fn given(&self, name: &str) -> Option<&str> {
        let found = self.0.iter().rev().find(|(key, _)| key == name);
        found.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        match self.given(name) {
            None => {
                Err(refusal(name, "this needs an answer", "If you are unsure, give your best."))
            }
            Some(text) if text.chars().count() > LONGEST_TEXT => {
                Err(refusal(name, "this is over 2,000 characters", "Shorten it."))
            }
            Some(text) => Ok(text),
        }
    }

    pub fn amount(&self, name: &str, unit: &str) -> Result<f64> {
        amount::read(self.text(name)?, unit).map_err(|error| error.in_field(name))
    }

    /// A share from 0 to 1.
    pub fn percent(&self, name: &str) -> Result<f64> {
        amount::read_percent(self.text(name)?).map_err(|error| error.in_field(name))
    }

    pub fn whole(&self, name: &str, range: RangeInclusive<u32>) -> Result<u32> {
        let text = self.text(name)?;
        let number = text.trim_end_matches('%').trim().parse().ok();
        number.filter(|number| range.contains(number)).ok_or_else(|| {
            let hint = format!("Give a whole number from {} to {}.", range.start(), range.end());
            refusal(
                name,
                format!("{} cannot be used for {}", quoted(text), name.replace('-', " ")),
                hint,
            )
        })
    }

    pub fn whole_or(&self, name: &str, range: RangeInclusive<u32>, usual: u32) -> Result<u32> {
        self.given(name).map_or(Ok(usual), |_| self.whole(name, range))
    }

    /// The place, from 0, of one of so many options.
    pub fn pick(&self, name: &str, options: usize) -> Result<usize> {
        Ok(self.whole(name, 1..=options as u32)? as usize - 1)
    }

    pub fn tick_or(&self, name: &str, usual: bool) -> bool {
        self.given(name).map_or(usual, |value| value == "true")
    }

    pub fn keyword_or<T: FromStr<Err = Error>>(&self, name: &str, usual: T) -> Result<T> {
        self.given(name).map_or(Ok(usual), str::parse).map_err(|error| error.in_field(name))
    }
}

pub fn refusal(
    field: &str,
    message: impl Into<String>,
    hint: impl Into<crate::diagnostic::Remedy>,
) -> Error {
    Error::new(Code::BadValue, message, hint).in_field(field)
}
