//! A question's history as charts.

use std::collections::BTreeMap;

use jiff::Timestamp;

use crate::{
    Result,
    ledger::{Kind, Outcome},
    operations::{
        Context,
        detail::{PoolStep, QuestionDetail},
        responses::{ForecastView, Statement},
    },
    probability::Probability,
    time,
    view::{
        People,
        charts::{Edge, History, Stroke, Timeline},
    },
};

/// A longer history is cut to its latest lines.
pub const MOST_LINES: usize = 200;
const MOST_OPTIONS: usize = 6;

/// What every chart of one question shares.
struct Canvas<'a> {
    lines: &'a [ForecastView],
    reader: &'a str,
    people: &'a People,
    start: Edge,
    end: Edge,
}

/// Each chart with its caption, which may be empty.
pub fn draw(
    question: &QuestionDetail,
    context: &Context,
    people: &People,
) -> Result<Vec<(String, Timeline)>> {
    let ledger = context.read()?;
    let lines = &question.forecasts[question.forecasts.len().saturating_sub(MOST_LINES)..];
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return Ok(Vec::new()) };
    let end = question.resolved.unwrap_or(context.store.clock.now()).max(last.statement.time);
    let edge = |at: Timestamp| Edge {
        seconds: time::seconds(at),
        day: time::in_short(ledger.rules().timezone.to_datetime(at).date()),
    };
    let canvas = Canvas {
        lines,
        reader: &context.who,
        people,
        start: edge(first.statement.time),
        end: edge(end),
    };

    let mut pool = Vec::new();
    if question.row.forecasters > 1 {
        pool = question.pool_over_time(ledger.rules().pool(), MOST_LINES);
    }
    let outcome = ledger.question(&question.row.id)?.outcome;
    let chances =
        |option, happened| canvas.chances(option, happened, &pool, question.row.base_rate);
    let bands = || canvas.bands(outcome.and_then(Outcome::amount));
    let (start, end) = (canvas.start.clone(), canvas.end.clone());
    Ok(match &question.row.kind {
        Kind::YesNo => {
            vec![(String::new(), chances(0, outcome.map(|own| own == Outcome::Happened(true))))]
        }
        Kind::Choice(options) => {
            let mut charts = Vec::new();
            for place in likeliest(lines, options.len(), outcome) {
                let happened = outcome.map(|own| own == Outcome::Option(place));
                charts.push((options[place].clone(), chances(place, happened)));
            }
            charts
        }
        Kind::Number { unit, .. } => {
            vec![(unit.clone(), Timeline::for_amounts(&bands(), start, end))]
        }
        Kind::Date { .. } => vec![(String::new(), Timeline::for_days(&bands(), start, end))],
    })
}

/// The places of the options to draw: all of a few, or else the one that happened and those that
/// the latest forecasts make likeliest.
fn likeliest(lines: &[ForecastView], options: usize, outcome: Option<Outcome>) -> Vec<usize> {
    let latest: BTreeMap<_, _> =
        lines.iter().map(|line| (&line.statement.who, &line.statement.estimate)).collect();
    let weight = |place: usize| {
        if outcome == Some(Outcome::Option(place)) {
            return f64::INFINITY;
        }
        let chances = latest.values().filter_map(|estimate| estimate.probabilities().get(place));
        chances.map(|chance| chance.get()).sum()
    };
    let mut places: Vec<_> = (0..options).collect();
    places.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    places.truncate(MOST_OPTIONS);
    places.sort_unstable();
    places
}

impl Canvas<'_> {
    fn chances(
        &self,
        option: usize,
        happened: Option<bool>,
        pool: &[PoolStep],
        base_rate: Option<Probability>,
    ) -> Timeline {
        let mut histories = Vec::new();
        if let Some(happened) = happened {
            let name = if happened { "answer: yes" } else { "answer: no" };
            let steps = vec![(self.end.seconds, f64::from(happened))];
            histories.push(History::new(name, Stroke::Answer, steps));
        }
        if !pool.is_empty() {
            let step =
                |step: &PoolStep| Some((time::seconds(step.time), step.chances.get(option)?.get()));
            histories.push(History::new(
                "pool",
                Stroke::Pool,
                pool.iter().filter_map(step).collect(),
            ));
        }
        if let Some(rate) = base_rate {
            let steps = vec![(self.start.seconds, rate.get())];
            histories.push(History::new("base rate", Stroke::Guide, steps));
        }
        for name in self.names() {
            let mut history = self.empty_history(name);
            for said in self.said_by(name) {
                let chance = said.estimate.probabilities().get(option);
                history.steps.extend(chance.map(|chance| (time::seconds(said.time), chance.get())));
            }
            histories.push(history);
        }
        Timeline::for_chances(&histories, self.start.clone(), self.end.clone())
    }

    fn bands(&self, answer: Option<f64>) -> Vec<History> {
        let mut histories = Vec::new();
        if let Some(answer) = answer {
            histories.push(History::new(
                "the answer",
                Stroke::Answer,
                vec![(self.start.seconds, answer)],
            ));
        }
        for name in self.names() {
            let mut history = self.empty_history(name);
            for said in self.said_by(name) {
                let Some(range) = said.estimate.range() else { continue };
                let time = time::seconds(said.time);
                history.bands.push((time, [range.bounds.low(), range.bounds.high()]));
                match range.best {
                    Some(best) => history.steps.push((time, best)),
                    // An earlier best guess must not seem to stand still.
                    None => history.steps.clear(),
                }
            }
            histories.push(history);
        }
        histories
    }

    /// The forecasters, with the reader first.
    fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.lines.iter().map(|line| line.statement.who.as_str()).collect();
        names.sort_by_key(|&name| (name != self.reader, name));
        names.dedup();
        names
    }

    fn said_by(&self, name: &str) -> impl Iterator<Item = &Statement> {
        self.lines.iter().map(|line| &line.statement).filter(move |said| said.who == name)
    }

    fn empty_history(&self, name: &str) -> History {
        if name == self.reader {
            return History::new("you", Stroke::Own, Vec::new());
        }
        let name = self.people.name(name).trim_start_matches("agent:");
        History::new(name, Stroke::Other, Vec::new())
    }
}
