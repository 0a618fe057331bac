//! How each way of pooling would have done, and each forecaster's record for weighting.

use std::cmp::Ordering;

use serde::Serialize;

use super::{Source, cautions::with_length, matched::Matched};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Ledger, Question,
        record::{self, Record},
    },
    probability::Interval,
    scoring::{
        Comparison, Selection,
        backtest::{MethodResult, Panel, SMALLEST_PANEL, TrackRecord},
    },
};

#[derive(Debug, Serialize)]
pub struct Backtest {
    /// How many questions had three or more forecasters.
    pub questions: usize,
    /// The Brier score of the average member.
    pub average_member: Option<f64>,
    pub methods: Vec<Method>,
    pub verdict: String,
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Method {
    pub method: &'static str,
    pub brier: Option<f64>,
    pub brier_interval: Option<Interval>,
    pub against_member: Difference,
    pub against_log_odds: Difference,
}

/// A method's Brier score minus another's, with its 95% t interval.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub difference: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

pub fn backtest(source: &Source) -> Result<Backtest> {
    let matched = Matched::read(source, Some(Selection::Final), true)?;
    let panel = Panel::from_tracks(&matched.tracks);
    let results =
        panel.backtest(matched.timings.as_deref(), |method| matched.rules.pool_by(method));
    let questions = results[0].against_member.n;
    if questions == 0 {
        let message = format!("no resolved question has {SMALLEST_PANEL} or more forecasters");
        return Err(Error::new(
            Code::NoForecast,
            message,
            "There is nothing to pool until one does.",
        ));
    }
    Ok(Backtest {
        questions,
        average_member: results[0].against_member.brier_b,
        methods: results.iter().map(Method::new).collect(),
        verdict: with_length(verdict(&results), questions),
        provenance: matched.provenance,
        warnings: matched.warnings,
    })
}

fn verdict(results: &[MethodResult]) -> String {
    let mut winners = Vec::new();
    for result in results {
        if result.against_log_odds.winner() == Ordering::Less {
            winners.push(method_name(result));
        }
    }
    if winners.is_empty() {
        return "No method beat log-odds by more than luck.".to_owned();
    }
    format!(
        "Better than log-odds by more than luck: {}. With five tries, one may do that by chance.",
        winners.join(", ")
    )
}

fn method_name(result: &MethodResult) -> &'static str {
    result.method.map_or("weighted", |method| method.as_str())
}

impl Method {
    fn new(result: &MethodResult) -> Self {
        Self {
            method: method_name(result),
            brier: result.against_member.brier_a,
            brier_interval: result.interval,
            against_member: Difference::new(&result.against_member),
            against_log_odds: Difference::new(&result.against_log_odds),
        }
    }
}

impl Difference {
    fn new(comparison: &Comparison) -> Self {
        Self { difference: comparison.difference, low: comparison.low, high: comparison.high }
    }

    pub fn interval(&self) -> Option<Interval> {
        Interval::checked(self.low?, self.high?)
    }
}

/// Each forecaster's record on the questions that were settled before `question` was.
pub fn track_records(
    ledger: &Ledger,
    question: &Question,
) -> foldhash::HashMap<String, TrackRecord> {
    let questions = ledger.questions();
    let zone = &ledger.rules().timezone;
    let tracks = Record::from_questions(questions, Selection::Final, zone).yes_no;
    let timings = record::timings(questions, zone);
    let last_forecast = record::timing(question, zone).last_forecast;
    let is_earlier = |other: usize| {
        let was_settled =
            question.outcome.is_none() || timings[other].settled <= Some(last_forecast);
        questions[other].id != question.id && was_settled
    };
    let records = Panel::from_tracks(&tracks).records(is_earlier);
    tracks.into_iter().map(|track| track.name).zip(records).collect()
}
