//! What to take from each row.

use crate::{
    Result,
    tables::{
        cells::ScaleEvidence,
        formats::Layout,
        limits::bad_table,
        options::ReadingOptions,
        reading::Reading,
        truth::{Rule, Truth},
    },
};

pub struct Plan {
    pub layout: Layout,
    pub reading: Reading,
    /// The reading's truth, without which there is nothing to score.
    pub truth: Truth,
    pub options: ReadingOptions,
    /// Further columns whose values are numbered, such as the group and the time.
    pub labels: Vec<usize>,
    pub chunk_size: usize,
    pub threads: usize,
}

impl Plan {
    pub fn new(layout: Layout, reading: Reading, options: &ReadingOptions) -> Result<Self> {
        let Some(truth) = reading.truth.clone() else {
            return Err(
                bad_table("there are no outcomes", "Add a column of them.").in_file(layout.name)
            );
        };
        Ok(Self {
            layout,
            reading,
            truth,
            options: options.clone(),
            labels: Vec::new(),
            // Larger chunks take more memory and are no quicker. Smaller ones are merged too often.
            chunk_size: 1 << 20,
            // More threads than this only wait for the reading and merging, and each costs memory.
            threads: rayon::current_num_threads().min(8),
        })
    }

    /// Has a column's values numbered, and returns its place among each row's labels.
    pub fn label(&mut self, column: usize) -> usize {
        self.labels.push(column);
        self.labels.len() - 1
    }

    /// Every column that the scan looks at.
    pub fn columns(&self) -> Vec<usize> {
        let Self { reading, truth, .. } = self;
        let mut columns = vec![truth.column];
        if let Rule::Matches(predicted) = truth.rule {
            columns.push(predicted);
        }
        columns.extend(reading.forecasts.chances().iter().map(|chances| chances.column));
        columns.extend(reading.filter.tests.iter().map(|test| test.column));
        columns.extend([truth.state, reading.forecaster].into_iter().flatten());
        columns.extend(reading.question.iter().chain(&self.labels));
        columns
    }

    /// Gives each column the scale that all its values show. Returns whether any has changed.
    pub fn rescale(&mut self, evidence: &[ScaleEvidence]) -> bool {
        let mut has_changed = false;
        for (chances, evidence) in self.reading.forecasts.chances_mut().iter_mut().zip(evidence) {
            let scaling = evidence.scaling(self.options.scale);
            has_changed |= scaling != chances.scaling;
            chances.scaling = scaling;
        }
        has_changed
    }
}
