//! The report of `train progress`. Each drill words its own part.

use super::Report;
use crate::{
    operations::training::Progress,
    view::{Block, Document},
};

const CLAIM: &str = "Practice makes these tasks quicker and surer. \
    Whether it carries over to real forecasts is not known.";

impl Report for Progress {
    fn document(&self) -> Document {
        let mut blocks = Vec::new();
        for (_, drill) in &self.drills {
            blocks.extend(drill.blocks());
        }
        if blocks.is_empty() {
            blocks.push(Block::text("There is nothing to show yet."));
        }
        blocks.push(Block::aside(CLAIM));
        Document::new("Your progress", blocks)
    }
}
