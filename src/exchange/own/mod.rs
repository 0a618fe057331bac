//! Calibrant's own export, as CSV or JSON, and reading it back.
//!
//! JSON nests each question's `lines` in it. CSV has a row for each line, with its question's
//! fields repeated, and one row for a question that has no line.

mod keys;
mod read;
mod write;

pub use read::{fits, fits_json, read_csv, read_json};
pub use write::{write_csv, write_json};
