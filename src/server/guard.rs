//! What every request must pass, whatever its route: host, origin, sign-in, size and time.

use std::{
    net::IpAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
    time::Duration,
};

use axum::{
    body::{self, Body},
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, header, request::Parts, uri::Authority},
    middleware::Next,
    response::{IntoResponse, Response},
};
use tokio::time::timeout;

use super::{Address, listener::blocking};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    members::{Members, Purpose},
    text::quoted,
    time::Clock,
};

pub const MEMBER_COOKIE: &str = "calibrant";
pub const LARGEST_BODY: usize = 8 << 20;
const LONGEST_UPLOAD: Duration = Duration::from_secs(30);
const LONGEST_WORK: Duration = Duration::from_secs(90);

const HEADERS: [(&str, &str); 4] = [
    (
        "content-security-policy",
        "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
    ),
    ("referrer-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    ("cache-control", "no-store"),
];

/// The member who sent a request, on a server that has any.
#[derive(Clone)]
pub struct SignedIn(pub Option<String>);

/// Whom a server lets in.
pub struct Gate {
    pub address: Address,
    /// Shows an error as a page.
    failure: fn(&Error) -> Response,
    members: Option<(Members, Clock)>,
    /// Once set it stays set, so that removing the last member never opens a running server.
    has_had_members: AtomicBool,
}

impl Gate {
    pub fn open(address: Address, failure: fn(&Error) -> Response) -> Self {
        Self { address, failure, members: None, has_had_members: false.into() }
    }

    pub fn for_members(self, members: Members, clock: Clock) -> Result<Self> {
        let has_members = !members.read()?.members.is_empty();
        if !has_members
            && (self.address.public_origin.is_some() || !self.address.listen.ip().is_loopback())
        {
            let message = "with no members there is no sign-in, so anyone who could reach the server could change the ledger";
            return Err(Error::new(
                Code::Forbidden,
                message,
                "Run `calibrant member add NAME` first.",
            ));
        }
        Ok(Self { members: Some((members, clock)), has_had_members: has_members.into(), ..self })
    }
}

pub async fn guard(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    let is_page = !["/api/", "/mcp"].iter().any(|prefix| request.uri().path().starts_with(prefix));
    let too_slow = |_| {
        Err(Error::new(
            Code::TimedOut,
            "the request took over 90 seconds",
            "It may still be carried out, and is safe to send again.",
        ))
    };
    let answer = async {
        timeout(LONGEST_WORK, next.run(admit(gate.clone(), request).await?))
            .await
            .map_or_else(too_slow, Ok)
    };
    let mut response = answer.await.into_response();
    if let Some(error) = response.extensions().get::<Error>().filter(|_| is_page) {
        response = (gate.failure)(error);
    }
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// Cookies are shared by every port of a host, so each server's has a name of its own.
pub fn cookie_name(stem: &str, headers: &HeaderMap) -> String {
    let port =
        text(headers, header::HOST).and_then(|host| host.parse::<Authority>().ok()?.port_u16());
    format!("{stem}{}", port.map(|port| format!("-{port}")).unwrap_or_default())
}

pub fn cookie<'h>(stem: &str, headers: &'h HeaderMap) -> Option<&'h str> {
    let name = cookie_name(stem, headers);
    let pairs = headers
        .get_all(header::COOKIE)
        .iter()
        .filter_map(|value| value.to_str().ok())
        .flat_map(|all| all.split(';'));
    pairs
        .filter_map(|pair| pair.trim().split_once('='))
        .find(|(key, _)| *key == name)
        .map(|(_, value)| value)
}

async fn admit(gate: Arc<Gate>, request: Request) -> Result<Request> {
    let (mut parts, body) = request.into_parts();
    check_host_and_origin(&gate.address, &parts)?;
    let path = parts.uri.path();
    if gate.members.is_none() {
        parts.extensions.insert(SignedIn(None));
    } else if !(path == "/healthz" || path.starts_with("/static/") || path.starts_with("/sign-in/"))
    {
        let offered = offered_secret(&parts);
        parts.extensions.insert(blocking(move || identify(&gate, offered)).await?);
    }
    let too_large = || {
        Error::new(
            Code::TooLarge,
            "the request's body is over the limit of 8 MiB, or was cut short",
            "Send less, or use the command line.",
        )
    };
    if text(&parts.headers, header::CONTENT_LENGTH).and_then(|length| length.parse::<u64>().ok())
        > Some(LARGEST_BODY as u64)
    {
        return Err(too_large());
    }
    let bytes = timeout(LONGEST_UPLOAD, body::to_bytes(body, LARGEST_BODY)).await;
    let bytes = bytes.map_err(|_| {
        Error::new(
            Code::TimedOut,
            "the request's body took over 30 seconds to arrive",
            "Send it again.",
        )
    })?;
    Ok(Request::from_parts(parts, Body::from(bytes.map_err(|_| too_large())?)))
}

/// Another site's page can reach this server by a name of its own, or post to it from a browser.
fn check_host_and_origin(own: &Address, parts: &Parts) -> Result<()> {
    let host = text(&parts.headers, header::HOST).unwrap_or_default().to_lowercase();
    let name =
        host.parse::<Authority>().map(|authority| authority.host().to_owned()).unwrap_or_default();
    let public_name = own
        .public_origin
        .as_ref()
        .and_then(|origin| origin.parse::<axum::http::Uri>().ok()?.host().map(String::from));
    let is_own_address = |address: IpAddr| address.is_loopback() || !own.listen.ip().is_loopback();
    if host.contains('@')
        || !(name == "localhost"
            || Some(&name) == public_name.as_ref()
            || name.trim_matches(['[', ']']).parse().is_ok_and(is_own_address))
    {
        let message = format!("this server does not answer to the name {}", quoted(&host));
        return Err(Error::new(
            Code::Forbidden,
            message,
            Remedy::new("Use its address, or start it with {}.", [Change::Use(Control::PublicUrl)]),
        ));
    }
    let is_own = |origin: &HeaderValue| {
        *origin == format!("http://{host}")
            || own.public_origin.as_ref().is_some_and(|public| origin == public)
    };
    if (!parts.method.is_safe() || parts.uri.path() == "/mcp")
        && !parts.headers.get_all(header::ORIGIN).iter().all(is_own)
    {
        return Err(Error::new(
            Code::Forbidden,
            "the request's Origin is another site",
            "Use this server's own pages.",
        ));
    }
    Ok(())
}

fn offered_secret(parts: &Parts) -> Option<(Purpose, String)> {
    let bearer = text(&parts.headers, header::AUTHORIZATION)
        .and_then(|value| value.split_once(' '))
        .filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let calendar = parts
        .uri
        .query()
        .and_then(|query| query.strip_prefix("token="))
        .filter(|_| parts.uri.path() == "/due.ics");
    let offers = [
        (Purpose::Token, bearer.map(|(_, token)| token)),
        (Purpose::Calendar, calendar),
        (Purpose::Cookie, cookie(MEMBER_COOKIE, &parts.headers)),
    ];
    offers.into_iter().find_map(|(purpose, secret)| Some((purpose, secret?.trim().to_owned())))
}

fn identify(gate: &Gate, offered: Option<(Purpose, String)>) -> Result<SignedIn> {
    let Some((members, clock)) = &gate.members else { return Ok(SignedIn(None)) };
    let mut roll = members.read()?;
    if !gate.has_had_members.fetch_or(!roll.members.is_empty(), Ordering::Relaxed)
        && roll.members.is_empty()
    {
        return Ok(SignedIn(None));
    }
    let member = offered.and_then(|(purpose, secret)| roll.holder(purpose, &secret, clock.now()));
    member.map(|member| SignedIn(Some(member.name.clone()))).ok_or_else(|| {
        let hint = "Open your sign-in link, or send your token as `Authorization: Bearer …`. Whoever runs the server gets either from `calibrant member`.";
        Error::new(Code::SignInNeeded, "this ledger is for its members", hint)
    })
}

fn text(headers: &HeaderMap, name: header::HeaderName) -> Option<&str> {
    headers.get(name)?.to_str().ok()
}
