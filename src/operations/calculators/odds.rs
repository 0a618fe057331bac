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
    // One signed line makes the unsigned ones American too, as in `150 -200`.
    let is_american = request
        .odds
        .iter()
        .any(|value| OddsFormat::detect(&value.to_string()) == Ok(OddsFormat::American));
    let odds = super::read_all(&request.odds, "odds", |value| {
        let text = value.to_string();
        let detected = match number::amount(&text) {
            Some(100.0..) if is_american => Ok(OddsFormat::American),
            Some(1.0..) if !text.starts_with('+') => Ok(OddsFormat::Decimal),
            _ => OddsFormat::detect(&text),
        };
        read(value, request.from.map_or(detected, Ok)?)
    })?;
    let method = request.method.unwrap_or_default();
    let implied = probability::implied(&odds, method).in_field("odds")?;
    let (total, solved) = (implied.margin + 1.0, implied.parameter.map(brief).unwrap_or_default());
    let mut working = vec![format!(
        "The quoted probabilities add up to {}%, so the margin is {}%.",
        plain(number::to_figures(total * 100.0, 4)),
        brief(implied.margin * 100.0)
    )];
    working.extend((implied.margin < -1e-12).then(|| "A negative margin usually means that an outcome is missing, or that the odds come from different places.".to_owned()));
    working.push(match method {
        MarginMethod::Multiplicative => {
            format!("Each is divided by {}.", plain(number::to_figures(total, 4)))
        }
        MarginMethod::Additive => {
            format!("Each loses {} points.", brief(implied.margin * 100.0 / odds.len() as f64))
        }
        MarginMethod::Power => format!("Each is raised to the power k = {solved}."),
        MarginMethod::OddsRatio => {
            format!("The odds in favour of each are divided by c = {solved}.")
        }
        MarginMethod::Shin => format!("Shin's model fits with a share z = {solved} of insiders."),
    });
    let (decimal, quoted) = odds.iter().map(|odds| (odds.decimal(), odds.probability())).unzip();
    Ok(Fair { method, implied, decimal, quoted, working, notice: INFORMATION_ONLY })
}

fn read(value: &Typed, format: OddsFormat) -> Result<Odds> {
    match format {
        OddsFormat::Probability => Odds::new(value.probability()?),
        _ => Odds::parse(&value.to_string(), format),
    }
}

/// Near 1, it is the figures after the point that matter.
fn decimal_odds(decimal: f64) -> String {
    if decimal < 1.1 {
        plain(number::to_figures(1.0 + number::to_figures(decimal - 1.0, 3), 15))
    } else {
        brief(decimal)
    }
}

impl Converted {
    /// Each notation's name, value and working.
    pub fn rows(&self) -> [(&'static str, String, &'static str); 6] {
        let (sign, american) = if self.american > 0.0 {
            ("+", "100 × (1 − p) / p")
        } else {
            ("", "−100 × p / (1 − p)")
        };
        [
            ("Probability", self.probability.brief(), "p"),
            ("Decimal", decimal_odds(self.decimal), "1 / p"),
            ("Fractional", self.fractional.clone(), "(1 − p) / p, against"),
            ("American", format!("{sign}{}", brief(self.american)), american),
            ("In favour", format!("{}:1", brief(self.in_favour)), "p / (1 − p)"),
            ("Log-odds", brief(self.log_odds), "ln(p / (1 − p))"),
        ]
    }
}

impl Fair {
    /// Each outcome's decimal odds, quoted probability and fair probability.
    pub fn rows(&self) -> impl Iterator<Item = [String; 3]> {
        let outcomes = self.decimal.iter().zip(&self.quoted).zip(&self.implied.probabilities);
        outcomes
            .map(|((&decimal, quoted), fair)| [decimal_odds(decimal), quoted.brief(), fair.brief()])
    }
}
