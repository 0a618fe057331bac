//! One process that serves the HTTP API, MCP and the pages.

mod api;
mod guard;
pub mod mcp;
mod page;
mod problem;
mod sign_in;
mod web;

use std::{
    net::{SocketAddr, TcpListener},
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};

use axum::{Router, extract::DefaultBodyLimit, http::Uri, middleware, routing::get};

use crate::{
    Code, Error, Result,
    diagnostic::quoted,
    members::Members,
    operations::{Clock, Store},
};

/// How long requests that are under way get to finish at shutdown.
const GRACE: Duration = Duration::from_secs(10);

pub struct Settings {
    pub listen: SocketAddr,
    pub public_url: Option<String>,
    /// Nothing for a server of calculators alone.
    pub ledger: Option<(Arc<Store>, Members)>,
    /// The name that the server was started under, if one was given.
    pub named: Option<String>,
    /// Who uses the pages while there are no members.
    pub user: String,
    pub clock: Clock,
}

pub struct Server {
    listener: TcpListener,
    app: Arc<App>,
}

/// What every request shares.
struct App {
    settings: Settings,
    /// Where a TLS proxy offers the server, such as `https://example.org`.
    public_origin: Option<String>,
    /// Once set it stays set, so that removing the last member never opens a running server.
    has_had_members: AtomicBool,
    url: String,
    notices: web::Notices,
}

impl Server {
    pub fn bind(settings: Settings) -> Result<Self> {
        let public_origin = settings.public_url.as_deref().map(origin).transpose()?;
        let has_members = settings
            .ledger
            .as_ref()
            .map(|(_, members)| members.read())
            .transpose()?
            .map(|roll| !roll.members.is_empty());
        if has_members == Some(false)
            && (public_origin.is_some() || !settings.listen.ip().is_loopback())
        {
            let message = "with no members there is no sign-in, so anyone who could reach the server could change the ledger";
            return Err(Error::new(
                Code::Forbidden,
                message,
                "Run `calibrant member add NAME` first.",
            ));
        }
        let listener = TcpListener::bind(settings.listen)
            .and_then(|listener| listener.set_nonblocking(true).map(|()| listener));
        let listener = listener.map_err(|cause| {
            Error::new(
                Code::Io,
                format!("cannot listen on {}: {cause}", settings.listen),
                "Choose another address with --listen, such as 127.0.0.1:7879.",
            )
        })?;
        let url = format!("http://{}", listener.local_addr().unwrap_or(settings.listen));
        Ok(Self {
            listener,
            app: Arc::new(App {
                settings,
                public_origin,
                has_had_members: (has_members == Some(true)).into(),
                url,
                notices: Default::default(),
            }),
        })
    }

    pub fn url(&self) -> String {
        self.app.url.clone()
    }

    /// Calls `ready` once a signal would be heeded, and serves until one comes.
    pub fn run(self, ready: impl FnOnce()) -> Result<()> {
        let serve = async {
            let (stop, stopping) = (stop_signal()?, Arc::new(tokio::sync::Notify::new()));
            let noticed = stopping.clone();
            let serving =
                axum::serve(tokio::net::TcpListener::from_std(self.listener)?, router(self.app));
            ready();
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

impl App {
    fn store(&self) -> Option<&Arc<Store>> {
        self.settings.ledger.as_ref().map(|(store, _)| store)
    }

    fn members(&self) -> Result<&Members> {
        self.settings.ledger.as_ref().map(|(_, members)| members).ok_or_else(problem::not_found)
    }
}

fn router(app: Arc<App>) -> Router {
    Router::new()
        .route("/healthz", get(async || "ok\n"))
        .merge(web::routes())
        .merge(page::assets())
        .merge(sign_in::routes())
        .merge(api::routes())
        .route_service("/mcp", mcp::over_http(app.store().cloned()))
        .fallback(async || problem::not_found())
        .method_not_allowed_fallback(async || {
            Error::new(
                Code::WrongMethod,
                "this address does not take that method",
                "Operations take POST.",
            )
        })
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(app.clone(), guard::guard))
        .with_state(app)
}

fn runtime() -> Result<tokio::runtime::Runtime> {
    let built =
        tokio::runtime::Builder::new_multi_thread().enable_all().max_blocking_threads(64).build();
    built.map_err(|cause| {
        Error::new(Code::Io, format!("cannot start the server: {cause}"), "Try again.")
    })
}

/// Runs file work and arithmetic off the threads that serve connections.
async fn blocking<T: Send + 'static>(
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
