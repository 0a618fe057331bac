//! What a participant sent and why it was refused, kept until their next page has shown it.
//!
//! That page comes by a redirect, so that Back and Reload never offer to send a form again.

use std::sync::Mutex;

use crate::{Error, locking::locked, screen::Reply};

/// No page has more fields, or takes a longer answer, so the rest is not worth the memory.
const MOST_FIELDS: usize = 100;
const LONGEST_VALUE: usize = 2100;
const MOST_WAITING: usize = 10_000;

#[derive(Default)]
pub struct Refusals(Mutex<foldhash::HashMap<String, (Reply, Error)>>);

impl Refusals {
    pub fn leave(&self, token: &str, reply: Reply, error: Error) {
        let clipped = |text: String| text.chars().take(LONGEST_VALUE).collect();
        let fields = reply.0.into_iter().take(MOST_FIELDS);
        let reply = Reply(fields.map(|(name, value)| (clipped(name), clipped(value))).collect());
        let mut waiting = locked(&self.0);
        if waiting.len() >= MOST_WAITING {
            waiting.clear();
        }
        waiting.insert(token.to_owned(), (reply, error));
    }

    pub fn take(&self, token: &str) -> Option<(Reply, Error)> {
        locked(&self.0).remove(token)
    }
}
