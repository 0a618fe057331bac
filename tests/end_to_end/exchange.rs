//! Importing other tools' files, and the round trip through an export.

use serde_json::{Value, json};

use crate::folder::*;

const FATEBOOK: &str = include_str!("../fixtures/imports/fatebook.csv");

fn fixtures(names: &str) -> String {
    let path = |name| {
        shlex::try_quote(&format!("{}/tests/fixtures/imports/{name}", env!("CARGO_MANIFEST_DIR")))
            .unwrap()
            .into_owned()
    };
    names.split(' ').map(path).collect::<Vec<_>>().join(" ")
}

fn counts(folder: &Folder) -> [u64; 4] {
    let check = folder.json("check");
    ["open", "resolved", "void", "forecasts"].map(|key| check[key].as_u64().unwrap())
}

fn started() -> Folder {
    let folder = Folder::new();
    folder.ok("init");
    folder
}

#[test]
fn each_source_is_added_once_and_scores_the_same_unimported() {
    for (names, want) in [
        ("fatebook.csv", [1, 4, 1, 7]),
        ("predictionbook.json", [1, 2, 1, 6]),
        ("metaculus/forecast_data.csv metaculus/question_data.csv", [1, 1, 1, 4]),
        ("metaculus.zip", [1, 1, 1, 4]),
        ("typed-list.md", [5, 0, 0, 5]),
    ] {
        let folder = started();
        let files = fixtures(names);
        assert_eq!(
            folder.json(&format!("import {files} --dry-run"))["forecasts"],
            want[3],
            "{names}"
        );
        assert_eq!(counts(&folder), [0; 4]);
        folder.ok(&format!("import {files}"));
        let text = folder.read(LEDGER);
        Ran::to_the_end(
            folder.command(&format!("import {files}")).env("CALIBRANT_NOW", "2026-12-09T00:00:00Z"),
        );
        assert_eq!((counts(&folder), folder.read(LEDGER)), (want, text), "{names}");
        assert_eq!(
            folder.json("score")["overall"]["brier"],
            folder.json(&format!("score {files}"))["overall"]["brier"],
            "{names}"
        );
    }
}

#[test]
fn a_source_saved_another_way_imports_the_same() {
    let imported = |text: &str, others: &str| {
        let folder = started();
        folder.write("source", text);
        folder.ok(&format!("import source {others}"));
        folder.read(LEDGER)
    };
    let list = include_str!("../fixtures/imports/typed-list.md");
    let forecasts = include_str!("../fixtures/imports/metaculus/forecast_data.csv");
    let questions = fixtures("metaculus/question_data.csv");
    let table = "question,forecaster,p\nIs the café open?,Ann,0.2\nIs the café open?,Ann,0.4\n";
    for (clean, other, others) in [
        (list, list.replace('\n', "\r"), ""),
        (FATEBOOK, format!("```\n{FATEBOOK}\n```\n"), ""),
        (FATEBOOK, FATEBOOK.replacen("I finish", "I\u{a0}finish", 1).replacen("Sam", "SAM", 1), ""),
        (forecasts, forecasts.replace("\n1,", "\n1.0,"), &questions),
        (table, table.replace("é open?,Ann,0.4", "e\u{301} open?,ann,0.4"), ""),
    ] {
        assert_ne!(other, clean);
        assert_eq!(imported(&other, others), imported(clean, others));
    }
}

#[test]
fn a_later_export_tops_up_and_closes_questions() {
    let folder = started();
    folder.ok(&format!("import {}", fixtures("fatebook.csv")));
    folder.ok("edit will-we-move --title 'Moved?'");
    let old = FATEBOOK.lines().find(|line| line.contains("move house")).unwrap();
    let closed = old.replace("00:00:0,,", "00:00:0,YES,2026-01-01 00:00:0");
    folder.write(
        "later.csv",
        FATEBOOK
            .replace(old, &format!("{closed}\n{}", closed.replace("0.15,2025-05", "1,2025-06"))),
    );
    let imported = folder.json("import later.csv");
    assert_eq!(
        ["questions", "forecasts", "closed", "already_there"].map(|key| imported[key].clone()),
        [0, 1, 1, 7]
    );
    assert_says(folder.read(LEDGER), "- 2025-06-01 12:00 · human:sam · 100%\n");
}

#[test]
fn fatebook_options_make_one_question_only_if_they_exclude_each_other() {
    for (from, to, want) in [
        ("", "", json!(["Coast", "Hills"])),
        ("\"Sam\",0.3,", "\"Sam\",0.2,", json!(["Coast", "Hills", "None of these"])),
        ("\"Sam\",0.3,", "\"Sam\",0.8,", Value::Null),
        ("\"NO\",2025-07-20", "\"YES\",2025-07-20", Value::Null),
    ] {
        let folder = started();
        folder.write("f.csv", FATEBOOK.replace(from, to));
        folder.ok("import f.csv");
        let found = folder.json("list --text July");
        assert_eq!(
            (&found["questions"][0]["options"], &found["total"]),
            (&want, &json!(1 + u8::from(want.is_null())))
        );
    }
}

#[test]
fn questions_asked_in_one_second_stay_apart_and_a_lone_update_invents_nothing() {
    let folder = started();
    let header = FATEBOOK.lines().next().unwrap();
    let row = |word| FATEBOOK.lines().find(|line| line.contains(word)).unwrap();
    let coast = row("Coast").replace("0.7,2025-05-02", "0.9,2025-05-09");
    folder.write("a.csv", format!("{FATEBOOK}\n{coast}"));
    folder.write(
        "b.csv",
        format!(
            "{header}\n{}",
            row("move house").replace("move house", "stay").replace("0.15", "0.85")
        ),
    );
    assert_eq!(folder.json("import a.csv b.csv")["questions"], 8);
    assert_eq!(
        folder.json("list --text Hills")["questions"][0]["title"],
        "Where will we go in July? (Hills)"
    );
    assert!(!folder.read(LEDGER).contains("10%"));
}

#[test]
fn a_spreadsheet_brings_its_dates_tags_and_base_rates_and_nothing_is_invented() {
    let folder = started();
    folder.write("s.csv", "Question;Date;Due;Chance;Base rate;Outcome;Tags;Notes\nRain?;13.01.2026;01.02.2026;62,5;30%;yes;a, b;wet\nRain?;14.01.2026;01.02.2026;100;;;;\n");
    folder.ok("import s.csv --as human:kit");
    let shown = folder.json("show rain");
    let fields = ["resolve_by", "base_rate", "tags", "notes", "outcome", "resolves", "source"]
        .map(|key| shown[key].clone());
    assert_eq!(json!(fields), json!(["2026-02-01", 0.3, ["a", "b"], ["wet"], "yes", null, null]));
    assert_says(folder.read(LEDGER), "- 2026-01-13 00:00 · human:kit · 62.5%\n");
}

#[test]
fn an_export_comes_back_whole_and_holds_no_formula() {
    let old = Folder::with(LEDGER, include_str!("../fixtures/ledgers/agent-6.md"));
    for line in [
        "add '=1+1' --id sum --resolves \"'@x\" --by friday --tag +a --base-rate 1/3 --class '-b, \"c\"' -p 60% --word likely",
        "forecast sum 70% --why '=HYPERLINK(\"x\")' --data-at 08:30 --base-rate 20%",
        "trigger sum 20% late",
        "fire sum",
        "retract sum --why slip",
        "resolve sum yes --source log --early --at today",
        "add Which? --resolves r --by friday --option a --option 'b, c' -p '60|40'",
        "add Delay? --resolves r --by friday --unit days --level 90% -p '-5 to 5 (best 0)'",
        "resolve delay -3 --source log --early",
        "add Empty? --resolves r --by friday",
    ] {
        old.ok(line);
    }
    let csv = old.ok("export");
    let mut cells = csv::Reader::from_reader(csv.as_bytes())
        .into_records()
        .flat_map(|row| row.unwrap().iter().map(String::from).collect::<Vec<_>>());
    assert!(!cells.any(|cell| cell.starts_with(['=', '+', '-', '@'])));
    for format in ["csv", "json"] {
        let new = started();
        new.write("export", old.ok(&format!("export --format {format}")));
        new.ok("import export");
        assert_eq!(new.json("export"), old.json("export"), "{format}");
        assert_eq!(
            old.json(&format!(
                "import {} --dry-run",
                shlex::try_quote(new.path("export").to_str().unwrap()).unwrap()
            ))["forecasts"],
            0
        );
    }
    let newer = started();
    newer.write("e.json", r#"{"calibrant_export": 3}"#);
    assert_eq!(newer.refused("import e.json", 1)["code"], "newer-format");
}
