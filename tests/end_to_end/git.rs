//! The merge driver, under real git.

use crate::folder::*;

/// Merges a branch on which `ours` was run with one on which `theirs` was.
fn merged(ours: &[String], theirs: &[String]) -> (Folder, Ran) {
    let folder = Folder::with_question();
    folder.git("init -b ours");
    folder.ok("init --git");
    folder.commit();
    folder.git("branch theirs");
    for (branch, lines) in [("theirs", theirs), ("ours", ours)] {
        folder.git(&format!("switch {branch}"));
        for line in lines.iter() {
            folder.ok(line);
        }
        folder.git("commit -am work");
    }
    let merge = folder.git("merge theirs --no-edit");
    (folder, merge)
}

#[test]
fn two_branches_merge_with_every_line_under_its_own_question() {
    let work = |who: &str| {
        [
            format!("forecast ship 60% --why {who} --as {who}"),
            format!("add {who}? --resolves r --by friday -p 30% --as {who}"),
        ]
    };
    let (folder, merge) = merged(&work("ann"), &work("bo"));
    assert_eq!(merge.status, Some(0), "{}{}", merge.out, merge.err);
    folder.ok("check --strict");
    let who = |id| {
        folder.json(&format!("show {id}"))["forecasts"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["who"].to_string())
            .collect::<String>()
    };
    assert_eq!(["ship", "ann", "bo"].map(who), [r#""ann""bo""#, r#""ann""#, r#""bo""#]);
}

#[test]
fn two_outcomes_conflict_and_block_writes() {
    let resolve = |outcome| [format!("resolve ship {outcome} --source log --early")];
    let (folder, merge) = merged(&resolve("yes"), &resolve("no"));
    assert_eq!(merge.status, Some(1));
    assert_says(
        folder.read(LEDGER),
        "- status: resolved\n<<<<<<< ours\n- outcome: yes\n=======\n- outcome: no\n>>>>>>> theirs\n",
    );
    assert_eq!(folder.refused("reopen ship", 1)["code"], "conflict-marker");
}

#[test]
fn a_disputed_outcome_survives_a_criss_cross_merge_with_or_without_the_setting() {
    for has_setting in [true, false] {
        let resolve = |outcome| [format!("resolve ship {outcome} --source log --early")];
        let (folder, _) = merged(&resolve("yes"), &resolve("no"));
        assert_eq!(folder.git("config merge.calibrant.recursive").out, "binary\n");
        if !has_setting {
            folder.git("config --unset merge.calibrant.recursive");
        }
        // Each branch merges the other's first commit, and keeps its own outcome.
        let keep_own = || {
            folder.git(&format!("checkout --ours {LEDGER}"));
            folder.commit();
        };
        keep_own();
        folder.git("switch theirs");
        assert_eq!(folder.git("merge ours~1").status, Some(1));
        keep_own();
        assert_eq!(folder.git("merge-base --all ours theirs").out.lines().count(), 2);

        assert_eq!(folder.git("merge ours --no-edit").status, Some(1));
        assert_says(folder.read(LEDGER), "- outcome: no\n=======\n- outcome: yes\n");
    }
}
