//! `recalibrate`, and applying its correction to new forecasts.

use crate::folder::{Folder, LEDGER, assert_says};

/// Ann says 99% and 1% of things that happen three times in four, and Bob says so of them.
fn with_record() -> Folder {
    let mut table = "forecaster,question,probability,outcome\n".to_owned();
    for number in 0..80 {
        let leans_yes = number % 2 == 0;
        let happened = u8::from(leans_yes == (number % 8 < 6));
        let [ann, bob] = if leans_yes { [0.99, 0.75] } else { [0.01, 0.25] };
        table += &format!("ann,q{number},{ann},{happened}\nbob,q{number},{bob},{happened}\n");
    }
    Folder::with("t.csv", table)
}

/// The last cell of each row under the header.
fn added(folder: &Folder) -> Vec<String> {
    folder
        .read("out.csv")
        .lines()
        .skip(1)
        .map(|line| line.rsplit(',').next().unwrap().to_owned())
        .collect()
}

const APPLY: &str = "recalibrate t.csv --apply new.csv --out out.csv";

#[test]
fn the_first_lines_say_who_should_change_and_how() {
    let text = with_record().ok("recalibrate t.csv");
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[1], "Yes, by more than luck, for ann. Anyone else should change nothing.");
    assert_says(lines[2], "ann: when you say 99%, say 76%");
    assert_says(with_record().ok("recalibrate t.csv --who bob"), "Change nothing.");
}

#[test]
fn advice_keeps_to_the_range_of_the_record() {
    let mut table = "probability,outcome\n".to_owned();
    for number in 0..2000 {
        let said = [0.005, 0.05, 0.1, 0.2][number % 4];
        table += &format!("{said},{}\n", u8::from(number % 100 == 99));
    }
    let folder = Folder::with("t.csv", table);
    let text = folder.ok("recalibrate t.csv --svg c.svg");
    let (_, advice) = text.split_once("What to say instead").unwrap();
    let said: Vec<_> = advice.lines().filter_map(|line| line.split_whitespace().next()).collect();
    assert_eq!(said[..5], ["said", "1%", "5%", "10%", "logit"]);
    assert_says(folder.read("c.svg"), "logarithmic");
}

#[test]
fn only_those_who_gained_are_corrected_unless_it_is_forced() {
    let folder = with_record();
    folder.write(
        "new.csv",
        "forecaster,question,probability\nAnn,=x,0.99\nbob,x,0.60\nann,y,1\nann,z,\ncy,x,0.9\n",
    );
    let ran = folder.run(APPLY);
    assert_says(ran.err, "no correction was fitted for \"cy\"");
    let fit = &folder.json("recalibrate t.csv")["forecasters"][0];
    let log_odds = fit["intercept"].as_f64().unwrap() + fit["slope"].as_f64().unwrap() * 99f64.ln();
    let cells = added(&folder);
    assert!((cells[0].parse::<f64>().unwrap() - 1.0 / (1.0 + (-log_odds).exp())).abs() < 1e-14);
    assert_eq!(cells[1..], ["0.60", "1", "", "0.9"]);
    assert_says(folder.read("out.csv"), "forecaster,question,probability,recalibrated\nAnn,'=x,");

    folder.write("t.csv", folder.read("t.csv").replace(",0.75,", ",0.7,"));
    folder.ok(&format!("{APPLY} --force"));
    assert_ne!(added(&folder)[1], "0.60");
}

#[test]
fn a_correction_is_written_as_the_forecast_was() {
    let folder = with_record();
    folder.write("new.csv", "forecaster,probability\nann,99%\n");
    folder.ok(APPLY);
    assert!(added(&folder)[0].starts_with("75.") && added(&folder)[0].ends_with('%'));

    folder.write("t.csv", folder.read("t.csv").replace(",0.0", ",").replace(",0.", ","));
    folder.write("new.csv", "forecaster,probability\nann,0.9\n");
    assert_says(folder.refused(APPLY, 1), "look like fractions");
}

#[test]
fn forecasts_that_name_no_one_need_one_forecaster() {
    let folder = with_record();
    folder.write("new.csv", "id,probability\nx,0.99\n");
    assert_says(folder.refused(APPLY, 1), "--who");
    folder.ok(&format!("{APPLY} --who ann"));
    assert!(added(&folder)[0].starts_with("0.75"));
}

#[test]
fn a_choice_is_corrected_in_every_column_and_still_adds_up() {
    let rows = (0..90).map(|row| format!("{},0.98,0.01,0.01\n", [0, 0, 0, 0, 1, 2][row % 6]));
    let folder =
        Folder::with("t.csv", format!("label,prob_0,prob_1,prob_2\n{}", rows.collect::<String>()));
    folder.write("new.csv", "prob_0,prob_1,prob_2\n0.01,0.98,0.01\n");
    assert_says(folder.ok(APPLY), "When you give your likeliest option 98%, say 67%");
    let table = folder.read("out.csv");
    assert_says(&table, "recalibrated_prob_0,recalibrated_prob_1,recalibrated_prob_2\n");
    let chances: Vec<f64> = table
        .lines()
        .nth(1)
        .unwrap()
        .split(',')
        .skip(3)
        .map(|cell| cell.parse().unwrap())
        .collect();
    assert!((chances.iter().sum::<f64>() - 1.0).abs() < 1e-12 && (0.6..0.7).contains(&chances[1]));
}

#[test]
fn nothing_but_an_earlier_result_is_written_over() {
    let folder = with_record();
    folder.ok("init");
    folder.write("new.csv", "forecaster,probability\nann,0.99\n");
    folder.write("notes.txt", "mine\n");
    for name in [LEDGER, "t.csv", "./new.csv", "notes.txt"] {
        let before = folder.read(name);
        folder.refused(&format!("recalibrate t.csv --apply new.csv --out {name}"), 1);
        assert_eq!(folder.read(name), before);
    }
    folder.ok(APPLY);
    folder.ok(APPLY);
    assert_says(
        folder.refused("recalibrate t.csv --apply out.csv --out again.csv", 1),
        "already has a column",
    );
}
