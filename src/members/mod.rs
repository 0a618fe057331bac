//! Who may sign in to one ledger. Their secrets are kept hashed, in the data folder.

mod own_name;
mod paths;

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use self::paths::file_name;
use crate::{
    Code, Error, Result,
    disk::{folder_of, lock_folder, replace},
    secrets::{hashed, hex, random},
    text::{listed, quoted},
};

pub use own_name::OwnName;
pub use paths::real_path;

/// The newest format that is read. A list has it only while a member may only forecast, as an
/// earlier release would let them do everything.
const FORMAT: u32 = 2;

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

/// What a member may do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rights {
    Full,
    /// Read, and add to or take back their own forecasts and triggers.
    ForecastOnly,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Roll {
    format: u32,
    /// The ledger's path, by which a list that it has left behind is noticed.
    ledger: String,
    pub members: Vec<Member>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Member {
    pub name: String,
    pub agent: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub forecast_only: bool,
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
    pub fn for_ledger(ledger: &Path, data_folder: &Path) -> Self {
        Self {
            path: data_folder.join("members").join(file_name(ledger)),
            ledger: real_path(ledger),
        }
    }

    pub fn read(&self) -> Result<Roll> {
        match fs::read(&self.path) {
            Ok(bytes) => Roll::parse(&bytes).map_err(|error| error.in_file(self.path.display())),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Roll {
                format: 1,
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
        roll.format =
            if roll.members.iter().any(|member| member.forecast_only) { FORMAT } else { 1 };
        let text = serde_json::to_string_pretty(&roll).map_err(|cause| failed(cause.into()))?;
        replace(&self.path, &text, None).map_err(failed)?;
        Ok(value)
    }

    pub fn ledger(&self) -> &Path {
        &self.ledger
    }

    /// The other lists in the data folder that have members, and name a ledger that is gone.
    pub fn stranded(&self) -> Vec<Self> {
        let mut stranded = Vec::new();
        for entry in fs::read_dir(folder_of(&self.path)).into_iter().flatten().flatten() {
            let path = entry.path();
            if path != self.path
                && path.extension().is_some_and(|ending| ending == "json")
                && let Ok(roll) = (Self { path: path.clone(), ledger: PathBuf::new() }).read()
                && !roll.members.is_empty()
                && Path::new(&roll.ledger).try_exists().is_ok_and(|exists| !exists)
            {
                stranded.push(Self { path, ledger: roll.ledger.into() });
            }
        }
        stranded.sort_by(|a, b| a.ledger.cmp(&b.ledger));
        stranded
    }

    pub fn file(&self) -> &Path {
        &self.path
    }

    /// Moves every member of `old` here, with their links, tokens and signed-in browsers.
    pub fn adopt(&self, old: &Self) -> Result<()> {
        self.change(|roll| {
            for member in old.read()?.members {
                if roll.named(&member.name).is_ok() {
                    let message = format!("{} is a member of both ledgers", quoted(&member.name));
                    let hint = "Remove them here with `calibrant member remove`, and adopt again.";
                    return Err(Error::new(Code::BadName, message, hint));
                }
                roll.add(member)?;
            }
            Ok(())
        })?;
        fs::remove_file(&old.path).map_err(|cause| Error::io("remove", &old.path, &cause))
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
        Self { name, agent: false, forecast_only: false, added: now, secrets: Vec::new() }
    }

    pub fn agent(name: String, now: Timestamp) -> Self {
        Self { agent: true, ..Self::person(name, now) }
    }

    pub fn with_rights(self, rights: Rights) -> Self {
        Self { forecast_only: rights == Rights::ForecastOnly, ..self }
    }

    pub fn rights(&self) -> Rights {
        if self.forecast_only { Rights::ForecastOnly } else { Rights::Full }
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
    fn a_stored_member_keeps_their_rights() {
        let rights = |text: &str| Roll::parse(text.as_bytes()).unwrap().members[0].rights();
        let version_2 = include_str!("../../tests/fixtures/stored/members-2.json");
        assert_eq!([VERSION_1, version_2].map(rights), [Rights::Full, Rights::ForecastOnly]);
    }

    #[test]
    fn a_newer_format_is_refused() {
        assert_eq!(
            Roll::parse(VERSION_1.replace("\"format\": 1", "\"format\": 3").as_bytes())
                .unwrap_err()
                .code(),
            Code::NewerFormat
        );
    }
}
