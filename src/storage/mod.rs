//! Opening and migrating SQLite databases.

mod queue;

use std::{
    path::Path,
    time::{Duration, Instant},
};

pub use queue::Queue;
use rusqlite::{Connection, ErrorCode, TransactionBehavior};
use serde::{Serialize, de::DeserializeOwned};

use crate::{Code, Error, Result};

const LONGEST_WAIT: Duration = Duration::from_secs(10);

/// A kind of database.
pub struct Schema {
    /// Tells this kind's files from any other program's.
    pub application_id: i32,
    /// The SQL that makes each version from the one before. A released entry never changes.
    pub migrations: &'static [&'static str],
}

impl Schema {
    /// Makes the file if need be. A commit is on the disk when it returns.
    pub fn open(&self, path: &Path) -> Result<Connection> {
        create_privately(path).map_err(|cause| Error::io("open", path, &cause))?;
        let opened = Connection::open(path).map_err(Error::from);
        opened.and_then(|database| self.prepare(database)).map_err(|e| e.in_file(path.display()))
    }

    pub fn open_in_memory(&self) -> Result<Connection> {
        self.prepare(Connection::open_in_memory()?)
    }

    fn prepare(&self, mut database: Connection) -> Result<Connection> {
        database.busy_timeout(LONGEST_WAIT)?;
        let is_current = self.version(&*database.transaction()?)? == self.migrations.len();
        // Changing the journal does not wait for other processes by itself.
        let started = Instant::now();
        while let Err(cause) = database.pragma_update(None, "journal_mode", "wal") {
            if !is_busy(&cause) || started.elapsed() > LONGEST_WAIT {
                return Err(cause.into());
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        database.execute_batch(
            "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
             PRAGMA foreign_keys = ON; PRAGMA temp_store = MEMORY;",
        )?;
        database.set_prepared_statement_cache_capacity(64);
        if !is_current {
            // The version is read again under the lock, since another process may have migrated.
            write(&mut database, |database| {
                for migration in &self.migrations[self.version(database)?..] {
                    database.execute_batch(migration)?;
                }
                database.pragma_update(None, "application_id", self.application_id)?;
                Ok(database.pragma_update(None, "user_version", self.migrations.len())?)
            })?;
        }
        Ok(database)
    }

    fn version(&self, database: &Connection) -> Result<usize> {
        let number = |sql| database.query_row(sql, [], |row| row.get::<_, i32>(0));
        if number("PRAGMA application_id")? != self.application_id
            && number("SELECT count(*) FROM sqlite_schema")? > 0
        {
            let message = "this database is not of the kind that belongs here";
            return Err(Error::new(Code::ForeignFile, message, "Move it away."));
        }
        let version = usize::try_from(number("PRAGMA user_version")?).ok();
        version.filter(|&version| version <= self.migrations.len()).ok_or_else(|| {
            let message = "this database was written by a later release";
            Error::new(Code::NewerFormat, message, "Upgrade Calibrant.")
        })
    }
}

/// All of `change` or none of it, with no other writer in between.
pub fn write<T>(
    database: &mut Connection,
    change: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let value = change(&transaction)?;
    transaction.commit()?;
    Ok(value)
}

/// Rewrites the database and empties its log, so that no copy of a deleted row is left in either.
pub fn scrub(database: &Connection) -> Result<()> {
    database.execute_batch("VACUUM")?;
    let is_blocked: bool =
        database.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
    if is_blocked {
        let message =
            "another program is reading the database, so erased rows may remain in its log";
        return Err(Error::new(Code::Io, message, "Close that program and try again."));
    }
    Ok(())
}

/// A consistent copy, even while others write. `path` must not exist.
pub fn copy(database: &Connection, path: &Path) -> Result<()> {
    create_privately(path).map_err(|cause| Error::io("write", path, &cause))?;
    database.execute("VACUUM INTO ?", [path.to_string_lossy()])?;
    let copy = std::fs::File::options().write(true).open(path);
    copy.and_then(|copy| copy.sync_all()).map_err(|cause| Error::io("write", path, &cause))
}

pub fn to_json(value: &impl Serialize) -> Result<String> {
    serde_json::to_string(value).map_err(damaged)
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(damaged)
}

pub fn damaged(cause: impl std::fmt::Display) -> Error {
    let message = format!("the database is damaged: {cause}");
    Error::new(Code::Io, message, "Restore it from a backup, or move it away to start afresh.")
}

/// For `?` inside the program, and no part of the library's promise.
#[doc(hidden)]
impl From<rusqlite::Error> for Error {
    fn from(cause: rusqlite::Error) -> Self {
        let hint = match cause.sqlite_error_code() {
            Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => return damaged(cause),
            _ if is_busy(&cause) => "Another program is using it. Try again.",
            _ => "Check that the disk has room and that the folder can be written, and try again.",
        };
        Self::new(Code::Io, format!("the database cannot be used: {cause}"), hint)
    }
}

fn is_busy(cause: &rusqlite::Error) -> bool {
    cause.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
}

/// SQLite gives its side files the same permissions.
fn create_privately(path: &Path) -> std::io::Result<()> {
    if let Some(folder) = path.parent() {
        std::fs::create_dir_all(folder)?;
    }
    let mut options = std::fs::File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    match options.write(true).create_new(true).open(path) {
        Err(cause) if cause.kind() != std::io::ErrorKind::AlreadyExists => Err(cause),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: &str = "CREATE TABLE notes (text); INSERT INTO notes VALUES ('kept')";
    const OLD: Schema = Schema { application_id: 7, migrations: &[FIRST] };
    const NEW: Schema =
        Schema { application_id: 7, migrations: &[FIRST, "ALTER TABLE notes ADD day"] };

    #[test]
    fn an_older_file_is_migrated_and_a_newer_or_foreign_one_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("deep/notes.sqlite");
        OLD.open(&path).unwrap();
        let sql = "SELECT text FROM notes WHERE day IS NULL";
        let text: String = NEW.open(&path).unwrap().query_row(sql, [], |row| row.get(0)).unwrap();
        assert_eq!(text, "kept");
        assert_eq!(OLD.open(&path).unwrap_err().code(), Code::NewerFormat);
        let other = Schema { application_id: 8, ..NEW };
        assert_eq!(other.open(&path).unwrap_err().code(), Code::ForeignFile);
    }

    #[test]
    fn many_can_open_a_new_file_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("notes.sqlite");
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| drop(NEW.open(&path).unwrap()));
            }
        });
        let rows =
            NEW.open(&path).unwrap().query_row("SELECT count(*) FROM notes", [], |row| row.get(0));
        assert_eq!(rows, Ok(1));
    }
}
