//! The [`Interval`] type.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{Code, Error, Result};

/// A range of finite numbers that includes its bounds.
///
/// ```
/// use calibrant::probability::Interval;
///
/// assert!(Interval::new(10.0, 25.0)?.contains(25.0));
/// assert!(Interval::new(25.0, 10.0).is_err());
/// # Ok::<(), calibrant::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(description = "A range that includes its bounds.")]
pub struct Interval {
    low: f64,
    high: f64,
}

impl Interval {
    /// The range from `low` to `high`.
    ///
    /// # Errors
    ///
    /// Refuses bounds that are out of order or not finite.
    pub fn new(low: f64, high: f64) -> Result<Self> {
        Self::checked(low, high).ok_or_else(|| {
            let message = format!("{low} to {high} is not a range");
            Error::new(Code::BadEstimate, message, "Give two numbers, the lower one first.")
        })
    }

    /// The lower bound.
    pub fn low(self) -> f64 {
        self.low
    }

    /// The upper bound.
    pub fn high(self) -> f64 {
        self.high
    }

    /// The distance between the bounds.
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// Whether `value` is inside or on a bound.
    pub fn contains(self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub(crate) fn checked(low: f64, high: f64) -> Option<Self> {
        (low <= high && (high - low).is_finite()).then_some(Self { low, high })
    }

    pub(crate) fn around(centre: f64, margin: f64) -> Option<Self> {
        Self::checked(centre - margin, centre + margin)
    }
}
