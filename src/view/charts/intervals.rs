//! Brier scores with their intervals, one to a row, on a scale that starts at 0.

use askama::Template;

use super::{
    Chart,
    drawing::{Whisker, clipped, px},
};
use crate::probability::Interval;

const LEFT: f64 = 16.0;
const WIDTH: f64 = 328.0;
const ROW_HEIGHT: usize = 38;
/// The distances between ticks to choose from, in hundredths.
const STEPS: [f64; 5] = [1.0, 2.0, 5.0, 10.0, 20.0];

pub struct ScoreInterval {
    label: String,
    score: f64,
    interval: Interval,
}

#[derive(Template)]
#[template(path = "charts/intervals.svg")]
pub struct IntervalChart {
    title: &'static str,
    rows: Vec<IntervalRow>,
    /// The place and value of each tick.
    ticks: Vec<(f64, f64)>,
    bottom: usize,
}

struct IntervalRow {
    label: String,
    value: String,
    y: usize,
    whisker: Whisker,
}

impl ScoreInterval {
    /// Returns `None` for a score that cannot be drawn.
    pub fn new(label: &str, score: Option<f64>, interval: Option<Interval>) -> Option<Self> {
        Some(Self { label: clipped(label, 40), score: score?, interval: interval? })
    }
}

impl IntervalChart {
    pub fn new(title: &'static str, scores: Vec<ScoreInterval>) -> Self {
        let highest = scores.iter().map(|row| row.interval.high()).fold(0.0, f64::max) * 100.0;
        let step = STEPS.into_iter().find(|step| step * 5.0 >= highest).unwrap_or(20.0);
        let steps = (highest / step).ceil().max(1.0);
        let x = |value: f64| px(LEFT + value * 100.0 / (steps * step) * WIDTH);

        let mut rows = Vec::new();
        for (place, ScoreInterval { label, score, interval }) in scores.into_iter().enumerate() {
            rows.push(IntervalRow {
                label,
                value: format!("{score:.3}"),
                y: place * ROW_HEIGHT + 16,
                whisker: Whisker {
                    low: x(interval.low()),
                    middle: x(score),
                    high: x(interval.high()),
                },
            });
        }
        let mut ticks = Vec::new();
        for tick in 0..=steps as u8 {
            let value = f64::from(tick) * step / 100.0;
            ticks.push((x(value), value));
        }
        Self { title, bottom: rows.len() * ROW_HEIGHT + 6, rows, ticks }
    }
}

impl Chart for IntervalChart {}
