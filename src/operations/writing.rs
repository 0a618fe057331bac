//! The one way in which an operation changes the ledger, and what it then reports.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Context, left_out,
    responses::{ForecastView, QuestionRow},
    warnings::look_alike,
};
use crate::{Code, Diagnostic, Error, Result, ledger::Editor};

/// What a write did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Saved {
    /// The ledger that was written to.
    pub file: String,
    /// What was done, in a sentence.
    pub summary: String,
    /// Whether this was a retry, and so nothing was written.
    pub repeated: bool,
    /// The question's id.
    pub id: Option<String>,
    /// The question as it now stands.
    pub question: Option<QuestionRow>,
    /// The forecast that was written or retracted.
    pub forecast: Option<ForecastView>,
    /// That forecast minus the base rate.
    pub distance_from_base_rate: Option<f64>,
    /// Further facts, each in a sentence.
    pub details: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Saved {
    /// Marks the result of a write that had already been made.
    pub fn again(self) -> Self {
        Self { repeated: true, ..self }
    }

    pub fn about(id: &str, summary: String) -> Self {
        Self { id: Some(id.to_owned()), summary, ..Self::default() }
    }
}

impl Context {
    /// Changes the question that `id` finds. `change` is given its whole id, and says what it did.
    pub fn change(
        &self,
        id: &str,
        change: impl FnOnce(&mut Editor<'_>, &str) -> Result<Saved>,
    ) -> Result<Saved> {
        self.write(|editor| {
            let question = self.find(editor.ledger(), id)?;
            if let Some(expected) = &self.expected_version
                && *expected != self.version(question)
            {
                let message = "this question has changed since the form was opened";
                let hint = "Nothing was saved. Read it as it now stands, and send the form again if it still fits.";
                return Err(Error::new(Code::Changed, message, hint));
            }
            let id = question.id.clone();
            change(editor, &id)
        })
    }

    pub fn write(&self, change: impl FnOnce(&mut Editor<'_>) -> Result<Saved>) -> Result<Saved> {
        let (mut saved, edited) = self.store.edit(change)?;
        let ledger = &edited.ledger;
        if let Some(id) = &saved.id
            && let Ok(question) = ledger.question(id)
        {
            saved.question = Some(QuestionRow::new(self, ledger, question));
        }
        saved.file = self.file_name();
        saved.warnings.extend_from_slice(&edited.warnings);
        saved.warnings.extend(left_out(ledger));
        saved.warnings.extend(look_alike(&self.who, ledger));
        Ok(saved)
    }
}
