//! Who may sign in to one ledger. Their secrets are kept hashed, in the data folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result,
    disk::{lock_folder, replace},
    secrets::{hashed, hex, random},
    text::{listed, quoted},
};

const FORMAT: u32 = 1;

/// The members of one ledger. The file is read at each use, so a removal takes effect at once.
#[derive(Clone, Debug)]
pub struct Members {
    path: PathBuf,
    ledger: PathBuf,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// Spent to sign a browser in.
    Link,
    /// A signed-in browser.
    Cookie,
    /// An agent's bearer token.
    Token,
    /// Reads the calendar of due dates, and nothing else.
    Calendar,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Roll {
    format: u32,
    /// For a person looking through the data folder.
    ledger: String,
    pub members: Vec<Member>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub agent: bool,
    pub added: Timestamp,
    secrets: Vec<Secret>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Secret {
    purpose: Purpose,
    sha256: String,
    expires: Option<Timestamp>,
}

/// How long a browser stays signed in.
pub const COOKIE_DAYS: u64 = 90;

impl Purpose {
    pub fn lifetime(self) -> Option<SignedDuration> {
        match self {
            Self::Link => Some(SignedDuration::from_hours(7 * 24)),
            Self::Cookie => Some(SignedDuration::from_hours(COOKIE_DAYS as i64 * 24)),
            Self::Token | Self::Calendar => None,
        }
    }
}

impl Members {
    /// A ledger is known by its real path, whether or not it exists yet.
    pub fn for_ledger(ledger: &Path, data_folder: &Path) -> Self {
        let absolute = std::path::absolute(ledger).unwrap_or_else(|_| ledger.to_owned());
        let in_real_folder =
            || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
        let ledger = absolute.canonicalize().ok().or_else(in_real_folder).unwrap_or(absolute);
        let name = format!("{}.json", &hashed(ledger.as_os_str().as_encoded_bytes())[..32]);
        Self { path: data_folder.join("members").join(name), ledger }
    }

    pub fn read(&self) -> Result<Roll> {
        match fs::read(&self.path) {
            Ok(bytes) => Roll::parse(&bytes).map_err(|error| error.in_file(self.path.display())),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Roll {
                format: FORMAT,
                ledger: self.ledger.display().to_string(),
                members: Vec::new(),
            }),
            Err(cause) => Err(Error::io("read", &self.path, &cause)),
        }
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Roll) -> Result<T>) -> Result<T> {
        let failed = |cause: io::Error| Error::io("write", &self.path, &cause);
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        if let Some(parent) = self.path.parent() {
            folder.recursive(true).create(parent).map_err(failed)?;
        }
        let _lock = lock_folder(&self.path).map_err(failed)?;
        let mut roll = self.read()?;
        let value = change(&mut roll)?;
        let text = serde_json::to_string_pretty(&roll).map_err(|cause| failed(cause.into()))?;
        replace(&self.path, &text, None).map_err(failed)?;
        Ok(value)
    }
}

impl Roll {
    fn parse(bytes: &[u8]) -> Result<Self> {
        let damaged = |cause| {
            Error::new(
                Code::Io,
                format!("the list of members cannot be read: {cause}"),
                "Restore it, or delete it and add them again.",
            )
        };
        let value: serde_json::Value = serde_json::from_slice(bytes).map_err(damaged)?;
        if value["format"].as_u64() > Some(FORMAT.into()) {
            return Err(Error::new(
                Code::NewerFormat,
                "the list of members was written by a later release",
                "Upgrade Calibrant.",
            ));
        }
        Self::deserialize(value).map_err(damaged)
    }

    pub fn add(&mut self, member: Member) -> Result<&mut Member> {
        let name = member.name.to_lowercase();
        if self.members.iter().any(|other| other.name.to_lowercase() == name) {
            let message = format!("{} is already a member", quoted(&member.name));
            let hint = "For a new link or token, run `calibrant member link`.";
            return Err(Error::new(Code::BadName, message, hint));
        }
        Ok(self.members.push_mut(member))
    }

    pub fn named(&mut self, name: &str) -> Result<&mut Member> {
        if let Some(place) = self.members.iter().position(|member| member.name == name) {
            return Ok(&mut self.members[place]);
        }
        let message = format!("{} is not a member", quoted(name));
        let names = listed(self.members.iter().map(|member| &member.name));
        Err(Error::new(Code::UnknownForecaster, message, format!("The members are: {names}.")))
    }

    /// The member whose secret this is. Comparing hashes gives away nothing by how long it takes.
    pub fn holder(
        &mut self,
        purpose: Purpose,
        secret: &str,
        now: Timestamp,
    ) -> Option<&mut Member> {
        let hash = hashed(secret.as_bytes());
        let matches =
            |own: &Secret| own.purpose == purpose && own.sha256 == hash && own.is_valid(now);
        self.members.iter_mut().find(|member| member.secrets.iter().any(matches))
    }
}

impl Secret {
    fn is_valid(&self, now: Timestamp) -> bool {
        self.expires.is_none_or(|expires| now < expires)
    }
}

impl Member {
    pub fn person(name: String, now: Timestamp) -> Self {
        Self { name, agent: false, added: now, secrets: Vec::new() }
    }

    pub fn agent(name: String, now: Timestamp) -> Self {
        Self { agent: true, ..Self::person(name, now) }
    }

    /// A new secret, which replaces the last of its kind. A member may have many signed-in browsers.
    pub fn issue(&mut self, purpose: Purpose, now: Timestamp) -> Result<String> {
        let secret = hex(&random::<32>()?);
        let expires = purpose.lifetime().and_then(|lifetime| now.checked_add(lifetime).ok());
        self.secrets.retain(|old| old.is_valid(now));
        if purpose != Purpose::Cookie {
            self.secrets.retain(|old| old.purpose != purpose);
        }
        self.secrets.push(Secret { purpose, sha256: hashed(secret.as_bytes()), expires });
        Ok(secret)
    }

    pub fn revoke(&mut self, secret: &str) {
        self.secrets.retain(|own| own.sha256 != hashed(secret.as_bytes()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const VERSION_1: &str = include_str!("../../tests/fixtures/stored/members-1.json");

    #[test]
    fn a_stored_secret_serves_one_purpose_until_it_expires() {
        let mut roll = Roll::parse(VERSION_1.as_bytes()).unwrap();
        let mut holder = |purpose, now: &str| {
            roll.holder(purpose, "abc", now.parse().unwrap()).map(|member| member.name.clone())
        };
        assert_eq!(holder(Purpose::Link, "2026-12-02T00:00Z").as_deref(), Some("human:sam"));
        assert_eq!(holder(Purpose::Link, "2026-12-09T00:00Z"), None);
        assert_eq!(holder(Purpose::Token, "2026-12-02T00:00Z"), None);
    }

    #[test]
    fn a_newer_format_is_refused() {
        assert_eq!(
            Roll::parse(VERSION_1.replace("\"format\": 1", "\"format\": 2").as_bytes())
                .unwrap_err()
                .code(),
            Code::NewerFormat
        );
    }
}
