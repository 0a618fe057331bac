//! The habit, from a first question to the review.

use serde_json::json;

use crate::folder::*;

#[test]
fn the_demo_is_a_whole_review_and_writes_nothing() {
    let folder = Folder::new();
    insta::assert_snapshot!(folder.ok("demo"));
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn the_score_of_a_ledger_reads_plainly() {
    insta::assert_snapshot!(
        Folder::with(LEDGER, include_str!("../fixtures/ledgers/agent-6.md")).ok("score")
    );
}

#[test]
fn a_question_goes_from_asking_to_the_review() {
    let folder = Folder::with_question();
    assert_says(
        folder.ok("forecast sh 50% --word likely --why plan"),
        "15 points above the base rate",
    );
    assert_says(folder.ok("update ship --lr 3 --why tests"), "odds 1 × 3 = 3");
    folder.ok("trigger ship 55% 'the rehearsal fails'");
    folder.ok("trigger ship 90% 'it passes'");
    assert_says(folder.refused("fire ship", 1), "2 for");
    folder.ok("fire ship 1");
    assert_says(folder.refused("forecast ship Likely", 1), "used it for 50%");
    assert_says(folder.refused("resolve ship no --source tags", 1), "--early");
    assert_says(folder.ok("resolve ship no --source tags --early"), "File: PREDICTIONS.md");
    assert_eq!(folder.refused("forecast ship 5% --why late", 1)["code"], "closed-question");
    let review = folder.json("review --quarter 2026-Q4");
    assert_near(&review["brier"]["final"], 0.3025);
    assert_eq!(review["triggers"], json!({"written": 1, "fired": 1, "toward_outcome": 1}));
    folder.ok("check --strict");
}

#[test]
fn choice_and_number_questions_are_pooled_and_scored_apart() {
    let folder = Folder::with_question();
    folder.ok("add Language? --id l --resolves repo --by tomorrow --option Rust --option Go --option Zig -p 'Rust 60% | Go 30% | Zig 10%'");
    folder.ok("add Delay? --id d --resolves log --by friday --unit days -p '-5 to 25 (best 14)'");
    folder.ok("forecast d '5 to 15' --why short --as agent:b");
    assert_eq!(folder.json("show d")["pooled"], json!({"low": 0.0, "high": 20.0, "best": 14.0}));
    assert_eq!(folder.json("show l")["forecasts"][0]["probabilities"], json!([0.6, 0.3, 0.1]));
    folder.ok("resolve l go --source repo --early");
    folder.ok("resolve d 25 --source log --early");
    let score = folder.json("score");
    assert_eq!(score["overall"]["n"], 0);
    assert_near(&score["choice"]["overall"]["brier"], 0.43);
    assert_near(&score["number"]["overall"]["hit_rate"], 0.5);
    assert_near(&score["number"]["overall"]["interval_score"], (30.0 + 10.0 + 100.0) / 2.0);
}

#[test]
fn each_choice_of_forecasts_gives_its_own_score() {
    let folder = Folder::with(
        LEDGER,
        "# Open?\nresolve_by: 2026-01-10\ntags: a, b\nstatus: resolved\noutcome: yes\n- 2026-01-01 · early · 60% · a\n\
         - 2026-01-09 · early · 90% · b\n- 2026-01-06 · late · 30% · c\n",
    );
    for (selection, want) in
        [("first", 0.16), ("final", 0.01), ("all", 0.085), ("time-weighted", 0.13)]
    {
        assert_near(
            &folder.json(&format!("score --use {selection}"))["forecasters"][0]["brier"],
            want,
        );
    }
    let weighted = folder.json("score --use time-weighted --group-by tag");
    assert_near(&weighted["forecasters"][1]["coverage"], 0.5);
    assert_says(&weighted["cautions"], "coverage differs");
    assert_near(&weighted["groups"][1]["brier"], (0.13 + 0.49) / 2.0);
    assert_eq!(folder.json("score --only brier")["overall"].as_object().unwrap().len(), 2);
}

#[test]
fn a_blind_view_hides_others_until_you_have_forecast() {
    let folder = Folder::with_question();
    folder.ok("forecast ship 87% --why secret --as human:kit");
    folder.ok("trigger ship 13% secret --as human:kit");
    for command in
        ["show ship", "show ship --json", "list", "list --json", "list --text secret --json"]
    {
        let shown = folder.ok(&format!("{command} --blind"));
        assert!(!["87", "13", "secret"].iter().any(|leak| shown.contains(leak)), "{shown}");
    }
    assert_eq!(folder.json("list --text secret --blind")["total"], 0);
    folder.ok("forecast ship 40% --why mine");
    assert_says(folder.ok("show ship --blind"), "The forecasts are 47 points apart");
}

#[test]
fn lists_filter_and_what_is_due_comes_first() {
    let folder = Folder::with_question();
    for (by, tag) in [("2026-11-20", "home"), ("friday", "work")] {
        folder.ok(&format!("add 'Will it rain?' --resolves gauge --by {by} --tag {tag}"));
    }
    let ids = |line: &str| {
        folder.json(line)["questions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|q| q["id"].to_string())
            .collect::<String>()
    };
    assert_eq!(ids("list"), r#""will-it-rain""will-it-rain-2""ship""#);
    assert_eq!(ids("due"), r#""will-it-rain""#);
    assert_eq!(ids("due --by +1w --tag WORK"), r#""will-it-rain-2""#);
    assert_eq!(ids("list --since 2026-12-05 --text tagged"), r#""ship""#);
    assert_says(folder.refused("show will", 1), "will-it-rain-2");
}

#[test]
fn moving_the_goalposts_leaves_a_dated_note() {
    let folder = Folder::with_question();
    folder.ok("edit ship --base-rate 30%");
    folder.ok("forecast ship 60% --why a");
    folder.ok("edit ship --base-rate 50% --title 'Will v2 ship?'");
    assert_eq!(
        folder.json("show ship")["notes"],
        json!([
            r#"2026-12-01 09:00 · human:sam · title changed from "Will it ship?" to "Will v2 ship?""#,
            "2026-12-01 09:00 · human:sam · base_rate changed from 30% to 50%"
        ])
    );
    folder.ok("check --strict");
}

#[test]
fn times_are_written_in_the_zone_that_init_found() {
    let folder = Folder::new();
    Ran::to_the_end(folder.command("init").env("TZ", "Pacific/Honolulu"));
    folder.ok(&format!("{ASK} -p 60%"));
    assert_says(folder.read(LEDGER), "- 2026-11-30 23:00 · human:sam · 60%");
    assert_eq!(folder.json("show ship")["forecasts"][0]["time"], "2026-12-01T09:00:00Z");
}

#[test]
fn a_file_that_is_not_ours_or_is_damaged_is_left_alone() {
    for (text, code) in [
        (b"# Hypotheses\n".to_vec(), "foreign-file"),
        (format!("{QUARTER}<<<<<<< HEAD\n").into(), "conflict-marker"),
        (QUARTER.replace("id: talk", "id: offer").into(), "duplicate-id"),
        (QUARTER.replace("format: 1", "format: 3").into(), "newer-format"),
        (b"# Caf\xe9\nstatus: open\n".to_vec(), "encoding"),
    ] {
        assert_eq!(Folder::with(LEDGER, text).refused(ASK, 1)["code"], code);
    }
    let folder = Folder::with(LEDGER, "# Hypotheses");
    folder.ok("init --append");
    folder.ok(ASK);
    assert!(folder.read(LEDGER).starts_with("# Hypotheses\n\n# Your rules\n"));
}

#[test]
fn one_bad_line_fails_the_check_but_not_a_report() {
    let folder = Folder::with(
        LEDGER,
        QUARTER.replace(
            "80% (probably) · first impression\n\n# Will the printer",
            "180% · x\n\n# Will the printer",
        ),
    );
    let check = folder.run("check");
    let score = folder.run("score");
    assert_eq!((check.status, score.status), (Some(1), Some(0)));
    assert_says(check.out, "PREDICTIONS.md:42:34");
    assert_says(score.out, "Left out: 1 that could not be read");
    assert_says(score.err, "line 42");
}

#[test]
fn tidy_shows_its_change_before_it_makes_it() {
    let folder = Folder::with(LEDGER, include_str!("../fixtures/ledgers/agent-4.md"));
    let resolve = "resolve archivist-h yes --source news --early";
    assert_says(folder.refused(resolve, 1), "calibrant tidy");
    let text = folder.read(LEDGER);
    let score = folder.json("score");
    assert_says(folder.ok("tidy"), "+- id: archivist-ad");
    assert_eq!(folder.read(LEDGER), text);
    folder.ok("tidy --write");
    assert_eq!(folder.json("score"), score);
    folder.ok(resolve);
}

#[test]
fn slips_that_would_spoil_a_record_are_refused_or_pointed_out() {
    let folder = Folder::with_question();
    folder.ok("forecast ship 60% --why x");
    assert_says(folder.run("forecast ship 60% --why x --as Sam").err, "counted as two forecasters");
    assert_eq!(folder.refused("forecast ship 60% --why x --word no", 1)["code"], "bad-name");
    assert_eq!(folder.refused("forecast w 60% --why x", 1)["code"], "unknown-question");
    folder.ok("trigger ship 30% 'it slips'");
    assert_says(
        &folder.refused("trigger ship 20% 'It slips'", 1)["message"],
        "already have a trigger",
    );
    folder.ok("edit ship --base-rate ''");
    assert!(folder.json("show ship")["base_rate"].is_null());

    folder.ok("edit ship --by 2026-11-01");
    folder.ok("resolve ship yes --source x");
    assert!(
        ["score", "review"]
            .iter()
            .all(|report| folder.run(report).err.contains("after the due date"))
    );
    folder.edit(LEDGER, "status: resolved", "status: resolved (NO)");
    assert_says(folder.ok("check --json"), "duplicate-field");
}
