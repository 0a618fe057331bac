//! The flags that say how to read a table.

use std::path::PathBuf;

use super::inputs::input;
use crate::{operations::reading::ReadingRequest, tables::ReadingOptions};

#[derive(clap::Args, Clone, Debug)]
pub struct ReadingFlags {
    /// A second file that holds the outcomes
    #[arg(long, value_name = "FILE")]
    outcomes: Option<PathBuf>,
    #[command(flatten)]
    request: ReadingRequest,
}

impl ReadingFlags {
    pub fn options(self) -> ReadingOptions {
        self.request.options(self.outcomes.as_deref().map(input))
    }
}
