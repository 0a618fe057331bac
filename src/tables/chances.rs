//! Turning the cells of every option into one forecast.

use super::cells::{Chance, Scale, from_percent};
use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy},
    probability::{Probability, number},
};

/// The chances that `cells` stand for. Odds lose their margin in proportion, and logits go through
/// the softmax. Plain chances are kept as they are, if rounding can explain their sum.
pub fn whole_forecast(cells: &[Chance], scale: Scale) -> Result<Vec<Probability>> {
    let mut values = Vec::with_capacity(cells.len());
    for &cell in cells {
        values.push(share_of(cell, scale)?);
    }
    if scale == Scale::Logit {
        let largest = values.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        for value in &mut values {
            *value = (*value - largest).exp();
        }
    }
    let total: f64 = values.iter().sum();
    let divisor = match scale {
        Scale::Logit => total,
        Scale::Odds if (0.9..=1.6).contains(&total) => total,
        Scale::Fraction | Scale::Percent if (total - 1.0).abs() <= slack(&values) => 1.0,
        Scale::Odds | Scale::Fraction | Scale::Percent => return Err(bad_total(total, scale)),
    };
    Ok(values.into_iter().map(|value| Probability::saturating(value / divisor)).collect())
}

fn share_of(cell: Chance, scale: Scale) -> Result<f64> {
    let share = match (cell, scale) {
        (Chance::Bare(logit), Scale::Logit) => return Ok(logit),
        (Chance::Bare(odds), Scale::Odds) if odds >= 1.0 => 1.0 / odds,
        (Chance::Bare(share), Scale::Fraction)
        | (Chance::Signed(share), Scale::Fraction | Scale::Percent) => share,
        (Chance::Bare(percent), Scale::Percent) => from_percent(percent),
        (Chance::Missing, _) => {
            let hint = "Give every option a chance, which may be 0.";
            return Err(Error::new(Code::BadEstimate, "an option has no chance", hint));
        }
        _ => f64::NAN,
    };
    if (-0.001..=1.001).contains(&share) {
        return Ok(share);
    }
    let message = format!("a chance cannot be read on the scale {scale}");
    let remedy = Remedy::new(
        "Correct it, or say what the numbers are with {}.",
        [Control::Scale.set("NAME")],
    );
    Err(Error::new(Code::BadProbability, message, remedy))
}

/// How far from 1 rounding to two places can take a sum, within reason.
fn slack(values: &[f64]) -> f64 {
    (0.005 * values.len() as f64).clamp(0.02, 0.05) + 1e-9
}

fn bad_total(total: f64, scale: Scale) -> Error {
    let percent = number::brief(total * 100.0);
    let message = if scale == Scale::Odds {
        format!("these odds imply chances that add up to {percent}%")
    } else {
        format!("the chances of the options add up to {percent}%, not 100%")
    };
    Error::new(
        Code::BadEstimate,
        message,
        "Check that every option is there, and that only one can happen.",
    )
}
