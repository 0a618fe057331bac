//! Asking, changing and closing questions.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Channel, Context, InField, Typed,
    forecasting::{self, AddForecast},
    listing::OneQuestion,
    required,
    views::Saved,
};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Editor, Fields, Kind, Question, Status},
    scoring,
    text::one_line,
    time,
};

#[derive(Args, Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct QuestionFields {
    /// How anyone could settle it: "Yes if …"
    #[arg(long, value_name = "TEXT")]
    pub resolves: Option<String>,
    /// The day by which it is settled: 2027-03-31, tomorrow, friday, +2w or 2027-Q1
    #[arg(long = "by", alias = "resolve-by", value_name = "DATE")]
    #[serde(alias = "by")]
    pub resolve_by: Option<String>,
    /// Its topics; an empty one clears them
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Option<Vec<String>>,
    /// How often such things happen; an empty one clears it
    #[arg(long, value_name = "P")]
    pub base_rate: Option<Typed>,
    /// The cases that the base rate counts
    #[arg(long = "class", value_name = "TEXT")]
    #[serde(alias = "class")]
    pub reference_class: Option<String>,
    /// The possible answers, which make it a choice question
    #[arg(long = "option", value_name = "OPTION", value_delimiter = '|')]
    pub options: Option<Vec<String>>,
    /// What the answer is measured in, which makes it a number question
    #[arg(long)]
    pub unit: Option<String>,
    /// How often a range should hold the answer (default 80%)
    #[arg(long, value_name = "P")]
    pub level: Option<Typed>,
}

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("required" = ["title", "resolves", "resolve_by"]))]
pub struct AddQuestion {
    /// The question
    #[schemars(required)]
    pub title: Option<String>,
    /// A short name (default: made from the title)
    #[arg(long)]
    pub id: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub fields: QuestionFields,
    /// Your first forecast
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
    #[command(flatten)]
    #[serde(flatten)]
    pub fields: QuestionFields,
}

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResolveQuestion {
    /// The question's id
    #[schemars(required)]
    pub id: Option<String>,
    /// yes or no, an option, or a number
    #[schemars(required)]
    pub outcome: Option<Typed>,
    /// Where the answer can be seen
    #[arg(long, value_name = "TEXT")]
    #[schemars(required)]
    pub source: Option<String>,
    /// Resolve before the question is due
    #[arg(long)]
    #[serde(default)]
    pub early: bool,
    /// When the answer became known (default: now); later forecasts are not scored
    #[arg(long, value_name = "TIME")]
    pub at: Option<String>,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {
    /// The question's id
    pub id: String,
    /// The reason, which is kept in the file
    #[arg(long, alias = "source", value_name = "TEXT")]
    pub why: Option<String>,
}

pub fn add_question(context: &Context, request: AddQuestion) -> Result<Saved> {
    let AddQuestion { title, id, fields, probability, why, word, trigger } = request;
    required(title.as_ref(), "title", "a title", "Ask the question, in quotes.")?;
    let missing = match (&fields.resolves, &fields.resolve_by) {
        (None, None) => Some((
            "resolves",
            Remedy::new(
                "{} and {} are",
                [Change::Use(Control::Resolves), Change::Use(Control::By)],
            ),
        )),
        (None, _) => Some(("resolves", Remedy::new("{} is", [Change::Use(Control::Resolves)]))),
        (_, None) => Some(("resolve_by", Remedy::new("{} is", [Change::Use(Control::By)]))),
        _ => None,
    };
    if let Some((field, flags)) = missing {
        let hint =
            "A vague question cannot be scored. Say how anyone could settle it, and by when.";
        return Err(Error::missing(flags.and("needed"), hint).in_field(field));
    }
    context.write(|editor| {
        let fields = Fields { id, title, ..fields.read(editor, &Kind::YesNo)? };
        let twin = editor
            .ledger()
            .questions()
            .iter()
            .find(|old| context.channel == Channel::Remote && is_identical(old, &fields))
            .map(|old| old.id.clone());
        let repeated = twin.is_some();
        let id = twin.map_or_else(|| editor.ask(fields), Ok)?;
        let question = editor.question(&id)?;
        let due = question.resolve_by.map(|day| format!(", due {day}")).unwrap_or_default();
        let (summary, lacks_base_rate) = (
            format!("Asked {id}{due}."),
            question.kind == Kind::YesNo && question.base_rate.is_none(),
        );
        let mut saved = Saved { repeated, ..Saved::about(&id, String::new()) };
        if probability.is_some() || word.is_some() || why.is_some() {
            let why = why.or_else(|| Some("first forecast".to_owned()));
            saved = forecasting::forecast(
                context,
                editor,
                &id,
                AddForecast { probability, why, word, ..AddForecast::default() },
            )?;
            saved.details.insert(0, std::mem::take(&mut saved.summary));
        }
        if let Some((to, text)) = trigger.filter(|_| !repeated) {
            let estimate = to.estimate(&editor.question(&id)?.kind).in_field("trigger")?;
            editor
                .ledger()
                .rules()
                .admit(estimate.clone(), &[])
                .map_err(|error| error.moved_to_field("trigger"))?;
            editor.trigger(&id, &context.who, estimate, &text)?;
        }
        saved.details.extend(
            lacks_base_rate
                .then(|| "It has no base rate. How often do such things happen?".to_owned()),
        );
        Ok(Saved { summary, ..saved })
    })
}

pub fn edit_question(context: &Context, request: EditQuestion) -> Result<Saved> {
    // A retry of a renaming finds the question under its new id.
    let is_retry = |new_id: &&String| {
        context.channel == Channel::Remote
            && context.read().is_ok_and(|ledger| {
                let was_renamed = |question: &Question| {
                    request.title.as_deref().is_none_or(|title| one_line(title) == question.title)
                };
                ledger.question(&request.id).is_err()
                    && request.fields == QuestionFields::default()
                    && ledger.question(new_id).is_ok_and(was_renamed)
            })
    };
    let id = request.new_id.as_ref().filter(is_retry).unwrap_or(&request.id).clone();
    context.change(&id, |editor, id| {
        let before = editor.question(id)?.clone();
        let fields = Fields {
            id: request.new_id,
            title: request.title,
            ..request.fields.read(editor, &before.kind)?
        };
        required(
            (fields != Fields::default()).then_some(()),
            "title",
            "something to change",
            Remedy::new(
                "Give {}, {}, {} or another of `add`'s flags.",
                [
                    Change::Use(Control::Title),
                    Change::Use(Control::Resolves),
                    Change::Use(Control::By),
                ],
            ),
        )?;
        let id = editor.amend(id, &context.who, fields)?;
        let after = editor.question(&id)?;
        let summary = if *after == before {
            format!("{id} already says that.")
        } else {
            format!("Changed {id}.")
        };
        let details =
            after.notes[before.notes.len()..].iter().map(|note| format!("Noted: {note}")).collect();
        Ok(Saved { details, ..Saved::about(&id, summary) })
    })
}

pub fn resolve_question(context: &Context, request: ResolveQuestion) -> Result<Saved> {
    let id =
        required(request.id, "id", "the question's id", "`calibrant due` lists what is waiting.")?;
    let outcome = required(
        request.outcome,
        "outcome",
        "the outcome",
        "Give yes or no, an option, or a number.",
    )?;
    let source =
        required(request.source, "source", Control::Source, "Say where the answer can be seen.")?;
    context.change(&id, |editor, id| {
        let zone = &editor.ledger().rules().timezone;
        let at = request
            .at
            .map(|at| time::typed_moment(&at, editor.now(), zone))
            .transpose()
            .in_field("at")?
            .map(|at| at.or_day_end(zone));
        let old = editor.question(id)?;
        let is_same = old.outcome.is_some()
            && old.outcome == old.kind.outcome(&outcome.to_string()).ok()
            && old.source == Some(one_line(&source));
        if is_same && context.channel == Channel::Remote {
            return Ok(Saved::about(id, format!("{id} is already resolved so.")).again());
        }
        let outcome =
            editor.open_question(id)?.kind.outcome(&outcome.to_string()).in_field("outcome")?;
        let resolve = if request.early { Editor::resolve_early } else { Editor::resolve };
        resolve(editor, id, outcome, &source, at)?;
        let question = editor.question(id)?;
        let own = question
            .timely()
            .rfind(|line| *line.who == context.who)
            .and_then(|line| line.estimate.probability());
        let score = own.zip(question.happened()).map(|(own, happened)| {
            let base = question.base_rate.map(|base| {
                format!("; the base rate, {base}, scores {:.3}", scoring::brier(base, happened))
            });
            format!(
                "Your {own} has a Brier score of {:.3}{}. Lower is better.",
                scoring::brier(own, happened),
                base.unwrap_or_default()
            )
        });
        let summary = format!("Resolved {id}: {}.", outcome.written(question.kind.options()));
        Ok(Saved { details: score.into_iter().collect(), ..Saved::about(id, summary) })
    })
}

pub fn void_question(context: &Context, request: Withdraw) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        let saved = Saved::about(id, format!("{id} is void, and will not be scored."));
        if is_retry(context, editor.question(id)?, Status::Void) {
            return Ok(saved.again());
        }
        editor.void(id, &context.who, request.why.as_deref().unwrap_or_default()).map(|()| saved)
    })
}

pub fn reopen_question(context: &Context, request: OneQuestion) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        let saved = Saved::about(id, format!("{id} is open again."));
        if is_retry(context, editor.question(id)?, Status::Open) {
            return Ok(saved.again());
        }
        editor.reopen(id, &context.who).map(|()| saved)
    })
}

fn is_retry(context: &Context, question: &Question, wanted: Status) -> bool {
    context.channel == Channel::Remote && question.status == wanted
}

/// Whether an open question already asks what `new` would.
fn is_identical(old: &Question, new: &Fields) -> bool {
    let [title, resolves] = [&new.title, &new.resolves].map(|field| field.as_deref().map(one_line));
    old.status == Status::Open
        && (Some(&old.title), &old.resolves, old.resolve_by)
            == (title.as_ref(), &resolves, new.resolve_by)
        && old.kind == new.kind.clone().unwrap_or_default()
        && new.base_rate.is_none_or(|rate| rate == old.base_rate)
        && new
            .reference_class
            .as_ref()
            .is_none_or(|class| one_line(class) == old.reference_class.clone().unwrap_or_default())
        && new.tags.iter().flatten().all(|tag| tag.trim().is_empty() || old.has_tag(&one_line(tag)))
        && new.id.as_ref().is_none_or(|id| id.eq_ignore_ascii_case(&old.id))
}

impl QuestionFields {
    fn read(self, editor: &Editor<'_>, current: &Kind) -> Result<Fields> {
        let probability = |value: Option<Typed>, field| {
            value.map(|value| value.probability()).transpose().in_field(field)
        };
        let old_unit = current.unit().unwrap_or_default().to_owned();
        let old_level = current.level().unwrap_or(Kind::DEFAULT_LEVEL);
        let kind = match (self.options, self.unit, probability(self.level, "level")?) {
            (None, None, None) => None,
            (Some(options), None, None) => Some(Kind::Choice(options)),
            (None, unit, level) => Some(Kind::Number {
                unit: unit.unwrap_or(old_unit),
                level: level.unwrap_or(old_level),
            }),
            (Some(_), ..) => {
                let error = Error::new(
                    Code::BadField,
                    "a question has options or a unit, not both",
                    "Leave one out.",
                );
                return Err(error.in_field("options"));
            }
        };
        let deadline = self
            .resolve_by
            .map(|day| time::typed_days(&day, editor.today()))
            .transpose()
            .in_field("resolve_by")?;
        Ok(Fields {
            resolves: self.resolves,
            resolve_by: deadline.map(|days| *days.end()),
            tags: self
                .tags
                .map(|tags| tags.into_iter().filter(|tag| !tag.trim().is_empty()).collect()),
            base_rate: match self.base_rate {
                Some(Typed::Text(text)) if text.trim().is_empty() => Some(None),
                rate => probability(rate, "base_rate")?.map(Some),
            },
            reference_class: self.reference_class,
            kind,
            ..Fields::default()
        })
    }
}
