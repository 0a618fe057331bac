//! Bayes' rule from likelihood ratios, or from a test's two rates.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    operations::{InField, Typed, required},
    probability::{Crowd, LikelihoodRatio, Probability, Test, TestResult, number::brief},
    text::grouped,
};

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BayesUpdate {
    /// The probability before the evidence
    #[arg(long, value_name = "P")]
    pub prior: Typed,
    /// For each independent piece of evidence, how many times likelier it is if the claim is true
    #[arg(long = "lr", value_name = "X", num_args = 1..)]
    #[serde(default)]
    pub likelihood_ratios: Vec<Typed>,
    /// How often the test flags a real case
    #[arg(long, value_name = "P")]
    pub hit_rate: Option<Typed>,
    /// How often it flags any other case
    #[arg(long, value_name = "P")]
    pub false_alarm: Option<Typed>,
    /// The test came back clear
    #[arg(long)]
    #[serde(default)]
    pub negative: bool,
    /// How many independent runs gave that result, from 1 to 100 (default 1)
    #[arg(long, value_name = "N")]
    pub times: Option<u32>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Posterior {
    pub prior: Probability,
    pub posterior: Probability,
    /// The test's result counted out, when its rates were given.
    pub crowd: Option<Crowd>,
    /// The steps, one to a line.
    pub working: Vec<String>,
}

pub fn bayes_update(request: BayesUpdate) -> Result<Posterior> {
    let prior = request.prior.probability().in_field("prior")?;
    let ratios = likelihood_ratios(&request.likelihood_ratios)?;
    let mut factors: Vec<_> = ratios.iter().map(|ratio| ratio.get()).collect();
    let before_test = Probability::from_log_odds(
        prior.log_odds() + factors.iter().map(|factor| factor.ln()).sum::<f64>(),
    );
    let (mut posterior, mut crowd, mut counting) = (before_test, None, Vec::new());
    let mut working = vec![format!(
        "Prior odds: {} / {} = {}",
        prior.brief(),
        prior.complement().brief(),
        odds(prior)
    )];
    if ratios.is_empty()
        || request.hit_rate.is_some()
        || request.false_alarm.is_some()
        || request.negative
        || request.times.is_some()
    {
        let hint = Remedy::new(
            "Give {} for each piece of evidence, or both {} and {}.",
            [
                Change::Use(Control::Lr),
                Change::Use(Control::HitRate),
                Change::Use(Control::FalseAlarm),
            ],
        );
        let rate = |rate: Option<Typed>, field, flag| {
            required(rate, field, flag, hint.clone())?.probability().in_field(field)
        };
        let test = Test::new(
            rate(request.hit_rate, "hit_rate", Control::HitRate)?,
            rate(request.false_alarm, "false_alarm", Control::FalseAlarm)?,
        );
        let result = if request.negative { TestResult::Clear } else { TestResult::Flagged };
        let runs = Some(request.times.unwrap_or(1)).filter(|runs| (1..=100).contains(runs));
        let runs = runs.ok_or_else(|| {
            Error::new(Code::BadValue, "that number of runs cannot be used", "Give from 1 to 100.")
                .in_field("times")
        })?;
        posterior = test.posterior(before_test, result, runs)?;
        let (real, other) = test.chances(result);
        let [real_text, other_text] =
            [real, other].map(|chance| Probability::saturating(chance).brief());
        working.push(format!(
            "Likelihood ratio: {real_text} / {other_text} = {}",
            brief(real / other)
        ));
        factors.extend((0..runs).map(|_| real / other));
        crowd = Some(test.count_out(before_test, result, runs));
        counting.extend(crowd.map(|crowd| count_out(crowd, result, runs)).into_iter().flatten());
    }
    let product: String = factors.iter().map(|&factor| format!(" × {}", brief(factor))).collect();
    working.push(format!("Posterior odds: {}{product} = {}", odds(prior), odds(posterior)));
    working.extend((!posterior.is_certain()).then(|| {
        format!("As a probability: {0} / (1 + {0}) = {1}", odds(posterior), posterior.brief())
    }));
    working.extend(counting);
    Ok(Posterior { prior, posterior, crowd, working })
}

pub fn likelihood_ratios(values: &[Typed]) -> Result<Vec<LikelihoodRatio>> {
    super::read_all(values, "likelihood_ratios", |value| value.to_string().parse())
}

fn odds(probability: Probability) -> String {
    brief(probability.get() / probability.complement().get())
}

fn count_out(crowd: Crowd, result: TestResult, runs: u32) -> [String; 3] {
    let count = |count: f64| {
        if count.fract() == 0.0 || count >= 100.0 {
            grouped(count.round() as u64)
        } else {
            brief(count)
        }
    };
    let verb = if result == TestResult::Flagged { "flagged" } else { "cleared" };
    let verb = match runs {
        1 => verb.to_owned(),
        2 => format!("{verb} twice"),
        _ => format!("{verb} all {runs} times"),
    };
    let (real, others) = (crowd.real_with_result, crowd.others_with_result);
    [
        format!(
            "Of {} cases, {} are real, and {} of those are {verb}.",
            count(crowd.size),
            count(crowd.real),
            count(real)
        ),
        format!(
            "Of the other {}, {} are {verb} too.",
            count(crowd.size - crowd.real),
            count(others)
        ),
        format!("So {} of the {} {verb} are real.", count(real), count(real + others)),
    ]
}
