//! Giving a person a name, and keeping their earlier forecasts theirs.

use super::{Context, InField, Saved, membership};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Ledger, names::forecaster_named},
    members::{Members, OwnName},
    text::{counted, quoted},
};

#[derive(clap::Args, Clone, Debug)]
pub struct Rename {
    /// The name as it stands in the file
    pub old: String,
    /// The name to put in its place
    pub new: String,
}

pub fn rename_forecaster(context: &Context, request: Rename) -> Result<Saved> {
    context.write(move |_, editor| {
        let lines = counted(editor.rename(request.old.trim(), &request.new)?, "line");
        Ok(Saved {
            summary: format!("Moved {lines} from {} to {}.", request.old, request.new),
            ..Saved::default()
        })
    })
}

/// Has the caller go by `typed` in this ledger, and puts their lines so far under that name.
///
/// Someone with no lines may take a name that the ledger already has, as after moving it.
pub fn choose_name(context: &Context, own: &OwnName, typed: &str) -> Result<Saved> {
    let ledger = context.read()?;
    let name = person_named(typed, &ledger).map_err(|error| error.moved_to_field("name"))?;
    let mut saved = Saved { summary: format!("You go by {name} here."), ..Saved::default() };
    if name != context.who && has_lines(&ledger, &context.who) {
        if has_lines(&ledger, &name) {
            let message = "someone else has forecast under that name";
            return Err(Error::new(Code::BadName, message, "Choose another.").in_field("name"));
        }
        let moved = move_lines(context, &context.who, &name)?;
        saved.details.push(format!("Your {} moved with you.", counted(moved, "line")));
    }
    own.write(&name)?;
    Ok(saved)
}

fn person_named(typed: &str, ledger: &Ledger) -> Result<String> {
    if typed.trim().is_empty() || typed.contains(':') {
        let hint = "Give the name that others know you by, such as Sam.";
        return Err(Error::new(Code::BadName, format!("{} is not a name", quoted(typed)), hint));
    }
    let mut people = ledger.forecasters();
    people.retain(|name| !name.starts_with("agent:"));
    match forecaster_named(typed, &people) {
        Ok(known) => Ok(known.to_owned()),
        Err(_) => membership::prefixed("human", typed),
    }
}

/// Whether the ledger has a forecast or a trigger by `who`.
fn has_lines(ledger: &Ledger, who: &str) -> bool {
    let mut questions = ledger.questions().iter();
    ledger.forecasters().contains(&who)
        || questions.any(|question| {
            question.entries.iter().any(|entry| **entry.who() == *who)
                || question.triggers.iter().any(|trigger| *trigger.who == *who)
        })
}

/// Puts the lines by `old` under the name of a member who is about to be added, and says so.
///
/// If they were the caller's own, the command line goes by the new name too from now on.
pub fn hand_over(
    context: &Context,
    members: &Members,
    own: &OwnName,
    old: &str,
    name: &str,
) -> Result<String> {
    let ledger = context.read()?;
    let old = forecaster_named(old, &ledger.forecasters()).in_field("was")?;
    let roll = members.read()?;
    for member in &roll.members {
        if member.name == old || member.name.to_lowercase() == name.to_lowercase() {
            let message = format!("{} is already a member", quoted(&member.name));
            let hint = "To join two names, run `calibrant rename`.";
            return Err(Error::new(Code::BadName, message, hint));
        }
    }
    if old == name {
        return Ok(format!("The lines by {name} are theirs already."));
    }
    let moved = move_lines(context, old, name)?;
    if old == context.who {
        own.write(name)?;
    }
    Ok(format!("Moved {} from {old} to {name}.", counted(moved, "line")))
}

/// Says so if the caller's own forecasts are under a name that no member has.
pub fn left_without_member(context: &Context, members: &Members) -> Result<Option<Diagnostic>> {
    let who = &context.who;
    let is_member = members.read()?.members.iter().any(|member| member.name == *who);
    if is_member || !has_lines(&*context.read()?, who) {
        return Ok(None);
    }
    let message = format!("your own forecasts are by {who}, who is not a member");
    let remedy = Remedy::new(
        "To keep them, add yourself with {}. If that was you just now, remove the member first.",
        [Change::Set(Control::Was, who.clone())],
    );
    Ok(Some(Diagnostic::warning(Code::BadName, message, remedy)))
}

fn move_lines(context: &Context, old: &str, new: &str) -> Result<usize> {
    let (moved, _) = context.store.edit_alone(|editor| editor.rename(old, new))?;
    Ok(moved)
}
