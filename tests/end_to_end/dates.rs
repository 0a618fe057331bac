//! Questions that ask when, and dates and amounts as people type them.

use serde_json::json;

use crate::folder::{Folder, LEDGER, assert_near, assert_says};

const WHEN: &str = "add 'When will it ship?' --id when --kind date --resolves log --by 2027-06-30";

/// Sam's range is 10 to 30 days ahead, and Kit's, made ten days later, is 30 to 50 from the same day.
fn with_two_ranges() -> Folder {
    let folder = Folder::new();
    folder.all(&[
        "init",
        WHEN,
        "@2026-01-01T10:00 forecast when '+10d to end of month (best 21 Jan)' --why plan",
        "@2026-01-11T10:00 forecast when '31 Jan to 20 Feb (best 31 Jan)' --why doubt --as kit",
    ]);
    folder
}

#[test]
fn a_date_question_is_written_in_full_and_raises_the_format() {
    let folder = with_two_ranges();
    let text = folder.read(LEDGER);
    assert_says(&text, "- format: 2\n");
    assert_says(&text, "- kind: date\n- level: 80%\n");
    assert_says(&text, "human:sam · 2026-01-11 to 2026-01-31 (best 2026-01-21) · plan");
    folder.ok("check --strict");

    let shown = folder.json("show when");
    assert_eq!(shown["kind"], "date");
    assert_eq!(
        shown["pooled"],
        json!({"low": "2026-01-21", "high": "2026-02-10", "best": "2026-01-26"})
    );
    assert_eq!(shown["forecasts"][0]["dates"]["high"], "2026-01-31");
    assert_eq!(shown["disjoint_ranges"], false);
    folder.ok("forecast when '2026-02-01 to 2026-02-20' --why later --as kit");
    assert_says(folder.ok("show when"), "Two of the ranges do not overlap");
}

#[test]
fn it_is_scored_in_days_and_its_overrun_counts_from_each_forecast() {
    let folder = with_two_ranges();
    // A day that has come needs no --early.
    assert_says(folder.ok("@2026-02-11T10:00 resolve when yesterday --source log"), "missed");
    let scores = folder.json("score");
    let sam = &scores["date"]["forecasters"][0];
    assert_eq!((&sam["name"], &sam["above"]), (&json!("human:sam"), &json!(1)));
    // A width of 20, and a miss of 10 at 2 / 0.2 each.
    assert_near(&sam["interval_score"], 120.0);
    assert_near(&scores["date"]["forecasters"][1]["interval_score"], 20.0);
    assert!(scores["number"].is_null());
    assert_near(&folder.json("review --who sam")["ranges"]["overrun"], 40.0 / 20.0);
    assert_near(&folder.json("review --who kit")["ranges"]["overrun"], 30.0 / 20.0);
    assert_eq!(folder.json("compare sam kit")["kind"], "date");
    assert_eq!(folder.json("show when")["results"][0]["who"], "kit");
}

#[test]
fn a_forecast_after_the_day_itself_is_pointed_out_and_a_future_day_needs_saying_so() {
    let folder = with_two_ranges();
    assert_eq!(folder.refused("resolve when 2027-01-05 --source plan", 1)["code"], "too-early");
    assert_eq!(folder.refused("resolve when 2026-02 --source log", 1)["code"], "bad-outcome");
    assert_says(folder.run("resolve when 2026-01-05 --source log").err, "after the day itself");
}

#[test]
fn it_survives_tidying_exporting_and_importing() {
    let folder = with_two_ranges();
    folder.all(&[
        "trigger when 'next week' 'the tests pass'",
        "resolve when 2026-02-10 --source log",
    ]);
    let before = folder.json("show when");
    folder.ok("tidy --write");
    for format in ["csv", "json"] {
        let other = Folder::with("export", folder.ok(&format!("export --format {format}")));
        other.all(&["init", "import export"]);
        let after = other.json("show when");
        for key in ["kind", "level", "outcome", "forecasts", "triggers"] {
            assert_eq!(after[key], before[key], "{key} through {format}");
        }
    }
    assert_eq!(folder.json("export")["calibrant_export"], 2);
}

#[test]
fn two_branches_that_each_ask_a_date_merge() {
    let folder = Folder::with_question();
    folder.write("base.md", folder.read(LEDGER));
    for side in ["ours", "theirs"] {
        folder.write(&format!("{side}.md"), folder.read(LEDGER));
        folder.ok(&format!(
            "{} -p '+1w to +2w' --file {side}.md",
            WHEN.replace("when", side).replace("it ship", side)
        ));
    }
    folder.ok("merge base.md ours.md theirs.md");
    assert_eq!(folder.json("list --file ours.md")["total"], 3);
    assert_eq!(folder.json("show theirs --file ours.md")["kind"], "date");
    folder.ok("check --strict --file ours.md");
}

#[test]
fn in_format_1_a_line_about_the_kind_changes_no_question() {
    for kind in ["date", "launch"] {
        let text = format!(
            "# Will it ship?\n- id: ship\n- kind: {kind}\n- status: open\n- 2026-05-01 · sam · 60% · plan\n"
        );
        let folder = Folder::with(LEDGER, text);
        folder.ok("tidy --write");
        assert_says(folder.read(LEDGER), &format!("kind: {kind}"));
        assert_eq!(folder.json("show ship")["pooled"], 0.6);
        assert_eq!(folder.run("check --json").out.contains("needs format 2"), kind == "date");
    }
}

#[test]
fn what_was_typed_is_echoed_as_it_was_read() {
    let folder = Folder::with_question();
    let asked = folder.ok("add Cost? --id cost --unit USD --resolves log --by 'next friday'");
    assert_says(asked, "Read “next friday” as Friday 11 December 2026.");
    let forecast = folder.ok("forecast cost '$40k-$55k' --why quote");
    assert_says(forecast, "Read “$40k-$55k” as 40,000 to 55,000 USD.");
    assert!(!folder.ok("forecast cost '40000 to 50000' --why quote").contains("Read"));
    assert_says(folder.ok("edit cost --by '5 Jan'"), "Tuesday 5 January 2027");
    assert_says(&folder.refused("forecast cost '40 to 55k' --why quote", 1)["message"], "two ways");
    assert_says(folder.ok("resolve cost '$52.5k' --source bill --early"), "as 52,500 USD");
}

#[test]
fn the_end_of_a_range_that_is_no_date_is_named() {
    let folder = with_two_ranges();
    let refusal = folder.refused("forecast when 'friday to soonish' --why plan", 1);
    assert_eq!(refusal["message"], "\"soonish\" is not a date");
    assert_says(
        folder.ok("forecast when 'mid-Jan to mid-Feb' --why plan"),
        "2027-01-16 to 2027-02-14",
    );
}

#[test]
fn a_kind_refuses_the_fields_of_another() {
    let folder = Folder::with_question();
    for (flags, field) in [
        ("--kind date --unit days", "unit"),
        ("--kind yes-no --level 90%", "level"),
        ("--kind number --option a --option b", "options"),
        ("--kind choice", "options"),
        ("--kind date --base-rate 30%", "base_rate"),
    ] {
        let line = format!("add What? --resolves log --by +1w {flags}");
        assert_eq!(folder.refused(&line, 1)["field"], field, "{flags}");
    }
    folder.all(&[WHEN, "edit when --level 90%"]);
    assert_eq!(folder.json("show when")["kind"], "date");
}
