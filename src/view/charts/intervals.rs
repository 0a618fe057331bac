//! Scores with their intervals, one to a row, on a scale that holds 0.

use askama::Template;

use super::{
    Chart,
    axis::AmountAxis,
    drawing::{Whisker, clipped, row_x},
};
use crate::{probability::Interval, view::numbers::NumberFormat};

const ROW_HEIGHT: usize = 38;

pub struct ScoreInterval {
    label: String,
    score: f64,
    interval: Interval,
}

#[derive(Template)]
#[template(path = "charts/intervals.svg")]
pub struct IntervalChart {
    title: String,
    /// What stands under the axis.
    caption: String,
    rows: Vec<IntervalRow>,
    /// The place and label of each tick.
    ticks: Vec<(f64, String)>,
    /// The place of 0, if there is anything below it.
    zero: Option<f64>,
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
    pub fn of_briers(title: &str, scores: Vec<ScoreInterval>) -> Self {
        Self::new(title, "Brier score with its 95% interval; lower is better", scores)
    }

    pub fn new(title: &str, caption: &str, scores: Vec<ScoreInterval>) -> Self {
        let extremes =
            scores.iter().flat_map(|row| [row.interval.low(), row.score, row.interval.high()]);
        let axis = AmountAxis::holding(extremes);
        let x = |value: f64| row_x(axis.place(value));
        let format = NumberFormat::fitting(scores.iter().map(|row| Some(row.score)));

        let mut rows = Vec::new();
        for (place, ScoreInterval { label, score, interval }) in scores.into_iter().enumerate() {
            rows.push(IntervalRow {
                label,
                value: format.number(score).replace('-', "−"),
                y: place * ROW_HEIGHT + 16,
                whisker: Whisker {
                    low: x(interval.low()),
                    middle: x(score),
                    high: x(interval.high()),
                },
            });
        }
        Self {
            title: title.to_owned(),
            caption: caption.to_owned(),
            ticks: axis.ticks().into_iter().map(|(place, label)| (row_x(place), label)).collect(),
            zero: (axis.place(0.0) > 0.0).then(|| x(0.0)),
            bottom: rows.len() * ROW_HEIGHT + 6,
            rows,
        }
    }
}

impl Chart for IntervalChart {}
