//! Bayes' rule from likelihood ratios, or from a test's two rates.

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    operations::{InField, Typed, required},
    probability::{
        Crowd, LikelihoodRatio, Probability, Test, TestResult,
        number::{brief, decimal},
    },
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

/// A test, and what it showed.
struct Testing {
    test: Test,
    result: TestResult,
    runs: u32,
}

pub fn bayes_update(request: BayesUpdate) -> Result<Posterior> {
    let prior = request.prior.probability().in_field("prior")?;
    let ratios = likelihood_ratios(&request.likelihood_ratios)?;
    let mut factors: Vec<_> = ratios.iter().map(|ratio| ratio.get()).collect();
    let shift: f64 = factors.iter().map(|factor| factor.ln()).sum();
    let mut posterior = Probability::from_log_odds(prior.log_odds() + shift);
    let mut working = Vec::from_iter(request.mixed_scales());
    working.push(format!(
        "Prior odds: {} / {} = {}",
        prior.brief(),
        prior.complement().brief(),
        brief_odds(prior)
    ));

    let mut crowd = None;
    let mut counting = Vec::new();
    if let Some(Testing { test, result, runs }) = request.testing()? {
        let before_test = posterior;
        posterior = test.posterior(before_test, result, runs)?;
        let (real, other) = test.chances(result);
        let shown = |chance| Probability::saturating(chance).brief();
        working.push(format!(
            "Likelihood ratio: {} / {} = {}",
            shown(real),
            shown(other),
            brief(real / other)
        ));
        factors.extend(std::iter::repeat_n(real / other, runs as usize));
        let counted = test.count_out(before_test, result, runs);
        counting.extend(count_out(counted, result, runs));
        crowd = Some(counted);
    }

    let product: String = factors.iter().map(|&factor| format!(" × {}", brief(factor))).collect();
    let odds = brief_odds(posterior);
    working.push(format!("Posterior odds: {}{product} = {odds}", brief_odds(prior)));
    if !posterior.is_certain() {
        working.push(format!("As a probability: {odds} / (1 + {odds}) = {}", posterior.brief()));
    }
    working.extend(counting);
    Ok(Posterior { prior, posterior, crowd, working })
}

impl BayesUpdate {
    /// Beside a bare 95, a bare 0.5 may have been meant as half a percent.
    fn mixed_scales(&self) -> Option<String> {
        let given = [Some(&self.prior), self.hit_rate.as_ref(), self.false_alarm.as_ref()];
        let bare = given.into_iter().flatten().filter_map(|value| decimal(&value.to_string()));
        let (small, large): (Vec<_>, Vec<_>) = bare.partition(|&value| value < 1.0);
        let small = small.into_iter().find(|&value| value > 0.0 && !large.is_empty())?;
        let read = Probability::saturating(small).brief();
        Some(format!("Read {small} as {read}. If you meant {small}%, type the % sign."))
    }

    /// The test that the request describes. Without likelihood ratios it must describe one.
    fn testing(&self) -> Result<Option<Testing>> {
        let mentions_test = self.hit_rate.is_some()
            || self.false_alarm.is_some()
            || self.negative
            || self.times.is_some();
        if !mentions_test && !self.likelihood_ratios.is_empty() {
            return Ok(None);
        }
        let hit_rate = test_rate(self.hit_rate.as_ref(), "hit_rate", Control::HitRate)?;
        let false_alarm = test_rate(self.false_alarm.as_ref(), "false_alarm", Control::FalseAlarm)?;
        let runs = self.times.unwrap_or(1);
        if !(1..=100).contains(&runs) {
            let message = "that number of runs cannot be used";
            return Err(
                Error::new(Code::BadValue, message, "Give from 1 to 100.").in_field("times")
            );
        }
        let result = if self.negative { TestResult::Clear } else { TestResult::Flagged };
        Ok(Some(Testing { test: Test::new(hit_rate, false_alarm), result, runs }))
    }
}

fn test_rate(rate: Option<&Typed>, field: &str, control: Control) -> Result<Probability> {
    let controls = [Control::Lr, Control::HitRate, Control::FalseAlarm].map(Change::Use);
    let hint = Remedy::new("Give {} for each piece of evidence, or both {} and {}.", controls);
    required(rate, field, control, hint)?.probability().in_field(field)
}

pub fn likelihood_ratios(values: &[Typed]) -> Result<Vec<LikelihoodRatio>> {
    super::read_all(values, "likelihood_ratios", |value| value.to_string().parse())
}

/// The odds in favour, to three significant figures.
pub fn brief_odds(probability: Probability) -> String {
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
    let real = crowd.real_with_result;
    let others = crowd.others_with_result;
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
