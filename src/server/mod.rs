//! One process that serves the HTTP API, MCP and the pages.

mod api;
mod controls;
mod guard;
mod listener;
pub mod mcp;
mod page;
pub mod participant;
mod problem;
pub mod rehearsal;
#[cfg(test)]
mod released_study;
mod screen;
mod sign_in;
mod web;

use std::sync::Arc;

use axum::{Router, response::Redirect, routing::get};

use self::guard::Gate;
use crate::{Code, Error, Result, members::Members, operations::Store, time::Clock, training::Log};

pub use listener::{Address, Server};

pub struct Settings {
    pub address: Address,
    pub offer: Offer,
    /// The name that the server was started under, if one was given.
    pub named: Option<String>,
    /// Who uses the pages while there are no members.
    pub user: String,
    pub clock: Clock,
}

pub enum Offer {
    Everything {
        store: Arc<Store>,
        members: Members,
        progress: Arc<Log>,
    },
    /// The operations that store nothing, for anyone.
    Calculators,
    /// The drills, for anyone, with progress kept by cookie.
    Training(Arc<Log>),
}

/// What every request shares.
struct App {
    settings: Settings,
    url: String,
    notices: web::Notices,
    uploads: web::Uploads,
}

pub fn bind(settings: Settings) -> Result<Server> {
    let mut gate = Gate::open(settings.address.clone(), page::failure);
    if let Offer::Everything { members, .. } = &settings.offer {
        gate = gate.for_members(members.clone(), settings.clock)?;
    }
    Server::bind(gate, |url| {
        router(Arc::new(App {
            settings,
            url,
            notices: Default::default(),
            uploads: Default::default(),
        }))
    })
}

impl App {
    fn store(&self) -> Option<&Arc<Store>> {
        match &self.settings.offer {
            Offer::Everything { store, .. } => Some(store),
            _ => None,
        }
    }

    fn members(&self) -> Result<&Members> {
        match &self.settings.offer {
            Offer::Everything { members, .. } => Ok(members),
            _ => Err(problem::not_found()),
        }
    }

    fn progress(&self) -> Result<&Arc<Log>> {
        match &self.settings.offer {
            Offer::Everything { progress, .. } | Offer::Training(progress) => Ok(progress),
            Offer::Calculators => Err(problem::not_found()),
        }
    }
}

fn router(app: Arc<App>) -> Router {
    let routes = match app.settings.offer {
        Offer::Training(_) => {
            web::class_routes(&app).route("/", get(async || Redirect::to("/train")))
        }
        _ => web::routes()
            .merge(sign_in::routes())
            .merge(api::routes())
            .route_service("/mcp", mcp::over_http(app.store().cloned())),
    };
    routes
        .merge(page::assets())
        .fallback(async || problem::not_found())
        .method_not_allowed_fallback(async || {
            Error::new(
                Code::WrongMethod,
                "this address does not take that method",
                "Operations take POST.",
            )
        })
        .with_state(app)
}
