//! The rows of totals and averages that a spreadsheet may have under its amounts.

use super::cells::Cells;
use crate::{
    tables::other_reading::{OtherReading, OutcomeColumns, Shape},
    text::squashed,
};

const WORDS: [&str; 7] = ["total", "totals", "grandtotal", "sum", "average", "avg", "mean"];
/// How far a total may be out through rounding, as a part of it.
const SLACK: f64 = 0.005;

/// The sums so far of the columns of forecasts and answers.
pub struct Totals {
    sums: Vec<Sum>,
}

struct Sum {
    column: usize,
    total: f64,
    count: f64,
}

impl Totals {
    pub fn new(reading: &OtherReading) -> Self {
        let mut columns = match reading.shape {
            Shape::Range(range) => vec![range.low, range.high],
            Shape::Quantiles { value, .. } => vec![value],
            // A total of chances is refused as a forecast, and has no outcome.
            Shape::OptionColumns { .. } | Shape::OptionRows { .. } => {
                return Self { sums: Vec::new() };
            }
        };
        columns.extend(reading.outcome.iter().flat_map(OutcomeColumns::columns));
        let sums = columns.into_iter().map(|column| Sum { column, total: 0.0, count: 0.0 });
        Self { sums: sums.collect() }
    }

    /// A question or a model may be called "Total" or "mean", so the numbers must bear the word out.
    pub fn are_in(&self, cells: Cells<'_>) -> bool {
        let is_borne_out = |sum: &Sum| match cells.amount(sum.column) {
            Ok(Some(value)) => sum.is_summed_up_by(value),
            Ok(None) | Err(_) => false,
        };
        let has_word = |column: usize| WORDS.contains(&squashed(cells.text(column)).as_str());
        !self.sums.is_empty()
            && self.sums.iter().all(is_borne_out)
            && (0..cells.layout.header.len()).any(has_word)
    }

    pub fn add(&mut self, cells: Cells<'_>) {
        for sum in &mut self.sums {
            if let Ok(Some(value)) = cells.amount(sum.column) {
                sum.total += value;
                sum.count += 1.0;
            }
        }
    }
}

impl Sum {
    fn is_summed_up_by(&self, value: f64) -> bool {
        let is_near = |exact: f64| (value - exact).abs() <= SLACK * exact.abs();
        self.count >= 2.0 && (is_near(self.total) || is_near(self.total / self.count))
    }
}
