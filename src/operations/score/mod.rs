//! Scoring: how good the forecasts are, whether that could be luck, and what would correct them.

mod backtest;
mod cautions;
mod comparison;
mod forecasts;
mod given;
mod kinds;
mod ledger;
mod options;
mod order;
mod questions;
mod recalibration;
mod report;
mod requirements;
mod scores;
mod source;
mod standings;
mod yes_no;

pub use backtest::{Backtest, BacktestRequest, backtest, track_records};
pub use cautions::too_short;
pub use comparison::{BASE_RATE, CompareRequest, Compared, POOLED, compare};
pub use forecasts::NAMELESS;
pub use given::{check_predictions_md, score_forecasts, score_table};
pub use kinds::KindScores;
#[cfg(any(fuzzing, test))]
pub use options::Quick;
pub use options::{ScoreOptions, TableName};
pub use recalibration::{RecalibrateRequest, Recalibrated, recalibrate};
pub use report::{ScoreReport, score};
pub use scores::Scores;
pub use source::Source;
pub use standings::{Named, Standings};
pub use yes_no::MOST_PANELS;
