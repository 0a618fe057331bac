//! Looking after a study while it runs. Nothing here shows an arm or an outcome, except a pilot's.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use rusqlite::Connection;
use serde::Serialize;

use super::{
    Folder,
    flow::{Conditions, Participant},
    folder::{DATABASE, EXCLUDED_IDS, PILOT_DATABASE, PREREGISTRATION, claim, fill, wrong_stage},
    stage::Stage,
};
use crate::{
    Code, Error, Result,
    diagnostic::Control,
    storage,
    text::quoted,
    trial::{
        analysis::pilot::Pilot,
        materials::{Materials, settings},
        standing::{Errand, State, Status},
        study::{SCHEMA, Study},
    },
};

#[derive(Serialize)]
pub struct Roster {
    pub participants: Vec<Contact>,
    /// How many came without a platform id, and so cannot be listed.
    pub without_id: usize,
    #[serde(skip)]
    pub errand: Option<Errand>,
}

#[derive(Serialize)]
pub struct Contact {
    pub id: String,
    pub state: State,
    /// The first part that they have not finished.
    pub reached: Stage,
    pub attention_failures: usize,
    pub follow_up_opens: Option<Timestamp>,
    pub follow_up_closes: Option<Timestamp>,
    pub due: Vec<Errand>,
}

#[derive(Serialize)]
pub struct Withdrawn {
    /// Until the lock. After it, the link from their platform id to their answers is erased instead.
    pub answers_erased: bool,
}

#[derive(Serialize)]
pub struct Forgotten {
    pub forgotten: usize,
    /// How many platform ids the pilot still holds.
    pub left_in_pilot: usize,
}

#[derive(Serialize)]
pub struct Backup {
    pub folder: String,
}

/// Whose data a command is about.
#[derive(Clone, Copy, PartialEq)]
pub enum Cohort {
    Main,
    Pilot,
}

impl Cohort {
    pub(super) fn read<T>(
        self,
        folder: &Folder,
        work: impl FnOnce(&Study<'_>, &Materials) -> Result<T>,
    ) -> Result<T> {
        if self == Self::Main {
            return folder.read(work);
        }
        let mut database = self.database(folder)?;
        let snapshot = database.transaction()?;
        let study = Study::open(&snapshot)?;
        work(&study, &Materials::parse(study.files()?)?)
    }

    fn database(self, folder: &Folder) -> Result<rusqlite::Connection> {
        if self == Self::Main {
            return folder.database();
        }
        let path = folder.path.join(PILOT_DATABASE);
        if path.exists() {
            return SCHEMA.open(&path);
        }
        // A folder that is no study at all is told so.
        Materials::read_files(&folder.path)?;
        let hint = format!("Run one with `{}`.", Control::Pilot.after("calibrant trial serve"));
        Err(wrong_stage("this study has had no pilot", hint))
    }
}

pub fn status(folder: &Folder, cohort: Cohort) -> Result<Status> {
    cohort.read(folder, |study, materials| Status::new(study, materials, folder.clock.now()))
}

/// In the order of their ids, which says nothing of who is which row of the export.
pub fn participants(folder: &Folder, cohort: Cohort, errand: Option<Errand>) -> Result<Roster> {
    cohort.read(folder, |study, materials| {
        let conditions = study.conditions(materials, folder.clock.now())?;
        let failures = study.attention_failures(materials)?;
        let mut roster = Roster { participants: Vec::new(), without_id: 0, errand };
        for person in study.everyone()? {
            let Some(id) = person.platform_id else {
                roster.without_id += 1;
                continue;
            };
            let failed = failures.get(&person.participant.id).copied().unwrap_or(0);
            let contact = Contact::new(id, &person.participant, conditions, failed);
            if errand.is_none_or(|errand| contact.due.contains(&errand)) {
                roster.participants.push(contact);
            }
        }
        roster.participants.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(roster)
    })
}

impl Contact {
    fn new(
        id: String,
        participant: &Participant,
        conditions: Conditions<'_>,
        attention_failures: usize,
    ) -> Self {
        let state = State::new(participant, conditions);
        let window = participant.window(conditions.materials);
        Self {
            id,
            state,
            reached: participant.stage,
            attention_failures,
            follow_up_opens: window.map(|window| window.opens),
            follow_up_closes: window.map(|window| window.closes),
            due: Errand::ALL
                .iter()
                .copied()
                .filter(|errand| errand.is_due(participant, state))
                .collect(),
        }
    }
}

/// `id` is a platform id or a private link. A changed study must not hold up someone's right to
/// withdraw.
pub fn withdraw(folder: &Folder, cohort: Cohort, id: &str) -> Result<Withdrawn> {
    let id = id.trim();
    let token = id.rsplit('/').next().unwrap_or(id);
    let mut database = cohort.database(folder)?;
    let withdrawn = storage::write(&mut database, |database| {
        let study = Study::open(database)?;
        let Some(person) = study.with_platform_id(id)?.or(study.with_token(token)?) else {
            let message = format!("no participant has the id or link {}", quoted(id));
            return Err(Error::new(
                Code::NotFound,
                message,
                "`calibrant trial participants` lists the ids.",
            ));
        };
        study.withdraw(&person, &Materials::parse(study.files()?)?)?;
        Ok(Withdrawn { answers_erased: study.history()?.data_hash().is_none() })
    });
    // Scrubbing even when no one was found lets a second try finish the first.
    storage::scrub(&database)?;
    withdrawn
}

/// Erases every platform id and private link. Until the lock even the pilot's are needed, to screen
/// its people out.
pub fn forget(folder: &Folder, cohort: Cohort) -> Result<Forgotten> {
    if Study::open(&folder.database()?)?.history()?.data_hash().is_none() {
        return Err(wrong_stage(
            "ids are needed until the study is locked",
            "Run `calibrant trial lock` first.",
        ));
    }
    let mut database = cohort.database(folder)?;
    let forgotten =
        storage::write(&mut database, |database| Study::open(database)?.forget_everyone())?;
    storage::scrub(&database)?;
    let mut left_in_pilot = 0;
    if folder.path.join(PILOT_DATABASE).exists() {
        left_in_pilot = participants(folder, Cohort::Pilot, None)?.participants.len();
    }
    Ok(Forgotten { forgotten, left_in_pilot })
}

pub fn pilot(folder: &Folder) -> Result<Pilot> {
    Cohort::Pilot
        .read(folder, |study, materials| Ok(Pilot::new(materials.plan(), &study.dataset()?)))
}

/// A whole study folder, with the files as they are registered.
pub fn backup(folder: &Folder, to: Option<PathBuf>) -> Result<Backup> {
    let database = folder.database()?;
    let stamp = folder.clock.now().strftime("%Y-%m-%dT%H-%M-%S%.3fZ").to_string();
    let to = to.unwrap_or_else(|| folder.path.join("backups").join(stamp));
    claim(&to, false, "an empty folder")?;
    fill(&to, || copy_study(folder, &database, &to))?;
    Ok(Backup { folder: to.display().to_string() })
}

fn copy_study(folder: &Folder, database: &Connection, to: &Path) -> Result<()> {
    storage::copy(database, &to.join(DATABASE))?;
    Study::open(&SCHEMA.open(&to.join(DATABASE))?)?.files()?.write(to)?;
    if folder.path.join(PILOT_DATABASE).exists() {
        storage::copy(&Cohort::Pilot.database(folder)?, &to.join(PILOT_DATABASE))?;
    }
    for name in [settings::NAME, EXCLUDED_IDS, PREREGISTRATION] {
        let original = folder.path.join(name);
        let copy = to.join(name);
        if original.exists() {
            std::fs::copy(original, &copy).map_err(|cause| Error::io("write", &copy, &cause))?;
        }
    }
    Ok(())
}
