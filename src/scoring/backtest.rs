//! How each way of pooling would have done, and weights from track records.

use rayon::prelude::*;

use super::{
    Comparison, Observation, Track, brier,
    uncertainty::{Moments, VALUE},
};
use crate::{
    probability::{Interval, Pool, PoolMethod, Probability},
    scoring::pairing::Pair,
};

/// Fewer forecasters than this leave the methods too alike to tell apart.
pub const SMALLEST_PANEL: usize = 3;

/// When things happened to a question, in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub opened: f64,
    pub last_forecast: f64,
    pub settled: Option<f64>,
}

/// Every forecaster's one forecast on each resolved question.
pub struct Panel {
    forecasters: usize,
    questions: Vec<PanelQuestion>,
}

#[derive(Clone, Default)]
struct PanelQuestion {
    cluster: u32,
    happened: bool,
    /// The place of each forecaster who answered, with their forecast.
    members: Vec<(usize, Probability)>,
}

/// The Brier scores on one question, each given for no and for yes.
struct Losses {
    cluster: u32,
    happened: bool,
    average_member: [f64; 2],
    /// One for each method, with log-odds first.
    pooled: Vec<[f64; 2]>,
}

/// One way of pooling, over all the questions.
pub struct MethodResult {
    /// `None` stands for log-odds weighted by track record.
    pub method: Option<PoolMethod>,
    pub interval: Option<Interval>,
    pub against_log_odds: Comparison,
    pub against_member: Comparison,
}

/// How a forecaster did against the others.
#[derive(Clone, Copy, Default)]
pub struct TrackRecord {
    pub questions: usize,
    /// The sum of their Brier score minus each question's mean.
    excess: f64,
}

impl TrackRecord {
    /// Ten imagined average questions keep a short record from counting for much. The recipe is
    /// our own.
    pub fn weight(self) -> f64 {
        (-20.0 * self.excess / (self.questions as f64 + 10.0)).exp()
    }

    fn add(&mut self, excess: f64) {
        self.questions += 1;
        self.excess += excess;
    }

    fn without(self, part: Self) -> Self {
        Self { questions: self.questions - part.questions, excess: self.excess - part.excess }
    }
}

impl Timing {
    /// With no time of settling, the answer is taken as known just after the last forecast.
    fn known(self) -> f64 {
        self.settled.unwrap_or(self.last_forecast.next_up())
    }
}

impl Panel {
    pub fn from_tracks(tracks: &[Track]) -> Self {
        let mut questions = Vec::new();
        for (who, track) in tracks.iter().enumerate() {
            for row in track.observations.iter().filter(|row| row.question != Observation::ALONE) {
                let place = row.question as usize;
                if questions.len() <= place {
                    questions.resize(place + 1, PanelQuestion::default());
                }
                questions[place].cluster = row.cluster;
                questions[place].happened = row.happened();
                questions[place].members.push((who, row.forecast()));
            }
        }
        Self { forecasters: tracks.len(), questions }
    }

    /// Each forecaster's record over the questions that `counts`.
    pub fn records(&self, counts: impl Fn(usize) -> bool) -> Vec<TrackRecord> {
        let mut records = vec![TrackRecord::default(); self.forecasters];
        for (place, question) in self.questions.iter().enumerate() {
            if counts(place) {
                question.add_to(&mut records);
            }
        }
        records
    }

    /// Every method on the questions with enough forecasters. `pool` gives each its limits.
    pub fn backtest(
        &self,
        timings: Option<&[Timing]>,
        pool: impl Fn(PoolMethod) -> Pool + Sync,
    ) -> Vec<MethodResult> {
        let weights = self.weights(timings);
        let weighted_questions = self.questions.par_iter().zip(&weights);
        let losses: Vec<_> = weighted_questions
            .filter_map(|(question, weights)| question.losses(weights, &pool))
            .collect();

        let methods = PoolMethod::ALL.iter().copied().map(Some).chain([None]);
        let mut results = Vec::new();
        for (place, method) in methods.enumerate() {
            let against = |other: fn(&Losses) -> [f64; 2]| {
                let pair = |row: &Losses| {
                    Pair::yes_no(row.cluster, row.pooled[place], other(row), row.happened)
                };
                Comparison::from_pairs(&losses.iter().map(pair).collect::<Vec<_>>())
            };
            let own = losses
                .iter()
                .map(|row| (row.cluster, row.pooled[place][usize::from(row.happened)]));
            results.push(MethodResult {
                method,
                interval: Moments::from_values(own).bounded_interval(VALUE),
                against_log_odds: against(|row| row.pooled[0]),
                against_member: against(|row| row.average_member),
            });
        }
        results
    }

    /// The weights of each question's members, from the questions that were settled by the time of
    /// its last forecast, or from all the others where there are no times.
    ///
    /// One of its own cluster counts only if it has a time of settling, as it may share the answer.
    fn weights(&self, timings: Option<&[Timing]>) -> Vec<Vec<f64>> {
        let known = |place: usize| timings.map_or(0.0, |timings| timings[place].known());
        let asked = |place: usize| timings.map_or(0.0, |timings| timings[place].last_forecast);
        let is_dated = |place: usize| timings.is_some_and(|own| own[place].settled.is_some());
        let count = self.questions.len();
        let mut settling = in_order(count, known).into_iter().peekable();
        let mut records = vec![TrackRecord::default(); self.forecasters];
        // The part of each record that is undated, by cluster and forecaster.
        let mut undated = foldhash::HashMap::<(u32, usize), TrackRecord>::default();
        let mut weights = vec![Vec::new(); count];
        for place in in_order(count, asked) {
            while let Some(earlier) = settling.next_if(|&earlier| known(earlier) <= asked(place)) {
                let question = &self.questions[earlier];
                question.add_to(&mut records);
                if !is_dated(earlier) {
                    for (who, excess) in question.excesses() {
                        undated.entry((question.cluster, who)).or_default().add(excess);
                    }
                }
            }
            let question = &self.questions[place];
            let counts_itself = is_dated(place) && known(place) <= asked(place);
            for (who, excess) in question.excesses() {
                let mut unfair = undated.get(&(question.cluster, who)).copied().unwrap_or_default();
                if counts_itself {
                    unfair.add(excess);
                }
                weights[place].push(records[who].without(unfair).weight());
            }
        }
        weights
    }
}

impl PanelQuestion {
    /// Returns `None` if too few answered it.
    fn losses(&self, weights: &[f64], pool: impl Fn(PoolMethod) -> Pool) -> Option<Losses> {
        if self.members.len() < SMALLEST_PANEL {
            return None;
        }
        let forecasts: Vec<_> = self.members.iter().map(|&(_, forecast)| forecast).collect();
        let mut pooled = Vec::new();
        for &method in PoolMethod::ALL {
            pooled.push(either_way(pool(method).combine(&forecasts).ok()?));
        }
        pooled.push(either_way(
            pool(PoolMethod::LogOdds).combine_weighted(&forecasts, weights).ok()?,
        ));
        Some(Losses {
            cluster: self.cluster,
            happened: self.happened,
            average_member: [self.mean_loss(false), self.mean_loss(true)],
            pooled,
        })
    }

    fn add_to(&self, records: &mut [TrackRecord]) {
        for (who, excess) in self.excesses() {
            records[who].add(excess);
        }
    }

    /// Each member's Brier score minus the members' mean.
    fn excesses(&self) -> impl Iterator<Item = (usize, f64)> {
        let mean = self.mean_loss(self.happened);
        let excess = move |forecast| brier(forecast, self.happened) - mean;
        self.members.iter().map(move |&(who, forecast)| (who, excess(forecast)))
    }

    fn mean_loss(&self, happened: bool) -> f64 {
        let losses = self.members.iter().map(|&(_, forecast)| brier(forecast, happened));
        losses.sum::<f64>() / self.members.len() as f64
    }
}

/// The Brier score for no and for yes.
pub fn either_way(forecast: Probability) -> [f64; 2] {
    [brier(forecast, false), brier(forecast, true)]
}

/// The places below `count`, earliest first.
fn in_order(count: usize, time: impl Fn(usize) -> f64) -> Vec<usize> {
    let mut order: Vec<_> = (0..count).collect();
    order.sort_by(|&a, &b| time(a).total_cmp(&time(b)));
    order
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probability::assert_near;

    /// Two questions that both happened: the first forecaster said 90% on each, and the second 50%.
    fn weights(timings: Option<&[Timing]>) -> Vec<Vec<f64>> {
        let track = |p| Track {
            observations: [0, 1]
                .map(|q| Observation::new(Probability::saturating(p), true).about(q))
                .into(),
            ..Track::default()
        };
        Panel::from_tracks(&[track(0.9), track(0.5)]).weights(timings)
    }

    #[test]
    fn weights_never_come_from_the_question_itself_or_from_later_answers() {
        let earned = (20.0 * 0.12 / 11.0f64).exp();
        for weights in weights(None) {
            assert_near(weights[0], earned);
        }
        let timing =
            |last_forecast, settled| Timing { opened: 0.0, last_forecast, settled: Some(settled) };
        let in_turn = weights(Some(&[timing(1.0, 2.0), timing(3.0, 4.0)]));
        assert_eq!(in_turn[0], [1.0, 1.0]);
        assert_near(in_turn[1][1], 1.0 / earned);
        assert_eq!(weights(Some(&[timing(1.0, 3.5), timing(3.0, 4.0)]))[1], [1.0, 1.0]);
    }
}
