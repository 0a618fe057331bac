//! One ledger as everyone in a process shares it.

use std::{
    sync::{Arc, Mutex, MutexGuard, PoisonError},
    time::{Duration, SystemTime},
};

use crate::{
    Result,
    ledger::{Edited, Editor, Ledger, LedgerFile},
    time::Clock,
};

pub struct Store {
    pub file: LedgerFile,
    pub clock: Clock,
    cached: Mutex<Option<(Stamp, Arc<Ledger>)>>,
    /// Writers in this process queue here, and so do not all poll the file's lock.
    writing: Mutex<()>,
    /// Who has chosen to see which question before forecasting on it.
    revealed: Mutex<foldhash::HashSet<(String, String)>>,
}

/// The file's length, and when it was modified and made.
type Stamp = (u64, SystemTime, Option<SystemTime>);

impl Store {
    pub fn new(file: LedgerFile, clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            file,
            clock,
            cached: Mutex::default(),
            writing: Mutex::default(),
            revealed: Mutex::default(),
        })
    }

    /// The ledger as the file now has it. It is parsed again only when the file has changed.
    pub fn read(&self) -> Result<Arc<Ledger>> {
        let mut cached = locked(&self.cached);
        let stamp = self.settled_stamp();
        if let Some((old_stamp, ledger)) = &*cached
            && Some(*old_stamp) == stamp
        {
            return Ok(ledger.clone());
        }
        let ledger = Arc::new(self.file.read()?);
        *cached = stamp.map(|stamp| (stamp, ledger.clone()));
        Ok(ledger)
    }

    pub fn edit<T>(
        &self,
        change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<(T, Edited)> {
        let _turn = locked(&self.writing);
        self.file.edit(|| self.clock.now(), change)
    }

    pub fn reveal(&self, who: &str, id: &str) {
        locked(&self.revealed).insert((who.to_owned(), id.to_owned()));
    }

    pub fn is_revealed(&self, who: &str, id: &str) -> bool {
        locked(&self.revealed).contains(&(who.to_owned(), id.to_owned()))
    }

    /// What tells this version of the file from the next. Returns `None` just after a save, when a
    /// second save could still be given the same time and go unnoticed.
    fn settled_stamp(&self) -> Option<Stamp> {
        let metadata = self.file.path().metadata().ok()?;
        let modified = metadata.modified().ok()?;
        let counts_seconds =
            modified.duration_since(SystemTime::UNIX_EPOCH).ok()?.subsec_nanos() == 0;
        let tick = Duration::from_millis(if counts_seconds { 2000 } else { 20 });
        let age = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
        if age <= tick {
            return None;
        }
        Some((metadata.len(), modified, metadata.created().ok()))
    }
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
