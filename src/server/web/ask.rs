//! A new question, with the whole habit in one form.

use askama::Template;
use axum::response::Response;

use super::{
    editing,
    form::Form,
    visit::{Visit, address},
};
use crate::{
    Result,
    ledger::KindName,
    operations::{
        QuestionFields,
        questions::{self, AddQuestion},
        today::{self, Memory},
    },
};

#[derive(Template)]
#[template(path = "web/ask.html")]
struct Ask<'a> {
    form: &'a Form,
    tags: Vec<Memory>,
    words: Vec<Memory>,
}

pub fn show(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    context.check_may("ask a question")?;
    visit.page(
        "/new",
        "New question",
        Ask {
            form: &visit.form,
            tags: today::tag_rates(&context)?,
            words: today::word_meanings(&context)?,
        },
    )
}

pub fn act(visit: Visit) -> Result<Response> {
    let form = &visit.form;
    let has_trigger = form.given("text").or(form.given("trigger")).is_some();
    let request = AddQuestion {
        title: Some(form.text("title")),
        id: None,
        fields: fields(form),
        probability: form.typed("probability"),
        why: form.given("why"),
        word: form.given("word"),
        trigger: has_trigger.then(|| (form.value("trigger"), form.text("text"))),
    };
    match questions::add_question(&visit.context()?, request) {
        Ok(saved) => visit.done(&address(saved.id.as_deref().unwrap_or_default()), saved.into()),
        Err(error) => visit.again(error, show),
    }
}

/// The form holds the fields of every kind, and only those of the chosen one count.
fn fields(form: &Form) -> QuestionFields {
    let mut fields = QuestionFields {
        resolves: Some(form.text("resolves")),
        resolve_by: Some(form.text("resolve_by")),
        tags: Some(editing::tags(&form.text("tags"))),
        ..QuestionFields::default()
    };
    match form.text("kind").parse().unwrap_or(KindName::YesNo) {
        KindName::YesNo => {
            fields.base_rate = form.typed("base_rate");
            fields.reference_class = form.given("reference_class");
        }
        KindName::Choice => {
            fields.options = Some(form.text("options").split('|').map(String::from).collect())
        }
        KindName::Number => {
            fields.unit = Some(form.text("unit"));
            fields.level = form.typed("level");
        }
    }
    fields
}
