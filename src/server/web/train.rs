//! The drills, the lesson and the progress page.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    extract::{Request, State},
    http::{HeaderValue, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};

use super::{Visit, shows, takes};
use crate::{
    Code, Result,
    operations::training::{self, Player, Progress, Showing},
    screen::Screen,
    secrets,
    server::{
        App,
        guard::{self, SignedIn},
        problem,
        screen::{Blocks, ScreenView},
    },
    training::{Move, Name},
};

const PLAYER_COOKIE: &str = "calibrant-player";
/// Browsers keep a cookie for 400 days at most.
const COOKIE_SECONDS: u32 = 400 * 24 * 3600;

#[derive(Template)]
#[template(path = "web/train.html")]
struct Choices(Progress);

#[derive(Template)]
#[template(path = "web/drill.html")]
struct Playing<'a> {
    view: ScreenView<'a>,
    drill: Name,
}

#[derive(Template)]
#[template(path = "web/reading.html")]
struct Reading<'a> {
    screen: &'a Screen,
    links: &'a [(&'a str, &'a str)],
}

pub fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/train", shows(choose))
        .route("/train/learn", shows(learn))
        .route("/train/progress", shows(progress))
        .route("/train/answers.csv", shows(answers))
        .route("/train/{drill}", shows(show).merge(takes(act)))
}

/// Names a visitor by the hash of a cookie, so that the database holds nothing to sign in with.
pub async fn know_by_cookie(
    State(app): State<Arc<App>>,
    mut request: Request,
    next: Next,
) -> Result<Response> {
    let offered = guard::cookie(PLAYER_COOKIE, request.headers()).and_then(secrets::from_hex::<16>);
    let secret = secrets::hex(&offered.map_or_else(secrets::random, Ok)?);
    let (name, attributes) = (
        guard::cookie_name(PLAYER_COOKIE, request.headers()),
        app.settings.address.cookie_attributes(),
    );
    request
        .extensions_mut()
        .insert(SignedIn(Some(format!("guest:{}", &secrets::hashed(secret.as_bytes())[..24]))));
    let mut response = next.run(request).await;
    let cookie =
        HeaderValue::try_from(format!("{name}={secret}; Max-Age={COOKIE_SECONDS}; {attributes}"));
    response.headers_mut().extend(cookie.map(|cookie| (header::SET_COOKIE, cookie)));
    Ok(response)
}

fn choose(visit: Visit) -> Result<Response> {
    visit.page("/train", "Train", Choices(player(&visit)?.progress()?))
}

fn learn(visit: Visit) -> Result<Response> {
    let (screen, links) = (
        &training::learn(),
        &[("/train/base-rates", "Practise base rates"), ("/train", "All drills")],
    );
    visit.page("/train", &screen.title, Reading { screen, links })
}

fn progress(visit: Visit) -> Result<Response> {
    let links = &[("/train", "All drills"), ("/train/answers.csv", "Download your answers as CSV")];
    let screen = &player(&visit)?.progress()?.screen();
    visit.page("/train", &screen.title, Reading { screen, links })
}

fn answers(visit: Visit) -> Result<Response> {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=answers.csv"),
    ];
    Ok((headers, player(&visit)?.answers()?.csv()?).into_response())
}

fn show(visit: Visit) -> Result<Response> {
    let (drill, reply) = (drill(&visit)?, visit.form.reply());
    let Showing { screen, turn } = player(&visit)?.show(drill)?;
    let refused = visit.form.error().map(|error| (&reply, error));
    let view = ScreenView { screen: &screen, turn: turn.to_string(), refused, is_drill: true };
    visit.page("/train", drill.title(), Playing { view, drill })
}

fn act(visit: Visit) -> Result<Response> {
    let (drill, reply) = (drill(&visit)?, visit.form.reply());
    let turn = reply.whole("turn", 0..=u32::MAX)?;
    let step = match reply.given("move") {
        Some("start") => Move::Start(reply),
        Some("stop") => Move::Stop,
        _ => Move::Respond(reply),
    };
    match player(&visit)?.play(drill, turn, &step) {
        Err(error) if error.code() != Code::Changed => visit.again(error, show),
        // A second press, or an old tab, just catches up.
        _ => Ok(Redirect::to(&format!("/train/{drill}")).into_response()),
    }
}

fn drill(visit: &Visit) -> Result<Name> {
    visit.id.parse().map_err(|_| problem::not_found())
}

fn player(visit: &Visit) -> Result<Player> {
    let log = visit.app.progress()?.clone();
    Ok(Player { log, name: visit.who().clone(), clock: visit.app.settings.clock, seed: None })
}
