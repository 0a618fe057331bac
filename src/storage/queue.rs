//! One thread that owns a database and commits waiting jobs together, so that many people share
//! each wait for the disk.

use std::{sync::mpsc, thread};

use rusqlite::Connection;
use tokio::sync::oneshot;

use crate::{Code, Error, Result};

const LARGEST_BATCH: usize = 256;

/// Tells a job's caller how it went, given how the commit went.
type Settle = Box<dyn FnOnce(Result<()>) + Send>;
/// Is given the database, or the reason why no transaction could begin.
type Work = Box<dyn FnOnce(Result<&Connection>) -> Settle + Send>;

enum Job {
    Batched(Work),
    Alone(Box<dyn FnOnce(&mut Connection) + Send>),
}

pub struct Queue {
    jobs: Option<mpsc::Sender<Job>>,
    thread: Option<thread::JoinHandle<()>>,
}

impl Queue {
    pub fn new(database: Connection) -> Self {
        let (jobs, waiting) = mpsc::channel();
        Self { jobs: Some(jobs), thread: Some(thread::spawn(move || serve(database, &waiting))) }
    }

    /// Gives the result only once it is committed. A job that fails leaves nothing behind.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = oneshot::channel();
        let job = move |database: Result<&Connection>| -> Settle {
            let value = database.and_then(|database| undone_on_failure(database, work));
            Box::new(move |committed| drop(reply.send(committed.and(value))))
        };
        self.send(Job::Batched(Box::new(job)), result).await
    }

    /// Outside any batch, so that it neither needs the write lock nor shares a failed commit.
    pub async fn run_alone<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, result) = oneshot::channel();
        let job = move |database: &mut Connection| {
            let value = contained(|| work(database));
            drop(reply.send(value));
        };
        self.send(Job::Alone(Box::new(job)), result).await
    }

    async fn send<T>(&self, job: Job, result: oneshot::Receiver<Result<T>>) -> Result<T> {
        // A job that is not taken drops its sender, which the receiver then reports.
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send(job);
        }
        result.await.unwrap_or_else(|_| Err(not_saved()))
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.jobs = None;
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}

fn serve(mut database: Connection, waiting: &mpsc::Receiver<Job>) {
    while let Ok(first) = waiting.recv() {
        let mut batch = Vec::new();
        let mut alone = Vec::new();
        for job in std::iter::once(first).chain(waiting.try_iter()).take(LARGEST_BATCH) {
            match job {
                Job::Batched(work) => batch.push(work),
                Job::Alone(work) => alone.push(work),
            }
        }
        for work in alone {
            work(&mut database);
        }
        if !batch.is_empty() {
            commit_together(&database, batch);
        }
    }
}

fn commit_together(database: &Connection, batch: Vec<Work>) {
    let begun = command(database, "BEGIN IMMEDIATE");
    // A full disk can end the transaction early. What followed would then be committed by itself.
    let open = || match &begun {
        Ok(()) if database.is_autocommit() => Err(not_saved()),
        _ => begun.clone().map(|()| database),
    };
    let settles: Vec<_> = batch.into_iter().map(|work| work(open())).collect();
    let committed = open().and_then(|database| command(database, "COMMIT"));
    if !database.is_autocommit() {
        let _ = command(database, "ROLLBACK");
    }
    for settle in settles {
        settle(committed.clone());
    }
}

fn undone_on_failure<T>(
    database: &Connection,
    work: impl FnOnce(&Connection) -> Result<T>,
) -> Result<T> {
    command(database, "SAVEPOINT job")?;
    let value = contained(|| work(database));
    if value.is_err() && command(database, "ROLLBACK TO job").is_err() {
        let _ = command(database, "ROLLBACK");
        return value;
    }
    command(database, "RELEASE job").and(value)
}

/// One job's bug must not take the thread, and so everyone's answers, with it.
fn contained<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(not_saved()))
}

fn command(database: &Connection, sql: &str) -> Result<()> {
    database.prepare_cached(sql)?.execute([])?;
    Ok(())
}

fn not_saved() -> Error {
    Error::new(
        Code::Io,
        "the change could not be saved",
        "Check that the disk has room, and try again.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn insert(database: &Connection, bytes: usize) -> Result<usize> {
        Ok(database.execute("INSERT INTO notes VALUES (zeroblob(?))", [bytes])?)
    }

    #[tokio::test]
    async fn a_job_is_acknowledged_if_and_only_if_it_was_kept() {
        let database = Connection::open_in_memory().unwrap();
        database.execute_batch("CREATE TABLE notes (text); PRAGMA max_page_count = 8").unwrap();
        let queue = Queue::new(database);
        let kept = |bytes: usize| {
            let sql = "SELECT count(*) > 0 FROM notes WHERE length(text) = ?";
            queue.run(move |database| {
                Ok(database.query_row(sql, [bytes], |row| row.get::<_, bool>(0))?)
            })
        };
        let (before, failed, too_large, after) = tokio::join!(
            queue.run(|database| insert(database, 1)),
            queue.run(|database| insert(database, 2).and(Err::<usize, _>(not_saved()))),
            queue.run(|database| insert(database, 1 << 20)),
            queue.run(|database| insert(database, 3)),
        );
        assert!(failed.is_err() && too_large.is_err());
        for (bytes, result) in [(1, before), (2, failed), (1 << 20, too_large), (3, after)] {
            assert_eq!(kept(bytes).await.unwrap(), result.is_ok(), "{bytes}");
        }
        assert_eq!(queue.run(|database| insert(database, 4)).await, Ok(1));
    }
}
