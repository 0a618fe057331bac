//! How good forecasts were, and whether that could be luck.
//!
//! ```
//! use calibrant::probability::Probability;
//! use calibrant::scoring::{Observation, Scorer};
//!
//! let record = [
//!     Observation::new(Probability::new(0.8)?, true),
//!     Observation::new(Probability::new(0.4)?, false),
//! ];
//! let measures = Scorer::new().score(&record);
//! assert!((measures.brier.unwrap() - 0.1).abs() < 1e-12);
//! assert!(measures.too_short);
//! # Ok::<(), calibrant::Error>(())
//! ```

pub(crate) mod backtest;
mod bins;
mod chance;
mod choices;
mod comparison;
mod isotonic;
mod logistic;
mod loss;
mod measures;
mod observation;
mod ranges;
mod reliability;
mod sample;
mod scorer;
mod selection;
mod tally;
pub(crate) mod uncertainty;

#[cfg(test)]
mod honesty;
#[cfg(test)]
mod tests;

pub use bins::{Bin, Binning};
pub use choices::choice_brier;
pub use comparison::{Comparison, compare};
pub use loss::{brier, log_loss};
pub use measures::{Confidence, Measures};
pub use observation::Observation;
pub use ranges::interval_score;
pub use reliability::{BandPoint, CurvePoint, Reliability};
pub use scorer::Scorer;
pub use selection::Selection;

pub(crate) use backtest::Timing;
pub(crate) use bins::uniform_edges;
pub(crate) use choices::{ChoiceRow, ChoiceScores};
pub(crate) use measures::SHORT_RECORD;
pub(crate) use ranges::{NumberScores, RangeRow};
pub(crate) use scorer::Track;
pub(crate) use selection::{Life, Spell, TimeAverage, time_weights};
