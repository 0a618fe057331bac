//! Everyday slips with a ledger, each of which would otherwise pass in silence.

use serde_json::{Value, json};

use crate::folder::*;

fn started() -> Folder {
    let folder = Folder::new();
    folder.ok("init");
    folder
}

#[test]
fn a_period_without_a_year_ends_in_the_year_that_it_starts() {
    let folder = Folder::with(LEDGER, QUARTER);
    let period = |flags: &str| folder.json(&format!("score {flags}"))["period"].take();
    for flags in [
        "--quarter Q3",
        "--quarter 'last quarter'",
        "--since Q3 --until Q3",
        "--since '1 July' --until '30 Sep'",
    ] {
        assert_eq!(period(flags), "2026-Q3", "{flags}");
    }
    assert_eq!(period("--until September"), "up to 2026-09-30");
    assert_eq!(period("--since November --until February"), "2026-11-01 to 2027-02-28");
    assert_eq!(period("--until friday"), "up to 2026-12-04");
    assert_eq!(folder.refused("score --quarter March", 1)["code"], "bad-date");
}

#[test]
fn a_forecast_after_the_very_day_that_was_asked_for_has_a_doubt() {
    let folder = started();
    folder.all(&[
        "@2026-11-01T09:00 add When? --id day --kind date --resolves r --by 2027-Q1 -p '+2w to +5w'",
        "forecast day '2026-11-20 to 2026-11-20' --why saw --as human:kit",
        "resolve day 2026-11-20 --source log",
    ]);
    assert_eq!(folder.json("score")["doubtful"], 1);
    assert_eq!(folder.json("score --strict")["date"]["overall"]["n"], 1);
}

#[test]
fn an_outcome_that_is_recorded_late_is_still_the_weeks_news() {
    let folder = started();
    folder.ok("@2026-10-01T09:00 add Late? --resolves r --by 2026-11-01 -p 90%");
    folder.ok("resolve late no --source log --at 2026-11-01");
    assert_eq!(folder.json("digest")["resolved"][0]["id"], "late");
    assert_eq!(folder.json("@2026-12-20T09:00 digest")["resolved"], json!([]));
}

#[test]
fn an_amount_in_another_unit_and_a_question_of_the_wrong_kind_draw_warnings() {
    let folder = started();
    let warnings = |line: &str| folder.json(line)["warnings"].to_string();
    assert_says(warnings("add 'When will it ship?' --resolves r --by +2w"), "--kind date");
    assert_eq!(warnings("add 'How much?' --id cost --unit $ --resolves r --by +2w --tag a"), "[]");
    assert_eq!(warnings("forecast cost '70k to 90k' --why w"), "[]");
    assert_says(warnings("forecast cost '70 to 90' --why w"), "last range was 70000 to 90000");
    folder.ok("retract cost");
    assert_says(warnings("edit cost --unit k$"), "keep their numbers");
    assert_says(folder.ok("edit cost --tag b"), "no longer tagged a");
    assert_says(warnings("resolve cost 81 --source log --early"), "outside every range");
}

#[test]
fn a_risk_register_keeps_its_open_rows_open() {
    let folder = started();
    folder.write(
        "risks.csv",
        "Question,Likelihood,Due,Status,Happened?,Owner\nVendor is late,30%,2026-11-15,Closed,Yes,Jo\n\
        Load test fails,40%,2027-01-20,Mitigated,No,Jo\nLegal is late,10%,2027-02-20,Open,No,Al\n",
    );
    let imported = folder.json("import risks.csv");
    assert_says(&imported["warnings"], "is \\\"Mitigated\\\" count as resolved");
    assert_says(&imported["warnings"], "no before the due date on 1 question");
    assert_says(&imported["details"], "Not used: \\\"Owner\\\"");
    assert_eq!(folder.json("list --status open")["questions"][0]["title"], "Legal is late");
}

#[test]
fn ratings_and_ranges_are_not_imported_as_chances() {
    let folder = started();
    folder.write("t.csv", "Question,Likelihood\nA fails,1\nB fails,3\nC fails,5\n");
    assert_says(&folder.refused("import t.csv", 1)["message"], "looks like ratings");
    folder.ok("import t.csv --scale percent");
    folder.write("t.csv", "question,low,high,actual\nCost of the audit,10,20,15\n");
    for flags in ["", "--low low --high high"] {
        assert_says(&folder.refused(&format!("import t.csv {flags}"), 1)["message"], "only yes/no");
    }
}

#[test]
fn an_import_says_when_it_splits_a_name_or_backdates_a_number() {
    let folder = Folder::with_forecast();
    let sheet = "question,forecaster,date,p,outcome\nVendor is late,Sam,2026-11-02,40%,\n";
    folder.write("t.csv", sheet);
    assert_says(&folder.json("import t.csv")["warnings"], "counted as two forecasters");
    folder.write("t.csv", sheet.replace("40%,", "85%,yes"));
    assert_says(&folder.json("import t.csv")["warnings"], "without changing the date");
}

#[test]
fn an_agent_that_retracts_its_only_forecast_has_seen_the_others() {
    let folder = Folder::with_forecast();
    folder.ok("forecast ship 50% --why peek --as agent:copier");
    folder.ok("retract ship --as agent:copier");
    let copy: Value = folder.json("forecast ship 70% --why copy --as agent:copier");
    assert_eq!(copy["forecast"]["doubts"], json!(["after-reveal"]));
    assert_says(folder.run("forecast ship 70% --why w --as copier").err, "two forecasters");
}

#[test]
fn a_calculator_says_how_it_read_what_could_be_meant_otherwise() {
    let folder = Folder::new();
    assert_says(folder.ok("bayes --prior 2 --hit-rate 95 --false-alarm 0.5"), "Read 0.5 as 50%");
    assert!(!folder.ok("bayes --prior 0.02 --hit-rate 95% --false-alarm 0.5").contains("Read"));
    assert_says(folder.ok("odds 1/6"), "a bookmaker's odds against");
    assert_eq!(folder.refused("combine 61,70", 1)["code"], "bad-value");
}
