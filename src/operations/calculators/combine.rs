//! Pooling forecasts that are given, or those on a question.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Forecast, Kind, Question},
    operations::{Context, InField, Typed, missing, score::track_records},
    probability::{Pool, PoolMethod, Probability, number::brief},
    text::{counted, listed, quoted},
};

const WEIGHTED: &str = "weighted";
const HOW_WEIGHTED: &str = "Each weight is exp(−20e / (n + 10)), \
    for n earlier questions and e their summed Brier score above the mean.";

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
    if request.probabilities.is_empty() {
        let what = Remedy::new("a list of forecasts or {}", [Change::Use(Control::Question)]);
        return Err(missing("probabilities", what, "Give some, such as 61% 70% 40%."));
    }
    if let [only] = &request.probabilities[..]
        && only.to_string().contains(',')
    {
        let message = format!("{} may be one forecast or several", quoted(&only.to_string()));
        let error = Error::new(Code::BadValue, message, "Put spaces between forecasts.");
        return Err(error.in_field("probabilities"));
    }
    let forecasts = super::read_all(&request.probabilities, "probabilities", Typed::probability)?;
    let method = match request.method.as_deref() {
        None => PoolMethod::default(),
        Some(WEIGHTED) => {
            let controls = [Control::Question, Control::Weights].map(Change::Use);
            let remedy = Remedy::new("Pool a question with {}, or give {}.", controls);
            return Err(Error::new(Code::BadValue, "track records come from a ledger", remedy)
                .in_field("method"));
        }
        Some(method) => method.parse().in_field("method")?,
    };
    combine(Pool::new(method), method, &forecasts, request.weights)
}

/// Pools each forecaster's latest on a yes/no question, under the ledger's rules.
pub fn combine_question(
    context: &Context,
    id: &str,
    request: CombineForecasts,
) -> Result<Combined> {
    if !request.probabilities.is_empty() {
        let message = "both forecasts and a question were given";
        return Err(Error::new(Code::BadValue, message, "Give one or the other."));
    }
    let ledger = context.read()?;
    let whole = context.find(&ledger, id)?;
    let seen = context.view(whole);
    let latest = poolable(&seen, whole)?;
    let forecasts: Vec<_> = latest.iter().filter_map(|line| line.estimate.probability()).collect();
    let by = |method, weights| combine(ledger.rules().pool_by(method), method, &forecasts, weights);

    let mut combined = match request.method.as_deref() {
        None => by(ledger.rules().combine, request.weights)?,
        Some(WEIGHTED) if request.weights.is_some() => {
            let remedy = Remedy::new("Leave out {}.", [Change::Use(Control::Weights)]);
            return Err(Error::new(
                Code::BadValue,
                "the weighted method finds its own weights",
                remedy,
            ));
        }
        Some(WEIGHTED) => {
            let records = track_records(&ledger, whole);
            let weight =
                |line: &&Forecast| records.get(&*line.who).map_or(1.0, |record| record.weight());
            let mut combined = by(PoolMethod::LogOdds, Some(latest.iter().map(weight).collect()))?;
            combined.method = WEIGHTED.to_owned();
            combined.working.insert(0, HOW_WEIGHTED.to_owned());
            combined
        }
        Some(method) => by(method.parse()?, request.weights)?,
    };
    for (member, line) in combined.members.iter_mut().zip(&latest) {
        member.name = Some(line.who.to_string());
    }
    Ok(combined)
}

/// Each forecaster's latest on a yes/no question, as the caller has `seen` it. There is at least one.
fn poolable<'q>(seen: &'q Question, whole: &Question) -> Result<Vec<&'q Forecast>> {
    let id = quoted(&seen.id);
    if seen.kind != Kind::YesNo {
        let hint = format!("`calibrant show {}` gives its pool.", seen.id);
        return Err(Error::new(Code::BadEstimate, format!("{id} is not a yes/no question"), hint));
    }
    let latest = seen.latest();
    if latest.is_empty() {
        let problem = if whole.latest().is_empty() {
            "has no forecast to pool"
        } else {
            "is hidden until you have forecast"
        };
        return Err(Error::new(
            Code::NoForecast,
            format!("{id} {problem}"),
            "Make your own forecast first.",
        ));
    }
    Ok(latest)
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
    let of_all = counted(count, "forecast");
    let result = probability.brief();

    let mut working = Vec::new();
    if let Some(factor) = method.log_odds_factor(count) {
        working.extend(clipping(pool, forecasts));
        let log_odds = forecasts.iter().map(|&forecast| brief(pool.clip(forecast).log_odds()));
        working.push(format!("Log-odds: {}", listed(log_odds)));
        // Rounding keeps a mean of zero from showing as a speck of floating-point error.
        let mean = (probability.log_odds() / factor * 1e9).round() / 1e9;
        working.push(format!("Their {weighted}mean: {}", brief(mean)));
        if factor != 1.0 {
            working.push(format!(
                "Extremised by {} for {of_all}: {}",
                brief(factor),
                brief(probability.log_odds())
            ));
        }
        working.push(format!("As a probability: {result}"));
    } else if method == PoolMethod::Median {
        working.push(format!("The {weighted}median of {of_all}: {result}"));
    } else if method == PoolMethod::Trimmed {
        let trimmed = count / 10;
        working.push(format!(
            "The {weighted}mean of {of_all}, without the {trimmed} highest and lowest: {result}"
        ));
    } else {
        working.push(format!("The {weighted}mean of {of_all}: {result}"));
    }

    let mut members = Vec::new();
    for (&probability, weight) in forecasts.iter().zip(weights) {
        members.push(Member { name: None, probability, weight });
    }
    Ok(Combined { probability, method: method.to_string(), members, working })
}

/// Says which forecasts were clipped, if any were.
fn clipping(pool: Pool, forecasts: &[Probability]) -> Option<String> {
    let mut clipped = Vec::new();
    for &forecast in forecasts {
        if pool.clip(forecast) != forecast {
            clipped.push(format!("{} to {}", forecast.brief(), pool.clip(forecast)));
        }
    }
    if clipped.is_empty() {
        return None;
    }
    Some(format!("Clipped {}, so that no one overrules the rest.", listed(clipped)))
}
