//! Reading the nodes of an outline that are questions.

use rayon::prelude::*;

use super::{
    field_line::Key,
    fields::{self, Naming},
    outline::{Node, Outline, Shape},
    owners::Directory,
    problems::Problems,
};
use crate::{
    Code, Diagnostic,
    ledger::{Question, Rules},
    text::quoted,
};

/// A question, with its problems held back until it is known to be kept.
struct Candidate {
    question: Question,
    node: usize,
    problems: Vec<Diagnostic>,
}

/// Returns the questions without their dated lines, and the node of each.
pub fn read(
    outline: &Outline<'_>,
    rules: &Rules,
    problems: &mut Problems<'_, '_>,
) -> (Vec<Question>, Vec<usize>) {
    let lines = problems.lines;
    let read_one = |node: usize| {
        let mut own = Problems { lines, found: Vec::new() };
        let naming = Naming::for_node(outline, node);
        let question = fields::question(&outline.nodes[node], &naming, rules, &mut own);
        Candidate { question, node, problems: own.found }
    };
    let nodes: Vec<_> =
        (0..outline.nodes.len()).filter(|&node| outline.nodes[node].is_question()).collect();
    let mut candidates: Vec<_> = nodes.into_par_iter().with_min_len(256).map(read_one).collect();
    report_loose_outcomes(outline, problems);
    drop_index_rows(outline, &mut candidates);

    let mut first_lines = foldhash::HashMap::default();
    let mut questions = Vec::with_capacity(candidates.len());
    let mut nodes = Vec::with_capacity(candidates.len());
    for candidate in candidates {
        let id = &candidate.question.id;
        let node = &outline.nodes[candidate.node];
        let line = node.field(Key::Id).map_or(node.line, |field| field.line);
        if let Some(first) = first_lines.insert(id.to_lowercase(), line) {
            let message = format!("the id {} is already used on line {}", quoted(id), first + 1);
            problems.add_error(Code::DuplicateId, message, "Give one of them another `id`.", line);
        }
        problems.found.extend(candidate.problems);
        questions.push(candidate.question);
        nodes.push(candidate.node);
    }
    (questions, nodes)
}

fn report_loose_outcomes(outline: &Outline<'_>, problems: &mut Problems<'_, '_>) {
    for node in outline.nodes.iter().filter(|node| !node.is_question()) {
        if let Some(outcome) = node.field(Key::Outcome) {
            let message = "this outcome is in no question";
            let hint = "Move it beside the question's `status`.";
            problems.add(Diagnostic::warning(Code::NoQuestion, message, hint), outcome.line, "");
        }
    }
}

/// A table that only lists questions which are set out elsewhere is an index of them.
fn drop_index_rows(outline: &Outline<'_>, candidates: &mut Vec<Candidate>) {
    let may_be_index = |candidate: &Candidate| is_brief_row(&outline.nodes[candidate.node]);
    if !candidates.iter().any(may_be_index) {
        return;
    }
    let set_out = candidates.iter().filter(|candidate| !may_be_index(candidate));
    let directory = Directory::new(set_out.map(|candidate| &candidate.question));
    let is_set_out = |question: &Question| {
        directory.find(&question.id).is_some() || directory.headed(&question.title).is_some()
    };
    candidates.retain(|candidate| !(may_be_index(candidate) && is_set_out(&candidate.question)));
}

fn is_brief_row(node: &Node<'_>) -> bool {
    node.shape == Shape::Row && node.field(Key::Resolves).is_none()
}
