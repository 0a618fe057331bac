//! What the report says about one kind of forecast.

use crate::view::{
    Block,
    charts::{Chart, DiagonalChart, Panel},
};

pub struct Part {
    /// Its heading, when it follows another kind.
    pub title: &'static str,
    /// What one forecast of this kind is called.
    pub noun: &'static str,
    pub n: usize,
    pub questions: usize,
    pub forecasters: Vec<String>,
    /// The sentences that the reader came for, the chief one first.
    pub answer: Vec<String>,
    /// The ranking in few columns, or a lone forecaster's chart.
    pub overview: Vec<Block>,
    pub sections: Vec<Block>,
    /// The chart that is saved by itself.
    pub figure: Option<Box<dyn Chart>>,
}

impl Part {
    pub fn answer_blocks(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        for sentence in &self.answer {
            blocks.push(if blocks.is_empty() {
                Block::strong(sentence)
            } else {
                Block::text(sentence)
            });
        }
        blocks
    }
}

/// The panels as one chart, unless there are none.
pub fn figure(
    panels: Vec<Panel>,
    chart: fn(Vec<Panel>) -> DiagonalChart,
) -> Option<Box<dyn Chart>> {
    if panels.is_empty() {
        return None;
    }
    Some(Box::new(chart(panels)))
}

/// A section with a chart for each panel, which only a page shows.
pub fn gallery(
    title: &str,
    key: &str,
    panels: Vec<Panel>,
    chart: fn(Vec<Panel>) -> DiagonalChart,
) -> Option<Block> {
    if panels.is_empty() {
        return None;
    }
    let charts = panels.into_iter().map(|panel| Block::chart(chart(vec![panel]))).collect();
    Some(Block::Illustration(vec![Block::section(
        title,
        vec![Block::aside(key), Block::Gallery(charts)],
    )]))
}
