//! The distinct values of a table's further columns, read once each.

use super::{
    cells::{Chance, ScaleEvidence},
    flaws,
    formats::Layout,
    scan::Names,
    weights::weight_in,
};
use crate::{Error, Result, probability::Probability};

/// A slot is the place of a column among `columns`.
#[derive(Clone, Copy)]
pub struct Labelled<'a> {
    pub layout: &'a Layout,
    pub columns: &'a [usize],
    pub values: &'a [Names],
}

impl<'a> Labelled<'a> {
    /// Each distinct cell, with the line on which it first stands.
    pub fn cells(&self, slot: usize) -> impl Iterator<Item = (u64, &'a str)> + use<'a> {
        let names = &self.values[slot];
        names.lines.iter().copied().zip(names.names.iter().map(String::as_str))
    }

    pub fn placed(&self, line: u64, slot: usize, error: Error) -> Error {
        self.layout.in_cell(line, self.columns[slot], error)
    }

    /// A bad weight is `None` if it is to be skipped.
    pub fn weights(&self, slot: usize, skips_invalid: bool) -> Result<Vec<Option<f64>>> {
        let mut weights = Vec::new();
        for (line, text) in self.cells(slot) {
            weights.push(match weight_in(text) {
                Ok(weight) => Some(weight),
                Err(_) if skips_invalid => None,
                Err(error) => return Err(self.placed(line, slot, error)),
            });
        }
        Ok(weights)
    }

    /// An empty cell is `None`.
    pub fn base_rates(&self, slot: usize) -> Result<Vec<Option<Probability>>> {
        let mut evidence = ScaleEvidence::default();
        for (_, text) in self.cells(slot) {
            evidence.see(Chance::parse(text));
        }
        let scaling = evidence.scaling(None);
        let mut rates = Vec::new();
        for (line, text) in self.cells(slot) {
            let chance = Chance::parse(text);
            rates.push(match scaling.probability(chance) {
                Ok(rate) => Some(Probability::saturating(rate)),
                Err(_) if chance == Chance::Missing => None,
                Err(flaw) => return Err(self.placed(line, slot, flaws::refusal(flaw, text, None))),
            });
        }
        Ok(rates)
    }
}
