//! The reliability chart: the CORP curve with its band, above a histogram of the forecasts.

use askama::Template;

use super::{clipped, points, px};
use crate::{probability::number::whole_percent, scoring::Reliability};

const SIDE: f64 = 270.0;
const PANEL_WIDTH: usize = 360;
const PANEL_HEIGHT: usize = 436;
const HISTOGRAM_HEIGHT: f64 = 34.0;

/// One or more panels in a grid, with a key under them.
#[derive(Template)]
#[template(path = "charts/reliability.svg")]
pub struct Figure {
    panels: Vec<Panel>,
}

pub struct Panel {
    title: String,
    subtitle: String,
    description: String,
    curve: String,
    /// Where the curve is a single point.
    dot: Option<(f64, f64)>,
    band: String,
    /// The left edge and height of each bar.
    bars: Vec<(f64, f64)>,
}

impl Figure {
    pub fn of(panels: Vec<Panel>) -> Self {
        Self { panels }
    }

    fn columns(&self) -> usize {
        match self.panels.len() {
            4 => 2,
            count => count.clamp(1, 3),
        }
    }

    fn size(&self) -> (usize, usize) {
        (
            self.columns() * PANEL_WIDTH,
            self.panels.len().div_ceil(self.columns()) * PANEL_HEIGHT + 24,
        )
    }

    fn origin(&self, panel: &usize) -> String {
        format!(
            "{} {}",
            panel % self.columns() * PANEL_WIDTH + 66,
            panel / self.columns() * PANEL_HEIGHT + 54
        )
    }

    fn has_band(&self) -> bool {
        self.panels.iter().any(|panel| !panel.band.is_empty())
    }
}

impl Panel {
    pub fn new(title: &str, subtitle: String, chart: &Reliability) -> Self {
        let at = |forecast: f64, frequency: f64| (forecast * SIDE, (1.0 - frequency) * SIDE);
        let (upper, lower) = (
            chart.band.iter().map(|p| at(p.forecast, p.high)),
            chart.band.iter().rev().map(|p| at(p.forecast, p.low)),
        );
        let tallest = chart.histogram.iter().map(|bin| bin.n).max().unwrap_or(0).max(1) as f64;
        let used = || chart.histogram.iter().filter(|bin| bin.n > 0);
        let said = used().filter_map(|bin| {
            Some(format!(
                "{} said, {} happened",
                whole_percent(bin.mean?),
                whole_percent(bin.frequency?)
            ))
        });
        Self {
            title: clipped(title, 36),
            subtitle,
            description: said.collect::<Vec<_>>().join("; "),
            curve: points(chart.curve.iter().map(|point| at(point.forecast, point.frequency))),
            dot: chart
                .curve
                .first()
                .filter(|_| chart.curve.len() == 1)
                .map(|point| at(point.forecast, point.frequency)),
            band: points(upper.chain(lower)),
            bars: used()
                .map(|bin| {
                    (
                        px(bin.low * SIDE + 0.5),
                        px((bin.n as f64 / tallest * HISTOGRAM_HEIGHT).max(1.0)),
                    )
                })
                .collect(),
        }
    }
}
