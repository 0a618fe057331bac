//! Every problem in a ledger, in one run.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;

use super::Context;
use crate::{
    Diagnostic, Result, Severity,
    ledger::{Ledger, Status, privacy::Screen},
};

/// The most problems that a reply over HTTP or MCP lists. The rest are counted.
pub const MOST_LISTED: usize = 1000;

#[derive(Debug, Serialize, JsonSchema)]
pub struct Check {
    pub questions: usize,
    pub open: usize,
    pub resolved: usize,
    pub void: usize,
    /// The forecasters' lines that stand, on void questions too.
    pub forecasts: usize,
    pub errors: usize,
    pub warnings: usize,
    pub diagnostics: Vec<Diagnostic>,
}

pub fn check_ledger(context: &Context) -> Result<Check> {
    let text = context.store.file.text()?;
    let (ledger, screen) = Screen::read(&text, &context.who, |question| context.hides(question));
    let mut check = Check::new(&ledger);
    let shown = |problem| screen.shown(problem).in_file(context.file_name());
    check.diagnostics = check.diagnostics.into_iter().map(shown).collect();
    Ok(check)
}

impl Check {
    pub fn new(ledger: &Ledger) -> Self {
        let with_status =
            |status| ledger.questions().iter().filter(|question| question.status == status).count();
        let with_severity = |severity| {
            ledger.diagnostics().iter().filter(|problem| problem.severity == severity).count()
        };
        Self {
            questions: ledger.questions().len(),
            open: with_status(Status::Open),
            resolved: with_status(Status::Resolved),
            void: with_status(Status::Void),
            forecasts: ledger.questions().iter().map(|question| question.forecasts().count()).sum(),
            errors: with_severity(Severity::Error),
            warnings: with_severity(Severity::Warning),
            diagnostics: ledger.diagnostics().to_vec(),
        }
    }

    /// Keeps the gravest diagnostics that a reply has room for, and returns how many others there were.
    pub fn shorten(&mut self) -> usize {
        let rest = self.diagnostics.len().saturating_sub(MOST_LISTED);
        if rest > 0 {
            self.diagnostics.sort_by_key(|problem| Reverse(problem.severity));
            self.diagnostics.truncate(MOST_LISTED);
            self.diagnostics.sort_by_key(|problem| problem.line);
        }
        rest
    }
}
