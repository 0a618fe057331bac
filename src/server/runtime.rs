//! The threads that a server runs on.

use std::time::Duration;

use tokio::sync::Semaphore;

use crate::{Code, Error, Result};

/// How long requests that are under way get to finish at shutdown.
pub const GRACE: Duration = Duration::from_secs(10);

/// Each writer holds a thread while it waits to be committed. Any more wait without one.
const MOST_WRITERS: usize = 128;
/// The threads that writers can never take from readers.
const SPARE_THREADS: usize = 64;

static WRITERS: Semaphore = Semaphore::const_new(MOST_WRITERS);

pub fn runtime() -> Result<tokio::runtime::Runtime> {
    let built = tokio::runtime::Builder::new_multi_thread()
        .enable_all()
        .max_blocking_threads(MOST_WRITERS + SPARE_THREADS)
        .build();
    built.map_err(|cause| {
        Error::new(Code::Io, format!("cannot start the server: {cause}"), "Try again.")
    })
}

/// Runs file work and arithmetic off the threads that serve connections.
pub async fn blocking<T: Send + 'static>(
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let failed = |_| {
        Err(Error::new(
            Code::Io,
            "the request failed unexpectedly",
            "Try again, and report it if it goes on.",
        ))
    };
    tokio::task::spawn_blocking(work).await.unwrap_or_else(failed)
}

/// As [`blocking`], for work that waits for its turn at the ledger if it `writes`.
pub async fn queued<T: Send + 'static>(
    writes: bool,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let permit = if writes { WRITERS.acquire().await.ok() } else { None };
    blocking(move || {
        let _held = permit;
        work()
    })
    .await
}
