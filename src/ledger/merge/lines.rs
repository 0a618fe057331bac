//! Merging the lines of one section. Both sides' additions are kept, unless they fill one field.

use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag};

use crate::{
    ledger::{
        Rules,
        read::{
            entry_line,
            field_line::{Key, Pair},
            lines::{Block, Text, scan},
        },
    },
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
    let other = Changes::between(&base, theirs);

    let mut joiner = Joiner::new([ours, theirs], &own, &other);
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

/// A section that both sides added starts from what they have in common.
fn in_common<'a>(ours: &[&'a str], theirs: &[&'a str]) -> Vec<&'a str> {
    let kept = Changes::between(ours, theirs).kept;
    ours.iter().zip(kept).filter(|(_, kept)| *kept).map(|(&line, _)| line).collect()
}

impl<'a> Joiner<'a> {
    fn new(sides: [&[&'a str]; 2], own: &Changes<'a>, other: &Changes<'a>) -> Self {
        let own_added = || own.added.iter().flatten().copied();
        let mut joiner = Self {
            first_lines: sides.map(|side| side[0]),
            contested: HashMap::default(),
            own_dated: own_added()
                .filter(|line| entry_line::is_dated(Text::parse(line).body))
                .collect(),
            merged: Vec::new(),
            conflicts: 0,
        };
        let own_slots: HashSet<_> = own_added().filter_map(|line| joiner.slot(line)).collect();
        for &line in other.added.iter().flatten() {
            // Where a section holds many questions, as a list of them does, a key is no single slot.
            if let Some(key) = joiner.slot(line)
                && own_slots.contains(&key)
                && sides.iter().all(|side| joiner.count(&key, side) == 1)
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

    /// Their line for the slot that `line` fills, if both sides filled it.
    fn rival(&self, line: &str) -> Option<&'a str> {
        self.contested.get(&self.slot(line)?).copied()
    }

    fn count(&self, key: &str, lines: &[&str]) -> usize {
        lines.iter().filter(|line| self.slot(line).as_deref() == Some(key)).count()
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
            Self { kept: vec![false; base.len()], added: vec![Vec::new(); base.len() + 1] };
        for change in similar::capture_diff_slices_deadline(
            Algorithm::Myers,
            base,
            side,
            Some(Instant::now() + Duration::from_secs(20)),
        ) {
            match change.as_tag_tuple() {
                (DiffTag::Equal, old, _) => changes.kept[old].fill(true),
                (_, old, new) => changes.added[old.start].extend(&side[new]),
            }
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
