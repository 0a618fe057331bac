//! The calculators. Each shows its working, to three significant figures.

mod bayes;
mod combine;
mod odds;

pub use bayes::{BayesUpdate, Posterior, bayes_update, brief_odds, likelihood_ratios};
pub use combine::{CombineForecasts, Combined, combine_forecasts, combine_question};
pub use odds::{
    ConvertOdds, Converted, Fair, ImpliedProbabilities, convert_odds, implied_probabilities,
};

use super::{InField, Typed};
use crate::{Code, Error, Result};

/// The most values that a calculator takes.
const MOST_VALUES: usize = 10_000;

fn read_all<T>(
    values: &[Typed],
    field: &str,
    read: impl Fn(&Typed) -> Result<T>,
) -> Result<Vec<T>> {
    if values.len() > MOST_VALUES {
        let message = format!("{} values are more than the limit of {MOST_VALUES}", values.len());
        return Err(Error::new(Code::TooLarge, message, "Give fewer.").in_field(field));
    }
    values.iter().map(read).collect::<Result<_>>().in_field(field)
}
