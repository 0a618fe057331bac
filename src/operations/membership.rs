//! Adding, listing and removing members, and signing them in.

use std::path::Path;

use jiff::Timestamp;
use serde::Serialize;

use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Remedy, shell_word},
    ledger::{
        LedgerFile,
        names::{self, forecaster_named},
    },
    members::{Member, Members, Purpose, Rights, Roll, real_path},
    text::listed,
};

/// A secret, which is shown this once.
#[derive(Debug, Serialize)]
pub struct Invitation {
    pub name: String,
    /// A person's one-time sign-in link.
    pub link: Option<String>,
    /// An agent's bearer token.
    pub token: Option<String>,
    /// What else was done, each in a sentence.
    pub details: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct MemberList {
    pub members: Vec<MemberRow>,
}

#[derive(Debug, Serialize)]
pub struct MemberRow {
    pub name: String,
    pub agent: bool,
    pub forecast_only: bool,
    pub added: Timestamp,
}

/// A name without a prefix gets `human:`. `site` is where the server is reached.
pub fn add_person(
    members: &Members,
    name: &str,
    rights: Rights,
    site: &str,
    now: Timestamp,
) -> Result<Invitation> {
    let member = Member::person(prefixed("human", name)?, now).with_rights(rights);
    members.change(|roll| invite(roll.add(member)?, site, now))
}

pub fn add_agent(
    members: &Members,
    name: &str,
    rights: Rights,
    now: Timestamp,
) -> Result<Invitation> {
    let member = Member::agent(prefixed("agent", name)?, now).with_rights(rights);
    members.change(|roll| invite(roll.add(member)?, "", now))
}

/// Takes over the members of the ledger that was at `old`, which may name its folder.
pub fn adopt(members: &Members, old: &Path) -> Result<MemberList> {
    let old = real_path(old);
    let stranded = members.stranded();
    let is_named =
        |list: &&Members| list.ledger() == old || list.ledger() == old.join(LedgerFile::NAME);
    let Some(list) = stranded.iter().find(is_named) else {
        let message = format!("no members were left behind at {}", old.display());
        let hint = if stranded.is_empty() {
            "Members are left behind only when their ledger is moved or deleted.".to_owned()
        } else {
            format!(
                "Give one of: {}.",
                listed(stranded.iter().map(|list| list.ledger().to_string_lossy()))
            )
        };
        return Err(Error::new(Code::BadValue, message, hint));
    };
    members.adopt(list)?;
    self::list(members)
}

/// A warning for each list of members whose ledger is gone, as this may be that ledger, moved.
pub fn left_behind(members: &Members) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for list in members.stranded() {
        let old = list.ledger().to_string_lossy();
        let message = format!("there are members of {old}, but that ledger is gone");
        let hint = format!(
            "If it is this one, run `calibrant member adopt {}`, so that they can sign in. If not, delete {}.",
            shell_word(&old),
            list.file().display()
        );
        warnings.push(Diagnostic::warning(Code::StrandedMembers, message, hint));
    }
    warnings
}

/// A new link or token, in place of the last.
pub fn renew(members: &Members, name: &str, site: &str, now: Timestamp) -> Result<Invitation> {
    members.change(|roll| {
        let name = full_name(roll, name)?;
        invite(roll.named(&name)?, site, now)
    })
}

pub fn list(members: &Members) -> Result<MemberList> {
    let row = |Member { name, agent, forecast_only, added, .. }| MemberRow {
        name,
        agent,
        forecast_only,
        added,
    };
    Ok(MemberList { members: members.read()?.members.into_iter().map(row).collect() })
}

/// Their forecasts stay in the ledger.
pub fn remove(members: &Members, name: &str) -> Result<MemberList> {
    members.change(|roll| {
        let name = full_name(roll, name)?;
        roll.members.retain(|member| member.name != name);
        Ok(())
    })?;
    list(members)
}

/// Spends a sign-in link, and returns the secret for the browser's cookie.
pub fn sign_in(members: &Members, link: &str, now: Timestamp) -> Result<String> {
    // Looking first keeps strangers' guesses from taking the lock and writing.
    members.read()?.holder(Purpose::Link, link, now).ok_or_else(spent_link)?;
    members.change(|roll| {
        let member = roll.holder(Purpose::Link, link, now).ok_or_else(spent_link)?;
        member.revoke(link);
        member.issue(Purpose::Cookie, now)
    })
}

pub fn sign_out(members: &Members, name: &str, cookie: &str) -> Result<()> {
    members.change(|roll| roll.named(name).map(|member| member.revoke(cookie)))
}

/// A new token for the member's calendar, in place of the last.
pub fn calendar_token(members: &Members, name: &str, now: Timestamp) -> Result<String> {
    members.change(|roll| roll.named(name)?.issue(Purpose::Calendar, now))
}

pub fn spent_link() -> Error {
    let hint = Remedy::from("Ask whoever runs this server for a new one.")
        .with_aside("They get it from `calibrant member link`.");
    Error::new(Code::SignInNeeded, "this link has been used, or has expired", hint)
}

/// The name that an agent works under, if `name` may be given to one. A name that was not typed
/// for it but `is_inherited` from the environment is a person's own, unless it says otherwise.
pub fn agent_name(name: &str, is_inherited: bool) -> Result<Option<String>> {
    if is_inherited && !name.starts_with("agent:") {
        return Ok(None);
    }
    prefixed("agent", name).map(Some)
}

pub fn prefixed(kind: &str, name: &str) -> Result<String> {
    if name.contains(':') {
        return names::checked_forecaster(name);
    }
    names::checked_forecaster(&format!("{kind}:{}", name.trim()))
}

fn invite(member: &mut Member, site: &str, now: Timestamp) -> Result<Invitation> {
    let mut invitation = Invitation {
        name: member.name.clone(),
        link: None,
        token: None,
        details: Vec::new(),
        warnings: Vec::new(),
    };
    if member.agent {
        invitation.token = Some(member.issue(Purpose::Token, now)?);
    } else {
        let secret = member.issue(Purpose::Link, now)?;
        invitation.link = Some(format!("{}/sign-in/{secret}", site.trim_end_matches('/')));
    }
    Ok(invitation)
}

fn full_name(roll: &mut Roll, typed: &str) -> Result<String> {
    let names: Vec<_> = roll.members.iter().map(|member| member.name.as_str()).collect();
    let name = forecaster_named(typed, &names).unwrap_or(typed).to_owned();
    roll.named(&name).map(|member| member.name.clone())
}
