//! Writing an edit out, and keeping it only if it reads back as intended.

use rayon::prelude::*;

use super::splice::{self, needs_tidy};
use crate::{
    Code, Diagnostic, Result,
    ledger::{Editor, Ledger, Question, Rules},
};

/// A ledger after an edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The new text.
    pub text: String,
    /// What it says.
    pub ledger: Ledger,
    /// What the writer should know, such as that a forecast was rounded.
    pub warnings: Vec<Diagnostic>,
}

/// Equality, but for the order of different people's lines with the same time.
pub fn says_the_same(a: &Question, b: &Question) -> bool {
    let ordered = |question: &Question| {
        let mut question = question.clone();
        question.entries.sort_by(|a, b| (a.time(), a.who()).cmp(&(b.time(), b.who())));
        question.triggers.sort_by(|a, b| a.who.cmp(&b.who));
        question
    };
    a == b || ordered(a) == ordered(b)
}

// The lifetime is named because the list of released items spells it so.
impl<'a> Editor<'a> {
    /// The new text.
    ///
    /// # Errors
    ///
    /// Fails if the text would not read back as exactly the intended change.
    pub fn finish(mut self) -> Result<Edited> {
        let text = splice::apply(&self)?;
        if splice::raises_format(&self) {
            let message = "the ledger is now in format 2, which a date question needs, \
                as does a retraction that names its line";
            let hint = "Everyone who uses it needs this release of Calibrant, or a later one.";
            self.warnings.push(Diagnostic::warning(Code::RaisedFormat, message, hint));
        }
        // Freeing the old layout first lets the second reading reuse its memory.
        self.reading.lines = Vec::new();
        self.reading.outline = Default::default();
        self.reading.counted = Vec::new();

        let ledger = Ledger::parse(&text);
        if !self.is_as_intended(&ledger) {
            self.ledger().refuse_any(&[Code::UnclosedBlock])?;
            return Err(needs_tidy("the edit would not read back as intended, so it was not made"));
        }
        Ok(Edited { text, ledger, warnings: self.warnings })
    }

    fn is_as_intended(&self, ledger: &Ledger) -> bool {
        let intended: Vec<_> = self.questions().collect();
        let pairs = ledger.questions.par_iter().zip(&intended).with_min_len(32);
        // A first question brings the `format` rule with it.
        let rules = Rules { format: self.rules().format, ..ledger.rules.clone() };
        ledger.questions.len() == intended.len()
            && pairs.all(|(read, intended)| says_the_same(intended, read))
            && rules == *self.rules()
            && ledger.errors().count() <= self.ledger().errors().count()
    }
}
