//! The isotonic fit of outcomes on forecasts, by pooling adjacent violators.
//!
//! The curve, and the split of the Brier score into `mcb`, `dsc` and `unc`, are those of
//! Dimitriadis, Gneiting and Jordan (2021), "Stable reliability diagrams for probabilistic
//! classifiers".

use super::tally::Cell;
use crate::scoring::tally::Mass;

/// A rising fit, built by pushing one cell at a time in order of forecast.
#[derive(Default)]
pub struct Fit {
    blocks: Vec<Block>,
}

/// Neighbouring cells that share one fitted value.
#[derive(Clone, Copy)]
pub struct Block {
    /// The index after its last cell.
    pub end: usize,
    count: f64,
    happened: f64,
}

impl Block {
    pub fn frequency(self) -> f64 {
        self.happened / self.count
    }
}

impl Fit {
    pub fn from_cells<M: Mass>(cells: &[Cell<M>]) -> Self {
        let mut fit = Self::default();
        for cell in cells {
            fit.push(cell.all(), cell.events());
        }
        fit
    }

    pub fn clear(&mut self) {
        self.blocks.clear();
    }

    pub fn push(&mut self, count: f64, happened: f64) {
        let end = self.blocks.last().map_or(0, |last| last.end) + 1;
        let mut block = Block { end, count, happened };
        while let Some(before) = self
            .blocks
            .pop_if(|before| before.happened * block.count >= block.happened * before.count)
        {
            block.count += before.count;
            block.happened += before.happened;
        }
        self.blocks.push(block);
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn value_at(&self, cell: usize) -> f64 {
        self.blocks[self.blocks.partition_point(|block| block.end <= cell)].frequency()
    }

    /// The sum of squared errors of the fitted values.
    pub fn squared_error(&self) -> f64 {
        self.blocks.iter().map(|block| block.happened * (1.0 - block.frequency())).sum()
    }
}
