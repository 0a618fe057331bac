//! What each person's last write did, kept until their next page has shown it.

use std::sync::Mutex;

use super::controls::{sentence, worded};
use crate::{Code, locking::locked, operations::Saved, view::People};

#[derive(Default)]
pub struct Notices(Mutex<foldhash::HashMap<String, Notice>>);

pub struct Notice {
    pub summary: String,
    pub details: Vec<String>,
    /// The address of a question that can be reopened.
    pub undo: Option<String>,
}

impl Notice {
    /// In a page's words.
    pub fn naming(mut self, people: &People) -> Self {
        for sentence in self.details.iter_mut().chain([&mut self.summary]) {
            *sentence = people.in_text(sentence);
        }
        self
    }
}

impl Notices {
    pub fn leave(&self, who: &str, notice: Notice) {
        locked(&self.0).insert(who.to_owned(), notice);
    }

    pub fn take(&self, who: &str) -> Option<Notice> {
        locked(&self.0).remove(who)
    }
}

impl From<Saved> for Notice {
    fn from(saved: Saved) -> Self {
        let mut details = saved.details;
        for warning in &saved.warnings {
            // Every page already says what the ledger leaves out.
            if warning.code != Code::LeftOut {
                details.push(sentence(&worded(warning).message));
            }
        }
        Self { summary: saved.headline.unwrap_or(saved.summary), details, undo: None }
    }
}
