//! Changing a ledger. An [`Editor`] changes questions; [`splice`] then finds the bytes that must
//! change, and the result is kept only if it reads back as those questions.

mod absorb;
mod closing;
mod finish;
mod forecasts;
mod mending;
mod notes;
mod placement;
mod questions;
mod reshape;
mod revision;
mod splice;

#[cfg(test)]
mod record_tests;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};

use self::revision::Revision;
use super::{Entry, Ledger, Question, Rules, Status, read::Reading};
use crate::{Code, Diagnostic, Error, Result, diagnostic::Remedy, text::quoted};

pub use absorb::{Absorbed, LateLines};
pub use closing::Resolution;
pub use finish::Edited;
pub(super) use finish::says_the_same;
pub use forecasts::NewForecast;
pub use questions::Fields;

/// Changes to the text of a ledger, made together by [`finish`](Self::finish).
///
/// A change that is refused leaves the editor as it was.
pub struct Editor<'a> {
    reading: Reading<'a>,
    now: Timestamp,
    /// By place in the ledger. New questions follow the old.
    revisions: BTreeMap<usize, Revision>,
    /// The place of each id, in lower case.
    places: foldhash::HashMap<String, usize>,
    removed: BTreeSet<usize>,
    renamed: Option<(String, String)>,
    warnings: Vec<Diagnostic>,
}

/// Clocks differ, but a note that is dated further ahead than this is a mistake.
const LONGEST_SKEW: SignedDuration = SignedDuration::from_hours(24);

impl<'a> Editor<'a> {
    /// Starts an edit of `text`. New lines are dated `now`.
    ///
    /// # Errors
    ///
    /// Refuses text with conflict markers, a duplicate id, an unknown time zone or a newer format,
    /// and text that is not a ledger.
    pub fn new(text: &'a str, now: Timestamp) -> Result<Self> {
        let reading = Reading::parse(text);
        reading.ledger.refuse_any(&[
            Code::NewerFormat,
            Code::ConflictMarker,
            Code::DuplicateId,
            Code::ForeignFile,
            Code::UnknownZone,
        ])?;
        let mut places = foldhash::HashMap::default();
        for (place, question) in reading.ledger.questions.iter().enumerate() {
            places.insert(question.id.to_lowercase(), place);
        }
        Ok(Self {
            reading,
            now,
            revisions: BTreeMap::new(),
            places,
            removed: BTreeSet::new(),
            renamed: None,
            warnings: Vec::new(),
        })
    }

    /// The ledger before any change.
    pub fn ledger(&self) -> &Ledger {
        &self.reading.ledger
    }

    /// The question with this id, with the changes so far.
    ///
    /// # Errors
    ///
    /// Fails if no question has the id.
    pub fn question(&self, id: &str) -> Result<&Question> {
        self.place(id).map(|place| self.at(place))
    }

    /// As [`question`](Self::question), but refuses one that is closed.
    pub(crate) fn open_question(&self, id: &str) -> Result<&Question> {
        self.open_place(id).map(|place| self.at(place))
    }

    /// Every question, with the changes so far.
    pub(crate) fn questions(&self) -> impl Iterator<Item = &Question> + Clone {
        self.standing().map(|place| self.at(place))
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.now
    }

    pub(crate) fn today(&self) -> jiff::civil::Date {
        self.rules().timezone.to_datetime(self.now).date()
    }

    /// Adds a question as it is, under no rule. Its id must be free.
    pub(crate) fn insert(&mut self, mut question: Question) {
        let place = self.places.len() + self.removed.len();
        question.settle();
        question.read_events(&self.rules().timezone);
        self.places.insert(question.id.to_lowercase(), place);
        self.revisions.insert(place, Revision::new(question));
    }

    /// Runs `change`, which may take several steps. If it fails, none of them is kept. Returns its
    /// value with the warnings that it alone raised.
    pub(crate) fn attempt<T>(
        &mut self,
        change: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<Diagnostic>)> {
        let revisions = self.revisions.clone();
        let removed = self.removed.clone();
        let renamed = self.renamed.clone();
        let count = self.places.len() + self.removed.len();
        let earlier_warnings = self.warnings.len();
        let result = change(self);
        let warnings = self.warnings.split_off(earlier_warnings);
        if result.is_err() {
            self.revisions = revisions;
            self.removed = removed;
            self.renamed = renamed;
            let standing = (0..count).filter(|place| !self.removed.contains(place));
            self.places = standing.map(|place| (self.at(place).id.to_lowercase(), place)).collect();
        }
        Ok((result?, warnings))
    }

    /// Takes a question's whole section out, and frees its id.
    fn remove(&mut self, place: usize) {
        self.places.remove(&self.at(place).id.to_lowercase());
        self.revisions.remove(&place);
        self.removed.insert(place);
    }

    /// The places of the questions that have not been removed.
    fn standing(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.places.len() + self.removed.len()).filter(|place| !self.removed.contains(place))
    }

    fn rules(&self) -> &Rules {
        &self.reading.ledger.rules
    }

    fn place(&self, id: &str) -> Result<usize> {
        self.places.get(&id.to_lowercase()).copied().ok_or_else(|| {
            let message = format!("no question has the id {}", quoted(id));
            Error::new(Code::UnknownQuestion, message, "`calibrant list` shows the ids.")
                .in_field("id")
        })
    }

    fn open_place(&self, id: &str) -> Result<usize> {
        let place = self.place(id)?;
        let Question { id, status, .. } = self.at(place);
        if *status == Status::Open {
            return Ok(place);
        }
        let hint = Remedy::from("If that was a mistake, reopen it first.")
            .with_aside(&format!("Run `calibrant reopen {id}`."));
        Err(Error::new(Code::ClosedQuestion, format!("this question is already {status}"), hint))
    }

    fn at(&self, place: usize) -> &Question {
        match self.revisions.get(&place) {
            Some(revision) => &revision.question,
            None => &self.reading.ledger.questions[place],
        }
    }

    fn revise(&mut self, place: usize) -> &mut Revision {
        let questions = &self.reading.ledger.questions;
        self.revisions.entry(place).or_insert_with(|| Revision::new(questions[place].clone()))
    }

    /// The time for a new line: this minute, unless that would put it before a line just made.
    fn stamp(&self, place: usize) -> Timestamp {
        let question = self.at(place);
        let minute =
            Timestamp::from_second(self.now.as_second().div_euclid(60) * 60).unwrap_or(self.now);
        let earlier = question
            .entries
            .iter()
            .map(Entry::time)
            .chain(question.triggers.iter().map(|trigger| trigger.time));
        let is_past = |time: &Timestamp| time.duration_since(minute) < SignedDuration::from_mins(1);
        let mut stamp = earlier.filter(is_past).fold(minute, Timestamp::max);
        for reopened in question.reopenings() {
            stamp = self.later_than(reopened, stamp);
        }
        stamp
    }

    /// `time`, or the second after a note, so that what follows the note can be told from what
    /// came before it even within the minute.
    fn later_than(&self, note: Timestamp, time: Timestamp) -> Timestamp {
        if note.duration_since(self.now) > LONGEST_SKEW {
            return time;
        }
        time.max(note.checked_add(SignedDuration::from_secs(1)).unwrap_or(note))
    }
}
