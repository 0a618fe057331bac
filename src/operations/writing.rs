//! The one way in which an operation changes the ledger, and what it then reports.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Context, left_out,
    responses::{ForecastView, QuestionRow},
    warnings::look_alike,
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{Editor, Question, event::DatedNote},
};

/// What a write did.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct Saved {
    /// The ledger that was written to.
    pub file: String,
    /// What was done, in a sentence.
    pub summary: String,
    /// The same for a page, which shows the question itself and so needs no id.
    #[serde(skip)]
    pub headline: Option<String>,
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

    pub fn headed(self, headline: impl Into<String>) -> Self {
        Self { headline: Some(headline.into()), ..self }
    }

    /// Adds a detail for each note that the write left.
    pub fn with_notes(mut self, before: &Question, after: &Question) -> Self {
        for note in &after.notes[before.notes.len()..] {
            let text = DatedNote::split(note).map_or(note.as_str(), |note| note.text);
            self.details.push(format!("Noted: {text}"));
        }
        self
    }

    pub fn about(id: &str, summary: String) -> Self {
        Self { id: Some(id.to_owned()), summary, ..Self::default() }
    }
}

impl Context {
    /// Changes the question that `id` finds. `change` is given its whole id, and says what it did.
    pub fn change(
        &self,
        id: String,
        change: impl Fn(&Self, &mut Editor<'_>, &str) -> Result<Saved> + Send + 'static,
    ) -> Result<Saved> {
        self.write(move |context, editor| {
            let question = context.find_in(editor, &id)?;
            if let Some(expected) = &context.expected_version
                && *expected != context.version(question)
            {
                let message = "this question has changed since the form was opened";
                let hint = "Nothing was saved. Read it as it now stands, and send the form again if it still fits.";
                return Err(Error::new(Code::Changed, message, hint));
            }
            let id = question.id.clone();
            change(context, editor, &id)
        })
    }

    /// `change` may run on another writer's thread, and more than once.
    pub fn write(
        &self,
        change: impl Fn(&Self, &mut Editor<'_>) -> Result<Saved> + Send + 'static,
    ) -> Result<Saved> {
        let context = self.clone();
        let (mut saved, committed) = self.store.edit(move |editor| change(&context, editor))?;
        let ledger = &committed.ledger;
        if let Some(id) = &saved.id
            && let Ok(question) = ledger.question(id)
        {
            saved.question = Some(QuestionRow::new(self, ledger, question));
        }
        saved.file = self.file_name();
        saved.warnings.extend_from_slice(&committed.warnings);
        saved.warnings.extend(left_out(ledger));
        saved.warnings.extend(look_alike(&self.who, ledger));
        Ok(saved)
    }

    /// As [`Self::find`], among the questions as the changes so far have left them.
    fn find_in<'e>(&self, editor: &'e Editor<'_>, id: &str) -> Result<&'e Question> {
        match editor.question(id) {
            Ok(question) => Ok(question),
            Err(_) => editor.question(&self.find(editor.ledger(), id)?.id),
        }
    }
}
