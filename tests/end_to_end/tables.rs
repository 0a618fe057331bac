//! Scoring, comparing and pooling tables, and their charts.

use std::fs::File;

use serde_json::json;

use crate::folder::*;

/// Three forecasters on forty questions. `sharp` knows most, and `blunt` nothing.
fn panel() -> Folder {
    let row = |i: u32| {
        let outcome = i % 3 % 2;
        let lean = if i.is_multiple_of(7) { 1 - i % 3 % 2 } else { i % 3 % 2 };
        let chances = [
            ("sharp", 15 + 70 * lean + i % 5),
            ("mild", 35 + 30 * lean + i % 4),
            ("blunt", 10 + i * 37 % 80),
        ];
        chances
            .map(|(who, percent)| format!("{who},q{i},{percent}%,{outcome},s{}\n", i / 10))
            .concat()
    };
    Folder::with(
        "t.csv",
        format!("who,question,chance,result,season\n{}", (0..40).map(row).collect::<String>()),
    )
}

#[test]
fn a_table_is_scored_from_a_file_or_a_pipe_and_says_what_it_read() {
    let folder = panel();
    let score = folder.json("score t.csv --group-by season");
    assert_eq!(score["columns"]["probability"], json!(["chance"]));
    assert_eq!(
        [&score["use"], &score["forecasters"][0]["name"], &score["groups"][3]["name"]],
        ["all", "sharp", "s3"]
    );
    let piped = Ran::to_the_end(
        folder
            .command("score - --only brier --group-by season --json")
            .stdin(File::open(folder.path("t.csv")).unwrap()),
    );
    let quick: serde_json::Value = serde_json::from_str(&piped.out).unwrap();
    assert_near(&quick["groups"][3]["brier"], score["groups"][3]["brier"].as_f64().unwrap());
    let width =
        |score: &serde_json::Value| score["overall"]["brier_interval"]["high"].as_f64().unwrap();
    assert!(width(&folder.json("score t.csv --cluster season")) > width(&score));
}

#[test]
fn a_comparison_and_a_backtest_agree_with_numpy() {
    let folder = panel();
    let compared = folder.json("compare sharp blunt t.csv");
    assert_eq!((&compared["n"], &compared["better"]), (&json!(40), &json!("sharp")));
    assert_near(&compared["high"], -0.042494221);
    let backtest = folder.json("backtest t.csv");
    assert_near(&backtest["methods"][0]["brier"], 0.157129295);
    assert_near(&backtest["methods"][5]["brier"], 0.137341783);
    assert_says(folder.refused("compare sharp nobody t.csv", 1), "blunt");
}

#[test]
fn a_pool_can_lean_on_the_better_track_record() {
    let folder = panel();
    folder.ok("init");
    folder.ok("import t.csv");
    folder.ok(ASK);
    folder.ok("forecast ship 80% --why w --as sharp");
    folder.ok("forecast ship 20% --why w --as blunt");
    assert_near(&folder.json("combine --question ship")["probability"], 0.5);
    assert_near(
        &folder.json("combine --question ship --method weighted")["probability"],
        0.766685825,
    );
}

#[test]
fn time_weights_in_a_table_run_to_its_resolution_column() {
    let folder = Folder::with(
        "t.csv",
        "question,date,p,y,resolved\na,2026-01-09,0.9,1,2026-01-10\na,2026-01-01,0.6,1,2026-01-10\n",
    );
    assert_near(&folder.json("score t.csv --use time-weighted")["overall"]["brier"], 0.13);
    assert_near(&folder.json("score t.csv --use first")["overall"]["brier"], 0.16);
}

#[test]
fn reports_stand_alone_and_show_markup_as_text() {
    let folder = panel();
    folder.write("t.csv", folder.read("t.csv").replace("sharp", "<script>x</script>"));
    folder.write(LEDGER, QUARTER.replace("(likely)", "(<script>)"));
    folder.ok("score t.csv --svg c.svg --html s.html");
    folder.ok("review --html r.html");
    assert_eq!(folder.read("c.svg").matches("<polyline").count(), 3);
    for text in ["c.svg", "s.html", "r.html"]
        .map(|name| folder.read(name).replace("http://www.w3.org/2000/svg", ""))
    {
        assert!(
            text.contains("&#60;script")
                && !["<script", "http:", "https:", "src="]
                    .iter()
                    .any(|outside| text.contains(outside))
        );
    }
    assert_says(folder.refused("score t.csv --html PREDICTIONS.md", 1), "not an HTML page");
}
