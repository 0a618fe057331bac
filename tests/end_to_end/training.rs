//! The drills in the terminal and over HTTP.

use std::{fs::File, thread};

use crate::{
    client::Server,
    folder::{Folder, LEDGER, QUARTER, Ran, assert_says},
};

pub fn play(folder: &Folder, line: &str, typed: &str) -> Ran {
    folder.write("typed", typed);
    let ran =
        Ran::to_the_end(folder.command(line).stdin(File::open(folder.path("typed")).unwrap()));
    assert_eq!(ran.status, Some(0), "{}", ran.err);
    ran
}

#[test]
fn each_drill_plays_in_the_terminal_and_its_answers_are_kept_for_that_player() {
    let folder = Folder::new();
    assert_says(
        play(&folder, "train base-rates --seed 1", &"1\n\n".repeat(10)).out,
        "of the last 10 right",
    );
    assert_says(
        play(&folder, "train evidence --seed 1", &"60\n\n".repeat(8)).out,
        "You ended at 60%",
    );
    let ranges = play(&folder, "train intervals --seed 1", "9\n3\n5\n3,5\n0.02k\n90\n");
    assert!(ranges.err.contains("is above your best guess") && ranges.err.contains("= 20"));
    assert_says(ranges.out, "You said 3.5 to 90");
    assert_says(play(&folder, "train intervals --two-way", "1\n4\n").out, "for being 80% sure");
    assert_says(
        play(&folder, "train lesson", &"1\n".repeat(120)).out,
        "You have finished the lesson",
    );

    let progress = folder.json("train progress");
    let answered = ["base_rates", "evidence", "intervals", "two_way"]
        .map(|drill| progress[drill]["answered"].as_u64().unwrap());
    assert_eq!((answered, &progress["lessons_finished"]), ([10, 8, 1, 1], &1.into()));
    assert_eq!(folder.json("train export")["answers"].as_array().unwrap().len(), 38);
    assert_eq!(folder.json("train progress --as human:kit")["base_rates"]["answered"], 0);
}

#[test]
fn a_seed_repeats_the_questions_and_settings_are_remembered() {
    let [first, second] =
        [(); 2].map(|()| play(&Folder::new(), "train base-rates --seed 7", "1\n\n2\n").out);
    assert_eq!(first, second);
    let folder = Folder::new();
    play(&folder, "train base-rates --kinds rates,twice --level 3 --typing", "");
    assert_says(play(&folder, "train base-rates", "").out, "Level 3 of 10");
    assert_says(&folder.refused("train base-rates --level 11", 1)["hint"], "from 1 to 10");
}

#[test]
fn written_text_stays_text_in_a_page_and_in_the_export() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--as human:sam");
    let mut pages = String::new();
    for _ in 0..16 {
        let turn = server.send("GET /train/lesson", "", "").turn().to_owned();
        let fields = "have=1&lack=1&hits=1&alarms=1&answer=1&written-1=%3D1%2B<b>x%1B[2J%C2%9B2J&written-2=1";
        server.send("POST /train/lesson", "", &format!("turn={turn}&{fields}"));
        pages += &server.send("GET /train/lesson", "", "").body;
    }
    assert!(pages.contains("=1+&#60;b&#62;x") && !pages.contains("<b>x"));
    assert_says(server.send("GET /train/answers.csv", "", "").body, "'=1+<b>x");
    for format in ["csv", "json"] {
        let export = folder.ok(&format!("train export --format {format}"));
        assert!(export.contains("[2J") && !export.contains(['\u{1b}', '\u{9b}']), "{export}");
    }
}

#[test]
fn a_submit_counts_once_however_often_it_is_sent_and_survives_a_restart() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    server.send("POST /train/base-rates", "", "turn=0&move=start");
    let answer = format!("turn={}&answer=1", server.send("GET /train/base-rates", "", "").turn());
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                assert_eq!(server.send("POST /train/base-rates", "", &answer).status, 303)
            });
        }
    });
    drop(server);
    let server = Server::start(&folder, "");
    assert_says(server.send("GET /train/base-rates", "", "").body, "Count the crowd");
    assert_eq!(server.send("GET /train/answers.csv", "", "").body.lines().count(), 2);
}

#[test]
fn an_ending_reads_no_line_of_a_pipe_and_play_goes_on() {
    let folder = Folder::new();
    let ranges = play(&folder, "train intervals --seed 1", &"1\n50\n90\n\n".repeat(25));
    assert!(ranges.err.lines().all(|line| !line.contains("needs an answer")), "{}", ranges.err);
    assert_eq!(ranges.out.matches("The end of round").count(), 2);
    let picks = play(&folder, "train intervals --two-way", &"1\n4\n\n".repeat(11));
    assert_eq!(picks.out.matches("The end of round").count(), 1);

    // Each script ends on the last answer, so the next is first shown what was left.
    for (line, typed, ending) in [
        ("train intervals --two-way=false", "1\n50\n90\n\n".repeat(5), "The end of round 3"),
        ("train evidence", "60\n\n".repeat(8), "The claim was"),
        ("train base-rates --together", "1\n".repeat(10) + "\n", "of the last 10 right"),
    ] {
        let typed = &typed[..typed.len() - 1];
        play(&folder, line, typed);
        assert_says(play(&folder, line, typed).out, ending);
    }
    let progress = folder.json("train progress");
    let answered = ["base_rates", "evidence", "intervals", "two_way"]
        .map(|drill| progress[drill]["answered"].as_u64().unwrap());
    assert_eq!(answered, [20, 16, 35, 11]);
}

#[test]
fn the_overview_and_todays_session_follow_the_review() {
    let folder = Folder::new();
    assert_says(folder.ok("train"), "calibrant train today");
    assert!(!folder.path("home/progress.sqlite").exists());
    folder.write(LEDGER, QUARTER);
    let reason = &folder.json("train")["today"]["parts"][0]["reason"];
    assert_says(reason, "From your review: Your first forecasts");
    assert_says(play(&folder, "train today", &"1\n".repeat(60)).out, "five minutes done");
    let overview = folder.json("train");
    assert_eq!(
        (&overview["days_practised"], &overview["today"]["done"]),
        (&1.into(), &true.into())
    );
}

#[test]
fn a_stale_answer_is_dropped_and_explained() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    server.send("POST /train/evidence", "", "turn=0&move=start");
    let stale = server.send("POST /train/evidence", "", "turn=0&belief=70");
    let page = server.send(&format!("GET {}", stale.header("location")), "", "").body;
    assert!(page.contains("was not counted") && page.contains("Round 1 of 8"));
}

#[test]
fn a_damaged_or_newer_record_is_refused_and_left_alone() {
    let folder = Folder::new();
    play(&folder, "train evidence", "60\n");
    let path = folder.path("home/progress.sqlite");
    rusqlite::Connection::open(&path).unwrap().pragma_update(None, "user_version", 99).unwrap();
    assert_eq!(folder.refused("train progress", 1)["code"], "newer-format");
    folder.write("home/progress.sqlite", "not a database, but long enough to be read as one");
    assert_says(&folder.refused("train evidence", 1)["message"], "damaged");
    assert_says(folder.read("home/progress.sqlite"), "not a database");
}
