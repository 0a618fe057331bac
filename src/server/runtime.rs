//! The threads that a server runs on.

use std::time::Duration;

use crate::{Code, Error, Result};

/// How long requests that are under way get to finish at shutdown.
pub const GRACE: Duration = Duration::from_secs(10);

pub fn runtime() -> Result<tokio::runtime::Runtime> {
    let built =
        tokio::runtime::Builder::new_multi_thread().enable_all().max_blocking_threads(64).build();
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
