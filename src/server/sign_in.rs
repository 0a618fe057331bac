//! One-time links. Opening one only shows a button, so that a mail scanner cannot spend it.

use std::sync::Arc;

use askama::Template;
use axum::{
    Extension, Router,
    extract::{Path, State},
    http::{HeaderMap, header},
    response::{IntoResponse, Redirect, Response},
    routing::{get, post},
};

use super::{
    Address, App,
    guard::{self, MEMBER_COOKIE, SignedIn},
    listener::blocking,
    page::Page,
};
use crate::{Result, members::Purpose, operations::membership};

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
    let holder = move || {
        Ok(app
            .members()?
            .read()?
            .holder(Purpose::Link, &link, app.settings.clock.now())
            .map(|member| member.name.clone()))
    };
    Ok(Page::new(
        "Sign in",
        Welcome { name: blocking(holder).await?.ok_or_else(membership::spent_link)? },
    ))
}

async fn sign_in(
    State(app): State<Arc<App>>,
    Path(link): Path<String>,
    headers: HeaderMap,
) -> Result<Response> {
    let address = app.settings.address.clone();
    let secret =
        blocking(move || membership::sign_in(app.members()?, &link, app.settings.clock.now()))
            .await?;
    let seconds = Purpose::Cookie.lifetime().unwrap_or_default().as_secs();
    Ok(home_with_cookie(&address, &headers, &format!("{secret}; Max-Age={seconds}")))
}

async fn sign_out(
    State(app): State<Arc<App>>,
    Extension(member): Extension<SignedIn>,
    headers: HeaderMap,
) -> Result<Response> {
    let address = app.settings.address.clone();
    if let Some((name, cookie)) =
        member.0.zip(guard::cookie(MEMBER_COOKIE, &headers).map(String::from))
    {
        blocking(move || membership::sign_out(app.members()?, &name, &cookie)).await?;
    }
    Ok(home_with_cookie(&address, &headers, "; Max-Age=0"))
}

fn home_with_cookie(address: &Address, headers: &HeaderMap, value: &str) -> Response {
    let cookie = format!(
        "{}={value}; {}",
        guard::cookie_name(MEMBER_COOKIE, headers),
        address.cookie_attributes()
    );
    ([(header::SET_COOKIE, cookie)], Redirect::to("/")).into_response()
}
