//! The review of a ledger, and of the built-in example.

pub mod words;

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Context, InField,
    context::{forecaster_named, left_out, scored_late},
    listing,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{
        Ledger,
        review::{Review, Scope},
    },
    text::{listed, printable},
};

const EXAMPLE: &str = include_str!("../../../assets/demo.md");

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewRequest {
    /// Whose record (default: the only forecaster, else yours)
    #[arg(long)]
    pub who: Option<String>,
    /// Only this quarter, such as 2026-Q2
    #[arg(long)]
    pub quarter: Option<String>,
    /// Only questions due or resolved on or after this date
    #[arg(long, value_name = "DATE")]
    pub since: Option<String>,
    /// Only questions due or resolved on or before this date
    #[arg(long, value_name = "DATE")]
    pub until: Option<String>,
    /// Only questions with this tag
    #[arg(long)]
    pub tag: Option<String>,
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

pub fn review(context: &Context, request: ReviewRequest) -> Result<ReviewReport> {
    let ledger = context.read()?;
    let dates = [request.since.as_deref(), request.until.as_deref()];
    let scope = listing::scope(
        request.quarter.as_deref(),
        dates,
        request.tag.as_deref(),
        context.today(&ledger),
    )?;
    let scope = Scope { seed: request.seed.unwrap_or_default(), ..scope };
    let names = ledger.forecasters();
    let who = match (&request.who, names.as_slice()) {
        (Some(who), _) if *who != context.who => forecaster_named(who, &names).in_field("who")?,
        (None, [only]) => only,
        (None, [_, ..]) if !names.contains(&context.who.as_str()) => {
            let message = "a review is of one forecaster, and you have no forecast here".to_owned();
            return Err(Error::new(
                Code::UnknownForecaster,
                message,
                Remedy::new("Name one with {}:", [Change::Use(Control::Who)])
                    .and(format!("{}.", listed(&names))),
            )
            .in_field("who"));
        }
        _ => &context.who,
    };
    Ok(report(&ledger, who, &scope))
}

pub fn review_example() -> ReviewReport {
    report(&Ledger::parse(EXAMPLE), "human:sam", &Scope::default())
}

fn report(ledger: &Ledger, who: &str, scope: &Scope) -> ReviewReport {
    let quarter = scope.since.map(crate::ledger::Quarter::of);
    let days = match (scope.since, scope.until, quarter) {
        (Some(since), Some(until), Some(quarter)) if quarter.days() == (since..=until) => {
            quarter.to_string()
        }
        (Some(since), Some(until), _) => format!("{since} to {until}"),
        (Some(since), None, _) => format!("since {since}"),
        (None, Some(until), _) => format!("up to {until}"),
        (None, None, _) => "all time".to_owned(),
    };
    ReviewReport {
        period: days
            + &scope
                .tag
                .as_ref()
                .map(|tag| format!(", tagged {}", printable(tag)))
                .unwrap_or_default(),
        since: scope.since,
        until: scope.until,
        review: Review::of(ledger, who, scope),
        warnings: left_out(ledger).into_iter().chain(scored_late(ledger)).collect(),
    }
}
