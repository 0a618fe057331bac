//! Profiling a table's columns and proposing a reading of them.
//!
//! A column gets a role when its name and its values both speak for it. Where they do not, or speak
//! as well for another column, the error asks, and suggests only readings that have evidence.

mod advice;
mod ask;
mod classes;
mod context;
mod doubts;
mod forecasts;
mod heading;
mod keys;
mod other;
mod outcome;
mod pairs;
mod predicted;
mod profile;
mod proposal;
mod survey;
mod wide;

#[cfg(test)]
mod tests;

pub use keys::{JoinColumns, join_columns, no_title, title_column};
pub use other::propose_other;
pub use proposal::{Purpose, propose};
pub use survey::column_named;
