//! What holds for every command.

use std::process::Stdio;

use crate::folder::*;

#[test]
fn exit_status_two_is_only_for_usage() {
    let folder = Folder::with_question();
    for (line, status, says) in [
        ("frobnicate", 2, "frobnicate"),
        ("forecast ship --loud", 2, "--loud"),
        ("forecast ship 60%", 2, "--why"),
        ("add Vague? --resolves x", 2, "--by"),
        ("resolve ship yes", 2, "--source"),
        ("forecast ship -5% --why x", 1, "0% to 100%"),
        ("forecast ship 60% --why ''", 1, "empty"),
        ("forecast ship 60% --why x --as combined", 1, "pooled"),
        ("forecast ship 60% --why x --as 'a · b'", 1, "forecaster"),
        ("score --use best", 1, "time-weighted"),
        ("score --bins many", 1, "many"),
        ("review --quarter 2026-Q5", 1, "2026-Q2"),
        ("check --file missing.md", 1, "missing.md"),
    ] {
        assert_says(folder.refused(line, status), says);
    }
}

#[test]
fn the_nearest_ledger_is_used_and_then_the_personal_one() {
    let folder = Folder::new();
    assert_eq!(folder.refused("list", 1)["code"], "no-ledger");
    folder.ok("init --global");
    assert_says(&folder.json(ASK)["file"], "home");
    folder.write(LEDGER, QUARTER);
    std::fs::create_dir_all(folder.path("a/b")).unwrap();
    assert_says(
        Ran::to_the_end(folder.command("list").current_dir(folder.path("a/b"))).out,
        "12 questions",
    );
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::with(LEDGER, QUARTER);
    for line in ["score", "list --json", "completions bash", "man"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = Ran::to_the_end(folder.command(line).stdout(writer).stderr(Stdio::piped()));
        assert_eq!((ran.status, ran.err.as_str()), (Some(0), ""), "{line}");
    }
}

#[test]
fn text_in_the_file_cannot_drive_the_terminal() {
    let folder = Folder::with(
        LEDGER,
        "# A\x1b[2J\nid: a\nstatus: open\n- 2026-01-01 · b\x1b]0;x · 5% · \x1b[2J\n- 2026-01-01 · b · 5\x1b[2J% · x\n",
    );
    for line in ["list", "show a", "check", "tidy"] {
        let ran =
            Ran::to_the_end(folder.command(line).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1"));
        assert!(
            !["\x1b[2J", "\x1b]"]
                .iter()
                .any(|code| ran.out.contains(code) || ran.err.contains(code)),
            "{line}"
        );
    }
}

#[test]
fn completions_and_the_man_page_know_the_commands() {
    let folder = Folder::new();
    assert_says(folder.ok("completions zsh"), "--hit-rate");
    assert_says(folder.ok("man"), "calibrant\\-review");
    folder.ok("man --dir pages");
    assert_says(folder.read("pages/calibrant-review.1"), "quarter");
}

#[test]
fn the_terminal_markdown_and_html_give_the_same_report() {
    let folder = Folder::with(LEDGER, QUARTER);
    let text = folder.ok("score --html -1.html");
    let markdown = folder.ok("score --markdown");
    assert!(markdown.starts_with("# Scores of 12 final forecasts"), "{markdown}");
    for drawn in [text, markdown, folder.read("-1.html")] {
        for part in ["Reliability", "0.191", "too short to judge"] {
            assert_says(&drawn, part);
        }
    }
}
