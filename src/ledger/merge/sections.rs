//! Matching the sections of two branches, and merging each pair.

use foldhash::{HashMap, HashSet};

use super::{
    lines,
    meaning::{Branches, THREE},
};
use crate::ledger::read::{Reading, outline::Shape, owners::Owner};

/// Returns the text and how many conflicts it has. `readings` are those of the base, our branch
/// and theirs.
pub fn merge(readings: [&Reading<'_>; 3], branches: &Branches<'_>) -> (String, usize) {
    let all_sections = THREE.map(|side| sections(readings[side], &branches.lineages[side]));
    let by_key = all_sections.each_ref().map(|sections| {
        let pairs = sections.iter().map(|section| (section.key.as_str(), section.lines.as_slice()));
        pairs.collect::<HashMap<_, _>>()
    });
    let [_, own, other] = &all_sections;

    let mut merged = Vec::new();
    let mut conflicts = 0;
    for key in order(own, other, &by_key[0]) {
        let lines = match by_key.each_ref().map(|sections| sections.get(key).copied()) {
            [old, Some(own), Some(other)] => lines::merge(old, own, other, &mut conflicts),
            [old, Some(only), None] | [old, None, Some(only)] if old != Some(only) => only.to_vec(),
            _ => Vec::new(),
        };
        if !lines.is_empty() {
            merged.push(lines.join("\n") + "\n");
        }
    }
    (merged.join("\n"), conflicts)
}

/// A question with its own lists, or any other section, without the blank lines at its end.
struct Section<'a> {
    key: String,
    lines: Vec<&'a str>,
}

/// `lineages` numbers each question as the other branches do.
fn sections<'a>(reading: &Reading<'a>, lineages: &[usize]) -> Vec<Section<'a>> {
    let starts = section_starts(reading, lineages);
    let mut sections = Vec::new();
    for (place, (start, key)) in starts.iter().enumerate() {
        let end = starts.get(place + 1).map_or(reading.lines.len(), |(next, _)| *next);
        let mut lines: Vec<_> = reading.lines[*start..end].iter().map(|line| line.text).collect();
        while lines.pop_if(|line| line.trim().is_empty()).is_some() {}
        sections.push(Section { key: key.clone(), lines });
    }
    sections
}

/// The first line of each section, and the key by which another branch's is matched to it.
fn section_starts(reading: &Reading<'_>, lineages: &[usize]) -> Vec<(usize, String)> {
    let Reading { outline, question_nodes, owners, .. } = reading;
    let questions: HashMap<_, _> = question_nodes.iter().copied().zip(lineages).collect();
    let mut lists_of_the_question_above = HashSet::default();
    for (list, owner) in outline.lists.iter().zip(owners) {
        if matches!(owner, Owner::Above(_)) {
            lists_of_the_question_above.insert(list.node);
        }
    }

    let mut starts = vec![(0, String::new())];
    let mut uses = HashMap::<_, usize>::default();
    for (index, node) in outline.nodes.iter().enumerate() {
        if !matches!(node.shape, Shape::Heading(_)) {
            continue;
        }
        let is_part_of_question = || {
            lists_of_the_question_above.contains(&index)
                || outline.ancestry(index).any(|node| questions.contains_key(&node))
        };
        let key = match questions.get(&index) {
            Some(lineage) => format!("question {lineage}"),
            None if is_part_of_question() => continue,
            None => format!("section {}", node.title),
        };
        let count = uses.entry(key.clone()).or_default();
        *count += 1;
        // Front matter comes before the heading that titles it.
        let front_matter =
            (0..node.line).rev().take_while(|&line| outline.roles[line].1 == index).last();
        let start = front_matter.map_or(node.line, |line| line.saturating_sub(1));
        let (previous_start, _) = starts[starts.len() - 1];
        starts.push((start.max(previous_start), format!("{key} {count}")));
    }
    starts
}

/// Our sections in our order, with each of theirs alone after what it follows and after our new ones.
fn order<'s>(
    own: &'s [Section<'_>],
    other: &'s [Section<'_>],
    old: &HashMap<&str, &[&str]>,
) -> Vec<&'s str> {
    let [own_keys, other_keys] = [own, other]
        .map(|all| all.iter().map(|section| section.key.as_str()).collect::<HashSet<_>>());
    let mut followers = HashMap::<_, Vec<_>>::default();
    let mut anchor = "";
    for key in other.iter().map(|section| section.key.as_str()) {
        if own_keys.contains(key) {
            anchor = key
        } else {
            followers.entry(anchor).or_default().push(key)
        }
    }
    let mut keys = Vec::new();
    let mut waiting = Vec::new();
    for key in own.iter().map(|section| section.key.as_str()) {
        if other_keys.contains(key) || old.contains_key(key) {
            keys.append(&mut waiting);
        }
        keys.push(key);
        waiting.extend(followers.remove(key).unwrap_or_default());
    }
    keys.into_iter().chain(waiting).collect()
}
