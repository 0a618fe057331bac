//! `check`.

use std::process::ExitCode;

use crate::{Result, cli::environment::Environment, operations::check};

#[derive(clap::Args)]
pub struct Check {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let check = check::check_ledger(&environment.context()?)?;
        let has_failed = check.errors > 0 || (self.strict && check.warnings > 0);
        environment.output.show_result(&check, !has_failed)
    }
}
