//! Doubts on lines, and what they do to a score.

use serde_json::{Value, json};

use crate::{client::Server, folder::*};

const SHEET: &str = "title,probability,time,resolve_by\nWill it ship?,0.01,2026-05-02,2026-12-20\n";
const RESOLVE: &str = "resolve ship no --source log --early";

fn doubts(folder: &Folder) -> Value {
    let lines = folder.json("show ship --as human:sam")["forecasts"].take();
    lines.as_array().unwrap().iter().map(|line| line["doubts"].clone()).collect()
}

/// Holds `score` and `review` to one Brier score and one count of doubts.
#[track_caller]
fn assert_scores(folder: &Folder, flags: &str, brier: f64, doubtful: usize) {
    let score = folder.json(&format!("score --who sam {flags}"));
    let review = folder.json(&format!("review {flags}"));
    assert_near(&score["overall"]["brier"], brier);
    assert_near(&review["brier"]["final"], brier);
    assert_eq!([&score["doubtful"], &review["doubtful"]], [doubtful; 2]);
}

#[test]
fn a_correction_changes_only_the_outcome_and_says_who_did_what() {
    let folder = Folder::with_forecast();
    folder.ok("@2026-06-01T10:00 resolve ship yes --source log --early --as human:kit");
    assert_says(folder.refused(RESOLVE, 1), "--correct");
    folder.ok("resolve ship no --correct");
    let shown = folder.json("show ship");
    let facts = ["outcome", "resolved", "resolved_by", "source"].map(|key| shown[key].clone());
    assert_eq!(facts, ["no", "2026-06-01T10:00:00Z", "human:kit", "log"]);
    assert_eq!(
        shown["notes"],
        json!(["2026-12-01 09:00 · human:sam · outcome changed from yes to no"])
    );
    assert_eq!(folder.json("resolve ship no --correct")["repeated"], true);
    folder.ok("reopen ship");
    assert_says(folder.refused("resolve ship no --correct", 1), "no outcome to correct");
}

#[test]
fn a_line_after_a_reopening_is_scored_only_a_day_later_or_with_a_time_and_then_has_a_doubt() {
    for (again, brier, doubtful) in [
        (format!("@2026-06-02T10:59 {RESOLVE}"), 0.81, 0),
        (format!("@2026-06-02T11:01 {RESOLVE}"), 0.0001, 1),
        (format!("@2026-06-01T13:00 {RESOLVE} --at now"), 0.0001, 1),
    ] {
        let folder = Folder::with_forecast();
        folder.ok(&format!("@2026-06-01T10:00 {RESOLVE}"));
        folder.all(&[
            "@2026-06-01T11:00 reopen ship",
            "@2026-06-01T11:00 forecast ship 1% --why late",
            &again,
        ]);
        assert_eq!(doubts(&folder), json!([[], ["after-reopening"]]));
        assert_scores(&folder, "", brier, doubtful);
        assert_scores(&folder, "--strict", 0.81, 0);
        assert_eq!(folder.ok("score").contains("made after a reopening"), doubtful == 1);
    }
}

#[test]
fn an_undo_fixes_no_date_but_only_straight_after_ones_own_resolution() {
    for (is_by_the_page, brier) in [(true, 0.0001), (false, 0.81)] {
        let folder = Folder::with_forecast();
        let server = Server::start(&folder, "--as human:sam");
        if is_by_the_page {
            server.send("POST /questions/ship", "", "form=resolve&outcome=No&source=log&early=on");
        } else {
            folder.ok(RESOLVE);
        }
        assert_eq!(server.send("POST /questions/ship", "", "form=undo").status, 303);
        folder.all(&["forecast ship 1% --why later", &format!("@2026-12-01T12:00 {RESOLVE}")]);
        assert_scores(&folder, "", brier, is_by_the_page.into());
        assert_says(folder.read(LEDGER), "it had resolved to no");
    }
}

#[test]
fn the_web_asks_when_the_answer_was_known_if_a_forecast_came_after_the_due_date() {
    let folder = Folder::with_forecast();
    folder.all(&["edit ship --by 2026-06-30", "forecast ship 1% --why late"]);
    let server = Server::start(&folder, "--as human:sam");
    let resolve = |at| {
        server.send("POST /", "", &format!("form=resolve&id=ship&outcome=No&source=log&at={at}"))
    };
    assert_says(resolve("").body, "Say when the answer was known");
    assert_eq!(resolve("2026-06-30").status, 303);
    assert_scores(&folder, "", 0.81, 0);
}

#[test]
fn a_late_import_is_not_scored_even_by_way_of_a_reopening_or_an_export() {
    for before in [&[][..], &["reopen ship"]] {
        let folder = Folder::with_forecast();
        folder.write("t.csv", SHEET);
        folder.ok(RESOLVE);
        folder.all(before);
        assert_says(&folder.json("import t.csv")["warnings"], "imported-late");
        assert_eq!(folder.json("import t.csv")["forecasts"], 0);
        if !before.is_empty() {
            folder.ok(&format!("@2026-12-09T09:00 {RESOLVE}"));
        }
        assert_eq!(doubts(&folder), json!([[], ["imported-late"]]));
        assert_scores(&folder, "", 0.81, 0);
        assert_eq!(folder.run("check --strict").status, Some(1));
        folder.write("all.csv", folder.ok("export"));
        assert_near(&folder.json("score all.csv")["overall"]["brier"], 0.81);
    }
}

#[test]
fn a_second_sheet_is_scored_with_a_doubt_if_the_first_brought_the_outcome() {
    let folder = Folder::with_question();
    folder.write("a.csv", "title,probability,time,resolve_by,outcome,source\nWill it ship?,0.8,2026-05-02,2026-12-20,yes,log\n");
    folder.write("b.csv", SHEET);
    folder.all(&["import a.csv --as ann", "import b.csv --as bo", "check --strict"]);
    let counts = |flags| {
        let score = folder.json(&format!("score {flags}"));
        [score["overall"]["n"].clone(), score["doubtful"].clone()]
    };
    assert_eq!(["", "--strict", "--who ann"].map(counts), [[2, 1], [1, 0], [1, 0]]);
}

#[test]
fn an_import_cannot_retract_a_line_after_the_outcome_or_draw_off_a_retraction() {
    let other = Folder::with_forecast();
    other.ok("@2026-05-01T10:05 retract ship");
    let folder = Folder::with_forecast();
    folder.write("e.json", other.ok("export --json"));
    folder.ok(RESOLVE);
    assert_eq!(folder.json("import e.json")["skipped"], 1);
    assert_scores(&folder, "", 0.81, 0);

    other.write("t.csv", SHEET.replace("2026-05-02", "2026-05-01 10:02"));
    assert_says(&other.json("import t.csv")["warnings"], "raised-format");
    assert_near(&other.json("show ship")["retracted"][0]["probability"], 0.9);
}

#[test]
fn every_way_of_seeing_the_others_first_marks_the_forecast() {
    for (looks, expected) in [
        (&["show ship"][..], json!([])),
        (&["show ship --reveal"], json!(["after-reveal"])),
        (&["list --reveal"], json!(["after-reveal"])),
        (&["list --reveal --status void"], json!([])),
        (&["due --reveal"], json!(["after-reveal"])),
        (&["export --reveal"], json!(["after-reveal"])),
        (&["tidy --reveal"], json!(["after-reveal"])),
        (&["combine --question ship --reveal"], json!(["after-reveal"])),
        (&["void ship", "reopen ship"], json!(["after-reveal"])),
        (&[RESOLVE, "reopen ship"], json!(["after-reopening", "after-reveal"])),
    ] {
        let folder = Folder::with_forecast();
        for look in looks {
            // Someone else reopens it, which must not be what leaves the mark.
            let who = if *look == "reopen ship" { "human:sam" } else { "agent:a" };
            folder.ok(&format!("{look} --as {who}"));
        }
        folder.all(&[
            "forecast ship 88% --why w --as agent:a",
            "rename agent:a agent:b",
            "check --strict",
        ]);
        assert_eq!(doubts(&folder), json!([[], expected]), "{looks:?}");
    }
}

#[test]
fn a_reveal_marks_a_line_from_another_process_and_one_made_before_others_had_forecast() {
    for is_early in [false, true] {
        let folder = if is_early { Folder::with_question() } else { Folder::with_forecast() };
        let server = Server::start(&folder, "--as agent:a");
        server.call("reveal_question", "", &json!({"id": "ship"}));
        if is_early {
            folder.ok("forecast ship 90% --why first");
            server.call("add_forecast", "", &json!({"id": "ship", "probability": 0.8, "why": "w"}));
        } else {
            drop(server);
            folder.ok("forecast ship 80% --why w --as agent:a");
        }
        assert_eq!(doubts(&folder), json!([[], ["after-reveal"]]));
    }
}

#[test]
fn strict_scoring_counts_a_late_retraction_again_and_not_a_slip() {
    for (when, strict_brier, doubts) in [
        ("2026-05-02T11:00", 0.81, json!([])),
        ("2026-05-02T11:01", 0.9801, json!(["retracted-late"])),
    ] {
        let folder = Folder::with_forecast();
        folder.all(&[
            "@2026-05-02T10:00 forecast ship 99% --why sure",
            &format!("@{when} retract ship"),
            RESOLVE,
        ]);
        assert_eq!(folder.json("show ship")["retracted"][0]["doubts"], doubts);
        assert_scores(&folder, "", 0.81, 0);
        assert_scores(&folder, "--strict", strict_brier, doubts.as_array().unwrap().len());
        assert_eq!(
            folder.ok("check --strict").contains("note[retracted-late]"),
            doubts != json!([])
        );
    }
    let folder = Folder::with("t.csv", "p,y\n0.6,1\n");
    assert_says(folder.refused("score t.csv --strict", 1), "only a ledger's lines");
}

#[test]
fn doubts_keep_their_lines_when_a_ledger_moves_to_another_time_zone() {
    let ledger = |zone: &str| {
        Folder::with(LEDGER, format!("# Your rules\n\n- format: 1\n- timezone: {zone}\n"))
    };
    for (from, to) in
        [("Asia/Tokyo", "UTC"), ("UTC", "America/Chicago"), ("America/Chicago", "Asia/Tokyo")]
    {
        let old = ledger(from);
        old.all(&[
            ASK,
            "forecast ship 90% --why a",
            RESOLVE,
            "reopen ship",
            "forecast ship 1% --why b",
        ]);
        for source in [old.ok("export"), old.read(LEDGER)] {
            let new = ledger(to);
            new.write("source", source);
            new.ok("import source");
            assert_eq!(doubts(&new), json!([[], ["after-reopening"]]), "{from} to {to}");
        }
    }
}
