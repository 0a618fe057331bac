//! The list of questions.

use askama::Template;
use axum::response::Response;

use super::{Visit, address, form::Form};
use crate::{
    Result,
    ledger::{Ledger, Status},
    operations::listing::{self, ListQuestions, QuestionList},
    text::counted,
};

const PAGE: u32 = 25;

#[derive(Template)]
#[template(path = "web/questions.html")]
struct Questions<'a> {
    list: QuestionList,
    ledger: &'a Ledger,
    form: &'a Form,
    page: u32,
    pages: u32,
}

pub fn show(visit: Visit) -> Result<Response> {
    let (context, form) = (visit.context()?, &visit.form);
    let page = form.text("page").parse().unwrap_or(1u32).max(1);
    let (status, offset) = (form.choice("status")?, Some((page - 1).saturating_mul(PAGE)));
    let request = ListQuestions {
        status,
        tag: form.given("tag"),
        who: form.given("who"),
        text: form.given("text"),
        limit: Some(PAGE),
        offset,
        ..ListQuestions::default()
    };
    let list = listing::list_questions(&context, request)?;
    let pages = (list.total as u32).div_ceil(PAGE);
    visit.page(
        "/questions",
        "Questions",
        Questions { list, ledger: &*context.read()?, form, page, pages },
    )
}

impl Questions<'_> {
    /// The address of the page so many on from this one, with the same filters.
    fn turned(&self, by: i32) -> String {
        let filters = ["text", "status", "tag", "who"]
            .into_iter()
            .filter_map(|name| Some((name, self.form.given(name)?)));
        let query: Vec<_> = filters
            .chain([("page", self.page.saturating_add_signed(by).min(self.pages).to_string())])
            .collect();
        format!("/questions?{}", serde_urlencoded::to_string(query).unwrap_or_default())
    }
}
