//! Edits to a question's own fields.

use jiff::{Timestamp, civil::Date};

use super::Editor;
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Kind, Outcome, Question, Status, markup, names, read::field_line::Key},
    probability::Probability,
    text::{counted, quoted},
    time,
};

/// The fields to give a question. Those left as `None` stay as they are.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Fields {
    /// Its short name. A new question without one gets a slug of its title.
    pub id: Option<String>,
    /// The question itself.
    pub title: Option<String>,
    /// How anyone could settle it.
    pub resolves: Option<String>,
    /// The day by which it is settled.
    pub resolve_by: Option<Date>,
    /// Its topics.
    pub tags: Option<Vec<String>>,
    /// How often such things happen. `Some(None)` removes it.
    pub base_rate: Option<Option<Probability>>,
    /// The cases that the base rate counts.
    pub reference_class: Option<String>,
    /// What sort of answer it has.
    pub kind: Option<Kind>,
}

impl Editor<'_> {
    /// Adds a question and returns its id.
    ///
    /// # Errors
    ///
    /// Fails without a title, `resolves` and `resolve_by`, or if a field cannot be written.
    pub fn ask(&mut self, fields: Fields) -> Result<String> {
        let mut question = self.with_fields(Question::default(), fields)?;
        let needed = [
            ("title", question.title.is_empty()),
            ("resolves", question.resolves.is_none()),
            ("resolve_by", question.resolve_by.is_none()),
        ];
        if let Some((field, _)) = needed.into_iter().find(|&(_, missing)| missing) {
            let hint = "A vague question cannot be scored: say what is asked, how it resolves and by when.";
            return Err(Error::new(
                Code::MissingArgument,
                format!("the question needs `{field}`"),
                hint,
            )
            .in_field(field));
        }
        if question.id.is_empty() {
            question.id = self.free_id_from(&question.title, 1).0;
        }
        if let Some(day) = question.resolve_by.filter(|&day| day < self.today()) {
            self.warnings.push(Diagnostic::warning(
                Code::AfterDeadline,
                format!("{day} has already passed"),
                "Check the date.",
            ));
        }
        let id = question.id.clone();
        self.insert(question);
        Ok(id)
    }

    /// Changes a question's fields and returns its id. Once it has a forecast, a change to its base
    /// rate or to how it resolves leaves a dated note by `who`.
    ///
    /// # Errors
    ///
    /// Fails if a field cannot be written, or the kind of a question that is in use would change.
    pub fn amend(&mut self, id: &str, who: &str, fields: Fields) -> Result<String> {
        let place = self.place(id)?;
        let old = self.at(place).clone();
        let new = self.with_fields(old.clone(), fields)?;
        let in_use = !(old.entries.is_empty() && old.triggers.is_empty() && old.outcome.is_none());
        if in_use && !old.kind.has_terms_of(&new.kind) {
            let message = "the kind, options and level cannot change once a question is in use";
            return Err(Error::new(Code::BadField, message, "Void it and ask a new one.")
                .in_field("options"));
        }
        let rate = |question: &Question| question.base_rate.map(|rate| rate.to_string());
        let rule =
            |question: &Question| question.resolves.as_ref().map(|rule| format!("\"{rule}\""));
        let unit = |question: &Question| question.kind.unit().map(String::from);
        let changes = [
            ("base_rate", rate(&old), rate(&new)),
            ("resolves", rule(&old), rule(&new)),
            ("unit", unit(&old), unit(&new)),
        ];
        let id = new.id.clone();
        self.places.remove(&old.id.to_lowercase());
        self.places.insert(id.to_lowercase(), place);
        self.revise(place).question = new;
        for (key, from, to) in changes {
            if from != to && !old.entries.is_empty() {
                let from = from.as_deref().unwrap_or("nothing");
                let to = to.as_deref().unwrap_or("nothing");
                self.leave_note(place, who, &format!("{key} changed from {from} to {to}"));
            }
        }
        Ok(id)
    }

    /// Records the answer, which became known `at` that time or else now.
    ///
    /// # Errors
    ///
    /// As for [`resolve_early`](Self::resolve_early), and before `resolve_by`.
    pub fn resolve(
        &mut self,
        id: &str,
        outcome: Outcome,
        source: &str,
        at: Option<Timestamp>,
    ) -> Result<()> {
        let question = self.at(self.open_place(id)?);
        if let Some(day) = question.resolve_by.filter(|&day| self.today() < day) {
            let hint = Remedy::new(
                "If the answer is already certain, {}.",
                [Change::TurnOn(Control::Early)],
            );
            return Err(Error::new(
                Code::TooEarly,
                format!("{} is not due until {day}", quoted(id)),
                hint,
            )
            .in_field("early"));
        }
        self.resolve_early(id, outcome, source, at)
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
        let place = self.open_place(id)?;
        let kind = &self.at(place).kind;
        if kind.outcome(&outcome.written(kind.options()))? != outcome {
            return Err(Error::new(
                Code::BadOutcome,
                "the outcome does not fit the question",
                "Look at the question's kind.",
            ));
        }
        let source = markup::required(source, "source")?;
        let zone = &self.rules().timezone;
        // Today's date alone means the day's end, which is allowed though it is still to come.
        if let Some(at) = at
            && at > self.now
            && time::written_end(at, zone) != self.today().to_string()
        {
            let error = Error::new(
                Code::BadDate,
                "the answer cannot become known in the future",
                "Say when it did, or leave the time out.",
            );
            return Err(error.in_field("at"));
        }
        let resolved = Some(at.unwrap_or_else(|| self.stamp(place)));
        self.keep_status_remark(place);
        let question = &mut self.revise(place).question;
        if let Some(planned) = &question.source
            && *planned != source
        {
            question.notes.push(format!("the source was given as {planned}"));
        }
        question.status = Status::Resolved;
        question.outcome = Some(outcome);
        question.resolved = resolved;
        question.source = Some(source);
        question.settle();

        let late = question.forecasts().count() - question.timely().count();
        if late > 0 {
            let late = counted(late, "forecast");
            let message = format!("{late} came after the answer was known, and will not be scored");
            let hint = "If the time is wrong, reopen the question and resolve it again.";
            self.warnings.push(Diagnostic::warning(Code::AfterResolution, message, hint));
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
        if !why.is_empty() {
            self.leave_note(place, who, &format!("made void: {why}"));
        }
        Ok(())
    }

    /// Opens a closed question again. What it had resolved to is kept in a dated note by `who`.
    ///
    /// # Errors
    ///
    /// Fails if no closed question has that id.
    pub fn reopen(&mut self, id: &str, who: &str) -> Result<()> {
        let place = self.place(id)?;
        let old = self.at(place);
        if old.status == Status::Open {
            return Err(Error::new(
                Code::BadValue,
                format!("{} is already open", quoted(id)),
                "Only a resolved or void question can be reopened.",
            ));
        }
        let resolution = self.resolution_in_words(place);
        self.keep_status_remark(place);
        let question = &mut self.revise(place).question;
        question.status = Status::Open;
        question.outcome = None;
        question.resolved = None;
        question.settle();
        if let Some(resolution) = resolution {
            question.source = None;
            self.leave_note(place, who, &format!("reopened; it had resolved to {resolution}"));
        }
        Ok(())
    }

    /// Returns `None` for a question with no outcome.
    fn resolution_in_words(&self, place: usize) -> Option<String> {
        let question = self.at(place);
        let outcome = question.outcome?.written(question.kind.options());
        // The field's own text may hold a remark, which would otherwise be lost.
        let mut words = self.as_written(place, Key::Outcome).unwrap_or(outcome);
        if let Some(at) = question.resolved {
            words += &format!(" on {}", time::written_end(at, &self.rules().timezone));
        }
        if let Some(source) = &question.source {
            words += &format!(", from {source}");
        }
        Some(words)
    }

    /// A slug of `title` that no question has, and its suffix, which is `first` or higher.
    pub(super) fn free_id_from(&self, title: &str, first: usize) -> (String, usize) {
        let slug = names::short_slug(title);
        let mut ids = (first..).map(|number| {
            (if number == 1 { slug.clone() } else { format!("{slug}-{number}") }, number)
        });
        ids.find(|(id, _)| !self.places.contains_key(id)).unwrap_or_default()
    }

    fn as_written(&self, place: usize, key: Key) -> Option<String> {
        let node = &self.reading.outline.nodes[*self.reading.question_nodes.get(place)?];
        node.field(key).map(|field| markup::unescape(&field.text).into_owned())
    }

    /// A remark on the old status would be untrue of the new one, so it moves to a note.
    fn keep_status_remark(&mut self, place: usize) {
        let has_remark = |status: &String| {
            status.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).count() > 1
        };
        let note = self
            .as_written(place, Key::Status)
            .filter(has_remark)
            .map(|status| format!("the status was {status}"));
        self.revise(place).question.notes.extend(note);
    }

    fn with_fields(&self, mut question: Question, fields: Fields) -> Result<Question> {
        if let Some(id) = fields.id.as_deref().map(names::checked_id).transpose()? {
            if self.places.contains_key(&id.to_lowercase())
                && id.to_lowercase() != question.id.to_lowercase()
            {
                let error = Error::new(
                    Code::DuplicateId,
                    format!("the id {} is taken", quoted(&id)),
                    "Choose another.",
                );
                return Err(error.in_field("id"));
            }
            question.id = id;
        }
        let required = |value: Option<String>, field| {
            value.map(|value| markup::required(&value, field)).transpose()
        };
        question.title = required(fields.title, "title")?.unwrap_or(question.title);
        question.resolves = required(fields.resolves, "resolves")?.or(question.resolves);
        question.reference_class =
            required(fields.reference_class, "reference_class")?.or(question.reference_class);
        question.resolve_by = fields.resolve_by.or(question.resolve_by);
        question.base_rate = fields.base_rate.unwrap_or(question.base_rate);
        question.kind = fields.kind.map(Kind::checked).transpose()?.unwrap_or(question.kind);
        if let Some(tags) = fields.tags {
            question.tags.clear();
            for tag in tags {
                let tag = names::checked_term(&tag, "tag", ",")
                    .map_err(|error| error.moved_to_field("tags"))?;
                if !question.has_tag(&tag) {
                    question.tags.push(tag);
                }
            }
        }
        let refuse =
            |message, hint| Err(Error::new(Code::BadField, message, hint).in_field("base_rate"));
        match question.base_rate {
            None if question.reference_class.is_some() => refuse(
                "a reference class needs its base rate",
                "Say how often it happens in that class.",
            ),
            Some(_) if question.kind != Kind::YesNo && fields.base_rate.is_some() => refuse(
                "only a yes/no question has a base rate",
                "Put the usual figure in a forecast's reason.",
            ),
            _ => Ok(question),
        }
    }
}
