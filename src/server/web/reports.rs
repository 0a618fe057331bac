//! The review, the scores and the audit.

use askama::Template;
use axum::response::Response;

use super::{
    form::Form,
    scoring_form::{compare_request, period_of, recalibrate_request, rivals, score_options},
    visit::Visit,
};
use crate::{
    Result,
    ledger::Ledger,
    operations::{
        audit::{self, AuditRequest},
        review::{self, ReviewRequest},
        score::{self, BacktestRequest, Source},
    },
    reports::Report,
    scoring::Selection,
    server::controls::explanation,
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
    /// It is `None` until something has been scored, unless that is for want of a wider period.
    scores: Option<Document>,
    compared: Option<Document>,
    backtest: Option<Document>,
    recalibrated: Option<Document>,
    ledger: &'a Ledger,
    /// The forecasters, best first.
    names: Vec<&'a str>,
    selection: Selection,
    may_import: bool,
    form: &'a Form,
}

#[derive(Template)]
#[template(path = "web/audit.html")]
struct AuditPage<'a> {
    audit: Option<Document>,
    warnings: Vec<String>,
    form: &'a Form,
}

pub fn audit(mut visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let request = AuditRequest {
        since: visit.form.given("since"),
        strict: visit.form.given("strict").is_some(),
    };
    let report = visit.form.answered(audit::audit(&context, &request, |_, _| {}));
    let page = AuditPage {
        audit: report.as_ref().map(Report::document),
        warnings: report.iter().flat_map(|report| &report.warnings).map(explanation).collect(),
        form: &visit.form,
    };
    visit.page("/scores", "Audit", page)
}

pub fn review(visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let ledger = context.read()?;
    let form = &visit.form;
    let request = ReviewRequest {
        who: Some(form.given("who").unwrap_or_else(|| context.who.clone())),
        period: period_of(form),
        ..ReviewRequest::default()
    };
    let review = review::review(&context, request)?.document();
    let mut names = ledger.forecasters();
    names.retain(|name| *name != context.who);
    names.insert(0, &context.who);
    visit.page("/review", "Review", ReviewPage { review, ledger: &ledger, names, form })
}

pub fn scores(mut visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let ledger = context.read()?;
    let source = Source::Ledger(context);
    let options = score_options(&visit.form)?;
    let report = score::score(&source, &options)?;
    let mut compared = None;
    if let Some(request) = compare_request(&visit.form)? {
        compared = visit.form.answered(score::compare(&source, &request));
    }
    let backtest =
        BacktestRequest { cluster: options.cluster.clone(), period: options.period.clone() };
    // Either may have too little to work on, and the page then does without it.
    let backtest = score::backtest(&source, &backtest).ok();
    let recalibrated = score::recalibrate(&source, &recalibrate_request(&visit.form)?).ok();
    let page = ScoresPage {
        scores: (report.has_scores() || report.period.is_some()).then(|| report.document()),
        compared: compared.map(|compared| compared.document()),
        backtest: backtest.map(|backtest| backtest.document()),
        recalibrated: recalibrated.map(|recalibrated| recalibrated.document()),
        ledger: &ledger,
        names: rivals(&report),
        selection: report.selection,
        may_import: visit.may_manage(),
        form: &visit.form,
    };
    visit.page("/scores", "Scores", page)
}
