//! `check`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::output::Output,
    operations::{Context, check},
};

#[derive(clap::Args)]
pub struct Check {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(&self, context: &Context, output: Output) -> Result<ExitCode> {
        let check = check::check_ledger(context)?;
        let has_failed = check.errors > 0 || (self.strict && check.warnings > 0);
        output.show_result(&check, !has_failed)
    }
}
