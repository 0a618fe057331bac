//! Turning observations into [`Measures`].

use rayon::prelude::*;

use super::{
    Binning, CalibrationTest, Measures, Observation, Reliability, Track, bins, calibration, chance,
    isotonic::Fit,
    logistic::LogisticFit,
    loss::{self, Loss},
    sample::{Losses, Sample},
    tally::{self, Cell, Mass, total_mass},
    track::Part,
    uncertainty,
};
use crate::{Code, Error, Result};

/// Random outcomes that a large family may draw again, so that a label is possible.
const BUDGET_FOR_LABELS: usize = 200_000_000;

/// The settings for scoring. The same observations and settings always give the same result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scorer {
    pub(crate) bins: usize,
    pub(crate) binning: Binning,
    seed: u64,
    /// How many scorings share one budget for the Monte Carlo test.
    sharers: usize,
}

/// The measures of some tracks together, and their curve if one was asked for and can be drawn.
pub type Measured = (Measures, Option<Reliability>);

/// What a measuring needs to know beyond its own rows.
#[derive(Clone, Copy)]
struct Setting<'a> {
    /// The name of each question, by its number.
    questions: &'a [String],
    /// The rows of the whole family, which shares one budget for the Monte Carlo test.
    rows_in_budget: usize,
    with_curve: bool,
}

impl Default for Scorer {
    fn default() -> Self {
        Self { bins: 10, binning: Binning::Uniform, seed: 0, sharers: 1 }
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

    /// A scorer for each of so many forecasters, which together draw no more than one would.
    pub(crate) fn shared_among(self, sharers: usize) -> Self {
        Self { sharers, ..self }
    }

    /// Every measure of up to 2³² observations.
    pub fn score(&self, observations: &[Observation]) -> Measures {
        let setting =
            Setting { questions: &[], rows_in_budget: observations.len(), with_curve: false };
        self.measure(&[Part { observations, ..Part::default() }], setting).0
    }

    /// The reliability curve, whose band comes from the same draws as [`Measures::mcb_p`].
    pub fn reliability(&self, observations: &[Observation]) -> Reliability {
        let parts = [Part { observations, ..Part::default() }];
        let cells = tally::tally(&parts);
        let is_independent = !Sample::new(&parts).shares_luck();
        let draws =
            if is_independent { chance::affordable_draws(chance::cost(&cells)) } else { None };
        Reliability::from_cells(&cells, &cells, draws, self.seed)
    }

    /// The measures of all the tracks as one, with their curve.
    pub(crate) fn score_together(&self, tracks: &[Track], questions: &[String]) -> Measured {
        self.score_family(&[tracks], questions, true).remove(0)
    }

    /// Scores forecasters, groups or classes that are shown side by side. Each member is some tracks
    /// taken together, and its label allows for the others.
    pub(crate) fn score_family(
        &self,
        members: &[&[Track]],
        questions: &[String],
        with_curve: bool,
    ) -> Vec<Measured> {
        let rows: usize = members.iter().copied().flatten().map(|own| own.observations.len()).sum();
        let setting = Setting { questions, rows_in_budget: rows * self.sharers, with_curve };
        let score = |tracks: &&[Track]| {
            if tracks.iter().any(|track| !track.averages.is_empty()) {
                (measure_averages(tracks), None)
            } else {
                self.measure(&parts_of(tracks), setting)
            }
        };
        let mut family: Vec<_> = members.par_iter().map(score).collect();
        if family.len() > 1 {
            self.draw_enough_for_labels(members, questions, &mut family);
            calibration::adjust(family.iter_mut().map(|(measures, _)| measures));
        }
        family
    }

    /// In a large family the usual draws cannot give a p-value that survives the correction. So
    /// those who came near the least p-value are tested again, with more.
    fn draw_enough_for_labels(
        &self,
        members: &[&[Track]],
        questions: &[String],
        family: &mut [Measured],
    ) {
        let needed = (2.0 * family.len() as f64 / calibration::LEVEL).ceil() as usize;
        let mut budget = BUDGET_FOR_LABELS / self.sharers;
        let mut retests = Vec::new();
        for (tracks, (measures, _)) in members.iter().zip(family) {
            let Some(test) = measures.workings.redrawn else { continue };
            let exceeded = test.p * (test.draws + 1) as f64 - 1.0;
            if test.draws + 1 >= needed || exceeded > 2.5 {
                continue;
            }
            let parts = parts_of(tracks);
            let cells =
                thinned(&Sample::new(&parts), questions).unwrap_or_else(|| tally::tally(&parts));
            match budget.checked_sub(chance::cost(&cells) * 2 * needed) {
                Some(rest) => {
                    budget = rest;
                    retests.push((measures, cells));
                }
                None => measures.workings.lacks_draws = true,
            }
        }
        retests.into_par_iter().for_each(|(measures, cells)| {
            calibration::judge(measures, chance::test(&cells, 2 * needed, self.seed).p);
        });
    }

    fn measure(&self, parts: &[Part<'_>], setting: Setting<'_>) -> Measured {
        let sample = Sample::new(parts);
        let mean_losses = || sample.mean_losses(sample.rows().map(Losses::from_row));
        let (mut measures, cells) = rayon::join(mean_losses, || tally::tally(parts));
        measures.certain_misses = certain_misses(&cells);
        let wants_curve = setting.with_curve && !cells.is_empty();

        if sample.is_weighted() {
            let weighed = tally::weigh(&cells, parts, sample.weight_scale());
            self.describe_cells(&cells, &weighed, &mut measures);
            let curve = wants_curve.then(|| Reliability::from_cells(&cells, &weighed, None, 0));
            describe_fit(&sample, weighed, &mut measures);
            return (measures, curve);
        }

        self.describe_cells(&cells, &cells, &mut measures);
        if cells.is_empty() {
            return (measures, None);
        }
        let shape_p = self.test_shape(&sample, &cells, setting, &mut measures);
        let draws = measures.mcb_p.and(measures.workings.redrawn).map(|test| test.draws);
        let curve = wants_curve.then(|| Reliability::from_cells(&cells, &cells, draws, self.seed));
        let drift = calibration::Drift::new(&cells);
        describe_fit(&sample, cells, &mut measures);
        measures.workings.leaning = Some(drift.leaning(&measures));
        calibration::judge(&mut measures, shape_p);
        (measures, curve)
    }

    /// Adds the bins, the split of the Brier score, the clipped log score and the AUC.
    fn describe_cells<M: Mass>(
        &self,
        counted: &[Cell],
        weighed: &[Cell<M>],
        measures: &mut Measures,
    ) {
        let edges = bins::edges(counted, self.bins, self.binning);
        (measures.bins, measures.ece) = bins::bins(&edges, counted, weighed);
        let (Some(brier), Some(unc)) = (measures.brier, measures.unc) else { return };

        let mass = total_mass(weighed);
        measures.workings.mean_forecast =
            weighed.iter().map(|cell| cell.value * cell.all()).sum::<f64>() / mass;
        let recalibrated = Fit::from_cells(weighed).squared_error() / mass;
        measures.mcb = Some((brier - recalibrated).max(0.0));
        measures.dsc = Some((unc - recalibrated).max(0.0));
        if measures.certain_misses > 0 {
            let total: f64 = weighed.iter().map(|cell| cell.total(loss::clipped_log_loss)).sum();
            measures.log_clipped = Some(total / mass);
        }
        if let Some(auc) = tally::auc(weighed) {
            // The interval counts each cluster as one case.
            let clusters = measures.workings.clusters;
            let events = weighed.iter().map(|cell| cell.events()).sum::<f64>() / mass * clusters;
            measures.auc = Some(auc);
            measures.auc_interval = uncertainty::auc_interval(auc, events, clusters - events);
        }
    }

    /// Tests the miscalibration of forecasts that share no luck, and returns the p-value.
    fn test_shape(
        &self,
        sample: &Sample<'_>,
        all: &[Cell],
        setting: Setting<'_>,
        measures: &mut Measures,
    ) -> f64 {
        let thinned = thinned(sample, setting.questions);
        let cells = thinned.as_deref().unwrap_or(all);
        let cost_of_family = (chance::cost(cells) * setting.rows_in_budget).div_ceil(sample.len());
        let draws = chance::affordable_draws(cost_of_family);
        let test = draws.map(|draws| chance::test(cells, draws, self.seed));
        let p = test.map(|test| test.p);
        measures.workings.redrawn = test;
        if thinned.is_some() {
            measures.calibration_test = Some(CalibrationTest { n: total_mass(cells) as u64, p });
        } else {
            measures.mcb_by_chance = test.map(|test| test.mean_mcb);
            measures.mcb_p = p;
        }
        p.unwrap_or_else(|| calibration::count_p(cells))
    }
}

fn parts_of(tracks: &[Track]) -> Vec<Part<'_>> {
    tracks.iter().map(Part::from_track).collect()
}

/// The cells of one forecast from each question or cluster. Returns `None` if that is all of them.
fn thinned(sample: &Sample<'_>, questions: &[String]) -> Option<Vec<Cell>> {
    if !sample.shares_luck() {
        return None;
    }
    let observations = &calibration::independent(sample.parts, questions);
    Some(tally::tally(&[Part { observations, ..Part::default() }]))
}

fn describe_fit<M: Mass>(sample: &Sample<'_>, cells: Vec<Cell<M>>, measures: &mut Measures) {
    if let Some(fit) = LogisticFit::fit(cells) {
        sample.describe_fit(&fit, measures);
    }
}

/// The measures of time-weighted forecasts, which have losses but no single probability.
fn measure_averages(tracks: &[Track]) -> Measures {
    let parts = parts_of(tracks);
    let sample = Sample::new(&parts);
    let rows = || sample.rows().zip(tracks.iter().flat_map(|track| &track.averages));
    let mut measures = sample.mean_losses(rows().map(|((row, weight), average)| Losses {
        row,
        weight,
        brier: average.loss(Loss::Brier, row.happened()),
        log: average.loss(Loss::Log, row.happened()),
    }));

    let mut mass = 0.0;
    let mut coverage = 0.0;
    let mut clipped = 0.0;
    for ((row, weight), average) in rows() {
        mass += weight;
        coverage += weight * average.coverage;
        clipped += weight * average.loss(Loss::ClippedLog, row.happened());
        measures.certain_misses += u64::from(average.loss(Loss::Log, row.happened()).is_infinite());
    }
    measures.coverage = Some(coverage / mass);
    if measures.certain_misses > 0 {
        measures.log_clipped = Some(clipped / mass);
    }
    measures
}

fn certain_misses(cells: &[Cell]) -> u64 {
    let never = cells.first().filter(|cell| cell.value == 0.0).map_or(0.0, |cell| cell.events());
    let surely =
        cells.last().filter(|cell| cell.value == 1.0).map_or(0.0, |cell| cell.non_events());
    (never + surely) as u64
}
