//! A merge keeps what both branches meant, or is a conflict.

use super::*;
use crate::ledger::{
    Editor, Fields, Kind, Ledger, NewForecast, Outcome, Question, Status, samples,
};

fn edited(text: &str, change: impl FnOnce(&mut Editor<'_>) -> Result<()>) -> String {
    let mut editor = Editor::new(text, "2026-12-01T09:00:00Z".parse().unwrap()).unwrap();
    change(&mut editor).unwrap();
    editor.finish().unwrap().text
}

/// A branch on which `who` asks a question, and forecasts and writes a trigger on it and on `id`.
fn branch(base: &str, id: &str, who: &str) -> String {
    edited(base, |editor| {
        let fields = Fields {
            title: Some(who.into()),
            resolves: Some("r".into()),
            resolve_by: "2027-01-01".parse().ok(),
            ..Fields::default()
        };
        for id in [&editor.ask(fields)?, id] {
            editor.forecast(id, who, NewForecast::new(Kind::YesNo.estimate("60%")?, "why"))?;
            editor.trigger(id, who, Kind::YesNo.estimate("20%")?, "if")?;
        }
        Ok(())
    })
}

#[test]
fn additions_on_both_branches_end_under_their_own_questions_in_every_layout() {
    for (name, base) in samples::all() {
        let ledger = Ledger::parse(base);
        let Some(Question { id, .. }) =
            ledger.questions.iter().find(|question| question.status == Status::Open)
        else {
            continue;
        };
        let merged =
            merge(base, &branch(base, id, "ann"), &(branch(base, id, "bo") + "\nTheir prose.\n"))
                .unwrap();
        let result = Ledger::parse(&merged.text);
        assert_eq!((merged.conflicts, result.errors().count()), (0, 0), "{name}\n{}", merged.text);
        for (id, who, there) in [
            (id.as_str(), "ann", true),
            (id, "bo", true),
            ("ann", "ann", true),
            ("bo", "bo", true),
            ("ann", "bo", false),
        ] {
            assert_eq!(result.question(id).unwrap().latest_by(who).is_some(), there, "{name}");
        }
        assert!(merged.text.contains("Their prose."));
    }
}

#[test]
fn a_forecast_stays_above_a_list_that_the_other_branch_starts() {
    let base = "# Rain?\n\n- id: q\n- resolves: r\n- resolve_by: 2027-01-01\n\n\
                    - 2026-11-01T09:00Z · ann · 30% · dry\n";
    let forecast = "- 2026-11-02T09:00Z · bo · 60% · wet\n";
    let triggers = "\n## Triggers\n\n- 2026-11-03T09:00Z · ann · 80% · a front\n";
    let [one, other] = [forecast, triggers].map(|added| format!("{base}{added}"));
    for (ours, theirs) in [(&one, &other), (&other, &one)] {
        assert_eq!(merge(base, ours, theirs).unwrap().text, format!("{base}{forecast}{triggers}"));
    }
}

#[test]
fn only_a_field_set_two_ways_conflicts() {
    let base = branch("", "ann", "ann");
    let resolve = |happened| {
        edited(&base, |editor| {
            editor.resolve_early("ann", Outcome::Happened(happened), "log", None)
        })
    };
    let postponed = base.replace("2027-01-01", "2027-02-02");
    let merged = merge(&base, &resolve(true), &postponed).unwrap();
    assert_eq!(
        (merged.conflicts, merged.text),
        (0, resolve(true).replace("2027-01-01", "2027-02-02"))
    );
    let merged = merge(&base, &resolve(true), &resolve(false)).unwrap();
    let marked = "<<<<<<< ours\n- outcome: yes\n=======\n- outcome: no\n>>>>>>> theirs";
    assert_eq!(
        (merged.conflicts, merged.text),
        (1, resolve(true).replace("- outcome: yes", marked))
    );
}

#[test]
fn a_change_on_one_branch_alone_is_taken_as_it_is() {
    let base = samples::STANDARD;
    let without_one = samples::STANDARD.rsplit_once("\n# ").unwrap().0;
    assert_eq!(merge(base, base, without_one).unwrap().text, without_one);
    assert_eq!(merge("", base, base).unwrap().text, base);
}

const RAIN: &str = "# Rain?\n\n- id: q\n- resolves: r\n- resolve_by: 2026-12-01\n\n## Forecasts\n\n\
    - 2026-05-01 10:00 · ann · 20% · dry\n";

#[test]
fn one_line_corrected_in_two_ways_conflicts_and_in_one_way_does_not() {
    let conflicts = |ours: (&str, &str), theirs: (&str, &str)| {
        let [ours, theirs] = [ours, theirs].map(|(old, new)| RAIN.replace(old, new));
        merge(RAIN, &ours, &theirs).unwrap().conflicts
    };
    assert_eq!(conflicts(("20%", "30%"), ("20%", "25%")), 1);
    assert_eq!(conflicts(("20%", "30%"), ("dry", "very dry")), 1);
    assert_eq!(conflicts(("10:00", "11:00"), ("10:00", "12:00")), 1);
    assert_eq!(conflicts(("ann", "bo"), ("20%", "25%")), 1);
    assert_eq!(conflicts(("20%", "30%"), ("20%", "30%")), 0);
}

#[test]
fn retracting_a_line_that_the_other_branch_corrected_conflicts() {
    let retracted = edited(RAIN, |editor| editor.retract("q", "ann", "").map(drop));
    assert_eq!(merge(RAIN, &retracted, &RAIN.replace("20%", "30%")).unwrap().conflicts, 1);
}

#[test]
fn a_conflict_elsewhere_does_not_let_a_retraction_go_astray() {
    let ours = edited(RAIN, |editor| editor.retract("q", "ann", "").map(drop));
    let theirs = format!("{RAIN}- 2026-06-01 10:00 · ann · 70% · wet\n");
    let merged = merge(RAIN, &ours, &theirs).unwrap();
    assert_eq!((merged.conflicts, merged.warnings[0].code), (0, Code::RaisedFormat));
    assert!(merged.text.contains("ann · retracted 2026-05-01 10:00\n"), "{}", merged.text);

    let [ours, theirs] = [(ours, "one"), (theirs, "two")]
        .map(|(text, rule)| text.replace("resolves: r", &format!("resolves: {rule}")));
    assert!(merge(RAIN, &ours, &theirs).unwrap().text.starts_with("<<<<<<< ours\n# Rain?"));
}

#[test]
fn reopening_on_one_branch_and_correcting_on_the_other_conflicts() {
    let base = edited(RAIN, |editor| editor.resolve("q", Outcome::Happened(true), "log", None));
    let reopened = edited(&base, |editor| editor.reopen("q", "ann"));
    let corrected = base.replace("outcome: yes", "outcome: no");
    assert_eq!(merge(&base, &reopened, &corrected).unwrap().conflicts, 1);
}

#[test]
fn a_dispute_in_the_base_stays_one_unless_both_branches_settled_it_alike() {
    let [yes, no] = [true, false].map(|happened| {
        edited(RAIN, |editor| editor.resolve("q", Outcome::Happened(happened), "log", None))
    });
    let base = merge(RAIN, &yes, &no).unwrap().text;
    assert_eq!(merge(&base, &yes, &no).unwrap().text, base);
    let more = format!("{yes}- 2026-06-01 10:00 · bo · 70% · wet\n");
    assert_eq!(merge(&base, &yes, &more).unwrap().text, more);

    let [one, other] = ["30%", "25%"].map(|number| RAIN.replace("20%", number));
    let base = merge(RAIN, &one, &other).unwrap().text;
    assert_eq!(merge(&base, &one, &other).unwrap().conflicts, 1);
}

#[test]
fn a_question_with_a_new_id_and_title_is_known_by_its_lines_and_without_any_is_a_conflict() {
    let merged = |base: &str| {
        let reworded = base.replace("id: q", "id: wet").replace("Rain?", "Wet?");
        let forecast = format!("{base}- 2026-06-01 10:00 · bo · 70% · wet\n");
        merge(base, &reworded, &forecast).unwrap()
    };
    let ledger = Ledger::parse(&merged(RAIN).text);
    assert_eq!((ledger.questions().len(), ledger.question("wet").unwrap().latest().len()), (1, 2));
    assert_eq!(merged(RAIN.split("- 2026-05").next().unwrap()).conflicts, 1);
}

#[test]
fn prose_that_one_branch_puts_above_any_line_is_kept_beside_the_others_forecast() {
    let base = branch("", "ann", "ann");
    let other = branch(&base, "ann", "bo");
    for at in base.match_indices('\n').map(|(end, _)| end + 1).chain([0]) {
        let one = format!("{}\nSome prose.\n\n{}", &base[..at], &base[at..]);
        for (ours, theirs) in [(&one, &other), (&other, &one)] {
            let merged = merge(&base, ours, theirs).unwrap();
            assert!(merged.text.contains("Some prose."), "{}", merged.text);
            assert!(merged.text.contains("bo · 60%"), "{}", merged.text);
            assert!(at > 0 || merged.conflicts == 0, "{}", merged.text);
        }
    }
}
