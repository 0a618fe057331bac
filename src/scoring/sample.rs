//! Observations together with which of them share their luck, and the intervals that follow.

use super::{
    Confidence, Measures, Observation, SHORT_RECORD,
    logistic::LogisticFit,
    loss,
    measures::Workings,
    newton::Peak,
    track::{Part, stripes},
    uncertainty::{Clustering, Moments, t_p_value, t_quantile},
};
use crate::probability::Interval;

// Three of the four quantities that are summed over the rows. The first is the weight.
const BRIER: [f64; 4] = [0.0, 1.0, 0.0, 0.0];
const LOG: [f64; 4] = [0.0, 0.0, 1.0, 0.0];
const HAPPENED: [f64; 4] = [0.0, 0.0, 0.0, 1.0];

/// So many rows stay in the fastest cache.
const BLOCK: usize = 256;

pub struct Sample<'a> {
    pub parts: &'a [Part<'a>],
    clusters: Clustering,
    /// Present only where questions differ from clusters.
    questions: Option<Clustering>,
}

/// An observation's weight, and the three quantities that it weighs.
#[inline]
pub fn weighed_losses(row: Observation, weight: f64, brier: f64, log: f64) -> [f64; 4] {
    [weight, weight * brier, weight * log, weight * f64::from(row.happened())]
}

impl<'a> Sample<'a> {
    pub fn new(parts: &'a [Part<'a>]) -> Self {
        let rows = parts.iter().flat_map(|part| part.observations);
        let differ = parts
            .iter()
            .any(|part| part.observations.iter().any(|row| row.question != row.cluster));
        let questions = differ.then(|| Clustering::from_ids(rows.clone().map(|row| row.question)));
        Self { parts, clusters: Clustering::from_ids(rows.map(|row| row.cluster)), questions }
    }

    pub fn len(&self) -> usize {
        self.parts.iter().map(|part| part.observations.len()).sum()
    }

    pub fn rows(&self) -> impl Iterator<Item = (Observation, f64)> {
        self.parts.iter().flat_map(Part::rows)
    }

    pub fn is_weighted(&self) -> bool {
        self.parts.iter().any(|part| !part.weights.is_empty())
    }

    /// What to multiply the weights by, so that they add up to the rows that they are worth.
    pub fn weight_scale(&self) -> f64 {
        if !self.is_weighted() {
            return 1.0;
        }
        let weights = || self.rows().map(|(_, weight)| weight);
        weights().sum::<f64>() / weights().map(|weight| weight * weight).sum::<f64>()
    }

    /// Whether any two rows are about one question or in one cluster.
    pub fn shares_luck(&self) -> bool {
        self.clusters.is_shared() || self.questions.as_ref().is_some_and(Clustering::is_shared)
    }

    /// The moments of some quantities of each observation, its weight and its `logarithm`.
    fn moments<const K: usize>(
        &self,
        logarithm: impl Fn(Observation) -> f64 + Sync,
        quantities: impl Fn(Observation, f64, f64) -> [f64; K] + Sync,
    ) -> Moments<K> {
        // Each stripe has totals of its own, so it must be long beside the number of clusters.
        let shortest = (8 * self.clusters.slot_count()).max(1 << 16);
        let stripes = stripes(self.parts, (self.len() / shortest).clamp(1, 16));
        self.clusters.moments_of_stripes(&stripes, |stripe, gathered| {
            let mut logarithms = Vec::new();
            for block in stripe.iter().flat_map(|part| part.blocks(BLOCK)) {
                // In a loop of their own, the logarithms overlap and hold up no sum.
                logarithms.clear();
                logarithms.extend(block.observations.iter().map(|&row| logarithm(row)));
                let rows = block.rows().zip(&logarithms);
                gathered.add(
                    rows.map(|((row, weight), &log)| (row.cluster, quantities(row, weight, log))),
                );
            }
        })
    }

    /// The measures that follow from each row's Brier and log loss.
    pub fn mean_losses(&self) -> Measures {
        let log = |row: Observation| loss::log_loss(row.forecast(), row.happened());
        self.summary(self.moments(log, |row, weight, log| {
            weighed_losses(row, weight, loss::brier(row.forecast(), row.happened()), log)
        }))
    }

    /// The same from other losses, which come with their rows' clusters.
    pub fn mean_of(&self, losses: impl Iterator<Item = (u32, [f64; 4])>) -> Measures {
        self.summary(self.clusters.moments(losses))
    }

    fn summary(&self, mut moments: Moments<4>) -> Measures {
        moments.is_weighted = self.is_weighted();
        let rate = moments.mean(HAPPENED);
        // (y − rate)², written out, is the loss of always forecasting the rate.
        let reference = rate.map_or([0.0; 4], |rate| [rate * rate, 0.0, 0.0, 1.0 - 2.0 * rate]);
        let questions = self.questions.as_ref().unwrap_or(&self.clusters).count;
        Measures {
            n: self.len() as u64,
            questions,
            too_short: questions < SHORT_RECORD,
            brier: moments.mean(BRIER),
            brier_interval: moments.bounded_interval(BRIER),
            log: moments.mean(LOG),
            log_interval: moments.loss_interval(LOG, 100f64.ln()),
            unc: rate.map(|rate| rate * (1.0 - rate)),
            skill: moments.skill(BRIER, reference),
            skill_interval: moments.skill_interval(BRIER, reference),
            workings: Workings {
                clusters: moments.effective_clusters(),
                frequency: rate.unwrap_or_default(),
                ..Workings::default()
            },
            ..Measures::default()
        }
    }

    /// Adds the slope and the intercept, their intervals, and what the slope shows.
    pub fn describe_fit(&self, fit: &LogisticFit, measures: &mut Measures) {
        let scale = self.weight_scale();
        let log_odds = |row: Observation| row.forecast().log_odds();
        let gradient = |row: Observation, weight: f64, log_odds| {
            let [by_intercept, by_slope] = fit.gradient(log_odds, row.happened());
            [by_intercept * weight * scale, by_slope * weight * scale]
        };
        let needs_sandwich = self.clusters.is_shared() || self.is_weighted();
        let sandwich = needs_sandwich.then(|| self.moments(log_odds, gradient));
        let copies = measures.n as f64 / measures.questions as f64;
        let [intercept_error, slope_error] = fit.errors(copies, sandwich.as_ref());
        let freedom = measures.workings.clusters - 2.0;
        let t = t_quantile(freedom);

        let Peak { intercept, slope, .. } = fit.0;
        measures.intercept = Some(intercept);
        measures.intercept_interval = Interval::around(intercept, t * intercept_error);
        measures.slope = Some(slope);
        measures.slope_interval = Interval::around(slope, t * slope_error);
        measures.confidence = match measures.slope_interval {
            Some(slopes) if slopes.high() < 1.0 => Some(Confidence::Overconfident),
            Some(slopes) if slopes.low() > 1.0 => Some(Confidence::Underconfident),
            _ => None,
        };
        let least_error = sandwich.map_or(0.0, |gradients| fit.least_slope_error(&gradients));
        measures.workings.slope_t = (slope - 1.0) / slope_error.max(least_error);
        measures.workings.slope_p = t_p_value(measures.workings.slope_t, freedom);
    }
}
