//! The list of questions.

use askama::Template;
use axum::response::Response;

use super::{form::Form, visit::Visit};
use crate::{
    Result,
    ledger::{Ledger, Status},
    operations::listing::{self, ListQuestions, QuestionList},
    screen::Reply,
    text::counted,
    view::{People, question_address as address},
};

const PAGE: u32 = 25;

#[derive(Template)]
#[template(path = "web/questions.html")]
struct Questions<'a> {
    list: QuestionList,
    ledger: &'a Ledger,
    form: &'a Form,
    people: People,
    page: u32,
    pages: u32,
}

pub fn show(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let form = &visit.form;
    let page = form.text("page").parse().unwrap_or(1u32).max(1);
    let request = ListQuestions {
        status: form.reply.keyword("status")?,
        tag: form.given("tag"),
        who: form.given("who"),
        text: form.given("text"),
        limit: Some(PAGE),
        offset: Some((page - 1).saturating_mul(PAGE)),
        is_browsing: true,
        ..ListQuestions::default()
    };
    let list = listing::list_questions(&context, request)?;
    let pages = (list.total as u32).div_ceil(PAGE);
    visit.page(
        "/questions",
        "Questions",
        Questions { list, ledger: &*context.read()?, form, people: visit.people(), page, pages },
    )
}

impl Questions<'_> {
    fn extent(&self) -> String {
        let count = counted(self.list.total, "question");
        if self.pages > 1 {
            format!("{count}, page {} of {}", self.page, self.pages)
        } else {
            count
        }
    }

    /// The address of the page so many on from this one, with the same filters.
    fn turned(&self, by: i32) -> String {
        let mut query = Reply::default();
        for filter in ["text", "status", "tag", "who"] {
            query = query.with_any(filter, self.form.given(filter));
        }
        query = query.with("page", self.page.saturating_add_signed(by).min(self.pages));
        format!("/questions?{}", serde_urlencoded::to_string(query.0).unwrap_or_default())
    }
}
