//! Merging the lines of one section. Both sides' additions are kept, unless they fill one field.

use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use similar::{Algorithm, DiffTag};

use crate::ledger::{
    Rules,
    read::{
        entry_line,
        field_line::{Key, Pair},
        lines::Text,
    },
    text,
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
    let (own, other) = (Changes::of(&base, ours), Changes::of(&base, theirs));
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
        let same_start = own_added.iter().zip(other_added).take_while(|(a, b)| a == b).count();
        let (own_rest, other_rest) =
            (own_added[same_start..].iter().rev(), other_added[same_start..].iter().rev());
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
        merged.extend(base.get(at).filter(|_| own.kept[at] && other.kept[at]));
    }
    merged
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
    let name = text::squashed(Pair::parse(text.body)?.name);
    let is_rule = Rules::default().set(&name, "") != Ok(false);
    (is_rule || Key::named(&name).is_some_and(|key| key != Key::Note)).then_some(name)
}
