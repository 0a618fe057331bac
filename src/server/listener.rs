//! Listening, serving behind the guard, and stopping cleanly.

use std::{net::TcpListener, sync::Arc};

use axum::{Router, extract::DefaultBodyLimit, middleware, routing::get};

use super::{
    guard::{self, Gate},
    runtime::{GRACE, runtime},
};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
};

pub struct Server {
    listener: TcpListener,
    router: Router,
    url: String,
}

impl Server {
    /// `routes` is given the server's own address.
    pub(super) fn bind(gate: Gate, routes: impl FnOnce(String) -> Router) -> Result<Self> {
        let listen = gate.address.listen;
        let failed = |cause| {
            let remedy = Remedy::new(
                "Choose another address with {}, such as 127.0.0.1:7879.",
                [Change::Use(Control::Listen)],
            );
            Error::new(Code::Io, format!("cannot listen on {listen}: {cause}"), remedy)
        };
        let listener = TcpListener::bind(listen).map_err(failed)?;
        listener.set_nonblocking(true).map_err(failed)?;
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
            let stop = stop()?;
            let stopping = Arc::new(tokio::sync::Notify::new());
            let noticed = stopping.clone();
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            let serving = axum::serve(listener, self.router)
                .with_graceful_shutdown(async move { noticed.notified().await });
            let out_of_patience = async {
                stop.await;
                stopping.notify_one();
                tokio::time::sleep(GRACE).await;
            };
            tokio::select! {
                result = serving => result,
                () = out_of_patience => Ok(()),
            }
        };
        // Dropping the runtime waits for any write that has begun.
        runtime()?.block_on(serve).map_err(|cause| {
            Error::new(Code::Io, format!("the server stopped: {cause}"), "Start it again.")
        })
    }
}

#[cfg(unix)]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(not(unix))]
fn stop_signal() -> std::io::Result<impl Future<Output = ()>> {
    Ok(async { drop(tokio::signal::ctrl_c().await) })
}
