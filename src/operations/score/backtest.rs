//! How each way of pooling would have done, and each forecaster's record for weighting.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Source,
    cautions::with_length,
    forecasts::{Forecasts, Wanted},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Control, Remedy},
    ledger::{Ledger, Question, record},
    operations::Period,
    probability::Interval,
    scoring::{
        Comparison,
        ForecastKind::YesNo,
        Record, Selection,
        backtest::{MethodResult, Panel, SMALLEST_PANEL, TrackRecord},
    },
    tables::Needs,
};

#[derive(clap::Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BacktestRequest {
    /// Which of each forecaster's forecasts to pool: first or final (default)
    #[arg(long = "use", value_name = "WHICH")]
    #[serde(rename = "use")]
    pub selection: Option<Selection>,
    /// Treat questions with one value of this column as sharing their luck; for a ledger, tag or quarter
    #[arg(long, value_name = "COLUMN")]
    pub cluster: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    pub period: Period,
}

#[derive(Debug, Serialize, JsonSchema)]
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

#[derive(Debug, Serialize, JsonSchema)]
pub struct Method {
    pub method: &'static str,
    pub brier: Option<f64>,
    pub brier_interval: Option<Interval>,
    pub against_member: Difference,
    pub against_log_odds: Difference,
}

/// A method's Brier score minus another's.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Difference {
    pub difference: Option<f64>,
    /// The 95% interval to judge by, which allows for clusters and rare outcomes.
    pub difference_interval: Option<Interval>,
    /// The bounds of the plain t interval.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

pub fn backtest(source: &Source, request: &BacktestRequest) -> Result<Backtest> {
    source.check_unweighted("a back-test")?;
    let needs = Needs {
        cluster: request.cluster.as_deref(),
        pairs: true,
        shares_outcomes: true,
        ..Needs::PLAIN
    };
    let selection = request.selection.unwrap_or(Selection::Final);
    if !matches!(selection, Selection::First | Selection::Final) {
        let remedy =
            Remedy::new("Use {} or {}.", ["first", "final"].map(|own| Control::Use.set(own)));
        let message = "a pool takes one forecast from each forecaster";
        return Err(Error::new(Code::BadValue, message, remedy).in_field("use"));
    }
    let wanted = Wanted { selection: Some(selection), period: &request.period, needs };
    let forecasts = Forecasts::read(source.open()?, source.clock(), &wanted)?;
    let panel = Panel::from_tracks(&forecasts.sheet.record.yes_no);
    let results = panel
        .backtest(forecasts.sheet.timings.as_deref(), |method| forecasts.rules.pool_by(method));
    let questions = results[0].against_member.n;
    if questions == 0 && forecasts.sheet.record.kinds().iter().any(|&kind| kind != YesNo) {
        let message = format!(
            "a back-test takes yes/no questions with {SMALLEST_PANEL} or more forecasters, and there are none"
        );
        let hint = "For other kinds, `calibrant compare NAME pooled` tests the usual pool.";
        return Err(Error::new(Code::NoForecast, message, hint));
    }
    if questions == 0 {
        let message =
            format!("no resolved yes/no question has {SMALLEST_PANEL} or more forecasters");
        return Err(Error::new(
            Code::NoForecast,
            message,
            "There is nothing to pool until one does.",
        ));
    }
    let mut provenance = forecasts.provenance();
    if forecasts.sheet.timings.is_none() {
        let note = "There are no times, so the weights come from all the other questions, and not just \
            from earlier ones. If some questions share an answer, make them a cluster.";
        provenance.push(note.to_owned());
    }
    Ok(Backtest {
        questions,
        average_member: results[0].against_member.brier_b,
        methods: results.iter().map(Method::new).collect(),
        verdict: with_length(verdict(&results), questions),
        provenance,
        warnings: forecasts.sheet.warnings,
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
        return "No method beat log-odds on these questions by more than luck.".to_owned();
    }
    format!(
        "Better than log-odds on these questions by more than luck: {}. With five tries, one may do that by chance.",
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
        let Comparison { difference, difference_interval, low, high, .. } = *comparison;
        Self { difference, difference_interval, low, high }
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
