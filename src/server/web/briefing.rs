//! What the form for a new question is told while it is being filled in.

use askama::Template;
use axum::{
    http::StatusCode,
    response::{Html, IntoResponse, Response},
};

use super::{editing, form::Form, visit::Visit};
use crate::{
    Result,
    operations::{
        Context,
        briefing::{self, BriefingRequest},
    },
    reports::{self, Report},
    time,
    view::{Block, html::Blocks},
};

#[derive(Default, Template)]
#[template(path = "web/briefing.html")]
pub struct BriefingPanel {
    blocks: Vec<Block>,
    /// The chief sentence, which a phone shows beside the fields.
    gist: Option<String>,
    /// The rate that may serve as the base rate, and the cases that it counts.
    pub offer: Option<(String, String)>,
}

impl BriefingPanel {
    /// It is empty until the form has a title or a tag, and while the ledger has no outcome.
    pub fn new(form: &Form, context: &Context) -> Result<Self> {
        let has_outcomes = context.read()?.questions().iter().any(|own| own.outcome.is_some());
        if !has_outcomes || form.given("title").or(form.given("tags")).is_none() {
            return Ok(Self::default());
        }
        let request = BriefingRequest {
            question: form.text("title"),
            tags: Some(editing::tags(&form.text("tags"))),
            // A chance that is half typed is no fault yet.
            probability: form.typed("probability").filter(|typed| typed.probability().is_ok()),
            kind: form.text("kind").parse().ok(),
        };
        let Ok(briefing) = briefing::get_briefing(context, request) else {
            return Ok(Self::default());
        };
        let blocks = briefing.document().blocks;
        let gist = reports::briefing_findings(&briefing).into_iter().next();
        let offer = briefing.offered_base_rate();
        Ok(Self { blocks, gist, offer })
    }
}

pub fn fragment(visit: Visit) -> Result<Response> {
    Ok(Html(BriefingPanel::new(&visit.form, &visit.context()?)?.to_string()).into_response())
}

/// Says how a typed date would be read.
pub fn read_day(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let today = context.today(&*context.read()?);
    let text = visit.form.text("text");
    let read =
        if visit.form.text("day") == "near" { time::typed_near_days } else { time::typed_days };
    let Ok(days) = read(&text, today) else { return Ok(StatusCode::NO_CONTENT.into_response()) };
    let (first, last) = days.into_inner();
    let last_in_words = last.strftime("%a %-d %b %Y");
    let said = if first == last || visit.form.text("field") == "resolve_by" {
        last_in_words.to_string()
    } else {
        format!("{} to {}", first.strftime("%-d %b"), time::in_short(last))
    };
    Ok(said.into_response())
}
