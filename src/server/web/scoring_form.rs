//! What a form asks of the scorer, be it about the ledger or an upload.

use super::form::Form;
use crate::{
    Result,
    operations::{
        Period,
        score::{
            BASE_RATE, CompareRequest, NAMELESS, POOLED, RecalibrateRequest, ScoreOptions,
            ScoreReport,
        },
    },
};

pub fn period_of(form: &Form) -> Period {
    Period {
        quarter: form.given("quarter"),
        since: form.given("since"),
        until: form.given("until"),
        tag: form.given("tag"),
        strict: form.given("strict").is_some(),
    }
}

pub fn score_options(form: &Form) -> Result<ScoreOptions> {
    Ok(ScoreOptions {
        selection: form.reply.keyword("use")?,
        group_by: form.given("group_by"),
        cluster: form.given("cluster"),
        ordered: form.reply.has("ordered"),
        period: period_of(form),
        panels: true,
        ..ScoreOptions::default()
    })
}

/// Returns `None` unless the form names two forecasters.
pub fn compare_request(form: &Form) -> Result<Option<CompareRequest>> {
    let (Some(a), Some(b)) = (form.given("a"), form.given("b")) else { return Ok(None) };
    Ok(Some(CompareRequest {
        a,
        b,
        selection: form.reply.keyword("use")?,
        measure: form.reply.keyword("measure")?,
        cluster: form.given("cluster"),
        kind: form.reply.keyword("kind")?,
        period: period_of(form),
    }))
}

pub fn recalibrate_request(form: &Form) -> Result<RecalibrateRequest> {
    Ok(RecalibrateRequest {
        selection: form.reply.keyword("use")?,
        cluster: form.given("cluster"),
        period: period_of(form),
        ..RecalibrateRequest::default()
    })
}

/// Whoever can be compared: the forecasters, best first, and then what may stand for one.
pub fn rivals(report: &ScoreReport) -> Vec<&str> {
    let mut names = report.names();
    let has_several = names.len() > 1;
    let has_yes_no = report.overall.n() > 0;
    if names.is_empty() && has_yes_no {
        names.push(NAMELESS);
    }
    for (name, is_offered) in [(POOLED, has_several), (BASE_RATE, has_yes_no)] {
        if is_offered && !names.contains(&name) {
            names.push(name);
        }
    }
    names
}
