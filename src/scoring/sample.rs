//! Observations together with which of them share their luck, and the intervals that follow.

use super::{
    Confidence, Measures, Observation, SHORT_RECORD,
    logistic::LogisticFit,
    loss,
    uncertainty::{Clustering, Moments, t_quantile},
};
use crate::probability::Interval;

// The four quantities that are summed over the rows.
const ROWS: [f64; 4] = [1.0, 0.0, 0.0, 0.0];
const BRIER: [f64; 4] = [0.0, 1.0, 0.0, 0.0];
const LOG: [f64; 4] = [0.0, 0.0, 1.0, 0.0];
const HAPPENED: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

pub struct Sample<'a> {
    parts: &'a [&'a [Observation]],
    clusters: Clustering,
    /// Present only where questions differ from clusters.
    questions: Option<Clustering>,
}

/// One observation and its losses.
pub struct Losses {
    pub row: Observation,
    pub brier: f64,
    pub log: f64,
}

impl Losses {
    pub fn from_observation(row: Observation) -> Self {
        Self {
            row,
            brier: loss::brier(row.forecast(), row.happened()),
            log: loss::log_loss(row.forecast(), row.happened()),
        }
    }
}

impl<'a> Sample<'a> {
    pub fn new(parts: &'a [&'a [Observation]]) -> Self {
        let rows = parts.iter().flat_map(|part| part.iter());
        let differ = rows.clone().any(|row| row.question != row.cluster);
        let questions = differ.then(|| Clustering::from_ids(rows.clone().map(|row| row.question)));
        Self { parts, clusters: Clustering::from_ids(rows.map(|row| row.cluster)), questions }
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.len()).sum()
    }

    pub fn cluster_count(&self) -> f64 {
        self.clusters.count as f64
    }

    pub fn rows(&self) -> impl Iterator<Item = Observation> {
        self.parts.iter().flat_map(|part| part.iter().copied())
    }

    /// Whether any two rows are about one question or in one cluster.
    pub fn shares_luck(&self) -> bool {
        self.clusters.is_shared() || self.questions.as_ref().is_some_and(Clustering::is_shared)
    }

    /// The measures that follow from each row's Brier and log loss.
    pub fn mean_losses(&self, losses: impl Iterator<Item = Losses>) -> Measures {
        let rows = losses.map(|Losses { row, brier, log }| {
            (row.cluster, [1.0, brier, log, f64::from(row.happened())])
        });
        let moments: Moments<4> = self.clusters.moments(rows);
        let rate = moments.mean(HAPPENED);
        // (y − rate)², written out, is the loss of always forecasting the rate.
        let reference = rate.map_or([0.0; 4], |rate| [rate * rate, 0.0, 0.0, 1.0 - 2.0 * rate]);
        let questions = self.questions.as_ref().unwrap_or(&self.clusters).count;
        Measures {
            n: moments.sum(ROWS) as u64,
            questions,
            too_short: questions < SHORT_RECORD,
            brier: moments.mean(BRIER),
            brier_interval: moments.bounded_interval(BRIER),
            log: moments.mean(LOG),
            log_interval: moments.loss_interval(LOG, 100f64.ln()),
            unc: rate.map(|rate| rate * (1.0 - rate)),
            skill: moments.skill(BRIER, reference),
            skill_interval: moments.skill_interval(BRIER, reference),
            shares_luck: self.shares_luck(),
            ..Measures::default()
        }
    }

    /// Adds the slope and the intercept, their intervals, and what the slope shows.
    pub fn describe_fit(&self, fit: &LogisticFit, measures: &mut Measures) {
        let gradients = self.rows().map(|row| (row.cluster, fit.gradient(row)));
        let clustered = self.clusters.is_shared().then(|| self.clusters.moments(gradients));
        let copies = measures.n as f64 / measures.questions as f64;
        let [intercept_error, slope_error] = fit.errors(copies, clustered.as_ref());
        let t = t_quantile(self.cluster_count() - 2.0);

        measures.intercept = Some(fit.intercept);
        measures.intercept_interval = Interval::around(fit.intercept, t * intercept_error);
        measures.slope = Some(fit.slope);
        measures.slope_interval = Interval::around(fit.slope, t * slope_error);
        measures.confidence = match measures.slope_interval {
            Some(slopes) if slopes.high() < 1.0 => Some(Confidence::Overconfident),
            Some(slopes) if slopes.low() > 1.0 => Some(Confidence::Underconfident),
            _ => None,
        };
    }
}
