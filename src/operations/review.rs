//! The review of a ledger, and of the built-in example.

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Context, InField, left_out, period, warnings::scored_with_doubts};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{
        Ledger,
        names::forecaster_named,
        review::{Review, Scope},
    },
    operations::Period,
    text::listed,
};

const EXAMPLE: &str = include_str!("../../assets/demo.md");

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewRequest {
    /// Whose record (default: the only forecaster, else yours)
    #[arg(long)]
    pub who: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub period: Period,
    /// Seeds the chart's band
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ReviewReport {
    /// The period and tag covered, in words.
    pub period: String,
    #[schemars(with = "Option<String>")]
    pub since: Option<Date>,
    #[schemars(with = "Option<String>")]
    pub until: Option<Date>,
    #[serde(flatten)]
    pub review: Review,
    pub warnings: Vec<Diagnostic>,
}

/// The review of the built-in example.
#[derive(Serialize)]
pub struct ExampleReview(pub ReviewReport);

pub fn review(context: &Context, request: ReviewRequest) -> Result<ReviewReport> {
    let ledger = context.read()?;
    let scope = request.period.scope(context.today(&ledger))?;
    let scope = Scope { seed: request.seed.unwrap_or_default(), ..scope };
    let who = whose_record(request.who.as_deref(), &context.who, &ledger).in_field("who")?;
    Ok(report(&ledger, who, &scope))
}

/// The one who was asked for, else the only forecaster, else the caller.
fn whose_record<'a>(
    asked_for: Option<&str>,
    caller: &'a str,
    ledger: &'a Ledger,
) -> Result<&'a str> {
    let names = ledger.forecasters();
    if let Some(who) = asked_for {
        return if who == caller { Ok(caller) } else { forecaster_named(who, &names) };
    }
    if let [only] = names[..] {
        return Ok(only);
    }
    if names.is_empty() || names.contains(&caller) {
        return Ok(caller);
    }
    let message = "a review is of one forecaster, and you have no forecast here";
    let remedy = Remedy::new("Name one with {}:", [Change::Use(Control::Who)]);
    Err(Error::new(Code::UnknownForecaster, message, remedy.and(format!("{}.", listed(&names)))))
}

pub fn review_example() -> ExampleReview {
    ExampleReview(report(&Ledger::parse(EXAMPLE), "human:sam", &Scope::default()))
}

fn report(ledger: &Ledger, who: &str, scope: &Scope) -> ReviewReport {
    let zone = &ledger.rules().timezone;
    let mut warnings = Vec::from_iter(left_out(ledger));
    if !scope.strict {
        let covered = ledger.questions().iter().filter(|question| scope.covers(question, zone));
        warnings.extend(scored_with_doubts(covered, zone));
    }
    ReviewReport {
        period: period::described(scope),
        since: scope.since,
        until: scope.until,
        review: Review::of(ledger, who, scope),
        warnings,
    }
}
