//! Simulated participants, who take a copy of a study through its real pages over loopback.
//!
//! They go one after another on a simulated clock, so one seed always gives one result.

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
};

use jiff::{SignedDuration, Timestamp};
use rand::SeedableRng;

use super::{Address, participant};
use crate::{
    Code, Error, Result,
    screen::{Reply, prose},
    time::Clock,
    training::Random,
    trial::{
        Folder,
        closing::TrialReport,
        export::Exported,
        materials::Materials,
        rehearsing::{self, Cast, Rehearsal, Volunteer},
        site::Site,
        stage::Stage,
    },
};

const BETWEEN_ARRIVALS: SignedDuration = SignedDuration::from_mins(2);
const FOR_A_PAGE: SignedDuration = SignedDuration::from_secs(16);
/// No study has this many pages, so reaching it means that a page is not accepting answers.
const MOST_PAGES: usize = 100_000;

struct Browser<'m> {
    agent: ureq::Agent,
    url: String,
    clock: Arc<Mutex<Timestamp>>,
    materials: &'m Materials,
    /// Each item's and check's text as a page shows it, and its id.
    questions: foldhash::HashMap<String, &'m str>,
}

/// Gives the report, and writes the export to `export_to`. `progress` is told each share that is done.
pub fn rehearse(
    study: &Folder,
    request: &Rehearsal,
    export_to: PathBuf,
    progress: impl Fn(f64),
) -> Result<(TrialReport, Exported)> {
    let scratch = tempfile::tempdir()
        .map_err(|cause| Error::io("make a folder in", &std::env::temp_dir(), &cause))?;
    let mut copy =
        Folder { path: scratch.path().to_owned(), clock: Clock(Some(study.clock.now())) };
    let (materials, cast) = rehearsing::prepare(study, &copy, request)?;
    let (site, database) = Site::registered(&copy)?;
    // The copy is thrown away, so no answer need wait for the disk.
    database.execute_batch("PRAGMA synchronous = OFF")?;
    let clock = Arc::new(Mutex::new(copy.clock.now()));
    let (address, shared) =
        (Address::new(SocketAddr::from(([127, 0, 0, 1], 0)), None)?, clock.clone());
    let server = participant::bind(address, (site, database), move || {
        *shared.lock().unwrap_or_else(PoisonError::into_inner)
    })?;

    let items = materials.items.all.iter().map(|item| (&item.text, &item.id));
    let questions =
        items.chain(materials.items.checks.iter().map(|check| (&check.text, &check.id)));
    let questions = questions.map(|(text, id)| (prose::html(text), id.as_str())).collect();
    let agent =
        ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().new_agent();
    let (url, (stop, stopped)) = (server.url(), tokio::sync::oneshot::channel::<()>());
    let end = std::thread::scope(|scope| {
        scope.spawn(|| server.run_until(|| Ok(async { drop(stopped.await) })));
        let end = Browser { agent, url, clock, materials: &materials, questions }.recruit(
            &cast,
            copy.clock.now(),
            progress,
        );
        drop(stop);
        end
    })?;

    copy.clock = Clock(Some(end));
    rehearsing::conclude(&copy, export_to)
}

impl Browser<'_> {
    /// Brings people in until the study is full. Gives a time by which every follow-up has closed.
    fn recruit(self, cast: &Cast, start: Timestamp, progress: impl Fn(f64)) -> Result<Timestamp> {
        let (protocol, mut random) = (&self.materials.protocol, Random::seed_from_u64(cast.seed));
        let [opens, closes] = protocol
            .tests
            .follow_up_days
            .map(|days| SignedDuration::from_hours(24 * i64::from(days)));
        let (mut arrival, mut latest, mut randomised) = (start, start, 0);
        for number in 0u32.. {
            if randomised == protocol.sample.randomised {
                break;
            }
            arrival += BETWEEN_ARRIVALS;
            self.set_clock(|_| arrival);
            let mut volunteer = cast.volunteer(&mut random);
            let reached = self.walk(number, &mut volunteer, &mut random)?;
            latest = latest.max(self.set_clock(|now| now));
            if reached == Stage::FollowUp && volunteer.returns {
                self.set_clock(|now| now + opens);
                self.walk(number, &mut volunteer, &mut random)?;
            }
            randomised += u32::from(reached >= Stage::Module);
            progress(f64::from(randomised) / f64::from(protocol.sample.randomised));
        }
        Ok(latest + closes + SignedDuration::from_hours(i64::from(protocol.tests.hours_to_finish)))
    }

    /// Answers pages until one has no button, or the volunteer leaves. Gives the stage reached.
    fn walk(&self, number: u32, volunteer: &mut Volunteer, random: &mut Random) -> Result<Stage> {
        let (address, mut page) =
            read(self.agent.get(format!("{}/?PROLIFIC_PID=simulated-{number}", self.url)).call())?;
        for _ in 0..MOST_PAGES {
            let turn =
                between(&page, "name=\"turn\" value=\"", "\"").unwrap_or_default().to_owned();
            let stage = turn
                .split('.')
                .next()
                .and_then(|place| Stage::ALL.get(place.parse::<usize>().ok()?))
                .copied()
                .unwrap_or_default();
            if !page.contains("<button") || volunteer.leaves_at == Some(stage) {
                if volunteer.withdraws && stage >= Stage::Module {
                    read(
                        self.agent
                            .post(format!("{address}/withdraw"))
                            .send_form([("withdraw", "1")]),
                    )?;
                }
                return Ok(stage);
            }
            let wait =
                between(&page, "data-seconds=\"", "\"").and_then(|seconds| seconds.parse().ok());
            self.set_clock(|now| now + wait.map_or(FOR_A_PAGE, SignedDuration::from_secs));
            let reply = self.reply(&page, stage, volunteer, random).with("turn", turn);
            page = read(self.agent.post(&address).send_form(reply.0))?.1;
        }
        Err(stuck("a page never moved on"))
    }

    fn reply(
        &self,
        page: &str,
        stage: Stage,
        volunteer: &mut Volunteer,
        random: &mut Random,
    ) -> Reply {
        if stage == Stage::Module {
            let title = askama::filters::escape(
                &self.materials.module(crate::trial::allocation::Arm::A).title,
                askama::filters::Html,
            );
            volunteer.is_trained |=
                title.is_ok_and(|title| between(page, "<h1>", "</h1>") == Some(&title.to_string()));
            // A 1 is a valid option, count, percentage and range, and the analysis reads none of them.
            let names = page.split(" name=\"").skip(1).filter_map(|rest| rest.split('"').next());
            return names.fold(Reply::default(), |reply, name| reply.with(name, 1));
        }
        match (
            stage,
            between(page, "<div class=\"text\">", "</div>")
                .and_then(|text| self.questions.get(text)),
        ) {
            (Stage::Consent | Stage::Screening, _) => {
                volunteer.introduction(&self.materials.protocol, random)
            }
            (_, Some(id)) => volunteer.answer(&self.materials.items, id, stage, random),
            _ => Reply::default(),
        }
    }

    fn set_clock(&self, change: impl FnOnce(Timestamp) -> Timestamp) -> Timestamp {
        let mut now = self.clock.lock().unwrap_or_else(PoisonError::into_inner);
        *now = change(*now);
        *now
    }
}

/// The address that a request ended at, and its page.
fn read(
    response: Result<ureq::http::Response<ureq::Body>, ureq::Error>,
) -> Result<(String, String)> {
    let mut response = response.map_err(stuck)?;
    let page = response.body_mut().read_to_string().map_err(stuck)?;
    if !response.status().is_success() {
        let said = between(&page, "-error\">", "<")
            .or(between(&page, "autofocus>", "<"))
            .unwrap_or_default();
        return Err(stuck(format!("a page answered {}. {said}", response.status())));
    }
    Ok((ureq::ResponseExt::get_uri(&response).to_string(), page))
}

fn between<'p>(page: &'p str, start: &str, end: &str) -> Option<&'p str> {
    Some(page.split_once(start)?.1.split_once(end)?.0)
}

fn stuck(cause: impl std::fmt::Display) -> Error {
    Error::new(
        Code::Io,
        format!("a simulated participant could not go on: {cause}"),
        "Walk through the study with `calibrant trial preview`.",
    )
}
