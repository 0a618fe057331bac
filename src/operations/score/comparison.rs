//! Two forecasters on the questions that both answered.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Source, cautions::with_length, matched::Matched};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::names::forecaster_named,
    scoring::{Comparison, Selection, Track},
};

#[derive(Debug, Serialize)]
pub struct Compared {
    pub a: String,
    pub b: String,
    #[serde(rename = "use")]
    pub selection: Selection,
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The one who is better by more than luck, if either is.
    pub better: Option<String>,
    pub verdict: String,
    /// What was read, and what was left out.
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub fn compare(
    source: &Source,
    a: &str,
    b: &str,
    selection: Option<Selection>,
) -> Result<Compared> {
    let matched = Matched::read(source, selection, false)?;
    let a = track_named(a, &matched.tracks)?;
    let b = track_named(b, &matched.tracks)?;
    if a.name == b.name {
        return Err(nothing_to_compare(format!("both names mean {}", a.name)));
    }
    let comparison = Comparison::from_tracks(a, b);
    if comparison.n == 0 {
        return Err(nothing_to_compare(format!(
            "{} and {} have no resolved question in common",
            a.name, b.name
        )));
    }

    let better = match comparison.winner() {
        Ordering::Less => Some(a.name.clone()),
        Ordering::Greater => Some(b.name.clone()),
        Ordering::Equal => None,
    };
    let verdict = match (&better, comparison.difference.unwrap_or_default()) {
        (Some(better), _) => format!("{better} is better, by more than luck."),
        (None, 0.0) => "They scored the same.".to_owned(),
        (None, difference) => {
            let ahead = if difference < 0.0 { a } else { b };
            format!("{} scored better, but that could be luck.", ahead.name)
        }
    };
    Ok(Compared {
        a: a.name.clone(),
        b: b.name.clone(),
        selection: matched.selection,
        verdict: with_length(verdict, comparison.n),
        comparison,
        better,
        provenance: matched.provenance,
        warnings: matched.warnings,
    })
}

fn track_named<'t>(typed: &str, tracks: &'t [Track]) -> Result<&'t Track> {
    let names: Vec<_> = tracks.iter().map(|track| track.name.as_str()).collect();
    let name = forecaster_named(typed, &names)?;
    let place = names.iter().take_while(|other| **other != name).count();
    Ok(&tracks[place])
}

fn nothing_to_compare(message: String) -> Error {
    Error::new(
        Code::NoForecast,
        message,
        "Compare two forecasters who answered the same questions.",
    )
}
