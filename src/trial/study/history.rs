//! What has been done to a study, in order. The export and the report both print it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::trial::materials::Listing;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct History(pub Vec<Entry>);

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub time: Timestamp,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    Registered {
        hash: String,
        seed_hash: String,
        analysis_version: u32,
        files: Listing,
    },
    Amended {
        hash: String,
        reason: String,
        /// Whether it stopped enrolment and every open follow-up.
        closes: bool,
        /// How many had been randomised by then.
        randomised: u32,
        files: Listing,
    },
    Locked {
        hash: String,
    },
    Analysed,
    Unblinded,
}

pub struct Registration<'a> {
    pub time: Timestamp,
    pub hash: &'a str,
    pub seed_hash: &'a str,
    pub analysis_version: u32,
}

impl History {
    pub fn registration(&self) -> Option<Registration<'_>> {
        let Entry { time, event: Event::Registered { hash, seed_hash, analysis_version, .. } } =
            self.0.first()?
        else {
            return None;
        };
        Some(Registration { time: *time, hash, seed_hash, analysis_version: *analysis_version })
    }

    /// One registration, then at most one lock, analysis and unblinding in turn, and no amendment after the last.
    pub fn is_in_order(&self) -> bool {
        let steps = self.0.iter().filter_map(|entry| match entry.event {
            Event::Registered { .. } => Some(0),
            Event::Amended { .. } => None,
            Event::Locked { .. } => Some(1),
            Event::Analysed => Some(2),
            Event::Unblinded => Some(3),
        });
        (0..).zip(steps).all(|(place, step)| place == step)
            && self.0.iter().rev().skip(1).all(|entry| !matches!(entry.event, Event::Unblinded))
    }

    /// The hash and files of the registration and of each amendment.
    pub fn versions(&self) -> impl Iterator<Item = (&str, &Listing)> {
        self.0.iter().filter_map(|entry| entry.event.version())
    }

    pub fn data_hash(&self) -> Option<&str> {
        self.0.iter().find_map(|entry| {
            if let Event::Locked { hash } = &entry.event { Some(hash.as_str()) } else { None }
        })
    }

    pub fn is_analysed(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry.event, Event::Analysed))
    }

    pub fn is_unblinded(&self) -> bool {
        self.0.iter().any(|entry| matches!(entry.event, Event::Unblinded))
    }

    /// Each amendment in a sentence or two, saying what was known when it was made.
    pub fn amendments(&self) -> Vec<String> {
        let describe = |(place, entry): (usize, &Entry)| {
            let Event::Amended { reason, closes, randomised, files, .. } = &entry.event else {
                return None;
            };
            let before = Self(self.0[..place].to_vec());
            let changed =
                crate::trial::materials::files::differences(before.versions().last()?.1, files);
            let when = match before.data_hash() {
                _ if before.is_analysed() => "after the blind analysis".to_owned(),
                Some(_) => "after the lock".to_owned(),
                None => format!("with {randomised} randomised"),
            };
            let what = [
                (!changed.is_empty()).then(|| format!("changed {}", changed.join(", "))),
                closes.then(|| "closed the study early".to_owned()),
            ];
            let what: Vec<_> = what.into_iter().flatten().collect();
            let what = if what.is_empty() { "a note".to_owned() } else { what.join(" and ") };
            Some(format!("{}, {when}: {what}. Reason: {reason}", entry.time.strftime("%F")))
        };
        self.0.iter().enumerate().filter_map(describe).collect()
    }
}

impl Event {
    pub fn version(&self) -> Option<(&str, &Listing)> {
        match self {
            Self::Registered { hash, files, .. } | Self::Amended { hash, files, .. } => {
                Some((hash, files))
            }
            _ => None,
        }
    }
}
