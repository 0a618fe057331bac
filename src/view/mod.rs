//! What a report or a screen shows, and the three ways of drawing it.
//!
//! A report builds one [`Document`] out of [`Block`]s. The renderers know every kind of block, and
//! nothing of any report.

pub mod charts;
mod document;
pub mod html;
pub mod markdown;
mod numbers;
mod people;
pub mod prose;
mod table;
pub mod terminal;
#[cfg(test)]
mod tests;
mod words;

pub use document::{Advice, Block, Clue, Document, Figure};
pub use numbers::{NumberFormat, p_value};
pub use people::People;
pub use table::{Table, TableBuilder};
pub use words::{Words, question_address};
