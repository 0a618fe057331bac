//! The dated notes that bear on the record, such as a reopening.
//!
//! They are notes, so that a release that knows nothing of them still reads the file:
//! `2026-06-01 11:00 · human:sam · reopened; it had resolved to no on 2026-06-01 10:00, from the log`.

use jiff::{Timestamp, tz::TimeZone};

use crate::time::{self, Moment};

const SEPARATOR: &str = " · ";

pub const REOPENED: &str = "reopened; it had resolved to ";
pub const UNDONE: &str = "reopened at once, by an undo; it had resolved to ";
pub const REVEALED: &str = "could see the others' forecasts before making one";
pub const RECORDED: &str = "recorded the outcome, which was known earlier";
pub const WITHDREW_TRIGGER: &str = "withdrew the trigger: ";
/// Stands between the name of a term and its old value.
pub const CHANGED_FROM: &str = " changed from ";

/// Something that was done to a question.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub time: Timestamp,
    pub who: String,
    pub act: Act,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Act {
    /// An outcome was taken back. It had been known since this time, if that was stated.
    Reopened(Option<Timestamp>),
    /// An outcome was taken back straight after it was given.
    Undone,
    Revealed,
    /// The text of the trigger.
    WithdrewTrigger(String),
    /// The name of the term.
    Changed(String),
}

/// A note in the form `time · who · text`.
pub struct DatedNote<'a> {
    pub time: &'a str,
    pub who: &'a str,
    pub text: &'a str,
}

impl Event {
    /// Returns `None` for a note that is only a remark.
    pub fn read(note: &str, zone: &TimeZone) -> Option<Self> {
        let note = DatedNote::split(note)?;
        let act = Act::read(note.text, zone)?;
        let time = Moment::parse(note.time).ok()?.or_day_start(zone);
        Some(Self { time, who: note.who.to_owned(), act })
    }

    /// Whether the question had an outcome until this.
    pub fn is_reopening(&self) -> bool {
        matches!(self.act, Act::Reopened(_) | Act::Undone)
    }
}

impl Act {
    pub fn read(text: &str, zone: &TimeZone) -> Option<Self> {
        if let Some(resolution) = text.strip_prefix(REOPENED) {
            return Some(Self::Reopened(known_since(resolution, zone)));
        }
        if text.starts_with(UNDONE) {
            return Some(Self::Undone);
        }
        if text == REVEALED {
            return Some(Self::Revealed);
        }
        if let Some(trigger) = text.strip_prefix(WITHDREW_TRIGGER.trim_end()) {
            return Some(Self::WithdrewTrigger(trigger.trim().to_owned()));
        }
        let (term, _) = text.split_once(CHANGED_FROM)?;
        if term.contains(' ') { None } else { Some(Self::Changed(term.to_owned())) }
    }
}

/// Finds the time in `no on 2026-06-01 10:00, from the log`.
fn known_since(resolution: &str, zone: &TimeZone) -> Option<Timestamp> {
    for (at, joint) in resolution.match_indices(" on ") {
        if let Ok((moment, rest)) = Moment::parse_leading(&resolution[at + joint.len()..])
            && (rest.is_empty() || rest.starts_with(", from "))
        {
            return Some(moment.or_day_end(zone));
        }
    }
    None
}

impl<'a> DatedNote<'a> {
    pub fn split(note: &'a str) -> Option<Self> {
        if !time::opens_with_date(note) {
            return None;
        }
        let (time, rest) = note.split_once(SEPARATOR)?;
        let (who, text) = rest.split_once(SEPARATOR)?;
        Some(Self { time, who, text })
    }

    pub fn written(&self) -> String {
        [self.time, self.who, self.text].join(SEPARATOR)
    }
}

/// When an outcome was last recorded, if that was well after it was known.
pub fn recorded_late(notes: &[String], zone: &TimeZone) -> Option<Timestamp> {
    let mut dated = notes.iter().filter_map(|note| DatedNote::split(note));
    let note = dated.rfind(|note| note.text == RECORDED)?;
    Some(Moment::parse(note.time).ok()?.or_day_start(zone))
}

/// Writes the time of each event anew, for notes that are leaving the time zone `from`.
pub fn redate(notes: &mut [String], from: &TimeZone, write: impl Fn(Timestamp) -> String) {
    for note in notes {
        // A change of terms puts no doubt on any line, so its note stays as it is.
        if let Some(event) = Event::read(note, from)
            && !matches!(event.act, Act::Changed(_))
            && let Some(parts) = DatedNote::split(note)
        {
            *note = DatedNote { time: &write(event.time), ..parts }.written();
        }
    }
}

/// Makes the events' times mean the same when they are read in UTC, as those of an export are.
pub fn pin_to_utc(notes: &mut [String], from: &TimeZone) {
    if *from != TimeZone::UTC {
        redate(notes, from, |time| time.to_string());
    }
}
