//! Knowing a write that has already been made, so that a program may safely send one twice.

use jiff::{SignedDuration, Timestamp};

use super::{Channel, Context};
use crate::ledger::{Editor, Entry, Forecast, Question, Trigger};

/// Lines are dated to the minute, which makes one look up to a minute older than it is.
const WINDOW: SignedDuration = SignedDuration::from_mins(11);

/// What the caller has just written on one question. At a terminal a repeat is meant, so there is nothing.
pub struct Recent<'a> {
    entry: Option<&'a Entry>,
    pub trigger: Option<&'a Trigger>,
}

impl<'a> Recent<'a> {
    pub fn of(context: &Context, editor: &Editor<'_>, question: &'a Question) -> Self {
        let is_recent = |time: Timestamp| {
            context.channel == Channel::Remote && editor.now().duration_since(time).abs() < WINDOW
        };
        Self {
            entry: question
                .entries
                .iter()
                .rfind(|entry| **entry.who() == context.who)
                .filter(|entry| is_recent(entry.time())),
            trigger: question
                .triggers
                .iter()
                .rfind(|trigger| *trigger.who == context.who)
                .filter(|trigger| is_recent(trigger.time)),
        }
    }

    pub fn forecast(&self) -> Option<&'a Forecast> {
        if let Some(Entry::Forecast(forecast)) = self.entry { Some(forecast) } else { None }
    }

    pub fn is_retraction(&self) -> bool {
        matches!(self.entry, Some(Entry::Retraction { .. }))
    }
}
