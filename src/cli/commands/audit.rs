//! `audit`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, output},
    operations::audit::{self, AuditRequest},
};

pub fn run(request: &AuditRequest, environment: &Environment) -> Result<ExitCode> {
    let bar = output::progress_bar("Auditing");
    let show_progress = |done: usize, commits: usize| bar.show(done as f64 / commits as f64);
    let report = audit::audit(&environment.context()?, request, show_progress)?;
    drop(bar);
    environment.output.show_result(&report, report.passed)
}
