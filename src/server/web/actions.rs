//! Carrying out the forms that act on one question.

use super::{editing, estimate, field::Field, form::Form, visit::Visit};
use crate::{
    Result,
    ledger::{KindName, Question},
    operations::{
        Context, OneQuestion, Saved, Withdraw, detail,
        forecasting::{self, AddForecast, AddTrigger, FireTrigger, UpdateForecast},
        mending::{self, Retract},
        questions,
        resolving::{self, ResolveQuestion},
        responses::QuestionRow,
    },
    server::{notices::Notice, problem},
    view::question_address as address,
};

/// What a form does: the first word of its name.
pub fn action(form: &Form) -> &str {
    form.name().split(' ').next().unwrap_or_default()
}

/// A criterion or a source that names the reader as the judge.
pub fn own_word(visit: &Visit) -> Result<String> {
    let who = visit.context()?.who;
    Ok(format!("{} by {}.", Question::SELF_JUDGED, visit.people().name(&who)))
}

/// The field for an outcome that is typed: a number or a date.
pub fn typed_outcome(form: &Form, question: &QuestionRow) -> Field {
    let field = form.field("outcome", "Outcome").required();
    if question.kind.name() == KindName::Date {
        return field.example("today or 5 Jan").past_day();
    }
    field.example(question.kind.unit().unwrap_or_default())
}

/// Asks when the answer was known. It offers the due date if a forecast came after that.
pub fn known_since(form: &Form, question: &QuestionRow) -> Field {
    let Some(due) = question.resolve_by.filter(|_| question.needs_time) else {
        return form.field("at", "Known since (optional)").example("yesterday");
    };
    let form = if form.given("at").is_some() { form.clone() } else { form.clone().set("at", due) };
    let hint =
        "A forecast came after the due date. It is scored only if the answer came later still.";
    form.field("at", "Known since").hint(hint).required()
}

/// Carries out the form, and gives the question's address and what to say about it.
pub fn perform(visit: &Visit) -> Result<(String, Notice)> {
    let form = &visit.form;
    let context = Context { expected_version: form.given("version"), ..visit.context()? };
    let saved = run(&context, visit.id.clone(), form)?;
    if action(form) == "delete" {
        return Ok(("/questions".to_owned(), saved.into()));
    }
    let address = address(saved.id.as_deref().unwrap_or_default());
    let mut notice = Notice::from(saved);
    if matches!(action(form), "resolve" | "void") {
        notice.undo = Some(address.clone());
    }
    Ok((address, notice))
}

fn run(context: &Context, id: String, form: &Form) -> Result<Saved> {
    match action(form) {
        "forecast" => forecasting::add_forecast(context, forecast(id, form)),
        "update" => {
            let likelihood_ratios = vec![form.value("likelihood_ratios")];
            let request =
                UpdateForecast { id, likelihood_ratios, why: form.text("why"), data_at: None };
            forecasting::update_forecast(context, request)
        }
        "trigger" => {
            let request =
                AddTrigger { id, probability: estimate::sent(form), text: form.text("text") };
            forecasting::add_trigger(context, request)
        }
        "fire" => {
            let number = form.text("number").parse().ok();
            forecasting::fire_trigger(context, FireTrigger { id, number })
        }
        "retract" => {
            let request = Retract {
                id,
                line: number(form, "line")?,
                trigger: number(form, "trigger")?,
                why: None,
            };
            mending::retract_forecast(context, request)
        }
        "delete" => mending::delete_question(context, OneQuestion { id }),
        "resolve" => resolving::resolve_question(context, resolution(id, form)),
        "correct" => {
            let changed = |name| editing::changed(form, name);
            let request = ResolveQuestion {
                correct: true,
                source: changed("source"),
                at: changed("at"),
                ..resolution(id, form)
            };
            resolving::resolve_question(context, request)
        }
        "undo" => resolving::undo_closing(context, OneQuestion { id }),
        "void" => resolving::void_question(context, Withdraw { id, why: form.given("why") }),
        "reopen" => resolving::reopen_question(context, OneQuestion { id }),
        "edit" => match editing::request(&id, form) {
            Some(request) => questions::edit_question(context, request),
            None => Ok(Saved::about(&id, "Nothing was changed.".to_owned())),
        },
        "reveal" => {
            let seen = detail::reveal_question(context, OneQuestion { id })?;
            let summary = "You can now see the others.".to_owned();
            Ok(Saved { warnings: seen.warnings, ..Saved::about(&seen.row.id, summary) })
        }
        _ => Err(problem::not_found()),
    }
}

fn forecast(id: String, form: &Form) -> AddForecast {
    AddForecast {
        id,
        probability: Some(estimate::sent(form)),
        why: Some(form.text("why")),
        word: form.given("word"),
        ..AddForecast::default()
    }
}

fn resolution(id: String, form: &Form) -> ResolveQuestion {
    ResolveQuestion {
        id: Some(id),
        outcome: Some(form.value("outcome")),
        source: Some(form.text("source")),
        early: form.given("early").is_some(),
        at: form.given("at"),
        correct: false,
        asks_when: true,
    }
}

/// A number that cannot be read must not be taken for none, which means the latest line.
fn number(form: &Form, name: &str) -> Result<Option<u32>> {
    form.given(name).map(|text| text.parse().map_err(|_| problem::not_found())).transpose()
}
