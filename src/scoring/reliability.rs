//! The numbers behind a reliability chart.

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Bin, bins, chance,
    isotonic::Fit,
    tally::{Cell, Counted, cells, total_mass},
};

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
    /// For forecasts of rare events, bins and a band that are finer toward 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) close_up: Option<CloseUp>,
}

/// What is needed to show forecasts of rare events on a logarithmic scale.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub(crate) struct CloseUp {
    /// Their edges are 0, and then 1, 2 and 5 times each power of ten.
    pub bins: Vec<Bin>,
    pub band: Vec<BandPoint>,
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
    /// `weighed` holds the same cells as `counted`, with any weights, and `fit` is its fit.
    pub(super) fn from_cells<C: Counted>(
        counted: &[C],
        weighed: &[C],
        fit: &Fit,
        draws: Option<usize>,
        seed: u64,
    ) -> Self {
        let mut curve = Vec::new();
        let mut start = 0;
        for block in fit.blocks() {
            let frequency = block.frequency();
            curve.push(CurvePoint { forecast: counted[start].value(), frequency });
            curve.push(CurvePoint { forecast: counted[block.end - 1].value(), frequency });
            start = block.end;
        }
        curve.dedup();

        let band_at = |forecasts: &[f64]| match draws {
            Some(draws) => band(&cells(counted), forecasts, draws, seed),
            None => Vec::new(),
        };
        let close_up = fine_edges(counted).map(|edges| {
            // The band has twenty points to each power of ten.
            let steps = (-20.0 * edges[1].log10()).round() as i32;
            let powers = (-steps..=0).map(|step| 10f64.powf(f64::from(step) / 20.0));
            let forecasts: Vec<_> = std::iter::once(0.0).chain(powers).collect();
            CloseUp { bins: bins::bins(&edges, counted, weighed).bins, band: band_at(&forecasts) }
        });
        Self {
            curve,
            band: band_at(&bins::uniform_edges(100)),
            histogram: bins::bins(&bins::uniform_edges(20), counted, weighed).bins,
            close_up,
        }
    }
}

/// Returns `None` unless four forecasts in five are under 10%, and so would share one usual bin.
fn fine_edges<C: Counted>(cells: &[C]) -> Option<Vec<f64>> {
    let rare = &cells[..cells.partition_point(|cell| cell.value() < 0.1)];
    let lowest = rare.iter().find(|cell| cell.value() > 0.0)?.value();
    if total_mass(rare) < 0.8 * total_mass(cells) {
        return None;
    }
    // Rates under about one in n cannot be told from 0, so they share the first bin.
    let measurable = lowest.max(1.0 / total_mass(cells));
    let decades = (-measurable.log10()).ceil().clamp(2.0, 6.0) as i32;
    let mut edges = vec![0.0];
    for decade in (1..=decades).rev() {
        edges.extend([1.0, 2.0, 5.0].map(|step| step / 10f64.powi(decade)));
    }
    edges.push(1.0);
    Some(edges)
}

/// The band at the cells that are nearest to these forecasts.
fn band(cells: &[Cell], forecasts: &[f64], draws: usize, seed: u64) -> Vec<BandPoint> {
    let near =
        |&forecast: &f64| cells.partition_point(|cell| cell.value < forecast).min(cells.len() - 1);
    let mut places: Vec<_> = forecasts.iter().map(near).collect();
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
