//! Work on the file as a whole: starting a ledger, adopting a file, and tidying.

use std::{path::Path, time::Duration};

use clap::Args;
use jiff::tz::TimeZone;
use serde::Serialize;

use super::{Saved, git};
use crate::{
    Code, Error, Result,
    ledger::{self, FORMAT, Ledger, LedgerFile, write},
};

#[derive(Debug, Serialize)]
pub struct Tidied {
    pub file: String,
    /// Whether the standard form differs from the file as it was.
    pub changed: bool,
    pub written: bool,
    /// A unified diff.
    pub diff: String,
}

#[derive(Args)]
pub struct InitLedger {
    /// Adopt a file that holds something else, keeping its text
    #[arg(long)]
    append: bool,
    /// Also have git merge the ledger by question; run it once in each clone
    #[arg(long)]
    git: bool,
}

/// `program` is what git should run to merge the ledger.
pub fn init(
    file: &LedgerFile,
    request: &InitLedger,
    zone: &TimeZone,
    program: &Path,
) -> Result<Saved> {
    let mut saved = if request.append {
        adopt_file(file, zone)?
    } else if request.git && is_ledger(file) {
        saved(file, "The ledger is unchanged.".to_owned())
    } else {
        start_ledger(file, zone)?
    };
    if request.git {
        git::install_driver(file, program)?;
        let advice =
            "Git will merge it by question. Commit .gitattributes, and run this in each clone.";
        saved.details.push(advice.to_owned());
    }
    saved.details.push("Ask a question with `calibrant add`.".to_owned());
    Ok(saved)
}

fn is_ledger(file: &LedgerFile) -> bool {
    let Ok(ledger) = file.read() else { return false };
    ledger.rules().format.is_some() || !ledger.questions().is_empty()
}

pub fn start_ledger(file: &LedgerFile, zone: &TimeZone) -> Result<Saved> {
    let opening = write::rules_section(zone);
    if !file.create(&opening)? {
        let locked = file.lock()?;
        if !locked.text.trim().is_empty() {
            Ledger::parse(&locked.text)
                .refuse_any(&[Code::ForeignFile])
                .map_err(|error| file.placed(error))?;
            let message = format!("{} is already a ledger", file.path().display());
            return Err(Error::new(
                Code::BadValue,
                message,
                "Ask a question with `calibrant add`.",
            ));
        }
        locked.save(&opening)?;
    }
    Ok(saved(
        file,
        format!("Started a ledger, with times in {}.", zone.iana_name().unwrap_or("UTC")),
    ))
}

/// Makes a ledger of a file that holds something else, by adding the rules at its end.
fn adopt_file(file: &LedgerFile, zone: &TimeZone) -> Result<Saved> {
    if !file.path().exists() {
        return start_ledger(file, zone);
    }
    let locked = file.lock()?;
    let old = Ledger::parse(&locked.text);
    old.refuse_any(&[Code::NewerFormat, Code::ConflictMarker, Code::UnclosedBlock])
        .map_err(|error| file.placed(error))?;
    if old.rules().format.is_some() {
        return Ok(saved(file, "This file is already a ledger.".to_owned()));
    }
    // Times that are already in the file must keep their meaning.
    let zone = if old.questions().is_empty() && old.rules().timezone == TimeZone::UTC {
        zone
    } else {
        &old.rules().timezone
    };
    let line_break = if locked.text.contains("\r\n") { "\r\n" } else { "\n" };
    let gap = line_break.repeat(if locked.text.ends_with('\n') { 1 } else { 2 });
    locked.save(&format!(
        "{}{gap}{}",
        locked.text,
        write::rules_section(zone).replace('\n', line_break)
    ))?;
    Ok(saved(
        file,
        format!("Adopted the file as a ledger in format {FORMAT}. Its text is unchanged."),
    ))
}

/// What tidying would change.
pub fn preview_tidy(file: &LedgerFile) -> Result<Tidied> {
    tidied(file, &file.text()?).map(|(tidied, _)| tidied)
}

pub fn write_tidy(file: &LedgerFile) -> Result<Tidied> {
    let locked = file.lock()?;
    let (tidied, text) = tidied(file, &locked.text)?;
    locked.save(&text)?;
    Ok(Tidied { written: tidied.changed, ..tidied })
}

fn tidied(file: &LedgerFile, old: &str) -> Result<(Tidied, String)> {
    let new = ledger::tidy(old).map_err(|error| file.placed(error))?;
    let name = file.path().display().to_string();
    let diff = similar::TextDiff::configure().timeout(Duration::from_secs(2)).diff_lines(old, &new);
    let diff = diff.unified_diff().header(&name, &name).to_string();
    Ok((Tidied { file: name, changed: old != new, written: false, diff }, new))
}

fn saved(file: &LedgerFile, summary: String) -> Saved {
    Saved { file: file.path().display().to_string(), summary, ..Saved::default() }
}
