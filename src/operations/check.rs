//! Every problem in a ledger, in one run.

use schemars::JsonSchema;
use serde::Serialize;

use super::Context;
use crate::{
    Diagnostic, Result, Severity,
    ledger::{Ledger, Status},
};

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
    let mut check = Check::new(&Ledger::parse(&context.store.file.text()?));
    for diagnostic in &mut check.diagnostics {
        diagnostic.file = Some(context.file_name());
    }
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
}
