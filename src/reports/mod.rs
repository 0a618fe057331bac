//! What each response says, in words and in order. Every front end draws the same [`Document`].

mod audit;
mod briefing;
mod calculators;
mod class;
mod comparison;
mod digest;
mod ledger_file;
mod measures;
mod members;
mod question;
mod question_list;
mod recalibration;
mod report;
mod review;
mod score;
mod training;
pub mod trial;

pub use briefing::findings as briefing_findings;
pub use recalibration::correction_figure;
pub use report::Report;
pub use score::{score_csv, score_figure, score_overview, unmet_requirements};
