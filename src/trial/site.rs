//! What a participant can do: arrive, see their page, answer it and withdraw.

use std::sync::{
    Arc, Mutex,
    atomic::{AtomicBool, Ordering},
};

use jiff::Timestamp;
use rusqlite::Connection;

use super::{
    Folder,
    folder::{PILOT_DATABASE, wrong_stage},
    setup,
    stage::{Ending, Stage},
};
use crate::{
    Code, Error, Result,
    locking::locked,
    screen::{Reply, Screen},
    storage,
    text::quoted,
    trial::{
        Exits,
        allocation::{Arm, Seed},
        flow::{Participant, StudyPage},
        materials::{self, Materials, Settings},
        not_invited_screen,
        study::{Person, Platform, SCHEMA, Study, StudyKind},
        withdrawal_screen,
    },
};

/// These take the place of a token for people of whom nothing is kept.
const CLOSED: &str = "closed";
const WITHDRAWN: &str = "withdrawn";
const NOT_INVITED: &str = "not-invited";

/// A study that is open to visitors. It serves the files in its database, never those in the folder.
pub struct Site {
    pub kind: StudyKind,
    settings: Settings,
    /// Where the excluded ids are. A preview has none.
    folder: Option<Folder>,
    materials: Mutex<InForce>,
    /// Set from an erasure until the files have been rewritten, so that a second try finishes the first.
    owes_scrub: AtomicBool,
}

/// A site, and the database that each of its functions must be given.
pub struct OpenSite {
    pub site: Site,
    pub database: Connection,
}

/// The materials are kept with their hash, so that an amendment takes effect without a restart.
struct InForce {
    hash: String,
    materials: Arc<Materials>,
}

pub struct Showing {
    pub screen: Screen,
    pub turn: String,
    pub can_withdraw: bool,
    /// The page turns them away, and [`Site::turn_away`] has still to record that.
    pub turns_away: bool,
}

/// Which of the study's links someone came by.
#[derive(Clone, Copy, PartialEq)]
pub enum Entrance {
    Main,
    /// It enrols no one.
    FollowUp,
}

impl OpenSite {
    pub fn registered(folder: &Folder) -> Result<Self> {
        folder.refuse_if_changed()?;
        folder.excluded_ids()?;
        Self::new(folder.database()?, folder.settings()?, Some(folder.clone()))
    }

    /// Each start takes up the folder's files as they then are, since a pilot is for changing them.
    pub fn pilot(folder: &Folder, seed: Option<u64>) -> Result<Self> {
        let (materials, _) = setup::fit_materials(folder)?;
        let settings = folder.settings()?;
        let now = folder.clock.now();
        let mut database = SCHEMA.open(&folder.path.join(PILOT_DATABASE))?;
        storage::write(&mut database, |database| {
            if let Some(study) = Study::find(database)? {
                return restart_pilot(&study, &materials, now);
            }
            Study::register(
                database,
                StudyKind::Pilot,
                &materials,
                Seed::chosen_or_fresh(seed)?,
                now,
            )?;
            Ok(())
        })?;
        Self::new(database, settings, Some(folder.clone()))
    }

    pub fn preview(folder: &Folder) -> Result<Self> {
        let database = SCHEMA.open_in_memory()?;
        let materials = folder.materials()?;
        Study::register(
            &database,
            StudyKind::Preview,
            &materials,
            Seed::fresh()?,
            folder.clock.now(),
        )?;
        // The real codes and the real platform have no place in a preview.
        Self::new(database, Settings::parse(&Settings::fresh_text()?)?, None)
    }

    fn new(database: Connection, settings: Settings, folder: Option<Folder>) -> Result<Self> {
        let study = Study::open(&database)?;
        let materials = Mutex::new(InForce::read(&study)?);
        let site = Site { kind: study.kind, settings, folder, materials, owes_scrub: false.into() };
        Ok(Self { site, database })
    }
}

fn restart_pilot(study: &Study<'_>, new: &Materials, now: Timestamp) -> Result<()> {
    let old_files = study.files()?;
    if old_files == new.files {
        return Ok(());
    }
    let old = Materials::parse(old_files)?;
    if old.format() != new.format() {
        let hint =
            format!("Move {PILOT_DATABASE} away, and add its platform ids to the excluded ones.");
        return Err(wrong_stage("the pilot began in another format of study", hint));
    }
    let answers = study.dataset()?.answers;
    if let Some(id) = old.items.replaced_in(&new.items)
        && answers.iter().any(|answer| answer.item == id)
    {
        let message = format!("the pilot has answers to another question called {id}");
        return Err(wrong_stage(message, "Give the new question a new id."));
    }
    study.amend(&new.files, "The pilot was restarted.", false, now)?;
    Ok(())
}

impl InForce {
    fn read(study: &Study<'_>) -> Result<Self> {
        Ok(Self {
            hash: study.hash.clone(),
            materials: Arc::new(Materials::parse(study.files()?)?),
        })
    }
}

impl Site {
    pub fn latest_materials(&self) -> Arc<Materials> {
        locked(&self.materials).materials.clone()
    }

    /// The token of whoever this is: by their platform id, or the token that their browser kept,
    /// or a new one.
    pub fn arrive(
        &self,
        database: &Connection,
        platform: &Platform,
        kept_token: Option<&str>,
        entrance: Entrance,
    ) -> Result<String> {
        const HINT: &str =
            "Open the study from your platform's own link, or write to the researcher.";
        let study = Study::open(database)?;
        for id in [&platform.id, &platform.study, &platform.session].into_iter().flatten() {
            if !materials::is_id(id) {
                let message =
                    format!("the link holds {}, which is not a platform's id", quoted(id));
                return Err(Error::new(Code::BadName, message, HINT));
            }
        }
        if platform.id.is_none() && !self.settings.open_link {
            return Err(Error::new(
                Code::Forbidden,
                "the link does not hold your platform id",
                HINT,
            ));
        }
        let known = match (&platform.id, kept_token) {
            (Some(id), _) => study.with_platform_id(id)?,
            (None, Some(token)) => study.with_token(token)?,
            (None, None) => None,
        };
        match known.and_then(|person| person.token) {
            Some(token) => Ok(token),
            None if entrance == Entrance::FollowUp => Ok(NOT_INVITED.to_owned()),
            None if study.is_closed => Ok(CLOSED.to_owned()),
            None => study.enrol(platform),
        }
    }

    /// Starts a preview in one arm, at any stage.
    pub fn arrive_at(
        &self,
        database: &Connection,
        arm: Arm,
        stage: Stage,
        now: Timestamp,
    ) -> Result<String> {
        let study = Study::open(database)?;
        let token = study.enrol(&Platform::default())?;
        let participant =
            Participant { arm: Some(arm), stage, ..find(&study, &token)?.participant };
        study.advance(participant, &[], &*self.materials(&study)?, now)?;
        Ok(token)
    }

    /// `address` is the participant's own, in full.
    pub fn show(
        &self,
        database: &Connection,
        token: &str,
        address: &str,
        now: Timestamp,
    ) -> Result<Showing> {
        let study = Study::open(database)?;
        let stand_in = |ending| Participant { ending: Some(ending), ..Participant::default() };
        let (participant, is_from_platform) = match token {
            CLOSED | NOT_INVITED => (stand_in(Ending::Full), true),
            WITHDRAWN => (stand_in(Ending::Withdrew), false),
            _ => {
                let person = find(&study, token)?;
                (person.participant, person.platform_id.is_some())
            }
        };
        let materials = self.materials(&study)?;
        let conditions = study.conditions(&materials, now)?;
        let page = participant.page(conditions);
        let in_stage = match page {
            StudyPage::Lesson(_) | StudyPage::ExampleFeedback => {
                study.responses(participant.id, participant.stage)?
            }
            _ => Vec::new(),
        };
        let exits = Exits {
            settings: &self.settings,
            private_link: (!is_from_platform).then_some(address),
        };
        let screen = match token {
            NOT_INVITED => not_invited_screen(&materials, &exits),
            _ => participant.screen(conditions, &in_stage, &exits),
        };
        Ok(Showing {
            screen,
            turn: participant.turn(),
            can_withdraw: participant.stage > Stage::Consent && !participant.has_withdrawn(),
            turns_away: participant.ending.is_none() && matches!(page, StudyPage::Ended(_)),
        })
    }

    /// Records that someone was shown that the study is full or closed. It tells them apart from
    /// those who had stopped by themselves. Locked rows do not change.
    pub fn turn_away(&self, database: &Connection, token: &str, now: Timestamp) -> Result<()> {
        let study = Study::open(database)?;
        let Some(Person { participant, .. }) = study.with_token(token)? else { return Ok(()) };
        let materials = self.materials(&study)?;
        if let StudyPage::Ended(ending) = participant.page(study.conditions(&materials, now)?)
            && participant.ending.is_none()
            && study.history()?.data_hash().is_none()
        {
            let participant = Participant { ending: Some(ending), ..participant };
            study.advance(participant, &[], &materials, now)?;
        }
        Ok(())
    }

    /// A reply to any page but the present one is refused as changed, so that no answer is replaced
    /// or counted twice.
    pub fn respond(
        &self,
        database: &Connection,
        token: &str,
        reply: &Reply,
        now: Timestamp,
    ) -> Result<()> {
        let study = Study::open(database)?;
        let Person { mut participant, platform_id, .. } = find(&study, token)?;
        let materials = self.materials(&study)?;
        if participant.ending.is_some() || study.is_closed {
            return Ok(());
        }
        if reply.given("turn") != Some(&participant.turn()) {
            return Err(Error::new(Code::Changed, materials.language().say("notice-stale"), ""));
        }
        let is_listed = match platform_id {
            Some(id) if participant.stage == Stage::Screening && participant.step == 0 => {
                self.excludes(&id)?
            }
            _ => false,
        };
        let answers = participant.respond(reply, study.conditions(&materials, now)?, is_listed)?;
        study.advance(participant, &answers, &materials, now)
    }

    pub fn offer_withdrawal(&self, database: &Connection, token: &str) -> Result<Showing> {
        let study = Study::open(database)?;
        find(&study, token)?;
        Ok(Showing {
            screen: withdrawal_screen(&*self.materials(&study)?),
            turn: String::new(),
            can_withdraw: false,
            turns_away: false,
        })
    }

    /// Gives the token to show next. In format 1, the participant's own goes after the lock.
    pub fn withdraw(&self, database: &mut Connection, token: &str) -> Result<String> {
        let is_still_known = storage::write(database, |database| {
            let study = Study::open(database)?;
            if let Some(person) = study.with_token(token)?
                && !person.participant.has_withdrawn()
            {
                self.owes_scrub.store(true, Ordering::Relaxed);
                study.withdraw(&person, &*self.materials(&study)?)?;
            }
            Ok(study.with_token(token)?.is_some())
        })?;
        if self.owes_scrub.load(Ordering::Relaxed) {
            storage::scrub(database)?;
            self.owes_scrub.store(false, Ordering::Relaxed);
        } else if !is_still_known {
            find(&Study::open(database)?, token)?;
        }
        Ok(if is_still_known { token } else { WITHDRAWN }.to_owned())
    }

    /// The list and the pilot are read each time, so that an addition to either needs no restart.
    fn excludes(&self, id: &str) -> Result<bool> {
        let Some(folder) = &self.folder else { return Ok(false) };
        let pilot = folder.path.join(PILOT_DATABASE);
        let was_piloted = self.kind != StudyKind::Pilot
            && pilot.exists()
            && Study::open(&SCHEMA.open(&pilot)?)?.with_platform_id(id)?.is_some();
        Ok(was_piloted
            || folder.excluded_ids()?.iter().any(|listed| listed.eq_ignore_ascii_case(id)))
    }

    fn materials(&self, study: &Study<'_>) -> Result<Arc<Materials>> {
        let mut cached = locked(&self.materials);
        if cached.hash != study.hash {
            *cached = InForce::read(study)?;
        }
        Ok(cached.materials.clone())
    }
}

fn find(study: &Study<'_>, token: &str) -> Result<Person> {
    let hint = "Check that you copied all of it, or open the study again from where you found it.";
    study
        .with_token(token)?
        .ok_or_else(|| Error::new(Code::NotFound, "this link belongs to no participant", hint))
}
