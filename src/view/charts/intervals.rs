//! Scores with their intervals, one to a row, on a scale that starts at 0.

use askama::Template;

use super::{clipped, px};
use crate::probability::Interval;

const LEFT: f64 = 16.0;
const WIDTH: f64 = 328.0;
const ROW_HEIGHT: usize = 38;

#[derive(Template)]
#[template(path = "charts/intervals.svg")]
pub struct Intervals {
    title: &'static str,
    rows: Vec<Row>,
    /// The place and label of each grid line.
    ticks: Vec<(f64, f64)>,
    bottom: usize,
}

struct Row {
    label: String,
    value: String,
    y: usize,
    /// The places of the low end, the score and the high end.
    at: [f64; 3],
}

impl Intervals {
    /// Rows without a score are left out.
    pub fn new<'a>(
        title: &'static str,
        scores: impl IntoIterator<Item = (&'a str, Option<f64>, Option<Interval>)>,
    ) -> Self {
        let scores: Vec<_> = scores
            .into_iter()
            .filter_map(|(label, score, interval)| Some((label, score?, interval?)))
            .collect();
        let highest = scores.iter().map(|(.., interval)| interval.high()).fold(0.0, f64::max);
        let hundredths = [1u8, 2, 5, 10, 20]
            .into_iter()
            .map(f64::from)
            .find(|step| step * 5.0 >= highest * 100.0)
            .unwrap_or(20.0);
        let steps = (highest * 100.0 / hundredths).ceil().max(1.0);
        let x = |value: f64| px(LEFT + value * 100.0 / (steps * hundredths) * WIDTH);
        let row = |(place, &(label, score, interval)): (usize, &(&str, f64, Interval))| Row {
            label: clipped(label, 40),
            value: format!("{score:.3}"),
            y: place * ROW_HEIGHT + 16,
            at: [interval.low(), score, interval.high()].map(x),
        };
        let ticks = (0..=steps as u8)
            .map(|step| f64::from(step) * hundredths / 100.0)
            .map(|value| (x(value), value))
            .collect();
        Self {
            title,
            rows: scores.iter().enumerate().map(row).collect(),
            ticks,
            bottom: scores.len() * ROW_HEIGHT + 6,
        }
    }
}
