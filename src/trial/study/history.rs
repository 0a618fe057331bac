//! What has been done to a study, in order. The export and the report both print it.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use similar::{ChangeTag, TextDiff};

use crate::{
    Code, Error, Result,
    keyword::keywords,
    trial::{
        analysis,
        materials::{
            Files, Listing,
            files::{differences, digest},
        },
    },
};

/// The files of each version of a study, by its hash.
pub type Versions = std::collections::BTreeMap<String, Files>;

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
        kind: Kind,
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

#[derive(Serialize)]
pub struct Amendment {
    pub time: Timestamp,
    pub reason: String,
    pub randomised: u32,
    pub closed: bool,
    pub changed: Vec<String>,
    /// Each line that was taken out or put in.
    pub lines: Vec<String>,
}

pub struct Registration<'a> {
    pub time: Timestamp,
    pub hash: &'a str,
    pub seed_hash: &'a str,
    pub analysis_version: u32,
    pub kind: Kind,
}

impl History {
    pub fn registration(&self) -> Option<Registration<'_>> {
        let Entry {
            time,
            event: Event::Registered { hash, kind, seed_hash, analysis_version, .. },
        } = self.0.first()?
        else {
            return None;
        };
        Some(Registration {
            time: *time,
            hash,
            seed_hash,
            analysis_version: *analysis_version,
            kind: *kind,
        })
    }

    /// One registration, any amendments, and then at most one lock, analysis and unblinding in turn.
    pub fn is_in_order(&self) -> bool {
        let later = self
            .0
            .iter()
            .skip(1)
            .map(|entry| &entry.event)
            .skip_while(|event| matches!(event, Event::Amended { .. }));
        let is_due = |(place, event): (usize, &Event)| {
            matches!(
                (place, event),
                (0, Event::Locked { .. }) | (1, Event::Analysed) | (2, Event::Unblinded)
            )
        };
        self.registration().is_some() && later.enumerate().all(is_due)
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

    /// Everything up to the lock as lines of text, which the data hash covers.
    pub fn transcript(&self) -> String {
        let line = |Entry { time, event }: &Entry| match event {
            Event::Registered { hash, seed_hash, .. } => {
                Some(format!("{time} {hash} {seed_hash}\n"))
            }
            Event::Amended { hash, closes, randomised, reason, .. } => {
                Some(format!("{time} {hash} {closes} {randomised} {reason}\n"))
            }
            _ => None,
        };
        self.0.iter().filter_map(line).collect()
    }

    /// `versions` holds the files of each version, by its hash.
    pub fn amendments(&self, versions: &Versions) -> Vec<Amendment> {
        let amendment = |((before, old), entry): ((&str, &Listing), &Entry)| {
            let Event::Amended { hash, reason, closes, randomised, files } = &entry.event else {
                return None;
            };
            let changed = differences(old, files);
            let text = |version: &str, name: &str| {
                versions.get(version).map_or("", |files| files.get(name))
            };
            let lines = changed
                .iter()
                .flat_map(|name| changed_lines(name, text(before, name), text(hash, name)))
                .collect();
            Some(Amendment {
                time: entry.time,
                reason: reason.clone(),
                randomised: *randomised,
                closed: *closes,
                changed,
                lines,
            })
        };
        self.versions().zip(self.0.iter().skip(1)).filter_map(amendment).collect()
    }
}

impl Registration<'_> {
    /// The hash of one version. With the kind and the seed in it, no rehearsal or second try can stand in for the study.
    pub fn hash_of(&self, files: &Listing) -> String {
        digest(
            &format!("analysis {} {} {}", self.analysis_version, self.kind, self.seed_hash),
            files,
        )
    }
}

impl Amendment {
    pub fn summary(&self) -> String {
        let changed =
            (!self.changed.is_empty()).then(|| format!("changed {}", self.changed.join(", ")));
        let what: Vec<_> = changed
            .into_iter()
            .chain(self.closed.then(|| "closed the study early".to_owned()))
            .collect();
        let what = if what.is_empty() { "a note".to_owned() } else { what.join(" and ") };
        format!(
            "{}, with {} randomised: {what}. Reason: {}",
            self.time.strftime("%F"),
            self.randomised,
            self.reason
        )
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

fn changed_lines(name: &str, old: &str, new: &str) -> Vec<String> {
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(5)).diff_lines(old, new);
    let changes = diff.iter_all_changes().filter(|change| change.tag() != ChangeTag::Equal);
    let line = |change: similar::Change<&str>| {
        let (verb, number) = change
            .new_index()
            .map_or(("was", change.old_index().unwrap_or(0)), |number| ("now", number));
        format!("{name}:{} {verb}: {}", number + 1, change.value().trim_end())
    };
    changes.map(line).collect()
}

keywords! {
    /// What a database is for.
    pub enum Kind as "a kind of study" {
        /// The study itself.
        Registered = "registered",
        /// Real people, whose data is kept apart.
        Pilot = "pilot",
        /// A researcher walking through it.
        Preview = "preview",
        /// Simulated people.
        Rehearsal = "rehearsal",
    }
}

impl History {
    pub fn check_version(&self) -> Result<()> {
        match self.registration() {
            Some(registration) if registration.analysis_version > analysis::VERSION => {
                Err(Error::new(
                    Code::NewerFormat,
                    "this study registered the analysis of a later release",
                    "Upgrade Calibrant.",
                ))
            }
            _ => Ok(()),
        }
    }
}
