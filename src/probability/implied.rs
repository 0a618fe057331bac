//! Removing a bookmaker's margin from a full set of odds.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Odds, Probability, bisect, number};
use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy},
    keyword::keywords,
};

keywords! {
    /// How the margin is shared among the outcomes. Below, r is 1 / decimal odds and s is Σr.
    #[derive(Default)]
    pub enum MarginMethod as "a way to remove the margin" {
        /// r / s.
        #[default]
        Multiplicative = "multiplicative",
        /// r − (s − 1) / n.
        Additive = "additive",
        /// r to the power k.
        Power = "power",
        /// r / (c + r − cr).
        OddsRatio = "odds-ratio",
        /// (√(z² + 4(1 − z)r² / s) − z) / (2(1 − z)), for a share z of insiders.
        Shin = "shin",
    }
}

/// The probabilities behind a set of odds.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Implied {
    /// One for each outcome, adding up to 1.
    pub probabilities: Vec<Probability>,
    /// How far the quoted probabilities add up past 1. It can be negative.
    pub margin: f64,
    /// The k, c or z that the method solved for.
    pub parameter: Option<f64>,
}

/// Removes the margin from the odds of every outcome of one event.
///
/// The methods are compared by Clarke, Kovalchik and Ingram (2017), "Adjusting bookmaker's odds
/// to allow for overround". The last is that of Shin (1993).
///
/// ```
/// use calibrant::probability::{MarginMethod, Odds, OddsFormat, implied};
///
/// let side = Odds::parse("-110", OddsFormat::American)?;
/// let fair = implied(&[side, side], MarginMethod::Multiplicative)?;
/// assert_eq!(fair.probabilities[0].get(), 0.5);
/// # Ok::<(), calibrant::Error>(())
/// ```
///
/// # Errors
///
/// Refuses fewer than two outcomes, and odds for which the method has no valid solution.
pub fn implied(odds: &[Odds], method: MarginMethod) -> Result<Implied> {
    if odds.len() < 2 {
        let hint = "Give the odds of every outcome, such as 2.6 2.4 4.3.";
        return Err(Error::new(Code::BadOdds, "a margin needs at least two outcomes", hint));
    }
    let quoted: Vec<f64> = odds.iter().map(|odds| odds.probability().get()).collect();
    let total: f64 = quoted.iter().sum();
    let margin = total - 1.0;
    if method == MarginMethod::Shin && margin < -1e-12 {
        let margin = number::brief(margin * 100.0);
        return Err(no_solution(method, &format!("the margin is negative ({margin}%)")));
    }

    // The fair share of a quoted probability r, given the method's parameter x.
    let share = |r: f64, x: f64| match method {
        MarginMethod::Multiplicative => r / total,
        MarginMethod::Additive => r - margin / quoted.len() as f64,
        MarginMethod::Power => r.powf(x),
        MarginMethod::OddsRatio => r / (r + x * (1.0 - r)),
        MarginMethod::Shin => shin_share(r * r / total, x),
    };
    // Every method's total falls as its parameter rises.
    let shortfall = |x: f64| 1.0 - quoted.iter().map(|&r| share(r, x)).sum::<f64>();
    let parameter = match method {
        MarginMethod::Multiplicative | MarginMethod::Additive => None,
        MarginMethod::Power | MarginMethod::OddsRatio => {
            Some(bisect(-80.0, 80.0, |log| shortfall(log.exp())).exp())
        }
        MarginMethod::Shin => Some(bisect(0.0, 1.0, shortfall)),
    };

    let mut probabilities = Vec::new();
    for (place, &r) in quoted.iter().enumerate() {
        let fair = share(r, parameter.unwrap_or_default());
        if fair < 0.0 {
            let reason = format!("outcome {} would get a negative probability", place + 1);
            return Err(no_solution(method, &reason));
        }
        probabilities.push(Probability::saturating(fair));
    }
    Ok(Implied { probabilities, margin, parameter })
}

/// Shin's formula, rationalised so that it stays accurate as z nears 1.
fn shin_share(weight: f64, z: f64) -> f64 {
    2.0 * weight / ((z * z + 4.0 * (1.0 - z) * weight).sqrt() + z)
}

fn no_solution(method: MarginMethod, reason: &str) -> Error {
    Error::new(
        Code::NoSolution,
        format!("the {method} method has no valid solution: {reason}"),
        Remedy::new(
            "Check that the odds cover every outcome, or use {} or power.",
            [Control::Method.set("multiplicative")],
        ),
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::probability::{OddsFormat, assert_near};

    fn book(decimals: &[f64]) -> Vec<Odds> {
        decimals.iter().map(|d| Odds::parse(&d.to_string(), OddsFormat::Decimal).unwrap()).collect()
    }

    #[test]
    fn each_method_agrees_with_penaltyblog() {
        let favourite = [0.40302812, 0.4053866, 0.40510717, 0.4041313, 0.40477941];
        for (&method, want) in MarginMethod::ALL.iter().zip(favourite) {
            let fair = implied(&book(&[2.6, 2.4, 4.3]), method).unwrap();
            assert_near(fair.probabilities[1].get(), want);
            assert_near(fair.margin, 0.03384019);
        }
    }

    #[test]
    fn a_method_without_a_solution_says_so() {
        let shin = implied(&book(&[2.7, 3.6, 3.4]), MarginMethod::Shin);
        let additive = implied(&book(&[1.3, 4.0, 8.0, 15.0, 101.0]), MarginMethod::Additive);
        assert_eq!([shin.unwrap_err().code(), additive.unwrap_err().code()], [Code::NoSolution; 2]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn every_answer_adds_up_to_one(decimals in prop::collection::vec(1.01..30.0f64, 2..8)) {
            for fair in MarginMethod::ALL.iter().flat_map(|&method| implied(&book(&decimals), method)) {
                assert_near(fair.probabilities.iter().map(|p| p.get()).sum(), 1.0);
            }
        }
    }
}
