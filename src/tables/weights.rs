//! Reading how much a row counts.

use super::cells::Chance;
use crate::{Code, Error, Result, text::quoted};

/// Beyond these, the square of one weight beside another would be lost.
const RANGE: std::ops::RangeInclusive<f64> = 1e-50..=1e50;

pub fn weight_in(text: &str) -> Result<f64> {
    match Chance::parse(text) {
        Chance::Bare(weight) | Chance::Signed(weight)
            if weight == 0.0 || RANGE.contains(&weight) =>
        {
            Ok(weight)
        }
        _ => {
            let message = format!("there is no weight but {}", quoted(text));
            Err(Error::new(Code::BadValue, message, "Give each row a number of 0 or more."))
        }
    }
}
