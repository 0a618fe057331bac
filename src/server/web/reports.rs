//! The review and the scores.

use askama::Template;
use axum::response::Response;

use super::{Visit, form::Form};
use crate::{
    Result,
    ledger::Ledger,
    operations::{
        review::{self, ReviewReport, ReviewRequest},
        score::{self, Backtest, Compared, ScoreOptions, ScoreReport, Source, reading},
    },
    reports::{ListingTable, ReviewSections, ScoreSections},
    scoring::Selection,
};

#[derive(Template)]
#[template(path = "web/review.html")]
struct ReviewPage<'a> {
    report: ReviewReport,
    ledger: &'a Ledger,
    names: Vec<&'a str>,
    form: Form,
}

#[derive(Template)]
#[template(path = "web/scores.html")]
struct ScoresPage<'a> {
    report: &'a ScoreReport,
    compared: Option<Compared>,
    backtest: Option<Backtest>,
    form: &'a Form,
}

pub fn review(visit: Visit) -> Result<Response> {
    let (context, form) = (visit.context()?, &visit.form);
    let (ledger, who) = (context.read()?, form.given("who").unwrap_or_else(|| context.who.clone()));
    let request = ReviewRequest {
        who: Some(who),
        quarter: form.given("quarter"),
        tag: form.given("tag"),
        ..ReviewRequest::default()
    };
    let names = std::iter::once(context.who.as_str())
        .chain(ledger.forecasters().into_iter().filter(|name| *name != context.who))
        .collect();
    visit.page(
        "/review",
        "Review",
        ReviewPage {
            report: review::review(&context, request)?,
            ledger: &ledger,
            names,
            form: form.clone(),
        },
    )
}

pub fn scores(mut visit: Visit) -> Result<Response> {
    let (source, selection) = (Source::Ledger(visit.context()?), visit.form.choice("use")?);
    let report = score::score(
        &source,
        &ScoreOptions { selection, panels: true, ..ScoreOptions::default() },
    )?;
    let pair = visit.form.given("a").zip(visit.form.given("b"));
    let compared = pair.and_then(|(a, b)| {
        score::compare(&source, &a, &b, selection).map_err(|error| visit.form.refuse(error)).ok()
    });
    visit.page(
        "/scores",
        "Scores",
        ScoresPage {
            report: &report,
            compared,
            backtest: score::backtest(&source).ok(),
            form: &visit.form,
        },
    )
}

impl ScoresPage<'_> {
    fn names(&self) -> Vec<&str> {
        self.report.forecasters.iter().map(|entry| entry.name.as_str()).collect()
    }
}
