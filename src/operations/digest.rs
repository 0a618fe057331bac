//! The week on one page: what is due, what has gone stale, what resolved and who disagrees.

use clap::Args;
use jiff::civil::Date;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Context, InField, disagreement::Disagreement, left_out, responses::QuestionRow,
    today::days_stale,
};
use crate::{
    Diagnostic, Result,
    ledger::{Ledger, Question, Status, event},
    time,
};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DigestRequest {
    /// List the questions that resolved on or after this date (default: a week ago)
    #[arg(long, value_name = "DATE")]
    pub since: Option<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Digest {
    #[schemars(with = "String")]
    pub since: Date,
    #[schemars(with = "String")]
    pub until: Date,
    /// The open questions whose day has come, the most overdue first.
    pub due: Vec<QuestionRow>,
    /// The other open questions whose forecast is over three weeks old: yours, or the latest if you have none.
    pub stale: Vec<StaleQuestion>,
    /// The surprises come first.
    pub resolved: Vec<ResolvedQuestion>,
    /// The open questions whose latest forecasts are over 30 points apart, or whose ranges do not overlap.
    pub disagreements: Vec<DisputedQuestion>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct StaleQuestion {
    #[serde(flatten)]
    pub row: QuestionRow,
    /// The age of that forecast.
    pub days: i64,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ResolvedQuestion {
    #[serde(flatten)]
    pub row: QuestionRow,
    /// Whether the pool gave the answer less than an even share, or left it outside its range.
    pub surprise: bool,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct DisputedQuestion {
    #[serde(flatten)]
    pub row: QuestionRow,
    /// The gap between the highest and lowest chance. It is null for ranges.
    pub spread: Option<f64>,
    #[serde(skip)]
    pub sentence: String,
}

pub fn get_digest(context: &Context, request: DigestRequest) -> Result<Digest> {
    let ledger = context.read()?;
    let today = context.today(&ledger);
    let since = request.since.as_deref().unwrap_or("-1w");
    let mut digest = Digest {
        since: *time::typed_past_days(since, today).in_field("since")?.start(),
        until: today,
        due: Vec::new(),
        stale: Vec::new(),
        resolved: Vec::new(),
        disagreements: Vec::new(),
        warnings: left_out(&ledger).into_iter().collect(),
    };
    for question in ledger.by_urgency() {
        match question.status {
            Status::Open => digest.add_open(question, context, &ledger),
            Status::Resolved => digest.add_resolved(question, context, &ledger),
            Status::Void => {}
        }
    }
    digest.resolved.sort_by_key(|question| !question.surprise);
    Ok(digest)
}

impl Digest {
    pub fn is_empty(&self) -> bool {
        self.ids().next().is_none()
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        let stale = self.stale.iter().map(|own| &own.row);
        let resolved = self.resolved.iter().map(|own| &own.row);
        let disputed = self.disagreements.iter().map(|own| &own.row);
        self.due.iter().chain(stale).chain(resolved).chain(disputed).map(|row| row.id.as_str())
    }

    fn add_open(&mut self, whole: &Question, context: &Context, ledger: &Ledger) {
        let row = || QuestionRow::new(context, ledger, whole);
        let question = context.view(whole);
        let latest = question.latest_by(&context.who).or(question.forecasts().next_back());
        if question.resolve_by.is_some_and(|day| day <= self.until) {
            self.due.push(row());
        } else if let Some(days) = latest.and_then(|line| days_stale(line, context)) {
            self.stale.push(StaleQuestion { row: row(), days });
        }
        let disagreement = Disagreement::on(&question);
        if let Some(sentence) = disagreement.sentence() {
            self.disagreements.push(DisputedQuestion {
                row: row(),
                spread: disagreement.spread,
                sentence,
            });
        }
    }

    fn add_resolved(&mut self, question: &Question, context: &Context, ledger: &Ledger) {
        let zone = &ledger.rules().timezone;
        let recorded = event::recorded_late(&question.notes, zone);
        let known = question.resolved.max(recorded).map(|time| zone.to_datetime(time).date());
        if question.outcome.is_none() || known.or(question.falls_on(zone)) < Some(self.since) {
            return;
        }
        let pool = question.pooled(ledger.rules().pool());
        let marking = pool.and_then(|pool| question.marking(&pool));
        self.resolved.push(ResolvedQuestion {
            row: QuestionRow::new(context, ledger, question),
            surprise: marking.is_some_and(|marking| marking.is_surprise),
        });
    }
}
