//! The review, the scores, the digest and the audit.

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
        digest::{self, DigestRequest},
        review::{self, ReviewRequest},
        score::{self, BacktestRequest, Source},
    },
    reports::{Report, score_overview},
    scoring::Selection,
    server::controls::explanation,
    view::{Document, People, html::Blocks},
};

#[derive(Template)]
#[template(path = "web/review.html")]
struct ReviewPage<'a> {
    review: Document,
    people: People,
    ledger: &'a Ledger,
    names: Vec<&'a str>,
    form: &'a Form,
}

#[derive(Template)]
#[template(path = "web/scores.html")]
struct ScoresPage<'a> {
    /// It is `None` until something has been scored, unless that is for want of a wider period.
    scores: Option<Document>,
    people: People,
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
    people: People,
    warnings: Vec<String>,
    form: &'a Form,
}

#[derive(Template)]
#[template(path = "web/digest.html")]
struct DigestPage<'a> {
    digest: Option<Document>,
    form: &'a Form,
}

pub fn digest(mut visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    context.read()?;
    let request = DigestRequest { since: visit.form.given("since") };
    let digest = visit.form.answered(digest::get_digest(&context, request));
    let page = DigestPage { digest: digest.map(|digest| digest.document()), form: &visit.form };
    visit.page("/", "The past week", page)
}

pub fn audit(mut visit: Visit) -> Result<Response> {
    let context = visit.context()?;
    let request = AuditRequest {
        since: visit.form.given("since"),
        strict: visit.form.given("strict").is_some(),
    };
    let report = visit.form.answered(audit::audit(&context, &request, |_, _| {}));
    let ledger = context.read()?;
    // A finding may be about someone whose lines are all gone.
    let findings = report.iter().flat_map(|report| &report.findings);
    let names = findings.filter_map(|finding| finding.forecaster.as_deref());
    let page = AuditPage {
        people: People::new(names.chain(ledger.forecasters())),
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
    visit.page(
        "/review",
        "Review",
        ReviewPage { review, people: visit.people(), ledger: &ledger, names, form },
    )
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
    let backtest = BacktestRequest {
        selection: None,
        cluster: options.cluster.clone(),
        period: options.period.clone(),
    };
    // Either may have too little to work on, and the page then does without it.
    let backtest = score::backtest(&source, &backtest).ok();
    let recalibrated = score::recalibrate(&source, &recalibrate_request(&visit.form)?).ok();
    let page = ScoresPage {
        scores: (report.has_scores() || report.period.is_some()).then(|| score_overview(&report)),
        people: visit.people(),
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
