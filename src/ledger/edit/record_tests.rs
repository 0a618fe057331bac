//! Hindsight gets nowhere without a doubt, and mistakes are mended in every layout.

use foldhash::HashSet;
use proptest::prelude::*;

use super::*;
use crate::ledger::{
    Doubt, Forecast, Kind, Outcome,
    play::{self, Player},
    samples,
};

fn edit<T>(
    text: &str,
    now: &str,
    change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
) -> Result<Edited> {
    let mut editor = Editor::new(text, now.parse().unwrap())?;
    change(&mut editor)?;
    editor.finish()
}

const NOW: &str = "2026-12-01T09:00:30Z";

fn forecast(editor: &mut Editor<'_>, id: &str, typed: &str, why: &str) -> Result<Forecast> {
    let estimate = editor.question(id)?.kind.estimate(typed)?;
    editor.forecast(id, "human:sam", NewForecast::new(estimate, why))
}

/// Tells a line from every other, whatever becomes of its forecaster's name.
fn key(line: &Forecast) -> (jiff::Timestamp, String) {
    (line.time, line.why.clone())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, ..crate::seeded() })]

    #[test]
    fn no_line_written_after_an_outcome_is_scored_without_a_doubt(steps in play::steps(play::any_command(), 40)) {
        let mut player = Player::new(1);
        let mut known = HashSet::default();
        let mut with_hindsight = HashSet::default();
        // The lines that stood when their question first had an outcome.
        let mut exposed = HashSet::default();
        let mut answered = vec![false];
        for step in steps {
            player.play(step);
            let ledger = player.ledger();
            let zone = &ledger.rules().timezone;
            let strict = ledger.strict();
            if ledger.questions().len() < answered.len() {
                answered = ledger.questions().iter().map(Question::has_had_outcome).collect();
            }
            answered.resize(ledger.questions().len(), false);
            for (place, question) in ledger.questions().iter().enumerate() {
                for line in question.all_lines() {
                    if known.insert(key(line)) && answered[place] {
                        with_hindsight.insert(key(line));
                    }
                }
                if question.outcome.is_none() {
                    continue;
                }
                if !std::mem::replace(&mut answered[place], true) {
                    let clean = question.timely().filter(|line| question.doubts(line, zone).is_empty());
                    exposed.extend(clean.map(key));
                }
                for line in question.timely() {
                    let doubts = question.doubts(line, zone);
                    let owns_up = doubts.contains(&Doubt::AfterReopening) || doubts.contains(&Doubt::ImportedLate);
                    prop_assert_eq!(owns_up, with_hindsight.contains(&key(line)), "{:?}\n{}", line, player.text);
                }
                let scored: HashSet<_> = strict.questions()[place].timely().map(key).collect();
                prop_assert!(scored.is_disjoint(&with_hindsight), "{}", player.text);
                for line in question.all_lines().filter(|line| exposed.contains(&key(line))) {
                    prop_assert!(scored.contains(&key(line)), "{:?}\n{}", line, player.text);
                }
            }
        }
    }
}

#[test]
fn a_line_in_the_minute_of_a_reopening_is_not_scored_and_the_one_before_it_is() {
    let text = "# Rain?\n\n- id: q\n- resolves: r\n- resolve_by: 2026-12-01\n";
    let edited = edit(text, NOW, |editor| {
        forecast(editor, "q", "90%", "before")?;
        editor.resolve("q", Outcome::Happened(false), "log", None)?;
        editor.reopen("q", "human:sam")?;
        forecast(editor, "q", "1%", "after")?;
        editor.retract_line("q", "human:sam", 1, "")?;
        editor.resolve("q", Outcome::Happened(false), "log", None)
    });
    let ledger = edited.unwrap().ledger;
    let scored: Vec<_> = ledger.questions()[0].timely().map(|line| line.why.as_str()).collect();
    assert_eq!(scored, ["before"]);
}

#[test]
fn retracting_an_earlier_line_raises_the_format_in_every_layout_and_the_last_does_not() {
    for (name, text) in samples::all() {
        let ledger = Ledger::parse(text);
        let Some(Question { id, .. }) =
            ledger.questions().iter().find(|own| own.status == Status::Open)
        else {
            continue;
        };
        let retract = |number| {
            let edited = edit(text, NOW, |editor| {
                for typed in ["8%", "9%", "80%"] {
                    let estimate = Kind::YesNo.estimate(typed)?;
                    editor.forecast(id, "human:zed", NewForecast::new(estimate, "why"))?;
                }
                editor.retract_line(id, "human:zed", number, "a slip")
            });
            let edited = edited.unwrap_or_else(|error| panic!("{name}: {error}"));
            let tidied = Ledger::parse(&crate::ledger::tidy(&edited.text).unwrap());
            let mut retracted = tidied.question(id).unwrap().retracted();
            let line = retracted.find(|line| &*line.who == "human:zed").unwrap();
            let is_said = edited.warnings.iter().any(|own| own.code == Code::RaisedFormat);
            (line.estimate.written(&[]), edited.ledger.rules().format == Some(2), is_said)
        };
        assert_eq!(retract(2), ("9%".to_owned(), true, true), "{name}");
        assert_eq!(retract(3), ("80%".to_owned(), false, false), "{name}");
    }
}

#[test]
fn a_named_retraction_means_nothing_in_format_1() {
    let lines = "# Q\nstatus: open\n- 2026-05-01 · sam · 8% · a\n- 2026-05-02 · sam · retracted 2026-05-01\n";
    let retracted = |format: u32| {
        let ledger = Ledger::parse(&format!("# Your rules\nformat: {format}\n{lines}"));
        ledger.questions()[0].retracted().count()
    };
    assert_eq!([1, 2].map(retracted), [0, 1]);
}

#[test]
fn deleting_a_new_question_leaves_the_file_as_it_was() {
    for (name, text) in samples::all() {
        for text in
            [text.trim_end().to_owned() + "\n", text.trim_end().replace('\n', "\r\n") + "\r\n"]
        {
            let fields = Fields {
                title: Some("Needless?".into()),
                resolves: Some("r".into()),
                resolve_by: "2027-01-01".parse().ok(),
                ..Fields::default()
            };
            let asked = edit(&text, NOW, |editor| {
                editor.ask(fields)?;
                forecast(editor, "needless", "60%", "why")
            });
            let deleted =
                edit(&asked.unwrap().text, NOW, |editor| editor.delete("needless", "human:sam"));
            assert_eq!(deleted.unwrap().text, text, "{name}");
        }
    }
}

#[test]
fn any_question_of_any_layout_can_be_removed_without_the_others_words() {
    let mut refused = Vec::new();
    for (name, text) in samples::all() {
        let ledger = Ledger::parse(text);
        for place in 0..ledger.questions().len() {
            let removed = edit(text, NOW, |editor| {
                editor.remove(place);
                Ok(())
            });
            match removed {
                Ok(edited) => assert!(
                    edited.ledger.diagnostics().len() <= ledger.diagnostics().len(),
                    "{name}\n{}",
                    edited.text
                ),
                Err(_) => refused.push((name, place)),
            }
        }
    }
    assert_eq!(refused, []);
}

#[test]
fn deleting_the_last_question_spares_what_follows_it() {
    let kept = "# Rain?\n\n- status: open\n\n";
    let after = "# Notes\n\nOur plans.\n\n# Your rules\n\n- floor: 2%\n";
    let text = format!("{kept}# Snow?\n\n- status: open\n\nIt is cold.\n\n{after}");
    let edited = edit(&text, NOW, |editor| editor.delete("snow", "human:sam")).unwrap();
    assert_eq!(edited.text, format!("{kept}{after}"));
}

#[test]
fn an_option_is_renamed_or_added_and_anything_unclear_is_refused() {
    let text = "# Tool?\n\n- id: q\n- resolves: r\n- resolve_by: 2026-12-01\n- options: Rust | Go\n\
        - status: resolved\n- outcome: Go\n- source: s\n\n## Triggers\n\n- 2026-05-01 · sam · Rust 10% | Go 90% · t\n\n\
        ## Forecasts\n\n- 2026-05-01 · sam · Rust 60% | Go 40% · why\n";
    let change = |options: &str| {
        let kind = Some(Kind::Choice(options.split(' ').map(String::from).collect()));
        let edited = edit(text, NOW, |editor| {
            editor.amend("q", "sam", Fields { kind, ..Fields::default() })
        })
        .ok()?;
        assert_eq!(edited.ledger.diagnostics(), []);
        let question = &edited.ledger.questions()[0];
        let options = question.kind.options();
        Some(format!(
            "{}, {}",
            question.latest()[0].estimate.written(options),
            question.outcome?.written(options)
        ))
    };
    assert_eq!(change("Rust Golang").unwrap(), "Rust 60% | Golang 40%, Golang");
    assert_eq!(change("Zig Go Rust").unwrap(), "Zig 0% | Go 40% | Rust 60%, Go");
    assert_eq!(["Rust Zig Golang", "Go Zig"].map(change), [None, None]);
}

#[test]
fn someones_words_never_pass_for_a_mark_or_an_event() {
    let text = "# Rain?\n\n- id: q\n- resolves: r\n- resolve_by: 2026-12-20\n";
    for why in
        ["(imported late)", "a \\(imported late)", "a (imported late) (imported without a date)"]
    {
        let edited = edit(text, NOW, |editor| {
            editor.note("q", "human:sam", "reopened; it had resolved to no")?;
            forecast(editor, "q", "60%", why)
        });
        let ledger = edited.unwrap().ledger;
        let question = &ledger.questions()[0];
        assert_eq!((question.latest()[0].why.as_str(), question.has_had_outcome()), (why, false));
    }
}

#[test]
fn a_change_that_fails_halfway_leaves_nothing_behind() {
    let text = "# Rain?\n\n- id: q\n- resolves: r\n- resolve_by: 2026-12-20\n";
    let edited = edit(text, NOW, |editor| {
        let failed = editor.attempt(|editor| {
            editor.amend("q", "sam", Fields { id: Some("rain".into()), ..Fields::default() })?;
            forecast(editor, "rain", "100%", "sure")
        });
        assert!(failed.is_err() && editor.question("rain").is_err());
        editor.question("q").map(drop)
    });
    assert_eq!(edited.unwrap().text, text);
}
