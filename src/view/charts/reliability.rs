//! The reliability chart: the CORP curve with its band, above a histogram of the forecasts.

use askama::Template;

use super::{
    Chart,
    drawing::{clipped, points, px},
};
use crate::{probability::number::whole_percent, scoring::Reliability, text::counted};

const SIDE: f64 = 270.0;
const PANEL_WIDTH: usize = 360;
const PANEL_HEIGHT: usize = 436;
const HISTOGRAM_HEIGHT: f64 = 34.0;
const TEXT_COLUMNS: usize = 60;
const TEXT_ROWS: usize = 11;

/// One or more panels in a grid, with a key under them.
#[derive(Template)]
#[template(path = "charts/reliability.svg")]
pub struct ReliabilityChart {
    panels: Vec<ReliabilityPanel>,
}

pub struct ReliabilityPanel {
    title: String,
    subtitle: String,
    data: Reliability,
}

impl ReliabilityChart {
    pub fn new(panels: Vec<ReliabilityPanel>) -> Self {
        Self { panels }
    }

    /// A player's own calibration in a drill.
    pub fn for_player(data: &Reliability) -> Self {
        let answers: u64 = data.histogram.iter().map(|bin| bin.n).sum();
        Self::new(vec![ReliabilityPanel::new("Your calibration", counted(answers, "answer"), data)])
    }

    fn columns(&self) -> usize {
        match self.panels.len() {
            4 => 2,
            count => count.clamp(1, 3),
        }
    }

    fn width(&self) -> usize {
        self.columns() * PANEL_WIDTH
    }

    fn height(&self) -> usize {
        self.panels.len().div_ceil(self.columns()) * PANEL_HEIGHT + 24
    }

    fn origin(&self, panel: &usize) -> String {
        let x = panel % self.columns() * PANEL_WIDTH + 66;
        let y = panel / self.columns() * PANEL_HEIGHT + 54;
        format!("{x} {y}")
    }

    fn has_band(&self) -> bool {
        self.panels.iter().any(|panel| !panel.data.band.is_empty())
    }
}

impl Chart for ReliabilityChart {
    fn in_text(&self) -> Vec<String> {
        self.panels.iter().flat_map(ReliabilityPanel::in_text).collect()
    }
}

impl ReliabilityPanel {
    pub fn new(title: &str, subtitle: String, data: &Reliability) -> Self {
        Self { title: clipped(title, 36), subtitle, data: data.clone() }
    }

    /// What the panel shows, for someone who cannot see it.
    fn description(&self) -> String {
        let mut parts = Vec::new();
        for bin in &self.data.histogram {
            if let (Some(said), Some(happened)) = (bin.mean, bin.frequency) {
                parts.push(format!(
                    "{} said, {} happened",
                    whole_percent(said),
                    whole_percent(happened)
                ));
            }
        }
        parts.join("; ")
    }

    fn curve(&self) -> String {
        points(self.data.curve.iter().map(|point| position(point.forecast, point.frequency)))
    }

    /// Where the curve is, if it is a single point.
    fn dot(&self) -> Option<(f64, f64)> {
        let [only] = self.data.curve.as_slice() else { return None };
        Some(position(only.forecast, only.frequency))
    }

    fn band(&self) -> String {
        let upper = self.data.band.iter().map(|point| position(point.forecast, point.high));
        let lower = self.data.band.iter().rev().map(|point| position(point.forecast, point.low));
        points(upper.chain(lower))
    }

    /// The left edge and height of each bar.
    fn bars(&self) -> Vec<(f64, f64)> {
        let tallest = self.tallest_bin() as f64;
        let mut bars = Vec::new();
        for bin in self.data.histogram.iter().filter(|bin| bin.n > 0) {
            let height = (bin.n as f64 / tallest * HISTOGRAM_HEIGHT).max(1.0);
            bars.push((px(bin.low * SIDE + 0.5), px(height)));
        }
        bars
    }

    fn tallest_bin(&self) -> u64 {
        self.data.histogram.iter().map(|bin| bin.n).max().unwrap_or(0).max(1)
    }

    fn in_text(&self) -> Vec<String> {
        let curve: Vec<_> =
            self.data.curve.iter().map(|point| (point.forecast, point.frequency)).collect();
        let lower: Vec<_> =
            self.data.band.iter().map(|point| (point.forecast, point.low)).collect();
        let upper: Vec<_> =
            self.data.band.iter().map(|point| (point.forecast, point.high)).collect();

        let mut lines = Vec::new();
        for row in (0..TEXT_ROWS).rev() {
            let mut line =
                if row % 5 == 0 { format!("{:>3}% ┤", row * 10) } else { "     │".to_owned() };
            let diagonal = (row * TEXT_COLUMNS / (TEXT_ROWS - 1)).min(TEXT_COLUMNS - 1);
            for column in 0..TEXT_COLUMNS {
                let band = text_row(&lower, column).zip(text_row(&upper, column));
                line.push(if text_row(&curve, column) == Some(row) {
                    '●'
                } else if column == diagonal {
                    '+'
                } else if band.is_some_and(|(low, high)| (low..=high).contains(&row)) {
                    '░'
                } else {
                    ' '
                });
            }
            lines.push(line.trim_end().to_owned());
        }

        let band_key = if self.data.band.is_empty() { "" } else { "   ░ chance (90%)" };
        lines.push(format!("     └{}", "─".repeat(TEXT_COLUMNS)));
        lines.push(format!("count {}", self.text_histogram().trim_end()));
        lines.push(format!(" said {:<14}{:<15}{:<15}{:<12}100%", "0%", "25%", "50%", "75%"));
        lines.push(format!("      ● how often it happened   + perfect calibration{band_key}"));
        lines
    }

    fn text_histogram(&self) -> String {
        const BLOCKS: [&str; 9] = [" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"];
        let tallest = self.tallest_bin();
        let mut text = String::new();
        for bin in &self.data.histogram {
            let eighths = (bin.n * 8).div_ceil(tallest) as usize;
            text += &BLOCKS[eighths].repeat(TEXT_COLUMNS / self.data.histogram.len());
        }
        text
    }
}

fn position(forecast: f64, frequency: f64) -> (f64, f64) {
    (forecast * SIDE, (1.0 - frequency) * SIDE)
}

/// The row at which a line through `points` crosses a column of text, if it reaches that column.
fn text_row(points: &[(f64, f64)], column: usize) -> Option<usize> {
    let half_column = 0.5 / TEXT_COLUMNS as f64 + 1e-9;
    let first = points.first()?.0;
    let last = points.last()?.0;
    let x = (column as f64 + 0.5) / TEXT_COLUMNS as f64;
    if x < first - half_column || x > last + half_column {
        return None;
    }
    let x = x.clamp(first, last);
    let right = points.partition_point(|point| point.0 < x);
    let (x0, y0) = points[right.saturating_sub(1)];
    let (x1, y1) = points[right];
    let y = if x1 > x0 { y0 + (y1 - y0) * (x - x0) / (x1 - x0) } else { y1 };
    Some((y * (TEXT_ROWS - 1) as f64).round() as usize)
}
