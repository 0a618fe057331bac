//! Asking and changing questions.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Channel, Context, InField, QuestionFields, Saved, Typed,
    forecasting::{self, AddForecast},
    missing, required, slips,
    typed::echo_day,
};
use crate::{
    Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Editor, Fields, Kind, Question, Status, event::DatedNote},
    text::{listed, one_line},
};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("required" = ["resolve_by"]))]
pub struct AddQuestion {
    /// The question
    pub title: Option<String>,
    /// A short name (default: made from the title)
    #[arg(long)]
    pub id: Option<String>,
    /// Copy this question's title and terms, apart from its due date and any that are given
    #[arg(long, value_name = "ID")]
    pub like: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub fields: QuestionFields,
    /// Your first forecast: a chance, a range or a chance for each option, as for `forecast`
    #[arg(long, short, value_name = "P")]
    pub probability: Option<Typed>,
    /// The reason for that forecast
    #[arg(long, value_name = "TEXT")]
    pub why: Option<String>,
    /// The vague word that its number replaces
    #[arg(long)]
    pub word: Option<String>,
    /// A first trigger: the forecast that it moves to, and its text.
    #[arg(skip)]
    #[serde(skip)]
    pub trigger: Option<(Typed, String)>,
}

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct EditQuestion {
    /// The question's id
    pub id: String,
    /// A new title; the id stays as it is
    #[arg(long, value_name = "TEXT")]
    pub title: Option<String>,
    /// A new id
    #[arg(long = "id", alias = "new-id", value_name = "ID")]
    pub new_id: Option<String>,
    /// Add a dated note
    #[arg(long, value_name = "TEXT")]
    pub note: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub fields: QuestionFields,
}

impl AddQuestion {
    /// The request with the terms of the question that it is like, if it names one.
    pub fn with_model(mut self, context: &Context) -> Result<Self> {
        let Some(like) = self.like.take() else { return Ok(self) };
        let ledger = context.read()?;
        let model = context.find(&ledger, &like).map_err(|error| error.moved_to_field("like"))?;
        self.title.get_or_insert_with(|| model.title.clone());
        self.fields = self.fields.or_like(model);
        Ok(self)
    }
}

pub fn add_question(context: &Context, request: AddQuestion) -> Result<Saved> {
    context.check_may("ask a question")?;
    let request = request.with_model(context)?;
    required(request.title.as_ref(), "title", "a title", "Ask the question, in quotes.")?;
    refuse_vague(&request.fields)?;
    context.write(move |context, editor| ask(context, editor, request.clone()))
}

fn ask(context: &Context, editor: &mut Editor<'_>, request: AddQuestion) -> Result<Saved> {
    let AddQuestion { title, id, fields, probability, why, word, trigger, .. } = request;
    let typed_day = fields.resolve_by.clone().unwrap_or_default();
    let is_kind_given = fields.kind.is_some();
    let fields = Fields { id, title, ..fields.read(editor, &Kind::YesNo)? };
    let earlier = earlier_attempt(context, editor, &fields);
    let repeated = earlier.is_some();
    let id = match earlier {
        Some(id) => id,
        None => editor.ask(fields)?,
    };

    // The question may be a retry while its forecast or its trigger is new.
    let mut saved = Saved { repeated, ..Saved::about(&id, String::new()) };
    if probability.is_some() || word.is_some() || why.is_some() {
        let why = why.or_else(|| Some("first forecast".to_owned()));
        let first = AddForecast { probability, why, word, ..AddForecast::default() };
        saved = forecasting::forecast(context, editor, &id, first)?;
        saved.details.insert(0, saved.headline.clone().unwrap_or_default());
    }
    if let Some((to, text)) = trigger {
        saved.repeated &= add_first_trigger(context, editor, &id, &to, &text)?.repeated;
    }

    let question = editor.question(&id)?;
    if question.kind == Kind::YesNo && question.base_rate.is_none() {
        saved.details.push("It has no base rate. How often do such things happen?".to_owned());
    }
    if !is_kind_given {
        saved.warnings.extend(slips::in_kind(question));
    }
    saved.summary = match question.resolve_by {
        Some(day) => format!("Asked {id}, due {day}."),
        None => format!("Asked {id}."),
    };
    saved.details.extend(question.resolve_by.and_then(|day| echo_day(&typed_day, day)));
    Ok(saved.headed("Your question is saved."))
}

/// Refuses a question that does not say how it is settled, and by when.
fn refuse_vague(fields: &QuestionFields) -> Result<()> {
    let resolves = Change::Use(Control::Resolves);
    let by = Change::Use(Control::By);
    let (field, what) = match (&fields.resolves, &fields.resolve_by) {
        (Some(_), Some(_)) => return Ok(()),
        (None, None) => ("resolves", Remedy::new("{} and {} are needed", [resolves, by])),
        (None, Some(_)) => ("resolves", Remedy::new("{} is needed", [resolves])),
        (Some(_), None) => ("resolve_by", Remedy::new("{} is needed", [by])),
    };
    let hint = "A vague question cannot be scored. Say how anyone could settle it, and by when.";
    Err(Error::missing(what, hint).in_field(field))
}

/// The id of the question that an earlier try of this same request asked.
fn earlier_attempt(context: &Context, editor: &Editor<'_>, fields: &Fields) -> Option<String> {
    if context.channel != Channel::Remote {
        return None;
    }
    let twin = editor.questions().find(|old| is_identical(old, fields))?;
    Some(twin.id.clone())
}

fn add_first_trigger(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    to: &Typed,
    text: &str,
) -> Result<Saved> {
    let estimate = to.estimate(&editor.question(id)?.kind, editor.today()).in_field("trigger")?;
    // The editor would blame the field `probability`, which here holds the first forecast.
    let admitted = editor.ledger().rules().admit(estimate.clone(), &[]);
    admitted.map_err(|error| error.moved_to_field("trigger"))?;
    forecasting::trigger(context, editor, id, estimate, text)
}

pub fn edit_question(context: &Context, request: EditQuestion) -> Result<Saved> {
    context.check_may("edit a question")?;
    let id = match &request.new_id {
        Some(new_id) if is_renamed_already(context, &request, new_id) => new_id.clone(),
        _ => request.id.clone(),
    };
    context.change(id, move |context, editor, id| edit(context, editor, id, request.clone()))
}

fn edit(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    request: EditQuestion,
) -> Result<Saved> {
    let before = editor.question(id)?.clone();
    let typed_day = request.fields.resolve_by.clone();
    let fields = request.fields.read(editor, &before.kind)?;
    let fields = Fields { id: request.new_id, title: request.title, ..fields };
    if fields == Fields::default() && request.note.is_none() {
        let controls = [Control::Title, Control::Resolves, Control::By].map(Change::Use);
        let remedy = Remedy::new("Give {}, {}, {} or another of `add`'s flags.", controls);
        return Err(missing("title", "something to change", remedy));
    }

    let id = editor.amend(id, &context.who, fields)?;
    if let Some(note) = &request.note
        && !is_noted_already(context, &before, note)
    {
        editor.note(&id, &context.who, note)?;
    }
    let after = editor.question(&id)?;
    let mut saved = if *after == before {
        Saved::about(&id, format!("{id} already says that.")).headed("It already says that.")
    } else {
        Saved::about(&id, format!("Changed {id}.")).headed("Your changes are saved.")
    };
    if let (Some(typed), Some(day)) = (typed_day, after.resolve_by) {
        saved.details.extend(echo_day(&typed, day));
    }
    let dropped: Vec<_> = before.tags.iter().filter(|tag| !after.has_tag(tag)).collect();
    if !dropped.is_empty() {
        saved.details.push(format!("It is no longer tagged {}.", listed(dropped)));
    }
    saved.warnings.extend(slips::in_unit(&before, after));
    Ok(saved.with_notes(&before, after))
}

/// Whether this is a retry of the caller's last note.
fn is_noted_already(context: &Context, question: &Question, text: &str) -> bool {
    let mut notes = question.notes.iter().filter_map(|note| DatedNote::split(note));
    let last = notes.rfind(|note| note.who == context.who);
    context.channel == Channel::Remote && last.is_some_and(|last| last.text == one_line(text))
}

/// Whether this is a retry of a renaming, whose question is now under its new id.
fn is_renamed_already(context: &Context, request: &EditQuestion, new_id: &str) -> bool {
    if context.channel != Channel::Remote || request.fields != QuestionFields::default() {
        return false;
    }
    let Ok(ledger) = context.read() else { return false };
    let Ok(renamed) = ledger.question(new_id) else { return false };
    let has_title = request.title.as_deref().is_none_or(|title| one_line(title) == renamed.title);
    has_title && ledger.question(&request.id).is_err()
}

/// Whether an open question already asks what `new` would.
fn is_identical(old: &Question, new: &Fields) -> bool {
    let old_class = old.reference_class.as_deref().unwrap_or_default();
    let has_tag = |tag: &String| tag.trim().is_empty() || old.has_tag(&one_line(tag));
    old.status == Status::Open
        && old.resolve_by == new.resolve_by
        && new.title.as_deref().is_some_and(|title| one_line(title) == old.title)
        && new.resolves.as_deref().map(one_line) == old.resolves
        && new.kind.clone().unwrap_or_default() == old.kind
        && new.base_rate.is_none_or(|rate| rate == old.base_rate)
        && new.reference_class.as_deref().is_none_or(|class| one_line(class) == old_class)
        && new.tags.iter().flatten().all(has_tag)
        && new.id.as_deref().is_none_or(|id| id.eq_ignore_ascii_case(&old.id))
}
