//! How each way of pooling would have done, and weights from track records.

use rayon::prelude::*;

use super::{
    Comparison, Observation, Track, brier,
    uncertainty::{Moments, only},
};
use crate::probability::{Interval, Pool, PoolMethod, Probability};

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
    /// By question: whether it happened, and who said what.
    questions: Vec<(bool, Vec<(usize, Probability)>)>,
}

/// One way of pooling, over all the questions.
pub struct Trial {
    /// Nothing stands for log-odds weighted by track record.
    pub method: Option<PoolMethod>,
    pub interval: Option<Interval>,
    pub against_log_odds: Comparison,
    pub against_member: Comparison,
}

/// How a forecaster did against the others: the sum of their Brier score minus each question's mean.
#[derive(Clone, Copy, Default)]
pub struct TrackRecord {
    pub questions: usize,
    excess: f64,
}

impl TrackRecord {
    /// Ten imagined average questions keep a short record from counting for much.
    pub fn weight(self) -> f64 {
        (-20.0 * self.excess / (self.questions as f64 + 10.0)).exp()
    }
}

impl Panel {
    pub fn of(tracks: &[Track]) -> Self {
        let mut questions = Vec::new();
        for (who, track) in tracks.iter().enumerate() {
            for row in track.observations.iter().filter(|row| row.question != Observation::ALONE) {
                questions
                    .resize(questions.len().max(row.question as usize + 1), (false, Vec::new()));
                questions[row.question as usize].0 = row.happened();
                questions[row.question as usize].1.push((who, row.forecast()));
            }
        }
        Self { forecasters: tracks.len(), questions }
    }

    /// Each forecaster's record over the questions that `counts`.
    pub fn records(&self, counts: impl Fn(usize) -> bool) -> Vec<TrackRecord> {
        let mut records = vec![TrackRecord::default(); self.forecasters];
        (0..self.questions.len())
            .filter(|&question| counts(question))
            .for_each(|question| self.enter(question, &mut records));
        records
    }

    /// Every method on the questions with enough forecasters. `pool` gives each its limits.
    pub fn backtest(
        &self,
        timings: Option<&[Timing]>,
        pool: impl Fn(PoolMethod) -> Pool + Sync,
    ) -> Vec<Trial> {
        let weights = self.weights(timings);
        let methods: Vec<_> = PoolMethod::ALL.iter().copied().map(Some).chain([None]).collect();
        let losses = |(question, weights): (usize, &Vec<f64>)| {
            let (happened, members) = &self.questions[question];
            let forecasts: Vec<_> = members.iter().map(|&(_, forecast)| forecast).collect();
            let pooled = methods.iter().map(|method| match *method {
                Some(method) => pool(method).combine(&forecasts),
                None => pool(PoolMethod::LogOdds).combine_weighted(&forecasts, weights),
            });
            Some((
                self.mean_loss(question),
                pooled
                    .map(|pooled| Some(brier(pooled.ok()?, *happened)))
                    .collect::<Option<Vec<_>>>()?,
            ))
        };
        let rows: Vec<_> = weights
            .par_iter()
            .enumerate()
            .filter(|(_, weights)| weights.len() >= SMALLEST_PANEL)
            .filter_map(losses)
            .collect();
        let trial = |(place, &method): (usize, &Option<PoolMethod>)| {
            let against = |other: fn(&(f64, Vec<f64>)) -> f64| {
                Comparison::of_pairs(
                    &rows.iter().map(|row| (row.1[place], other(row))).collect::<Vec<_>>(),
                )
            };
            let own: Vec<_> =
                rows.iter().map(|row| (Observation::ALONE, [1.0, row.1[place]])).collect();
            Trial {
                method,
                interval: Moments::of(&own).bounded_interval(only(1)),
                against_log_odds: against(|row| row.1[0]),
                against_member: against(|row| row.0),
            }
        };
        methods.iter().enumerate().map(trial).collect()
    }

    /// The weights of each question's members, from the questions that were settled by the time of
    /// its last forecast, or from all the others where there are no times.
    fn weights(&self, timings: Option<&[Timing]>) -> Vec<Vec<f64>> {
        let count = self.questions.len();
        let known = |question: usize| {
            timings
                .map_or(0.0, |t| t[question].settled.unwrap_or(t[question].last_forecast.next_up()))
        };
        let asked = |question: usize| timings.map_or(0.0, |t| t[question].last_forecast);
        let ordered = |time: &dyn Fn(usize) -> f64| {
            let mut order: Vec<_> = (0..count).collect();
            order.sort_by(|&a, &b| time(a).total_cmp(&time(b)));
            order
        };
        let mut settling = ordered(&known).into_iter().peekable();
        let mut records = vec![TrackRecord::default(); self.forecasters];
        let mut weights = vec![Vec::new(); count];
        for question in ordered(&asked) {
            while let Some(earlier) = settling.next_if(|&earlier| known(earlier) <= asked(question))
            {
                self.enter(earlier, &mut records);
            }
            let counts_itself = known(question) <= asked(question);
            let weight = |(who, excess): (usize, f64)| match (records[who], counts_itself) {
                (record, true) => {
                    TrackRecord { questions: record.questions - 1, excess: record.excess - excess }
                        .weight()
                }
                (record, false) => record.weight(),
            };
            weights[question] = self.excesses(question).map(weight).collect();
        }
        weights
    }

    fn enter(&self, question: usize, records: &mut [TrackRecord]) {
        for (who, excess) in self.excesses(question) {
            records[who] = TrackRecord {
                questions: records[who].questions + 1,
                excess: records[who].excess + excess,
            };
        }
    }

    fn excesses(&self, question: usize) -> impl Iterator<Item = (usize, f64)> {
        let (happened, members) = &self.questions[question];
        let mean = self.mean_loss(question);
        members.iter().map(move |&(who, forecast)| (who, brier(forecast, *happened) - mean))
    }

    fn mean_loss(&self, question: usize) -> f64 {
        let (happened, members) = &self.questions[question];
        members.iter().map(|&(_, forecast)| brier(forecast, *happened)).sum::<f64>()
            / members.len() as f64
    }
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
        Panel::of(&[track(0.9), track(0.5)]).weights(timings)
    }

    #[test]
    fn weights_never_come_from_the_question_itself_or_from_later_answers() {
        let earned = (20.0 * 0.12 / 11.0f64).exp();
        weights(None).iter().for_each(|weights| assert_near(weights[0], earned));
        let timing =
            |last_forecast, settled| Timing { opened: 0.0, last_forecast, settled: Some(settled) };
        let in_turn = weights(Some(&[timing(1.0, 2.0), timing(3.0, 4.0)]));
        assert_eq!(in_turn[0], [1.0, 1.0]);
        assert_near(in_turn[1][1], 1.0 / earned);
        assert_eq!(weights(Some(&[timing(1.0, 3.5), timing(3.0, 4.0)]))[1], [1.0, 1.0]);
    }
}
