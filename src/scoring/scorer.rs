//! Turning observations into [`Measures`].

use rayon::prelude::*;

use super::{
    Binning, CalibrationTest, Measures, Observation, Reliability, Track, bins, calibration, chance,
    isotonic::Fit,
    logistic::LogisticFit,
    loss::{self, Loss},
    sample::{Sample, weighed_losses},
    sorting::sorted,
    tally::{self, Counted, Key, add_up},
    track::Part,
    uncertainty,
};
use crate::{Code, Error, Result};

/// Random outcomes that a large family may draw again, so that a label is possible.
const BUDGET_FOR_LABELS: usize = 200_000_000;
/// A draw for even one forecast needs a fit, which costs about as much as this many outcomes.
const LEAST_COST: usize = 10;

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
        let keys = sorted(&parts);
        let is_independent = !Sample::new(&parts).shares_luck();
        let draws =
            if is_independent { chance::affordable_draws(chance::cost(&keys)) } else { None };
        Reliability::from_cells(&keys, &keys, &Fit::from_cells(&keys), draws, self.seed)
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
            let keys = thinned(&Sample::new(&parts), questions).unwrap_or_else(|| sorted(&parts));
            match budget.checked_sub(chance::cost(&keys).max(LEAST_COST) * 2 * needed) {
                Some(rest) => {
                    budget = rest;
                    retests.push((measures, keys));
                }
                None => measures.workings.lacks_draws = true,
            }
        }
        retests.into_par_iter().for_each(|(measures, keys)| {
            calibration::judge(measures, chance::test(&keys, 2 * needed, self.seed).p);
        });
    }

    fn measure(&self, parts: &[Part<'_>], setting: Setting<'_>) -> Measured {
        let by_row = || {
            let sample = Sample::new(parts);
            (sample.mean_losses(), sample)
        };
        let ((mut measures, sample), keys) = rayon::join(by_row, || sorted(parts));
        measures.certain_misses = certain_misses(&keys);
        let wants_curve = setting.with_curve && !keys.is_empty();

        if sample.is_weighted() {
            let cells = tally::cells(&keys);
            let weighed = tally::weigh(&cells, parts, sample.weight_scale());
            let fit = self.describe_cells(&cells, &weighed, &mut measures);
            let curve =
                wants_curve.then(|| Reliability::from_cells(&cells, &weighed, &fit, None, 0));
            describe_fit(&sample, &weighed, &mut measures);
            return (measures, curve);
        }

        let describe = || {
            let fit = self.describe_cells(&keys, &keys, &mut measures);
            describe_fit(&sample, &keys, &mut measures);
            fit
        };
        let (fit, shape) = rayon::join(describe, || self.test_shape(&sample, &keys, setting));
        let Some(shape) = shape else { return (measures, None) };
        shape.describe(&mut measures);
        let draws = measures.mcb_p.and(shape.redrawn).map(|test| test.draws);
        let curve =
            wants_curve.then(|| Reliability::from_cells(&keys, &keys, &fit, draws, self.seed));
        measures.workings.leaning = Some(calibration::Drift::new(&keys).leaning(&measures));
        calibration::judge(&mut measures, shape.p);
        (measures, curve)
    }

    /// Adds the bins, the split of the Brier score, the clipped log score and the AUC. Returns the
    /// isotonic fit.
    fn describe_cells<C: Counted>(
        &self,
        counted: &[C],
        weighed: &[C],
        measures: &mut Measures,
    ) -> Fit {
        let edges = bins::edges(counted, self.bins, self.binning);
        let binned = bins::bins(&edges, counted, weighed);
        measures.bins = binned.bins;
        measures.ece = binned.mean_gap;
        let fit = Fit::from_cells(weighed);
        let (Some(brier), Some(unc)) = (measures.brier, measures.unc) else { return fit };

        let mass = tally::total_mass(weighed);
        measures.workings.mean_forecast = binned.said / mass;
        let recalibrated = fit.squared_error() / mass;
        measures.mcb = Some((brier - recalibrated).max(0.0));
        measures.dsc = Some((unc - recalibrated).max(0.0));
        if measures.certain_misses > 0 {
            let [total] = add_up(weighed, |cell| [cell.total(loss::clipped_log_loss)]);
            measures.log_clipped = Some(total / mass);
        }
        if let Some(auc) = tally::auc(weighed) {
            // The interval counts each cluster as one case.
            let clusters = measures.workings.clusters;
            let events = binned.happened / mass * clusters;
            measures.auc = Some(auc);
            measures.auc_interval = uncertainty::auc_interval(auc, events, clusters - events);
        }
        fit
    }

    /// Tests the miscalibration of forecasts that share no luck, unless there are none.
    fn test_shape(
        &self,
        sample: &Sample<'_>,
        all: &[Key],
        setting: Setting<'_>,
    ) -> Option<ShapeTest> {
        if all.is_empty() {
            return None;
        }
        let thinned = thinned(sample, setting.questions);
        let keys = thinned.as_deref().unwrap_or(all);
        let cost_of_family = (chance::cost(keys) * setting.rows_in_budget).div_ceil(sample.len());
        let draws = chance::affordable_draws(cost_of_family);
        let redrawn = draws.map(|draws| chance::test(keys, draws, self.seed));
        Some(ShapeTest {
            redrawn,
            thinned_to: thinned.as_ref().map(|keys| keys.len() as u64),
            p: redrawn.map_or_else(|| calibration::count_p(keys), |test| test.p),
        })
    }
}

struct ShapeTest {
    /// It is `None` if there were too many forecasts to redraw.
    redrawn: Option<chance::ChanceTest>,
    /// How many forecasts were tested, if not all.
    thinned_to: Option<u64>,
    p: f64,
}

impl ShapeTest {
    fn describe(&self, measures: &mut Measures) {
        measures.workings.redrawn = self.redrawn;
        let p = self.redrawn.map(|test| test.p);
        if let Some(n) = self.thinned_to {
            measures.calibration_test = Some(CalibrationTest { n, p });
        } else {
            measures.mcb_by_chance = self.redrawn.map(|test| test.mean_mcb);
            measures.mcb_p = p;
        }
    }
}

fn parts_of(tracks: &[Track]) -> Vec<Part<'_>> {
    tracks.iter().map(Part::from_track).collect()
}

/// One forecast from each question or cluster. Returns `None` if that is all of them.
fn thinned(sample: &Sample<'_>, questions: &[String]) -> Option<Vec<Key>> {
    if !sample.shares_luck() {
        return None;
    }
    let observations = &calibration::independent(sample.parts, questions);
    Some(sorted(&[Part { observations, ..Part::default() }]))
}

fn describe_fit<C: Counted>(sample: &Sample<'_>, list: &[C], measures: &mut Measures) {
    if let Some(fit) = LogisticFit::fit(list) {
        sample.describe_fit(&fit, measures);
    }
}

/// The measures of time-weighted forecasts, which have losses but no single probability.
fn measure_averages(tracks: &[Track]) -> Measures {
    let parts = parts_of(tracks);
    let sample = Sample::new(&parts);
    let rows = || sample.rows().zip(tracks.iter().flat_map(|track| &track.averages));
    let mut measures = sample.mean_of(rows().map(|((row, weight), average)| {
        let [brier, log] = [Loss::Brier, Loss::Log].map(|loss| average.loss(loss, row.happened()));
        (row.cluster, weighed_losses(row, weight, brier, log))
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

fn certain_misses(keys: &[Key]) -> u64 {
    let never = keys.iter().take_while(|key| key.value() == 0.0).map(|key| key.events());
    let surely = keys.iter().rev().take_while(|key| key.value() == 1.0).map(|key| key.non_events());
    never.chain(surely).sum::<f64>() as u64
}
