//! A study of format 1 goes on showing its participants the same words, and reads their answers
//! the same way. A change to either snapshot changes studies that are already registered.

use std::fmt::Write;

use super::screen::ScreenView;
use crate::{
    screen::{Reply, Screen},
    trial::{
        Exits,
        allocation::Arm,
        flow::{Conditions, Participant, StudyPage},
        materials::{Materials, Settings},
        stage::{Ending, Stage},
    },
};

const ANSWERS: &str = "consent=1&about-age=30&about-gender=1&about-fluent=1&about-degree=1&about-statistics-degree=1&\
    about-earlier-training=1&about-logic-course=1&about-pilot=1&about-sponsor-tie=1&\
    have=1&lack=1&hits=1&alarms=1&answer=1&written-1=1&written-2=1&low=10&guess=20&high=90";

fn materials() -> Materials {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/stored/export-1/materials");
    let scratch = tempfile::tempdir().unwrap();
    std::fs::create_dir(scratch.path().join("texts")).unwrap();
    for part in ["", "texts"] {
        for file in std::fs::read_dir(format!("{folder}/{part}")).unwrap().map(|file| file.unwrap())
        {
            if file.path().is_file() {
                std::fs::copy(file.path(), scratch.path().join(part).join(file.file_name()))
                    .unwrap();
            }
        }
    }
    Materials::parse(Materials::read_files(scratch.path()).unwrap()).unwrap()
}

fn conditions(materials: &Materials) -> Conditions<'_> {
    let now = "2026-12-01T09:00:00Z".parse().unwrap();
    Conditions { materials, now, is_full: false, is_closed: false, skips_waits: true }
}

fn reply(encoded: &str) -> Reply {
    Reply(serde_urlencoded::from_str(encoded).unwrap())
}

/// The words of a page, without its markup.
fn words(screen: &Screen) -> String {
    let html =
        ScreenView { screen, turn: String::new(), refused: None, is_drill: false }.to_string();
    let texts = html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text));
    texts.flat_map(str::split_whitespace).collect::<Vec<_>>().join(" ")
}

#[test]
fn its_participants_see_the_same_pages() {
    let materials = materials();
    let conditions = conditions(&materials);
    let codes = "format = 1\nopen_link = true\nreturn_link = 'https://example.org/{code}'\n[codes]\nmain = 'M'\nfollow_up = 'L'\nscreen_out = 'O'\nno_consent = 'N'\nfull = 'F'\n";
    let settings = Settings::parse(codes).unwrap();
    let exits = Exits { settings: &settings, private_link: Some("LINK") };
    let mut pages = String::new();
    for arm in [Arm::A, Arm::B] {
        let mut participant =
            Participant { arm: Some(arm), rotation: Some(0), ..Participant::default() };
        let mut in_module = Vec::new();
        loop {
            if arm == Arm::A || participant.stage == Stage::Module {
                let screen = participant.screen(conditions, &in_module, &exits);
                writeln!(pages, "{arm:?} {}: {}", participant.turn(), words(&screen)).unwrap();
            }
            if matches!(participant.page(conditions), StudyPage::Finished | StudyPage::Ended(_)) {
                break;
            }
            let answers = participant.respond(&reply(ANSWERS), conditions, false).unwrap();
            in_module.extend(
                answers
                    .into_iter()
                    .filter(|answer| answer.stage == Stage::Module)
                    .map(|answer| answer.response),
            );
        }
        assert_eq!(participant.stage, Stage::Done);
    }
    for &ending in Ending::ALL {
        let participant = Participant { ending: Some(ending), ..Participant::default() };
        writeln!(pages, "{ending}: {}", words(&participant.screen(conditions, &[], &exits)))
            .unwrap();
    }
    insta::assert_snapshot!(pages);
}

#[test]
fn their_answers_are_read_the_same_way() {
    let materials = materials();
    let conditions = conditions(&materials);
    let typed = [
        ["10", "20", "90"],
        ["0.1", "0.2", "0.9"],
        ["10%", "20 %", "90 percent"],
        ["1,5", "2.5", "3,500"],
        ["1 000", "2k", "1.5 million"],
        ["−5", "0", "1e2"],
        ["1 in 10", "1/4", "50"],
        ["20", "20", "20"],
        ["30", "20", "90"],
        ["", "20", "90"],
        ["ten", "20", "90"],
    ];
    let at = |step| Participant {
        stage: Stage::PreTest,
        step,
        rotation: Some(0),
        ..Participant::default()
    };
    let mut readings = String::new();
    for is_chance in [false, true] {
        let is_wanted = |step: &u32| matches!(at(*step).page(conditions), StudyPage::Question(asked, ..) if asked.is_chance == is_chance);
        let step = (1..10).find(is_wanted).unwrap();
        for [low, guess, high] in typed {
            let reply = Reply::default().with("low", low).with("guess", guess).with("high", high);
            let read = match at(step).respond(&reply, conditions, false) {
                Ok(answers) => serde_json::to_string(&answers[0].response).unwrap(),
                Err(error) => format!("refused: {}", error.diagnostic().message),
            };
            writeln!(readings, "chance {is_chance}: {low} | {guess} | {high}: {read}").unwrap();
        }
    }
    insta::assert_snapshot!(readings);
}
