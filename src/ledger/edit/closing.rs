//! Giving a question its outcome, correcting that, and taking it back.

use jiff::{SignedDuration, Timestamp};

use super::{Editor, notes::signature};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{
        Outcome, Question, Status,
        event::{self, Act},
        markup,
        read::{field_line::Key, fields::IMPORTED},
    },
    text::counted,
    time,
};

/// A question that is resolved again this soon after it was reopened was never really open.
const BRIEF_REOPENING: SignedDuration = SignedDuration::from_hours(24);
/// An outcome that was known for longer than this before it was recorded gets a note.
const LATE: SignedDuration = SignedDuration::from_hours(24);

/// An answer to be recorded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Resolution {
    /// How the question turned out.
    pub outcome: Outcome,
    /// Where that can be seen. Only a correction can do without.
    pub source: Option<String>,
    /// When it became known.
    pub at: Option<Timestamp>,
    /// Whether it may be recorded before `resolve_by`.
    pub early: bool,
}

impl Resolution {
    /// An outcome and nothing more.
    pub fn new(outcome: Outcome) -> Self {
        Self { outcome, source: None, at: None, early: false }
    }
}

impl Question {
    /// When its answer became known, if it was reopened too recently for that to have changed.
    pub(crate) fn known_before_reopening(&self, now: Timestamp) -> Option<Timestamp> {
        let reopenings = self.events.iter().filter_map(|event| match event.act {
            Act::Reopened(known) => Some((event.time, known)),
            _ => None,
        });
        let (reopened, known) = reopenings.max_by_key(|&(time, _)| time)?;
        if now.duration_since(reopened).abs() > BRIEF_REOPENING {
            return None;
        }
        // A date alone is the end of its day, which must not take in what was written since.
        let takes_in_more = |known: Timestamp| {
            self.entries.iter().any(|entry| reopened < entry.time() && entry.time() <= known)
        };
        Some(known.filter(|&known| !takes_in_more(known)).unwrap_or(reopened))
    }
}

impl Editor<'_> {
    /// As [`resolve_as`](Self::resolve_as), with no record of who resolved it.
    ///
    /// # Errors
    ///
    /// As for [`resolve_as`](Self::resolve_as).
    pub fn resolve(
        &mut self,
        id: &str,
        outcome: Outcome,
        source: &str,
        at: Option<Timestamp>,
    ) -> Result<()> {
        self.close(id, None, Resolution { outcome, source: Some(source.into()), at, early: false })
    }

    /// As [`resolve`](Self::resolve), even before `resolve_by`.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, the outcome does not fit it, the source is empty, or `at`
    /// is in the future.
    pub fn resolve_early(
        &mut self,
        id: &str,
        outcome: Outcome,
        source: &str,
        at: Option<Timestamp>,
    ) -> Result<()> {
        self.close(id, None, Resolution { outcome, source: Some(source.into()), at, early: true })
    }

    /// Records the answer, and that `who` gave it. Unless the resolution says when it became known,
    /// that is now, or within 24 hours of a reopening the time that it had before.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, the outcome does not fit it, the source is empty, or its
    /// time is in the future. Unless it is marked early, it also fails before `resolve_by`.
    pub fn resolve_as(&mut self, id: &str, who: &str, resolution: Resolution) -> Result<()> {
        self.close(id, Some(who), resolution)
    }

    /// Changes the outcome of a resolved question, and leaves a dated note by `who`. Its time and
    /// source stay as they are, unless the correction gives them.
    ///
    /// # Errors
    ///
    /// Fails if the question is not resolved, the outcome does not fit it, or the time is in the future.
    pub fn correct(&mut self, id: &str, who: &str, correction: Resolution) -> Result<()> {
        let place = self.place(id)?;
        let old = self.at(place).clone();
        if old.status != Status::Resolved {
            let message =
                format!("this question is {}, so it has no outcome to correct", old.status);
            let remedy = Remedy::new("Resolve it without {}.", [Change::Use(Control::Correct)]);
            return Err(Error::new(Code::BadValue, message, remedy).in_field("correct"));
        }
        self.check_resolution(place, &correction)?;
        let source = correction.source.map(|text| markup::required(&text, "source")).transpose()?;

        if old.outcome != Some(correction.outcome) {
            let from = self.outcome_as_written(place);
            let to = correction.outcome.written(old.kind.options());
            self.keep_status_remark(place);
            self.note_change(place, who, "outcome", from.as_deref(), Some(&to));
            self.revise(place).question.outcome = Some(correction.outcome);
            self.revise(place).question.is_outcome_imported = false;
        }
        if source.is_some() && source != old.source {
            self.note_change(place, who, "source", old.source.as_deref(), source.as_deref());
            self.revise(place).question.source = source;
        }
        if correction.at.is_some() && correction.at != old.resolved {
            let zone = &self.rules().timezone;
            let [from, to] =
                [old.resolved, correction.at].map(|at| at.map(|at| time::written_end(at, zone)));
            self.note_change(place, who, "resolved", from.as_deref(), to.as_deref());
            self.revise(place).question.resolved = correction.at;
            self.settle_and_warn(place);
        }
        Ok(())
    }

    /// Marks an open question as one that cannot be answered. A `why` that is not empty is noted.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open.
    pub fn void(&mut self, id: &str, who: &str, why: &str) -> Result<()> {
        let place = self.open_place(id)?;
        let why = markup::optional(why, "why")?;
        self.keep_status_remark(place);
        self.revise(place).question.status = Status::Void;
        // A closed question hides nothing.
        self.note_reveal(place, who);
        if !why.is_empty() {
            self.note_if_possible(place, who, &format!("made void: {why}"));
        }
        Ok(())
    }

    /// Opens a closed question again. What it had resolved to is kept in a dated note by `who`.
    ///
    /// # Errors
    ///
    /// Fails if no closed question has that id.
    pub fn reopen(&mut self, id: &str, who: &str) -> Result<()> {
        self.open_again(id, who, event::REOPENED)
    }

    /// As [`reopen`](Self::reopen), for a resolution that was a slip and so dates nothing.
    pub(crate) fn undo(&mut self, id: &str, who: &str) -> Result<()> {
        self.open_again(id, who, event::UNDONE)
    }

    fn close(&mut self, id: &str, who: Option<&str>, resolution: Resolution) -> Result<()> {
        let place = self.open_place(id)?;
        // A date that has come is certain, whenever the question is due.
        let has_come = matches!(resolution.outcome, Outcome::Date(day) if day <= self.today());
        if let Some(day) = self.at(place).resolve_by
            && self.today() < day
            && !resolution.early
            && !has_come
        {
            let message = format!("this question is not due until {day}");
            let remedy = Remedy::new(
                "If the answer is already certain, {}.",
                [Change::TurnOn(Control::Early)],
            );
            return Err(Error::new(Code::TooEarly, message, remedy).in_field("early"));
        }
        self.check_resolution(place, &resolution)?;
        let source = markup::required(&resolution.source.unwrap_or_default(), "source")?;
        let known = resolution.at.or(self.at(place).known_before_reopening(self.now));
        let resolved = known.unwrap_or_else(|| self.stamp(place));

        self.keep_status_remark(place);
        let question = &mut self.revise(place).question;
        if let Some(planned) = &question.source
            && *planned != source
        {
            question.notes.push(format!("the source was given as {planned}"));
        }
        question.status = Status::Resolved;
        question.outcome = Some(resolution.outcome);
        question.resolved = Some(resolved);
        question.resolved_by = who.map(signature);
        question.source = Some(source);
        // Nothing else would show that this is the week's news.
        if let Some(who) = who
            && resolution.at.is_some_and(|at| self.now.duration_since(at) > LATE)
            && self.has_room_for_notes(place)
        {
            self.note_if_possible(place, who, event::RECORDED);
        }
        self.settle_and_warn(place);
        Ok(())
    }

    fn check_resolution(&self, place: usize, resolution: &Resolution) -> Result<()> {
        let kind = &self.at(place).kind;
        if kind.outcome(&resolution.outcome.written(kind.options()))? != resolution.outcome {
            let message = "the outcome does not fit the question";
            return Err(Error::new(Code::BadOutcome, message, "Look at the question's kind."));
        }
        // Today's date alone means the day's end, which is allowed though it is still to come.
        if let Some(at) = resolution.at
            && at > self.now
            && time::written_end(at, &self.rules().timezone) != self.today().to_string()
        {
            let message = "the answer cannot become known in the future";
            let hint = "Say when it did, or leave the time out.";
            return Err(Error::new(Code::BadDate, message, hint).in_field("at"));
        }
        Ok(())
    }

    /// Applies a new `resolved`, and warns of the forecasts that it shuts out.
    fn settle_and_warn(&mut self, place: usize) {
        let question = &mut self.revise(place).question;
        question.settle();
        let late = question.forecasts().filter(|line| !question.is_timely(line.time)).count();
        if late > 0 {
            let late = counted(late, "forecast");
            let message = format!("{late} came after the answer was known, and will not be scored");
            let controls = [Change::Use(Control::Correct), Change::Use(Control::At)];
            let remedy = Remedy::new("If the time is wrong, resolve it with {} and {}.", controls);
            self.warnings.push(Diagnostic::warning(Code::AfterResolution, message, remedy));
        }
    }

    /// `opening` starts the note that keeps the resolution.
    fn open_again(&mut self, id: &str, who: &str, opening: &str) -> Result<()> {
        let place = self.place(id)?;
        if self.at(place).status == Status::Open {
            let message = "this question is already open";
            let hint = "Only a resolved or void question can be reopened.";
            return Err(Error::new(Code::BadValue, message, hint));
        }
        let resolution = self.resolution_in_words(place);
        self.keep_status_remark(place);
        let question = &mut self.revise(place).question;
        let resolver = question.resolved_by.take();
        question.status = Status::Open;
        question.outcome = None;
        question.is_outcome_imported = false;
        question.resolved = None;
        question.settle();
        // A closed question hides nothing, so these two have seen the others.
        for seer in resolver.as_deref().into_iter().chain([who]) {
            self.note_reveal(place, seer);
        }
        if let Some(resolution) = resolution {
            self.revise(place).question.source = None;
            // Without this note, later lines would pass for ones made in ignorance.
            self.write_note(place, self.stamp(place), who, &format!("{opening}{resolution}"));
        }
        Ok(())
    }

    /// Returns `None` for a question with no outcome.
    fn resolution_in_words(&self, place: usize) -> Option<String> {
        let question = self.at(place);
        question.outcome?;
        let mut words = self.outcome_as_written(place)?;
        if let Some(at) = question.resolved {
            words += &format!(" on {}", time::written_end(at, &self.rules().timezone));
        }
        if let Some(source) = &question.source {
            words += &format!(", from {source}");
            if let Some(who) = &question.resolved_by {
                words += &format!(" (recorded by {who})");
            }
        }
        Some(words)
    }

    /// The field's own text may hold a remark, which would otherwise be lost.
    fn outcome_as_written(&self, place: usize) -> Option<String> {
        let question = self.at(place);
        let in_file = self.ledger().questions.get(place);
        if in_file.is_some_and(|old| old.outcome == question.outcome)
            && let Some(text) = self.as_written(place, Key::Outcome)
        {
            return Some(text);
        }
        Some(question.outcome?.written(question.kind.options()))
    }

    fn as_written(&self, place: usize, key: Key) -> Option<String> {
        let node = &self.reading.outline.nodes[*self.reading.question_nodes.get(place)?];
        node.field(key).map(|field| markup::unescape(&field.text).into_owned())
    }

    /// A remark on the old status would be untrue of the new one, so it moves to a note.
    fn keep_status_remark(&mut self, place: usize) {
        let Some(status) = self.as_written(place, Key::Status) else { return };
        let words = status.trim_end_matches(IMPORTED).split(|c: char| !c.is_alphanumeric());
        if words.filter(|word| !word.is_empty()).count() > 1 {
            self.revise(place).question.notes.push(format!("the status was {status}"));
        }
    }
}
