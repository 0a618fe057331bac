//! Turning observations into [`Measures`].

use rayon::prelude::*;

use super::{
    Binning, Measures, Observation, Reliability, TimeAverage, bins, chance,
    isotonic::Fit,
    logistic::LogisticFit,
    loss,
    sample::{Losses, Sample},
    tally::{self, Cell},
    uncertainty,
};
use crate::{Code, Error, Result};

/// The settings for scoring. The same observations and settings always give the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scorer {
    pub(crate) bins: usize,
    pub(crate) binning: Binning,
    seed: u64,
}

/// The scored forecasts of one forecaster or one group.
#[derive(Clone, Debug, Default)]
pub struct Track {
    pub name: String,
    pub observations: Vec<Observation>,
    /// For time-weighted scores, one for each observation.
    pub averages: Vec<TimeAverage>,
}

/// How much to work out beyond the measures themselves.
#[derive(Clone, Copy)]
struct Effort {
    /// The rows of all the tracks that share one budget for the Monte Carlo test.
    rows_in_budget: usize,
    with_curve: bool,
}

impl Track {
    pub fn joined(name: String, tracks: Vec<Self>) -> Self {
        let mut joined = Self { name, ..Self::default() };
        for track in tracks {
            joined.observations.extend(track.observations);
            joined.averages.extend(track.averages);
        }
        joined
    }
}

impl Default for Scorer {
    fn default() -> Self {
        Self { bins: 10, binning: Binning::Uniform, seed: 0 }
    }
}

impl Scorer {
    /// Ten equal bins, and a fixed seed.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses so many bins.
    ///
    /// # Errors
    ///
    /// Refuses a number outside 1 to 1,000.
    pub fn with_bins(self, bins: usize, binning: Binning) -> Result<Self> {
        if !(1..=1000).contains(&bins) {
            let message = format!("cannot use {bins} bins");
            let hint = "Give a number from 1 to 1000.";
            return Err(Error::new(Code::BadValue, message, hint).in_field("bins"));
        }
        Ok(Self { bins, binning, ..self })
    }

    /// Seeds the Monte Carlo test and the band.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Every measure of up to 2³² observations.
    pub fn score(&self, observations: &[Observation]) -> Measures {
        let effort = Effort { rows_in_budget: observations.len(), with_curve: false };
        self.measure(&[observations], effort).0
    }

    /// The reliability curve, whose band comes from the same draws as [`Measures::mcb_p`].
    pub fn reliability(&self, observations: &[Observation]) -> Reliability {
        let parts = [observations];
        let cells = tally::tally(&parts);
        let draws = draws(&Sample::new(&parts), &cells, observations.len());
        Reliability::from_cells(&cells, draws, self.seed)
    }

    /// The measures of all the tracks as one, and their curve unless they are time-weighted.
    pub(crate) fn score_together(&self, tracks: &[Track]) -> (Measures, Option<Reliability>) {
        if tracks.iter().any(|track| !track.averages.is_empty()) {
            return (measure_averages(tracks), None);
        }
        let parts: Vec<_> = tracks.iter().map(|track| track.observations.as_slice()).collect();
        self.measure(&parts, Effort { rows_in_budget: count_rows(tracks), with_curve: true })
    }

    /// The measures of each track. They share one budget for the Monte Carlo test.
    pub(crate) fn score_each(&self, tracks: &[Track]) -> Vec<Measures> {
        let effort = Effort { rows_in_budget: count_rows(tracks), with_curve: false };
        let score = |track: &Track| {
            if track.averages.is_empty() {
                self.measure(&[&track.observations], effort).0
            } else {
                measure_averages(std::slice::from_ref(track))
            }
        };
        tracks.par_iter().map(score).collect()
    }

    fn measure(&self, parts: &[&[Observation]], effort: Effort) -> (Measures, Option<Reliability>) {
        let sample = Sample::new(parts);
        let mean_losses = || sample.mean_losses(sample.rows().map(Losses::from_observation));
        let (mut measures, cells) = rayon::join(mean_losses, || tally::tally(parts));
        measures.bins = bins::bins(&cells, self.bins, self.binning);
        measures.ece = bins::expected_calibration_error(&measures.bins);
        let (Some(brier), Some(unc)) = (measures.brier, measures.unc) else {
            return (measures, None);
        };

        let recalibrated = Fit::from_cells(&cells).squared_error() / measures.n as f64;
        let mcb = (brier - recalibrated).max(0.0);
        measures.mcb = Some(mcb);
        measures.dsc = Some((unc - recalibrated).max(0.0));
        let draws = draws(&sample, &cells, effort.rows_in_budget);
        if let Some(draws) = draws {
            let (by_chance, p) = chance::test(&cells, mcb, draws, self.seed);
            measures.mcb_by_chance = Some(by_chance);
            measures.mcb_p = Some(p);
        }

        add_certain_misses(&cells, &mut measures);
        add_auc(&cells, sample.cluster_count(), &mut measures);
        let curve = effort.with_curve.then(|| Reliability::from_cells(&cells, draws, self.seed));
        if let Some(fit) = LogisticFit::fit(cells) {
            sample.describe_fit(&fit, &mut measures);
        }
        (measures, curve)
    }
}

fn count_rows(tracks: &[Track]) -> usize {
    tracks.iter().map(|track| track.observations.len()).sum()
}

/// How many times to redraw the outcomes. Returns `None` if the sample's share of the budget is
/// too small, or if its outcomes are not independent.
fn draws(sample: &Sample<'_>, cells: &[Cell], rows_in_budget: usize) -> Option<usize> {
    if sample.shares_luck() {
        return None;
    }
    let cost_of_all = (chance::cost(cells) * rows_in_budget).div_ceil(sample.len().max(1));
    chance::affordable_draws(cost_of_all)
}

/// The measures of time-weighted forecasts, which have losses but no single probability.
fn measure_averages(tracks: &[Track]) -> Measures {
    let parts: Vec<_> = tracks.iter().map(|track| track.observations.as_slice()).collect();
    let averages = || tracks.iter().flat_map(|track| &track.averages);
    let sample = Sample::new(&parts);
    let losses = sample.rows().zip(averages()).map(|(row, average)| Losses {
        row,
        brier: average.brier,
        log: average.log,
    });
    let mut measures = sample.mean_losses(losses);

    let n = measures.n as f64;
    measures.coverage = Some(averages().map(|average| average.coverage).sum::<f64>() / n);
    measures.certain_misses = averages().filter(|average| average.log.is_infinite()).count() as u64;
    if measures.certain_misses > 0 {
        measures.log_clipped = Some(averages().map(|average| average.log_clipped).sum::<f64>() / n);
    }
    measures
}

fn add_certain_misses(cells: &[Cell], measures: &mut Measures) {
    let never = cells.first().filter(|cell| cell.value == 0.0).map_or(0, |cell| cell.happened);
    let surely = cells.last().filter(|cell| cell.value == 1.0).map_or(0, |cell| cell.missed());
    measures.certain_misses = u64::from(never) + u64::from(surely);
    if measures.certain_misses > 0 {
        let total: f64 = cells.iter().map(|cell| cell.total(loss::clipped_log_loss)).sum();
        measures.log_clipped = Some(total / measures.n as f64);
    }
}

/// The interval counts each cluster as one case.
fn add_auc(cells: &[Cell], clusters: f64, measures: &mut Measures) {
    let Some(auc) = tally::auc(cells) else { return };
    let happened: f64 = cells.iter().map(|cell| f64::from(cell.happened)).sum();
    let events = happened / measures.n as f64 * clusters;
    measures.auc = Some(auc);
    measures.auc_interval = uncertainty::auc_interval(auc, events, clusters - events);
}
