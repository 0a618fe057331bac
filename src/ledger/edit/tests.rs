//! Edits change only their own bytes, and what is written reads back the same.

use jiff::Timestamp;
use proptest::prelude::*;

use super::*;
use crate::{
    ledger::{Estimate, Kind, Outcome, samples},
    probability::Probability,
    text::one_line,
};

fn now() -> Timestamp {
    "2026-12-01T09:00:30Z".parse().unwrap()
}

fn edit<T>(text: &str, change: impl FnOnce(&mut Editor<'_>) -> Result<T>) -> Result<Edited> {
    let mut editor = Editor::new(text, now())?;
    change(&mut editor)?;
    editor.finish()
}

fn chance(text: &str) -> Estimate {
    Kind::YesNo.estimate(text).unwrap()
}

fn fields(title: &str) -> Fields {
    let resolve_by = Some(jiff::civil::date(2026, 12, 20));
    Fields {
        title: Some(title.into()),
        resolves: Some("Yes if so.".into()),
        resolve_by,
        ..Fields::default()
    }
}

fn open_id(text: &str) -> Option<String> {
    Ledger::parse(text).questions().iter().find(|q| q.status == Status::Open).map(|q| q.id.clone())
}

/// The text that was inserted, if that is the only difference.
fn insertion<'a>(old: &str, new: &'a str) -> Option<&'a str> {
    let same =
        new.floor_char_boundary(old.bytes().zip(new.bytes()).take_while(|(a, b)| a == b).count());
    new[same..].strip_suffix(&old[same..])
}

/// The lines of `old` that are not in `new`.
fn changed_lines<'a>(old: &'a str, new: &str) -> Vec<&'a str> {
    let mut unmatched: Vec<_> = new.lines().collect();
    old.lines()
        .filter(|line| {
            unmatched
                .iter()
                .position(|other| other == line)
                .map(|at| unmatched.remove(at))
                .is_none()
        })
        .collect()
}

#[test]
fn a_new_ledger_is_written_in_the_standard_form() {
    let edited = edit("", |editor| {
        let base_rate = Some("40%".parse().ok());
        let reference_class = Some("past moves".into());
        let id = editor.ask(Fields {
            base_rate,
            reference_class,
            tags: Some(vec!["a".into(), "b".into()]),
            ..fields("Will we move?")
        })?;
        editor.forecast(
            &id,
            "human:sam",
            NewForecast {
                word: Some("likely".into()),
                ..NewForecast::new(chance("95%"), "on plan")
            },
        )?;
        editor.trigger(&id, "human:sam", chance("70%"), "it slips")?;
        editor.fire(&id, "human:sam", None)?;
        editor.resolve_early(&id, Outcome::Happened(false), "the log", None)
    });
    insta::assert_snapshot!(edited.unwrap().text, @"
    # Your rules

    - format: 1
    - timezone: UTC

    # Will we move?

    - id: will-we-move
    - resolves: Yes if so.
    - resolve_by: 2026-12-20
    - tags: a, b
    - base_rate: 40% · past moves
    - status: resolved
    - outcome: no
    - resolved: 2026-12-01 09:00
    - source: the log

    ## Triggers

    - 2026-12-01 09:00 · human:sam · 70% · it slips

    ## Forecasts

    - 2026-12-01 09:00 · human:sam · 95% (likely) · on plan
    - 2026-12-01 09:00 · human:sam · 70% · trigger: it slips
    ");
}

#[test]
fn appending_works_in_place_on_every_layout() {
    for (name, text) in samples::all() {
        for text in [text.to_owned(), text.replace('\n', "\r\n"), text.trim_end().to_owned()] {
            let mut text = text;
            let mut step = |change: &dyn Fn(&mut Editor<'_>) -> Result<()>| {
                let new = edit(&text, change)
                    .unwrap_or_else(|error| panic!("{name}: {error}\n{text}"))
                    .text;
                assert!(insertion(&text, &new).is_some(), "{name}");
                assert!(!text.contains('\r') || !new.replace("\r\n", "").contains('\n'), "{name}");
                text = new;
            };
            step(&|editor| editor.ask(fields("Is it new?")).map(drop));
            for id in [
                open_id(samples::all().iter().find(|sample| sample.0 == name).unwrap().1),
                Some("is-it-new".into()),
            ]
            .into_iter()
            .flatten()
            {
                step(&|editor| {
                    editor
                        .forecast(&id, "human:sam", NewForecast::new(chance("61%"), "a"))
                        .map(drop)
                });
                step(&|editor| editor.trigger(&id, "human:sam", chance("20%"), "b").map(drop));
                step(&|editor| editor.fire(&id, "human:sam", None).map(drop));
                step(&|editor| editor.retract(&id, "human:sam", "").map(drop));
            }
        }
    }
}

#[test]
fn changing_fields_touches_only_their_lines_or_points_to_tidy() {
    let mut refused = Vec::new();
    for (name, text) in samples::all() {
        let Some(id) = open_id(text) else { continue };
        let resolve = |editor: &mut Editor<'_>| {
            editor.resolve_early(&id, Outcome::Happened(true), "a: \"log\"", None)
        };
        let resolved = edit(text, resolve)
            .inspect(|resolved| assert!(changed_lines(text, &resolved.text).len() <= 2, "{name}"));
        let resolved = resolved.unwrap_or_else(|error| {
            assert_eq!(error.code(), Code::NeedsTidy);
            refused.push(name);
            edit(&crate::ledger::tidy(text).unwrap(), resolve).unwrap()
        });
        let reopened = edit(&resolved.text, |editor| editor.reopen(&id, "human:sam"))
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        assert!(
            reopened
                .ledger
                .question(&id)
                .unwrap()
                .notes
                .last()
                .unwrap()
                .contains("resolved to yes")
        );
        let retitle = Fields { base_rate: Some("30%".parse().ok()), ..fields("Will it be done?") };
        let retitled = edit(&reopened.text, |editor| editor.amend(&id, "human:sam", retitle))
            .unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(retitled.ledger.question(&id).unwrap().title, "Will it be done?");
    }
    assert_eq!(refused, [&samples::AGENTS[3][..30], "tables for everything"]);
}

#[test]
fn the_rules_refuse_or_round_a_new_forecast() {
    let attempt = |rules: &str, typed: &str| {
        let text = format!("# Your rules\n{rules}\n# Q\nid: q\nstatus: open\n");
        let edited =
            edit(&text, |editor| editor.forecast("q", "sam", NewForecast::new(chance(typed), "x")))
                .map_err(|error| error.code())?;
        Ok((edited.ledger.questions[0].latest()[0].estimate.written(&[]), edited.warnings.len()))
    };
    assert_eq!(attempt("", "61.5%"), Ok(("62%".to_owned(), 1)));
    assert_eq!(attempt("decimals: 1\nfloor: 0.1%", "1 in 200"), Ok(("0.5%".to_owned(), 0)));
    assert_eq!(attempt("", "100%"), Err(Code::Certainty));
    assert_eq!(attempt("", "0.6%"), Err(Code::OutsideLimits));
    assert_eq!(attempt("floor: 0.1%", "0.3%"), Err(Code::OutsideLimits));
    assert_eq!(attempt("ceiling: 90%", "91%"), Err(Code::OutsideLimits));
}

#[test]
fn a_rename_changes_names_and_nothing_else() {
    let renamed = edit(samples::AGENTS[3], |editor| editor.rename("ravi", "human:ravi")).unwrap();
    assert_eq!(renamed.text, samples::AGENTS[3].replace("· ravi ·", "· human:ravi ·"));
}

#[test]
fn an_edit_that_would_be_hidden_is_refused() {
    let error = edit("# Q\nstatus: open\n```\n", |editor| editor.ask(fields("Next?"))).unwrap_err();
    assert_eq!(error.code(), Code::UnclosedBlock);
}

/// Text made of the pieces that the format gives a meaning to.
fn hostile() -> impl Strategy<Value = String> {
    let pieces = [
        "\n",
        "\r",
        " ",
        " · ",
        "|",
        " - ",
        "# ",
        "#",
        "- ",
        "status: ",
        "**",
        "`",
        "```",
        "\\",
        "<!--",
        "-->",
        "<b>",
        "(",
        ")",
        "[",
        "]",
        "(data: 2026-01-01)",
        "(base rate: 5%)",
        "trigger: ",
        "Q1: ",
        "[q] ",
        "q: ",
        "q",
        "Forecasts",
        "Your rules",
        "Question: ",
        "2026-01-01",
        "60%",
        "<<<<<<< ",
        "é",
        ", ",
        "\"",
        "_",
        "![",
        "?",
        ":",
        "none",
        "—",
    ];
    let piece = prop_oneof![8 => prop::sample::select(pieces.to_vec()).prop_map(String::from), 1 => "\\PC{1,3}"];
    prop::collection::vec(piece, 1..7)
        .prop_map(|pieces| pieces.concat())
        .prop_filter("blank", |text| !one_line(text).is_empty())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, ..crate::seeded() })]

    #[test]
    fn any_text_reads_back_as_text(title in hostile(), field in hostile(), why in hostile(), percent in 1..100u8, sample in 0..6usize) {
        let chance = Probability::saturating(f64::from(percent) / 100.0);
let base_rate = Some(chance);
let estimate = Estimate::Probability(chance);
let old = samples::AGENTS[sample];
let old_id = open_id(samples::AGENTS[sample]).unwrap();
        let edited = edit(old, |editor| {
let resolves = Some(field.clone());
let reference_class = Some(field.clone());
            editor.ask(Fields { id: Some("q".into()), resolves, base_rate: Some(base_rate), reference_class, ..fields(&title) })?;
            for id in ["q", &old_id] {
                editor.trigger(id, "human:sam", estimate.clone(), &why)?;
                editor.fire(id, "human:sam", None)?;
                editor.forecast(id, "human:sam", NewForecast::new(estimate.clone(), &why))?;
            }
            editor.resolve_early("q", Outcome::Happened(true), &field, None)
        }).unwrap();

        let ledger = Ledger::parse(&edited.text);
        let question = ledger.question("q").unwrap();
        prop_assert_eq!(&question.title, &one_line(&title));
        for text in [&question.resolves, &question.reference_class, &question.source] {
            prop_assert_eq!(text, &Some(one_line(&field)));
        }
        for question in [question, ledger.question(&old_id).unwrap()] {
            let line = question.latest_by("human:sam").unwrap();
            prop_assert_eq!((&line.why, &line.estimate, line.triggered, line.data_at), (&one_line(&why), &estimate, false, None));
        }
        let is_markup = |event: pulldown_cmark::Event<'_>| {
            use pulldown_cmark::{Event, Tag};
            matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Image { .. }))
        };
        prop_assert!(!pulldown_cmark::Parser::new(&edited.text).any(is_markup));
    }

    #[test]
    fn on_any_file_an_append_is_one_insertion_or_is_refused(text in samples::shuffled(), why in hostile()) {
        let asked = edit(&text, |editor| editor.ask(fields(&why)));
        let forecast = open_id(&text).map(|id| edit(&text, |editor| editor.forecast(&id, "sam", NewForecast::new(chance("61%"), &why))));
        for edited in forecast.into_iter().chain([asked]).flatten() {
            prop_assert!(insertion(&text, &edited.text).is_some());
        }
    }

    #[test]
    fn on_any_file_resolving_changes_at_most_its_own_four_lines(text in samples::shuffled(), source in hostile()) {
        let resolved = open_id(&text).map(|id| edit(&text, |editor| editor.resolve_early(&id, Outcome::Happened(true), &source, None)));
        for edited in resolved.into_iter().flatten() {
            let changed = changed_lines(&text, &edited.text);
            let is_own = |line: &&str| line.starts_with('|') || ["status", "outcome", "resolve", "source"].iter().any(|key| line.to_lowercase().contains(key));
            prop_assert!(changed.len() <= 4 && changed.iter().all(is_own), "{:?}", changed);
        }
    }
}
