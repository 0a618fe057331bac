//! Converting odds, and removing the margin from a set of them.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Result,
    operations::{INFORMATION_ONLY, InField, Typed},
    probability::{
        self, Implied, MarginMethod, Odds, OddsFormat, Probability,
        number::{self, brief, plain},
    },
};

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ConvertOdds {
    /// 61%, decimal 2.5, fractional 5/2, American +150 or -200, or in favour 3:1
    pub value: Typed,
    /// The value's format, where it is in doubt: probability, decimal, fractional, american, in-favour or log-odds
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<OddsFormat>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Converted {
    /// How the value was read.
    pub from: OddsFormat,
    pub probability: Probability,
    pub decimal: f64,
    /// The odds against, such as `5/2`.
    pub fractional: String,
    pub american: f64,
    /// p / (1 − p).
    pub in_favour: f64,
    pub log_odds: f64,
    pub notice: &'static str,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImpliedProbabilities {
    /// The odds of every outcome; a bare number above 1 is decimal odds
    #[arg(required = true)]
    pub odds: Vec<Typed>,
    /// multiplicative (default), additive, power, odds-ratio or shin
    #[arg(long)]
    pub method: Option<MarginMethod>,
    /// The format of the odds, as for `odds`
    #[arg(long, value_name = "FORMAT")]
    pub from: Option<OddsFormat>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Fair {
    pub method: MarginMethod,
    #[serde(flatten)]
    pub implied: Implied,
    /// The odds as decimals.
    pub decimal: Vec<f64>,
    /// One over each of those, with the margin still in.
    pub quoted: Vec<Probability>,
    /// The steps, one to a line.
    pub working: Vec<String>,
    pub notice: &'static str,
}

pub fn convert_odds(request: ConvertOdds) -> Result<Converted> {
    let text = request.value.to_string();
    let from = match (request.from, &request.value) {
        (Some(from), _) => from,
        (None, Typed::Number(number)) if (0.0..=1.0).contains(number) => OddsFormat::Probability,
        (None, _) => OddsFormat::detect(&text).in_field("value")?,
    };
    let odds = read(&request.value, from).in_field("value")?;
    let (against, favour) = odds.fractional();
    Ok(Converted {
        from,
        probability: odds.probability(),
        decimal: odds.decimal(),
        fractional: format!("{}/{}", plain(against), plain(favour)),
        american: odds.american(),
        in_favour: odds.in_favour(),
        log_odds: odds.in_favour().ln(),
        notice: INFORMATION_ONLY,
    })
}

pub fn implied_probabilities(request: ImpliedProbabilities) -> Result<Fair> {
    let is_american =
        |value: &Typed| OddsFormat::detect(&value.to_string()) == Ok(OddsFormat::American);
    let has_american = request.odds.iter().any(is_american);
    let odds = super::read_all(&request.odds, "odds", |value| match request.from {
        Some(format) => read(value, format),
        None => read(value, format_in_a_set(&value.to_string(), has_american)?),
    })?;
    let method = request.method.unwrap_or_default();
    let implied = probability::implied(&odds, method).in_field("odds")?;
    Ok(Fair {
        method,
        working: margin_working(&implied, method),
        implied,
        decimal: odds.iter().map(|odds| odds.decimal()).collect(),
        quoted: odds.iter().map(|odds| odds.probability()).collect(),
        notice: INFORMATION_ONLY,
    })
}

/// A bare number is decimal odds, unless a signed line beside it makes it American, as in `150 -200`.
fn format_in_a_set(text: &str, has_american: bool) -> Result<OddsFormat> {
    match number::amount(text) {
        Some(100.0..) if has_american => Ok(OddsFormat::American),
        Some(1.0..) if !text.starts_with('+') => Ok(OddsFormat::Decimal),
        _ => OddsFormat::detect(text),
    }
}

fn margin_working(implied: &Implied, method: MarginMethod) -> Vec<String> {
    let total = implied.margin + 1.0;
    let points = implied.margin * 100.0;
    let total_percent = plain(number::to_figures(total * 100.0, 4));
    let mut working = vec![format!(
        "The quoted probabilities add up to {total_percent}%, so the margin is {}%.",
        brief(points)
    )];
    if implied.margin < -1e-12 {
        let doubt = "A negative margin usually means that an outcome is missing, \
            or that the odds come from different places.";
        working.push(doubt.to_owned());
    }
    let solved = implied.parameter.map(brief).unwrap_or_default();
    let outcomes = implied.probabilities.len() as f64;
    working.push(match method {
        MarginMethod::Multiplicative => {
            format!("Each is divided by {}.", plain(number::to_figures(total, 4)))
        }
        MarginMethod::Additive => format!("Each loses {} points.", brief(points / outcomes)),
        MarginMethod::Power => format!("Each is raised to the power k = {solved}."),
        MarginMethod::OddsRatio => {
            format!("The odds in favour of each are divided by c = {solved}.")
        }
        MarginMethod::Shin => format!("Shin's model fits with a share z = {solved} of insiders."),
    });
    working
}

fn read(value: &Typed, format: OddsFormat) -> Result<Odds> {
    match format {
        OddsFormat::Probability => Odds::new(value.probability()?),
        _ => Odds::parse(&value.to_string(), format),
    }
}
