//! `check`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{
        environment::Environment,
        output::{self, Report},
        page::Page,
    },
    operations::check,
    text::counted,
};

/// Past this many, each problem takes one line.
const MOST_EXCERPTS: usize = 100;

#[derive(clap::Args)]
pub struct Check {
    /// Fail on warnings too
    #[arg(long)]
    strict: bool,
}

impl Check {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let check = check::check_ledger(&environment.context()?)?;
        environment.output.show(&check)?;
        Ok(if check.errors > 0 || (self.strict && check.warnings > 0) {
            ExitCode::FAILURE
        } else {
            ExitCode::SUCCESS
        })
    }
}

impl Report for check::Check {
    fn render(&self, page: &mut Page) {
        for (place, problem) in self.diagnostics.iter().enumerate() {
            if place < MOST_EXCERPTS {
                page.raw(output::describe(problem));
                page.gap();
            } else {
                page.raw(format!("{}: {problem}", problem.code));
            }
        }
        page.gap();
        let (questions, forecasts) =
            (counted(self.questions, "question"), counted(self.forecasts, "forecast"));
        page.say(format!(
            "{questions} ({} open, {} resolved, {} void) and {forecasts}.",
            self.open, self.resolved, self.void
        ));
        page.strong(match (self.errors, self.warnings) {
            (0, 0) => "No problems.".to_owned(),
            (errors, warnings) => {
                format!("{} and {}.", counted(errors, "error"), counted(warnings, "warning"))
            }
        });
    }
}
