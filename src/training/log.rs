//! Every player's events, in SQLite.

use std::{
    path::{Path, PathBuf},
    sync::{Mutex, PoisonError},
};

use jiff::Timestamp;
use rand::SeedableRng;
use rusqlite::{Connection, params};

use super::{Drill, Move, Random};
use crate::{
    Code, Error, Result,
    storage::{self, Schema},
};

const SCHEMA: Schema = Schema {
    application_id: i32::from_be_bytes(*b"CalP"),
    migrations: &[include_str!("progress-1.sql")],
};

/// The file is made by the first move, so that looking leaves nothing behind.
pub struct Log {
    path: PathBuf,
    database: Mutex<Option<Connection>>,
}

#[derive(Default)]
pub struct Played<D> {
    pub drill: D,
    /// How many events there have been. A move names the turn that it was made on.
    pub turn: u32,
}

impl Log {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join("progress.sqlite"), database: Mutex::default() }
    }

    pub fn read<D: Drill>(&self, player: &str) -> Result<Played<D>> {
        if !self.path.exists() {
            return Ok(Played::default());
        }
        self.with_database(|database| replay(database, player))
    }

    /// Refuses a move made on any turn but the present one, so that none counts twice.
    pub fn play<D: Drill>(
        &self,
        player: &str,
        turn: u32,
        step: &Move,
        now: Timestamp,
        seed: u64,
    ) -> Result<Played<D>> {
        let mut random = Random::seed_from_u64(seed ^ u64::from(turn) << 32);
        self.with_database(|database| {
            storage::write(database, |database| {
                let mut played = replay::<D>(database, player)?;
                if turn != played.turn {
                    let message = "that question is no longer the one being asked";
                    return Err(Error::new(
                        Code::Changed,
                        message,
                        "Carry on from the present one.",
                    ));
                }
                step.make(&mut played.drill, now, &mut random, |event| {
                    let event = storage::to_json(event)?;
                    let row =
                        params![player, D::NAME.as_str(), played.turn, now.to_string(), event];
                    database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)?;
                    played.turn += 1;
                    Ok(())
                })?;
                Ok(played)
            })
        })
    }

    fn with_database<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut slot = self.database.lock().unwrap_or_else(PoisonError::into_inner);
        let database = match slot.take() {
            Some(database) => database,
            None => SCHEMA.open(&self.path)?,
        };
        work(slot.insert(database)).map_err(|error| match error.code() {
            Code::Io => error.in_file(self.path.display()),
            _ => error,
        })
    }
}

fn replay<D: Drill>(database: &Connection, player: &str) -> Result<Played<D>> {
    let sql = "SELECT turn, at, event FROM events WHERE player = ? AND drill = ? ORDER BY turn";
    let mut statement = database.prepare_cached(sql)?;
    let mut rows = statement.query([player, D::NAME.as_str()])?;
    let mut played = Played::<D>::default();
    while let Some(row) = rows.next()? {
        let (turn, at, event): (u32, String, String) = row.try_into()?;
        played.drill.apply(storage::from_json(&event)?, at.parse().map_err(storage::damaged)?);
        played.turn = turn + 1;
    }
    Ok(played)
}
