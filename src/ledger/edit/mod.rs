//! Changing a ledger. An [`Editor`] changes questions; [`splice`] then finds the bytes that must
//! change, and the result is kept only if it reads back as those questions.

mod absorb;
mod forecasts;
mod placement;
mod questions;
mod reshape;
mod splice;

#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;
use rayon::prelude::*;

use super::{Entry, Ledger, Question, Rules, Status, read::Reading};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::Control,
    text::{one_line, quoted},
    time,
};

pub use absorb::Absorbed;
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

/// A ledger after an edit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edited {
    /// The new text.
    pub text: String,
    /// What it says.
    pub ledger: Ledger,
    /// What the writer should know, such as that a forecast was rounded.
    pub warnings: Vec<Diagnostic>,
}

/// A question as it should read afterwards.
struct Revision {
    question: Question,
    new_entries: Vec<Entry>,
}

impl<'a> Editor<'a> {
    /// Refuses text with conflict markers, a duplicate id, an unknown time zone or a newer format, and text that is not
    /// a ledger. New lines are dated `now`.
    pub fn new(text: &'a str, now: Timestamp) -> Result<Self> {
        let reading = Reading::of(text);
        reading.ledger.refuse_any(&[
            Code::NewerFormat,
            Code::ConflictMarker,
            Code::DuplicateId,
            Code::ForeignFile,
            Code::UnknownZone,
        ])?;
        let places = reading
            .ledger
            .questions
            .iter()
            .enumerate()
            .map(|(place, q)| (q.id.to_lowercase(), place))
            .collect();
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
    pub fn question(&self, id: &str) -> Result<&Question> {
        self.place(id).map(|place| self.at(place))
    }

    /// The new text. Refuses if it would not read back as exactly the intended change.
    pub fn finish(mut self) -> Result<Edited> {
        let text = splice::apply(&self)?;
        // Freeing the old layout first lets the second reading reuse its memory.
        (self.reading.lines, self.reading.outline, self.reading.counted) = Default::default();
        let ledger = Ledger::parse(&text);
        let standing: Vec<_> = self.standing().collect();
        let reads_back = |(read, &place): (&Question, &usize)| says_the_same(self.at(place), read);
        let as_intended = ledger.questions.len() == standing.len()
            && ledger.questions.par_iter().zip(&standing).with_min_len(32).all(reads_back)
            && Rules { format: self.rules().format, ..ledger.rules.clone() } == *self.rules()
            && ledger.errors().count() <= self.ledger().errors().count();
        if !as_intended {
            self.ledger().refuse_any(&[Code::UnclosedBlock])?;
            return Err(needs_tidy("the edit would not read back as intended, so it was not made"));
        }
        Ok(Edited { text, ledger, warnings: self.warnings })
    }

    /// As [`question`](Self::question), but refuses one that is closed.
    pub(crate) fn open_question(&self, id: &str) -> Result<&Question> {
        self.open_place(id).map(|place| self.at(place))
    }

    /// Every question, with the changes so far.
    pub(crate) fn questions(&self) -> impl Iterator<Item = &Question> {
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
        self.places.insert(question.id.to_lowercase(), place);
        self.revisions.insert(place, Revision { question, new_entries: Vec::new() });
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
        let hint = format!("If that was a mistake, run `calibrant reopen {id}` first.");
        Err(Error::new(Code::ClosedQuestion, format!("{} is already {status}", quoted(id)), hint))
    }

    fn at(&self, place: usize) -> &Question {
        self.revisions
            .get(&place)
            .map_or_else(|| &self.reading.ledger.questions[place], |revision| &revision.question)
    }

    fn revise(&mut self, place: usize) -> &mut Revision {
        let questions = &self.reading.ledger.questions;
        self.revisions.entry(place).or_insert_with(|| Revision {
            question: questions[place].clone(),
            new_entries: Vec::new(),
        })
    }

    fn append(&mut self, place: usize, entries: impl IntoIterator<Item = Entry, IntoIter: Clone>) {
        let revision = self.revise(place);
        let entries = entries.into_iter();
        revision.new_entries.extend(entries.clone());
        revision.question.entries.extend(entries);
        revision.question.settle();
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
        earlier.filter(|&time| time <= self.now).fold(minute, Timestamp::max)
    }

    fn leave_note(&mut self, place: usize, who: &str, text: &str) {
        let note = format!(
            "{} · {who} · {text}",
            time::written(self.stamp(place), &self.rules().timezone)
        );
        self.revise(place).question.notes.push(one_line(&note));
    }
}

/// Equality, but for the order of different people's lines with the same time.
pub(super) fn says_the_same(a: &Question, b: &Question) -> bool {
    let ordered = |question: &Question| {
        let mut question = question.clone();
        question.entries.sort_by(|a, b| (a.time(), a.who()).cmp(&(b.time(), b.who())));
        question.triggers.sort_by(|a, b| a.who.cmp(&b.who));
        question
    };
    a == b || ordered(a) == ordered(b)
}

fn needs_tidy(problem: impl Into<String>) -> Error {
    let hint = format!(
        "Run `calibrant tidy` to see the file in the standard form, then `{}`.",
        Control::Write.after("calibrant tidy")
    );
    Error::new(Code::NeedsTidy, problem, hint)
}
