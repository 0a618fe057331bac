//! Reading a ledger. Any text gives a result: what could be read, and what was wrong with the rest.
//!
//! The steps are [`lines`], then the [`outliner`], then the rules, each question's [`fields`], the
//! [`owners`] of the lists, and the [`entries`] in the [`lists`].

mod entries;
pub mod entry_line;
pub mod field_line;
pub mod fields;
pub mod lines;
mod lists;
pub mod outline;
mod outliner;
mod problems;

pub use lists::ItemPlace;
pub mod owners;
pub mod table;
pub mod yaml;

#[cfg(test)]
mod tests;

use rayon::prelude::*;

use self::{
    field_line::{Key, Pair},
    fields::Naming,
    lines::{Block, Line, Text},
    lists::Lists,
    outline::{Item, Outline, Role, Shape},
    owners::{Directory, Owner},
    problems::Problems,
};
use super::{FORMAT, Ledger, Question, Rules, markup};
use crate::{
    Code, Diagnostic,
    diagnostic::Control,
    text::{quoted, squashed},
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

impl Reading<'_> {
    /// The lines from a question's heading up to the next question.
    pub fn section(&self, place: usize) -> std::ops::Range<usize> {
        let line = |place: usize| {
            self.question_nodes.get(place).map(|&node| self.outline.nodes[node].line)
        };
        line(place).unwrap_or_default()..line(place + 1).unwrap_or(self.lines.len())
    }
}

impl<'a> Reading<'a> {
    pub fn of(source: &'a str) -> Self {
        let lines::Scan { lines, unclosed } = lines::scan(source);
        let outline = outliner::outline(source, &lines);
        let mut problems = Problems { lines: &lines, found: Vec::new() };
        let rules = read_rules(&outline, &mut problems);
        let (mut questions, question_nodes) = read_questions(&outline, &rules, &mut problems);
        let mut question_at = vec![None; outline.nodes.len()];
        question_nodes
            .iter()
            .enumerate()
            .for_each(|(place, &node)| question_at[node] = Some(place));
        let directory = Directory::of(&questions);
        let owners = owners::owners(&outline, &question_at, &directory);
        let lists =
            Lists { outline: &outline, owners: &owners, directory: &directory, rules: &rules };
        let counted = lists.read_into(&mut questions, &mut problems);
        report_lines(&outline, unclosed, &mut problems);
        if questions.is_empty()
            && rules.format.is_none()
            && let Some(line) = lines.iter().position(|line| line.block != Block::Blank)
        {
            let message = "this file has text but no question and no `format` rule, so it may be someone else's";
            problems.add_error(
                Code::ForeignFile,
                message,
                &format!(
                    "To keep a ledger in it, run `{}`.",
                    Control::Append.after("calibrant init")
                ),
                line,
            );
        }
        let mut diagnostics = problems.found;
        diagnostics.sort_by_key(|diagnostic| diagnostic.line);
        let attempts = outline.lists.iter().flat_map(|list| &list.items).count()
            - diagnostics.iter().filter(|d| d.code == Code::NoProbability).count();
        let strays = outline.roles.iter().filter(|(role, _)| *role == Role::Stray).count();
        let unread_lines = attempts + strays - counted.iter().map(Vec::len).sum::<usize>();
        let ledger = Ledger { rules, questions, diagnostics, unread_lines, ..Ledger::default() };
        Self { source, lines, outline, question_nodes, directory, owners, counted, ledger }
    }

    pub fn item(&self, place: ItemPlace) -> &Item<'a> {
        &self.outline.lists[place.list].items[place.item]
    }
}

fn read_rules(outline: &Outline<'_>, problems: &mut Problems<'_, '_>) -> Rules {
    let mut rules = Rules::default();
    for (line, _) in outline.roles.iter().enumerate().filter(|(_, (role, _))| *role == Role::Rule) {
        let body = Text::of(problems.lines[line].text).body;
        let pair = Pair::parse(body).map(|pair| (squashed(pair.name), fields::head(pair.value)));
        match pair.as_ref().map_or(Ok(false), |(key, value)| rules.set(key, value)) {
            Ok(true)
                if pair.as_ref().is_some_and(|(key, _)| key == "format")
                    && rules.format > Some(FORMAT) =>
            {
                let message = format!(
                    "this ledger is in a newer format than {FORMAT}, the latest that this release reads"
                );
                problems.add_error(Code::NewerFormat, message, "Upgrade Calibrant.", line);
            }
            Ok(true) => {}
            Ok(false) if body.is_empty() => {}
            Ok(false) => {
                rules.prose.push(markup::unescape(body).into_owned());
                let hint = "The enforced rules are combine, decimals, floor, ceiling, stale_after, score and timezone.";
                problems.add(
                    Diagnostic::note(
                        Code::ProseRule,
                        "this rule is kept and shown, but not enforced",
                        hint,
                    ),
                    line,
                    "",
                );
            }
            Err(error) => {
                problems.add(error.into_diagnostic(), line, pair.map_or("", |(_, value)| value))
            }
        }
    }
    rules
}

fn read_questions(
    outline: &Outline<'_>,
    rules: &Rules,
    problems: &mut Problems<'_, '_>,
) -> (Vec<Question>, Vec<usize>) {
    let indexes: Vec<_> =
        (0..outline.nodes.len()).filter(|&index| outline.nodes[index].is_question()).collect();
    let read_one = |index: usize| {
        let mut own = Problems { lines: problems.lines, found: Vec::new() };
        (
            fields::question(
                &outline.nodes[index],
                &Naming::of(outline, index),
                &rules.timezone,
                &mut own,
            ),
            index,
            own.found,
        )
    };
    let mut read: Vec<_> = indexes.into_par_iter().with_min_len(256).map(read_one).collect();
    for node in outline.nodes.iter().filter(|node| !node.is_question()) {
        if let Some(outcome) = node.field(Key::Outcome) {
            let warning = Diagnostic::warning(
                Code::NoQuestion,
                "this outcome is in no question",
                "Move it beside the question's `status`.",
            );
            problems.add(warning, outcome.line, "");
        }
    }
    // A table that only lists questions which are set out elsewhere is an index of them.
    let is_index_row = |node: usize| {
        outline.nodes[node].shape == Shape::Row
            && outline.nodes[node].field(Key::Resolves).is_none()
    };
    if read.iter().any(|(_, node, _)| is_index_row(*node)) {
        let set_out =
            read.iter().filter(|(_, node, _)| !is_index_row(*node)).map(|(question, ..)| question);
        let directory = Directory::of(set_out);
        read.retain(|(question, node, _)| {
            !is_index_row(*node)
                || directory.find(&question.id).or(directory.headed(&question.title)).is_none()
        });
    }
    let mut first_lines = foldhash::HashMap::default();
    let mut questions = Vec::with_capacity(read.len());
    let mut nodes = Vec::with_capacity(read.len());
    for (question, index, found) in read {
        let node = &outline.nodes[index];
        let line = node.field(Key::Id).map_or(node.line, |field| field.line);
        if let Some(first) = first_lines.insert(question.id.to_lowercase(), line) {
            let message =
                format!("the id {} is already used on line {}", quoted(&question.id), first + 1);
            problems.add_error(Code::DuplicateId, message, "Give one of them another `id`.", line);
        }
        problems.found.extend(found);
        questions.push(question);
        nodes.push(index);
    }
    (questions, nodes)
}

/// Whether the line would change a rule, if it stood under the rules.
fn is_stray_rule(line: &str) -> bool {
    let Some(pair) = Pair::parse(line).filter(|pair| !pair.name.eq_ignore_ascii_case("format"))
    else {
        return false;
    };
    let mut rules = Rules::default();
    rules.set(&squashed(pair.name), fields::head(pair.value)).is_ok() && rules != Rules::default()
}

fn report_lines(outline: &Outline<'_>, unclosed: Option<usize>, problems: &mut Problems<'_, '_>) {
    for (line, &(role, _)) in outline.roles.iter().enumerate() {
        match (problems.lines[line].block, role) {
            (Block::Conflict, _) => {
                problems.add_error(
                    Code::ConflictMarker,
                    "git left a conflict marker here",
                    "Keep the right lines and delete the markers.",
                    line,
                );
            }
            (Block::Hidden | Block::Yaml(_), Role::Stray) => {
                let message = "this forecast is in a code fence or a comment, and is not counted";
                problems.add(
                    Diagnostic::warning(Code::HiddenLine, message, "To count it, move it out."),
                    line,
                    "",
                );
            }
            (Block::Text(text) | Block::Yaml(text), Role::Prose) if is_stray_rule(text.body) => {
                let note = Diagnostic::note(
                    Code::ProseRule,
                    "this looks like a rule, but is not enforced here",
                    "Move it under a heading `Your rules`.",
                );
                problems.add(note, line, "");
            }
            (_, Role::Stray) => problems.add(entries::unreadable(), line, ""),
            _ => {}
        }
    }
    if let Some(line) = unclosed {
        let message = "this code fence or comment never ends, so nothing after it is read";
        problems.add(Diagnostic::warning(Code::UnclosedBlock, message, "Close it."), line, "");
    }
}
