//! The reports of `compare` and `backtest`.

use super::Report;
use crate::{
    Diagnostic,
    operations::score::{Backtest, Compared},
    probability::{Interval, PoolMethod},
    scoring::{Comparison, backtest::SMALLEST_PANEL},
    text::counted,
    view::{Block, Document, NumberFormat::Score, Table},
};

impl Report for Compared {
    fn document(&self) -> Document {
        let Comparison { n, brier_a, brier_b, difference, low, high, .. } = self.comparison;
        let title = format!(
            "{} and {} on the {} that both answered",
            self.a,
            self.b,
            counted(n, "question")
        );
        let interval = low.zip(high).and_then(|(low, high)| Interval::checked(low, high));
        let rows = [
            (self.a.as_str(), brier_a, None),
            (&self.b, brier_b, None),
            ("difference", difference, interval),
        ];
        let table = Table::with_rows(&title, &rows)
            .text("forecaster", |(name, ..)| *name)
            .number("Brier", Score, |(_, brier, _)| *brier)
            .interval(Score, |(.., interval)| *interval)
            .finish();
        let mut blocks = vec![
            Block::strong(&self.verdict),
            Block::Table(table),
            Block::aside("A lower Brier score is better."),
        ];
        blocks.extend(self.provenance.iter().map(Block::aside));
        Document::new(title, blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Backtest {
    fn document(&self) -> Document {
        let questions = counted(self.questions, "question");
        let title = format!("Pooling on {questions} with {SMALLEST_PANEL} or more forecasters");
        let is_log_odds = |method: &str| method == PoolMethod::LogOdds.as_str();
        let table = Table::with_rows(&title, &self.methods)
            .text("method", |row| row.method)
            .number("Brier", Score, |row| row.brier)
            .interval(Score, |row| row.brier_interval)
            .number("vs member", Score, |row| row.against_member.difference)
            .number("vs log-odds", Score, |row| {
                if is_log_odds(row.method) { None } else { row.against_log_odds.difference }
            })
            .interval(Score, |row| {
                if is_log_odds(row.method) { None } else { row.against_log_odds.interval() }
            })
            .finish();
        let note = format!(
            "The average member scored {}. Lower is better, so a negative difference is a gain.",
            Score.or_dash(self.average_member)
        );
        let mut blocks =
            vec![Block::strong(&self.verdict), Block::Table(table), Block::aside(note)];
        blocks.extend(self.provenance.iter().map(Block::aside));
        Document::new(title, blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
