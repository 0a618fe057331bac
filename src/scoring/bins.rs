//! Forecasts grouped into ranges, to set what was said beside what happened.

use schemars::JsonSchema;
use serde::Serialize;

use super::tally::{Cell, Counted, add_up, runs, total_mass};
use crate::keyword::keywords;

keywords! {
    /// Where the edges of the bins fall.
    #[derive(Default)]
    pub enum Binning as "a way to place bins" {
        /// Equal widths.
        #[default]
        Uniform = "uniform" | "equal" | "width",
        /// Equal counts. Equal forecasts stay together, so there may be fewer bins than asked for.
        Quantile = "quantile",
    }
}

/// The forecasts from `low` up to but not including `high`. The last bin includes 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Bin {
    /// The lower edge.
    pub low: f64,
    /// The upper edge.
    pub high: f64,
    /// How many forecasts fell here.
    pub n: u64,
    /// Their mean.
    pub mean: Option<f64>,
    /// The share of them that happened.
    pub frequency: Option<f64>,
}

impl Bin {
    pub(crate) fn from_totals(edges: &[f64], n: u64, forecasts: f64, happened: u64) -> Self {
        let share = |total: f64| (n > 0).then(|| total / n as f64);
        Self {
            low: edges[0],
            high: edges[1],
            n,
            mean: share(forecasts),
            frequency: share(happened as f64),
        }
    }
}

/// Edges found by division are the same floats as a typed 0.3, 0.6 or 0.7.
pub(crate) fn uniform_edges(bins: usize) -> Vec<f64> {
    (0..=bins).map(|edge| edge as f64 / bins as f64).collect()
}

pub(super) fn edges<C: Counted>(cells: &[C], count: usize, binning: Binning) -> Vec<f64> {
    match binning {
        Binning::Uniform => uniform_edges(count),
        Binning::Quantile => quantile_edges(cells, count),
    }
}

pub(super) struct Binned {
    pub bins: Vec<Bin>,
    /// The mean gap between what was said and what happened in them.
    pub mean_gap: Option<f64>,
    /// The sums of all the forecasts, and of all the outcomes.
    pub said: f64,
    pub happened: f64,
}

/// The bins between `edges`. `counted` gives each bin its size, and `weighed` holds the same cells
/// with any weights.
pub(super) fn bins<C: Counted>(edges: &[f64], counted: &[C], weighed: &[C]) -> Binned {
    let first_from = |edge: f64| counted.partition_point(|cell| cell.value() < edge);
    let mut binned = Binned { bins: Vec::new(), mean_gap: None, said: 0.0, happened: 0.0 };
    let mut gaps = 0.0;
    for (index, pair) in edges.windows(2).enumerate() {
        let is_last = index + 2 == edges.len();
        let inside = first_from(pair[0])..if is_last { counted.len() } else { first_from(pair[1]) };
        let n = total_mass(&counted[inside.clone()]) as u64;
        let [mass, said, happened] =
            add_up(&weighed[inside], |cell| [cell.all(), cell.value() * cell.all(), cell.events()]);
        gaps += (said - happened).abs();
        let mean = |total: f64| (mass > 0.0).then(|| total / mass);
        binned.said += said;
        binned.happened += happened;
        binned.bins.push(Bin {
            low: pair[0],
            high: pair[1],
            n,
            mean: mean(said),
            frequency: mean(happened),
        });
    }
    let mass = total_mass(weighed);
    Binned { mean_gap: (mass > 0.0).then(|| gaps / mass), ..binned }
}

fn quantile_edges<C: Counted>(cells: &[C], count: usize) -> Vec<f64> {
    let n = total_mass(cells) as u64;
    let mut edges = vec![0.0];
    let mut below = 0;
    let mut bin = 0;
    for cell in runs(cells).map(Cell::from_run) {
        let reached = below * count as u64 / n;
        if reached > bin {
            edges.push(cell.value);
            bin = reached;
        }
        below += cell.count as u64;
    }
    edges.push(1.0);
    edges
}
