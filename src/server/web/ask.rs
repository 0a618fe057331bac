//! A new question, with the whole habit in one form.

use askama::Template;
use axum::response::Response;

use super::{Visit, address, form::Form};
use crate::{
    Result,
    operations::{
        questions::{self, AddQuestion, QuestionFields},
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
    let (form, mut fields) = (&visit.form, fields(&visit.form));
    match form.text("kind") {
        "choice" => {
            (fields.options, fields.base_rate, fields.reference_class) =
                (Some(form.text("options").split('|').map(String::from).collect()), None, None)
        }
        "number" => {
            (fields.unit, fields.level, fields.base_rate, fields.reference_class) =
                (Some(form.text("unit").to_owned()), form.typed("level"), None, None)
        }
        _ => {}
    }
    let has_trigger = form.given("text").or(form.given("trigger")).is_some();
    let request = AddQuestion {
        title: Some(form.text("title").to_owned()),
        id: None,
        fields,
        probability: form.typed("probability"),
        why: form.given("why"),
        word: form.given("word"),
        trigger: has_trigger.then(|| (form.value("trigger"), form.text("text").to_owned())),
    };
    match questions::add_question(&visit.context()?, request) {
        Ok(saved) => visit.done(&address(saved.id.as_deref().unwrap_or_default()), saved.into()),
        Err(error) => visit.again(error, show),
    }
}

/// The fields that asking and editing share.
pub fn fields(form: &Form) -> QuestionFields {
    QuestionFields {
        resolves: Some(form.text("resolves").to_owned()),
        resolve_by: Some(form.text("resolve_by").to_owned()),
        tags: Some(form.text("tags").split(',').map(String::from).collect()),
        base_rate: form.typed("base_rate"),
        reference_class: form.given("reference_class"),
        ..QuestionFields::default()
    }
}
