//! Differences with their intervals, against zero and the smallest effect that matters.

use askama::Template;

use super::px;
use crate::probability::{Interval, number::to_figures};

const ROW_HEIGHT: usize = 40;

#[derive(Template)]
#[template(path = "charts/effects.svg")]
pub struct Effects {
    rows: Vec<Row>,
    /// The place and label of each tick.
    ticks: Vec<(f64, String)>,
    /// The left edge and width of the zone that is too small to act on.
    zone: (f64, f64),
    bottom: usize,
}

struct Row {
    label: &'static str,
    value: String,
    y: usize,
    /// The places of the low end, the difference and the high end.
    at: [f64; 3],
}

impl Effects {
    pub fn new(estimates: &[(&'static str, f64, Interval)], smallest_effect: f64) -> Self {
        let furthest = estimates
            .iter()
            .flat_map(|(.., interval)| [-interval.low(), interval.high()])
            .fold(smallest_effect * 1.2, f64::max);
        let step = (furthest / smallest_effect / 3.0).ceil() * smallest_effect;
        let steps = (furthest / step).ceil();
        let x = |value: f64| px(180.0 + value / (steps * step) * 160.0);
        let signed = |value: f64| value.to_string().replace('-', "−");
        let row =
            |(place, &(label, difference, interval)): (usize, &(&'static str, f64, Interval))| {
                Row {
                    label,
                    value: format!("{difference:.3}").replace('-', "−"),
                    y: place * ROW_HEIGHT + 18,
                    at: [interval.low(), difference, interval.high()].map(x),
                }
            };
        let ticks = (-(steps as i8)..=steps as i8)
            .map(|tick| f64::from(tick) * step)
            .map(|value| (x(value), signed(to_figures(value, 3))));
        Self {
            rows: estimates.iter().enumerate().map(row).collect(),
            ticks: ticks.collect(),
            zone: (x(-smallest_effect), px(x(smallest_effect) - x(-smallest_effect))),
            bottom: estimates.len() * ROW_HEIGHT + 6,
        }
    }
}
