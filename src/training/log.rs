//! Every player's events, and the names that some have given, in SQLite.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use jiff::Timestamp;
use rusqlite::{Connection, OptionalExtension, params};
use serde::{Serialize, de::DeserializeOwned};

use super::{Drill, Move, Random};
use crate::{
    Code, Result,
    locking::locked,
    storage::{self, Schema},
};

const SCHEMA: Schema = Schema {
    application_id: i32::from_be_bytes(*b"CalP"),
    migrations: &[include_str!("progress-1.sql"), include_str!("progress-2.sql")],
};

/// The file is made by the first move, so that looking leaves nothing behind.
pub struct Log {
    path: PathBuf,
    database: Mutex<Option<Connection>>,
}

/// One player's part of the log, within one transaction. Each drill's events are under its name.
pub struct PlayerLog<'a> {
    database: &'a Connection,
    player: &'a str,
}

impl Log {
    pub fn in_folder(folder: &Path) -> Self {
        Self { path: folder.join("progress.sqlite"), database: Mutex::default() }
    }

    pub fn read<T>(&self, player: &str, look: impl FnOnce(&PlayerLog) -> Result<T>) -> Result<T> {
        self.reading(|database| look(&PlayerLog { database, player }))
    }

    /// All of the change is kept, or none of it.
    pub fn write<T>(
        &self,
        player: &str,
        change: impl FnOnce(&PlayerLog) -> Result<T>,
    ) -> Result<T> {
        self.with_database(|database| {
            storage::write(database, |database| change(&PlayerLog { database, player }))
        })
    }

    /// Everyone who has played or given a name. Those with a name come in the order that they gave it.
    pub fn players(&self) -> Result<Vec<String>> {
        let sql = "SELECT player FROM (SELECT player FROM events UNION SELECT player FROM names)
            LEFT JOIN names USING (player) ORDER BY names.rowid, player";
        self.reading(|database| {
            let mut statement = database.prepare(sql)?;
            let players = statement.query_map([], |row| row.get(0))?;
            Ok(players.collect::<rusqlite::Result<_>>()?)
        })
    }

    fn reading<T>(&self, look: impl FnOnce(&Connection) -> Result<T>) -> Result<T> {
        if !self.path.exists() {
            return look(&SCHEMA.open_in_memory()?);
        }
        self.with_database(|database| look(&*database.transaction()?))
    }

    fn with_database<T>(&self, work: impl FnOnce(&mut Connection) -> Result<T>) -> Result<T> {
        let mut slot = locked(&self.database);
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

impl PlayerLog<'_> {
    pub fn replay<D: Drill>(&self) -> Result<D> {
        let mut drill = D::default();
        for (at, event) in self.events(D::NAME.as_str())? {
            drill.apply(event, at);
        }
        Ok(drill)
    }

    /// Makes the move, keeps its events, and returns the drill as it then is.
    pub fn play<D: Drill>(&self, step: &Move, now: Timestamp, random: &mut Random) -> Result<D> {
        let mut drill = self.replay::<D>()?;
        step.make(&mut drill, now, random, |event| self.append(D::NAME.as_str(), now, event))?;
        Ok(drill)
    }

    pub fn events<E: DeserializeOwned>(&self, drill: &str) -> Result<Vec<(Timestamp, E)>> {
        let sql = "SELECT at, event FROM events WHERE player = ? AND drill = ? ORDER BY turn";
        let mut statement = self.database.prepare_cached(sql)?;
        let mut rows = statement.query([self.player, drill])?;
        let mut events = Vec::new();
        while let Some(row) = rows.next()? {
            let (at, event): (String, String) = row.try_into()?;
            events.push((at.parse().map_err(storage::damaged)?, storage::from_json(&event)?));
        }
        Ok(events)
    }

    pub fn append(&self, drill: &str, now: Timestamp, event: &impl Serialize) -> Result<()> {
        let turn = self.turn(drill)?;
        let row = params![self.player, drill, turn, now.to_string(), storage::to_json(event)?];
        self.database.execute("INSERT INTO events VALUES (?, ?, ?, ?, ?)", row)?;
        Ok(())
    }

    /// The number of the drill's next event.
    pub fn turn(&self, drill: &str) -> Result<u32> {
        let sql = "SELECT coalesce(max(turn) + 1, 0) FROM events WHERE player = ? AND drill = ?";
        Ok(self.database.query_row(sql, [self.player, drill], |row| row.get(0))?)
    }

    /// How many events there have been in all the drills together.
    pub fn turn_in_all(&self) -> Result<u32> {
        let sql = "SELECT count(*) FROM events WHERE player = ?";
        Ok(self.database.query_row(sql, [self.player], |row| row.get(0))?)
    }

    pub fn name(&self) -> Result<Option<String>> {
        let sql = "SELECT name FROM names WHERE player = ?";
        Ok(self.database.query_row(sql, [self.player], |row| row.get(0)).optional()?)
    }

    /// With `None`, the name is forgotten.
    pub fn set_name(&self, name: Option<&str>) -> Result<()> {
        let Some(name) = name else {
            self.database.execute("DELETE FROM names WHERE player = ?", [self.player])?;
            return Ok(());
        };
        let sql = "INSERT INTO names VALUES (?1, ?2) ON CONFLICT DO UPDATE SET name = ?2";
        self.database.execute(sql, [self.player, name])?;
        Ok(())
    }
}
