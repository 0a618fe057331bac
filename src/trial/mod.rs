//! A pre-registered randomised trial, from its sample size to its verdict.

pub mod allocation;
pub mod analysis;
pub mod dataset;
pub mod design;
pub mod flow;
pub mod materials;
mod screens;
pub mod standing;
pub mod study;
pub mod verdict;

pub use screens::{Exits, withdrawal_screen};
