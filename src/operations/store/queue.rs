//! Writers that wait together are committed together.
//!
//! Rewriting a large ledger takes a good part of a second, whether one line is added or a hundred.
//! So whichever writer finds the file free takes every change that is waiting, and saves them once.

use std::sync::{
    Arc, Condvar, Mutex, MutexGuard, PoisonError,
    mpsc::{self, Sender, TryRecvError},
};

use super::cache::Cache;
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{Editor, Ledger, LedgerFile},
    locking::locked,
    time::Clock,
};

#[derive(Default)]
pub struct Queue {
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    waiting: Vec<Job>,
    is_busy: bool,
}

/// It may be run twice, if the changes that it was first run with could not be written.
pub type Change = Box<dyn Fn(&mut Editor<'_>) -> Result<()> + Send>;

struct Job {
    change: Change,
    reply: Sender<Result<Committed>>,
}

/// A change that is on the disk.
pub struct Committed {
    pub ledger: Arc<Ledger>,
    pub warnings: Vec<Diagnostic>,
}

/// What the jobs are done on.
pub struct Bench<'a> {
    pub file: &'a LedgerFile,
    pub clock: Clock,
    pub cache: &'a Cache,
}

/// The right to write, which passes on when it is dropped, even by a panic.
pub struct Turn<'q>(&'q Queue);

impl Queue {
    pub fn commit(&self, change: Change, bench: &Bench<'_>) -> Result<Committed> {
        let (reply, answer) = mpsc::channel();
        let mut state = locked(&self.state);
        state.waiting.push(Job { change, reply });
        loop {
            match answer.try_recv() {
                Ok(result) => return result,
                Err(TryRecvError::Disconnected) => return Err(abandoned()),
                Err(TryRecvError::Empty) if state.is_busy => state = self.wait(state),
                Err(TryRecvError::Empty) => {
                    let jobs = std::mem::take(&mut state.waiting);
                    let turn = self.take_turn(state);
                    bench.run(jobs);
                    drop(turn);
                    state = locked(&self.state);
                }
            }
        }
    }

    /// Waits until no other writer of this process is at work.
    pub fn turn(&self) -> Turn<'_> {
        let mut state = locked(&self.state);
        while state.is_busy {
            state = self.wait(state);
        }
        self.take_turn(state)
    }

    fn take_turn(&self, mut state: MutexGuard<'_, State>) -> Turn<'_> {
        state.is_busy = true;
        Turn(self)
    }

    fn wait<'q>(&self, state: MutexGuard<'q, State>) -> MutexGuard<'q, State> {
        self.freed.wait(state).unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        locked(&self.0.state).is_busy = false;
        self.0.freed.notify_all();
    }
}

impl Bench<'_> {
    fn run(&self, mut jobs: Vec<Job>) {
        match self.save(&jobs) {
            Ok(results) => {
                for (job, result) in jobs.into_iter().zip(results) {
                    let _ = job.reply.send(result);
                }
            }
            // One change that has no place in the file must not take the others down with it.
            Err(error) if jobs.len() > 1 && may_be_one_change(&error) => {
                let second_half = jobs.split_off(jobs.len() / 2);
                self.run(jobs);
                self.run(second_half);
            }
            Err(error) => {
                for job in jobs {
                    let _ = job.reply.send(Err(error.clone()));
                }
            }
        }
    }

    /// Returns what came of each job. An error of its own means that nothing was saved.
    fn save(&self, jobs: &[Job]) -> Result<Vec<Result<Committed>>> {
        let locked = self.file.lock()?;
        let (results, edited) = self.file.edited(&locked.text, self.clock.now(), |editor| {
            Ok(jobs.iter().map(|job| editor.attempt(&job.change)).collect::<Vec<_>>())
        })?;
        let text = Arc::new(edited.text);
        let ledger = Arc::new(edited.ledger);
        if *text != locked.text {
            self.cache.remember(text.clone(), ledger.clone());
            locked.save(&text)?;
        }
        let committed = |((), mut warnings): ((), Vec<Diagnostic>)| {
            warnings.extend_from_slice(&edited.warnings);
            Committed { ledger: ledger.clone(), warnings }
        };
        let placed = |error| self.file.placed(error);
        Ok(results.into_iter().map(|result| result.map(committed).map_err(placed)).collect())
    }
}

fn may_be_one_change(error: &Error) -> bool {
    matches!(error.code(), Code::NeedsTidy | Code::UnclosedBlock | Code::TooLarge)
}

pub fn abandoned() -> Error {
    Error::new(Code::Io, "the write failed unexpectedly", "Try again, and report it if it goes on.")
}
