//! Over random pairs of branches, a merge keeps exactly the lines that they meant, or is a conflict.

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;

use super::merge;
use crate::ledger::{
    Ledger,
    play::{self, Command, Player, Step},
};

/// Whether each line stands, by its time and its reason, with the place of its question.
type Lines = BTreeMap<String, (bool, usize)>;

/// An outcome makes a later retraction count for nothing, so the lines are read without it.
fn lines(ledger: &Ledger) -> Lines {
    let mut lines = Lines::new();
    for (place, question) in ledger.questions().iter().enumerate() {
        let mut question = question.clone();
        question.resolved = None;
        question.settle();
        for line in question.all_lines() {
            let earlier = lines.insert(
                format!("{} {}", line.time, line.why),
                (line.retracted_at.is_none(), place),
            );
            assert!(earlier.is_none() || line.triggered, "{line:?} is there twice");
        }
    }
    lines
}

fn played(mut player: Player, steps: &[Step]) -> Player {
    for &step in steps {
        player.play(step);
    }
    player
}

/// Merges two branches, and returns how many conflicts there were.
fn check(base: &[Step], ours: &[Step], theirs: &[Step]) -> Result<usize, TestCaseError> {
    let base = played(Player::new(2), base);
    let ours = played(base.branch("ours"), ours);
    let theirs = played(base.branch("theirs"), theirs);
    let merged = merge(&base.text, &ours.text, &theirs.text).unwrap();
    let story =
        [&base.text, &ours.text, &theirs.text, &merged.text].map(String::as_str).join("\n~~~~~~\n");
    if merged.conflicts > 0 {
        prop_assert!(merged.text.contains("<<<<<<<"), "{}", story);
        return Ok(merged.conflicts);
    }
    let ledger = Ledger::parse(&merged.text);
    prop_assert_eq!(ledger.errors().count(), 0, "{}", story);
    let [old, own, other, result] =
        [&base.ledger(), &ours.ledger(), &theirs.ledger(), &ledger].map(lines);
    for key in own.keys().chain(other.keys()) {
        let versions: Vec<_> =
            [&own, &other].into_iter().filter_map(|side| side.get(key)).collect();
        // The question was deleted on one branch, and is kept only if the other changed it.
        let may_be_gone = old.contains_key(key) && versions.len() == 1;
        let Some(&(stands, _)) = result.get(key) else {
            prop_assert!(may_be_gone, "{} is lost\n{}", key, story);
            continue;
        };
        prop_assert_eq!(stands, versions.iter().all(|version| version.0), "{}\n{}", key, story);
    }
    prop_assert!(
        result.keys().all(|key| own.contains_key(key) || other.contains_key(key)),
        "{}",
        story
    );
    // The lines of one question stay together, and those of two stay apart.
    for side in [&own, &other] {
        let moves: BTreeSet<_> =
            side.iter().filter_map(|(key, was)| Some((was.1, result.get(key)?.1))).collect();
        let from: BTreeSet<_> = moves.iter().map(|pair| pair.0).collect();
        let to: BTreeSet<_> = moves.iter().map(|pair| pair.1).collect();
        prop_assert!(from.len() == moves.len() && to.len() == moves.len(), "{}", story);
    }
    Ok(0)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, ..crate::seeded() })]

    #[test]
    fn any_two_branches_merge_as_they_meant_or_conflict(
        base in play::steps(play::adding(), 8),
        ours in play::steps(play::any_command(), 8),
        theirs in play::steps(play::any_command(), 8),
    ) {
        check(&base, &ours, &theirs)?;
    }

    #[test]
    fn branches_that_forecast_retract_and_import_never_conflict_even_if_one_changes_ids(
        base in play::steps(play::adding(), 8),
        ours in play::steps(prop_oneof![5 => play::adding(), 1 => Just(Command::ChangeId)], 10),
        theirs in play::steps(play::adding(), 10),
    ) {
        prop_assert_eq!(check(&base, &ours, &theirs)?, 0);
    }
}
