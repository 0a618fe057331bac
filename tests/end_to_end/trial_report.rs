//! What a journal and a registry are given.

use crate::{
    client::Server,
    folder::{Folder, assert_says},
    study::*,
};

fn take_part(server: &Server, people: std::ops::Range<u32>) {
    for number in people {
        let high = (30 + 8 * (number % 8)).to_string();
        Visitor { high, ..Visitor::arrive(server, &format!("p{number}")) }.until(DONE);
    }
}

#[test]
fn the_report_owns_up_to_an_interim_look_and_keeps_an_edited_manuscript() {
    let folder = Folder::with_quick_study(8);
    let server = Server::spawn(folder.study_server(""));
    take_part(&server, 0..3);
    assert_says(folder.ok("trial export study"), "this is an interim look");
    take_part(&server, 3..8);
    folder.ok("trial lock study");
    assert_eq!(folder.json("trial export study")["interim"], false);
    for step in ["analyse", "unblind", "report"] {
        folder.ok(&format!("trial {step} study"));
    }
    let first = folder.read("study/report.md");
    assert_says(&first, "exported before the lock, without arms: on 20");
    assert_says(&first, "with 3 randomised.");
    assert_says(&first, "| 2 | Registration |  | The registry's name, link and date |");
    assert_eq!(folder.json("trial report study")["kept"], serde_json::Value::Null);

    folder.write("study/report.md", "My own words");
    folder.edit(
        "study/settings.toml",
        "[codes]",
        "[registry]\nname = 'OSF'\nlink = 'https://osf.example/abc'\n[codes]",
    );
    folder.ok("trial report study");
    assert_eq!(folder.read("study/report.md.changed-1"), "My own words");
    assert_says(folder.read("study/report.md"), "posted in OSF: https://osf.example/abc");
    assert_says(folder.read("study/report.md"), "| 2 | Registration | Summary; The record |");

    // The look is under the data hash, so it cannot be taken out of a published export.
    folder.ok("trial export study");
    folder.edit("study/export/manifest.json", "\"randomised\": 3", "\"randomised\": 0");
    assert_says(&folder.refused("trial verify study", 1)["message"], "not those that were locked");
}

#[test]
fn the_report_prints_no_internal_id_and_has_every_part_that_its_checklist_names() {
    let folder = Folder::with_study(30);
    let report = folder.json("trial rehearse study --seed 5");
    let markdown = folder.read("study/rehearsal/report.md");
    let flow = folder.read("study/rehearsal/report-flow.svg");
    assert_says(&flow, "ruled out by the question");
    assert_says(&flow, "30 randomised");
    assert_says(folder.read("study/rehearsal/report-effects.svg"), "Without outside help");
    assert_says(&markdown, "](report-flow.svg)");

    let protocol = folder.read("study/protocol.toml");
    let ids = protocol.lines().filter_map(|line| line.strip_prefix("id = "));
    let mut ids: Vec<_> =
        ids.map(|id| id.trim_matches('"')).filter(|id| id.contains('-')).collect();
    ids.extend(["excluded-id", "bayesian-error", "_error"]);
    let verdict = format!("({})", report["verdict"].as_str().unwrap());
    for id in ids.into_iter().chain([verdict.as_str()]) {
        assert!(!markdown.replace('\\', "").contains(id) && !flow.contains(id), "{id}");
    }

    let (body, checklist) = markdown.split_once("## CONSORT 2025 checklist").unwrap();
    let rows: Vec<_> = checklist.lines().filter(|line| line.starts_with("| ")).skip(1).collect();
    assert_eq!(rows.len(), 42);
    for row in rows {
        let cells: Vec<_> = row.split('|').map(str::trim).collect();
        assert!(!cells[3].is_empty() || !cells[4].is_empty(), "{row}");
        for place in cells[3].split("; ").filter(|place| place.starts_with(char::is_uppercase)) {
            if let Some(topics) = place.strip_prefix("Methods: ") {
                topics
                    .split(" and ")
                    .for_each(|topic| assert_says(body, &format!("\n- {topic}: ")));
            } else if place != "Title" && !place.starts_with("Does not apply") {
                assert_says(body, &format!("\n## {place}\n"));
            }
        }
    }
}

#[test]
fn the_preregistration_changes_only_on_purpose() {
    let folder = Folder::with_study(296);
    folder.ok("trial register study");
    let changing =
        regex_lite::Regex::new(r"[0-9a-f]{64}|\d{4}-\d\d-\d\d at \d\d:\d\d|calibrant \d[\d.]+\d")
            .unwrap();
    insta::assert_snapshot!(changing.replace_all(&folder.read("study/preregistration.md"), "…"));
}

#[test]
fn an_amended_rule_stands_beside_the_verdict_of_the_registered_one() {
    let folder = Folder::with_quick_study(16);
    let server = Server::spawn(folder.study_server(""));
    take_part(&server, 0..16);
    // Three of sixteen are too many to lose, whichever arms the secret seed gave them.
    folder.all(&["trial withdraw study p0", "trial withdraw study p1", "trial withdraw study p2"]);
    folder.edit("study/protocol.toml", "most_excluded_percent = 15", "most_excluded_percent = 25");
    folder.all(&["trial amend study --reason rethink", "trial lock study", "trial analyse study"]);
    let unblinded = folder.json("trial unblind study");
    assert_eq!(unblinded["verdict_as_registered"], "not-interpretable-exclusions");
    assert_ne!(unblinded["verdict"], unblinded["verdict_as_registered"]);

    folder.all(&["trial report study", "trial export study"]);
    let report = folder.read("study/report.md");
    let summary = report.split("## Verdict").next().unwrap();
    assert_says(summary, "As first registered, it gives the verdict not-interpretable");
    let verified = folder.json("trial verify study");
    assert_eq!(verified["verdict_as_registered"], unblinded["verdict_as_registered"]);
    assert_says(&verified["checked"], "The amended analysis gives");
}

#[test]
fn pay_that_is_not_what_participants_are_told_draws_a_warning() {
    let folder = Folder::with_study(8);
    let protocol = folder.read("study/protocol.toml");
    let line = protocol.lines().find(|line| line.starts_with("payment =")).unwrap();
    let problems = |promise: &str| {
        folder.write(
            "study/protocol.toml",
            protocol.replace(line, &format!("payment = '{promise}'")),
        );
        folder.json("trial check study")["diagnostics"].to_string()
    };
    assert!(!problems("£7.50, and 1,50 later.").contains("[pay]"));
    assert_says(problems("You get £9.00, and £2 later."), "[pay] has 7.50 and 1.50");
    folder.ok("trial register study");
    assert_says(&folder.json("trial payments study")["warnings"], "told: You get £9.00");
}
