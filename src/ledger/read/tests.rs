//! Every layout reads to the same questions, and every mistake is named.

use proptest::prelude::*;

use crate::{
    Code, Severity,
    ledger::{Ledger, samples, tidy},
};

/// Each question as `id status outcome: its forecasts`.
fn digest(ledger: &Ledger) -> String {
    let question = |q: &crate::ledger::Question| {
        let forecasts: Vec<_> =
            q.forecasts().map(|f| f.estimate.written(q.kind.options())).collect();
        let outcome = q.outcome.map(|outcome| format!(" {}", outcome.written(q.kind.options())));
        format!("{} {}{}: {}", q.id, q.status, outcome.unwrap_or_default(), forecasts.join(", "))
    };
    ledger.questions().iter().map(question).collect::<Vec<_>>().join("; ")
}

fn problems(text: &str) -> Vec<(Code, Severity, usize)> {
    Ledger::parse(text)
        .diagnostics()
        .iter()
        .map(|d| (d.code, d.severity, d.line.unwrap()))
        .collect()
}

#[test]
fn every_layout_of_two_questions_reads_the_same() {
    for (name, text) in samples::layouts() {
        for text in [text.to_owned(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
            let ledger = Ledger::parse(&text);
            assert_eq!(digest(&ledger), "q1 resolved yes: 60%, 80%; q2 open: 30%", "{name}");
            assert_eq!(ledger.diagnostics(), [], "{name}");
            let titles: Vec<_> = ledger.questions().iter().map(|q| q.title.as_str()).collect();
            assert_eq!(titles, ["Will it rain?", "Will it ship?"], "{name}");
            assert_eq!(
                ledger.questions()[0].resolves.as_deref(),
                Some("Yes if the gauge shows 1 mm."),
                "{name}"
            );
        }
    }
}

#[test]
fn ledgers_written_by_agents_are_read_whole() {
    let counts = samples::AGENTS.map(|text| {
        let ledger = Ledger::parse(text);
        assert_eq!(ledger.errors().count(), 0);
        (
            ledger.questions().len(),
            ledger.questions().iter().map(|q| q.forecasts().count()).sum::<usize>(),
        )
    });
    assert_eq!(counts, [(4, 9), (4, 15), (5, 14), (6, 16), (3, 11), (5, 15)]);
}

const RAIN: &str =
    "# Will it rain?\n- id: rain\n- resolves: Yes at 1 mm.\n- resolve_by: 2026-12-20\n";

#[test]
fn each_mistake_is_named_on_its_line() {
    use Code::*;
    use Severity::*;
    for (tail, code, severity, line) in [
        ("- 2026-11-02 · a · 140% · x", BadProbability, Error, 5),
        ("- 2026-11-02 · a · 1.4 · x", BadProbability, Error, 5),
        ("- 2026-11-02 · a · 60-70% · x", BadProbability, Error, 5),
        ("- 2026-11-02 · a · 1 · x", AmbiguousProbability, Error, 5),
        ("- 2026-11-31 · a · 40% · x", BadDate, Error, 5),
        ("- 2026-11-02 09:00 CET · a · 40% · x", BadDate, Error, 5),
        ("- 2026-11-02 · a · likely · x", NoProbability, Warning, 5),
        ("- 2026-11-02 · 40% · x", UnreadableLine, Warning, 5),
        ("- 2026-11-02 09:00, a, 40%, x", UnreadableLine, Warning, 5),
        ("- 02/11/2026 · a · 40% · x", UnreadableLine, Warning, 5),
        ("## Forecasts\n- Sam thinks 40%", UnreadableLine, Warning, 6),
        ("- 2026-12-21 · a · 40% · x", AfterDeadline, Warning, 5),
        (
            "- status: void\n- resolved: 2026-11-01\n- 2026-11-02 · a · 40% · x",
            AfterResolution,
            Warning,
            7,
        ),
        ("- 2026-11-02 · a · 100% · x", Certainty, Warning, 5),
        ("- 2026-11-02 · a · 90% · a Sure Thing", Promise, Warning, 5),
        ("- 2026-11-02 12:00 · a · 40% · x (data: 2026-11-02 10:00)", StaleData, Warning, 5),
        ("- 2026-11-02 12:00 · a · 40% · x (base rate: 140%)", BadField, Warning, 5),
        ("- 2026-11-02 · a · retracted", NoForecast, Warning, 5),
        ("```\n- 2026-11-02 · a · 40% · x\n```", HiddenLine, Warning, 6),
        ("<!-- - 2026-11-02 · a · 40% · x -->", HiddenLine, Warning, 5),
        ("```\nlog", UnclosedBlock, Warning, 5),
        ("<<<<<<< HEAD", ConflictMarker, Error, 5),
        ("- status: maybe", BadField, Error, 5),
        ("- resolve_by: 2026-12-21", DuplicateField, Error, 5),
        ("- outcome: yes", OpenWithOutcome, Warning, 5),
        ("- status: resolved\n- source: x\n- outcome: no idea", BadOutcome, Error, 7),
        ("- status: resolved\n- source: x", MissingField, Warning, 1),
        ("- options: a | b\n- 2026-11-02 · a · 40% · x", BadEstimate, Error, 6),
        ("# Will it snow?\n- 2026-11-02 · a · 40% · x", NoQuestion, Error, 6),
        ("# Snow\n## Forecasts\n- 2026-11-02 · a · 40% · x", NoQuestion, Error, 7),
        ("# Again\n- id: RAIN\n- resolves: x\n- resolve_by: 2026-12-20", DuplicateId, Error, 6),
        ("# Your rules\n- timezone: Mars/Olympus", UnknownZone, Error, 6),
        ("# Your rules\n- floor: 0%", BadRule, Error, 6),
        ("\nTimezone: Asia/Tokyo", ProseRule, Note, 6),
        ("- today · a · 5% · x", UnreadableLine, Warning, 5),
        ("- 2026-11-02 · a · 80% (no) · x", BadEstimate, Error, 5),
        ("\n**Will it snow?**\n- 2026-11-02 · a · 40% · x", NoQuestion, Error, 7),
        (
            "- 2026-11-02 · a · 5% · x\n# B\nresolves: b\nresolve_by: 2027-01-01\n- 2026-11-02 · a · 5% · x\n# Forecast log\n- 2026-11-03 · a · 5% · x",
            NoQuestion,
            Error,
            11,
        ),
        (
            "- 2026-11-02 · a · 5% · b: x\n# B\nid: b\nresolves: b\nresolve_by: 2027-01-01",
            Relabelled,
            Warning,
            5,
        ),
        ("# Your rules\n- format: 3", NewerFormat, Error, 6),
        ("# Your rules\n- Round to fives.", ProseRule, Note, 6),
    ] {
        assert_eq!(problems(&format!("{RAIN}{tail}\n")), [(code, severity, line)], "{tail}");
    }
    assert_eq!(problems("\n# Hypotheses\n"), [(Code::ForeignFile, Severity::Error, 2)]);
}

#[test]
fn an_unlabelled_line_in_a_shared_list_is_not_guessed_at() {
    let text = samples::AGENTS[0].replace("Q3: two reports", "two reports");
    assert_eq!(problems(&text), [(Code::NoQuestion, Severity::Error, 45)]);
    assert_eq!(Ledger::parse(&text).unread_lines(), 1);
}

#[test]
fn a_retraction_cancels_only_its_own_forecasters_last_line_and_only_in_time() {
    let lines = "- status: void\n- resolved: 2026-11-05\n- 2026-11-01 · a · 10% ·\n- 2026-11-02 · a · 20% ·\n\
        - 2026-11-02 · b · 30% ·\n- 2026-11-02 · a · retracted\n- 2026-11-06 · b · retracted\n";
    assert_eq!(digest(&Ledger::parse(&format!("{RAIN}{lines}"))), "rain void: 10%, 30%");
}

#[test]
fn the_rules_set_the_zone_wherever_they_stand() {
    let ledger = Ledger::parse(&format!(
        "{RAIN}- 2026-07-01 09:00 · a · 40% · x\n# Your rules\n- **Timezone:** Asia/Tokyo (home)\n"
    ));
    assert_eq!(ledger.questions()[0].latest()[0].time.to_string(), "2026-07-01T00:00:00Z");
}

#[test]
fn tidying_keeps_every_word_and_is_done_after_one_pass() {
    for (name, text) in samples::all() {
        let tidied = tidy(text).unwrap_or_else(|error| panic!("{name}: {error}"));
        assert_eq!(tidy(&tidied).unwrap(), tidied, "{name}");
        let layout = |word: &str| {
            let words = [
                "yaml",
                "null",
                "question",
                "questions",
                "closed",
                "field",
                "value",
                "time",
                "probability",
                "forecasts",
                "resolution",
                "details",
                "resolve",
                "title",
            ];
            words.contains(&word.to_lowercase().as_str())
        };
        let words =
            text.split(|c: char| !c.is_alphabetic()).filter(|word| word.len() > 3 && !layout(word));
        let lost: Vec<_> =
            words.filter(|word| !tidied.to_lowercase().contains(&word.to_lowercase())).collect();
        assert_eq!(lost, [""; 0], "{name}");
    }
    assert_eq!(tidy(samples::STANDARD).unwrap(), samples::STANDARD);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_text_is_read_and_tidied_without_a_panic(text in prop_oneof![samples::shuffled(), "(\\PC|[\r\n\t]){0,200}"]) {
        let ledger = Ledger::parse(&text);
        let lines = text.split(['\r', '\n']).count();
        prop_assert!(ledger.diagnostics().iter().all(|d| d.line <= Some(lines) && !d.hint.is_empty()));
        if let Ok(tidied) = tidy(&text) {
            prop_assert_eq!(digest(&Ledger::parse(&tidied)), digest(&ledger));
        }
    }

    #[test]
    fn a_forecast_line_is_counted_or_named_wherever_it_stands(text in samples::shuffled(), at in any::<prop::sample::Index>()) {
        let mut lines: Vec<_> = text.lines().collect();
        let at = at.index(lines.len() + 1);
        lines.insert(at, "- 2026-01-05 09:00 · agent:probe · 41% · here");
        let ledger = Ledger::parse(&lines.join("\n"));
        let counted = ledger.questions().iter().any(|q| q.latest_by("agent:probe").is_some() || q.triggers.iter().any(|t| &*t.who == "agent:probe"));
        prop_assert!(counted || ledger.diagnostics().iter().any(|d| d.line == Some(at + 1)));
    }
}
