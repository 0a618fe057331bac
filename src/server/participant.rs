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
    Address, Server,
    guard::{self, Gate},
    page, problem,
    screen::{ScreenView, parse},
};
use crate::{
    Code, Error, Result,
    screen::{Block, Reply, Screen},
    storage::Queue,
    trial::{
        site::{Showing, Site},
        stage::Stage,
        study::{Kind, Platform},
    },
};

const COOKIE: &str = "participant";
const COOKIE_SECONDS: u32 = 90 * 24 * 3600;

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
    (site, database): (Site, Connection),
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
        .merge(page::assets())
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
    let (query, now) = (parse(query.unwrap_or_default().as_bytes()), (host.now)());
    if host.site.kind == Kind::Preview {
        let Some(arm) = query.given("arm").map(str::parse).transpose()? else {
            return Ok(host.page(&previews(&host.site), "", None));
        };
        let stage = query.keyword_or("from", Stage::Consent)?;
        return Ok(to_page(
            &host.run(move |site, database| site.arrive_at(database, arm, stage, now)).await?,
        ));
    }
    let [id, study, session] = ["PROLIFIC_PID", "STUDY_ID", "SESSION_ID"].map(|wanted| {
        query
            .0
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
            .and_then(|(name, _)| query.given(name))
            .map(String::from)
    });
    let (platform, kept) =
        (Platform { id, study, session }, guard::cookie(COOKIE, &headers).map(String::from));
    let needs_cookie = platform.id.is_none();
    let token =
        host.run(move |site, database| site.arrive(database, &platform, kept.as_deref())).await?;
    let cookie = format!(
        "{}={token}; Max-Age={COOKIE_SECONDS}; {}",
        guard::cookie_name(COOKIE, &headers),
        host.address.cookie_attributes()
    );
    Ok((needs_cookie.then_some([(header::SET_COOKIE, cookie)]), to_page(&token)).into_response())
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
    let (reply, now) = (parse(&body), (host.now)());
    let (own, sent) = (token.clone(), reply.clone());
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
    Ok(host.page(
        &host.run(move |site, database| site.offer_withdrawal(database, &token)).await?,
        "",
        None,
    ))
}

async fn withdraw(
    State(host): State<Arc<Host>>,
    Path(token): Path<String>,
    body: Bytes,
) -> Result<Response> {
    if parse(&body).pick("withdraw", 2)? == 1 {
        return host
            .run(move |site, database| {
                site.offer_withdrawal(database, &token).map(|_| to_page(&token))
            })
            .await;
    }
    let site = host.site.clone();
    Ok(to_page(
        &host
            .queue
            .run_alone(move |database| site.withdraw(database, &token))
            .await
            .map_err(discreet)?,
    ))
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
        let (address, token, now) = (format!("{origin}/p/{token}"), token.to_owned(), (self.now)());
        let site = self.site.clone();
        let show = move |database: &mut Connection| {
            site.show(&*database.transaction()?, &token, &address, now)
        };
        self.queue.run_alone(show).await.map_err(discreet)
    }

    fn page(&self, showing: &Showing, token: &str, refused: Option<(&Reply, &Error)>) -> Response {
        let (materials, status) = (
            self.site.latest_materials(),
            refused.map_or(StatusCode::OK, |(_, error)| problem::status(error)),
        );
        let view = ScreenView {
            screen: &showing.screen,
            turn: showing.turn.clone(),
            refused,
            is_drill: false,
        };
        let (language, is_preview) =
            (&materials.protocol.language, self.site.kind == Kind::Preview);
        (
            status,
            Html(
                Frame { view, language, is_preview, token: showing.can_withdraw.then_some(token) }
                    .to_string(),
            ),
        )
            .into_response()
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
    let screen = Screen::new("That did not work", vec![Block::Text(page::explained(error))]);
    let view = ScreenView { screen: &screen, turn: String::new(), refused: None, is_drill: false };
    (
        problem::status(error),
        Html(Frame { view, language: "en", is_preview: false, token: None }.to_string()),
    )
        .into_response()
}

fn previews(site: &Site) -> Showing {
    let materials = site.latest_materials();
    let [a, b] = materials.protocol.arms().map(|(arm, name)| {
        let link = |(stage, text): (Stage, &str)| Block::Link {
            address: format!("/?arm={arm}&from={stage}"),
            text: format!("Arm {} from {text}", arm.as_str().to_uppercase()),
        };
        let links = [
            (Stage::Consent, "the start"),
            (Stage::Module, "the module"),
            (Stage::PostTest, "the post-test"),
        ]
        .map(link);
        std::iter::once(Block::Heading(name.to_owned())).chain(links).collect()
    });
    let blocks = vec![
        Block::Text(
            "Walk through either arm as a participant would. You can skip the waits.".into(),
        ),
        Block::Beside(a, b),
    ];
    Showing {
        screen: Screen::new(&materials.protocol.title, blocks),
        turn: String::new(),
        can_withdraw: false,
    }
}
