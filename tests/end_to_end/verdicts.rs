//! Comparing and ranking, the filters, and what scripts ask for. The figures of every formula are
//! checked against numpy and scikit-learn in `tests/clients/test_scoring.py`.

use serde_json::Value;

use crate::folder::{Folder, LEDGER, assert_near, assert_says};

const TWO: &str = "forecaster,question,probability,outcome,w\n\
    ann,a,0.9,1,1\nann,b,0.2,0,3\nann,c,0.6,1,0\nbob,a,0.5,1,1\nbob,b,0.4,0,3\nbob,c,1,1,0\n";

/// Ann took the easy questions, and Bob is better on those that they share.
const UNEVEN: &str = "forecaster,question,probability,outcome\n\
    ann,e1,0.99,1\nann,e2,0.01,0\nann,e3,0.99,1\nann,s,0.6,1\nbob,s,0.8,1\nbob,h,0.5,0\ncy,x,0.9,1\n";

fn question(id: &str, tag: &str, resolved: &str, forecasts: [u8; 3]) -> String {
    let mut text = format!(
        "# {id}?\n- id: {id}\n- tags: {tag}\n- base_rate: 50%\n- status: resolved\n- outcome: yes\n- resolve_by: {resolved}\n- resolved: {resolved}\n\n"
    );
    for (who, percent) in ["ann", "bob", "cy"].into_iter().zip(forecasts) {
        text += &format!("- 2026-01-02 09:00 · human:{who} · {percent}% · why\n");
    }
    text + "\n"
}

fn with_ledger() -> Folder {
    let questions = [
        question("a", "ops", "2026-02-01", [90, 60, 30]),
        question("b", "ops", "2026-05-01", [80, 50, 20]),
        question("c", "sales", "2026-05-02", [10, 70, 40]),
    ];
    Folder::with(LEDGER, questions.concat())
}

fn first_lines(text: &str) -> String {
    text.lines().take(3).collect::<Vec<_>>().join("\n")
}

#[test]
fn before_a_rare_event_has_come_no_one_is_named_the_better() {
    let rows = (0..30).map(|number| format!("right,q{number},0.04,0\nlow,q{number},0.02,0\n"));
    let folder = Folder::with(
        "t.csv",
        format!("forecaster,question,probability,outcome\n{}", rows.collect::<String>()),
    );
    let compared = folder.json("compare right low t.csv");
    assert!(compared["low"].as_f64() > Some(0.0), "the plain interval is fooled");
    assert_eq!(compared["better"], Value::Null);
    assert_says(
        first_lines(&folder.ok("compare right low t.csv")),
        "low scored better on these questions, but that could be luck",
    );
}

#[test]
fn the_released_keys_stay_about_the_brier_score() {
    let folder = Folder::with("t.csv", TWO);
    let plain = folder.json("compare ann bob t.csv");
    let by_log = folder.json("compare ann bob t.csv --measure log");
    for key in ["low", "high", "brier_a", "brier_b"] {
        assert_eq!(plain[key], by_log[key], "{key}");
    }
    assert_eq!(by_log["measure"], "log-clipped");
    assert_near(&by_log["score_b"], -(0.5f64 * 0.6 * 0.99).ln() / 3.0);
}

#[test]
fn weights_leave_out_what_cannot_take_them_and_say_so() {
    let folder = Folder::with("t.csv", TWO);
    let compared = folder.json("compare ann bob t.csv --weight w");
    assert_near(&compared["difference"], (0.01 - 0.25 + 3.0 * (0.04 - 0.16)) / 4.0);
    assert_eq!(compared["evidence"], Value::Null);
    let report = folder.json("score t.csv --weight w");
    assert_eq!(report["overall"]["calibration_p"], Value::Null);
    assert_says(&report["cautions"], "cannot take weights");
    assert_says(&report["skipped_reasons"], "with a weight of 0");
    for command in ["backtest", "recalibrate"] {
        assert_says(
            folder.refused(&format!("{command} t.csv --weight w"), 1),
            "cannot take weights",
        );
    }
    folder.edit("t.csv", "0.9,1,1", "0.9,1,-1");
    assert_says(folder.refused("score t.csv --weight w", 1), "line 2");
    let ledger = with_ledger();
    assert_says(ledger.refused(&format!("score {LEDGER} --weight w"), 1), "--weight");
}

#[test]
fn the_pool_and_the_base_rates_stand_for_a_forecaster_unless_one_has_the_name() {
    let folder = with_ledger();
    assert_near(&folder.json("compare ann base-rate")["brier_b"], 0.25);
    let pooled = folder.json("compare pooled ann");
    assert_near(
        &pooled["brier_a"],
        folder.json("backtest")["methods"][0]["brier"].as_f64().unwrap(),
    );

    folder.write("t.csv", TWO.replace("bob", "pooled"));
    assert_near(&folder.json("compare ann pooled t.csv")["brier_b"], 0.41 / 3.0);
    let by_rate = folder.json("compare ann base-rate t.csv");
    assert_near(&by_rate["brier_b"], 2.0 / 9.0);
    assert_says(&by_rate["provenance"], "No one could have known it beforehand");
}

#[test]
fn people_see_the_fair_order_and_the_json_keeps_its_own() {
    let folder = Folder::with("t.csv", UNEVEN);
    let report = folder.json("score t.csv");
    let listed = report["forecasters"].as_array().unwrap();
    assert_eq!(
        listed.iter().map(|own| own["name"].as_str().unwrap()).collect::<Vec<_>>(),
        ["cy", "ann", "bob"]
    );
    assert_eq!(listed[0]["fair"], Value::Null);
    assert_near(&listed[2]["fair"]["effect"], (0.04 - 0.16) / 2.0);
    assert_says(first_lines(&folder.ok("score t.csv")), "bob ranks first");
    let table = folder.ok("score t.csv --table forecasters");
    assert_eq!(
        table.lines().map(|line| line.split(',').next().unwrap()).collect::<Vec<_>>(),
        ["forecaster", "bob", "ann", "cy"]
    );
}

#[test]
fn with_only_the_order_follows_a_measure_that_was_asked_for() {
    let folder = Folder::with("t.csv", "forecaster,probability,outcome\namy,0.5,1\nzed,0.9,1\n");
    for (only, ranked_by) in [("log", "log"), ("bins", "brier")] {
        let report = folder.json(&format!("score t.csv --only {only}"));
        assert_eq!(
            (&report["ranked_by"], &report["forecasters"][0]["name"]),
            (&ranked_by.into(), &"zed".into())
        );
    }
}

#[test]
fn the_filters_reach_every_command_and_count_what_they_leave_out() {
    let folder = with_ledger();
    let report = folder.json("score --tag ops --quarter 2026-Q2 --who ann");
    assert_near(&report["overall"]["brier"], 0.04);
    assert_eq!(report["skipped"], 6);
    assert_eq!(folder.json("compare ann bob --since 2026-04-01")["n"], 2);
    assert_eq!(folder.json("backtest --until 2026-03-01")["questions"], 1);
    assert_eq!(folder.json("recalibrate --tag sales")["forecasters"][0]["n"], 1);
    assert_says(folder.refused("score --tag opps", 1), "ops");
    folder.write("t.csv", TWO);
    for options in ["", "--only brier"] {
        assert_says(folder.refused(&format!("score t.csv --tag ops {options}"), 1), "--where");
    }
}

#[test]
fn a_cluster_reaches_groups_and_the_backtest() {
    let folder = with_ledger();
    let width =
        |interval: &Value| interval["high"].as_f64().unwrap() - interval["low"].as_f64().unwrap();
    let of_group = |flags: &str| {
        width(&folder.json(&format!("score --group-by tag {flags}"))["groups"][0]["log_interval"])
    };
    assert!(of_group("--cluster tag") > of_group(""));
    let of_mean = |flags: &str| {
        width(
            &folder.json(&format!("backtest {flags}"))["methods"][1]["against_log_odds"]["difference_interval"],
        )
    };
    assert!(of_mean("--cluster tag") > of_mean(""));
}

#[test]
fn a_requirement_sets_the_exit_status_and_the_report_is_still_printed() {
    let folder = Folder::with("t.csv", "probability,outcome\n0.9,1\n0.3,0\n");
    folder.ok("score t.csv --require 'brier<=0.05' --require 'auc >= 100%' --require 'brier_interval.high<=1'");
    let failed = folder.run("score t.csv --require 'brier<=0.04' --require 'slope>=0'");
    assert_eq!(failed.status, Some(1));
    assert_says(
        first_lines(&failed.out),
        "Not met: brier<=0.04, as it is 0.05. Not met: slope>=0, as it is undefined",
    );
    assert_eq!(folder.run("score t.csv --require 'brier<=0.04' --table bins").status, Some(1));
    assert_says(folder.refused("score t.csv --require 'breir<=1'", 1), "brier, ");
    assert_says(folder.refused("score t.csv --require 'brier<1'", 1), "<=");
}

#[test]
fn a_table_is_csv_in_which_names_stay_text() {
    let folder = Folder::with(
        "t.csv",
        "forecaster,question,probability,outcome\n=A1,\"@q, too\",0.75,1\nbob,\"@q, too\",0.25,1\n",
    );
    assert_says(
        folder.ok("score t.csv --table questions"),
        "question,n,outcome,mean_forecast,brier,log\n\"'@q, too\",2,1,0.5,0.3125,",
    );
    assert_says(
        folder.ok("score t.csv --table bins --bins 2"),
        "forecaster,low,high,n,mean,frequency\n'=A1,0,0.5,0,,\n'=A1,0.5,1,1,0.75,1\n",
    );
    folder.write("t.csv", "probability,outcome\n0.5,\n0.75,1\n");
    assert_says(folder.ok("score t.csv --table questions"), "\nrow 2,1,1,0.75,");
}

#[test]
fn rare_events_get_bins_and_digits_that_can_be_read() {
    let rows =
        (0..4000).map(|row| format!("{},{}\n", [0.0004, 0.003][row % 2], u8::from(row % 800 == 1)));
    let folder =
        Folder::with("t.csv", format!("probability,outcome\n{}", rows.collect::<String>()));
    let text = folder.ok("score t.csv --svg t.svg");
    assert_says(first_lines(&text), "The Brier score is 0.0012");
    assert_says(&text, "0.02–0.05%");
    assert!(!text.contains("0.000 "), "{text}");
    assert_says(folder.read("t.svg"), "logarithmic");
}
