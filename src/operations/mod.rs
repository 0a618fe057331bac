//! What a user can do: a typed request in, a typed response out.
//!
//! A request is both a command's arguments and a JSON body, so its doc comments are the help text.
//! A response is the JSON that is printed, and its report is built from it. The only sentences
//! here are those that the JSON itself holds, such as a `summary` or a `verdict`.

pub mod audit;
pub mod briefing;
pub mod calculators;
pub mod calendar;
pub mod catalogue;
pub mod check;
pub mod class;
mod context;
pub mod demo_team;
pub mod detail;
pub mod digest;
mod disagreement;
pub mod export;
pub mod forecasting;
pub mod git;
pub mod import;
pub mod listing;
pub mod membership;
pub mod mending;
pub mod naming;
mod one_question;
mod period;
mod question_fields;
pub mod questions;
pub mod reading;
pub mod resolving;
pub mod responses;
mod retry;
pub mod revealing;
pub mod review;
pub mod score;
mod search;
pub mod setup;
mod slips;
mod store;
#[cfg(test)]
mod tests;
pub mod today;
pub mod training;
pub mod trial;
mod typed;
mod warnings;
mod writing;

pub use context::{Channel, Context, Sight};
pub use one_question::{OneQuestion, Withdraw};
pub use period::Period;
pub use question_fields::QuestionFields;
pub use store::Store;
pub use typed::Typed;
pub use warnings::left_out;
pub use writing::Saved;

use crate::{Error, Result, diagnostic::Remedy};

/// Stands under every report and every conversion of odds.
pub const INFORMATION_ONLY: &str =
    "Forecasts are information, not promises, bets or advice to trade.";

/// The value of an argument that a front end may ask for, and so cannot demand while parsing.
fn required<T>(
    value: Option<T>,
    field: &str,
    what: impl Into<Remedy>,
    remedy: impl Into<Remedy>,
) -> Result<T> {
    value.ok_or_else(|| missing(field, what, remedy))
}

fn missing(field: &str, what: impl Into<Remedy>, remedy: impl Into<Remedy>) -> Error {
    Error::missing(what.into().and("is needed"), remedy).in_field(field)
}

/// Names the field at fault in the error of a result.
trait InField {
    fn in_field(self, field: &str) -> Self;
}

impl<T> InField for Result<T> {
    fn in_field(self, field: &str) -> Self {
        self.map_err(|error| error.in_field(field))
    }
}
