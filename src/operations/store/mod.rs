//! One ledger as everyone in a process shares it. Readers never wait for writers.

mod cache;
mod queue;

use std::sync::{Arc, Mutex, mpsc};

use jiff::{SignedDuration, Timestamp};

use self::{
    cache::Cache,
    queue::{Bench, Committed, Queue, abandoned},
};
use crate::{
    Result,
    ledger::{Edited, Editor, Ledger, LedgerFile},
    locking::locked,
    time::Clock,
};

/// How long a deed counts as just done.
const FRESH: SignedDuration = SignedDuration::from_mins(10);

/// Something that the file cannot show was done a moment ago.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Deed {
    /// It can then be undone as a slip.
    Resolving,
    /// It can then be sent again.
    Deleting,
}

pub struct Store {
    pub file: LedgerFile,
    pub clock: Clock,
    cache: Cache,
    queue: Queue,
    /// Who has chosen to see which question before forecasting on it.
    revealed: Mutex<foldhash::HashSet<(String, String)>>,
    /// When each deed was last done through this process, by its doer and its question's id.
    deeds: Mutex<foldhash::HashMap<(Deed, String, String), Timestamp>>,
}

impl Store {
    pub fn new(file: LedgerFile, clock: Clock) -> Arc<Self> {
        Arc::new(Self {
            file,
            clock,
            cache: Cache::default(),
            queue: Queue::default(),
            revealed: Mutex::default(),
            deeds: Mutex::default(),
        })
    }

    /// The ledger as the file now has it. It is parsed again only when the file has changed.
    pub fn read(&self) -> Result<Arc<Ledger>> {
        self.cache.read(&self.file)
    }

    /// Makes a change along with any others that are waiting. It sees theirs in its editor.
    pub fn edit<T: Send + 'static>(
        &self,
        change: impl Fn(&mut Editor<'_>) -> Result<T> + Send + 'static,
    ) -> Result<(T, Committed)> {
        let (sender, values) = mpsc::channel();
        let change = move |editor: &mut Editor<'_>| {
            let _ = sender.send(change(editor)?);
            Ok(())
        };
        let bench = Bench { file: &self.file, clock: self.clock, cache: &self.cache };
        let committed = self.queue.commit(Box::new(change), &bench)?;
        Ok((values.try_iter().last().ok_or_else(abandoned)?, committed))
    }

    /// Makes a change that needs an editor to itself.
    pub fn edit_alone<T>(
        &self,
        change: impl FnOnce(&mut Editor<'_>) -> Result<T>,
    ) -> Result<(T, Edited)> {
        let _turn = self.queue.turn();
        self.file.edit(|| self.clock.now(), change)
    }

    pub fn reveal(&self, who: &str, id: &str) {
        locked(&self.revealed).insert((who.to_owned(), id.to_owned()));
    }

    pub fn is_revealed(&self, who: &str, id: &str) -> bool {
        locked(&self.revealed).contains(&(who.to_owned(), id.to_owned()))
    }

    pub fn remember(&self, deed: Deed, who: &str, id: &str) {
        locked(&self.deeds).insert((deed, who.to_owned(), id.to_lowercase()), self.clock.now());
    }

    pub fn has_just_done(&self, deed: Deed, who: &str, id: &str) -> bool {
        let deeds = locked(&self.deeds);
        let done = deeds.get(&(deed, who.to_owned(), id.to_lowercase()));
        done.is_some_and(|&time| self.clock.now().duration_since(time) <= FRESH)
    }
}
