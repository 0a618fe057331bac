//! Reading a ledger. Any text gives a result: what could be read, and what was wrong with the rest.
//!
//! The steps are [`lines`], then the [`outliner`], then the [`rules`], the [`questions`] with their
//! [`fields`], the [`owners`] of the lists, and the [`entries`] in the [`lists`].

mod doubts;
mod entries;
pub mod entry_line;
pub mod field_line;
pub mod fields;
pub mod lines;
mod lists;
pub mod outline;
mod outliner;
pub mod owners;
mod problems;
mod questions;
mod rules;
pub mod table;
pub mod yaml;

#[cfg(test)]
mod tests;

use std::ops::Range;

pub use lists::ItemPlace;

use self::{
    lines::{Block, Line},
    lists::Lists,
    outline::{Item, Outline, Role},
    owners::{Directory, Owner},
    problems::Problems,
};
use super::Ledger;
use crate::{
    Code, Diagnostic, Error,
    diagnostic::{Control, Remedy},
};

/// A ledger together with where each part of it stands in the text, which edits need.
pub struct Reading<'a> {
    pub source: &'a str,
    pub lines: Vec<Line<'a>>,
    pub outline: Outline<'a>,
    /// The node of each question.
    pub question_nodes: Vec<usize>,
    pub directory: Directory,
    /// The owner of each list.
    pub owners: Vec<Owner>,
    /// For each question, the dated lines that were counted, in the file's order.
    pub counted: Vec<Vec<ItemPlace>>,
    pub ledger: Ledger,
}

impl Ledger {
    /// Reads any text. What cannot be read is left out and named in the diagnostics.
    pub fn parse(text: &str) -> Self {
        Reading::parse(text).ledger
    }
}

impl<'a> Reading<'a> {
    pub fn parse(source: &'a str) -> Self {
        let lines::Scan { lines, unclosed } = lines::scan(source);
        let outline = outliner::outline(source, &lines);
        let mut problems = Problems { lines: &lines, found: Vec::new() };
        let rules = rules::read(&outline, &mut problems);
        let (mut questions, question_nodes) = questions::read(&outline, &rules, &mut problems);

        let directory = Directory::new(&questions);
        let owners = owners::owners(&outline, &question_nodes, &directory);
        let lists =
            Lists { outline: &outline, owners: &owners, directory: &directory, rules: &rules };
        let counted = lists.read_into(&mut questions, &mut problems);

        report_lines(&outline, &mut problems);
        if let Some(line) = unclosed {
            let message = "this code fence or comment never ends, so nothing after it is read";
            problems.add(Diagnostic::warning(Code::UnclosedBlock, message, "Close it."), line, "");
        }
        if questions.is_empty() && rules.format.is_none() {
            report_foreign_text(&mut problems);
        }
        let mut diagnostics = problems.found;
        diagnostics.sort_by_key(|diagnostic| diagnostic.line);

        let unread_lines = count_unread(&outline, &diagnostics, &counted);
        let ledger = Ledger { rules, questions, diagnostics, unread_lines, ..Ledger::default() };
        Self { source, lines, outline, question_nodes, directory, owners, counted, ledger }
    }

    /// The lines from a question's heading up to the next question.
    pub fn section(&self, place: usize) -> Range<usize> {
        let start = self.first_line(place).unwrap_or_default();
        let end = self.first_line(place + 1).unwrap_or(self.lines.len());
        start..end
    }

    pub fn item(&self, place: ItemPlace) -> &Item<'a> {
        &self.outline.lists[place.list].items[place.item]
    }

    /// Where each entry of the question at `place` stands, in the order of its entries.
    pub fn entry_places(&self, place: usize) -> Vec<ItemPlace> {
        lists::entry_places(&self.outline, &self.counted[place])
    }

    /// The same for its triggers.
    pub fn trigger_places(&self, place: usize) -> Vec<ItemPlace> {
        let mut places = self.counted[place].clone();
        places.retain(|place| self.outline.lists[place.list].holds_triggers);
        places
    }

    fn first_line(&self, place: usize) -> Option<usize> {
        let node = *self.question_nodes.get(place)?;
        Some(self.outline.nodes[node].line)
    }
}

/// How many lines were meant as forecasts but were not counted.
fn count_unread(
    outline: &Outline<'_>,
    diagnostics: &[Diagnostic],
    counted: &[Vec<ItemPlace>],
) -> usize {
    let dated: usize = outline.lists.iter().map(|list| list.items.len()).sum();
    let remarks = diagnostics.iter().filter(|found| found.code == Code::NoProbability).count();
    let strays = outline.roles.iter().filter(|(role, _)| *role == Role::Stray).count();
    let read: usize = counted.iter().map(Vec::len).sum();
    dated - remarks + strays - read
}

/// Reports the first line of text, in a file that has no sign of being a ledger.
fn report_foreign_text(problems: &mut Problems<'_, '_>) {
    let Some(line) = problems.lines.iter().position(|line| line.block != Block::Blank) else {
        return;
    };
    let message =
        "this file has text but no question and no `format` rule, so it may be someone else's";
    let command = Control::Append.after("calibrant init");
    let hint = Remedy::from("To keep a ledger in it, adopt it from the command line.")
        .with_aside(&format!("Run `{command}`."));
    problems.add(Error::new(Code::ForeignFile, message, hint).into_diagnostic(), line, "");
}

/// Reports the lines that look like data but stand where they are not read.
fn report_lines(outline: &Outline<'_>, problems: &mut Problems<'_, '_>) {
    for (line, &(role, _)) in outline.roles.iter().enumerate() {
        match (problems.lines[line].block, role) {
            (Block::Conflict, _) => {
                let message = "git left a conflict marker here";
                let hint = "Keep the right lines and delete the markers.";
                problems.add_error(Code::ConflictMarker, message, hint, line);
            }
            (Block::Hidden | Block::Yaml(_), Role::Stray) => {
                let message = "this forecast is in a code fence or a comment, and is not counted";
                let hint = "To count it, move it out.";
                problems.add(Diagnostic::warning(Code::HiddenLine, message, hint), line, "");
            }
            (Block::Text(text) | Block::Yaml(text), Role::Prose) if rules::is_rule(text.body) => {
                let message = "this looks like a rule, but is not enforced here";
                let hint = "Move it under a heading `Your rules`.";
                problems.add(Diagnostic::note(Code::ProseRule, message, hint), line, "");
            }
            (_, Role::Stray) => problems.add(entries::unreadable(), line, ""),
            _ => {}
        }
    }
}
