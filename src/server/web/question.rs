//! One question: its timeline, and everything that can be done to it.

use askama::Template;
use axum::response::Response;

use super::{
    actions,
    field::Field,
    form::Form,
    timelines::{self, MOST_LINES},
    visit::{Visit, address},
};
use crate::{
    Result,
    ledger::{Kind, Status},
    operations::{
        OneQuestion,
        detail::{self, QuestionDetail},
        responses::ForecastView,
    },
    text::counted,
    view::charts::Timeline,
};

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
    let question = detail::get_question(&context, OneQuestion { id: visit.id.clone() })?;
    let page = QuestionPage {
        timelines: timelines::draw(&question, &context)?,
        question: &question,
        form: &visit.form,
        who: &context.who,
    };
    visit.page("/questions", &question.row.title, page)
}

pub fn act(visit: Visit) -> Result<Response> {
    match actions::perform(&visit) {
        Ok((address, notice)) => visit.done(&address, notice),
        Err(error) => visit.again(error, show),
    }
}

impl QuestionPage<'_> {
    fn forecasters(&self) -> String {
        counted(self.question.row.forecasters, "forecaster")
    }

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
        match &self.question.row.kind {
            Kind::YesNo => vec![form.field("probability", label).example("60%").required()],
            Kind::Choice(options) => {
                let field = |(place, option)| {
                    form.field(&format!("option-{place}"), option).example("%").required()
                };
                options.iter().enumerate().map(field).collect()
            }
            Kind::Number { .. } => vec![
                form.field("low", "From").required(),
                form.field("high", "To").required(),
                form.field("best", "Best guess"),
            ],
        }
    }

    fn outcome_field(&self, form: &Form) -> Field {
        let field = form.field("outcome", "Outcome").required();
        let outcomes = self.question.row.kind.outcomes();
        if outcomes.is_empty() { field } else { field.menu("choose", outcomes) }
    }

    fn history(&self) -> Vec<(&ForecastView, &'static str)> {
        self.question.history().into_iter().rev().take(MOST_LINES).collect()
    }

    fn edit_form(&self) -> Form {
        let QuestionDetail { row, resolves, reference_class, .. } = self.question;
        self.form
            .named("edit")
            .or("title", &row.title)
            .or("resolves", resolves.as_deref().unwrap_or_default())
            .or("resolve_by", row.resolve_by.map(|day| day.to_string()).unwrap_or_default())
            .or("tags", row.tags.join(", "))
            .or("base_rate", row.base_rate.map(|rate| rate.to_string()).unwrap_or_default())
            .or("reference_class", reference_class.as_deref().unwrap_or_default())
    }
}
