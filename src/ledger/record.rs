//! The part of a ledger that can be scored.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;

use super::{Estimate, Forecast, Outcome, Question, withdrawal::Withdrawals};
use crate::{
    probability::Probability,
    scoring::{
        self, ChoiceRow, Life, Observation, RangeRow, Selection, Spell, TimeAverage, Timing, Track,
    },
    time::{self, Moment},
};

/// Scored rows by forecaster, for each kind of question.
#[derive(Default)]
pub struct Record {
    /// In order of name.
    pub yes_no: Vec<Track>,
    pub choice: BTreeMap<String, Vec<ChoiceRow>>,
    pub number: BTreeMap<String, Vec<RangeRow>>,
}

/// The forecasts, by one forecaster on one question, that make one scored row. There are several
/// only when they are weighted by time.
struct Stretch<'a> {
    question: u32,
    forecasts: &'a [&'a Forecast],
    withdrawals: &'a Withdrawals<'a>,
    life: Life,
}

impl Record {
    /// Questions are numbered in the order given.
    pub fn from_questions<'a>(
        questions: impl IntoIterator<Item = &'a Question>,
        selection: Selection,
        zone: &TimeZone,
    ) -> Self {
        let mut record = Self::default();
        let mut tracks = foldhash::HashMap::<&str, Track>::default();
        for (number, question) in (0..).zip(questions) {
            let Some(outcome) = question.outcome else { continue };
            let life = life(question, zone);
            let withdrawals = &question.withdrawals();
            for history in question.histories() {
                let who = &*history[0].who;
                for forecasts in selected(&history, selection, withdrawals) {
                    let stretch = Stretch { question: number, forecasts, withdrawals, life };
                    match outcome {
                        Outcome::Happened(happened) => {
                            stretch.add_to(tracks.entry(who).or_default(), happened, selection);
                        }
                        Outcome::Option(option) => {
                            let rows = record.choice.entry(who.to_owned()).or_default();
                            rows.push(stretch.choice_row(option));
                        }
                        Outcome::Value(value) => {
                            let Some(level) = question.kind.level() else { continue };
                            let rows = record.number.entry(who.to_owned()).or_default();
                            rows.push(stretch.range_row(value, level));
                        }
                    }
                }
            }
        }
        for (name, track) in tracks {
            record.yes_no.push(Track { name: name.to_owned(), ..track });
        }
        record.yes_no.sort_by(|a, b| a.name.cmp(&b.name));
        record
    }
}

impl Stretch<'_> {
    fn add_to(&self, track: &mut Track, happened: bool, selection: Selection) {
        let chances =
            || self.forecasts.iter().filter_map(|forecast| forecast.estimate.probability());
        if let Some(last) = chances().next_back() {
            track.observations.push(Observation::new(last, happened).about(self.question));
        }
        if selection == Selection::TimeWeighted {
            let chances: Vec<_> = chances().collect();
            track.averages.push(TimeAverage::new(&chances, &self.spells(), self.life, happened));
        }
    }

    fn choice_row(&self, happened: usize) -> ChoiceRow {
        let brier =
            self.average(|estimate| scoring::choice_brier(estimate.probabilities(), happened));
        ChoiceRow { question: self.question, brier }
    }

    fn range_row(&self, value: f64, level: Probability) -> RangeRow {
        let hit = self.average(|estimate| match estimate.range() {
            Some(range) => f64::from(range.bounds.contains(value)),
            None => 0.0,
        });
        let interval_score = self.average(|estimate| match estimate.range() {
            Some(range) => scoring::interval_score(range.bounds, level, value),
            None => 0.0,
        });
        RangeRow { question: self.question, hit, level: level.get(), interval_score }
    }

    /// The mean of `score`, with each forecast weighted by how long it stood.
    fn average(&self, score: impl Fn(&Estimate) -> f64) -> f64 {
        let weights = scoring::time_weights(&self.spells(), self.life.ended);
        let weighted = self.forecasts.iter().zip(weights);
        weighted.map(|(forecast, weight)| weight * score(&forecast.estimate)).sum()
    }

    fn spells(&self) -> Vec<Spell> {
        let mut spells = Vec::new();
        for forecast in self.forecasts {
            let until = self.withdrawals.end_of(forecast).map_or(f64::INFINITY, time::seconds);
            spells.push(Spell { from: time::seconds(forecast.time), until });
        }
        spells
    }
}

/// When a question was forecast and settled.
pub fn timing(question: &Question, zone: &TimeZone) -> Timing {
    let Life { opened, ended } = life(question, zone);
    let last = question.timely().next_back();
    let last_forecast = last.map_or(opened, |last| time::seconds(last.time));
    Timing { opened, last_forecast, settled: Some(ended) }
}

/// The timing of each question, in the order that [`Record`] numbers them.
pub fn timings(questions: &[Question], zone: &TimeZone) -> Vec<Timing> {
    questions.iter().map(|question| timing(question, zone)).collect()
}

/// The parts of one forecaster's history that each make one scored row.
fn selected<'h, 'a>(
    history: &'h [&'a Forecast],
    selection: Selection,
    withdrawals: &Withdrawals<'_>,
) -> std::slice::Chunks<'h, &'a Forecast> {
    let last = history.len() - 1;
    match selection {
        Selection::First => history[..1].chunks(1),
        // Whoever withdrew their last forecast has no final one.
        Selection::Final if withdrawals.end_of(history[last]).is_some() => history[..0].chunks(1),
        Selection::Final => history[last..].chunks(1),
        Selection::TimeWeighted => history.chunks(history.len()),
        Selection::All => history.chunks(1),
    }
}

/// From a question's first forecast to `resolved`, else the end of `resolve_by`, else its last forecast.
fn life(question: &Question, zone: &TimeZone) -> Life {
    let first = question.timely().next().map(|first| first.time);
    let last = question.timely().next_back().map(|last| last.time);
    let deadline = || question.resolve_by.map(|day| Moment::from(day).or_day_end(zone));
    let end = question.resolved.or_else(deadline).or(last);
    Life { opened: first.map_or(0.0, time::seconds), ended: end.map_or(0.0, time::seconds) }
}
