//! Parsing a ledger only once for each text that its file has.

use std::{
    sync::{Arc, Mutex},
    time::{Duration, SystemTime},
};

use crate::{
    Result,
    ledger::{Ledger, LedgerFile},
    locking::locked,
};

/// The text that the file has, and the one that a writer is about to give it.
const MOST_TEXTS: usize = 2;

#[derive(Default)]
pub struct Cache {
    /// The ledger that the file held when it last had this stamp.
    stamped: Mutex<Option<(Stamp, Arc<Ledger>)>>,
    /// The latest first.
    by_text: Mutex<Vec<(Arc<String>, Arc<Ledger>)>>,
    /// Readers take turns at the file, so that one of them does the work for all. No writer takes it.
    reading: Mutex<()>,
}

/// The file's length, and when it was modified and made.
type Stamp = (u64, SystemTime, Option<SystemTime>);

impl Cache {
    pub fn read(&self, file: &LedgerFile) -> Result<Arc<Ledger>> {
        if let Some(ledger) = self.with_stamp(settled_stamp(file)) {
            return Ok(ledger);
        }
        let _turn = locked(&self.reading);
        let stamp = settled_stamp(file);
        if let Some(ledger) = self.with_stamp(stamp) {
            return Ok(ledger);
        }
        let text = file.text()?;
        let known = locked(&self.by_text).clone();
        let ledger = match known.into_iter().find(|(known, _)| **known == text) {
            Some((_, ledger)) => ledger,
            None => {
                let ledger = Arc::new(file.parsed(&text)?);
                self.remember(Arc::new(text), ledger.clone());
                ledger
            }
        };
        // The ledger that this replaces is freed once the lock is let go.
        let _old = std::mem::replace(&mut *locked(&self.stamped), stamp.zip(Some(ledger.clone())));
        Ok(ledger)
    }

    /// A writer calls this before it saves, so that no reader need parse what it saved.
    pub fn remember(&self, text: Arc<String>, ledger: Arc<Ledger>) {
        let mut known = locked(&self.by_text);
        known.insert(0, (text, ledger));
        let oldest = known.len().min(MOST_TEXTS);
        let _old = known.split_off(oldest);
        drop(known);
    }

    fn with_stamp(&self, stamp: Option<Stamp>) -> Option<Arc<Ledger>> {
        let stamped = locked(&self.stamped);
        let (known, ledger) = stamped.as_ref()?;
        (Some(*known) == stamp).then(|| ledger.clone())
    }
}

/// What tells this version of the file from the next. Returns `None` just after a save, when a
/// second save could still be given the same time and go unnoticed.
fn settled_stamp(file: &LedgerFile) -> Option<Stamp> {
    let metadata = file.path().metadata().ok()?;
    let modified = metadata.modified().ok()?;
    let counts_seconds = modified.duration_since(SystemTime::UNIX_EPOCH).ok()?.subsec_nanos() == 0;
    let tick = Duration::from_millis(if counts_seconds { 2000 } else { 20 });
    let age = modified.elapsed().unwrap_or_else(|ahead| ahead.duration());
    if age <= tick {
        return None;
    }
    Some((metadata.len(), modified, metadata.created().ok()))
}
