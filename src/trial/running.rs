//! Looking after a study while it runs. Nothing here shows an arm or an outcome, except a pilot's.

use std::{collections::BTreeMap, path::PathBuf};

use jiff::Timestamp;
use serde::Serialize;

use super::{
    Folder,
    folder::{DATABASE, EXCLUDED_IDS, PILOT_DATABASE, PREREGISTRATION, claim, wrong_stage},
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
    /// Until the lock. After it, their platform id is erased instead.
    pub answers_erased: bool,
}

#[derive(Serialize)]
pub struct Forgotten {
    pub forgotten: usize,
}

#[derive(Serialize)]
pub struct Backup {
    pub folder: String,
}

/// The study itself, or its pilot.
#[derive(clap::Args, Clone, Copy)]
pub struct Which {
    /// The pilot, and not the study itself
    #[arg(long)]
    pub pilot: bool,
}

const PILOT: Which = Which { pilot: true };

impl Which {
    fn read<T>(
        self,
        folder: &Folder,
        work: impl FnOnce(&Study<'_>, &Materials) -> Result<T>,
    ) -> Result<T> {
        if !self.pilot {
            return folder.read(work);
        }
        let mut database = self.database(folder)?;
        let snapshot = database.transaction()?;
        let study = Study::of(&snapshot)?;
        work(&study, &Materials::parse(study.files()?)?)
    }

    fn database(self, folder: &Folder) -> Result<rusqlite::Connection> {
        match folder.path.join(PILOT_DATABASE) {
            _ if !self.pilot => folder.database(),
            path if path.exists() => SCHEMA.open(&path),
            _ => Materials::read_files(&folder.path).and(Err(wrong_stage(
                "this study has had no pilot",
                format!("Run one with `{}`.", Control::Pilot.after("calibrant trial serve")),
            ))),
        }
    }
}

pub fn status(folder: &Folder, which: Which) -> Result<Status> {
    which.read(folder, |study, materials| Status::of(study, materials, folder.clock.now()))
}

/// In the order of their ids, which says nothing of who is which row of the export.
pub fn participants(folder: &Folder, which: Which, errand: Option<Errand>) -> Result<Roster> {
    which.read(folder, |study, materials| {
        let (conditions, everyone, mut failures) =
            (study.conditions(materials, folder.clock.now())?, study.everyone()?, BTreeMap::new());
        let failed = study
            .dataset()?
            .answers
            .into_iter()
            .filter(|answer| materials.items.fails_check(&answer.item, answer.as_guess()));
        failed.for_each(|answer| *failures.entry(answer.participant).or_insert(0) += 1);
        let contacts = everyone.iter().filter_map(|person| {
            let (participant, state) =
                (&person.participant, State::of(&person.participant, conditions));
            let is_due = |errand: &Errand| errand.is_due(participant, state);
            Some(Contact {
                id: person.platform_id.clone().filter(|_| errand.as_ref().is_none_or(is_due))?,
                state,
                reached: participant.stage,
                attention_failures: failures.get(&participant.id).copied().unwrap_or(0),
                follow_up_opens: participant.window(materials).map(|[opens, _]| opens),
                follow_up_closes: participant.window(materials).map(|[_, closes]| closes),
                due: Errand::ALL.iter().copied().filter(is_due).collect(),
            })
        });
        let mut participants: Vec<_> = contacts.collect();
        participants.sort_by(|a, b| a.id.cmp(&b.id));
        Ok(Roster {
            participants,
            without_id: everyone.iter().filter(|person| person.platform_id.is_none()).count(),
            errand,
        })
    })
}

/// `id` is a platform id or a private link. A changed study must not hold up someone's right to withdraw.
pub fn withdraw(folder: &Folder, which: Which, id: &str) -> Result<Withdrawn> {
    let (mut database, id) = (which.database(folder)?, id.trim());
    let answers_erased = storage::write(&mut database, |database| {
        let study = Study::of(database)?;
        let person = study
            .with_platform_id(id)?
            .or(study.with_token(id.rsplit('/').next().unwrap_or(id))?)
            .ok_or_else(|| {
                Error::new(
                    Code::NotFound,
                    format!("no participant has the id or link {}", quoted(id)),
                    "`calibrant trial participants` lists the ids.",
                )
            })?;
        study.withdraw(&person.participant)?;
        Ok(study.history()?.data_hash().is_none())
    });
    // Scrubbing even when no one was found lets a second try finish the first.
    storage::scrub(&database).and(answers_erased).map(|answers_erased| Withdrawn { answers_erased })
}

/// Erases every platform id and private link. Until the lock even the pilot's are needed, to screen its people out.
pub fn forget(folder: &Folder, which: Which) -> Result<Forgotten> {
    if Study::of(&folder.database()?)?.history()?.data_hash().is_none() {
        return Err(wrong_stage(
            "ids are needed until the study is locked",
            "Run `calibrant trial lock` first.",
        ));
    }
    let mut database = which.database(folder)?;
    let forgotten =
        storage::write(&mut database, |database| Study::of(database)?.forget_everyone())?;
    storage::scrub(&database).map(|()| Forgotten { forgotten })
}

pub fn pilot(folder: &Folder) -> Result<Pilot> {
    PILOT.read(folder, |study, materials| Ok(Pilot::of(materials, &study.dataset()?)))
}

/// A whole study folder, with the files as they are registered.
pub fn backup(folder: &Folder, to: Option<PathBuf>) -> Result<Backup> {
    let (database, stamp) =
        (folder.database()?, folder.clock.now().strftime("%Y-%m-%dT%H-%M-%S%.3fZ").to_string());
    let to = to.unwrap_or_else(|| folder.path.join("backups").join(stamp));
    claim(&to, false, "an empty folder")?;
    storage::copy(&database, &to.join(DATABASE))?;
    Study::of(&SCHEMA.open(&to.join(DATABASE))?)?.files()?.write(&to)?;
    if folder.path.join(PILOT_DATABASE).exists() {
        storage::copy(&PILOT.database(folder)?, &to.join(PILOT_DATABASE))?;
    }
    for name in [settings::NAME, EXCLUDED_IDS, PREREGISTRATION]
        .into_iter()
        .filter(|name| folder.path.join(name).exists())
    {
        std::fs::copy(folder.path.join(name), to.join(name))
            .map_err(|cause| Error::io("write", &to.join(name), &cause))?;
    }
    Ok(Backup { folder: to.display().to_string() })
}
