//! One question: its timeline, and everything that can be done to it.

use askama::Template;
use axum::response::Response;
use jiff::Timestamp;

use super::{
    actions,
    editing::{self, Prefilled},
    field::Field,
    form::Form,
    timelines::{self, MOST_LINES},
    visit::{Visit, address},
};
use crate::{
    Result,
    ledger::{Kind, Status, doubt::GRACE},
    operations::{
        OneQuestion,
        detail::{self, HistoryLine, QuestionDetail},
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
    may_manage: bool,
    now: Timestamp,
}

pub fn show(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let question = detail::get_question(&context, OneQuestion { id: visit.id.clone() })?;
    let page = QuestionPage {
        timelines: timelines::draw(&question, &context)?,
        question: &question,
        form: &visit.form,
        who: &context.who,
        may_manage: visit.may_manage(),
        now: context.store.clock.now(),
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

    fn history(&self) -> Vec<HistoryLine<'_>> {
        self.question.history().into_iter().rev().take(MOST_LINES).collect()
    }

    fn may_retract(&self, own: &HistoryLine<'_>) -> bool {
        self.is_open() && own.line.statement.who == self.who && !own.is_retracted()
    }

    /// Whether retracting the line would leave a mark, so that the page should ask first.
    fn is_old(&self, own: &HistoryLine<'_>) -> bool {
        self.now.duration_since(own.line.statement.time) > GRACE
    }

    fn edit_form(&self) -> Prefilled {
        editing::edit_form(self.form, self.question)
    }

    fn correction_form(&self) -> Prefilled {
        editing::correction_form(self.form, self.question)
    }

    fn option_fields(&self, form: &Form) -> Vec<Field> {
        let field = |place| form.field(&format!("option-{place}"), format!("Option {}", place + 1));
        (0..self.question.row.options.len()).map(|place| field(place).required()).collect()
    }
}
