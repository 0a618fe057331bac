//! Opening any table of forecasts, finding its columns and streaming its rows; import and export.
//!
//! Every format is first turned into delimited text, so that one reader serves them all.

mod cells;
mod columns;
mod dates;
pub mod exchange;
mod formats;
mod records;
mod scan;
mod sheet;
mod table;

#[cfg(test)]
mod tests;

pub use cells::is_missing;
pub use columns::{ColumnOptions, Columns, ColumnsUsed};
pub use dates::DateOrder;
#[cfg(any(fuzzing, test))]
pub use dates::DateReader;
pub use formats::{Document, Input};
use scan::Totals;
pub use sheet::{Needs, Sheet};
pub use table::{Layout, Row, Table};

use crate::{Code, Error};

/// The longest line, or quoted run of lines.
const LONGEST_RECORD: usize = 8 << 20;
const MOST_COLUMNS: usize = 20_000;
/// The largest JSON file, workbook, archive or import, once unpacked. These are read whole.
const LARGEST_IN_MEMORY: u64 = 512 << 20;

fn too_large(what: &str, limit: impl std::fmt::Display, hint: &str) -> Error {
    Error::new(Code::TooLarge, format!("{what} is over the limit of {limit}"), hint)
}

fn bad_table(message: impl Into<String>, hint: impl Into<String>) -> Error {
    Error::new(Code::BadTable, message, hint)
}
