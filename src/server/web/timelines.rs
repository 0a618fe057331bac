//! A question's history as charts.

use jiff::Timestamp;

use crate::{
    Result,
    ledger::{Estimate, Kind, Range},
    operations::{
        Context,
        detail::{PoolStep, QuestionDetail},
        responses::ForecastView,
    },
    probability::Probability,
    time,
    view::charts::{Edge, History, Stroke, Timeline},
};

/// A longer history is cut to its latest lines.
pub const MOST_LINES: usize = 200;
const MOST_OPTIONS: usize = 6;

/// What every chart of one question shares.
struct Canvas<'a> {
    lines: &'a [ForecastView],
    reader: &'a str,
    start: Edge,
    end: Edge,
}

/// Each chart with its caption, which may be empty.
pub fn draw(question: &QuestionDetail, context: &Context) -> Result<Vec<(String, Timeline)>> {
    let ledger = context.read()?;
    let lines = &question.forecasts[question.forecasts.len().saturating_sub(MOST_LINES)..];
    let (Some(first), Some(last)) = (lines.first(), lines.last()) else { return Ok(Vec::new()) };
    let end = question.resolved.unwrap_or(context.store.clock.now()).max(last.statement.time);
    let edge = |at: Timestamp| Edge {
        seconds: time::seconds(at),
        day: ledger.rules().timezone.to_datetime(at).strftime("%-d %b %Y").to_string(),
    };
    let canvas =
        Canvas { lines, reader: &context.who, start: edge(first.statement.time), end: edge(end) };

    let mut pool = Vec::new();
    if question.row.forecasters > 1 {
        pool = question.pool_over_time(ledger.rules().pool(), MOST_LINES);
    }
    let chances = |option| canvas.chances(option, &pool, question.row.base_rate);
    Ok(match &question.row.kind {
        Kind::YesNo => vec![(String::new(), chances(0))],
        Kind::Choice(options) => {
            let shown = options.iter().take(MOST_OPTIONS).enumerate();
            shown.map(|(place, option)| (option.clone(), chances(place))).collect()
        }
        Kind::Number { .. } => vec![("Each forecaster's two bounds".to_owned(), canvas.bounds())],
    })
}

impl Canvas<'_> {
    fn chances(
        &self,
        option: usize,
        pool: &[PoolStep],
        base_rate: Option<Probability>,
    ) -> Timeline {
        let mut histories = Vec::new();
        if !pool.is_empty() {
            let step =
                |step: &PoolStep| Some((time::seconds(step.time), step.chances.get(option)?.get()));
            let steps = pool.iter().filter_map(step).collect();
            histories.push(History { name: "pool".to_owned(), stroke: Stroke::Pool, steps });
        }
        if let Some(rate) = base_rate {
            let steps = vec![(self.start.seconds, rate.get())];
            histories.push(History { name: "base rate".to_owned(), stroke: Stroke::Guide, steps });
        }
        for name in self.names() {
            histories.push(
                self.history(name, |estimate| Some(estimate.probabilities().get(option)?.get())),
            );
        }
        Timeline::for_chances(&histories, self.start.clone(), self.end.clone())
    }

    fn bounds(&self) -> Timeline {
        let mut histories = Vec::new();
        for name in self.names() {
            histories.push(self.history(name, |estimate| Some(range(estimate)?.bounds.low())));
            histories.push(self.history(name, |estimate| Some(range(estimate)?.bounds.high())));
        }
        Timeline::for_amounts(&histories, self.start.clone(), self.end.clone())
    }

    /// The forecasters, with the reader first.
    fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.lines.iter().map(|line| line.statement.who.as_str()).collect();
        names.sort_by_key(|&name| (name != self.reader, name));
        names.dedup();
        names
    }

    fn history(&self, name: &str, value: impl Fn(&Estimate) -> Option<f64>) -> History {
        let mut steps = Vec::new();
        for said in self.lines.iter().map(|line| &line.statement) {
            if said.who == name
                && let Some(value) = value(&said.estimate)
            {
                steps.push((time::seconds(said.time), value));
            }
        }
        History {
            name: name.rsplit(':').next().unwrap_or(name).to_owned(),
            stroke: if name == self.reader { Stroke::Own } else { Stroke::Other },
            steps,
        }
    }
}

fn range(estimate: &Estimate) -> Option<&Range> {
    match estimate {
        Estimate::Interval(range) => Some(range),
        Estimate::Probability(_) | Estimate::Probabilities(_) => None,
    }
}
