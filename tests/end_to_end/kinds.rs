//! Tables of choices, ranges and quantiles.

use serde_json::Value;

use crate::folder::{Folder, assert_near, assert_says};

const COLUMNS: &str =
    "question,low,mid,high,outcome\na,0.6,0.3,0.1,low\nb,0.2,0.3,0.5,high\nc,0.4,0.4,0.2,mid\n";
const RANGES: &str = "forecaster,question,low,high,actual,unit\n\
    ann,a,10,20,15,days\nann,b,100,400,800,USD\nbob,a,16,18,15,days\nbob,b,500,1000,800,USD\n";
const QUANTILES: &str = "model,location,quantile,predicted,observed\n\
    oak,n,0.25,8,13\noak,n,0.5,10,13\noak,n,0.75,12,13\nelm,n,0.25,11,13\nelm,n,0.5,14,13\nelm,n,0.75,15,13\n";

fn score(table: &str, flags: &str) -> Value {
    Folder::with("t.csv", table).json(&format!("score t.csv {flags}"))
}

fn refusal(table: &str, flags: &str) -> Value {
    Folder::with("t.csv", table).refused(&format!("score t.csv {flags}"), 1)
}

#[test]
fn every_layout_of_one_set_of_choices_gives_the_same_scores() {
    let layouts = [
        (COLUMNS, ""),
        ("y_true,prob_0,prob_1,prob_2\n0,0.6,0.3,0.1\n2,0.2,0.3,0.5\n1,0.4,0.4,0.2\n", ""),
        ("id;p_x;p_y;p_z;label\na;60%;30%;10%;x\nb;20%;30%;50%;z\nc;40%;40%;20%;y\n", ""),
        (
            "x,y,z,x_outcome,y_outcome,z_outcome\n0.6,0.3,0.1,1,0,0\n0.2,0.3,0.5,0,0,1\n0.4,0.4,0.2,0,1,0\n",
            "",
        ),
        (
            "r,A,B,C\nH,0.6,0.3,0.1\nA,0.2,0.3,0.5\nD,0.4,0.4,0.2\n",
            "--option H=A --option D=B --option A=C --outcome r",
        ),
        (
            "question,option,probability,outcome\na,x,0.6,x\na,y,0.3,x\na,z,0.1,x\nb,z,0.5,z\nb,x,0.2,z\nb,y,0.3,z\nc,x,0.4,y\nc,y,0.4,y\nc,z,0.2,y\n",
            "--option-column option",
        ),
    ];
    for (table, flags) in layouts {
        let overall = &score(table, &format!("--ordered {flags}"))["choice"]["overall"];
        assert_near(&overall["brier"], (0.26 + 0.38 + 0.56) / 6.0);
        assert_near(&overall["rps"], (0.17 + 0.29 + 0.2) / 3.0);
        // The tie in the last row goes to the first option, which did not happen.
        assert_near(&overall["accuracy"], 2.0 / 3.0);
    }
}

#[test]
fn decimal_odds_lose_their_margin_in_proportion() {
    let report = score(
        "FTR,H,D,A\nH,1.8,3.6,3.6\n",
        "--option H=H --option D=D --option A=A --outcome FTR --scale odds",
    );
    assert_near(&report["choice"]["overall"]["log"], 2f64.ln());
}

#[test]
fn a_choice_that_cannot_be_read_is_refused_with_its_place() {
    let flags = "--option low --option mid --option high";
    assert_says(
        refusal(&COLUMNS.replace("0.2,0.3,0.5", "0.2,0.3,0.9"), flags),
        "line 3: the chances of the options add up to 140%",
    );
    assert_says(refusal(&COLUMNS.replace(",mid\n", ",huge\n"), flags), "line 4: the outcome");
    assert_says(
        refusal("probability,outcome\n0.5,1\n", "--ordered"),
        "only the options of a choice",
    );
}

#[test]
fn ranges_in_mixed_units_are_ranked_and_compared_by_their_logarithms() {
    let folder = Folder::with("t.csv", RANGES);
    let number = &folder.json("score t.csv --group-by unit")["number"];
    let ann = &number["forecasters"][0];
    assert_near(&ann["interval_score"], (10.0 + 300.0 + 10.0 * 400.0) / 2.0);
    assert_near(&ann["log_interval_score"], 13.0 * 2f64.ln() / 2.0);
    assert_eq!((&number["overall"]["above"], &number["overall"]["below"]), (&1.into(), &1.into()));
    assert_eq!(number["groups"].as_array().unwrap().len(), 2);
    assert_says(folder.ok("score t.csv"), "bob has the best log interval score");
    let compared = folder.json("compare ann bob t.csv");
    assert_eq!(compared["measure"], "log-interval-score");
    assert_near(&compared["score_a"], 13.0 * 2f64.ln() / 2.0);
}

#[test]
fn amounts_are_read_however_their_thousands_are_marked() {
    let rows = [
        "1000.5;2000.5;2500.5",
        "1,000.5;2,000.5;2,500.5",
        "1.000,5;2.000,5;2.500,5",
        "1 000,5;2 000,5;2 500,5",
        "€1.000,50;€2.000,50;€2.500,50",
    ];
    for row in rows {
        let report = score(&format!("low;high;actual\n{row}\n"), "--level 80%");
        assert_near(&report["number"]["overall"]["interval_score"], 1000.0 + 10.0 * 500.0);
    }
    let unclear = refusal("low;high;actual\n1,5;2,5;3,5\n1,5;2.000;3,5\n1,5;2,5;3,5\n", "");
    assert_says(unclear.to_string(), "2.000");
}

#[test]
fn a_row_of_totals_is_counted_out_but_a_question_called_total_is_scored() {
    let table = "question,low,high,actual\na,10,20,15\nb,20,40,45\n";
    let summed = score(&format!("{table}Total,30,60,60\nAverage,15,30,30\n"), "");
    assert_eq!(summed["number"]["overall"]["n"], 2);
    assert_eq!(summed["skipped"], 2);
    assert_eq!(score(&format!("{table}Total,35,55,60\n"), "")["number"]["overall"]["n"], 3);

    let folder = Folder::with("t.csv", format!("{table}Total,30,60,60\n"));
    assert_says(folder.run("score t.csv --table questions").err, "of totals or averages");
}

#[test]
fn a_level_is_a_value_or_a_column_and_bounds_must_be_in_order() {
    let table = "a,b,c,y\n1,3,50,4\n";
    for level in ["50%", "0.5", "c"] {
        let report = score(table, &format!("--low a --high b --outcome y --level {level}"));
        assert_near(&report["number"]["overall"]["interval_score"], 2.0 + 4.0);
    }
    assert_says(refusal(table, "--low b --high a --outcome y"), "above the high bound");
}

#[test]
fn ranges_of_different_levels_get_no_verdict() {
    let table = "forecaster,question,low,high,level,actual\nann,a,1,3,0.5,2\nbob,a,0,9,0.9,2\n";
    let compared = Folder::with("t.csv", table).json("compare ann bob t.csv");
    assert_eq!(
        (&compared["difference_interval"], &compared["better"]),
        (&Value::Null, &Value::Null)
    );
}

#[test]
fn quantiles_give_the_weighted_interval_score_and_its_parts() {
    let folder = Folder::with("t.csv", QUANTILES);
    let oak = &folder.json("score t.csv")["quantile"]["forecasters"][1];
    assert_near(&oak["wis"], 2.0 * (0.25 * 5.0 + 0.5 * 3.0 + 0.75) / 3.0);
    assert_near(&oak["dispersion"], 0.25 * 4.0 / 1.5);
    assert_near(&oak["underprediction"], (1.0 + 0.5 * 3.0) / 1.5);
    assert_near(&oak["ae_median"], 3.0);
    assert_eq!(
        (&oak["coverage"][0]["level"], &oak["coverage"][0]["rate"]),
        (&0.5.into(), &0.0.into())
    );
    assert_near(
        &folder.json("compare pooled oak t.csv")["score_a"],
        2.0 * (0.25 * 3.5 + 0.5 + 0.25 * 0.5) / 3.0,
    );
    assert_eq!(folder.run("score t.csv --require 'wis<=1'").status, Some(1));
}

#[test]
fn a_hubs_task_columns_together_are_the_question_and_its_other_rows_are_counted() {
    let mut table =
        "model_id,location,horizon,output_type,output_type_id,value,observation\n".to_owned();
    for horizon in [1, 2] {
        table += &format!("m,US,{horizon},mean,NA,5,6\n");
        for (level, value) in [(0.1, 1), (0.5, 5), (0.9, 9)] {
            table += &format!("m,US,{horizon},quantile,{level},{value},6\n");
        }
    }
    let report = score(&table, "");
    assert_eq!(
        (&report["quantile"]["overall"]["questions"], &report["skipped"]),
        (&2.into(), &2.into())
    );
}

#[test]
fn quantiles_that_cross_or_repeat_are_refused() {
    assert_says(refusal(&QUANTILES.replace("0.5,10", "0.5,7"), ""), "line 3: the quantiles cross");
    assert_says(refusal(&QUANTILES.replace("0.5,10", "0.25,10"), ""), "comes twice");
}

#[test]
fn each_kind_has_its_chart_and_its_tables() {
    for (table, title) in [
        (COLUMNS, "Reliability chart"),
        (RANGES, "Where the answers fell"),
        (QUANTILES, "Coverage chart"),
    ] {
        let folder = Folder::with("t.csv", table);
        folder.ok("score t.csv --svg t.svg --html t.html");
        assert_says(folder.read("t.svg"), title);
        assert_says(folder.read("t.html"), title);
        assert_says(folder.ok("score t.csv --table forecasters"), "forecaster,n,questions,");
        assert_says(folder.ok("score t.csv --table questions"), "question,n,outcome,");
    }
}
