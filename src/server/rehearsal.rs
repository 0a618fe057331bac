//! Simulated participants, who take a copy of a study through its real pages over loopback.
//!
//! They go one after another on a simulated clock, so one seed always gives one result.

use std::{
    net::SocketAddr,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use jiff::{SignedDuration, Timestamp};
use rand::SeedableRng;

use super::{Address, participant};
use crate::{
    Code, Error, Result, disk,
    locking::locked,
    screen::Reply,
    time::Clock,
    training::Random,
    trial::{
        Folder,
        allocation::Arm,
        closing::TrialReport,
        export::Exported,
        flow,
        materials::Materials,
        rehearsing::{self, Cast, RehearsalPlan, Volunteer},
        site::OpenSite,
        stage::Stage,
    },
    view::prose,
};

const BETWEEN_ARRIVALS: SignedDuration = SignedDuration::from_mins(2);
const FOR_A_PAGE: SignedDuration = SignedDuration::from_secs(16);
/// No study has this many pages, so reaching it means that a page is not accepting answers.
const MOST_PAGES: usize = 100_000;

struct Browser<'m> {
    agent: ureq::Agent,
    url: String,
    clock: SimulatedClock,
    materials: &'m Materials,
    /// Each item's and check's text as a page shows it, and its id.
    questions: foldhash::HashMap<String, &'m str>,
}

/// The time that the site and its visitors share.
#[derive(Clone)]
struct SimulatedClock(Arc<Mutex<Timestamp>>);

/// A page as a browser has it.
struct Loaded {
    /// Where the request ended, after any redirect.
    address: String,
    html: String,
}

/// Gives the report, and writes the export to `export_to`. `progress` is told each share that is
/// done.
pub fn rehearse(
    study: &Folder,
    plan: &RehearsalPlan,
    export_to: PathBuf,
    progress: impl Fn(f64),
) -> Result<(TrialReport, Exported)> {
    let start = study.clock.now();
    let scratch = disk::scratch_folder()?;
    let mut copy = Folder { path: scratch.path().to_owned(), clock: Clock(Some(start)) };
    let (materials, cast) = rehearsing::prepare(study, &copy, plan)?;
    let site = OpenSite::registered(&copy)?;
    // The copy is thrown away, so no answer need wait for the disk.
    site.database.execute_batch("PRAGMA synchronous = OFF")?;

    let clock = SimulatedClock(Arc::new(Mutex::new(start)));
    let site_clock = clock.clone();
    let address = Address::new(SocketAddr::from(([127, 0, 0, 1], 0)), None)?;
    let server = participant::bind(address, site, move || site_clock.now())?;
    let browser = Browser::new(server.url(), clock, &materials);
    let (stop, stopped) = tokio::sync::oneshot::channel::<()>();
    let end = std::thread::scope(|scope| {
        scope.spawn(|| server.run_until(|| Ok(async { drop(stopped.await) })));
        let end = browser.recruit(&cast, progress);
        drop(stop);
        end
    })?;

    copy.clock = Clock(Some(end));
    rehearsing::conclude(&copy, export_to)
}

impl<'m> Browser<'m> {
    fn new(url: String, clock: SimulatedClock, materials: &'m Materials) -> Self {
        let mut questions = foldhash::HashMap::default();
        for item in &materials.items.all {
            questions.insert(prose::html(&item.text), item.id.as_str());
        }
        for check in &materials.items.checks {
            questions.insert(prose::html(&check.text), check.id.as_str());
        }
        let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build();
        Self { agent: config.new_agent(), url, clock, materials, questions }
    }

    /// Brings people in until the study is full. Gives a time by which every follow-up has closed.
    fn recruit(self, cast: &Cast, progress: impl Fn(f64)) -> Result<Timestamp> {
        let protocol = &self.materials.protocol;
        let [opens, closes] = protocol.tests.follow_up_days.map(flow::days);
        let mut random = Random::seed_from_u64(cast.seed);
        let mut arrival = self.clock.now();
        let mut latest = arrival;
        let mut randomised = 0;
        for number in 0u32.. {
            if randomised == protocol.sample.randomised {
                break;
            }
            arrival += BETWEEN_ARRIVALS;
            self.clock.set(arrival);
            let mut volunteer = cast.volunteer(&mut random);
            let reached = self.walk(number, &mut volunteer, &mut random)?;
            latest = latest.max(self.clock.now());
            if reached == Stage::FollowUp && volunteer.returns {
                self.clock.advance(opens);
                self.walk(number, &mut volunteer, &mut random)?;
            }
            randomised += u32::from(reached >= Stage::Module);
            progress(f64::from(randomised) / f64::from(protocol.sample.randomised));
        }
        Ok(latest + closes + SignedDuration::from_hours(protocol.tests.hours_to_finish.into()))
    }

    /// Answers pages until one has no button, or the volunteer leaves. Gives the stage reached.
    fn walk(&self, number: u32, volunteer: &mut Volunteer, random: &mut Random) -> Result<Stage> {
        let link = format!("{}/?PROLIFIC_PID=simulated-{number}", self.url);
        let mut page = Loaded::read(self.agent.get(link).call())?;
        for _ in 0..MOST_PAGES {
            let stage = page.stage().unwrap_or_default();
            if !page.html.contains("<button") || volunteer.leaves_at == Some(stage) {
                if volunteer.withdraws && stage >= Stage::Module {
                    self.post(
                        &format!("{}/withdraw", page.address),
                        Reply::default().with("withdraw", 1),
                    )?;
                }
                return Ok(stage);
            }
            self.clock.advance(page.wait().unwrap_or(FOR_A_PAGE));
            let reply = self.reply(&page.html, stage, volunteer, random);
            page = self.post(&page.address, reply.with_any("turn", page.turn()))?;
        }
        Err(stuck("a page never moved on"))
    }

    fn reply(
        &self,
        html: &str,
        stage: Stage,
        volunteer: &mut Volunteer,
        random: &mut Random,
    ) -> Reply {
        match stage {
            Stage::Consent | Stage::Screening => {
                volunteer.introduction(&self.materials.protocol, random)
            }
            Stage::Module => {
                volunteer.is_trained |= self.is_the_lesson(html);
                any_valid_reply(html)
            }
            _ => {
                let text = between(html, "<div class=\"text\">", "</div>");
                match text.and_then(|text| self.questions.get(text)) {
                    Some(id) => volunteer.answer(self.materials, id, stage, random),
                    None if html.contains("name=\"about-") => {
                        volunteer.closing(&self.materials.protocol, random)
                    }
                    None => Reply::default(),
                }
            }
        }
    }

    fn is_the_lesson(&self, html: &str) -> bool {
        let title = &self.materials.module(Arm::A).title;
        let Ok(title) = askama::filters::escape(title, askama::filters::Html);
        between(html, "<h1>", "</h1>") == Some(&title.to_string())
    }

    fn post(&self, address: &str, reply: Reply) -> Result<Loaded> {
        Loaded::read(self.agent.post(address).send_form(reply.0))
    }
}

impl SimulatedClock {
    fn now(&self) -> Timestamp {
        *locked(&self.0)
    }

    fn set(&self, time: Timestamp) {
        *locked(&self.0) = time;
    }

    fn advance(&self, by: SignedDuration) {
        self.set(self.now() + by);
    }
}

impl Loaded {
    fn read(response: Result<ureq::http::Response<ureq::Body>, ureq::Error>) -> Result<Self> {
        let mut response = response.map_err(stuck)?;
        let html = response.body_mut().read_to_string().map_err(stuck)?;
        if !response.status().is_success() {
            let said = between(&html, "-error\">", "<").or(between(&html, "autofocus>", "<"));
            return Err(stuck(format!(
                "a page answered {}. {}",
                response.status(),
                said.unwrap_or_default()
            )));
        }
        Ok(Self { address: ureq::ResponseExt::get_uri(&response).to_string(), html })
    }

    fn turn(&self) -> Option<&str> {
        between(&self.html, "name=\"turn\" value=\"", "\"")
    }

    fn stage(&self) -> Option<Stage> {
        let (place, _) = self.turn()?.split_once('.')?;
        Stage::ALL.get(place.parse::<usize>().ok()?).copied()
    }

    fn wait(&self) -> Option<SignedDuration> {
        let seconds = between(&self.html, "data-seconds=\"", "\"")?;
        seconds.parse().ok().map(SignedDuration::from_secs)
    }
}

/// A 1 is a valid option, count, percentage and range, and the analysis reads none of them.
fn any_valid_reply(html: &str) -> Reply {
    let mut reply = Reply::default();
    for rest in html.split("name=\"").skip(1) {
        if let Some((name, _)) = rest.split_once('"') {
            reply = reply.with(name, 1);
        }
    }
    reply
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
