//! Looking at what was read as a careful person would.

use super::{
    reading::ColumnsUsed,
    tracking::{Counts, Tracking},
};
use crate::{
    Code, Diagnostic,
    diagnostic::{Change, Control, Remedy},
    scoring::{Measures, Observation, Track},
    text::quoted,
};

/// An even sample of this many forecasts shows which way they point.
const MOST_SAMPLED: usize = 4000;
/// Among more forecasters than this, an odd one says more about them than about the reading.
const MOST_CHECKED: usize = 20;

pub fn doubt_tracks(tracks: &[Track], columns: &ColumnsUsed) -> Vec<Diagnostic> {
    let everyone = "the forecasts";
    let all = || tracks.iter().flat_map(|track| &track.observations);
    if let Some(warning) = certainties(all(), everyone, columns) {
        return vec![warning];
    }
    if let Some(tracking) = sampled(tracks).filter(|tracking| tracking.is_backwards()) {
        return vec![backwards(tracking, everyone, columns)];
    }
    let mut warnings = Vec::new();
    if !(2..=MOST_CHECKED).contains(&tracks.len()) {
        return warnings;
    }
    for track in tracks {
        let whose = format!("the forecasts of {}", quoted(&track.name));
        let rows = &track.observations;
        if rows.len() > 2 && rows.iter().all(is_the_outcome) {
            warnings.push(copy_of_outcome(&whose, columns));
        }
        if let Some(tracking) = sampled(std::slice::from_ref(track))
            && tracking.is_surely_backwards()
        {
            warnings.push(backwards(tracking, &whose, columns));
        }
    }
    warnings
}

/// The checks that running totals allow.
pub fn doubt_totals(overall: &Measures, columns: &ColumnsUsed) -> Option<Diagnostic> {
    if overall.n > 1 && overall.brier == Some(0.0) {
        return Some(copy_of_outcome("the forecasts", columns));
    }
    let counts = overall.bins.iter().map(|bin| {
        let yes = bin.n as f64 * bin.frequency.unwrap_or_default();
        Counts { no: bin.n as f64 - yes, yes }
    });
    let tracking = Tracking::from_counts(counts).filter(|tracking| tracking.is_backwards())?;
    Some(backwards(tracking, "the forecasts", columns))
}

fn sampled(tracks: &[Track]) -> Option<Tracking> {
    let count: usize = tracks.iter().map(|track| track.observations.len()).sum();
    // An odd step keeps both sides of a table whose rows come in pairs.
    let step = (count / MOST_SAMPLED) | 1;
    let mut pairs = Vec::new();
    let mut next = 0;
    for Track { observations, .. } in tracks {
        while let Some(row) = observations.get(next) {
            pairs.push((row.forecast().get(), row.happened()));
            next += step;
        }
        next -= observations.len();
    }
    Tracking::from_pairs(pairs)
}

fn is_the_outcome(row: &Observation) -> bool {
    row.forecast().get() == f64::from(row.happened())
}

/// A warning if every forecast is 0 or 1.
fn certainties<'a>(
    mut rows: impl Iterator<Item = &'a Observation> + Clone,
    whose: &str,
    columns: &ColumnsUsed,
) -> Option<Diagnostic> {
    rows.clone().nth(1)?;
    if rows.clone().all(is_the_outcome) {
        return Some(copy_of_outcome(whose, columns));
    }
    if !rows.all(|row| row.forecast().get().fract() == 0.0) {
        return None;
    }
    let message = format!("{whose} are all 0 or 1, so the Brier score is just the error rate");
    let remedy = Remedy::new(
        "If another column holds probabilities, name it with {}.",
        [Change::Use(Control::Probability)],
    );
    Some(Diagnostic::warning(Code::DoubtfulReading, message, remedy))
}

fn copy_of_outcome(whose: &str, columns: &ColumnsUsed) -> Diagnostic {
    let message = format!("{whose} are equal to the outcome {} in every row", outcome(columns));
    let remedy = Remedy::new(
        "One column is probably a copy of the other. Name the right ones with {} and {}.",
        [Control::Probability, Control::Outcome].map(Change::Use),
    );
    Diagnostic::warning(Code::DoubtfulReading, message, remedy)
}

fn backwards(tracking: Tracking, whose: &str, columns: &ColumnsUsed) -> Diagnostic {
    let message = format!(
        "{whose} point the wrong way: they are lower when {} is yes (AUC {:.2})",
        outcome(columns),
        tracking.auc
    );
    let remedy = Remedy::new(
        "They may be the chance of the other outcome. If so, name that outcome with {}, or the other column with {}.",
        [Control::Yes, Control::Probability].map(Change::Use),
    );
    Diagnostic::warning(Code::DoubtfulReading, message, remedy)
}

fn outcome(columns: &ColumnsUsed) -> String {
    quoted(columns.outcome.as_deref().unwrap_or_default())
}
