//! Turning observations into [`Measures`].

use rayon::prelude::*;

use super::{
    Binning, Confidence, Measures, Observation, Reliability, SHORT_RECORD, TimeAverage, bins,
    chance,
    isotonic::Fit,
    logistic::Line,
    loss,
    tally::{self, Cell},
    uncertainty::{self, Clustering, Moments, only},
};
use crate::{Code, Error, Result, probability::Interval};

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

impl Track {
    pub fn joined(name: String, tracks: Vec<Self>) -> Self {
        let observations = tracks.iter().flat_map(|track| &track.observations).copied().collect();
        Self {
            name,
            observations,
            averages: tracks.into_iter().flat_map(|track| track.averages).collect(),
        }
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

    /// Uses from 1 to 1,000 bins.
    pub fn with_bins(self, bins: usize, binning: Binning) -> Result<Self> {
        if !(1..=1000).contains(&bins) {
            let message = format!("cannot use {bins} bins");
            return Err(Error::new(Code::BadValue, message, "Give a number from 1 to 1000.")
                .in_field("bins"));
        }
        Ok(Self { bins, binning, ..self })
    }

    /// Seeds the Monte Carlo test and the band.
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Every measure of up to 2³² observations.
    pub fn score(&self, observations: &[Observation]) -> Measures {
        self.measure(&[observations], chance::affordable_draws, |_, _| ()).0
    }

    /// The reliability curve, whose band comes from the same draws as [`Measures::mcb_p`].
    pub fn reliability(&self, observations: &[Observation]) -> Reliability {
        let cells = tally::tally(&[observations]);
        let draws = chance::affordable_draws(chance::cost(&cells));
        Reliability::of(
            &cells,
            draws.filter(|_| !Sample::of(&[observations]).shares_luck()),
            self.seed,
        )
    }

    /// The measures of all the tracks as one, and their curve unless they are time-weighted.
    pub(crate) fn score_together(&self, tracks: &[Track]) -> (Measures, Option<Reliability>) {
        let parts: Vec<_> = tracks.iter().map(|track| track.observations.as_slice()).collect();
        if tracks.iter().any(|track| !track.averages.is_empty()) {
            return (Self::measure_averages(&parts, tracks), None);
        }
        self.measure(&parts, chance::affordable_draws, |cells, draws| {
            Reliability::of(cells, draws, self.seed)
        })
    }

    /// The measures of each track. They share one budget for the Monte Carlo test.
    pub(crate) fn score_each(&self, tracks: &[Track]) -> Vec<Measures> {
        let rows: usize = tracks.iter().map(|track| track.observations.len()).sum();
        let score = |track: &Track| {
            let parts = [track.observations.as_slice()];
            let draws = |cost: usize| {
                chance::affordable_draws((cost * rows).div_ceil(parts[0].len().max(1)))
            };
            match track.averages.is_empty() {
                true => self.measure(&parts, draws, |_, _| ()).0,
                false => Self::measure_averages(&parts, std::slice::from_ref(track)),
            }
        };
        tracks.par_iter().map(score).collect()
    }

    fn measure_averages(parts: &[&[Observation]], tracks: &[Track]) -> Measures {
        let averages = || tracks.iter().flat_map(|track| &track.averages);
        let sample = Sample::of(parts);
        let mut measures =
            sample.mean_losses(sample.rows().zip(averages()).map(|(row, a)| (row, a.brier, a.log)));
        let mean = |value: fn(&TimeAverage) -> f64| {
            Some(averages().map(value).sum::<f64>() / measures.n as f64)
        };
        measures.coverage = mean(|average| average.coverage);
        measures.certain_misses =
            averages().filter(|average| average.log.is_infinite()).count() as u64;
        measures.log_clipped =
            mean(|average| average.log_clipped).filter(|_| measures.certain_misses > 0);
        measures
    }

    /// `draws` gives the number of Monte Carlo draws for their cost, and `chart` sees the tally.
    fn measure<T>(
        &self,
        parts: &[&[Observation]],
        draws: impl Fn(usize) -> Option<usize>,
        chart: impl FnOnce(&[Cell], Option<usize>) -> T,
    ) -> (Measures, Option<T>) {
        let losses = |row: Observation| {
            (
                row,
                loss::brier(row.forecast(), row.happened()),
                loss::log_loss(row.forecast(), row.happened()),
            )
        };
        let sample = Sample::of(parts);
        let (mut measures, cells) =
            rayon::join(|| sample.mean_losses(sample.rows().map(losses)), || tally::tally(parts));
        measures.bins = bins::bins(&cells, self.bins, self.binning);
        measures.ece = bins::expected_calibration_error(&measures.bins);
        let (Some(brier), Some(unc)) = (measures.brier, measures.unc) else {
            return (measures, None);
        };
        let n = measures.n as f64;

        let recalibrated = Fit::of(&cells).squared_error() / n;
        let mcb = (brier - recalibrated).max(0.0);
        (measures.mcb, measures.dsc) = (Some(mcb), Some((unc - recalibrated).max(0.0)));
        let draws = draws(chance::cost(&cells)).filter(|_| !measures.shares_luck);
        (measures.mcb_by_chance, measures.mcb_p) =
            draws.map(|draws| chance::test(&cells, mcb, draws, self.seed)).unzip();

        measures.certain_misses = certain_misses(&cells);
        measures.log_clipped = (measures.certain_misses > 0)
            .then(|| cells.iter().map(|cell| cell.total(loss::clipped_log_loss)).sum::<f64>() / n);

        let clusters = sample.clusters.count as f64;
        let events = cells.iter().map(|cell| f64::from(cell.happened)).sum::<f64>() / n * clusters;
        measures.auc = tally::auc(&cells);
        measures.auc_interval =
            measures.auc.and_then(|auc| uncertainty::auc_interval(auc, events, clusters - events));

        let chart = chart(&cells, draws);
        if let Some(line) = Line::fit(cells) {
            sample.describe_line(&line, &mut measures);
        }
        (measures, Some(chart))
    }
}

/// Observations, and which of them share their luck.
struct Sample<'a> {
    parts: &'a [&'a [Observation]],
    clusters: Clustering,
    /// Present only where questions differ from clusters.
    questions: Option<Clustering>,
}

impl<'a> Sample<'a> {
    fn of(parts: &'a [&'a [Observation]]) -> Self {
        let rows = parts.iter().flat_map(|part| part.iter());
        let differ = rows.clone().any(|row| row.question != row.cluster);
        let questions = differ.then(|| Clustering::of(rows.clone().map(|row| row.question)));
        Self { parts, clusters: Clustering::of(rows.map(|row| row.cluster)), questions }
    }

    fn rows(&self) -> impl Iterator<Item = Observation> {
        self.parts.iter().flat_map(|part| part.iter().copied())
    }

    fn shares_luck(&self) -> bool {
        self.clusters.is_shared() || self.questions.as_ref().is_some_and(Clustering::is_shared)
    }

    /// The measures that follow from each row's Brier and log loss.
    fn mean_losses(&self, losses: impl Iterator<Item = (Observation, f64, f64)>) -> Measures {
        let rows = losses
            .map(|(row, brier, log)| (row.cluster, [1.0, brier, log, f64::from(row.happened())]));
        let moments: Moments<4> = self.clusters.moments(rows);
        let brier = only(1);
        let log = only(2);
        let happened = only(3);
        let rate = moments.mean(happened);
        // (y − rate)², written out, is the loss of always forecasting the rate.
        let reference = rate.map_or([0.0; 4], |rate| [rate * rate, 0.0, 0.0, 1.0 - 2.0 * rate]);
        let questions = self.questions.as_ref().unwrap_or(&self.clusters).count;
        Measures {
            n: moments.sum(only(0)) as u64,
            questions,
            too_short: questions < SHORT_RECORD,
            brier: moments.mean(brier),
            brier_interval: moments.bounded_interval(brier),
            log: moments.mean(log),
            log_interval: moments.loss_interval(log, 100f64.ln()),
            unc: rate.map(|rate| rate * (1.0 - rate)),
            skill: moments.skill(brier, reference),
            skill_interval: moments.skill_interval(brier, reference),
            shares_luck: self.shares_luck(),
            ..Measures::default()
        }
    }

    fn describe_line(&self, line: &Line, measures: &mut Measures) {
        let gradients =
            || self.clusters.moments(self.rows().map(|row| (row.cluster, line.gradient(row))));
        let errors = line.errors(
            measures.n as f64 / measures.questions as f64,
            self.clusters.is_shared().then(gradients).as_ref(),
        );
        let t = uncertainty::t_quantile(self.clusters.count as f64 - 2.0);
        (measures.intercept, measures.slope) = (Some(line.intercept), Some(line.slope));
        measures.intercept_interval = Interval::around(line.intercept, t * errors[0]);
        measures.slope_interval = Interval::around(line.slope, t * errors[1]);
        measures.confidence =
            measures.slope_interval.filter(|interval| !interval.contains(1.0)).map(|_| {
                if line.slope < 1.0 {
                    Confidence::Overconfident
                } else {
                    Confidence::Underconfident
                }
            });
    }
}

fn certain_misses(cells: &[Cell]) -> u64 {
    let never = cells.first().filter(|cell| cell.value == 0.0).map_or(0, |cell| cell.happened);
    let surely = cells.last().filter(|cell| cell.value == 1.0).map_or(0, |cell| cell.missed());
    u64::from(never) + u64::from(surely)
}
