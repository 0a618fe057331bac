//! The participants' site. It serves nothing else, and never shows the product's name, which names the aim.

use std::{io::Write, sync::Arc};

use askama::Template;
use axum::{
    Router,
    body::Bytes,
    extract::{Path, RawQuery, State},
    http::{HeaderMap, StatusCode, header},
    response::{Html, IntoResponse, Redirect, Response},
    routing::get,
};
use jiff::Timestamp;
use rusqlite::Connection;

use super::{
    Address, Server, assets, controls::explained, cookies, guard::Gate, problem, screen::ScreenView,
};
use crate::{
    Code, Error, Result,
    screen::{Reply, Screen},
    storage::Queue,
    trial::{
        allocation::Arm,
        site::{OpenSite, Showing, Site},
        stage::Stage,
        study::{Platform, StudyKind},
    },
    view::Block,
};

struct Host {
    site: Arc<Site>,
    queue: Queue,
    address: Address,
    now: Box<dyn Fn() -> Timestamp + Send + Sync>,
}

#[derive(Template)]
#[template(path = "trial/participant.html")]
struct Frame<'a> {
    view: ScreenView<'a>,
    language: &'a str,
    is_preview: bool,
    /// The token of someone who may withdraw.
    token: Option<&'a str>,
}

pub fn bind(
    address: Address,
    OpenSite { site, database }: OpenSite,
    now: impl Fn() -> Timestamp + Send + Sync + 'static,
) -> Result<Server> {
    let host = Host {
        site: Arc::new(site),
        queue: Queue::new(database),
        address: address.clone(),
        now: Box::new(now),
    };
    let routes = Router::new()
        .route("/", get(arrive))
        .route("/p/{token}", get(show).post(respond))
        .route("/p/{token}/withdraw", get(offer_withdrawal).post(withdraw))
        .merge(assets::routes())
        .fallback(async || {
            Error::new(Code::NotFound, "there is nothing at this address", "Check your link.")
        })
        .with_state(Arc::new(host));
    Server::bind(Gate::open(address, failure), |_| routes)
}

async fn arrive(
    State(host): State<Arc<Host>>,
    RawQuery(query): RawQuery,
    headers: HeaderMap,
) -> Result<Response> {
    let query = Reply::decoded(query.unwrap_or_default().as_bytes());
    if host.site.kind == StudyKind::Preview {
        return start_preview(&host, &query).await;
    }
    let platform = Platform {
        id: parameter(&query, "PROLIFIC_PID"),
        study: parameter(&query, "STUDY_ID"),
        session: parameter(&query, "SESSION_ID"),
    };
    let is_from_platform = platform.id.is_some();
    let kept = cookies::PARTICIPANT.read(&headers);
    let token =
        host.run(move |site, database| site.arrive(database, &platform, kept.as_deref())).await?;
    let redirect = to_page(&token);
    if is_from_platform {
        return Ok(redirect);
    }
    Ok((cookies::PARTICIPANT.set(token, &headers, &host.address), redirect).into_response())
}

async fn start_preview(host: &Host, query: &Reply) -> Result<Response> {
    let Some(arm) = query.keyword("arm")? else {
        return Ok(host.page(&previews(&host.site), "", None));
    };
    let stage = query.keyword("from")?.unwrap_or(Stage::Consent);
    let now = (host.now)();
    let token = host.run(move |site, database| site.arrive_at(database, arm, stage, now)).await?;
    Ok(to_page(&token))
}

/// A researcher may have typed a parameter's name in any case.
fn parameter(query: &Reply, wanted: &str) -> Option<String> {
    let (name, _) = query.0.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
    query.given(name).map(String::from)
}

async fn show(
    State(host): State<Arc<Host>>,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Result<Response> {
    Ok(host.page(&host.showing(&token, &headers).await?, &token, None))
}

async fn respond(
    State(host): State<Arc<Host>>,
    Path(token): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Response> {
    let reply = Reply::decoded(&body);
    let now = (host.now)();
    let own = token.clone();
    let sent = reply.clone();
    match host.run(move |site, database| site.respond(database, &own, &sent, now)).await {
        Ok(()) => Ok(to_page(&token)),
        Err(error) => {
            Ok(host.page(&host.showing(&token, &headers).await?, &token, Some((&reply, &error))))
        }
    }
}

async fn offer_withdrawal(
    State(host): State<Arc<Host>>,
    Path(token): Path<String>,
) -> Result<Response> {
    let offer = host.run(move |site, database| site.offer_withdrawal(database, &token)).await?;
    Ok(host.page(&offer, "", None))
}

async fn withdraw(
    State(host): State<Arc<Host>>,
    Path(token): Path<String>,
    body: Bytes,
) -> Result<Response> {
    let stays = Reply::decoded(&body).pick("withdraw", 2)? == 1;
    if stays {
        let own = token.clone();
        // Only a token that is known may go into an address.
        host.run(move |site, database| site.offer_withdrawal(database, &own)).await?;
        return Ok(to_page(&token));
    }
    let site = host.site.clone();
    let next = host.queue.run_alone(move |database| site.withdraw(database, &token)).await;
    Ok(to_page(&next.map_err(discreet)?))
}

impl Host {
    async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Site, &Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let site = self.site.clone();
        self.queue.run(move |database| work(&site, database)).await.map_err(discreet)
    }

    async fn showing(&self, token: &str, headers: &HeaderMap) -> Result<Showing> {
        let host =
            headers.get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or_default();
        let origin = self.address.public_origin.clone().unwrap_or_else(|| format!("http://{host}"));
        let address = format!("{origin}/p/{token}");
        let token = token.to_owned();
        let now = (self.now)();
        let site = self.site.clone();
        let show = move |database: &mut Connection| {
            site.show(&*database.transaction()?, &token, &address, now)
        };
        self.queue.run_alone(show).await.map_err(discreet)
    }

    fn page(&self, showing: &Showing, token: &str, refused: Option<(&Reply, &Error)>) -> Response {
        let materials = self.site.latest_materials();
        let frame = Frame {
            view: ScreenView {
                screen: &showing.screen,
                turn: showing.turn.clone(),
                refused,
                is_drill: false,
            },
            language: &materials.protocol.language,
            is_preview: self.site.kind == StudyKind::Preview,
            token: showing.can_withdraw.then_some(token),
        };
        let status = refused.map_or(StatusCode::OK, |(_, error)| problem::status(error));
        (status, Html(frame.to_string())).into_response()
    }
}

/// A fault in the server is for the researcher to read. The participant needs only to try again.
fn discreet(error: Error) -> Error {
    if problem::status(&error) != StatusCode::SERVICE_UNAVAILABLE
        && error.code() != Code::NewerFormat
    {
        return error;
    }
    let _ = writeln!(
        std::io::stderr(),
        "{} A participant's request failed: {error}",
        Timestamp::now().strftime("%F %T")
    );
    Error::new(
        Code::Io,
        "that could not be saved",
        "Your earlier answers are safe. Try again in a moment, and write to the researcher if it goes on.",
    )
}

fn to_page(token: &str) -> Response {
    Redirect::to(&format!("/p/{token}")).into_response()
}

fn failure(error: &Error) -> Response {
    let screen = Screen::new("That did not work", vec![Block::text(explained(error))]);
    let view = ScreenView { screen: &screen, turn: String::new(), refused: None, is_drill: false };
    (
        problem::status(error),
        Html(Frame { view, language: "en", is_preview: false, token: None }.to_string()),
    )
        .into_response()
}

fn previews(site: &Site) -> Showing {
    let protocol = &site.latest_materials().protocol;
    let blocks = vec![
        Block::text("Walk through either arm as a participant would. You can skip the waits."),
        Block::Beside(ways_in(Arm::A, &protocol.modules.a), ways_in(Arm::B, &protocol.modules.b)),
    ];
    Showing {
        screen: Screen::new(&protocol.title, blocks),
        turn: String::new(),
        can_withdraw: false,
    }
}

fn ways_in(arm: Arm, name: &str) -> Vec<Block> {
    let link = |stage: Stage, place: &str| Block::Link {
        address: format!("/?arm={arm}&from={stage}"),
        text: format!("Arm {} from {place}", arm.as_str().to_uppercase()),
    };
    vec![
        Block::Heading(name.to_owned()),
        link(Stage::Consent, "the start"),
        link(Stage::Module, "the module"),
        link(Stage::PostTest, "the post-test"),
    ]
}
