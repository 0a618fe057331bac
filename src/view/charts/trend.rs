//! A few lines over equal steps, such as the rounds of a game.

use askama::Template;

use super::{
    Chart, Stroke,
    drawing::{points, px},
};
use crate::probability::number::brief;

const WIDTH: f64 = 240.0;
const HEIGHT: f64 = 180.0;
const LABEL_HEIGHT: f64 = 14.0;
const SPARKS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

#[derive(Template)]
#[template(path = "charts/trend.svg")]
pub struct TrendChart {
    pub title: String,
    /// The value at the top of the scale, which starts at 0.
    pub top: f64,
    pub unit: &'static str,
    pub first_step: String,
    pub last_step: String,
    pub lines: Vec<TrendLine>,
}

pub struct TrendLine {
    pub label: String,
    pub stroke: Stroke,
    pub values: Vec<f64>,
}

impl TrendChart {
    /// From the top down.
    fn ticks(&self) -> [String; 5] {
        [4.0, 3.0, 2.0, 1.0, 0.0]
            .map(|quarters| format!("{}{}", self.top * quarters / 4.0, self.unit))
    }

    fn corners(&self, line: &TrendLine) -> Vec<(f64, f64)> {
        let step = WIDTH / line.values.len().saturating_sub(1).max(1) as f64;
        let mut corners = Vec::new();
        for (place, value) in line.values.iter().enumerate() {
            corners.push((px(place as f64 * step), px(HEIGHT * (1.0 - value / self.top))));
        }
        corners
    }

    fn path(&self, line: &TrendLine) -> String {
        points(self.corners(line))
    }

    /// Beside the end of its line, unless the first line's label is in the way.
    fn label_y(&self, line: &TrendLine) -> f64 {
        let end = |line| self.corners(line).last().map_or(0.0, |corner| corner.1);
        let own = end(line);
        let first = end(&self.lines[0]);
        if std::ptr::eq(line, &self.lines[0]) || (own - first).abs() >= LABEL_HEIGHT {
            return own;
        }
        let is_at_top = first < LABEL_HEIGHT;
        let is_at_bottom = first > HEIGHT - LABEL_HEIGHT;
        let goes_below = is_at_top || (!is_at_bottom && own >= first);
        if goes_below { first + LABEL_HEIGHT } else { first - LABEL_HEIGHT }
    }
}

impl Chart for TrendChart {
    fn in_text(&self) -> Vec<String> {
        let spark = |value: &f64| SPARKS[((value / self.top * 8.0) as usize).min(7)];
        let mut text = Vec::new();
        for line in &self.lines {
            if line.stroke != Stroke::Guide {
                let sparks: String = line.values.iter().map(spark).collect();
                let last = line.values.last().copied().map(brief).unwrap_or_default();
                text.push(format!("{:<8} {sparks}  {last}{}", line.label, self.unit));
            }
        }
        text
    }
}
