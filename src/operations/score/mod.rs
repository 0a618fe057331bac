//! Scoring: how good the forecasts are, and whether that could be luck.

mod backtest;
mod cautions;
mod comparison;
mod given;
mod ledger;
mod matched;
mod options;
mod report;
mod scores;
mod source;
mod table;

use crate::Result;

pub use backtest::{Backtest, backtest, track_records};
pub use cautions::too_short;
pub use comparison::{Compared, compare};
pub use given::{check_predictions_md, score_forecasts};
#[cfg(any(fuzzing, test))]
pub use options::Quick;
pub use options::ScoreOptions;
pub use report::{KindScores, Named, ScoreReport};
pub use scores::Scores;
pub use source::Source;

pub fn score(source: &Source, options: &ScoreOptions) -> Result<ScoreReport> {
    match source.open()? {
        source::Opened::Tables(files, reading) => table::score(files, reading, options),
        source::Opened::Ledger(open) => {
            let mut report = ledger::score(&open.ledger, options)?;
            report.source = open.name;
            for (reason, count) in open.skipped {
                report.skip(&reason, count);
            }
            report.warnings.extend(open.warnings);
            Ok(report)
        }
    }
}
