//! Edits to a question's own fields.

use jiff::civil::Date;

use super::Editor;
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Entry, Kind, Outcome, Question, event::CHANGED_FROM, kind::option_places, markup, names,
    },
    probability::Probability,
    text::quoted,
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
    /// How often such things happen. `Some(None)` removes it, with its class.
    pub base_rate: Option<Option<Probability>>,
    /// The cases that the base rate counts. Empty text removes them.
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

    /// Changes a question's fields and returns its id. Once it has a forecast, a change to any of
    /// its terms leaves a dated note by `who`.
    ///
    /// An option may be renamed, or added, which gives it 0% on the lines that are already there.
    ///
    /// # Errors
    ///
    /// Fails if a field cannot be written, or a question that is in use would change its kind or
    /// lose an option.
    pub fn amend(&mut self, id: &str, who: &str, fields: Fields) -> Result<String> {
        let place = self.place(id)?;
        let old = self.at(place).clone();
        let mut new = self.with_fields(old.clone(), fields)?;
        if !(old.entries.is_empty() && old.triggers.is_empty() && old.outcome.is_none()) {
            carry_over(&old, &mut new)?;
        }
        let changes = terms(&old).into_iter().zip(terms(&new));
        let id = new.id.clone();
        self.places.remove(&old.id.to_lowercase());
        self.places.insert(id.to_lowercase(), place);
        self.revise(place).question = new;
        for ((term, from), (_, to)) in changes {
            if from != to && !old.entries.is_empty() {
                self.note_change(place, who, term, from.as_deref(), to.as_deref());
            }
        }
        Ok(id)
    }

    pub(super) fn note_change(
        &mut self,
        place: usize,
        who: &str,
        term: &str,
        from: Option<&str>,
        to: Option<&str>,
    ) {
        let from = from.unwrap_or("nothing");
        let to = to.unwrap_or("nothing");
        self.note_if_possible(place, who, &format!("{term}{CHANGED_FROM}{from} to {to}"));
    }

    /// A slug of `title` that no question has, and its suffix, which is `first` or higher.
    pub(super) fn free_id_from(&self, title: &str, first: usize) -> (String, usize) {
        let slug = names::short_slug(title);
        let mut ids = (first..).map(|number| {
            (if number == 1 { slug.clone() } else { format!("{slug}-{number}") }, number)
        });
        ids.find(|(id, _)| !self.places.contains_key(id)).unwrap_or_default()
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
        if let Some(class) = &fields.reference_class {
            let class = markup::optional(class, "reference_class")?;
            question.reference_class = if class.is_empty() { None } else { Some(class) };
        } else if fields.base_rate == Some(None) {
            question.reference_class = None;
        }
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

/// What a forecaster relies on, each by its name and as a note gives it.
fn terms(question: &Question) -> [(&'static str, Option<String>); 7] {
    let in_quotes = |text: &String| format!("\"{text}\"");
    [
        ("title", Some(in_quotes(&question.title))),
        ("base_rate", question.base_rate.map(|rate| rate.to_string())),
        ("resolves", question.resolves.as_ref().map(in_quotes)),
        ("resolve_by", question.resolve_by.map(|day| day.to_string())),
        ("options", Some(in_quotes(&question.kind.options().join(" | ")))),
        ("unit", question.kind.unit().map(String::from)),
        ("level", question.kind.level().map(|level| level.to_string())),
    ]
}

/// Makes the lines and the outcome of a question that is in use fit its new kind.
fn carry_over(old: &Question, new: &mut Question) -> Result<()> {
    let refuse = |message: &str, field| {
        Err(Error::new(Code::BadField, message, "Void it and ask a new one.").in_field(field))
    };
    if old.kind.name() != new.kind.name() {
        return refuse("the kind cannot change once a question is in use", "options");
    }
    if old.kind.level() != new.kind.level() && old.has_had_outcome() {
        return refuse("the level cannot change once the answer is known", "level");
    }
    if old.kind.options() == new.kind.options() {
        return Ok(());
    }
    let Some(places) = option_places(old.kind.options(), new.kind.options()) else {
        let message = "once a question is in use, an option can only be renamed or added";
        let hint = "List every option. Rename in one edit, keeping the order, and add in another.";
        return Err(Error::new(Code::BadField, message, hint).in_field("options"));
    };
    let count = new.kind.options().len();
    let forecasts = new.entries.iter_mut().filter_map(Entry::forecast_mut);
    let estimates = forecasts.map(|line| &mut line.estimate);
    for estimate in estimates.chain(new.triggers.iter_mut().map(|trigger| &mut trigger.estimate)) {
        *estimate = estimate.with_options_at(&places, count);
    }
    if let Some(Outcome::Option(happened)) = &mut new.outcome {
        *happened = places[*happened];
    }
    Ok(())
}
