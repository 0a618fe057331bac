//! What a participant can do: arrive, see their page, answer it and withdraw.

use std::sync::{
    Arc, Mutex, PoisonError,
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
    screen::{Reply, Screen},
    storage,
    text::quoted,
    trial::{
        Exits,
        allocation::{Arm, Seed},
        flow::{Page, Participant},
        materials::{self, Materials, Settings},
        study::{Kind, Person, Platform, SCHEMA, Study},
        withdrawal_screen,
    },
};

/// These take the place of a token for people of whom nothing is kept.
const CLOSED: &str = "closed";
const WITHDRAWN: &str = "withdrawn";

/// A study that is open to visitors. It serves the files in its database, never those in the folder.
pub struct Site {
    pub kind: Kind,
    settings: Settings,
    /// Where the excluded ids are. A preview has none.
    folder: Option<Folder>,
    /// By hash, so that an amendment takes effect without a restart.
    materials: Mutex<(String, Arc<Materials>)>,
    /// Set from an erasure until the files have been rewritten, so that a second try finishes the first.
    owes_scrub: AtomicBool,
}

pub struct Showing {
    pub screen: Screen,
    pub turn: String,
    pub can_withdraw: bool,
}

impl Site {
    pub fn registered(folder: &Folder) -> Result<(Self, Connection)> {
        folder.read(|_, _| Ok(()))?;
        folder.excluded_ids()?;
        Self::open(folder.database()?, folder.settings()?, Some(folder.clone()))
    }

    /// Each start takes up the folder's files as they then are, since a pilot is for changing them.
    pub fn pilot(folder: &Folder, seed: Option<u64>) -> Result<(Self, Connection)> {
        let ((materials, _), settings) = (setup::fit_materials(folder)?, folder.settings()?);
        let (mut database, now) =
            (SCHEMA.open(&folder.path.join(PILOT_DATABASE))?, folder.clock.now());
        storage::write(&mut database, |database| match Study::find(database)? {
            None => Study::register(
                database,
                Kind::Pilot,
                &materials.files,
                Seed::chosen_or_fresh(seed)?,
                now,
            )
            .map(drop),
            Some(study) if study.files()? != materials.files => {
                let answered = study.dataset()?.answers;
                let old = Materials::parse(study.files()?)?;
                if let Some(id) = old
                    .items
                    .replaced_in(&materials.items)
                    .filter(|id| answered.iter().any(|answer| answer.item == *id))
                {
                    return Err(wrong_stage(
                        format!("the pilot has answers to another question called {id}"),
                        "Give the new question a new id.",
                    ));
                }
                study.amend(&materials.files, "The pilot was restarted.", false, now).map(drop)
            }
            Some(_) => Ok(()),
        })?;
        Self::open(database, settings, Some(folder.clone()))
    }

    pub fn preview(folder: &Folder) -> Result<(Self, Connection)> {
        let database = SCHEMA.open_in_memory()?;
        Study::register(
            &database,
            Kind::Preview,
            &folder.materials()?.files,
            Seed::fresh()?,
            folder.clock.now(),
        )?;
        // The real codes and the real platform have no place in a preview.
        Self::open(database, Settings::parse(&Settings::fresh_text()?)?, None)
    }

    fn open(
        database: Connection,
        settings: Settings,
        folder: Option<Folder>,
    ) -> Result<(Self, Connection)> {
        let study = Study::of(&database)?;
        let (kind, materials) = (
            study.kind,
            Mutex::new((study.hash.clone(), Arc::new(Materials::parse(study.files()?)?))),
        );
        Ok((Self { kind, settings, folder, materials, owes_scrub: false.into() }, database))
    }

    pub fn latest_materials(&self) -> Arc<Materials> {
        self.materials.lock().unwrap_or_else(PoisonError::into_inner).1.clone()
    }

    /// The token of whoever this is: by their platform id, or the token that their browser kept, or a new one.
    pub fn arrive(
        &self,
        database: &Connection,
        platform: &Platform,
        kept_token: Option<&str>,
    ) -> Result<String> {
        let study = Study::of(database)?;
        let refuse = |code, message: String| {
            Err(Error::new(
                code,
                message,
                "Open the study from your platform's own link, or write to the researcher.",
            ))
        };
        if let Some(odd) = [&platform.id, &platform.study, &platform.session]
            .into_iter()
            .flatten()
            .find(|id| !materials::is_id(id))
        {
            return refuse(
                Code::BadName,
                format!("the link holds {}, which is not a platform's id", quoted(odd)),
            );
        }
        let known = match (&platform.id, kept_token) {
            (Some(id), _) => study.with_platform_id(id)?,
            _ if !self.settings.open_link => {
                return refuse(Code::Forbidden, "the link does not hold your platform id".into());
            }
            (None, Some(token)) => study.with_token(token)?,
            (None, None) => None,
        };
        match known.and_then(|person| person.token) {
            Some(token) => Ok(token),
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
        let study = Study::of(database)?;
        let token = study.enrol(&Platform::default())?;
        let participant =
            Participant { arm: Some(arm), stage, ..find(&study, &token)?.participant };
        study.advance(participant, &[], &*self.materials(&study)?, now).map(|()| token)
    }

    /// `address` is the participant's own, in full.
    pub fn show(
        &self,
        database: &Connection,
        token: &str,
        address: &str,
        now: Timestamp,
    ) -> Result<Showing> {
        let (study, stand_in) = (Study::of(database)?, |ending| Participant {
            ending: Some(ending),
            ..Participant::default()
        });
        let (participant, is_from_platform) = match token {
            CLOSED => (stand_in(Ending::Full), true),
            WITHDRAWN => (stand_in(Ending::Withdrew), false),
            _ => find(&study, token)
                .map(|person| (person.participant, person.platform_id.is_some()))?,
        };
        let materials = self.materials(&study)?;
        let conditions = study.conditions(&materials, now)?;
        let in_module = match participant.page(conditions) {
            Page::Lesson(_) => study.responses(participant.id, Stage::Module)?,
            _ => Vec::new(),
        };
        let exits = Exits {
            settings: &self.settings,
            private_link: (!is_from_platform).then_some(address),
        };
        let can_withdraw =
            participant.stage > Stage::Consent && participant.ending != Some(Ending::Withdrew);
        Ok(Showing {
            screen: participant.screen(conditions, &in_module, &exits),
            turn: participant.turn(),
            can_withdraw,
        })
    }

    /// A reply to any page but the present one is ignored, so that no answer is replaced or counted twice.
    pub fn respond(
        &self,
        database: &Connection,
        token: &str,
        reply: &Reply,
        now: Timestamp,
    ) -> Result<()> {
        let study = Study::of(database)?;
        let (Person { mut participant, platform_id, .. }, materials) =
            (find(&study, token)?, self.materials(&study)?);
        if reply.given("turn") != Some(&participant.turn())
            || participant.ending.is_some()
            || study.is_closed
        {
            return Ok(());
        }
        let is_listed = participant.stage == Stage::Screening
            && platform_id.map(|id| self.excludes(&id)).transpose()? == Some(true);
        let answers = participant.respond(reply, study.conditions(&materials, now)?, is_listed)?;
        study.advance(participant, &answers, &materials, now)
    }

    pub fn offer_withdrawal(&self, database: &Connection, token: &str) -> Result<Showing> {
        let study = Study::of(database)?;
        find(&study, token)?;
        Ok(Showing {
            screen: withdrawal_screen(&*self.materials(&study)?),
            turn: String::new(),
            can_withdraw: false,
        })
    }

    /// Gives the token to show next. After the lock, the participant's own no longer exists.
    pub fn withdraw(&self, database: &mut Connection, token: &str) -> Result<String> {
        let is_still_known = storage::write(database, |database| {
            let study = Study::of(database)?;
            if let Some(person) = study
                .with_token(token)?
                .filter(|person| person.participant.ending != Some(Ending::Withdrew))
            {
                self.owes_scrub.store(true, Ordering::Relaxed);
                study.withdraw(&person.participant)?;
            }
            Ok(study.with_token(token)?.is_some())
        })?;
        if self.owes_scrub.load(Ordering::Relaxed) {
            storage::scrub(database)?;
            self.owes_scrub.store(false, Ordering::Relaxed);
        } else if !is_still_known {
            find(&Study::of(database)?, token)?;
        }
        Ok(if is_still_known { token } else { WITHDRAWN }.to_owned())
    }

    /// The list and the pilot are read each time, so that an addition to either needs no restart.
    fn excludes(&self, id: &str) -> Result<bool> {
        let Some(folder) = &self.folder else { return Ok(false) };
        let pilot = folder.path.join(PILOT_DATABASE);
        let was_piloted = self.kind != Kind::Pilot
            && pilot.exists()
            && Study::of(&SCHEMA.open(&pilot)?)?.with_platform_id(id)?.is_some();
        Ok(was_piloted
            || folder.excluded_ids()?.iter().any(|listed| listed.eq_ignore_ascii_case(id)))
    }

    fn materials(&self, study: &Study<'_>) -> Result<Arc<Materials>> {
        let mut cached = self.materials.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.0 != study.hash {
            *cached = (study.hash.clone(), Arc::new(Materials::parse(study.files()?)?));
        }
        Ok(cached.1.clone())
    }
}

fn find(study: &Study<'_>, token: &str) -> Result<Person> {
    let hint = "Check that you copied all of it, or open the study again from where you found it.";
    study
        .with_token(token)?
        .ok_or_else(|| Error::new(Code::NotFound, "this link belongs to no participant", hint))
}
