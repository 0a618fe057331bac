//! The drills, the lesson and the progress page.

use std::sync::Arc;

use askama::Template;
use axum::{
    Router,
    extract::{Request, State},
    http::header,
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};

use super::visit::{Visit, shows, takes};
use crate::{
    Code, Result,
    operations::training::{self, Progress},
    reports::Report,
    secrets,
    server::{app::App, cookies, guard::SignedIn, problem, screen::ScreenView},
    training::{DrillName, Move, Player, Showing, base_rates},
    view::{Document, html::Blocks},
};

#[derive(Template)]
#[template(path = "web/train.html")]
struct Choices {
    progress: Progress,
}

#[derive(Template)]
#[template(path = "web/drill.html")]
struct Playing<'a> {
    view: ScreenView<'a>,
    drill: DrillName,
}

#[derive(Template)]
#[template(path = "web/reading.html")]
struct Reading<'a> {
    document: &'a Document,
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
    let offered = cookies::PLAYER.read(request.headers());
    let secret = match offered.as_deref().and_then(secrets::from_hex::<16>) {
        Some(secret) => secrets::hex(&secret),
        None => secrets::hex(&secrets::random::<16>()?),
    };
    let name = format!("guest:{}", &secrets::hashed(secret.as_bytes())[..24]);
    request.extensions_mut().insert(SignedIn { name: Some(name), ..SignedIn::ANYONE });
    let renewed = cookies::PLAYER.set(secret, request.headers(), &app.settings.address);
    Ok((renewed, next.run(request).await).into_response())
}

fn choose(visit: Visit) -> Result<Response> {
    let progress = training::progress(&player(&visit)?)?;
    visit.page("/train", "Train", Choices { progress })
}

fn learn(visit: Visit) -> Result<Response> {
    let document = &base_rates::how_to_solve();
    let links = &[("/train/base-rates", "Practise base rates"), ("/train", "All drills")];
    visit.page("/train", &document.title, Reading { document, links })
}

fn progress(visit: Visit) -> Result<Response> {
    let document = &training::progress(&player(&visit)?)?.document();
    let links = &[("/train", "All drills"), ("/train/answers.csv", "Download your answers as CSV")];
    visit.page("/train", &document.title, Reading { document, links })
}

fn answers(visit: Visit) -> Result<Response> {
    let headers = [
        (header::CONTENT_TYPE, "text/csv; charset=utf-8"),
        (header::CONTENT_DISPOSITION, "attachment; filename=answers.csv"),
    ];
    Ok((headers, training::answers(&player(&visit)?)?.csv()?).into_response())
}

fn show(visit: Visit) -> Result<Response> {
    let drill = drill(&visit)?;
    let Showing { screen, turn } = player(&visit)?.show(drill)?;
    let refused = visit.form.error().map(|error| (&visit.form.reply, error));
    let view = ScreenView { screen: &screen, turn: turn.to_string(), refused, is_drill: true };
    visit.page("/train", drill.title(), Playing { view, drill })
}

fn act(visit: Visit) -> Result<Response> {
    let drill = drill(&visit)?;
    let reply = visit.form.reply.clone();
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

fn drill(visit: &Visit) -> Result<DrillName> {
    visit.id.parse().map_err(|_| problem::not_found())
}

fn player(visit: &Visit) -> Result<Player> {
    let log = visit.app.progress()?.clone();
    Ok(Player { log, name: visit.who().clone(), clock: visit.app.settings.clock, seed: None })
}
