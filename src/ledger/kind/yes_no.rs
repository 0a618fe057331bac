//! Questions that are answered yes or no.

use super::answer::{Estimate, Outcome};
use crate::{Result, probability::Pool};

pub fn read_estimate(text: &str) -> Result<Estimate> {
    text.parse().map(Estimate::Probability)
}

pub fn read_outcome(text: &str) -> Option<Outcome> {
    match text.to_lowercase().as_str() {
        "yes" | "y" | "true" | "1" => Some(Outcome::Happened(true)),
        "no" | "n" | "false" | "0" => Some(Outcome::Happened(false)),
        _ => None,
    }
}

pub fn pooled(estimates: &[&Estimate], pool: Pool) -> Option<Estimate> {
    let chances: Vec<_> = estimates.iter().filter_map(|estimate| estimate.probability()).collect();
    pool.combine(&chances).ok().map(Estimate::Probability)
}
