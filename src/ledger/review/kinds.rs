//! The review of ranges and choices, and the surprises of every kind.

use jiff::tz::TimeZone;
use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    ledger::{Kind, Question, record::range_row},
    probability::number::whole_percent,
    probability::{Interval, Probability, median, number::to_figures},
    scoring::{Footing, NumberScores, RangeRow, Width},
    time,
};

const MOST_SURPRISES: usize = 5;
/// A miss and a chance have no common scale, so ranges get this many places, and any left over.
const PLACES_OF_RANGES: usize = 2;
const UNITS_OF_TIME: [&str; 8] =
    ["second", "minute", "hour", "day", "week", "month", "year", "sprint"];

/// First forecasts of numbers and dates.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Ranges {
    /// How many there are.
    pub n: usize,
    /// The share that held the answer.
    pub hit_rate: Option<f64>,
    /// The 95% interval of `hit_rate`.
    pub hit_rate_interval: Option<Interval>,
    /// The share that should have.
    pub level: Option<f64>,
    /// How many answers fell above their range, or came after it.
    pub above: usize,
    /// How many fell below it, or came before it.
    pub below: usize,
    /// The median of the answer ÷ the best guess, where both are above 0. A date counts as days
    /// from the forecast.
    pub overrun: Option<f64>,
    /// How many forecasts that covers.
    pub overrun_n: usize,
    #[serde(skip)]
    pub(crate) width: Option<Width>,
    /// Whether every answer in `overrun` is a date or a length of time.
    #[serde(skip)]
    pub(crate) is_of_time: bool,
}

/// Forecasts of choice questions.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Choices {
    /// How many there are.
    pub n: usize,
    /// The Brier score of the final forecasts: half the sum of squared errors over the options.
    pub brier: Option<f64>,
    /// The Brier score of giving every option the same chance.
    pub even_brier: Option<f64>,
}

/// A question whose answer the final forecast made unlikely.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Surprise {
    /// The question's id.
    pub id: String,
    /// The question itself.
    pub title: String,
    /// The final forecast, for people to read. The wording may change.
    pub said_in_words: String,
    /// The outcome, likewise.
    pub outcome_in_words: String,
    /// The chance that the forecast gave it, unless that was a range.
    pub chance: Option<f64>,
}

impl Ranges {
    /// Scores the first range that `who` gave on each resolved question.
    pub(crate) fn of(questions: &[&Question], who: &str, zone: &TimeZone) -> Self {
        let mut rows = Vec::new();
        for (number, question) in (0..).zip(questions) {
            rows.extend(first_range(question, who, zone, Footing::on(number)));
        }
        let mut ratios = Vec::new();
        let mut is_of_time = true;
        for row in &rows {
            if let Some(best) = row.best
                && best > 0.0
                && row.answer > 0.0
            {
                ratios.push(row.answer / best);
                is_of_time &= is_unit_of_time(&row.unit);
            }
        }
        let scores = NumberScores::from_rows(&rows.iter().collect::<Vec<_>>());
        Self {
            n: scores.n,
            hit_rate: scores.hit_rate,
            hit_rate_interval: scores.hit_rate_interval,
            level: scores.level,
            above: scores.above,
            below: scores.below,
            overrun_n: ratios.len(),
            overrun: median(ratios),
            width: scores.width(),
            is_of_time,
        }
    }

    pub(crate) fn held(&self) -> usize {
        self.n - self.above - self.below
    }

    /// Such as "7 of your 10 first ranges held the answer, where 80% should have".
    pub(crate) fn held_in_words(&self) -> Option<String> {
        let level = whole_percent(self.level?);
        Some(match (self.held(), self.n) {
            (1, 1) => format!("Your one {level} range held the answer"),
            (_, 1) => format!("Your one {level} range missed the answer"),
            (held, n) => {
                format!(
                    "{held} of your {n} first ranges held the answer, where {level} should have"
                )
            }
        })
    }

    /// Such as "things take 1.6 times your best guess".
    pub(crate) fn overrun_in_words(&self) -> Option<String> {
        let times = to_figures(self.overrun?, 2);
        let subject = if self.is_of_time { "things take" } else { "the answers come to" };
        if times == 1.0 {
            return Some(format!("{subject} about your best guess"));
        }
        Some(format!("{subject} {times} times your best guess"))
    }
}

fn is_unit_of_time(unit: &str) -> bool {
    let unit = unit.to_lowercase();
    let unit = unit.trim_start_matches("working ").trim_start_matches("business ");
    UNITS_OF_TIME.contains(&unit.trim_end_matches('s'))
}

fn first_range(
    question: &Question,
    who: &str,
    zone: &TimeZone,
    footing: Footing,
) -> Option<RangeRow> {
    let answer = question.outcome?.amount()?;
    let first = question.timely_by(who).next()?;
    let mut origin = 0.0;
    if matches!(question.kind, Kind::Date { .. }) {
        origin = time::day_number(zone.to_datetime(first.time).date());
    }
    range_row(&question.kind, &first.estimate, answer, origin, footing)
}

impl Choices {
    pub(super) fn of(questions: &[&Question], who: &str) -> Self {
        let mut n = 0;
        let mut own = 0.0;
        let mut even = 0.0;
        for question in questions {
            if let Kind::Choice(options) = &question.kind
                && let Some(last) = question.final_by(who)
                && let Some(brier) = question.marking(&last.estimate).and_then(|own| own.brier)
            {
                n += 1;
                own += brier;
                even += (1.0 - 1.0 / options.len() as f64) / 2.0;
            }
        }
        let mean = |total: f64| (n > 0).then(|| total / n as f64);
        Self { n, brier: mean(own), even_brier: mean(even) }
    }
}

/// The least chances first, and then the ranges that missed by most.
pub(super) fn surprises(questions: &[&Question], who: &str) -> Vec<Surprise> {
    let mut unlikely = Vec::new();
    let mut missed = Vec::new();
    for question in questions {
        if let Some(outcome) = question.outcome
            && let Some(last) = question.final_by(who)
            && let Some(marking) = question.marking(&last.estimate)
            && marking.is_surprise
        {
            let list = if marking.chance.is_some() { &mut unlikely } else { &mut missed };
            list.push((marking, question, &last.estimate, outcome));
        }
    }
    unlikely.sort_by(|a, b| a.0.chance.unwrap_or(0.0).total_cmp(&b.0.chance.unwrap_or(0.0)));
    missed.sort_by(|a, b| b.0.miss.total_cmp(&a.0.miss));
    unlikely.truncate(MOST_SURPRISES - missed.len().min(PLACES_OF_RANGES));

    let mut surprises = Vec::new();
    for (marking, question, estimate, outcome) in
        unlikely.into_iter().chain(missed).take(MOST_SURPRISES)
    {
        let options = question.kind.options();
        surprises.push(Surprise {
            id: question.id.clone(),
            title: question.title.clone(),
            said_in_words: estimate.spoken(options, Probability::brief),
            outcome_in_words: outcome.spoken(options),
            chance: marking.chance,
        });
    }
    surprises
}
