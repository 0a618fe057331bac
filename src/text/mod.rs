//! Helpers for text that know nothing of forecasts.

pub mod changes;
mod slices;
mod words;

pub use slices::{offset_in, one_line, squashed, strip_prefix_ignoring_case, trimmed};
pub use words::{capitalised, counted, grouped, listed, printable, quoted, shortened};
