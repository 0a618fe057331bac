//! Members' rights, blindness on the command line, and many writers at once.

use std::io::{BufRead, BufReader};

use serde_json::json;

use crate::{client::*, folder::*};

fn upload(server: &Server, headers: &str, table: &str) -> Reply {
    let body = format!(
        "--b\r\nContent-Disposition: form-data; name=\"then\"\r\n\r\nimport\r\n\
        --b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"t.csv\"\r\n\r\n{table}\r\n--b--\r\n"
    );
    server.send(
        "POST /scores",
        &format!("{headers}Content-Type: multipart/form-data; boundary=b\n"),
        &body,
    )
}

const SHEET: &str = "title,probability,time,resolve_by\nWill it ship?,0.01,2026-05-02,2026-12-20\n";

#[test]
fn a_forecast_only_member_can_do_nothing_else_by_any_route() {
    let folder = Folder::with_question();
    let guest = bearer(&folder, "guest --forecast-only");
    let server = Server::start(&folder, "");
    let before = folder.read(LEDGER);
    let ship = json!({"id": "ship"});
    for (name, arguments) in [
        ("add_question", json!({"title": "Q", "resolves": "r", "resolve_by": "friday"})),
        ("edit_question", json!({"id": "ship", "note": "n"})),
        ("resolve_question", json!({"id": "ship", "outcome": "no", "source": "s", "early": true})),
        ("resolve_question", json!({"id": "ship", "outcome": "no", "correct": true})),
        ("reopen_question", ship.clone()),
        ("void_question", ship.clone()),
        ("delete_question", ship.clone()),
    ] {
        assert_eq!(server.call(name, &guest, &arguments).status, 403, "{name}");
        assert_says(server.tool(name, &guest, &arguments).body, "you may forecast and read");
    }
    for form in [
        "edit&title=x",
        "resolve&outcome=No&source=s&early=on",
        "correct",
        "reopen",
        "undo",
        "void",
        "delete",
    ] {
        assert_eq!(
            server.send("POST /questions/ship", &guest, &format!("form={form}")).status,
            403,
            "{form}"
        );
    }
    assert_eq!(
        server.send("POST /new", &guest, "title=Q&resolves=r&resolve_by=friday").status,
        403
    );
    assert_eq!(upload(&server, &guest, SHEET).status, 403);
    assert_eq!(folder.read(LEDGER), before);

    let page = server.send("GET /questions/ship", &guest, "").body;
    assert!(
        page.contains("Save forecast")
            && !["Resolve<", "Edit<", "Delete<", "New question"]
                .iter()
                .any(|text| page.contains(text))
    );
    for (name, arguments) in [
        ("add_forecast", json!({"id": "ship", "probability": 0.6, "why": "w"})),
        ("add_trigger", json!({"id": "ship", "probability": 0.2, "text": "t"})),
        ("retract_forecast", json!({"id": "ship", "line": 1})),
        ("score_ledger", json!({})),
    ] {
        assert_eq!(server.call(name, &guest, &arguments).status, 200, "{name}");
    }
}

#[test]
fn a_list_of_members_has_format_2_only_while_it_needs_it() {
    let folder = Folder::with_question();
    let format = |line: &str| {
        folder.ok(line);
        let file = folder.path("home/members").read_dir().unwrap().next().unwrap().unwrap();
        serde_json::from_slice::<serde_json::Value>(&std::fs::read(file.path()).unwrap()).unwrap()["format"].take()
    };
    assert_eq!(
        ["member add ann", "member add bo --forecast-only", "member remove bo"].map(format),
        [1, 2, 1]
    );
}

#[test]
fn a_members_upload_adds_nothing_to_a_resolved_question() {
    let folder = Folder::with_forecast();
    folder.ok("resolve ship no --source log --early");
    let ann = bearer(&folder, "ann");
    let server = Server::start(&folder, "");
    let before = folder.read(LEDGER);
    assert_eq!(upload(&server, &ann, SHEET).status, 303);
    assert_says(
        server.send("GET /questions", &ann, "").body,
        "the ledger already had the outcome: 1 line",
    );
    assert_eq!(folder.read(LEDGER), before);
}

#[test]
fn a_moved_ledger_is_told_of_its_members_and_can_adopt_them() {
    let folder = Folder::with_question();
    let ann = bearer(&folder, "ann");
    std::fs::create_dir(folder.path("new")).unwrap();
    assert_eq!(folder.run("--file new member adopt .").status, Some(1));
    std::fs::rename(folder.path(LEDGER), folder.path("new").join(LEDGER)).unwrap();

    let mut command = folder.command("serve --listen 127.0.0.1:0 --json --file new");
    command.stderr(std::process::Stdio::piped());
    let mut server = Server::spawn(command);
    let mut said =
        BufReader::new(server.process.stderr.take().unwrap()).lines().map(Result::unwrap);
    assert_says(said.next().unwrap(), "stranded-members");
    assert_says(said.find(|line| line.contains("help")).unwrap(), "calibrant member adopt /");
    let status = |headers: &str| server.call("list_questions", headers, &json!({})).status;
    assert_eq!(status(""), 200);

    assert_says(folder.refused("--file new member adopt elsewhere.md", 1), "Give one of");
    assert_eq!(folder.json("--file new member adopt .")["members"][0]["name"], "agent:ann");
    assert_eq!([status(""), status(&ann)], [401, 200]);
    assert_eq!(folder.path("home/members").read_dir().unwrap().count(), 1);
}

#[test]
fn check_and_tidy_hide_from_a_blind_agent_what_show_hides() {
    let question = "### Rain?\nresolves: r\nresolve_by: 2026-12-20\nnote: SECRET\n\n";
    for line in [
        "* 2026-12-22 10:00 | human:kit | 37% | SECRET",
        "* 2026-05-02 10:00 | human:kit | 137% | SECRET",
        "* 2026-05-02 10:00 | human:kit | 100% | SECRET is guaranteed",
        "* 02/05/2026 | human:kit | 37% | SECRET",
        "<!-- 2026-05-02 10:00 | human:kit | 37% | SECRET -->",
    ] {
        let folder = Folder::with(LEDGER, format!("{question}{line}\n"));
        let sighted = folder.run("check --strict");
        assert_says(&sighted.out, "SECRET");
        assert_eq!(folder.run("check --strict --as agent:a").status, sighted.status);
        for command in ["check", "check --json", "tidy", "tidy --json", "tidy --write --json"] {
            let ran = folder.run(&format!("{command} --as agent:a"));
            let said = ran.out + &ran.err;
            let leaks = ["SECRET", "37%", "100%", "certainty", "guaranteed"]
                .iter()
                .any(|secret| said.contains(secret));
            assert!(!leaks, "{command}: {said}");
        }
    }
}

#[test]
fn a_reply_lists_a_thousand_diagnostics_with_the_errors_among_them_and_counts_the_rest() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    let text = format!(
        "# Q\nresolves: r\nresolve_by: 2026-12-20\n{}- 2026-01-02 · a · 300% · w\n",
        "- 2026-01-01 · a · 100% · w\n".repeat(1500)
    );
    let reply = server.call("check_predictions_md", "", &json!({ "text": text })).json();
    let listed = reply["diagnostics"].as_array().unwrap();
    assert_eq!((listed.len(), &listed[999]["severity"]), (1000, &json!("error")));
    assert_eq!([&reply["more_diagnostics"], &reply["warnings"]], [501, 1500]);
}

#[test]
fn of_writes_that_are_committed_together_each_has_its_own_result() {
    let table = "| id | Question | Resolves | Resolve by | Status |\n|---|---|---|---|---|\n| ship | Ship? | r | 2026-12-20 | open |\n";
    let folder = Folder::with(LEDGER, table);
    let server = Server::start(&folder, "--as agent:a");
    std::thread::scope(|scope| {
        for n in 1..=40 {
            let (name, arguments, status) = match n % 4 {
                0 => (
                    "add_forecast",
                    json!({"id": "ship", "probability": 0.6, "why": format!("line {n}.")}),
                    200,
                ),
                1 => (
                    "add_question",
                    json!({"title": "Twin?", "resolves": "r", "resolve_by": "friday"}),
                    200,
                ),
                // The first fails after it has asked its question, and the second has no place in a table.
                2 => (
                    "add_question",
                    json!({"title": "Sure?", "resolves": "r", "resolve_by": "friday", "probability": 1}),
                    422,
                ),
                _ => ("edit_question", json!({"id": "ship", "tags": ["new"]}), 409),
            };
            let server = &server;
            scope.spawn(move || {
                assert_eq!(server.call(name, "", &arguments).status, status, "{arguments}")
            });
        }
    });
    let check = folder.json("check");
    assert_eq!([&check["questions"], &check["forecasts"], &check["errors"]], [2, 10, 0]);
}
