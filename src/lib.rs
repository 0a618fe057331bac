//! Keep a forecast ledger, score probabilities, and find out whether judgement beats the base rate.
//!
//! - [`probability`]: a checked probability, odds, Bayes' rule and pooling.
//! - [`scoring`]: scores, their decomposition and their uncertainty.
//! - [`ledger`]: reading, editing and reviewing a `PREDICTIONS.md`.
//!
//! The default feature `app` builds the `calibrant` program. For the library alone, depend on this
//! crate with `default-features = false`.

// The library keeps some helpers for the program, which the full build checks for use.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod diagnostic;
mod disk;
mod keyword;
mod text;
mod time;

pub mod ledger;
pub mod probability;
pub mod scoring;

#[cfg(feature = "app")]
#[doc(hidden)]
#[allow(missing_docs, clippy::missing_errors_doc)]
pub mod bridge;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod content;
#[cfg(feature = "app")]
mod exchange;
#[cfg(all(feature = "app", any(fuzzing, test)))]
#[doc(hidden)]
pub mod fuzzing;
#[cfg(feature = "app")]
mod locking;
#[cfg(feature = "app")]
mod members;
#[cfg(feature = "app")]
mod operations;
#[cfg(feature = "app")]
mod reports;
#[cfg(feature = "app")]
mod screen;
#[cfg(feature = "app")]
mod secrets;
#[cfg(feature = "app")]
mod server;
#[cfg(feature = "app")]
mod storage;
#[cfg(feature = "app")]
mod tables;
#[cfg(feature = "app")]
mod training;
#[cfg(feature = "app")]
mod trial;
#[cfg(feature = "app")]
mod view;

/// The entry point of the program, and no part of the library's promise.
#[cfg(feature = "app")]
#[doc(hidden)]
pub use cli::run as run_command_line;
pub use diagnostic::{Code, Diagnostic, Error, Result, Severity};

/// Property tests run the same cases every time, so that a failure is never luck.
#[cfg(test)]
fn seeded() -> proptest::test_runner::Config {
    use proptest::test_runner::{Config, RngSeed};
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
