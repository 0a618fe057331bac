//! One question: its timeline, and everything that can be done to it.

use askama::Template;
use axum::response::Response;

use super::{
    Visit, address, ask,
    form::{Field, Form},
    timelines,
};
use crate::{
    Result,
    ledger::{Kind, Status},
    operations::{
        Context, Typed,
        forecasting::{self, AddForecast, AddTrigger, FireTrigger, UpdateForecast},
        listing::{self, OneQuestion, QuestionDetail},
        questions::{self, EditQuestion, QuestionFields, ResolveQuestion, Withdraw},
        views::{ForecastView, Saved},
    },
    server::{page::Notice, problem},
    text::counted,
    view::charts::timeline::Timeline,
};

/// A longer history is cut to its latest lines.
pub const MOST_LINES: usize = 200;

#[derive(Template)]
#[template(path = "web/question.html")]
struct QuestionPage<'a> {
    question: &'a QuestionDetail,
    timelines: Vec<(String, Timeline)>,
    form: &'a Form,
    who: &'a str,
}

pub fn show(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let question = listing::get_question(&context, OneQuestion { id: visit.id.clone() })?;
    let page = QuestionPage {
        timelines: timelines::of(&question, &context)?,
        question: &question,
        form: &visit.form,
        who: &context.who,
    };
    visit.page("/questions", &question.row.title, page)
}

pub fn act(visit: Visit) -> Result<Response> {
    match perform(&visit) {
        Ok((id, notice)) => visit.done(&address(&id), notice),
        Err(error) => visit.again(error, show),
    }
}

/// What a form does: the first word of its name.
pub fn action(form: &Form) -> &str {
    form.name().split(' ').next().unwrap_or_default()
}

/// Carries out the form, and gives the question's id and what to say about it.
pub fn perform(visit: &Visit) -> Result<(String, Notice)> {
    let (form, id) = (&visit.form, visit.id.clone());
    let (context, text) =
        (&Context { expected_version: form.given("version"), ..visit.context()? }, |name| {
            form.text(name).to_owned()
        });
    let saved = match action(form) {
        "forecast" => {
            let (probability, why, word) =
                (Some(estimate(form)), Some(text("why")), form.given("word"));
            forecasting::add_forecast(
                context,
                AddForecast { id, probability, why, word, ..AddForecast::default() },
            )
        }
        "update" => forecasting::update_forecast(
            context,
            UpdateForecast {
                id,
                likelihood_ratios: vec![form.value("likelihood_ratios")],
                why: text("why"),
                data_at: None,
            },
        ),
        "trigger" => forecasting::add_trigger(
            context,
            AddTrigger { id, probability: estimate(form), text: text("text") },
        ),
        "fire" => forecasting::fire_trigger(
            context,
            FireTrigger { id, number: form.text("number").parse().ok() },
        ),
        "retract" => forecasting::retract_forecast(context, Withdraw { id, why: None }),
        "resolve" => {
            let (outcome, source, early) =
                (Some(form.value("outcome")), Some(text("source")), form.given("early").is_some());
            questions::resolve_question(
                context,
                ResolveQuestion { id: Some(id), outcome, source, early, at: form.given("at") },
            )
        }
        "void" => questions::void_question(context, Withdraw { id, why: form.given("why") }),
        "reopen" => questions::reopen_question(context, OneQuestion { id }),
        "edit" => {
            let fields = QuestionFields {
                resolves: form.given("resolves"),
                resolve_by: form.given("resolve_by"),
                base_rate: Some(form.value("base_rate")),
                ..ask::fields(form)
            };
            questions::edit_question(
                context,
                EditQuestion { id, title: Some(text("title")), new_id: None, fields },
            )
        }
        "reveal" => listing::reveal_question(context, OneQuestion { id })
            .map(|seen| Saved::about(&seen.row.id, "You can now see the others.".to_owned())),
        _ => Err(problem::not_found()),
    }?;
    let id = saved.id.clone().unwrap_or_default();
    Ok((
        id.clone(),
        Notice {
            undo: ["resolve", "void"].contains(&action(form)).then(|| address(&id)),
            ..saved.into()
        },
    ))
}

impl QuestionPage<'_> {
    fn is_open(&self) -> bool {
        self.question.row.status == Status::Open
    }

    /// The named form, if it was just refused.
    fn refused(&self, name: &str) -> bool {
        self.form.name() == name && self.form.error().is_some()
    }

    /// Whether a form is offered. A refused one stays, even on a closed question, to keep what was typed.
    fn offers(&self, name: &str) -> bool {
        self.is_open() || self.refused(name)
    }

    /// The fields in which an estimate is typed.
    fn estimate_fields(&self, form: &Form, label: &str) -> Vec<Field> {
        let options = self.question.row.options.iter().enumerate();
        match self.question.row.kind {
            Kind::Choice(_) => options
                .map(|(place, option)| {
                    form.field(&format!("option-{place}"), option).example("%").required()
                })
                .collect(),
            Kind::Number { .. } => vec![
                form.field("low", "From").required(),
                form.field("high", "To").required(),
                form.field("best", "Best guess"),
            ],
            Kind::YesNo => vec![form.field("probability", label).example("60%").required()],
        }
    }

    fn history(&self) -> Vec<(&ForecastView, &'static str)> {
        self.question.history().into_iter().rev().take(MOST_LINES).collect()
    }

    fn edit_form(&self) -> Form {
        let (question, row) = (self.question, &self.question.row);
        let text = |value: Option<String>| value.unwrap_or_default();
        let form = self
            .form
            .named("edit")
            .or("title", &row.title)
            .or("resolves", text(question.resolves.clone()))
            .or("tags", row.tags.join(", "));
        let form = form
            .or("resolve_by", text(row.resolve_by.map(|day| day.to_string())))
            .or("reference_class", text(question.reference_class.clone()));
        form.or("base_rate", text(row.base_rate.map(|rate| rate.to_string())))
    }
}

/// What [`QuestionPage::estimate_fields`] were given, as it would be typed on the command line.
fn estimate(form: &Form) -> Typed {
    // Among options, each number is out of a hundred, so a bare 1 is in no doubt.
    let percent =
        |text: String| if text.contains(['%', '/', ':', ' ']) { text } else { text + "%" };
    let chances: Vec<_> =
        (0..).map_while(|place| form.given(&format!("option-{place}"))).map(percent).collect();
    let best = form.given("best").map(|best| format!(" (best {best})")).unwrap_or_default();
    match form.given("low") {
        Some(low) => Typed::Text(format!("{low} to {}{best}", form.text("high"))),
        None if chances.is_empty() => form.value("probability"),
        None => Typed::Text(chances.join(" | ")),
    }
}
