//! What a person typed or chose, in any form or at a terminal, and reading it.

use std::{ops::RangeInclusive, str::FromStr};

use super::amount;
use crate::{Code, Error, Result, diagnostic::Remedy, text::quoted};

const LONGEST_TEXT: usize = 2000;

/// Values by the name of their input. Of two with one name, the later counts.
#[derive(Clone, Debug, Default)]
pub struct Reply(pub Vec<(String, String)>);

impl Reply {
    /// Reads a query string, or the body of a form.
    pub fn decoded(encoded: &[u8]) -> Self {
        Self(serde_urlencoded::from_bytes(encoded).unwrap_or_default())
    }

    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        self.0.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn with_any(self, name: &str, value: Option<impl ToString>) -> Self {
        match value {
            Some(value) => self.with(name, value),
            None => self,
        }
    }

    /// Whether the input was there at all, even if it was left empty.
    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|(key, _)| key == name)
    }

    /// Returns `None` for an input that is missing or was left empty.
    pub fn given(&self, name: &str) -> Option<&str> {
        let (_, value) = self.0.iter().rfind(|(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    /// The values of an input that may be repeated, without the empty ones.
    pub fn all(&self, name: &str) -> impl Iterator<Item = &str> {
        let own = self.0.iter().filter(move |(key, _)| key == name);
        own.map(|(_, value)| value.trim()).filter(|value| !value.is_empty())
    }

    pub fn text(&self, name: &str) -> Result<&str> {
        let Some(text) = self.given(name) else {
            return Err(refusal(
                name,
                "this needs an answer",
                "If you are unsure, give your best.",
            ));
        };
        if text.chars().count() > LONGEST_TEXT {
            return Err(refusal(name, "this is over 2,000 characters", "Shorten it."));
        }
        Ok(text)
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
        if let Ok(number) = text.trim_end_matches('%').trim().parse()
            && range.contains(&number)
        {
            return Ok(number);
        }
        let message = format!("{} cannot be used for {}", quoted(text), name.replace('-', " "));
        let hint = format!("Give a whole number from {} to {}.", range.start(), range.end());
        Err(refusal(name, message, hint))
    }

    pub fn whole_or(&self, name: &str, range: RangeInclusive<u32>, usual: u32) -> Result<u32> {
        if self.given(name).is_some() { self.whole(name, range) } else { Ok(usual) }
    }

    /// The place, from 0, of one of so many options.
    pub fn pick(&self, name: &str, options: usize) -> Result<usize> {
        Ok(self.whole(name, 1..=options as u32)? as usize - 1)
    }

    pub fn tick_or(&self, name: &str, usual: bool) -> bool {
        self.given(name).map_or(usual, |value| value == "true")
    }

    pub fn keyword<T: FromStr<Err = Error>>(&self, name: &str) -> Result<Option<T>> {
        let keyword = self.given(name).map(str::parse::<T>).transpose();
        keyword.map_err(|error| error.in_field(name))
    }
}

pub fn refusal(field: &str, message: impl Into<String>, hint: impl Into<Remedy>) -> Error {
    Error::new(Code::BadValue, message, hint).in_field(field)
}
