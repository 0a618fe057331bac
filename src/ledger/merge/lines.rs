//! Merging the lines of one section. Both sides' additions are kept, unless they fill one field or
//! correct one line.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};

use super::meaning::is_correction;
use crate::{
    ledger::{
        Rules,
        read::{
            entry_line::{self, Parts},
            field_line::{Key, Pair},
            lines::{Block, Text, scan},
        },
    },
    text::changes::{Replacement, replacements},
    text::squashed,
};

pub const OURS: &str = "<<<<<<< ours";
pub const BETWEEN: &str = "=======";
pub const THEIRS: &str = ">>>>>>> theirs";

/// What one side did to the base.
struct Changes<'a> {
    kept: Vec<bool>,
    /// The lines added before each line of the base, and after its last.
    added: Vec<Vec<&'a str>>,
}

/// Joins what two sides added to one section.
struct Joiner<'a> {
    /// The first line of each side, which may be its heading.
    first_lines: [&'a str; 2],
    /// Their line for each slot that both sides filled.
    contested: HashMap<String, &'a str>,
    /// Their correction of each dated line that we corrected differently, by ours.
    corrections: HashMap<&'a str, &'a str>,
    /// The dated lines that our side added.
    own_dated: HashSet<&'a str>,
    merged: Vec<&'a str>,
    conflicts: usize,
}

pub fn merge<'a>(
    base: Option<&[&'a str]>,
    ours: &[&'a str],
    theirs: &[&'a str],
    conflicts: &mut usize,
) -> Vec<&'a str> {
    if ours == theirs || base == Some(theirs) {
        return ours.to_vec();
    }
    let base = match base {
        Some(base) => base.to_vec(),
        None => in_common(ours, theirs),
    };
    let own = Changes::between(&base, ours);
    let mut other = Changes::between(&base, theirs);

    let mut joiner = Joiner::new([ours, theirs], &own, &other);
    joiner.corrections = rival_corrections(&base, &own, &other);
    let theirs_in_dispute: HashSet<_> = joiner.corrections.values().copied().collect();
    for added in &mut other.added {
        added.retain(|line| !theirs_in_dispute.contains(line));
    }
    for (at, (own_added, other_added)) in own.added.iter().zip(&other.added).enumerate() {
        for (own_part, other_part) in aligned(own_added, other_added) {
            joiner.join(own_part, other_part);
        }
        if at < base.len() && own.kept[at] && other.kept[at] {
            joiner.merged.push(base[at]);
        }
    }
    *conflicts += joiner.conflicts;
    joiner.merged
}

/// Where both sides replaced one dated line, and differently, their version by ours.
fn rival_corrections<'a>(
    base: &[&'a str],
    own: &Changes<'a>,
    other: &Changes<'a>,
) -> HashMap<&'a str, &'a str> {
    let mut rivals = HashMap::default();
    let mut replacements = [own, other].map(Replacements::new);
    for (at, line) in base.iter().enumerate() {
        if !own.kept[at]
            && !other.kept[at]
            && let Some(old) = dated_parts(line)
            && let [Some(ours), Some(theirs)] = replacements.each_mut().map(|side| side.take(&old))
            && ours != theirs
        {
            rivals.insert(ours, theirs);
        }
    }
    rivals
}

fn dated_parts(line: &str) -> Option<Parts<'_>> {
    let body = Text::parse(line).body;
    entry_line::is_dated(body).then(|| Parts::split(body))
}

/// The dated lines that one side added, by their time. One with a new time is left to the check
/// of the whole result.
struct Replacements<'a>(HashMap<&'a str, VecDeque<(&'a str, Parts<'a>)>>);

impl<'a> Replacements<'a> {
    fn new(changes: &Changes<'a>) -> Self {
        let mut by_time = HashMap::<_, VecDeque<_>>::default();
        for &line in changes.added.iter().flatten() {
            if let Some(parts) = dated_parts(line) {
                by_time.entry(parts.time).or_default().push_back((line, parts));
            }
        }
        Self(by_time)
    }

    /// The line that stands for `old`, which no other line can then claim.
    fn take(&mut self, old: &Parts<'a>) -> Option<&'a str> {
        let candidates = self.0.get_mut(old.time)?;
        let place = candidates.iter().position(|(_, new)| {
            is_correction([
                true,
                new.who == old.who,
                new.claim == old.claim,
                new.reason == old.reason,
            ])
        })?;
        Some(candidates.remove(place)?.0)
    }
}

/// A section that both sides added starts from what they have in common.
fn in_common<'a>(ours: &[&'a str], theirs: &[&'a str]) -> Vec<&'a str> {
    let kept = Changes::between(ours, theirs).kept;
    ours.iter().zip(kept).filter(|(_, kept)| *kept).map(|(&line, _)| line).collect()
}

impl<'a> Joiner<'a> {
    fn new(sides: [&[&'a str]; 2], own: &Changes<'a>, other: &Changes<'a>) -> Self {
        let own_added = || own.added.iter().flatten().copied();
        let mut joiner = Self {
            first_lines: sides.map(|side| side.first().copied().unwrap_or_default()),
            contested: HashMap::default(),
            corrections: HashMap::default(),
            own_dated: own_added()
                .filter(|line| entry_line::is_dated(Text::parse(line).body))
                .collect(),
            merged: Vec::new(),
            conflicts: 0,
        };
        let own_slots: HashSet<_> = own_added().filter_map(|line| joiner.slot(line)).collect();
        let counts = sides.map(|side| joiner.slot_counts(side));
        for &line in other.added.iter().flatten() {
            // Where a section holds many questions, as a list of them does, a key is no single slot.
            if let Some(key) = joiner.slot(line)
                && own_slots.contains(&key)
                && counts.iter().all(|counts| counts.get(&key) == Some(&1))
            {
                joiner.contested.insert(key, line);
            }
        }
        joiner
    }

    /// Adds our lines and then theirs, without repeating what both start or end with.
    fn join(&mut self, own: &[&'a str], other: &[&'a str]) {
        let same_start = own.iter().zip(other).take_while(|(a, b)| a == b).count();
        let from_the_end = own[same_start..].iter().rev().zip(other[same_start..].iter().rev());
        let blank_end = from_the_end.take_while(|(a, b)| a == b && a.trim().is_empty()).count();
        let (own_lines, ending) = own.split_at(own.len() - blank_end);

        for &line in own_lines {
            match self.rival(line) {
                Some(rival) if rival != line => {
                    self.merged.extend([OURS, line, BETWEEN, rival, THEIRS]);
                    self.conflicts += 1;
                }
                _ => self.merged.push(line),
            }
        }
        for &line in &other[same_start..other.len() - blank_end] {
            if !self.own_dated.contains(line) && self.rival(line).is_none() {
                self.merged.push(line);
            }
        }
        self.merged.extend(ending);
    }

    /// Their line for the slot that `line` fills, or the line that it corrects, if both sides have one.
    fn rival(&self, line: &str) -> Option<&'a str> {
        self.corrections.get(line).or_else(|| self.contested.get(&self.slot(line)?)).copied()
    }

    fn slot_counts(&self, lines: &[&str]) -> HashMap<String, usize> {
        let mut counts = HashMap::default();
        for key in lines.iter().filter_map(|line| self.slot(line)) {
            *counts.entry(key).or_default() += 1;
        }
        counts
    }

    fn slot(&self, line: &str) -> Option<String> {
        slot(line, self.first_lines.contains(&line))
    }
}

/// Two additions at one place, in pairs of parts that belong together, so that no line of one
/// lands under a heading of the other.
fn aligned<'s, 'a>(
    own: &'s [&'a str],
    other: &'s [&'a str],
) -> Vec<(&'s [&'a str], &'s [&'a str])> {
    if own.is_empty() || other.is_empty() {
        return vec![(own, other)];
    }
    let blanks = |part: &[&str]| part.iter().take_while(|line| line.trim().is_empty()).count();
    let (own_start, own_parts) = by_heading(own);
    let (other_start, mut other_parts) = by_heading(other);
    let mut pairs = vec![(own_start, other_start)];
    for part in own_parts {
        let (gap, part) = part.split_at(blanks(part));
        let twin = other_parts.iter().position(|other| other[blanks(other)] == part[0]);
        let mut up_to_twin = other_parts.drain(..twin.map_or(0, |twin| twin + 1));
        let twin = up_to_twin.next_back().unwrap_or_default();
        pairs.extend(up_to_twin.map(|other| (&[][..], other)));
        pairs.extend([(gap, &[][..]), (part, &twin[blanks(twin)..])]);
    }
    pairs.extend(other_parts.into_iter().map(|other| (&[][..], other)));
    pairs
}

/// The lines before any heading, and then each heading with its lines and the blank ones above it.
fn by_heading<'s, 'a>(mut lines: &'s [&'a str]) -> (&'s [&'a str], Vec<&'s [&'a str]>) {
    let mut parts = Vec::new();
    for (at, line) in scan(&lines.join("\n")).lines.iter().enumerate().rev() {
        if matches!(line.block, Block::Heading { .. }) {
            let last_text = lines[..at].iter().rposition(|line| !line.trim().is_empty());
            let part;
            (lines, part) = lines.split_at(last_text.map_or(0, |last| last + 1));
            parts.push(part);
        }
    }
    parts.reverse();
    (lines, parts)
}

impl<'a> Changes<'a> {
    fn between(base: &[&'a str], side: &[&'a str]) -> Self {
        let mut changes =
            Self { kept: vec![true; base.len()], added: vec![Vec::new(); base.len() + 1] };
        for Replacement { old, new } in replacements(base, side) {
            changes.added[old.start].extend(&side[new]);
            changes.kept[old].fill(false);
        }
        changes
    }
}

/// The name of the one thing that a line sets: a title, a field, a rule or a table's row.
fn slot(line: &str, is_first: bool) -> Option<String> {
    let text = Text::parse(line);
    if is_first && line.starts_with('#') {
        return Some("heading".to_owned());
    }
    if text.is_row() && !entry_line::is_dated(text.body) {
        return text.body.split('|').nth(1).map(|cell| format!("row {}", cell.trim()));
    }
    let name = squashed(Pair::parse(text.body)?.name);
    let is_rule = Rules::default().set(&name, "") != Ok(false);
    (is_rule || Key::named(&name).is_some_and(|key| key != Key::Note)).then_some(name)
}
