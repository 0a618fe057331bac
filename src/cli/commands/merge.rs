//! `merge`.

use std::{path::PathBuf, process::ExitCode};

use crate::{Result, cli::environment::Environment, operations::git};

#[derive(clap::Args)]
pub struct Merge {
    /// The ledger that both branches started from
    base: PathBuf,
    /// One branch's, which is replaced by the result
    ours: PathBuf,
    /// The other's
    theirs: PathBuf,
}

impl Merge {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let report = git::merge(&self.base, &self.ours, &self.theirs)?;
        environment.output.show_result(&report, report.conflicts == 0)
    }
}
