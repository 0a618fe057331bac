//! Carrying out the forms that act on one question.

use super::{
    form::Form,
    visit::{Visit, address},
};
use crate::{
    Result,
    operations::{
        Context, OneQuestion, QuestionFields, Saved, Typed, Withdraw, detail,
        forecasting::{self, AddForecast, AddTrigger, FireTrigger, UpdateForecast},
        questions::{self, EditQuestion},
        resolving::{self, ResolveQuestion},
    },
    server::{notices::Notice, problem},
};

/// What a form does: the first word of its name.
pub fn action(form: &Form) -> &str {
    form.name().split(' ').next().unwrap_or_default()
}

/// Carries out the form, and gives the question's address and what to say about it.
pub fn perform(visit: &Visit) -> Result<(String, Notice)> {
    let form = &visit.form;
    let context = Context { expected_version: form.given("version"), ..visit.context()? };
    let saved = run(&context, visit.id.clone(), form)?;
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
            let request = AddTrigger { id, probability: estimate(form), text: form.text("text") };
            forecasting::add_trigger(context, request)
        }
        "fire" => {
            let number = form.text("number").parse().ok();
            forecasting::fire_trigger(context, FireTrigger { id, number })
        }
        "retract" => forecasting::retract_forecast(context, Withdraw { id, why: None }),
        "resolve" => resolving::resolve_question(context, resolution(id, form)),
        "void" => resolving::void_question(context, Withdraw { id, why: form.given("why") }),
        "reopen" => resolving::reopen_question(context, OneQuestion { id }),
        "edit" => questions::edit_question(context, edit(id, form)),
        "reveal" => {
            let seen = detail::reveal_question(context, OneQuestion { id })?;
            Ok(Saved::about(&seen.row.id, "You can now see the others.".to_owned()))
        }
        _ => Err(problem::not_found()),
    }
}

fn forecast(id: String, form: &Form) -> AddForecast {
    AddForecast {
        id,
        probability: Some(estimate(form)),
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
    }
}

fn edit(id: String, form: &Form) -> EditQuestion {
    let fields = QuestionFields {
        resolves: form.given("resolves"),
        resolve_by: form.given("resolve_by"),
        tags: Some(tags(form)),
        base_rate: Some(form.value("base_rate")),
        reference_class: form.given("reference_class"),
        ..QuestionFields::default()
    };
    EditQuestion { id, title: Some(form.text("title")), new_id: None, fields }
}

pub fn tags(form: &Form) -> Vec<String> {
    form.text("tags").split(',').map(String::from).collect()
}

/// The estimate in whichever fields the question's kind was given.
fn estimate(form: &Form) -> Typed {
    let reply = &form.reply;
    if let Some(low) = reply.given("low") {
        return Typed::from_bounds(low, &form.text("high"), reply.given("best"));
    }
    let chances: Vec<_> =
        (0..).map_while(|place| reply.given(&format!("option-{place}"))).collect();
    if chances.is_empty() { form.value("probability") } else { Typed::from_percentages(&chances) }
}
