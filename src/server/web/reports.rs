//! The review and the scores.

use askama::Template;
use axum::response::Response;

use super::{form::Form, visit::Visit};
use crate::{
    Result,
    ledger::Ledger,
    operations::{
        review::{self, ReviewRequest},
        score::{self, ScoreOptions, Source},
    },
    reports::Report,
    scoring::Selection,
    view::{Document, html::Blocks},
};

#[derive(Template)]
#[template(path = "web/review.html")]
struct ReviewPage<'a> {
    review: Document,
    ledger: &'a Ledger,
    names: Vec<&'a str>,
    form: &'a Form,
}

#[derive(Template)]
#[template(path = "web/scores.html")]
struct ScoresPage<'a> {
    /// It is `None` until something has been scored.
    scores: Option<Document>,
    compared: Option<Document>,
    backtest: Option<Document>,
    /// The forecasters, best first.
    names: Vec<&'a str>,
    selection: Selection,
    form: &'a Form,
}

pub fn review(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let ledger = context.read()?;
    let form = &visit.form;
    let request = ReviewRequest {
        who: Some(form.given("who").unwrap_or_else(|| context.who.clone())),
        quarter: form.given("quarter"),
        tag: form.given("tag"),
        ..ReviewRequest::default()
    };
    let review = review::review(&context, request)?.document();
    let mut names = ledger.forecasters();
    names.retain(|name| *name != context.who);
    names.insert(0, &context.who);
    visit.page("/review", "Review", ReviewPage { review, ledger: &ledger, names, form })
}

pub fn scores(mut visit: Visit) -> Result<Response> {
    let source = Source::Ledger(visit.context()?);
    let selection = visit.form.reply.keyword("use")?;
    let options = ScoreOptions { selection, panels: true, ..ScoreOptions::default() };
    let report = score::score(&source, &options)?;
    let mut compared = None;
    if let Some(a) = visit.form.given("a")
        && let Some(b) = visit.form.given("b")
    {
        compared = visit.form.answered(score::compare(&source, &a, &b, selection));
    }
    let page = ScoresPage {
        scores: report.has_scores().then(|| report.document()),
        compared: compared.map(|compared| compared.document()),
        backtest: score::backtest(&source).ok().map(|backtest| backtest.document()),
        names: report.forecasters.iter().map(|row| row.name.as_str()).collect(),
        selection: report.selection,
        form: &visit.form,
    };
    visit.page("/scores", "Scores", page)
}
