//! One-time links. Opening one only shows a button, so that a mail scanner cannot spend it.

use std::sync::Arc;

use askama::Template;
use axum::{
    Extension, Router,
    extract::{Path, State},
    http::HeaderMap,
    response::{IntoResponse, Redirect},
    routing::{get, post},
};

use super::{app::App, cookies, guard::SignedIn, page::Page, runtime::blocking};
use crate::{Result, members::Purpose, operations::membership, view::People};

#[derive(Template)]
#[template(path = "web/sign_in.html")]
struct Welcome {
    name: String,
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/sign-in/{link}", get(welcome).post(sign_in))
        .route("/sign-out", post(sign_out))
}

async fn welcome(State(app): State<Arc<App>>, Path(link): Path<String>) -> Result<Page> {
    let name = blocking(move || {
        let mut roll = app.members()?.read()?;
        let holder = roll.holder(Purpose::Link, &link, app.settings.clock.now());
        Ok(holder.ok_or_else(membership::spent_link)?.name.clone())
    });
    let name = People::default().name(&name.await?).to_owned();
    Ok(Page::new("Sign in", Welcome { name }))
}

async fn sign_in(
    State(app): State<Arc<App>>,
    Path(link): Path<String>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let address = app.settings.address.clone();
    let now = app.settings.clock.now();
    let secret = blocking(move || membership::sign_in(app.members()?, &link, now)).await?;
    Ok((cookies::MEMBER.set(secret, &headers, &address), Redirect::to("/")))
}

async fn sign_out(
    State(app): State<Arc<App>>,
    Extension(member): Extension<SignedIn>,
    headers: HeaderMap,
) -> Result<impl IntoResponse> {
    let cleared = cookies::MEMBER.clear(&headers, &app.settings.address);
    if let Some(name) = member.name
        && let Some(secret) = cookies::MEMBER.read(&headers)
    {
        blocking(move || membership::sign_out(app.members()?, &name, &secret)).await?;
    }
    Ok((cleared, Redirect::to("/")))
}
