//! Keeping every row, for the measures that need them all.

use super::{Forecast, Renumbering, Sink, reader::SAME_ROW};
use crate::{probability::Probability, scoring::Observation};

#[derive(Clone, Copy)]
pub struct Row {
    key: u64,
    pub question: u32,
    pub forecaster: u32,
}

/// The rows in the table's order, in the chunks that they were read in.
#[derive(Default)]
pub struct Rows {
    pub chunks: Vec<Part>,
    /// The rows of a wide table that no column names are numbered as questions.
    pub numbers_unnamed: bool,
    pub unnamed: u32,
}

#[derive(Default)]
pub struct Part {
    pub rows: Vec<Row>,
    /// Each row's labels, one row after another.
    pub labels: Vec<u32>,
}

impl Row {
    /// Unnamed questions are numbered from here, which no table's named ones reach.
    pub const FIRST_UNNAMED: u32 = 1 << 31;

    pub fn observation(self) -> Observation {
        Observation { key: self.key, question: self.question, cluster: self.question }
    }
}

impl Sink for Rows {
    type Part = Part;

    #[inline]
    fn add(part: &mut Part, forecast: Forecast<'_>) {
        let key =
            Observation::new(Probability::saturating(forecast.probability), forecast.happened).key;
        part.rows.push(Row { key, question: forecast.question, forecaster: forecast.forecaster });
        if !forecast.labels.is_empty() {
            part.labels.extend(forecast.labels);
        }
    }

    fn merge(&mut self, part: &mut Part, numbers: &Renumbering<'_>) {
        let renumber = |row: &Row| {
            let question = match row.question {
                Observation::ALONE if !self.numbers_unnamed => Observation::ALONE,
                unnamed @ (Observation::ALONE | SAME_ROW) => {
                    self.unnamed += u32::from(unnamed == Observation::ALONE);
                    Row::FIRST_UNNAMED + self.unnamed - 1
                }
                named => numbers.questions[named as usize],
            };
            Row { key: row.key, question, forecaster: numbers.forecasters[row.forecaster as usize] }
        };
        let labels = part
            .labels
            .iter()
            .zip(numbers.labels.iter().cycle())
            .map(|(&own, numbers)| numbers[own as usize]);
        self.chunks.push(Part {
            rows: part.rows.iter().map(renumber).collect(),
            labels: labels.collect(),
        });
        part.rows.clear();
        part.labels.clear();
    }
}
