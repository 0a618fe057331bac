//! The numbers behind a reliability chart.

use schemars::JsonSchema;
use serde::Serialize;

use super::{Bin, Binning, bins, chance, isotonic::Fit, tally::Cell};

/// How often things happened at each level of forecast: the CORP reliability curve.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Reliability {
    /// The corners of the isotonic fit, in rising order.
    pub curve: Vec<CurvePoint>,
    /// Where a calibrated forecaster's curve falls 90% of the time. It holds point by point, so it
    /// is no test. It is empty where forecasts share a question, and on very large inputs.
    pub band: Vec<BandPoint>,
    /// How the forecasts are spread, in twenty bins.
    pub histogram: Vec<Bin>,
}

/// A corner of the reliability curve.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct CurvePoint {
    /// What was said.
    pub forecast: f64,
    /// How often it happened.
    pub frequency: f64,
}

/// The range that chance allows at one forecast.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BandPoint {
    /// What was said.
    pub forecast: f64,
    /// The 5th percentile of the curve.
    pub low: f64,
    /// The 95th percentile of the curve.
    pub high: f64,
}

impl Reliability {
    pub(super) fn from_cells(cells: &[Cell], draws: Option<usize>, seed: u64) -> Self {
        let mut curve = Vec::new();
        let mut start = 0;
        for block in Fit::from_cells(cells).blocks() {
            let corner = |cell: usize| CurvePoint {
                forecast: cells[cell].value,
                frequency: block.frequency(),
            };
            curve.extend([corner(start), corner(block.end - 1)]);
            start = block.end;
        }
        curve.dedup();
        let band = draws.map_or_else(Vec::new, |draws| band(cells, draws, seed));
        Self { curve, band, histogram: bins::bins(cells, 20, Binning::Uniform) }
    }
}

fn band(cells: &[Cell], draws: usize, seed: u64) -> Vec<BandPoint> {
    let near = |step: u8| {
        cells.partition_point(|cell| cell.value < f64::from(step) / 100.0).min(cells.len() - 1)
    };
    let mut places: Vec<_> = (0..=100).map(near).collect();
    places.dedup();
    let mut fitted = vec![Vec::with_capacity(draws); places.len()];
    chance::redraw(cells, draws, seed, |fit, _| {
        for (&place, values) in places.iter().zip(&mut fitted) {
            values.push(fit.value_at(place));
        }
    });
    let point = |(place, mut values): (usize, Vec<f64>)| {
        values.sort_unstable_by(f64::total_cmp);
        let tail = draws / 20;
        BandPoint {
            forecast: cells[place].value,
            low: values[tail],
            high: values[draws - 1 - tail],
        }
    };
    places.into_iter().zip(fitted).map(point).collect()
}
