//! `audit`, under real git.

use serde_json::{Value, json};

use crate::folder::*;

const KIT: &str = "- 2026-05-02 10:00 · human:kit · 30% · second\n";

/// Two people forecast, and then `ship` resolves to no, each in a commit.
fn settled() -> Folder {
    let folder = Folder::with_forecast();
    folder.commit();
    folder.ok("@2026-05-02T10:00 forecast ship 30% --why second --as human:kit");
    folder.ok("@2026-05-03T10:00 add Other? --resolves r --by 2026-12-20 -p 50% --as human:kit");
    folder.commit();
    folder.ok("resolve ship no --source log --early");
    folder.commit();
    folder
}

/// The report, once its exit status is known to agree with it.
#[track_caller]
fn audit(folder: &Folder, flags: &str) -> Value {
    let ran = folder.run(&format!("audit --json {flags}"));
    let report: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(report["passed"], ran.status == Some(0), "{report}");
    report
}

fn codes(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|own| own["code"].as_str().unwrap()).collect()
}

#[test]
fn an_honest_history_with_merges_a_tidy_a_rename_and_a_move_passes() {
    let folder = Folder::with(
        LEDGER,
        "### Q1: Rain?\nresolves: r\nresolve_by: 2026-12-20\n\n* 2026-05-01 | sam | 0.2 | dry\n",
    );
    folder.git("init -b ours");
    folder.all(&[
        "init --git",
        ASK,
        "add Tool? --resolves r --by friday --option A --option B -p '60|40'",
    ]);
    folder.commit();
    folder.git("switch -c theirs");
    folder.all(&[
        "forecast ship 70% --why theirs --as human:kit",
        "forecast q1 40% --why wet --as human:kit",
    ]);
    folder.commit();
    folder.git("switch ours");
    folder.all(&[
        "forecast ship 8% --why slip",
        "forecast ship 80% --why meant",
        "edit ship --id launch",
    ]);
    folder.commit();
    assert_eq!(folder.git("merge theirs --no-edit").status, Some(0));
    for line in [
        "tidy --write",
        "rename sam human:sam",
        "retract launch --line 1",
        "edit launch --title Launch? --by 2026-12-24 --resolves 'Yes if live.'",
        "edit tool --option A --option Bee",
        "edit tool --option C --option A --option Bee",
        "add Needless? --resolves r --by friday -p 50%",
        "delete needless",
        "resolve launch yes --source log --early",
        "resolve launch no --correct",
        "resolve tool Bee --source log --early",
        "resolve q1 no --source log --early",
        "reopen q1",
        "@2026-12-10T09:00 forecast q1 60% --why news",
        "@2026-12-20T09:00 resolve q1 yes --source log",
    ] {
        folder.ok(line);
        folder.commit();
    }
    std::fs::create_dir(folder.path("docs")).unwrap();
    folder.git(&format!("mv {LEDGER} 'docs/our ledger.md'"));
    folder.commit();
    let report = audit(&folder, "--strict --file 'docs/our ledger.md'");
    let counts = ["findings", "commits", "witnessed", "unwitnessed"].map(|key| report[key].clone());
    assert_eq!(counts, [json!([]), json!(20), json!(6), json!(0)]);
}

#[test]
fn each_kind_of_tampering_is_found_with_its_commit_and_author() {
    let foresight = format!("{KIT}- 2026-05-02 11:00 · human:sam · 1% · foresight\n");
    let regret = format!("{KIT}- 2026-05-01 10:05 · human:sam · retracted\n");
    let hidden = format!("<!--\n{KIT}-->\n");
    for (old, new, code) in [
        (KIT, foresight.as_str(), "added-after-outcome"),
        (KIT, &regret, "added-after-outcome"),
        ("90%", "9%", "line-changed"),
        ("2026-05-01 10:00", "2026-04-01 10:00", "line-changed"),
        ("human:kit · 30%", "human:sam · 30%", "line-changed"),
        (KIT, "", "line-removed"),
        (KIT, &hidden, "line-removed"),
        ("Yes if tagged.", "Yes if not tagged.", "terms-changed"),
        ("outcome: no", "outcome: yes", "terms-changed"),
        ("status: resolved", "status: void", "terms-changed"),
        ("resolved: 2026-12-01", "resolved: 2026-04-30", "terms-changed"),
    ] {
        let folder = settled();
        folder.edit(LEDGER, old, new);
        let commit = folder.commit();
        let report = audit(&folder, "");
        assert_eq!(codes(&report), [code], "{new}");
        let finding = ["commit", "question", "who"].map(|key| report["findings"][0][key].clone());
        assert_eq!(finding, [commit.as_str(), "ship", "Test"]);
        assert_eq!(audit(&folder, "--since HEAD")["passed"], true);
        assert_eq!(audit(&folder, "--since HEAD~1")["commits"], 1);
    }
}

#[test]
fn a_question_cannot_be_deleted_by_hand_beyond_the_rule() {
    for (title, next) in [("# Will it ship?", "# Other?"), ("# Other?", "")] {
        let folder = settled();
        // A later line shows that the hour has passed.
        folder.ok("add Third? --resolves r --by friday -p 50%");
        folder.commit();
        let text = folder.read(LEDGER);
        let end = text.find(if next.is_empty() { "# Third?" } else { next }).unwrap();
        folder.write(LEDGER, format!("{}{}", &text[..text.find(title).unwrap()], &text[end..]));
        folder.commit();
        assert_eq!(codes(&audit(&folder, "")), ["line-removed"], "{title}");
    }
}

#[test]
fn a_title_or_due_date_counts_only_under_strict_and_a_note_accounts_for_it() {
    let folder = settled();
    folder.edit(LEDGER, "Will it ship?", "Will it sink?");
    folder.edit(LEDGER, "resolve_by: 2026-12-20", "resolve_by: 2026-12-21");
    folder.commit();
    assert_eq!(audit(&folder, "")["passed"], true);
    assert_eq!(codes(&audit(&folder, "--strict")), ["terms-changed"; 2]);
    folder.edit(
        LEDGER,
        "- resolves: Yes if tagged.",
        "- resolves: Yes if sunk.\n- note: we agreed on this",
    );
    folder.commit();
    assert_eq!(audit(&folder, "--strict --since HEAD~1")["passed"], true);
}

#[test]
fn a_line_that_came_with_its_outcome_or_beside_it_is_unwitnessed_whatever_the_dates() {
    let folder = Folder::with_forecast();
    folder.git("init -b ours");
    folder.ok("init --git");
    folder.commit();
    folder.git("switch -c theirs");
    folder.ok("@2026-05-02T10:00 forecast ship 1% --why beside --as human:kit");
    folder.git("commit -am early --date 2001-01-01T00:00:00");
    folder.git("switch ours");
    folder.all(&["forecast ship 2% --why together", "resolve ship no --source log --early"]);
    folder.commit();
    folder.git("merge theirs --no-edit");
    let report = audit(&folder, "");
    assert_eq!(
        [&report["passed"], &report["witnessed"], &report["unwitnessed"]],
        [&json!(true), &json!(1), &json!(2)]
    );
    assert_eq!(audit(&folder, "--strict")["passed"], false);
}

#[test]
fn a_merge_that_throws_away_a_branchs_line_is_found() {
    let folder = Folder::with_forecast();
    folder.commit();
    folder.git("switch -c theirs");
    folder.ok("forecast ship 30% --why lost --as human:kit");
    folder.commit();
    folder.git("switch ours");
    folder.git("merge theirs -s ours --no-edit");
    assert_eq!(codes(&audit(&folder, "")), ["line-removed"]);
}

#[test]
fn it_refuses_a_history_that_is_missing_or_shallow_and_owns_up_to_what_it_skips() {
    let folder = Folder::with_forecast();
    assert_eq!(folder.refused("audit", 1)["code"], "no-history");
    folder.git("init -b ours");
    assert_says(folder.refused("audit", 1), "not been committed");

    let folder = settled();
    assert_says(folder.refused("audit --since=--all", 1), "knows no commit");
    folder.git(&format!("clone --depth 1 'file://{}' shallow", folder.path("").display()));
    assert_says(folder.refused("audit --file shallow", 1), "shallow clone");
    folder.edit(LEDGER, "90%", "9%");
    assert_says(&audit(&folder, "")["warnings"], "not committed");
}

#[test]
fn a_retraction_on_another_branch_than_the_outcome_is_not_witnessed() {
    let folder = Folder::with_forecast();
    folder.git("init -b ours");
    folder.all(&["init --git", "forecast ship 99% --why bold"]);
    folder.commit();
    folder.git("branch theirs");
    folder.ok("resolve ship no --source log --early");
    folder.commit();
    folder.git("switch theirs");
    folder.ok("retract ship");
    folder.commit();
    folder.git("switch ours");
    assert_eq!(folder.git("merge theirs --no-edit").status, Some(0));
    let report = audit(&folder, "--strict");
    assert_eq!((&report["passed"], &report["unwitnessed_retractions"]), (&json!(false), &json!(1)));
}

#[test]
fn taking_out_the_note_of_a_reveal_is_a_finding() {
    let folder = Folder::with_forecast();
    folder.ok("show ship --reveal --as agent:scout");
    folder.commit();
    let text = folder.read(LEDGER);
    let note = text.lines().find(|line| line.contains("could see")).unwrap();
    folder.edit(LEDGER, &format!("{note}\n"), "");
    folder.commit();
    assert_eq!(codes(&audit(&folder, "")), ["line-removed"]);
}

#[test]
fn a_strict_audit_does_not_pass_a_score_that_it_has_not_seen() {
    let folder = settled();
    folder.ok("add Open? --resolves r --by friday -p 50%");
    assert_eq!(audit(&folder, "--strict")["passed"], true);
    folder.edit(LEDGER, KIT, &KIT.replace("30%", "1%"));
    assert_eq!(audit(&folder, "--strict")["passed"], false);
}
