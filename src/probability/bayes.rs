//! Bayes' rule, by odds and by counting a crowd.

use std::str::FromStr;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Probability, number};
use crate::{Code, Error, Result, text::quoted};

/// How many times likelier some evidence is if a claim is true than if it is false.
///
/// It is positive and finite, and parses from `3`, `0.5`, `1/3` or `3:1`.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd, Serialize, JsonSchema)]
#[schemars(inline, description = "")]
pub struct LikelihoodRatio(f64);

/// A test that flags real cases at its hit rate, and other cases at its false-alarm rate.
///
/// ```
/// use calibrant::probability::{Test, TestResult};
///
/// let test = Test::new("90%".parse()?, "9%".parse()?);
/// let crowd = test.count_out("1%".parse()?, TestResult::Flagged, 1);
/// assert_eq!((crowd.real_with_result, crowd.others_with_result), (90.0, 891.0));
/// # Ok::<(), calibrant::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Test {
    hit_rate: Probability,
    false_alarm: Probability,
}

/// What a [`Test`] said.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestResult {
    /// It raised a flag.
    Flagged,
    /// It raised none.
    Clear,
}

/// A test result counted out over many cases. Counts are whole where a billion cases allow.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Crowd {
    /// All the cases: a power of ten, from 10,000.
    pub size: f64,
    /// The real cases.
    pub real: f64,
    /// The real cases that get this result on every run.
    pub real_with_result: f64,
    /// The other cases that get this result on every run.
    pub others_with_result: f64,
}

impl LikelihoodRatio {
    /// Checks a ratio.
    ///
    /// # Errors
    ///
    /// Refuses a ratio that is not positive and finite.
    pub fn new(ratio: f64) -> Result<Self> {
        if ratio > 0.0 && ratio.is_finite() {
            Ok(Self(ratio))
        } else {
            Err(not_a_ratio(&ratio.to_string()))
        }
    }

    /// The ratio.
    pub fn get(self) -> f64 {
        self.0
    }
}

impl FromStr for LikelihoodRatio {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let pair = ["/", ":"].iter().find_map(|separator| number::pair(text, separator));
        let ratio = pair.map(|(over, under)| over / under).or_else(|| number::amount(text));
        ratio.and_then(|ratio| Self::new(ratio).ok()).ok_or_else(|| not_a_ratio(text))
    }
}

fn not_a_ratio(text: &str) -> Error {
    Error::new(
        Code::BadValue,
        format!("{} is not a likelihood ratio", quoted(text)),
        "Give a number above 0: 3 for evidence three times likelier if true, 1/3 for the reverse.",
    )
}

impl Probability {
    /// Bayes' rule: the odds, multiplied by the ratio.
    pub fn updated(self, evidence: LikelihoodRatio) -> Self {
        let weight = self.get() * evidence.0;
        Self::saturating(weight / (weight + (1.0 - self.get())))
    }
}

impl Test {
    /// A test with these two rates.
    pub fn new(hit_rate: Probability, false_alarm: Probability) -> Self {
        Self { hit_rate, false_alarm }
    }

    /// The chance that a case is real once `runs` independent runs have each given `result`.
    ///
    /// # Errors
    ///
    /// Refuses a result that could never happen.
    pub fn posterior(
        self,
        prior: Probability,
        result: TestResult,
        runs: u32,
    ) -> Result<Probability> {
        let (real, other) = self.chances(result);
        // Logarithms keep many runs from underflowing to 0/0.
        let evidence = if runs == 0 { 0.0 } else { f64::from(runs) * (real / other).ln() };
        let log_odds = prior.log_odds() + evidence;
        if log_odds.is_nan() {
            return Err(Error::new(
                Code::NoSolution,
                "with these rates that result could never happen",
                "Check the prior, the hit rate and the false-alarm rate.",
            ));
        }
        Ok(Probability::from_log_odds(log_odds))
    }

    /// The same reasoning as [`posterior`](Self::posterior), in counts.
    pub fn count_out(self, prior: Probability, result: TestResult, runs: u32) -> Crowd {
        let (real, other) = self.chances(result);
        let runs = f64::from(runs);
        let is_real = prior.get();
        let is_other = prior.complement().get();
        let shares = [is_real, is_real * real.powf(runs), is_other * other.powf(runs)];
        let counts = |size: f64| shares.map(|share| number::to_figures(share * size, 12));
        let sizes = (4..=9).map(|power| 10f64.powi(power));
        let whole =
            sizes.clone().find(|&size| counts(size).iter().all(|count| count.fract() == 0.0));
        let readable =
            || sizes.clone().find(|&size| counts(size).iter().all(|&count| count >= 10.0));
        let size = whole.or_else(readable).unwrap_or(1e9);
        let [real, real_with_result, others_with_result] = counts(size);
        Crowd { size, real, real_with_result, others_with_result }
    }

    /// The chance of `result` for a real case, and for any other.
    pub(crate) fn chances(self, result: TestResult) -> (f64, f64) {
        match result {
            TestResult::Flagged => (self.hit_rate.get(), self.false_alarm.get()),
            TestResult::Clear => (1.0 - self.hit_rate.get(), 1.0 - self.false_alarm.get()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    const RARE: Probability = Probability::saturating(0.01);

    fn test(hit_rate: f64, false_alarm: f64) -> Test {
        Test::new(Probability::saturating(hit_rate), Probability::saturating(false_alarm))
    }

    #[test]
    fn odds_and_counts_agree_with_the_fractions() {
        let test = test(0.9, 0.09);
        for (result, runs, size, real, others) in [
            (TestResult::Flagged, 1, 1e4, 90.0, 891.0),
            (TestResult::Clear, 1, 1e4, 10.0, 9009.0),
            (TestResult::Flagged, 2, 1e6, 8100.0, 8019.0),
        ] {
            let crowd = test.count_out(RARE, result, runs);
            assert_eq!(
                (crowd.size, crowd.real_with_result, crowd.others_with_result),
                (size, real, others)
            );
            assert_near(test.posterior(RARE, result, runs).unwrap().get(), real / (real + others));
        }
    }

    #[test]
    fn a_perfect_test_settles_it_and_an_impossible_result_is_refused() {
        assert_eq!(test(0.9, 0.0).posterior(RARE, TestResult::Flagged, 1).unwrap().get(), 1.0);
        assert!(test(0.0, 0.0).posterior(RARE, TestResult::Flagged, 1).is_err());
    }

    #[test]
    fn a_ratio_is_positive() {
        assert_eq!("1/4".parse::<LikelihoodRatio>().unwrap().get(), 0.25);
        for text in ["0", "-2", "1/0", "inf", "lots"] {
            assert!(text.parse::<LikelihoodRatio>().is_err(), "{text}");
        }
    }
}
