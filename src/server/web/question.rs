//! One question: its timeline, and everything that can be done to it.

use askama::Template;
use axum::response::Response;
use jiff::Timestamp;

use super::{
    actions,
    editing::{self, Prefilled},
    estimate,
    field::Field,
    form::Form,
    timelines::{self, MOST_LINES},
    visit::Visit,
};
use crate::{
    Result,
    ledger::{Kind, KindName, Status, doubt::GRACE, event::DatedNote},
    operations::{
        OneQuestion,
        detail::{self, HistoryLine, QuestionDetail},
    },
    text::{capitalised, counted},
    view::{People, charts::Timeline, question_address as address},
};

#[derive(Template)]
#[template(path = "web/question.html")]
struct QuestionPage<'a> {
    question: &'a QuestionDetail,
    timelines: Vec<(String, Timeline)>,
    form: &'a Form,
    who: &'a str,
    people: People,
    /// The source that is offered.
    own_word: String,
    may_manage: bool,
    now: Timestamp,
}

pub fn show(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let question = detail::get_question(&context, OneQuestion { id: visit.id.clone() })?;
    let people = visit.people();
    let page = QuestionPage {
        timelines: timelines::draw(&question, &context, &people)?,
        people,
        own_word: actions::own_word(&visit)?,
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

    fn name<'n>(&self, who: &'n str) -> &'n str {
        if who == self.who { "You" } else { self.people.name(who) }
    }

    /// A note's text, and after it who left it and when.
    fn note(&self, note: &str) -> String {
        match DatedNote::split(note) {
            Some(DatedNote { time, who, text }) => {
                format!("{} ({}, {time})", self.people.in_text(text), self.people.name(who))
            }
            None => self.people.in_text(note),
        }
    }

    /// The outcome, with its unit.
    fn answer(&self) -> Option<String> {
        let answer = capitalised(self.question.row.answer.as_ref()?);
        Some(format!("{answer} {}", self.question.unit.as_deref().unwrap_or_default()))
    }

    fn is_due(&self) -> bool {
        self.question.row.due_in_days.is_some_and(|days| days <= 0)
    }

    /// Whether resolving it needs a tick to say that the answer is already certain.
    fn is_early(&self) -> bool {
        let is_date = self.question.row.kind.name() == KindName::Date;
        self.question.row.due_in_days > Some(0) && (!is_date || self.refused("resolve"))
    }

    fn outcome_field(&self, form: &Form) -> Field {
        let outcomes = self.question.row.kind.outcomes();
        if outcomes.is_empty() {
            return actions::typed_outcome(form, &self.question.row);
        }
        form.field("outcome", "Outcome").required().menu("choose", outcomes)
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
