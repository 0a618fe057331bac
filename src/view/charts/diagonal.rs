//! Charts in which the diagonal is the ideal: of reliability, of coverage, and of a correction.

use askama::Template;

use super::{
    Chart,
    axis::ShareAxis,
    diagonal_text,
    drawing::{points, px},
    panel::Panel,
};
use crate::{scoring::Reliability, text::counted};

const SIDE: f64 = 270.0;
const PANEL_WIDTH: usize = 360;
/// The room above a square for its titles, and below it for its labels.
const MARGINS: usize = 121;
const HISTOGRAM_ROOM: usize = 45;
const HISTOGRAM_HEIGHT: f64 = 34.0;

/// One or more panels in a grid, with a key under them.
#[derive(Template)]
#[template(path = "charts/diagonal.svg")]
pub struct DiagonalChart {
    wording: Wording,
    panels: Vec<Panel>,
}

struct Wording {
    title: &'static str,
    across: &'static str,
    up: &'static str,
    curve: &'static str,
    diagonal: &'static str,
}

impl DiagonalChart {
    pub fn reliability(panels: Vec<Panel>) -> Self {
        let wording = Wording {
            title: "Reliability chart: how often things happened at each forecast",
            across: "Forecast",
            up: "How often it happened",
            curve: "Observed",
            diagonal: "Calibrated",
        };
        Self { wording, panels }
    }

    pub fn coverage(panels: Vec<Panel>) -> Self {
        let wording = Wording {
            title: "Coverage chart: how often each central range held the answer",
            across: "Level of the central range",
            up: "How often it held the answer",
            curve: "Observed",
            diagonal: "Calibrated",
        };
        Self { wording, panels }
    }

    pub fn correction(panels: Vec<Panel>) -> Self {
        let wording = Wording {
            title: "Correction chart: what to say in place of each forecast",
            across: "What was said",
            up: "Corrected forecast",
            curve: "Corrected",
            diagonal: "Unchanged",
        };
        Self { wording, panels }
    }

    /// A player's own calibration in a drill.
    pub fn for_player(data: &Reliability) -> Self {
        let answers: u64 = data.histogram.iter().map(|bin| bin.n).sum();
        Self::reliability(vec![Panel::reliability(
            "Your calibration",
            counted(answers, "answer"),
            data,
        )])
    }

    fn columns(&self) -> usize {
        match self.panels.len() {
            4 => 2,
            count => count.clamp(1, 3),
        }
    }

    fn has_histogram(&self) -> bool {
        self.panels.iter().any(|panel| !panel.bars.is_empty())
    }

    /// How far under the top of a square its axis is.
    fn floor(&self) -> usize {
        SIDE as usize + if self.has_histogram() { HISTOGRAM_ROOM } else { 0 }
    }

    fn width(&self) -> usize {
        self.columns() * PANEL_WIDTH
    }

    fn height(&self) -> usize {
        self.panels.len().div_ceil(self.columns()) * (self.floor() + MARGINS) + 24
    }

    fn origin(&self, panel: &usize) -> String {
        let x = panel % self.columns() * PANEL_WIDTH + 66;
        let y = panel / self.columns() * (self.floor() + MARGINS) + 54;
        format!("{x} {y}")
    }

    fn has_band(&self) -> bool {
        self.panels.iter().any(|panel| !panel.band.is_empty())
    }

    fn has_whiskers(&self) -> bool {
        self.panels.iter().any(|panel| !panel.whiskers.is_empty())
    }

    fn key_left(&self) -> usize {
        if self.has_band() || self.has_whiskers() { 18 } else { 66 }
    }
}

impl Chart for DiagonalChart {
    /// Only a reliability curve says more than its table does.
    fn in_text(&self) -> Vec<String> {
        self.panels
            .iter()
            .filter(|panel| !panel.bars.is_empty())
            .flat_map(diagonal_text::lines)
            .collect()
    }
}

/// The parts of a panel in pixels.
impl Panel {
    fn drawn_ticks(&self) -> Vec<(f64, String)> {
        self.axis.ticks().into_iter().map(|(place, label)| (px(place * SIDE), label)).collect()
    }

    /// Marks of many powers of ten have long labels.
    fn tick_size(&self) -> usize {
        match self.axis {
            ShareAxis::Powers(5..) => 8,
            ShareAxis::Powers(_) => 10,
            ShareAxis::Even => 12,
        }
    }

    fn scale_note(&self) -> &'static str {
        if self.axis == ShareAxis::Even { "" } else { " (logarithmic scale)" }
    }

    fn drawn_curve(&self) -> String {
        points(self.curve.iter().copied().map(position))
    }

    fn drawn_dots(&self) -> Vec<(f64, f64)> {
        self.dots.iter().copied().map(position).collect()
    }

    fn drawn_band(&self) -> String {
        let upper = self.band.iter().map(|span| position((span.at, span.high)));
        let lower = self.band.iter().rev().map(|span| position((span.at, span.low)));
        points(upper.chain(lower))
    }

    fn drawn_whiskers(&self) -> Vec<String> {
        let ends = self.whiskers.iter().map(|span| [(span.at, span.low), (span.at, span.high)]);
        ends.map(|ends| points(ends.map(position))).collect()
    }

    /// The left edge, width and height of each bar.
    fn drawn_bars(&self) -> Vec<(f64, f64, f64)> {
        let mut bars = Vec::new();
        for bar in &self.bars {
            let width = (bar.right - bar.left) * SIDE - 1.0;
            let height = (bar.height * HISTOGRAM_HEIGHT).max(1.0);
            bars.push((px(bar.left * SIDE + 0.5), px(width), px(height)));
        }
        bars
    }
}

fn position((across, up): (f64, f64)) -> (f64, f64) {
    (px(across * SIDE), px((1.0 - up) * SIDE))
}
