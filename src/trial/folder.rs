//! A study's folder, and the checks that every command makes before it touches the study.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use crate::{
    Code, Error, Result,
    diagnostic::Remedy,
    disk, storage,
    text::listed,
    time::Clock,
    trial::{
        materials::{self, Materials, Settings, files, settings},
        study::{self, SCHEMA, Study, StudyKind},
    },
};

pub const DATABASE: &str = "study.sqlite";
pub const PILOT_DATABASE: &str = "pilot.sqlite";
pub const EXCLUDED_IDS: &str = "excluded-ids.txt";
pub const PREREGISTRATION: &str = "preregistration.md";

#[derive(Clone)]
pub struct Folder {
    pub path: PathBuf,
    pub clock: Clock,
}

impl Folder {
    pub fn name(&self) -> String {
        self.path.display().to_string()
    }

    /// As they now are in the folder.
    pub fn materials(&self) -> Result<Materials> {
        Materials::parse(Materials::read_files(&self.path)?).map_err(|error| self.located(error))
    }

    pub fn settings(&self) -> Result<Settings> {
        let text = files::read_text(&self.path.join(settings::NAME), materials::MOST_MEBIBYTES)?;
        Settings::parse(&text).map_err(|error| self.located(error))
    }

    /// Anything that cannot be part of an id separates two, so a pasted CSV column works too.
    pub fn excluded_ids(&self) -> Result<Vec<String>> {
        let path = self.path.join(EXCLUDED_IDS);
        let list = if path.exists() { files::read_text(&path, 16)? } else { String::new() };
        let lines = list.split(['\n', '\r']).filter(|line| !line.starts_with('#'));
        Ok(lines
            .flat_map(|line| line.split(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)))
            .map(String::from)
            .collect())
    }

    pub fn is_registered(&self) -> Result<bool> {
        let path = self.path.join(DATABASE);
        Ok(path.exists() && Study::find(&SCHEMA.open(&path)?)?.is_some())
    }

    /// The database of a registered study, whether or not its files have changed.
    pub fn database(&self) -> Result<Connection> {
        if !self.is_registered()? {
            // A folder that is no study at all is told so.
            Materials::read_files(&self.path)?;
            return Err(study::not_registered());
        }
        let database = SCHEMA.open(&self.path.join(DATABASE))?;
        if Study::open(&database)?.kind == StudyKind::Registered {
            self.refuse_fixed_clock()?;
        }
        Ok(database)
    }

    /// Works on the registered study in one transaction, unless its files have changed.
    pub fn change<T>(&self, work: impl FnOnce(&Study<'_>, &Materials) -> Result<T>) -> Result<T> {
        storage::write(&mut self.database()?, |database| self.if_unchanged(database, work))
    }

    /// Like [`Self::change`], on a snapshot that keeps no participant waiting.
    pub fn read<T>(&self, work: impl FnOnce(&Study<'_>, &Materials) -> Result<T>) -> Result<T> {
        self.if_unchanged(&*self.database()?.transaction()?, work)
    }

    pub fn refuse_if_changed(&self) -> Result<()> {
        self.read(|_, _| Ok(()))
    }

    pub fn refuse_fixed_clock(&self) -> Result<()> {
        if self.clock.0.is_some() {
            let message = "a registered study runs on the real clock, but CALIBRANT_NOW is set";
            return Err(Error::new(Code::BadValue, message, "Unset it."));
        }
        Ok(())
    }

    /// Puts the folder before the name of the file at fault.
    pub fn located(&self, error: Error) -> Error {
        let mut diagnostic = error.into_diagnostic();
        diagnostic.file = diagnostic.file.map(|name| self.path.join(name).display().to_string());
        diagnostic.into()
    }

    fn if_unchanged<T>(
        &self,
        database: &Connection,
        work: impl FnOnce(&Study<'_>, &Materials) -> Result<T>,
    ) -> Result<T> {
        let hint = "Record the change with `calibrant trial amend`, \
            or put the registered files back with `calibrant trial restore`.";
        let study = Study::open(database)?;
        let present = Materials::read_files(&self.path).map_err(|error| error.with_hint(hint))?;
        let history = study.history()?;
        let registered =
            history.versions().last().map(|(_, files)| files.clone()).unwrap_or_default();
        let changed = files::differences(&registered, &present.listing());
        if !changed.is_empty() {
            let message =
                format!("the study has changed since it was registered: {}", listed(changed));
            return Err(Error::new(Code::Changed, message, hint));
        }
        work(&study, &Materials::parse(present)?)
    }
}

/// Refuses a folder that has anything in it, unless `is_replaceable`. `what` says what it would have to be.
pub fn claim(path: &Path, is_replaceable: bool, what: &str) -> Result<()> {
    if is_replaceable
        || !path.exists()
        || std::fs::read_dir(path).is_ok_and(|mut entries| entries.next().is_none())
    {
        return Ok(());
    }
    Err(Error::new(
        Code::ForeignFile,
        format!("{} exists, and is not {what}", path.display()),
        "Name a new folder.",
    ))
}

/// Runs `write`, which fills a claimed folder. If that fails, a folder that was made for it is removed,
/// since half of one would pass for a whole, and would be in the way of the next try.
pub fn fill(path: &Path, write: impl FnOnce() -> Result<()>) -> Result<()> {
    let is_new = std::fs::create_dir_all(disk::folder_of(path))
        .and_then(|()| std::fs::create_dir(path))
        .is_ok();
    let written = write();
    if written.is_err() && is_new {
        let _ = std::fs::remove_dir_all(path);
    }
    written
}

pub fn wrong_stage(message: impl Into<String>, hint: impl Into<Remedy>) -> Error {
    Error::new(Code::WrongStage, message, hint)
}
