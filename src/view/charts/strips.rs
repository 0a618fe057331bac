//! Chances as marks along strips that run from 0% to 100%, one strip to a row.

use askama::Template;

use super::{
    Chart,
    axis::ShareAxis,
    drawing::{clipped, row_x},
};

const ROW_HEIGHT: usize = 38;
/// Equal chances are piled up to this height, and more are only counted.
const TALLEST_PILE: usize = 3;

pub struct Strip {
    pub label: String,
    /// What stands at the end of its label.
    pub value: String,
    /// Drawn as a tick.
    pub base_rate: Option<f64>,
    /// Drawn as a ring, joined to the tick and to the first dot.
    pub first: Option<f64>,
    pub dots: Vec<f64>,
}

#[derive(Template)]
#[template(path = "charts/strips.svg")]
pub struct StripChart {
    title: &'static str,
    has_key: bool,
    rows: Vec<StripRow>,
    ticks: Vec<(f64, String)>,
    bottom: usize,
}

struct StripRow {
    label: String,
    value: String,
    y: usize,
    base_rate: Option<f64>,
    first: Option<f64>,
    /// Each with its height in its pile.
    dots: Vec<(f64, usize)>,
}

impl StripChart {
    pub fn new(title: &'static str, strips: Vec<Strip>) -> Self {
        let mut rows = Vec::new();
        for (place, strip) in strips.into_iter().enumerate() {
            rows.push(StripRow {
                label: clipped(&strip.label, 46_usize.saturating_sub(strip.value.len()).max(12)),
                value: strip.value,
                y: place * ROW_HEIGHT + 14,
                base_rate: strip.base_rate.map(row_x),
                first: strip.first.map(row_x),
                dots: piled(strip.dots),
            });
        }
        let ticks = ShareAxis::Even.ticks().into_iter();
        Self {
            title,
            has_key: rows.iter().any(|row| row.first.is_some()),
            ticks: ticks.map(|(place, label)| (row_x(place), label)).collect(),
            bottom: rows.len() * ROW_HEIGHT + 4,
            rows,
        }
    }

    fn height(&self) -> usize {
        self.bottom + if self.has_key { 46 } else { 24 }
    }
}

impl Chart for StripChart {}

fn piled(mut chances: Vec<f64>) -> Vec<(f64, usize)> {
    chances.sort_by(f64::total_cmp);
    let mut dots = Vec::new();
    for pile in chances.chunk_by(|a, b| row_x(*a) == row_x(*b)) {
        dots.extend((0..pile.len().min(TALLEST_PILE)).map(|height| (row_x(pile[0]), height)));
    }
    dots
}
