//! Applying one reading to every row of a table, on several threads.
//!
//! Each thread takes a chunk of whole records, reads it into a [`Sink`] of its own, and then waits
//! its turn to merge. Chunks are cut and merged the same way whatever the number of threads, so the
//! result and any error are the same too.

mod batch;
mod delimited;
mod found;
mod grid;
mod long_cells;
mod names;
mod pipeline;
mod plan;
mod reader;
mod rows;
mod sink;
mod totals;
mod typed;

pub use found::Found;
pub use names::Names;
pub use plan::Plan;
pub use rows::{Chunk, Row, Rows};
pub use sink::{Sink, Skips};
pub use totals::Totals;

use super::formats::Body;
use crate::Result;

/// Reads every row. The scale is guessed from the first rows, and in the rare case that the whole
/// column says otherwise, the table's body is got from `reopen` and read again.
pub fn scan<S: Sink>(
    plan: &mut Plan,
    body: Body,
    reopen: impl FnOnce() -> Result<Body>,
    new_sink: impl Fn() -> S,
) -> Result<(S, Found)> {
    let (mut sink, mut found) = pipeline::run(plan, body, new_sink());
    if found.could_be_mended_by_scale() && plan.rescale(&found.evidence) {
        drop(sink);
        (sink, found) = pipeline::run(plan, reopen()?, new_sink());
    }
    found.conclude(plan)?;
    Ok((sink, found))
}
