//! Reading one chunk of delimited text into forecasts. This is the hot loop.

use std::ops::ControlFlow;

use super::{
    batch::{Batch, UNMET},
    grid::Grid,
    names::OwnNames,
    plan::Plan,
    reader::{Fault, Reader},
    sink::Sink,
};
use crate::{
    scoring::Observation,
    tables::{
        cells::{Chance, Flaw},
        formats::records::{self, Record},
        verdict::Verdict,
    },
};

/// So many bytes, and their columns, stay in the fastest cache.
const BATCH: usize = 8 << 10;

impl Reader<'_> {
    pub fn read<S: Sink>(&mut self, mut chunk: &[u8], part: &mut S::Part) {
        let layout = &self.plan.layout;
        let goes_by_column = self.goes_by_column();
        let mut grid = Grid::default();
        let mut batch = Batch::default();
        self.lines = 0;
        self.rows = 0;
        while !chunk.is_empty() {
            // This line feed may be inside quotes, but then the text before it is not regular.
            let last_feed = memchr::memrchr(b'\n', &chunk[..chunk.len().min(BATCH)]);
            if let Some(last_feed) = last_feed
                && goes_by_column
                && grid.index(&chunk[..=last_feed], layout.delimiter, layout.header.len())
            {
                let text;
                (text, chunk) = chunk.split_at(last_feed + 1);
                self.read_columns(&grid, text, &mut batch);
                self.take_rows::<S>(&batch, part, |reader, row, part| {
                    reader.row::<S>(&grid.record(text, row, reader.lines), part);
                });
                self.lines += grid.rows() as u64;
                self.rows += grid.rows() as u64;
                continue;
            }
            let length =
                chunk.get(..BATCH).and_then(|start| records::whole_length(start, layout.delimiter));
            let text;
            (text, chunk) = chunk.split_at(length.unwrap_or(chunk.len()));
            let first_line = self.lines;
            let end = records::each(text, layout.delimiter, |record| {
                let record = Record { line: first_line + record.line, ..*record };
                self.rows += 1;
                match record.runaway_cell() {
                    Some(column) => self.refuse(&record, column, Flaw::RunawayQuote, 1),
                    None => self.row::<S>(&record, part),
                }
                ControlFlow::Continue(())
            });
            self.lines += end.lines;
            if let Some(line) = end.open_quote {
                self.fault.get_or_insert((first_line + line, Fault::OpenQuote));
            }
        }
    }

    /// One column at a time, so that each loop is short and its lookups overlap.
    #[inline(never)]
    fn read_columns(&self, grid: &Grid, text: &[u8], batch: &mut Batch) {
        let Plan { reading, truth, labels, .. } = self.plan;
        let mut numbers = |names: &OwnNames,
                           column: Option<usize>,
                           absent: u32,
                           numbers: &mut Vec<u32>| match column {
            Some(column) => {
                names.find_all(text, || grid.spans(text, column), UNMET, &mut batch.words, numbers)
            }
            None => numbers.resize(grid.rows(), absent),
        };
        numbers(&self.forecasters, reading.forecaster, 0, &mut batch.forecasters);
        let question = reading.question.first().copied();
        numbers(&self.questions, question, Observation::ALONE, &mut batch.questions);
        batch.labels.resize(labels.len(), Vec::new());
        for ((names, &column), own) in self.labels.iter().zip(labels).zip(&mut batch.labels) {
            numbers(names, Some(column), 0, own);
        }
        batch.outcomes.clear();
        batch.outcomes.extend(
            grid.spans(text, truth.column)
                .map(|(start, end)| Verdict::plain(&text[start..end]).map_or(2, u8::from)),
        );
        batch.values.clear();
        batch.values.extend(
            grid.spans(text, reading.forecasts.chances()[0].column)
                .map(|span| Chance::plain(text, span).unwrap_or(f64::NAN)),
        );
    }
}
