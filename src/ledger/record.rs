//! The part of a ledger that can be scored.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::{Estimate, Forecast, Kind, Outcome, Question};
use crate::{
    scoring::{self, Observation, Selection, Spell, TimeAverage, Timing, Track},
    time,
};

/// Scored rows by forecaster, for each kind of question.
#[derive(Default)]
pub struct Record {
    pub yes_no: Vec<Track>,
    /// Each row is its question, then 1 and its Brier score.
    pub choice: BTreeMap<String, Vec<(u32, [f64; 2])>>,
    /// Each row is its question, then 1, whether it held the answer, its level and its interval score.
    pub number: BTreeMap<String, Vec<(u32, [f64; 4])>>,
}

impl Record {
    pub fn of<'a>(
        questions: impl IntoIterator<Item = &'a Question>,
        selection: Selection,
        zone: &TimeZone,
    ) -> Self {
        let (mut record, mut tracks) =
            (Self::default(), foldhash::HashMap::<&str, Track>::default());
        for (number, question) in (0..).zip(questions) {
            let Some(outcome) = question.outcome else { continue };
            let life = life(question, zone);
            let withdrawals = question.withdrawals();
            for history in question.histories() {
                let who = &*history[0].who;
                let is_withdrawn = withdrawals.of(history[history.len() - 1]).is_some();
                if is_withdrawn && selection == Selection::Final {
                    continue;
                }
                for stretch in selected(&history, selection) {
                    let spells = || {
                        let spell = |forecast: &&Forecast| Spell {
                            from: time::seconds(forecast.time),
                            until: withdrawals.of(forecast).map_or(f64::INFINITY, time::seconds),
                        };
                        stretch.iter().map(spell).collect::<Vec<_>>()
                    };
                    let average = |score: &dyn Fn(&Estimate) -> f64| {
                        stretch
                            .iter()
                            .zip(scoring::time_weights(&spells(), life.1))
                            .map(|(f, weight)| weight * score(&f.estimate))
                            .sum()
                    };
                    match (outcome, &question.kind) {
                        (Outcome::Happened(happened), _) => {
                            let chances = stretch
                                .iter()
                                .filter_map(|forecast| forecast.estimate.probability());
                            let track = tracks.entry(who).or_default();
                            track.observations.extend(
                                chances
                                    .clone()
                                    .next_back()
                                    .map(|last| Observation::new(last, happened).about(number)),
                            );
                            if selection == Selection::TimeWeighted {
                                track.averages.push(TimeAverage::of(
                                    &chances.collect::<Vec<_>>(),
                                    &spells(),
                                    life,
                                    happened,
                                ));
                            }
                        }
                        (Outcome::Option(option), _) => {
                            let brier = average(&|estimate| {
                                scoring::choice_brier(estimate.probabilities(), option)
                            });
                            record
                                .choice
                                .entry(who.to_owned())
                                .or_default()
                                .push((number, [1.0, brier]));
                        }
                        (Outcome::Value(value), &Kind::Number { level, .. }) => {
                            let bounds = |estimate: &Estimate| {
                                if let Estimate::Interval(range) = estimate {
                                    Some(range.bounds)
                                } else {
                                    None
                                }
                            };
                            let hit = average(&|estimate| {
                                f64::from(
                                    bounds(estimate).is_some_and(|bounds| bounds.contains(value)),
                                )
                            });
                            let score = average(&|estimate| {
                                bounds(estimate).map_or(0.0, |bounds| {
                                    scoring::interval_score(bounds, level, value)
                                })
                            });
                            record
                                .number
                                .entry(who.to_owned())
                                .or_default()
                                .push((number, [1.0, hit, level.get(), score]));
                        }
                        (Outcome::Value(_), _) => {}
                    }
                }
            }
        }
        record.yes_no = tracks
            .into_iter()
            .map(|(name, track)| Track { name: name.to_owned(), ..track })
            .collect();
        record.yes_no.sort_by(|a, b| a.name.cmp(&b.name));
        record
    }
}

/// When each question was forecast and settled, in the order that [`Record`] numbers them.
pub fn timings(questions: &[Question], zone: &TimeZone) -> Vec<Timing> {
    let timing = |question: &Question| {
        let (opened, end) = life(question, zone);
        let last_forecast =
            question.timely().next_back().map_or(opened, |last| time::seconds(last.time));
        Timing { opened, last_forecast, settled: Some(end) }
    };
    questions.iter().map(timing).collect()
}

/// The stretches of one forecaster's history that each make one scored row.
fn selected<'h, 'a>(
    history: &'h [&'a Forecast],
    selection: Selection,
) -> std::slice::Chunks<'h, &'a Forecast> {
    match selection {
        Selection::First => history[..1].chunks(1),
        Selection::Final => history[history.len() - 1..].chunks(1),
        Selection::TimeWeighted => history.chunks(history.len()),
        Selection::All => history.chunks(1),
    }
}

/// From a question's first forecast to `resolved`, else the end of `resolve_by`, else its last forecast.
fn life(question: &Question, zone: &TimeZone) -> (f64, f64) {
    let deadline = || question.resolve_by.map(|day| time::Moment::from(day).or_day_end(zone));
    let end =
        question.resolved.or_else(deadline).or(question.timely().next_back().map(|last| last.time));
    let opened = question.timely().next().map(|first| first.time);
    (opened.map_or(0.0, time::seconds), end.map_or(0.0, time::seconds))
}
