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

pub fn merge<'a>(
    base: Option<&[&'a str]>,
    ours: &[&'a str],
    theirs: &[&'a str],
    conflicts: &mut usize,
) -> Vec<&'a str> {
    if ours == theirs || base == Some(theirs) {
        return ours.to_vec();
    }
    // A section that both sides added starts from what they have in common.
    let common = || {
        ours.iter()
            .zip(Changes::of(ours, theirs).kept)
            .filter_map(|(&line, kept)| kept.then_some(line))
            .collect()
    };
    let base: Vec<_> = base.map_or_else(common, <[_]>::to_vec);
    let own = Changes::of(&base, ours);
    let other = Changes::of(&base, theirs);
    let slot = |line: &&'a str| Some((slot(line, [ours[0], theirs[0]].contains(line))?, *line));
    let [own_slots, mut other_slots] = [&own, &other]
        .map(|side| side.added.iter().flatten().filter_map(slot).collect::<HashMap<_, _>>());
    // Where a section holds many questions, as a list of them does, a key is no single slot.
    let is_single = |key: &String| {
        [ours, theirs]
            .iter()
            .all(|side| side.iter().filter_map(slot).filter(|(other, _)| other == key).count() == 1)
    };
    other_slots.retain(|key, _| own_slots.contains_key(key) && is_single(key));
    let own_dated: HashSet<_> = own
        .added
        .iter()
        .flatten()
        .copied()
        .filter(|line| entry_line::is_dated(Text::of(line).body))
        .collect();
    let is_new = |line: &&'a str| {
        !own_dated.contains(line)
            && slot(line).is_none_or(|(key, _)| !other_slots.contains_key(&key))
    };

    let mut merged = Vec::new();
    for (at, (own_added, other_added)) in own.added.iter().zip(&other.added).enumerate() {
        for (own_added, other_added) in aligned(own_added, other_added) {
            let same_start = own_added.iter().zip(other_added).take_while(|(a, b)| a == b).count();
            let own_rest = own_added[same_start..].iter().rev();
            let other_rest = other_added[same_start..].iter().rev();
            let same_end =
                own_rest.zip(other_rest).take_while(|(a, b)| a == b && a.trim().is_empty()).count();
            let (own_lines, ending) = own_added.split_at(own_added.len() - same_end);
            for line in own_lines {
                match slot(line)
                    .and_then(|(key, _)| other_slots.get(&key))
                    .filter(|other| *other != line)
                {
                    Some(other) => {
                        merged.extend([OURS, line, BETWEEN, other, THEIRS]);
                        *conflicts += 1;
                    }
                    None => merged.push(*line),
                }
            }
            merged.extend(
                other_added[same_start..other_added.len() - same_end]
                    .iter()
                    .copied()
                    .filter(is_new)
                    .chain(ending.iter().copied()),
            );
        }
        merged.extend(base.get(at).filter(|_| own.kept[at] && other.kept[at]));
    }
    merged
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
    fn of(base: &[&'a str], side: &[&'a str]) -> Self {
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
    let text = Text::of(line);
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
