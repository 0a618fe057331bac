//! Every command that the README and the manual show is run, in its page's order.

use std::{fs, path::Path};

use crate::{
    client::Server,
    folder::{Folder, LEDGER, QUARTER, Ran, assert_says},
};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const WALK_THROUGHS: &str = "docs/walk-throughs.md";

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs"))
        .unwrap()
        .map(|file| format!("docs/{}", file.unwrap().file_name().display()));
    let names = docs
        .filter(|name| name.ends_with(".md"))
        .chain(["README.md".into(), "ARCHITECTURE.md".into()]);
    names
        .map(|name| {
            (fs::read_to_string(Path::new(ROOT).join(&name)).unwrap().replace("\r\n", "\n"), name)
        })
        .collect()
}

fn blocks<'p>(page: &'p str, language: &str) -> Vec<&'p str> {
    page.split(&format!("```{language}\n"))
        .skip(1)
        .filter_map(|rest| rest.split("```").next())
        .collect()
}

/// Returns what the command printed, if it is one that ends by itself.
fn run(folder: &Folder, line: &str) -> String {
    let hash = |step: usize| {
        folder.json("trial report study")["history"][step]["hash"].as_str().unwrap().to_owned()
    };
    match line.split(' ').take(2).collect::<Vec<_>>()[..] {
        ["serve", ..] | ["trial", "serve" | "preview"] => {
            let line = line.replace(" --open", "").replace(" --listen 0.0.0.0:7878", "");
            let server =
                Server::spawn(folder.command(&format!("{line} --listen 127.0.0.1:0 --json")));
            assert_eq!(server.send("GET /healthz", "", "").status, 200, "{line}");
        }
        ["mcp", ..] => {
            let hello = r#"{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "a", "version": "1"}}"#;
            folder.write("said", format!("{{\"jsonrpc\": \"2.0\", \"id\": 1, \"method\": \"initialize\", \"params\": {hello}}}\n"));
            assert_says(
                Ran::to_the_end(
                    folder.command(line).stdin(fs::File::open(folder.path("said")).unwrap()),
                )
                .out,
                "serverInfo",
            );
        }
        ["audit", ..] => {
            if !folder.path(".git").exists() {
                folder.commit();
                folder.git("tag v1.0");
            }
            return folder.ok(line);
        }
        ["trial", "init"] => {
            folder.ok(line);
            folder.write(
                "study/protocol.toml",
                folder
                    .read("study/protocol.toml")
                    .replace("= \"\"", "= \"a@example.org\"")
                    .replace("= 296", "= 8"),
            );
        }
        ["trial", "lock"] => {
            folder.all(&["trial amend study --close --reason 'No one came'", line]);
        }
        ["trial", "verify"] => {
            let line = line
                .replace("export", "study/export")
                .replace("REGISTRATION_HASH", &hash(0))
                .replace("DATA_HASH", &hash(2));
            return folder.ok(&line);
        }
        _ => return folder.ok(line),
    }
    String::new()
}

/// Runs the commands of a page or a part of one, and returns how many there were and their output.
fn run_all(folder: &Folder, text: &str) -> (usize, String) {
    let mut count = 0;
    let mut printed = String::new();
    for line in blocks(text, "sh").iter().flat_map(|block| block.lines()) {
        let uncommented = line.split(" #").next().unwrap();
        let command = uncommented.split(" > ").next().unwrap().trim();
        if let Some(own) = command.strip_prefix("calibrant ") {
            printed += &run(folder, own);
            count += 1;
        } else if let Some(own) = command.strip_prefix("git ") {
            assert_eq!(folder.git(own).status, Some(0), "{line}");
        }
    }
    (count, printed)
}

fn write_example_files(folder: &Folder) {
    let mut forecasts = "question,forecaster,probability,outcome\n".to_owned();
    for row in 0..24 {
        let question = row / 3;
        let who = ["alice", "bob", "cy"][row % 3];
        forecasts += &format!("q{question},{who},0.{},{}\n", 1 + row % 9, question % 2);
    }
    folder.write("forecasts.csv", &forecasts);
    folder.write("past.csv", &forecasts);
    folder.write("new.csv", "question,forecaster,probability\nq9,alice,0.9\n");
    folder.write("model.csv", format!("p,y\n{}", "0.8,1\n0.3,0\n".repeat(20)));
    folder.write("fatebook.csv", include_str!("../fixtures/imports/fatebook.csv"));
    folder.write("games.csv", "game,elo,market,y\na,0.6,0.7,1\nb,0.4,0.2,0\n");
    folder.write("picks.csv", "game,p\na,0.6\nb,0.4\n");
    folder.write("results.csv", "game_id,outcome\na,yes\nb,no\n");
    folder.write("oak.csv", "p,y\n0.6,1\n0.4,0\n");
    folder.write("elm.csv", "p,y\n0.7,1\n0.2,0\n");
    folder.write("matches.csv", "OddsH,OddsD,OddsA,FTR\n1.8,3.6,4.5,H\n2.9,3.2,2.5,D\n");

    let mut hub = "location,target_end_date,output_type,output_type_id,value\n".to_owned();
    for (level, value) in [(0.25, 8), (0.5, 10), (0.75, 13)] {
        hub += &format!("US,2026-01-03,quantile,{level},{value}\n");
    }
    folder.write("hub.csv", hub);
    folder.write("truth.csv", "location,date,observation\nUS,2026-01-03,11\n");
}

#[test]
fn every_example_runs() {
    let mut count = 0;
    for (page, name) in pages().into_iter().filter(|(_, name)| name != WALK_THROUGHS) {
        let folder = Folder::on_the_real_clock();
        write_example_files(&folder);
        if name != "README.md" {
            folder.write(LEDGER, QUARTER);
        }
        count += run_all(&folder, &page).0;
    }
    assert!(count > 40, "{count}");
}

#[test]
fn each_walk_through_runs_from_an_empty_folder_and_prints_what_it_shows() {
    let (page, _) = pages().into_iter().find(|(_, name)| name == WALK_THROUGHS).unwrap();
    let parts: Vec<_> = page.split("\n## ").skip(1).collect();
    assert_eq!(parts.len(), 6);
    for part in parts {
        let folder = Folder::on_the_real_clock();
        for file in fs::read_dir(Path::new(ROOT).join("examples")).unwrap().map(Result::unwrap) {
            folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
        }
        let (count, printed) = run_all(&folder, part);
        assert!(count > 3, "{part}");
        for shown in blocks(part, "text") {
            assert_says(&printed, shown);
        }
    }
}

#[test]
fn the_sample_ledger_request_and_output_are_true() {
    let page = |wanted: &str| pages().into_iter().find(|(_, name)| name == wanted).unwrap().0;
    Folder::with(LEDGER, blocks(&page("docs/ledger.md"), "markdown")[0]).ok("check --strict");
    assert_says(Folder::new().ok("demo"), blocks(&page("README.md"), "text")[0]);
    let folder = Folder::with_question();
    let serving = page("docs/serving.md");
    let body = serving.split("--json '").nth(1).unwrap().split('\'').next().unwrap();
    assert_eq!(Server::start(&folder, "").send("POST /api/v1/add_forecast", "", body).status, 200);
}

#[test]
fn every_link_between_pages_leads_somewhere() {
    let anchor = |heading: &str| {
        heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-")
            .replace(['`', '\'', ',', '?'], "")
    };
    for (page, name) in pages() {
        for link in page
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split(')').next())
            .filter(|link| !link.contains("://"))
        {
            let (file, place) = link.split_once('#').unwrap_or((link, ""));
            let own = Path::new(ROOT).join(&name);
            let target = if file.is_empty() { own } else { own.with_file_name(file) };
            let has_place = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == place)
            };
            assert!(target.exists() && (place.is_empty() || has_place()), "{name} links to {link}");
        }
    }
}
