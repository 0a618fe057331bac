//! The part of a ledger that can be scored.

use std::sync::Arc;

use jiff::tz::TimeZone;

use super::{Doubt, Estimate, Forecast, Outcome, Question, withdrawal::Withdrawals};
use crate::{
    ledger::Kind,
    probability::Interval,
    scoring::{
        self, ChoiceRow, Footing, Life, Observation, RangeRow, Record, Selection, Spell,
        TimeAverage, Timing, Track,
    },
    time::{self, Moment},
};

/// The forecasts, by one forecaster on one question, that make one scored row. There are several
/// only when they are weighted by time.
struct Stretch<'a> {
    question: u32,
    forecasts: &'a [&'a Forecast],
    withdrawals: &'a Withdrawals<'a>,
    life: Life,
}

impl Record {
    /// Questions are numbered in the order given, and the tracks are in order of name.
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
                            rows.extend(stretch.choice_rows(&question.kind, option));
                        }
                        Outcome::Value(value) => {
                            let rows = record.number.entry(who.to_owned()).or_default();
                            rows.extend(stretch.range_rows(&question.kind, value, 0.0));
                        }
                        Outcome::Date(day) => {
                            let rows = record.date.entry(who.to_owned()).or_default();
                            let answer = time::day_number(day);
                            let origin = first_day(question, zone);
                            rows.extend(stretch.range_rows(&question.kind, answer, origin));
                        }
                    }
                }
            }
        }
        for (name, track) in tracks {
            record.yes_no.push(Track { name: name.to_owned(), ..track });
        }
        record.yes_no.sort_by(|a, b| a.name.cmp(&b.name));
        scoring::mark_logarithms(record.number.values_mut().flatten());
        scoring::mark_logarithms(record.date.values_mut().flatten());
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
            track.averages.push(TimeAverage::new(&chances, &self.spells(), self.life));
        }
    }

    fn choice_rows(&self, kind: &Kind, happened: usize) -> Vec<ChoiceRow> {
        let options: Arc<[String]> = kind.options().into();
        let mut rows = Vec::new();
        for (footing, estimate) in self.standing() {
            let chances = estimate.probabilities().to_vec();
            rows.push(ChoiceRow { footing, options: options.clone(), chances, happened });
        }
        rows
    }

    /// Every value is counted from `origin`.
    fn range_rows(&self, kind: &Kind, answer: f64, origin: f64) -> Vec<RangeRow> {
        let mut rows = Vec::new();
        for (footing, estimate) in self.standing() {
            rows.extend(range_row(kind, estimate, answer, origin, footing));
        }
        rows
    }

    /// Each forecast that stood for some time, with its share of that time.
    fn standing(&self) -> Vec<(Footing, &Estimate)> {
        let shares = scoring::time_weights(&self.spells(), self.life.ended);
        let mut standing = Vec::new();
        for (forecast, share) in self.forecasts.iter().zip(shares) {
            if share > 0.0 {
                standing
                    .push((Footing { share, ..Footing::on(self.question) }, &forecast.estimate));
            }
        }
        standing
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

/// One range against its answer, with every value counted from `origin`.
pub fn range_row(
    kind: &Kind,
    estimate: &Estimate,
    answer: f64,
    origin: f64,
    footing: Footing,
) -> Option<RangeRow> {
    let range = estimate.range()?;
    Some(RangeRow {
        footing,
        bounds: Interval::checked(range.bounds.low() - origin, range.bounds.high() - origin)?,
        best: range.best.map(|best| best - origin),
        level: kind.level()?,
        answer: answer - origin,
        unit: kind.unit().unwrap_or("days").into(),
        has_logarithms: false,
    })
}

/// The number of the day on which a question was first forecast.
fn first_day(question: &Question, zone: &TimeZone) -> f64 {
    let first = question.timely().next();
    first.map_or(0.0, |line| time::day_number(zone.to_datetime(line.time).date()))
}

/// The lines of a question that are scored in spite of a doubt, each with its doubts.
pub fn doubtful<'a>(
    question: &'a Question,
    selection: Selection,
    zone: &TimeZone,
) -> Vec<(&'a Forecast, Vec<Doubt>)> {
    let has_doubt = |line| !question.doubts(line, zone).is_empty();
    if question.outcome.is_none() || !question.timely().any(has_doubt) {
        return Vec::new();
    }
    let withdrawals = question.withdrawals();
    let mut lines = Vec::new();
    for history in question.histories() {
        for &line in selected(&history, selection, &withdrawals).flatten() {
            lines.push((line, question.doubts(line, zone)));
        }
    }
    lines.retain(|(_, doubts)| !doubts.is_empty());
    lines
}

/// When a question was forecast and settled.
pub fn timing(question: &Question, zone: &TimeZone) -> Timing {
    let Life { opened, ended } = life(question, zone);
    let last = question.timely().next_back();
    let last_forecast = last.map_or(opened, |last| time::seconds(last.time));
    Timing { opened, last_forecast, settled: Some(ended) }
}

/// The timing of each question, in the order that [`Record`] numbers them.
pub fn timings<'a>(
    questions: impl IntoIterator<Item = &'a Question>,
    zone: &TimeZone,
) -> Vec<Timing> {
    questions.into_iter().map(|question| timing(question, zone)).collect()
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
