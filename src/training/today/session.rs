//! The plan of the latest session, and the place reached in it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::plan::Part;

/// The action of the ending.
pub const AGAIN: &str = "again";

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Planned(Vec<Part>),
    /// The next part began, when its drill had had so many answers.
    Began {
        answered: usize,
    },
    /// It ended, with its result in words.
    Ended(String),
}

/// The latest session.
#[derive(Default)]
pub struct Session {
    pub parts: Vec<Part>,
    pub results: Vec<String>,
    pub answered_before: usize,
    pub last_moved: Option<Timestamp>,
}

/// How today's session stands, for the Train page.
#[derive(Serialize)]
pub struct Outlook {
    /// What is under way, or what would be played next.
    pub parts: Vec<Part>,
    #[serde(rename = "under_way")]
    pub is_under_way: bool,
    #[serde(rename = "done")]
    pub is_done: bool,
}

impl Session {
    pub fn apply(&mut self, event: Event, at: Timestamp) {
        match event {
            Event::Planned(parts) => *self = Self { parts, ..Self::default() },
            Event::Began { answered } => self.answered_before = answered,
            Event::Ended(result) => self.results.push(result),
        }
        self.last_moved = Some(at);
    }

    pub fn part_in_hand(&self) -> Option<&Part> {
        self.parts.get(self.results.len())
    }
}
