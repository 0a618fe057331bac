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

mod edit;
mod file;
mod index;
mod kind;
pub(crate) mod markup;
mod merge;
pub(crate) mod names;
pub(crate) mod origin;
mod question;
mod read;
pub(crate) mod record;
pub mod review;
mod rules;
#[cfg(test)]
mod samples;
mod tidy;
pub(crate) mod withdrawal;
pub(crate) mod write;

pub use crate::time::Quarter;
pub use edit::{Edited, Editor, Fields, NewForecast};
pub use file::LedgerFile;
pub use kind::{Estimate, Kind, Outcome, Range};
pub use merge::{Merged, merge};
pub use question::{Forecast, Question, Status, Trigger};
pub use rules::{Ranking, Rules};
pub use tidy::tidy;

pub(crate) use edit::Absorbed;
pub(crate) use kind::{KindName, check_options, pool_chances};
pub(crate) use question::{Entry, Standing};
pub(crate) use read::table::all as markdown_tables;
pub(crate) use rules::FORMAT;

use crate::{
    Code, Diagnostic, Error, Result, Severity,
    text::{listed, quoted},
};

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
    /// Reads any text. What cannot be read is left out and named in the diagnostics.
    pub fn parse(text: &str) -> Self {
        read::Reading::of(text).ledger
    }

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

    /// The question with this id, in any letter case.
    pub fn question(&self, id: &str) -> Result<&Question> {
        self.with_id(id).map_or_else(
            || self.only_match(id, &[&|question, id| question.id.to_lowercase() == id]),
            Ok,
        )
    }

    /// The one question whose id, or failing that whose title, starts with what was typed.
    pub fn find(&self, typed: &str) -> Result<&Question> {
        let title_starts =
            |title: &str, typed: &str| names::slug(title).starts_with(&names::slug(typed));
        self.only_match(
            typed,
            &[
                &|question, typed| question.id.to_lowercase() == typed,
                &|question, typed| {
                    names::nicknames(&question.title).iter().any(|name| name == typed)
                },
                &|question, typed| question.id.to_lowercase().starts_with(typed),
                &|question, typed| {
                    let unnumbered =
                        question.title.trim_start_matches(|c: char| !c.is_alphabetic());
                    typed.chars().filter(|c| c.is_alphanumeric()).count() >= SHORTEST_TITLE_PREFIX
                        && (title_starts(&question.title, typed) || title_starts(unnumbered, typed))
                },
            ],
        )
    }

    /// Questions that came from elsewhere, under the default rules.
    pub(crate) fn of(questions: Vec<Question>) -> Self {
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
        let found = codes
            .iter()
            .find_map(|&code| self.diagnostics.iter().find(|diagnostic| diagnostic.code == code));
        found.map_or(Ok(()), |diagnostic| Err(diagnostic.clone().into()))
    }

    /// Tries each test in turn until one matches any question.
    fn only_match(&self, typed: &str, tests: &[Matcher<'_>]) -> Result<&Question> {
        let lower = typed.trim().to_lowercase();
        let matches = |test: &Matcher<'_>| {
            self.questions
                .iter()
                .filter(|q| !lower.is_empty() && test(q, &lower))
                .collect::<Vec<_>>()
        };
        let ids = |questions: &[&Question]| listed(questions.iter().map(|question| &question.id));
        let (message, hint) =
            match tests.iter().map(matches).find(|found| !found.is_empty()).as_deref() {
                Some(&[question]) => return Ok(question),
                Some(several) => (
                    format!("{} matches {} questions", quoted(typed), several.len()),
                    format!("Use one of: {}.", ids(several)),
                ),
                None => {
                    let mentions: Matcher<'_> = &|q, typed| {
                        [&q.id, &q.title].iter().any(|text| text.to_lowercase().contains(typed))
                    };
                    let near = matches(&mentions);
                    let hint = if near.is_empty() {
                        "`calibrant list` shows the ids.".to_owned()
                    } else {
                        format!("Did you mean: {}?", ids(&near))
                    };
                    (format!("no question has the id {}", quoted(typed)), hint)
                }
            };
        Err(Error::new(Code::UnknownQuestion, message, hint).in_field("id"))
    }
}

/// A mistyped id of a letter or two must not find some unrelated title.
const SHORTEST_TITLE_PREFIX: usize = 3;

type Matcher<'a> = &'a dyn Fn(&Question, &str) -> bool;
