//! Collecting what is wrong with a ledger, each problem at its place.

use super::lines::{Line, Text};
use crate::{Code, Diagnostic, Error};

/// Collects diagnostics, giving each its place.
pub struct Problems<'l, 'a> {
    pub lines: &'l [Line<'a>],
    pub found: Vec<Diagnostic>,
}

impl Problems<'_, '_> {
    pub fn add(&mut self, diagnostic: Diagnostic, line: usize, part: &str) {
        let text = self.lines.get(line).map_or("", |line| line.text);
        let part = if part.is_empty() { Text::parse(text).body } else { part };
        self.found.push(Diagnostic { field: None, ..diagnostic }.at(line + 1, text, part));
    }

    pub fn add_error(&mut self, code: Code, message: impl Into<String>, hint: &str, line: usize) {
        self.add(Error::new(code, message, hint).into_diagnostic(), line, "");
    }
}
