//! `PREDICTIONS.md`: reading, checking, editing, merging and saving it, and the review.
//!
//! ```
//! use calibrant::ledger::{Editor, Ledger, NewForecast};
//!
//! let text = "# Will it rain?\n\n- id: rain\n- resolves: Yes at 1 mm.\n- resolve_by: 2026-12-20\n";
//! assert!(Ledger::parse(text).diagnostics().is_empty());
//!
//! let mut editor = Editor::new(text, "2026-12-01T09:00:00Z".parse()?)?;
//! let estimate = editor.question("rain")?.kind.estimate("40%")?;
//! editor.forecast("rain", "human:sam", NewForecast::new(estimate, "12 wet days in 30"))?;
//! assert!(editor.finish()?.text.ends_with("- 2026-12-01 09:00 · human:sam · 40% · 12 wet days in 30\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub(crate) mod audit;
pub(crate) mod doubt;
mod edit;
pub(crate) mod event;
mod file;
mod index;
mod kind;
mod line;
mod lineage;
mod lookup;
pub(crate) mod marking;
pub(crate) mod markup;
mod merge;
pub(crate) mod names;
pub(crate) mod origin;
#[cfg(test)]
mod play;
pub(crate) mod privacy;
mod question;
mod read;
pub(crate) mod record;
mod retraction;
pub mod review;
mod rules;
#[cfg(test)]
mod samples;
mod tidy;
pub(crate) mod withdrawal;
pub(crate) mod write;

pub use crate::time::Quarter;
pub use doubt::Doubt;
pub use edit::{Edited, Editor, Fields, NewForecast, Resolution};
pub use file::LedgerFile;
pub use kind::{DateRange, Estimate, Kind, Outcome, Range};
pub use line::{Forecast, Trigger};
pub use merge::{Merged, merge};
pub use question::{Question, Status};
pub use rules::{Ranking, Rules};
pub use tidy::tidy;

pub(crate) use edit::{Absorbed, LateLines};
pub(crate) use file::LARGEST as LARGEST_FILE;
pub(crate) use kind::{KindName, check_options};
pub(crate) use line::{Entry, LateImport, LineName, Retraction, Standing};
pub(crate) use read::table::all as markdown_tables;
pub(crate) use rules::{FIRST_FORMAT, FORMAT};

use crate::{Code, Diagnostic, Result, Severity};

/// What a ledger's text says, and what is wrong with it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Ledger {
    rules: Rules,
    questions: Vec<Question>,
    diagnostics: Vec<Diagnostic>,
    unread_lines: usize,
    index: index::Index,
}

impl Ledger {
    /// The rules in force.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The questions, in the file's order.
    pub fn questions(&self) -> &[Question] {
        &self.questions
    }

    /// Every problem, in the file's order.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// The ledger as strict scoring takes it. A line with a [`Doubt`] is left out, and one that
    /// was only retracted late counts again.
    #[must_use]
    pub fn strict(&self) -> Self {
        let mut strict = Self { index: index::Index::default(), ..self.clone() };
        for question in &mut strict.questions {
            question.make_strict(&self.rules.timezone);
        }
        strict
    }

    /// Questions that came from elsewhere, under the default rules.
    pub(crate) fn from_questions(questions: Vec<Question>) -> Self {
        Self { questions, ..Self::default() }
    }

    /// How many lines that were meant as forecasts are not counted.
    pub(crate) fn unread_lines(&self) -> usize {
        self.unread_lines
    }

    pub(crate) fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics.iter().filter(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Refuses with the first problem that has one of these codes.
    pub(crate) fn refuse_any(&self, codes: &[Code]) -> Result<()> {
        for &code in codes {
            if let Some(problem) = self.diagnostics.iter().find(|problem| problem.code == code) {
                return Err(problem.clone().into());
            }
        }
        Ok(())
    }
}
