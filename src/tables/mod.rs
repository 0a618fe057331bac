//! Reading any table of forecasts, in three steps that each know only the ones before.
//!
//! 1. `formats/` opens a file and turns it into delimited text, so that one reader serves them all.
//!    Parquet and data frames keep their typed columns, in `frame/`.
//! 2. `columns/` profiles the columns and proposes a reading, or asks which is meant.
//! 3. `scan/` applies that one reading to every row, and `sheet/` sorts the rows by forecaster.
//!    For choices, ranges and quantiles, `other/` does both.

pub mod cells;
mod chances;
pub mod checks;
mod clock;
mod columns;
mod corrected;
pub mod dates;
mod digits;
pub mod flaws;
mod formats;
mod frame;
mod input;
mod join;
mod labelled;
mod limits;
mod needs;
mod open;
mod options;
mod other;
mod other_reading;
mod reading;
mod role;
mod scan;
mod sheet;
mod skipping;
mod tracking;
mod truth;
mod verdict;
mod weights;
pub mod write;

#[cfg(test)]
mod tests;

pub use cells::{Scale, folded, is_missing};
pub use columns::{Purpose, column_named, no_title, propose, propose_other, title_column};
pub use corrected::{CorrectedTable, Corrections, NEW_COLUMN, corrected};
pub use dates::{DateOrder, DateReader};
pub use formats::{Document, Json, Layout, List, ListedClaim, Node, Row, Table};
pub use frame::Frame;
pub use input::Input;
pub use limits::bad_table;
pub use needs::{Needs, OpenTable, Sheet};
pub use open::{Preview, open, open_table, preview, sole_table, with_outcomes};
pub use options::{Condition, Format, Join, OptionNamed, OtherOptions, ReadingOptions, threshold};
pub use reading::{ColumnsUsed, Reading};
pub use sheet::QuickSheet;
pub use verdict::Verdict;
