//! Forecasts that were withdrawn: they stood for a while, and then no longer.
//!
//! A withdrawal is a note, so that a release that knows nothing of it still reads the file:
//! `withdrawn at 2026-01-02T00:00:00Z: the forecast of 2026-01-01T00:00:00Z by human:ida`.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::{Timestamp, tz::TimeZone};

use super::{
    event::{Act, DatedNote, Event},
    line::{Entry, Forecast},
    question::Question,
};

const OPENING: &str = "withdrawn at ";
const OF: &str = ": the forecast of ";
const BY: &str = " by ";

/// When each withdrawn line of a question stopped standing, by its time and forecaster.
pub struct Withdrawals<'a>(HashMap<(Timestamp, &'a str), Timestamp>);

struct Note<'a> {
    ended: Timestamp,
    made: Timestamp,
    who: &'a str,
}

pub fn note(ended: Timestamp, made: Timestamp, who: &str) -> String {
    format!("{OPENING}{ended}{OF}{made}{BY}{who}")
}

pub fn is_note(text: &str) -> bool {
    Note::parse(text).is_some()
}

impl<'a> Note<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let (ended, rest) = text.strip_prefix(OPENING)?.split_once(OF)?;
        let (made, who) = rest.split_once(BY)?;
        Some(Self { ended: ended.parse().ok()?, made: made.parse().ok()?, who })
    }
}

impl Withdrawals<'_> {
    pub fn end_of(&self, line: &Forecast) -> Option<Timestamp> {
        self.0.get(&(line.time, &*line.who)).copied()
    }
}

impl Question {
    /// The withdrawals that came before the answer was known.
    pub(crate) fn withdrawals(&self) -> Withdrawals<'_> {
        let mut ends = HashMap::default();
        for note in self.notes.iter().filter_map(|note| Note::parse(note)) {
            let first = self.entries.partition_point(|entry| entry.time() < note.made);
            let made_then =
                self.entries[first..].iter().take_while(|entry| entry.time() == note.made);
            let names: Vec<&str> = made_then.map(|entry| &**entry.who()).collect();
            // A forecaster who has been renamed by hand is known by the time alone.
            let who = if let [only] = names[..] { only } else { note.who };
            if self.resolved.is_none_or(|resolved| note.ended < resolved) {
                ends.insert((note.made, who), note.ended);
            }
        }
        Withdrawals(ends)
    }

    /// Gives the lines and withdrawals of a question that is not yet in a ledger other names.
    pub(crate) fn rename_forecasters(&mut self, new_name: impl Fn(&str) -> Option<Arc<str>>) {
        let names = self.entries.iter_mut().map(Entry::who_mut);
        for who in names.chain(self.triggers.iter_mut().map(|trigger| &mut trigger.who)) {
            if let Some(new) = new_name(who) {
                *who = new;
            }
        }
        self.rename_in_events(&new_name);
        for text in &mut self.notes {
            if let Some(old) = Note::parse(text)
                && let Some(new) = new_name(old.who)
            {
                *text = note(old.ended, old.made, &new);
            }
        }
    }

    /// Keeps a reveal, or a withdrawn trigger, with its forecaster under their new name.
    pub(crate) fn rename_in_events(&mut self, new_name: impl Fn(&str) -> Option<Arc<str>>) {
        let is_personal = |act: &Act| matches!(act, Act::Revealed | Act::WithdrewTrigger(_));
        for text in &mut self.notes {
            if let Some(event) = Event::read(text, &TimeZone::UTC)
                && is_personal(&event.act)
                && let Some(new) = new_name(&event.who)
                && let Some(note) = DatedNote::split(text)
            {
                *text = DatedNote { who: &new, ..note }.written();
            }
        }
        for event in self.events.iter_mut().filter(|event| is_personal(&event.act)) {
            if let Some(new) = new_name(&event.who) {
                event.who = new.to_string();
            }
        }
    }

    /// The notes that keep one forecaster's withdrawals theirs under a new name.
    pub(crate) fn withdrawals_renamed(&self, old: &str, new: &str) -> Vec<String> {
        let own =
            self.notes.iter().filter_map(|text| Note::parse(text)).filter(|note| note.who == old);
        own.map(|old| note(old.ended, old.made, new))
            .filter(|text| !self.notes.contains(text))
            .collect()
    }

    /// Drops the lines and withdrawals of everyone else. Returns how many lines those were.
    pub(crate) fn keep_only(&mut self, who: &str) -> usize {
        let before = self.entries.len() + self.triggers.len();
        self.entries.retain(|entry| &**entry.who() == who);
        self.triggers.retain(|trigger| &*trigger.who == who);
        self.notes.retain(|text| Note::parse(text).is_none_or(|note| note.who == who));
        // Nor may a note speak for someone else.
        self.notes.retain(|text| {
            Event::read(text, &TimeZone::UTC)
                .is_none_or(|event| event.who == who || event.is_reopening())
        });
        self.resolved_by.take_if(|resolver| resolver != who);
        before - self.entries.len() - self.triggers.len()
    }

    /// How many forecasters withdrew their last forecast, and so have no final one.
    pub(crate) fn withdrawn_finals(&self) -> usize {
        let withdrawals = self.withdrawals();
        if withdrawals.0.is_empty() {
            return 0;
        }
        let lasts = self.histories().into_iter().filter_map(|history| history.last().copied());
        lasts.filter(|last| withdrawals.end_of(last).is_some()).count()
    }

    /// Each forecaster's latest timely forecast, in order of name, unless they withdrew it.
    pub fn latest(&self) -> Vec<&Forecast> {
        let withdrawals = self.withdrawals();
        let lasts = self.histories().into_iter().filter_map(|history| history.last().copied());
        lasts.filter(|last| withdrawals.end_of(last).is_none()).collect()
    }
}
