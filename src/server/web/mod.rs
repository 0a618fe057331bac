//! The web app. A page is a plain function of a [`Visit`], and every form works without scripts.

mod ask;
mod calculators;
mod form;
mod question;
mod questions;
mod reading_form;
mod reports;
mod timelines;
mod today;
mod train;
mod upload;
mod uploads;

use std::sync::{Arc, Mutex, PoisonError};

use askama::Template;
use axum::{
    Extension, Router,
    body::Bytes,
    extract::{FromRequestParts, RawPathParams, State},
    http::{StatusCode, request::Parts},
    response::{IntoResponse, Redirect, Response},
    routing::{MethodRouter, get, post},
};

use self::form::Form;
use super::{
    App,
    guard::SignedIn,
    listener::blocking,
    page::{Notice, Page},
    problem,
};
use crate::{
    Code, Error, Result,
    operations::{Channel, Context, Sight, views::Saved},
};

pub use self::uploads::Uploads;

/// What each person's last write did, until their next page has shown it.
#[derive(Default)]
pub struct Notices(Mutex<foldhash::HashMap<String, Notice>>);

/// One request for a page.
struct Visit {
    app: Arc<App>,
    member: Option<String>,
    /// The id in the address, if it has one.
    id: String,
    form: Form,
}

type Handler = fn(Visit) -> Result<Response>;

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/", shows(today::show).merge(takes(today::act)))
        .route("/start", takes(today::start))
        .route("/due.ics", shows(today::calendar))
        .route("/calendar", takes(today::calendar_link))
        .route("/new", shows(ask::show).merge(takes(ask::act)))
        .route("/questions", shows(questions::show))
        .route("/questions/{id}", shows(question::show).merge(takes(question::act)))
        .route("/review", shows(reports::review))
        .route("/scores", shows(reports::scores).post(upload::receive))
        .route("/calculators", shows(calculators::show))
        .merge(train::routes())
}

/// The drills alone, with each browser as a player.
pub fn class_routes(app: &Arc<App>) -> Router<Arc<App>> {
    train::routes()
        .route_layer(axum::middleware::from_fn_with_state(app.clone(), train::know_by_cookie))
}

fn shows(handler: Handler) -> MethodRouter<Arc<App>> {
    get(move |visit: Visit| blocking(move || visit.answer(handler)))
}

fn takes(handler: Handler) -> MethodRouter<Arc<App>> {
    post(move |visit: Visit, body: Bytes| {
        blocking(move || Visit { form: Form::parse(&body), ..visit }.answer(handler))
    })
}

impl FromRequestParts<Arc<App>> for Visit {
    type Rejection = Error;

    async fn from_request_parts(parts: &mut Parts, app: &Arc<App>) -> Result<Self> {
        let Extension(SignedIn(member)) =
            Extension::from_request_parts(parts, app).await.map_err(|_| problem::not_found())?;
        let Ok(State(app)) = State::from_request_parts(parts, app).await;
        let path = RawPathParams::from_request_parts(parts, &app)
            .await
            .map_err(|_| problem::not_found())?;
        let id = path.iter().next().map(|(_, id)| id.to_owned()).unwrap_or_default();
        Ok(Self {
            app,
            member,
            id,
            form: Form::parse(parts.uri.query().unwrap_or_default().as_bytes()),
        })
    }
}

impl Visit {
    fn answer(self, handler: Handler) -> Result<Response> {
        match handler(self) {
            Err(error) if error.code() == Code::NoLedger => Ok(today::offer_to_start()),
            answer => answer,
        }
    }

    fn who(&self) -> &String {
        self.member.as_ref().unwrap_or(&self.app.settings.user)
    }

    fn context(&self) -> Result<Context> {
        let store = self.app.store().ok_or_else(problem::not_found)?.clone();
        let sight = if self.member.is_some() { Sight::Blind } else { Sight::usual_for(self.who()) };
        Ok(Context {
            store,
            who: self.who().clone(),
            sight,
            channel: Channel::Remote,
            expected_version: None,
        })
    }

    /// `section` is the address of the tab that the page is under.
    fn page(&self, section: &'static str, title: &str, body: impl Template) -> Result<Response> {
        let notice =
            self.app.notices.0.lock().unwrap_or_else(PoisonError::into_inner).remove(self.who());
        let status = self.form.error().map_or(StatusCode::OK, problem::status);
        let mut page = Page::new(title, body);
        if let Some(store) = self.app.store() {
            page.warning =
                store.read().ok().and_then(|ledger| crate::operations::left_out(&ledger));
            (page.section, page.who, page.is_member, page.notice) =
                (Some(section), self.who().clone(), self.member.is_some(), notice);
        }
        Ok((status, page).into_response())
    }

    /// Goes to `address`, where the notice is shown once.
    fn done(&self, address: &str, notice: Notice) -> Result<Response> {
        self.app
            .notices
            .0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert(self.who().clone(), notice);
        Ok(Redirect::to(address).into_response())
    }

    /// Shows the page again with what was typed, pointing at the field at fault.
    fn again(mut self, error: Error, show: Handler) -> Result<Response> {
        self.form.refuse(error);
        show(self)
    }
}

impl From<Saved> for Notice {
    fn from(saved: Saved) -> Self {
        let warnings = saved
            .warnings
            .iter()
            .filter(|warning| warning.code != Code::LeftOut)
            .map(|warning| super::page::sentence(&warning.message));
        Self {
            summary: saved.summary,
            details: saved.details.into_iter().chain(warnings).collect(),
            undo: None,
        }
    }
}

/// The address of a question's page.
fn address(id: &str) -> String {
    format!(
        "/questions/{}",
        askama::filters::urlencode_strict(id).map(|id| id.to_string()).unwrap_or_default()
    )
}
