//! A pre-registered randomised trial, from its sample size to its verdict.

pub mod allocation;
pub mod analysis;
pub mod closing;
pub mod dataset;
pub mod design;
pub mod export;
mod first_rule;
pub mod flow;
mod folder;
mod hits;
pub mod materials;
pub mod payments;
pub mod rehearsing;
pub mod running;
mod screens;
mod seal;
pub mod setup;
pub mod site;
pub mod stage;
pub mod standing;
pub mod study;
pub mod verdict;
pub mod verify;

pub use folder::Folder;
pub use screens::{Exits, not_invited_screen, withdrawal_screen};
