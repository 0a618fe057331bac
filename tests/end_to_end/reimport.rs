//! What is particular to each tool's export, and importing one again after it has grown.

use serde_json::{Value, json};

use crate::folder::*;

const FATEBOOK: &str = include_str!("../fixtures/imports/fatebook.csv");
const QUESTIONS: &str = "Question ID,Question Title,Label,Question Type,MC Options (All),Scheduled Close Time,Resolution,Resolution Known Time\n";
const FORECASTS: &str = "Question ID,Forecaster ID,Forecaster Username,Is Bot,Start Time,End Time,Probability Yes,Probability Yes Per Category\n";

/// A Fatebook file of one question, from rows such as `Coast,Sam Lee,0.7,2,YES`, whose number is a
/// day in May.
fn fatebook(rows: &[&str], score: &str) -> String {
    let mut text = format!("{}\n", FATEBOOK.lines().next().unwrap());
    for row in rows {
        let [option, who, chance, day, resolution] = row.split(',').collect::<Vec<_>>()[..] else {
            panic!("{row}")
        };
        let resolved = if resolution.is_empty() { "" } else { "2025-07-20 10:00:0" };
        text += &format!(
            "Where?,{option},{who},{chance},2025-05-0{day} 12:00:7,Sam Lee,2025-05-01 12:00:7,2025-07-31 00:00:0,{resolution},{resolved},{score},,,,false,,\n"
        );
    }
    text
}

fn started() -> Folder {
    let folder = Folder::new();
    folder.ok("init");
    folder
}

fn import(folder: &Folder, text: &str, flags: &str) -> Value {
    folder.write("source.csv", text);
    folder.json(&format!("import source.csv {flags}"))
}

/// The questions without the names that a person may have changed.
fn contents(folder: &Folder) -> Value {
    let mut questions = folder.json("export")["questions"].take();
    for question in questions.as_array_mut().unwrap() {
        question["id"].take();
        question["title"].take();
        let notes = question["notes"].as_array_mut().unwrap();
        notes.retain(|note| !note.to_string().contains("title changed"));
    }
    questions
}

#[test]
fn an_earlier_fatebook_file_and_then_a_later_one_give_what_the_later_gives_alone() {
    let choice = ["Coast,Sam Lee,0.7,2,", "Hills,Sam Lee,0.3,2,"];
    for (early, late) in [
        (
            &[",Sam Lee,0.6,2,"][..],
            &[",Kit,0.2,1,YES", ",Sam Lee,0.6,2,YES", ",Sam Lee,0.9,3,YES"][..],
        ),
        (&choice, &["Coast,Sam Lee,0.7,2,NO", "Hills,Sam Lee,0.3,2,NO"]),
        (&choice, &["Coast,Sam Lee,0.7,2,", "Hills,Sam Lee,0.3,2,", "Coast,Kit,0.5,3,"]),
        (
            &choice,
            &["Coast,Sam Lee,0.7,2,YES", "Hills,Sam Lee,0.3,2,NO", "Coast,Sam Lee,0.9,3,YES"],
        ),
        (
            &choice,
            &[
                "Coast,Sam Lee,0.7,2,",
                "Hills,Sam Lee,0.3,2,",
                "Coast,Kit,0.5,3,",
                "Hills,Kit,0.2,3,",
            ],
        ),
        (&choice[..1], &choice),
    ] {
        let alone = started();
        import(&alone, &fatebook(late, "0.5"), "--me 'Sam Lee'");
        for is_retitled in [false, true] {
            let twice = started();
            import(&twice, &fatebook(early, ""), "");
            if is_retitled {
                let id = twice.json("list")["questions"][0]["id"].take();
                twice.ok(&format!("edit {id} --title 'Where to?'"));
            }
            import(&twice, &fatebook(late, "0.5"), "");
            assert_eq!(contents(&twice), contents(&alone), "{late:?}");
            assert_eq!(
                twice.read(LEDGER).contains("# Where to?"),
                is_retitled && early != &choice[..1],
                "{late:?}"
            );
            assert_eq!(import(&twice, &fatebook(late, "0.5"), "")["forecasts"], 0);
        }
    }
}

#[test]
fn a_question_that_was_added_to_in_the_ledger_is_never_replaced() {
    let choice = ["Coast,Sam,0.7,2,", "Hills,Sam,0.3,2,"];
    let additions: [fn(&Folder); 2] = [
        |folder| drop(folder.ok("forecast where '60|40' --why mine")),
        |folder| folder.write(LEDGER, folder.read(LEDGER) + "\nSome thoughts of my own.\n"),
    ];
    for add in additions {
        let folder = started();
        import(&folder, &fatebook(&choice, ""), "");
        add(&folder);
        let before = folder.read(LEDGER);
        let imported =
            import(&folder, &fatebook(&[choice[0], choice[1], "Coast,Sam,0.9,3,"], ""), "");
        assert_says(&imported["details"], "Kept the ledger's own");
        assert_eq!(folder.read(LEDGER), before);
    }
}

#[test]
fn saying_which_name_is_yours_works_at_once_or_afterwards() {
    let shared = fatebook(&[",Sam Lee,0.6,2,YES", ",Kit,0.2,3,YES"], "0.3");
    let folder = started();
    assert_eq!(import(&folder, &shared, "")["other_names"], json!(["Sam Lee", "Kit"]));
    assert_says(&folder.json("score source.csv --probability x")["warnings"], "not used");
    assert_says(folder.refused("import source.csv --me Sue", 1), "Sam Lee, Kit");
    assert_eq!(import(&folder, &shared, "--me 'sam lee'")["forecasts"], 0);
    assert_near(&folder.json("review")["brier"]["final"], 0.16);
}

#[test]
fn options_that_are_all_no_are_void_unless_fatebook_scored_them() {
    let rows = ["Coast,Sam,0.7,2,NO", "Hills,Sam,0.3,2,NO"];
    for (score, status, warnings) in [("", "void", 1), ("1.58", "resolved", 0)] {
        let folder = started();
        assert_eq!(
            import(&folder, &fatebook(&rows, score), "")["warnings"].as_array().unwrap().len(),
            warnings
        );
        assert_eq!(folder.json("show where")["status"], status);
    }
}

#[test]
fn a_fatebook_file_saved_by_a_spreadsheet_is_the_same_file() {
    let original = fatebook(&[",Sam,0.6,2,"], "");
    let saved = original
        .replace("2025-05-02 12:00:7", "02/05/2025 12:00")
        .replace("2025-05-01 12:00:7", "01/05/2025 12:00")
        .replace("2025-07-31 00:00:0", "01/08/2025 00:00");
    let folder = started();
    import(&folder, &original, "");
    folder.write(
        "saved.csv",
        format!("{saved}{}", saved.lines().last().unwrap().replace("0.6", "high")),
    );
    assert_says(folder.refused("import saved.csv", 1), "--date-order");
    let imported = folder.json("import saved.csv --date-order dmy --skip-invalid");
    assert_eq!(
        ["questions", "forecasts", "already_there", "skipped"].map(|key| imported[key].clone()),
        [0, 0, 1, 1]
    );
}

#[test]
fn a_metaculus_withdrawal_pauses_the_clock_and_leaves_no_final_forecast() {
    let folder = started();
    folder.write("q.csv", format!("{QUESTIONS}1,Repainted?,,binary,,2026-01-11,yes,2026-01-11\n"));
    let lines = "1,7,ida,False,2026-01-01,2026-01-02,0.1,\n1,7,ida,False,2026-01-10,2026-01-11,0.9,\n1,8,bo,True,2026-01-01,2026-01-03,0.2,\n";
    folder.write("f.csv", format!("{FORECASTS}{lines}"));
    folder.ok("import q.csv f.csv --me ida");
    folder.ok("rename agent:bo agent:bee");
    for source in ["q.csv f.csv", ""] {
        let weighted = folder.json(&format!("score {source} --use time-weighted"));
        assert_near(&weighted["forecasters"][0]["brier"], 0.41);
        assert_near(&weighted["forecasters"][0]["coverage"], 0.2);
        assert_near(&weighted["forecasters"][1]["brier"], 0.64);
    }
    let last = folder.json("score");
    assert_eq!(
        (&last["overall"]["n"], &last["skipped_reasons"][0]["reason"]),
        (&json!(1), &json!("withdrawn"))
    );
    assert_eq!(folder.json("show repainted")["resolve_by"], Value::Null);
}

#[test]
fn a_metaculus_choice_and_an_anonymised_download_are_read() {
    let question =
        "1,Who?,2026,multiple_choice,\"['A, B', \"\"O'Neil\"\"]\",2026-03-01,O'Neil,2026-03-02\n";
    let folder = Folder::with("q.csv", format!("{QUESTIONS}{question}"));
    let header = FORECASTS.replace("Forecaster ID,Forecaster Username", "Forecaster (Anonymized)");
    let line = |who: &str| format!("1,{who},,2026-01-01,,,\"[0.4, 0.6]\"\n");
    folder.write("f.csv", header + &line(&"ab".repeat(32)) + &line("recency_weighted"));
    let score = folder.json("score q.csv f.csv");
    assert_near(&score["choice"]["overall"]["brier"], 0.16);
    assert_eq!(score["choice"]["forecasters"][0]["name"], "human:abababababab");
    assert_eq!(score["skipped"], 1);
}

#[test]
fn predictionbook_keeps_group_names_and_has_no_deadline_in_9999() {
    let csv = "created_at,creator_label,deadline,description_with_group,description,id,mean_confidence,outcome,withdrawn\n\
        2020-01-01 12:00:00 UTC,sam,9999-12-31 12:00:00 UTC,[Turnout] over 50%,over 50%,10,70,true,false\n";
    let json = json!({"predictions": [{
        "id": 10, "description": "over 50%", "description_with_group": "[Turnout] over 50%", "outcome": true,
        "deadline": "9999-12-31T12:00:00.000Z", "responses": [{"confidence": 70, "created_at": "2020-01-01T12:00:00Z"}],
    }]});
    for text in [csv.to_owned(), json.to_string()] {
        let folder = started();
        import(&folder, &text, "");
        let question = &folder.json("list")["questions"][0];
        assert_eq!(
            (&question["title"], &question["resolve_by"]),
            (&json!("[Turnout] over 50%"), &Value::Null)
        );
        assert_near(&folder.json("score")["overall"]["brier"], 0.09);
    }
}

#[test]
fn a_weekly_question_is_split_by_date_once_its_outcomes_differ() {
    let early = "question,date,p,outcome\nGreen?,2025-01-06,0.7,yes\nGreen?,2025-01-13,0.9,yes\n";
    let folder = started();
    assert_eq!(import(&folder, early, "")["questions"], 1);
    import(&folder, &format!("{early}Green?,2025-04-14,0.8,no\n"), "");
    assert_eq!(folder.json("check")["questions"], 3);
    assert_near(&folder.json("review --quarter 2025-Q1")["brier"]["final"], 0.05);
}

#[test]
fn a_sentence_is_the_title_and_the_id_stays_the_id() {
    let folder = started();
    import(&folder, "id,text,why,p\n9f3a,The ferry timetable changes,it did last year,0.7\n", "");
    assert_eq!(folder.json("show 9f3a")["title"], "The ferry timetable changes");
}
