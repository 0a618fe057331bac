//! When rows may be left out, which is the same for every kind of forecast.

use super::limits::bad_table;
use crate::{
    Error,
    diagnostic::{Change, Control, Remedy, Suggestion},
    text::counted,
};

/// Whether leaving out the `bad` among `all` could hardly bias a score.
pub fn is_a_twentieth_at_most(bad: u64, all: u64) -> bool {
    bad * 20 <= all
}

/// The offer to leave out so many of what `noun` names, added to `remedy`.
pub fn offer(remedy: Remedy, bad: u64, noun: &str) -> (Remedy, Suggestion) {
    let skip = Change::TurnOn(Control::SkipInvalid);
    let remedy = remedy.and(Remedy::new("To leave them out, {}.", [skip.clone()]));
    let meaning = format!("Leave out {} with a bad value", counted(bad, noun));
    (remedy, Suggestion::new(meaning, vec![skip]))
}

pub fn no_row_meets_conditions(file: &str) -> Error {
    let remedy = Remedy::new("Check the values given with {}.", [Change::Use(Control::Where)]);
    bad_table("no row meets the conditions", remedy).in_file(file)
}
