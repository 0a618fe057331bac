//! Listening, serving behind the guard, and stopping cleanly.

use std::{
    net::{SocketAddr, TcpListener},
    sync::Arc,
    time::Duration,
};

use axum::{Router, extract::DefaultBodyLimit, http::Uri, middleware, routing::get};

use super::guard::{self, Gate};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    text::quoted,
};

/// How long requests that are under way get to finish at shutdown.
pub const GRACE: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Address {
    pub(super) listen: SocketAddr,
    /// Where a TLS proxy offers the server, such as `https://example.org`.
    pub(super) public_origin: Option<String>,
}

pub struct Server {
    listener: TcpListener,
    router: Router,
    url: String,
}

impl Address {
    pub fn new(listen: SocketAddr, public_url: Option<&str>) -> Result<Self> {
        Ok(Self { listen, public_origin: public_url.map(origin).transpose()? })
    }

    /// What ends a `Set-Cookie` header.
    pub(super) fn cookie_attributes(&self) -> String {
        format!(
            "Path=/; HttpOnly; SameSite=Lax{}",
            if self.public_origin.is_some() { "; Secure" } else { "" }
        )
    }
}

impl Server {
    /// `routes` is given the server's own address.
    pub(super) fn bind(gate: Gate, routes: impl FnOnce(String) -> Router) -> Result<Self> {
        let listen = gate.address.listen;
        let listener = TcpListener::bind(listen)
            .and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
        let listener = listener.map_err(|cause| {
            Error::new(
                Code::Io,
                format!("cannot listen on {listen}: {cause}"),
                Remedy::new(
                    "Choose another address with {}, such as 127.0.0.1:7879.",
                    [Change::Use(Control::Listen)],
                ),
            )
        })?;
        let url = format!("http://{}", listener.local_addr().unwrap_or(listen));
        let router = routes(url.clone())
            .route("/healthz", get(async || "ok\n"))
            .layer(DefaultBodyLimit::disable())
            .layer(middleware::from_fn_with_state(Arc::new(gate), guard::guard));
        Ok(Self { listener, router, url })
    }

    pub fn url(&self) -> String {
        self.url.clone()
    }

    /// Calls `ready` once a signal would be heeded, and serves until one comes.
    pub fn run(self, ready: impl FnOnce()) -> Result<()> {
        self.run_until(|| stop_signal().inspect(|_| ready()))
    }

    pub(super) fn run_until<F: Future<Output = ()>>(
        self,
        stop: impl FnOnce() -> std::io::Result<F>,
    ) -> Result<()> {
        let serve = async {
            let (stop, stopping) = (stop()?, Arc::new(tokio::sync::Notify::new()));
            let noticed = stopping.clone();
            let serving =
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, self.router);
            tokio::select! {
                result = serving.with_graceful_shutdown(async move { noticed.notified().await }) => result,
                () = async { stop.await; stopping.notify_one(); tokio::time::sleep(GRACE).await } => Ok(()),
            }
        };
        // Dropping the runtime waits for any write that has begun.
        runtime()?.block_on(serve).map_err(|cause| {
            Error::new(Code::Io, format!("the server stopped: {cause}"), "Start it again.")
        })
    }
}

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

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}

fn origin(url: &str) -> Result<String> {
    let uri = url.parse::<Uri>().ok().filter(|uri| {
        uri.scheme_str() == Some("https") && uri.path() == "/" && uri.query().is_none()
    });
    let authority = uri
        .and_then(|uri| uri.authority().map(|authority| authority.as_str().to_lowercase()))
        .filter(|authority| !authority.contains('@'));
    authority.map(|authority| format!("https://{}", authority.trim_end_matches(":443"))).ok_or_else(
        || {
            Error::new(
                Code::BadValue,
                format!("{} cannot be the public address", quoted(url)),
                "Give https:// and a host, with no path.",
            )
        },
    )
}
