//! Asking at a terminal for what a command was not given.

use std::io::{self, IsTerminal, Write};

use super::output;
use crate::{
    Code, Error, Result,
    diagnostic::Suggestion,
    text::{printable, quoted},
};

/// Whether there is a person to ask.
pub fn is_possible() -> bool {
    io::stdin().is_terminal() && io::stderr().is_terminal()
}

/// Asks until the answer passes `check`. An empty answer gives nothing.
pub fn optional<T>(question: &str, check: impl Fn(&str) -> Result<T>) -> Result<Option<String>> {
    loop {
        let _ = write!(io::stderr(), "{} ", printable(question));
        let mut answer = String::new();
        if !matches!(io::stdin().read_line(&mut answer), Ok(1..)) {
            return Err(Error::new(
                Code::BadValue,
                "there was no answer, so nothing was written",
                "Run the command again.",
            ));
        }
        match answer.trim() {
            "" => return Ok(None),
            answer => match check(answer) {
                Ok(_) => return Ok(Some(answer.to_owned())),
                Err(error) => output::warn(error.diagnostic()),
            },
        }
    }
}

/// Fills `slot`, if it is empty, with an answer that passes `check`.
pub fn fill<S: std::str::FromStr, T>(
    slot: &mut Option<S>,
    question: &str,
    check: impl Fn(&str) -> Result<T>,
) -> Result<()> {
    while slot.is_none() {
        *slot = optional(question, &check)?.and_then(|answer| answer.parse().ok());
    }
    Ok(())
}

/// Offers numbered choices, and gives the one that was chosen. An empty answer gives nothing.
pub fn choose<'a>(question: &str, choices: &'a [Suggestion]) -> Result<Option<&'a Suggestion>> {
    for (number, choice) in (1..).zip(choices) {
        output::say(&format!("  {number}. {} ({})", choice.meaning, choice.typed()));
    }
    let chosen = |answer: &str| {
        let place = answer.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        place.and_then(|place| choices.get(place)).ok_or_else(|| {
            let hint = format!("Type a number from 1 to {}, or nothing.", choices.len());
            Error::new(
                Code::BadValue,
                format!("{} is not one of the choices", quoted(answer)),
                hint,
            )
        })
    };
    optional(question, chosen)?.map(|answer| chosen(&answer)).transpose()
}

/// The check for free text.
pub fn anything(_: &str) -> Result<()> {
    Ok(())
}
