//! Scoring what a request holds, with no ledger or file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    ScoreOptions, ScoreReport, Source,
    report::{score, score_opened},
    source::{OpenLedger, Opened},
};
use crate::{
    Code, Error, Result,
    ledger::Ledger,
    operations::{InField, Typed, check::Check, reading::ReadingRequest},
    tables::{Input, ReadingOptions},
    time::Clock,
};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreForecasts {
    /// The forecasts, with their outcomes
    forecasts: Vec<GivenForecast>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct GivenForecast {
    probability: Typed,
    /// true or false, 1 or 0, yes or no; null while it is open
    outcome: Option<GivenOutcome>,
    forecaster: Option<String>,
    /// Forecasts of one question count as one piece of evidence
    question: Option<Typed>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected true or false, 1 or 0, or yes or no")]
#[schemars(inline)]
enum GivenOutcome {
    Happened(bool),
    Typed(Typed),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CheckText {
    /// The whole text of a PREDICTIONS.md
    text: String,
}

#[derive(Serialize, JsonSchema)]
pub struct CheckedText {
    #[serde(flatten)]
    check: Check,
    /// How many diagnostics there are beyond the 1,000 gravest, which are listed.
    more_diagnostics: usize,
    scores: ScoreReport,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreTable {
    /// The whole text of a table, as CSV, JSON or Markdown
    text: String,
    /// The text of a second table, which holds the outcomes
    outcomes: Option<String>,
    /// What its columns mean, where their names do not settle it
    #[serde(default)]
    reading: ReadingRequest,
    #[serde(default)]
    options: ScoreOptions,
}

pub fn score_table(request: ScoreTable) -> Result<ScoreReport> {
    let outcomes = request.outcomes.map(|text| Input::upload("the outcomes", text.into_bytes()));
    let table = Input::upload("the request", request.text.into_bytes());
    score(&Source::files(vec![table], request.reading.options(outcomes)), &request.options)
}

/// The forecasts are read as a JSON table, so that they meet the same rules as a file.
pub fn score_forecasts(request: ScoreForecasts) -> Result<ScoreReport> {
    if request.forecasts.is_empty() {
        let error = Error::new(
            Code::NoForecast,
            "there is nothing to score",
            "Give at least one forecast.",
        );
        return Err(error.in_field("forecasts"));
    }
    let mut rows = Vec::new();
    for (place, given) in request.forecasts.iter().enumerate() {
        rows.push(given.as_row().in_field(&format!("forecasts[{place}].probability"))?);
    }
    let mut columns =
        ReadingOptions { question: vec!["question".to_owned()], ..ReadingOptions::default() };
    if request.forecasts.iter().all(|given| given.forecaster.is_none()) {
        columns.forecaster = Some("none".to_owned());
    }
    let table = Input::bytes("the request", Value::Array(rows).to_string().into_bytes());
    score(&Source::files(vec![table], columns), &ScoreOptions::default()).in_field("forecasts")
}

impl GivenForecast {
    fn as_row(&self) -> Result<Value> {
        let outcome = self.outcome.as_ref().map(|outcome| match outcome {
            GivenOutcome::Happened(happened) => happened.to_string(),
            GivenOutcome::Typed(typed) => typed.to_string(),
        });
        Ok(json!({
            "probability": self.probability.probability()?,
            "outcome": outcome,
            "forecaster": self.forecaster,
            "question": self.question.as_ref().map(Typed::to_string),
        }))
    }
}

pub fn check_predictions_md(request: CheckText) -> Result<CheckedText> {
    let ledger = Ledger::parse(&request.text);
    let mut check = Check::new(&ledger);
    let more_diagnostics = check.shorten();
    let opened = Opened::Ledger(OpenLedger::new("the request".to_owned(), ledger.into()));
    let scores = score_opened(opened, Clock::default(), &ScoreOptions::default())?;
    Ok(CheckedText { check, more_diagnostics, scores })
}
