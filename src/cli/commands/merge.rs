//! `merge`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::{environment::Environment, output::Report, page::Page},
    operations::git::{self, MergeReport},
    text::counted,
};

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
        environment
            .output
            .show(&report)
            .map(|success| if report.conflicts == 0 { success } else { ExitCode::FAILURE })
    }
}

impl Report for MergeReport {
    fn render(&self, page: &mut Page) {
        let left = if self.conflicts == 0 {
            String::new()
        } else {
            format!(", leaving {} between markers", counted(self.conflicts, "conflict"))
        };
        page.say(format!("Merged the ledgers by question into {}{left}.", self.file));
    }
}
