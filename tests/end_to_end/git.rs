//! The merge driver, under real git.

use crate::folder::*;

fn git(folder: &Folder, line: &str) -> Ran {
    let mut command = folder.program("git");
    command.env("GIT_CONFIG_GLOBAL", folder.path("no-config")).args([
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
    ]);
    Ran::to_the_end(command.args(line.split(' ')))
}

/// Merges a branch on which `ours` was run with one on which `theirs` was.
fn merged(ours: &[String], theirs: &[String]) -> (Folder, Ran) {
    let folder = Folder::with_question();
    git(&folder, "init -b ours");
    folder.ok("init --git");
    for line in ["add .", "commit -m base", "branch theirs"] {
        git(&folder, line);
    }
    for (branch, lines) in [("theirs", theirs), ("ours", ours)] {
        git(&folder, &format!("switch {branch}"));
        for line in lines.iter() {
            folder.ok(line);
        }
        git(&folder, "commit -am work");
    }
    let merge = git(&folder, "merge theirs --no-edit");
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
