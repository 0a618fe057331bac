//! The server: who may do what, retries, crowds and bad requests.

use serde_json::{Value, json};

use crate::{client::*, folder::*};

/// Every route that is not an operation and needs a sign-in.
const PAGES: &[&str] = &[
    "GET /",
    "GET /api",
    "GET /api/v1/openapi.json",
    "GET /mcp",
    "GET /nowhere",
    "POST /sign-out",
    "POST /",
    "POST /start",
    "GET /due.ics",
    "GET /due.ics?token=00",
    "POST /calendar",
    "GET /train",
    "GET /train/learn",
    "GET /train/progress",
    "GET /train/answers.csv",
    "GET /train/evidence",
    "POST /train/evidence",
    "GET /echo",
    "GET /new",
    "POST /new",
    "GET /questions",
    "GET /questions?text=secre&who=kit",
    "GET /questions/ship",
    "POST /questions/ship",
    "GET /review?who=kit",
    "GET /scores?use=all",
    "GET /audit",
    "POST /scores",
    "GET /calculators",
];

/// How many of the calls, from the first, need no ledger.
const CALCULATORS: usize = 7;

/// A good call of each operation, in an order that works on a ledger with the question `ship`.
fn calls() -> Vec<(String, Value)> {
    serde_json::from_str(include_str!("../clients/calls.json")).unwrap()
}

fn as_forecaster(name: &str, mut arguments: Value) -> Value {
    arguments["forecaster"] = name.into();
    arguments
}

#[test]
fn with_members_nothing_answers_a_stranger_or_lets_one_member_be_another() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    let ann = bearer(&folder, "ann");
    let before = folder.read(LEDGER);
    let mut names = [server.operations(&ann), calls().into_iter().map(|(name, _)| name).collect()];
    names[0].sort();
    names[1].sort();
    names[1].dedup();
    assert_eq!(names[0], names[1]);
    for stranger in ["", "Authorization: Bearer 00\n", "Cookie: calibrant=00\n"] {
        assert!(PAGES.iter().all(|page| server.send(page, stranger, "").status == 401));
        for (name, arguments) in calls() {
            assert_eq!(
                [
                    server.call(&name, stranger, &arguments).status,
                    server.tool(&name, stranger, &arguments).status
                ],
                [401; 2],
                "{name}"
            );
        }
    }
    for (name, arguments) in calls().into_iter().skip(CALCULATORS) {
        let arguments = as_forecaster("agent:bo", arguments);
        assert_eq!(server.call(&name, &ann, &arguments).status, 403, "{name}");
        assert_says(server.tool(&name, &ann, &arguments).body, "cannot act as");
    }
    assert_eq!(folder.read(LEDGER), before);
    folder.ok("member remove ann");
    assert_eq!(
        ["", &ann].map(|headers| server.call("list_questions", headers, &json!({})).status),
        [401; 2]
    );
    assert_eq!(server.send("GET /healthz", "", "").status, 200);
}

#[test]
fn no_route_or_tool_shows_a_hidden_forecast() {
    let folder = Folder::with_question();
    folder.ok("forecast ship 87% --why SECRET --word SECRET --as human:kit");
    folder.ok("trigger ship 87% SECRET --as human:kit");
    let ann = bearer(&folder, "ann");
    let link = link(&folder, "bo");
    let server = Server::start(&folder, "");
    let before = folder.read(LEDGER);
    let leaks = |body: &str| {
        ["SECRET", "0.87", "87%", "0.869999"].iter().any(|secret| body.contains(secret))
    };
    let probes = [
        ("review", json!({"who": "kit"})),
        ("list_questions", json!({"who": "kit"})),
        ("score_ledger", json!({"use": "all"})),
    ];
    for (name, arguments) in
        calls().into_iter().chain(probes.map(|(name, arguments)| (name.to_owned(), arguments)))
    {
        // These end the blindness by design: the caller forecasts, or the question closes.
        let may_show =
            ["add_forecast", "void_question", "resolve_question"].contains(&name.as_str());
        if name == "reveal_question" {
            continue;
        }
        for send in [Server::call, Server::tool] {
            assert_eq!(
                leaks(&send(&server, &name, &ann, &arguments).body),
                may_show && name != "add_forecast",
                "{name}"
            );
            folder.write(LEDGER, &before);
        }
    }
    let bo = cookie(&server, &link);
    assert!(
        PAGES
            .iter()
            .filter(|page| page.starts_with("GET"))
            .all(|page| !leaks(&server.send(page, &bo, "").body))
    );
    assert_eq!(server.call("list_questions", &ann, &json!({"text": "secret"})).json()["total"], 0);
    assert!(leaks(&server.call("reveal_question", &ann, &json!({"id": "ship"})).body));
    assert!(!leaks(&server.call("get_question", &bo, &json!({"id": "ship"})).body));
    assert!(
        !["show ship", "export", "list"]
            .iter()
            .any(|line| leaks(&folder.ok(&format!("{line} --as agent:x"))))
    );
}

#[test]
fn a_link_is_spent_by_one_post_and_stored_only_as_a_hash() {
    let folder = Folder::with_question();
    let link = link(&folder, "kit");
    let server = Server::start(&folder, "");
    let stored = folder
        .path("home/members")
        .read_dir()
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap());
    assert!(!stored.collect::<String>().contains(&link["/sign-in/".len()..]));
    assert_says(server.send(&format!("GET {link}"), "", "").body, "Sign in as kit");
    let kit = cookie(&server, &link);
    assert_eq!(server.send(&format!("POST {link}"), "", "").status, 401);
    assert_says(
        server
            .call("add_forecast", &kit, &json!({"id": "ship", "probability": 0.6, "why": "w"}))
            .body,
        "human:kit says 60%",
    );
    server.send("POST /sign-out", &kit, "");
    assert_eq!(server.send("GET /api", &kit, "").status, 401);
}

#[test]
fn a_calendar_token_reads_only_the_calendar_until_it_is_replaced() {
    let folder = Folder::with_question();
    let link = link(&folder, "kit");
    let server = Server::start(&folder, "");
    let kit = cookie(&server, &link);
    let new_token = || {
        server.send("POST /calendar", &kit, "");
        server.send("GET /", &kit, "").body.split_once("?token=").unwrap().1[..64].to_owned()
    };
    let old = new_token();
    let new = new_token();
    let calendar = server.send(&format!("GET /due.ics?token={new}"), "", "").body;
    assert_says(&calendar, "DTSTART;VALUE=DATE:20261220\r\nSUMMARY:Resolve: Will it ship?\r\n");
    assert_eq!(calendar, folder.ok("due --ics"));
    let bearer = format!("Authorization: Bearer {new}\n");
    for (request, headers) in [
        (format!("GET /due.ics?token={old}"), ""),
        (format!("GET /?token={new}"), ""),
        ("GET /".into(), &bearer),
    ] {
        assert_eq!(server.send(&request, headers, "").status, 401);
    }
}

#[test]
fn other_hosts_and_origins_are_refused_and_so_is_an_open_ledger_beyond_this_machine() {
    let folder = Folder::with_question();
    assert_says(folder.refused("serve --listen 0.0.0.0:0", 1), "member add");
    assert_says(folder.refused("serve --public-url https://calibrant.test", 1), "member add");
    let server = Server::start(&folder, "");
    for request in PAGES.iter().copied().chain([
        "GET /healthz",
        "POST /mcp",
        "POST /api/v1/list_questions",
        "POST /sign-in/x",
    ]) {
        assert_eq!(server.send(request, "Host: other.test\n", "").status, 403, "{request}");
        if !request.starts_with("POST") {
            continue;
        }
        for origin in ["Origin: http://other.test\n", "Origin: null\n"] {
            assert_eq!(server.send(request, origin, "").status, 403, "{request}");
        }
    }
    let own =
        server.call("list_questions", &format!("Origin: http://{}\n", server.address), &json!({}));
    assert_eq!((own.status, own.header("referrer-policy")), (200, "same-origin"));
    assert_says(own.header("content-security-policy"), "default-src 'none'");
}

#[test]
fn calculators_alone_are_open_to_anyone() {
    let folder = Folder::with_question();
    bearer(&folder, "ann");
    let server = Server::start(&folder, "--calculators-only");
    assert_eq!(server.operations("").len(), CALCULATORS);
    assert_near(&server.call("bayes_update", "", &calls()[0].1).json()["posterior"], 90.0 / 981.0);
    assert_eq!(server.call("list_questions", "", &json!({})).status, 404);
}

#[test]
fn every_write_is_safe_to_retry() {
    let folder = Folder::with_question();
    // A back-test needs three forecasters.
    for who in ["kit", "lee"] {
        folder.ok(&format!("forecast ship 60% --why hunch --as human:{who}"));
    }
    folder.commit();
    let server = Server::start(&folder, "");
    for (name, arguments) in calls().into_iter().skip(CALCULATORS) {
        let call = || {
            (
                server.call(&name, "", &as_forecaster("agent:a", arguments.clone())).status,
                folder.read(LEDGER),
            )
        };
        let first = call();
        assert_eq!((first.0, call()), (200, first), "{name}");
    }
}

#[test]
fn fifty_clients_and_the_command_line_lose_no_line() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    std::thread::scope(|scope| {
        for n in 1..=50 {
            let server = &server;
            let forecast = json!({"id": "ship", "probability": f64::from(n) / 100.0, "why": "w", "forecaster": format!("agent:{n}")});
            scope.spawn(move || {
                assert_eq!(
                    [(); 2].map(|()| server.call("add_forecast", "", &forecast).status),
                    [200; 2]
                )
            });
        }
        for _ in 0..10 {
            folder.ok("forecast ship 60% --why w");
        }
    });
    let text = folder.read(LEDGER);
    assert!((1..=50).all(|n| text.matches(&format!("· agent:{n} · {n}% · w\n")).count() == 1));
    assert_eq!(text.matches("human:sam").count(), 10);
}

#[test]
fn a_bad_request_is_told_its_cause_and_the_server_carries_on() {
    let folder = Folder::with_question();
    let server = Server::start(&folder, "");
    let nested = format!("{{\"id\":{}", "[".repeat(100_000));
    let forecast = r#"{"forecaster": "a", "why": "w", "#;
    for (name, headers, body, status, field, says) in [
        ("get_question", "", "{\"id\":", 400, "body", "EOF"),
        ("get_question", "", &nested, 400, "body", "recursion limit"),
        ("get_question", "Content-Length: 99999999\n", "", 413, "", "8 MiB"),
        ("get_question", "", "{}", 422, "id", "missing"),
        ("get_question", "", r#"{"id": "shi"}"#, 404, "id", "Did you mean: ship"),
        ("list_questions", "", r#"{"path": "x"}"#, 422, "path", "unknown field"),
        ("add_question", "", &format!("{forecast}\"tags\": 1}}"), 422, "tags", "sequence"),
        (
            "add_forecast",
            "",
            &format!("{forecast}\"id\": \"ship\", \"probability\": 61}}"),
            422,
            "probability",
            "0 to 1",
        ),
        (
            "add_forecast",
            "",
            r#"{"id": "ship", "probability": 0.6, "why": "w"}"#,
            422,
            "forecaster",
            "agent:scout",
        ),
    ] {
        let reply = server.send(&format!("POST /api/v1/{name}"), headers, body);
        assert_eq!(
            (reply.status, reply.json()["field"].as_str().unwrap_or_default()),
            (status, field),
            "{}",
            reply.body
        );
        assert_eq!(reply.header("content-type"), "application/problem+json");
        assert_says(reply.body, says);
    }
    for (body, says) in [("{", "EOF"), (&nested, "recursion limit")] {
        let reply = server.send("POST /mcp", "", body);
        assert!((400..500).contains(&reply.status) && reply.body.contains(says), "{}", reply.body);
    }
    folder.write(LEDGER, folder.read(LEDGER).replace("Will it ship", "Will it sail"));
    assert_says(server.call("get_question", "", &json!({"id": "ship"})).body, "Will it sail");
}

#[cfg(unix)]
#[test]
fn a_signal_stops_the_server_cleanly() {
    let folder = Folder::with_question();
    let mut server = Server::start(&folder, "");
    Ran::to_the_end(folder.program("sh").args(["-c", &format!("kill {}", server.process.id())]));
    assert!(server.process.wait().unwrap().success());
}
