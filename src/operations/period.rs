//! Which of a ledger's forecasts a request is about: a span of days, a tag, and how strictly.

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Deserialize;

use super::InField;
use crate::{
    Code, Error, Result,
    ledger::{Quarter, review::Scope},
    text::printable,
    time,
};

#[derive(clap::Args, Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct Period {
    /// Only this quarter, such as 2026-Q2, Q2 or "last quarter"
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
    /// Leave out a ledger's lines that have a doubt, and count those that were retracted late
    #[arg(long)]
    #[serde(default)]
    pub strict: bool,
}

impl Period {
    pub fn scope(&self, today: Date) -> Result<Scope> {
        Ok(Scope { tag: self.tag.clone(), strict: self.strict, ..self.days(today)? })
    }

    fn days(&self, today: Date) -> Result<Scope> {
        let Some(quarter) = &self.quarter else {
            return between(self.since.as_deref(), self.until.as_deref(), today, true);
        };
        if self.since.is_some() || self.until.is_some() {
            let message = "a quarter cannot be combined with dates";
            let error = Error::new(Code::BadValue, message, "Give one or the other.");
            return Err(error.in_field("quarter"));
        }
        from_quarter(quarter, today)
    }
}

/// A quarter without a year is the latest that has begun.
fn from_quarter(text: &str, today: Date) -> Result<Scope> {
    let typed = time::typed_past_days(text, today).ok();
    let days = match typed.filter(|days| Quarter::of(*days.start()).days() == *days) {
        Some(days) => days,
        None => text.parse::<Quarter>().in_field("quarter")?.days(),
    };
    Ok(Scope { since: Some(*days.start()), until: Some(*days.end()), ..Scope::default() })
}

/// For questions that may still be open.
pub fn from_dates(since: Option<&str>, until: Option<&str>, today: Date) -> Result<Scope> {
    between(since, until, today, since.is_some())
}

/// If it `looks_back`, an end without a year is the one just gone, unless that is before the start.
fn between(
    since: Option<&str>,
    until: Option<&str>,
    today: Date,
    looks_back: bool,
) -> Result<Scope> {
    let mut scope = Scope::default();
    if let Some(since) = since {
        scope.since = Some(*time::typed_past_days(since, today).in_field("since")?.start());
    }
    if let Some(until) = until {
        let coming = *time::typed_days(until, today).in_field("until")?.end();
        let gone = *time::typed_past_days(until, today).in_field("until")?.end();
        // The two readings of a weekday are only a week apart, and it stays the coming one.
        let lacks_year = time::day_number(coming) - time::day_number(gone) > 7.0;
        let is_gone = looks_back && lacks_year && scope.since <= Some(gone);
        scope.until = Some(if is_gone { gone } else { coming });
    }
    if let (Some(since), Some(until)) = (scope.since, scope.until)
        && since > until
    {
        let message = format!("the period from {since} to {until} ends before it starts");
        return Err(Error::new(Code::BadDate, message, "Swap the dates.").in_field("until"));
    }
    Ok(scope)
}

/// The days and the tag of a scope, in words.
pub fn described(scope: &Scope) -> String {
    let days = match (scope.since, scope.until) {
        (Some(since), Some(until)) if Quarter::of(since).days() == (since..=until) => {
            Quarter::of(since).to_string()
        }
        (Some(since), Some(until)) => format!("{since} to {until}"),
        (Some(since), None) => format!("since {since}"),
        (None, Some(until)) => format!("up to {until}"),
        (None, None) => "all time".to_owned(),
    };
    let mut parts = vec![days];
    parts.extend(scope.tag.as_ref().map(|tag| format!("tagged {}", printable(tag))));
    if scope.strict {
        parts.push("scored strictly".to_owned());
    }
    parts.join(", ")
}
