//! Pooling forecasts that are given, or those on a question.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::Kind,
    operations::{Context, InField, Typed, required, score::track_records},
    probability::{Pool, PoolMethod, Probability, number::brief},
    text::{counted, listed, quoted},
};

const WEIGHTED: &str = "weighted";

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CombineForecasts {
    /// The forecasts
    #[arg(value_name = "P")]
    pub probabilities: Vec<Typed>,
    /// log-odds (default), mean, median, trimmed or extremised; for a question, also weighted by track record
    #[arg(long)]
    pub method: Option<String>,
    /// One for each forecast, such as 2,1,1
    #[arg(long, value_name = "W", value_delimiter = ',', num_args = 1..)]
    pub weights: Option<Vec<f64>>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Combined {
    pub probability: Probability,
    pub method: String,
    pub members: Vec<Member>,
    /// The steps, one to a line.
    pub working: Vec<String>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Member {
    pub name: Option<String>,
    pub probability: Probability,
    pub weight: f64,
}

pub fn combine_forecasts(request: CombineForecasts) -> Result<Combined> {
    required(
        request.probabilities.first(),
        "probabilities",
        Remedy::new("a list of forecasts or {}", [Change::Use(Control::Question)]),
        "Give some, such as 61% 70% 40%.",
    )?;
    let forecasts = super::read_all(&request.probabilities, "probabilities", Typed::probability)?;
    if request.method.as_deref() == Some(WEIGHTED) {
        let error = Error::new(
            Code::BadValue,
            "track records come from a ledger",
            Remedy::new(
                "Pool a question with {}, or give {}.",
                [Change::Use(Control::Question), Change::Use(Control::Weights)],
            ),
        );
        return Err(error.in_field("method"));
    }
    let method = request
        .method
        .as_deref()
        .map(str::parse)
        .transpose()
        .in_field("method")?
        .unwrap_or_default();
    combine(Pool::new(method), method, &forecasts, request.weights)
}

/// Pools each forecaster's latest on a yes/no question, under the ledger's rules.
pub fn combine_question(
    context: &Context,
    id: &str,
    request: CombineForecasts,
) -> Result<Combined> {
    if !request.probabilities.is_empty() {
        return Err(Error::new(
            Code::BadValue,
            "both forecasts and a question were given",
            "Give one or the other.",
        ));
    }
    let ledger = context.read()?;
    let whole = context.find(&ledger, id)?;
    let question = context.view(whole);
    if question.kind != Kind::YesNo {
        let hint = format!("`calibrant show {}` gives its pool.", question.id);
        return Err(Error::new(
            Code::BadEstimate,
            format!("{} is not a yes/no question", quoted(&question.id)),
            hint,
        ));
    }
    let latest = question.latest();
    if latest.is_empty() {
        let problem = if whole.latest().is_empty() {
            "has no forecast to pool"
        } else {
            "is hidden until you have forecast"
        };
        return Err(Error::new(
            Code::NoForecast,
            format!("{} {problem}", quoted(&question.id)),
            "Make your own forecast first.",
        ));
    }
    let forecasts: Vec<_> = latest.iter().filter_map(|line| line.estimate.probability()).collect();
    let by_record = request.method.as_deref() == Some(WEIGHTED);
    let (method, weights) = match (request.method, request.weights) {
        (_, Some(_)) if by_record => {
            return Err(Error::new(
                Code::BadValue,
                "the weighted method finds its own weights",
                Remedy::new("Leave out {}.", [Change::Use(Control::Weights)]),
            ));
        }
        _ if by_record => {
            let records = track_records(&ledger, whole);
            (
                PoolMethod::LogOdds,
                Some(
                    latest
                        .iter()
                        .map(|line| records.get(&*line.who).map_or(1.0, |record| record.weight()))
                        .collect(),
                ),
            )
        }
        (method, weights) => (
            method.as_deref().map(str::parse).transpose()?.unwrap_or(ledger.rules().combine),
            weights,
        ),
    };
    let mut combined = combine(ledger.rules().pool_by(method), method, &forecasts, weights)?;
    if by_record {
        combined.method = WEIGHTED.to_owned();
        combined.working.insert(0, "Each weight is exp(−20e / (n + 10)), for n earlier questions and e their summed Brier score above the mean.".to_owned());
    }
    combined
        .members
        .iter_mut()
        .zip(&latest)
        .for_each(|(member, line)| member.name = Some(line.who.to_string()));
    Ok(combined)
}

fn combine(
    pool: Pool,
    method: PoolMethod,
    forecasts: &[Probability],
    weights: Option<Vec<f64>>,
) -> Result<Combined> {
    let weighted = if weights.is_some() { "weighted " } else { "" };
    let weights = weights.unwrap_or_else(|| vec![1.0; forecasts.len()]);
    let probability = pool.combine_weighted(forecasts, &weights).in_field("weights")?;
    let count = weights.iter().filter(|&&weight| weight > 0.0).count();
    let mut working = Vec::new();
    if let Some(factor) = method.log_odds_factor(count) {
        let clipped = forecasts
            .iter()
            .filter(|&&p| pool.clip(p) != p)
            .map(|&p| format!("{} to {}", p.brief(), pool.clip(p)));
        working.extend(
            Some(listed(clipped))
                .filter(|list| !list.is_empty())
                .map(|list| format!("Clipped {list}, so that no one overrules the rest.")),
        );
        working.push(format!(
            "Log-odds: {}",
            listed(forecasts.iter().map(|&p| brief(pool.clip(p).log_odds())))
        ));
        working.push(format!(
            "Their {weighted}mean: {}",
            brief((probability.log_odds() / factor * 1e9).round() / 1e9)
        ));
        working.extend((factor != 1.0).then(|| {
            format!(
                "Extremised by {} for {}: {}",
                brief(factor),
                counted(count, "forecast"),
                brief(probability.log_odds())
            )
        }));
        working.push(format!("As a probability: {}", probability.brief()));
    } else {
        let trim = if method == PoolMethod::Trimmed {
            format!(", without the {} highest and lowest", count / 10)
        } else {
            String::new()
        };
        let name = if method == PoolMethod::Median { "median" } else { "mean" };
        working.push(format!(
            "The {weighted}{name} of {}{trim}: {}",
            counted(count, "forecast"),
            probability.brief()
        ));
    }
    let members = forecasts
        .iter()
        .zip(weights)
        .map(|(&probability, weight)| Member { name: None, probability, weight })
        .collect();
    Ok(Combined { probability, method: method.to_string(), members, working })
}
