//! The cookies that the servers set, each holding one secret.

use std::time::Duration;

use axum::http::{HeaderMap, header, uri::Authority};
use axum_extra::extract::cookie::{Cookie, CookieJar, SameSite};

use super::address::Address;
use crate::members::COOKIE_DAYS;

/// Signs a member in.
pub const MEMBER: SecretCookie = SecretCookie { stem: "calibrant", days: COOKIE_DAYS };
/// Keeps a guest's progress. Browsers keep a cookie for 400 days at most.
pub const PLAYER: SecretCookie = SecretCookie { stem: "calibrant-player", days: 400 };
/// Brings back a participant who has no platform id. Its name must not give the study's aim away.
pub const PARTICIPANT: SecretCookie = SecretCookie { stem: "participant", days: 90 };

pub struct SecretCookie {
    stem: &'static str,
    days: u64,
}

impl SecretCookie {
    /// The secret that came with a request.
    pub fn read(&self, request: &HeaderMap) -> Option<String> {
        let jar = CookieJar::from_headers(request);
        Some(jar.get(&self.name(request))?.value().to_owned())
    }

    /// The part of a response that sets the cookie.
    pub fn set(&self, secret: String, request: &HeaderMap, address: &Address) -> CookieJar {
        self.lasting(self.days, secret, request, address)
    }

    pub fn clear(&self, request: &HeaderMap, address: &Address) -> CookieJar {
        self.lasting(0, String::new(), request, address)
    }

    fn lasting(
        &self,
        days: u64,
        secret: String,
        request: &HeaderMap,
        address: &Address,
    ) -> CookieJar {
        let lifetime = Duration::from_hours(24 * days);
        let cookie = Cookie::build((self.name(request), secret))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Lax)
            .secure(address.public_origin.is_some())
            .max_age(lifetime.try_into().unwrap_or_default());
        CookieJar::new().add(cookie)
    }

    /// Cookies are shared by every port of a host, so each server's has a name of its own.
    fn name(&self, request: &HeaderMap) -> String {
        let host =
            request.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
        match host.and_then(|host| host.port_u16()) {
            Some(port) => format!("{}-{port}", self.stem),
            None => self.stem.to_owned(),
        }
    }
}
