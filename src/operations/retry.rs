//! Knowing a write that has already been made, so that a program may safely send one twice.

use jiff::{SignedDuration, Timestamp};

use super::{Channel, Context};
use crate::ledger::{Editor, Entry, Forecast, Question, Trigger};

/// Lines are dated to the minute, which makes one look up to a minute older than it is.
const WINDOW: SignedDuration = SignedDuration::from_mins(11);

/// What the caller has just written on one question. It is empty at a terminal, where a repeat is meant.
pub struct Recent<'a> {
    entry: Option<&'a Entry>,
    pub trigger: Option<&'a Trigger>,
}

impl<'a> Recent<'a> {
    pub fn new(context: &Context, editor: &Editor<'_>, question: &'a Question) -> Self {
        if context.channel != Channel::Remote {
            return Self { entry: None, trigger: None };
        }
        let is_recent = |time: Timestamp| editor.now().duration_since(time).abs() < WINDOW;
        let last_entry = question.entries.iter().rfind(|entry| **entry.who() == context.who);
        let last_trigger = context.own_triggers(question).next_back();
        Self {
            entry: last_entry.filter(|entry| is_recent(entry.time())),
            trigger: last_trigger.filter(|own| is_recent(own.time) && !question.is_withdrawn(own)),
        }
    }

    pub fn forecast(&self) -> Option<&'a Forecast> {
        self.entry?.forecast()
    }

    pub fn is_retraction(&self) -> bool {
        matches!(self.entry, Some(Entry::Retraction(_)))
    }
}
