//! Tables whose arithmetic is easy, and whose meaning is easy to mistake.

use serde_json::Value;

use crate::folder::{Folder, assert_near, assert_says};

fn table(header: &str, rows: usize, row: impl Fn(usize) -> String) -> Folder {
    let rows: Vec<_> = (0..rows).map(row).collect();
    Folder::with("t.csv", format!("{header}\n{}\n", rows.join("\n")))
}

/// Numbers from 0 to 99 that follow no pattern, and are the same in every run.
fn scattered(place: usize) -> usize {
    let mixed = (place as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ (mixed >> 31)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as usize % 100
}

#[track_caller]
fn assert_quiet(report: &Value) {
    assert_eq!(report["warnings"], Value::Array(Vec::new()));
}

#[test]
fn the_ranked_score_says_its_order_and_asks_about_one_that_cannot_be() {
    let rows =
        "question,option,p,outcome\nq,low,0.6,medium\nq,high,0.1,medium\nq,medium,0.3,medium\n";
    let folder = Folder::with("t.csv", rows);
    let asked = folder.refused("score t.csv --ordered", 1);
    assert_eq!(asked["suggestions"][0]["arguments"][1], "low,medium,high");
    let report = folder.json("score t.csv --order Low,medium,high --group-by question");
    assert_near(&report["choice"]["overall"]["rps"], 0.6 * 0.6 + 0.1 * 0.1);
    assert_near(&report["choice"]["groups"][0]["rps"], 0.37);
    assert_says(&report["cautions"], "in this order: low, medium, high");
    assert_says(&folder.refused("score t.csv --order low,high", 1)["message"], "medium");

    folder.write("t.csv", rows.replace("low", "ash").replace("high", "oak"));
    assert_says(&folder.json("score t.csv --ordered")["cautions"], "order: ash, oak, medium");
}

#[test]
fn the_rows_of_a_choice_need_not_be_neighbours() {
    let chances = [("x", 0.6, 0.2), ("y", 0.1, 0.5), ("z", 0.3, 0.3)];
    for header in ["place,model,observed,predicted_label,predicted", "place,model,outcome,option,p"]
    {
        let folder = table(header, 3, |row| {
            let (label, first, second) = chances[row];
            format!("DE,a,x,{label},{first}\nDE,b,x,{label},{second}")
        });
        let scores = &folder.json("score t.csv")["choice"]["forecasters"];
        assert_near(&scores[0]["brier"], (0.16 + 0.01 + 0.09) / 2.0);
    }
}

#[test]
fn a_forecasts_own_id_and_time_are_no_part_of_its_question() {
    for question in ["ifp_id", "problem"] {
        let rows = format!(
            "{question},user_id,forecast_id,answer_option,value,timestamp,outcome\n\
            q,ann,1,a,0.1,2011-09-01,a\nq,ann,1,b,0.9,2011-09-01,a\n\
            q,ann,2,a,0.9,2011-09-05,a\nq,ann,2,b,0.1,2011-09-05,a\n\
            q,bob,3,a,0.7,2011-09-02,a\nq,bob,3,b,0.3,2011-09-02,a\n"
        );
        let scores = &Folder::with("t.csv", rows).json("score t.csv --use final")["choice"];
        assert_eq!(scores["overall"]["questions"], 1);
        assert_near(&scores["forecasters"][0]["brier"], 0.01);
    }
}

#[test]
fn weights_never_come_from_a_question_of_the_same_cluster() {
    // Each coin is asked about eight times, and every forecaster guesses once at random.
    let folder = table("series,question,forecaster,p,outcome", 40 * 8 * 30, |row| {
        let (coin, who) = (row / 240, row % 30);
        let guess = 1 + scattered(coin * 30 + who) * 98 / 100;
        format!("s{coin},q{},f{who},{guess}%,{}", row / 30, scattered(5000 + coin) % 2)
    });
    let weighted = |flags| folder.json(&format!("backtest t.csv {flags}"))["methods"][5].take();
    assert!(weighted("")["brier"].as_f64() < Some(0.24), "without clusters the answer leaks");
    assert!(weighted("--cluster series")["brier"].as_f64() > Some(0.25));
    assert_says(folder.ok("backtest t.csv"), "There are no times");
}

#[test]
fn a_back_test_can_pool_the_first_forecasts() {
    let folder = table("question,forecaster,p,outcome", 6, |row| {
        format!("q,f{},{},1", row % 3, if row < 3 { 0.6 } else { 0.9 })
    });
    assert_near(&folder.json("backtest t.csv --use first")["average_member"], 0.16);
    assert_near(&folder.json("backtest t.csv")["average_member"], 0.01);
    assert_eq!(folder.refused("backtest t.csv --use all", 1)["code"], "bad-value");
}

#[test]
fn one_belief_given_as_fewer_quantiles_is_not_named_the_better() {
    let folder = table("question,model,quantile,value,observed", 40, |question| {
        let five = [(0.05, 2), (0.25, 8), (0.5, 10), (0.75, 12), (0.95, 18)];
        let mut rows = vec![format!("q{question},five,NA,NA,11")];
        for (place, (level, value)) in five.into_iter().enumerate() {
            rows.push(format!("q{question},five,{level},{value},11"));
            if place % 2 == 0 {
                rows.push(format!("q{question},three,{level},{value},11"));
            }
        }
        rows.join("\n")
    });
    let compared = folder.json("compare five three t.csv");
    assert_eq!((&compared["n"], &compared["better"]), (&40.into(), &Value::Null));
    assert_says(&compared["verdict"], "there is no verdict");
}

#[test]
fn a_ranking_says_when_its_order_may_mislead() {
    let uneven = "forecaster,question,p,outcome\nann,a,0.9,1\nann,b,0.9,1\nbob,a,0.8,1\n";
    let folder = Folder::with("t.csv", uneven);
    for flags in ["--only log", "--only brier --use final"] {
        assert_says(&folder.json(&format!("score t.csv {flags}"))["cautions"], "easier questions");
    }
    assert_says(&folder.json("score t.csv --question none")["cautions"], "No column names the");
    assert_says(&folder.json("score t.csv --cluster outcome")["cautions"], "only 1 cluster");
    assert_says(folder.ok("score t.csv --require brier<=0.1"), "by all the forecasters together");

    let header = "forecaster,question,low,high,actual\n";
    let apart = "ann,small,1,2,1\nbob,large,1000,9000,2000\n";
    folder.write("t.csv", format!("{header}{apart}"));
    assert_says(folder.ok("score t.csv"), "No two forecasters are known to share a question");
    folder.write("t.csv", format!("{header}{apart}bob,small,1,3,1\n"));
    assert_says(&folder.json("score t.csv")["cautions"], "far larger scale");
}

#[test]
fn a_model_that_knows_it_is_wrong_is_shown_to_be_wrong() {
    let folder = table("question,model,confidence,correct", 50, |row| {
        let good = u8::from(row % 5 > 0);
        format!("q{row},good,0.8,{good}\nq{row},useless,0.02,{}", u8::from(row == 0))
    });
    for line in ["score t.csv", "compare good useless t.csv"] {
        assert_says(&folder.json(line)["cautions"], "from 80% for good to 2% for useless");
    }
}

#[test]
fn clipping_that_flattens_rare_events_is_said() {
    let folder =
        table("a,b,y", 20, |row| format!("{},0.005,0", if row == 0 { 0.0 } else { 0.001 }));
    let compared = folder.json("compare a b t.csv --wide --outcome y --measure log");
    assert_says(&compared["cautions"], "changed 40 forecasts");
}

#[test]
fn classes_under_the_wrong_labels_draw_a_caution() {
    let chances = ["0.8,0.1,0.1", "0.1,0.8,0.1", "0.1,0.1,0.8"];
    let cautions = |shift: usize| {
        let row = |row: usize| format!("{},{}", chances[row % 3], (row + shift) % 3);
        let flags = "--option 0=a --option 1=b --option 2=c";
        table("a,b,c,label", 60, row).json(&format!("score t.csv {flags}"))["cautions"].to_string()
    };
    assert_says(cautions(1), "less often than a random guess");
    assert_eq!(cautions(0), "[]");
}

#[test]
fn doubtful_columns_draw_a_warning_until_a_flag_settles_them() {
    let outcome = |row: usize| u8::from(scattered(row) < 60);
    let customers =
        table("user_id,y_prob,y_true", 200, |row| format!("u{},0.6,{}", row / 2, outcome(row)));
    let survey = table("question,respondent,p,y", 30, |row| {
        format!("q{},r{},0.6,{}", row / 5, row % 5, outcome(row / 5))
    });
    let mixed = Folder::with("t.csv", "confidence,y\n90,1\n80,1\n0.9,1\n30,0\n");
    let ratings = Folder::with("t.csv", "likelihood,y\n1,0\n2,0\n4,0\n5,1\n");
    for (folder, warning, flags) in [
        (&customers, "was taken as the forecaster", "--forecaster none"),
        (&survey, "tells those of each question apart", "--forecaster respondent"),
        (&mixed, "0.9 is read as 0.9%", "--scale percent"),
        (&ratings, "looks like ratings", "--scale percent"),
    ] {
        assert_says(&folder.json("score t.csv")["warnings"], warning);
        assert_quiet(&folder.json(&format!("score t.csv {flags}")));
    }
}

#[test]
fn a_condition_that_cannot_mean_what_it_says_is_not_passed_over() {
    let folder = Folder::with("t.csv", "country,n,p,y\nUS,5,0.6,1\nDE,7,0.3,0\n");
    assert_eq!(folder.refused("score t.csv --where n>=5", 1)["code"], "bad-value");
    for flags in ["", "--only brier"] {
        let report = folder.json(&format!("score t.csv --where country!=USA {flags}"));
        assert_says(&report["warnings"], "no row was left out");
    }
    assert_quiet(&folder.json("score t.csv --where country!=US"));
    assert_says(folder.ok("score t.csv --group-by country --table groups"), "\nDE,1,");
    assert_says(&folder.refused("score t.csv --svg figure.pdf", 1)["hint"], ".svg");
}

#[test]
fn one_correction_serves_every_new_row_and_owns_up_to_those_it_cannot_move() {
    let folder = table("user_id,p,y", 400, |row| format!("u{row},0.99,{}", scattered(row) % 2));
    folder.write("new.csv", "user_id,p\nu1,0.99\nstranger,0.99\nu2,1\n");
    let report = folder.json("recalibrate t.csv --forecaster none --apply new.csv --out out.csv");
    assert_eq!(report["applied"]["changed"], 2);
    assert_says(&report["warnings"], "no correction moves the 1 forecast of 0 or 1");

    let certain = table("p,y", 40, |row| format!("1,{}", row % 2));
    assert_says(certain.ok("recalibrate t.csv"), "Nothing could be tested");
}

#[test]
fn an_option_that_was_ruled_out_does_not_keep_the_rest_from_being_corrected() {
    let folder = table("prob_0,prob_1,prob_2,label", 200, |_| "0.6,0.4,0,0".to_owned());
    folder.write("new.csv", "prob_0,prob_1,prob_2\n0.6,0.4,0\n");
    let report = folder.json("recalibrate t.csv --apply new.csv --out out.csv");
    let slope = report["forecasters"][0]["slope"].as_f64().unwrap();
    let copy = folder.read("out.csv");
    let cells: Vec<f64> =
        copy.lines().nth(1).unwrap().split(',').map(|cell| cell.parse().unwrap()).collect();
    assert!(slope > 2.0);
    assert_near(&cells[3].into(), 1.0 / (1.0 + (0.4f64 / 0.6).powf(slope)));
    assert_eq!(cells[5], 0.0);
}

#[test]
fn rows_in_order_of_their_outcomes_spoil_the_forward_test() {
    let row = |row: usize, outcome: usize| format!("0.{},{outcome}", 1 + row % 9);
    let sorted = table("p,y", 40, |place| row(place, place / 20));
    assert_says(&sorted.json("recalibrate t.csv")["warnings"], "in order of their outcomes");
    assert_quiet(&table("p,y", 40, |place| row(place, place % 2)).json("recalibrate t.csv"));
}
