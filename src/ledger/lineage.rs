//! Knowing a question in another version of its ledger, even if its id has changed.

use std::hash::Hash;

use foldhash::HashMap;

use super::{event::Act, question::Question};

/// The question that one of a later version was.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Predecessor {
    pub place: usize,
    /// Whether more than its id or its title says so.
    pub is_certain: bool,
}

struct Matching<'q> {
    old: &'q [Question],
    new: &'q [Question],
    found: Vec<Option<Predecessor>>,
    is_taken: Vec<bool>,
}

/// For each of `new`, the one of `old` that it was, if any. The surest signs are tried first.
pub fn predecessors(old: &[Question], new: &[Question]) -> Vec<Option<Predecessor>> {
    let mut matching =
        Matching { old, new, found: vec![None; new.len()], is_taken: vec![false; old.len()] };
    // Most questions stay where they were, and need no search.
    for (place, (before, after)) in old.iter().zip(new).enumerate() {
        if before.id == after.id && before.title == after.title {
            matching.pair(place, place, true);
        }
    }
    let id = |question: &Question| vec![question.id.to_lowercase()];
    let title = |question: &Question| vec![question.title.clone()];
    let times = |question: &Question| question.all_lines().map(|line| line.time).collect();
    matching.pass(id, |a, b| a.title == b.title, true);
    matching.pass(id, share_a_line, true);
    matching.pass(title, share_a_line, true);
    matching.pass(
        times,
        |a, b| (a.resolves == b.resolves || is_retitled(b)) && share_a_line(a, b),
        true,
    );
    matching.pass(title, |a, b| a.resolve_by == b.resolve_by, false);
    matching.pass(id, |_, _| true, false);
    matching.found
}

impl Matching<'_> {
    /// Pairs the questions that are still alone, have a key in common and pass `fits`.
    fn pass<Key: Eq + Hash>(
        &mut self,
        keys: impl Fn(&Question) -> Vec<Key>,
        fits: impl Fn(&Question, &Question) -> bool,
        is_certain: bool,
    ) {
        let mut candidates = HashMap::<Key, Vec<usize>>::default();
        for (place, question) in self.old.iter().enumerate() {
            if !self.is_taken[place] {
                for key in keys(question) {
                    candidates.entry(key).or_default().push(place);
                }
            }
        }
        for (place, question) in self.new.iter().enumerate() {
            if self.found[place].is_some() || candidates.is_empty() {
                continue;
            }
            let own_keys = keys(question);
            let mut olds = own_keys.iter().filter_map(|key| candidates.get(key)).flatten();
            if let Some(&old) =
                olds.find(|&&old| !self.is_taken[old] && fits(&self.old[old], question))
            {
                self.pair(old, place, is_certain);
            }
        }
    }

    fn pair(&mut self, old: usize, new: usize, is_certain: bool) {
        self.is_taken[old] = true;
        self.found[new] = Some(Predecessor { place: old, is_certain });
    }
}

fn is_retitled(question: &Question) -> bool {
    question.events.iter().any(|event| matches!(&event.act, Act::Changed(term) if term == "title"))
}

/// The forecaster is not compared, as they may have been renamed at the same time.
fn share_a_line(a: &Question, b: &Question) -> bool {
    a.all_lines().any(|own| {
        let first = b.entries.partition_point(|entry| entry.time() < own.time);
        let then = b.entries[first..].iter().take_while(|entry| entry.time() == own.time);
        let mut lines = then.filter_map(|entry| entry.forecast());
        lines.any(|other| other.estimate == own.estimate && other.why == own.why)
    })
}
