//! Which lines of the file are one question's alone, so that they go when it does.

use std::ops::Range;

use crate::ledger::read::{
    Reading,
    field_line::Key,
    fields::Naming,
    lines::Block,
    outline::{Node, Purpose, Role, Shape},
};

/// The runs of lines to remove along with the questions at `places`.
pub fn lines_of(reading: &Reading<'_>, places: &[usize]) -> Vec<Range<usize>> {
    let mut is_removed = in_own_sections(reading, places);
    for &place in places {
        for &item in &reading.counted[place] {
            let item = reading.item(item);
            is_removed[item.line..=item.last_line].fill(true);
        }
        for field in &reading.outline.nodes[reading.question_nodes[place]].fields {
            is_removed[field.line..=field.last_line].fill(true);
        }
    }

    let mut runs = Vec::new();
    let mut start = 0;
    for run in is_removed.chunk_by(|a, b| a == b) {
        if run[0] {
            runs.push(with_one_gap(reading, start..start + run.len()));
        }
        start += run.len();
    }
    runs.retain(|run| !run.is_empty());
    runs
}

/// For each line, whether it is under one of the questions, or a heading that only serves one.
fn in_own_sections(reading: &Reading<'_>, places: &[usize]) -> Vec<bool> {
    let Reading { outline, question_nodes, owners, directory, .. } = reading;
    // Each node that settles whose the lines under it are. The innermost decides.
    let mut verdicts = vec![None; outline.nodes.len()];
    for (index, node) in outline.nodes.iter().enumerate() {
        if node.purpose == Some(Purpose::Rules) || node.is_question() {
            let is_index_row =
                question_nodes.binary_search(&index).is_err() && is_listing(reading, node, places);
            verdicts[index] = Some(is_index_row);
        }
    }
    for (list, owner) in outline.lists.iter().zip(owners) {
        let node = &outline.nodes[list.node];
        let is_its_list = node.purpose.is_some() || directory.headed(node.title).is_some();
        if is_its_list && !node.is_question() {
            verdicts[list.node] = Some(owner.question().is_some_and(|own| places.contains(&own)));
        }
    }
    for &place in places {
        verdicts[question_nodes[place]] = Some(true);
        if let Some(heading) = Naming::for_node(outline, question_nodes[place]).label_node {
            verdicts[heading] = Some(true);
        }
    }

    let mut is_own = Vec::new();
    for (line, &(role, node)) in outline.roles.iter().enumerate() {
        // What merely follows a row or an item is no part of it.
        let is_beyond = match outline.nodes[node].shape {
            Shape::Row => role != Role::Title,
            Shape::Item(_) => reading.lines[line].block == Block::Hidden,
            _ => false,
        };
        let verdict = outline.ancestry(node).find_map(|node| verdicts[node]);
        is_own.push(verdict == Some(true) && !is_beyond);
    }
    settle_fences(reading, &mut is_own);
    is_own
}

/// Whether a row of an index lists one of the questions at `places`.
fn is_listing(reading: &Reading<'_>, row: &Node<'_>, places: &[usize]) -> bool {
    let mut names = [Key::Id, Key::Title].into_iter().filter_map(|key| row.field(key));
    row.shape == Shape::Row
        && names.any(|name| {
            reading.directory.headed(name.value).is_some_and(|own| places.contains(&own))
        })
}

/// The fences around YAML go only if everything between them does.
fn settle_fences(reading: &Reading<'_>, is_own: &mut [bool]) {
    let fences: Vec<_> =
        (0..is_own.len()).filter(|&line| reading.lines[line].block == Block::YamlEdge).collect();
    for pair in fences.chunks_exact(2) {
        let is_emptied =
            is_own[pair[0] + 1..pair[1]].iter().all(|&own| own) && pair[1] > pair[0] + 1;
        is_own[pair[0]] = is_emptied;
        is_own[pair[1]] = is_emptied;
    }
}

/// Moves the ends of a run so that one gap is left where it stood, and none at the end of the file.
fn with_one_gap(reading: &Reading<'_>, mut run: Range<usize>) -> Range<usize> {
    let is_blank = |line: usize| reading.lines[line].block == Block::Blank;
    let follows_gap = run.start == 0 || is_blank(run.start - 1);
    if !follows_gap {
        while !run.is_empty() && is_blank(run.end - 1) {
            run.end -= 1;
        }
    } else if run.end == reading.lines.len() {
        run.start = run.start.saturating_sub(1);
    }
    run
}
