//! Scoring forecasts that give a range for a number.

use std::{collections::BTreeMap, sync::Arc};

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Footing, Scored, Yardstick,
    footing::{count_forecasts, count_questions},
    stakes::{Answer, Pinball, Stakes},
    uncertainty::{Moments, VALUE},
};
use crate::probability::{Guess, Interval, Probability, Scale};

/// One scored forecast.
#[derive(Clone)]
pub struct RangeRow {
    pub footing: Footing,
    pub bounds: Interval,
    pub best: Option<f64>,
    pub level: Probability,
    pub answer: f64,
    /// It may be empty.
    pub unit: Arc<str>,
    /// Whether the answer and every bound that anyone gave for this question are above 0.
    pub has_logarithms: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct NumberScores {
    pub n: usize,
    pub questions: usize,
    /// The share of ranges that held the answer.
    pub hit_rate: Option<f64>,
    pub hit_rate_interval: Option<Interval>,
    /// The share that should have.
    pub level: Option<f64>,
    /// How many answers fell above their range.
    pub above: usize,
    /// How many fell below it.
    pub below: usize,
    /// The mean of width + 2 / (1 − level) × the miss, in the questions' units.
    pub interval_score: Option<f64>,
    /// The same for the natural logarithms, which have no unit.
    pub log_interval_score: Option<f64>,
    /// How many forecasts that covers: those on questions whose answer and bounds are all above 0.
    pub log_n: usize,
    /// The mean distance from the best guess to the answer, if every forecast has one.
    pub ae_best: Option<f64>,
    pub by_unit: Vec<UnitScores>,
    /// The shares of the answers that fell below and above, with any weights.
    #[serde(skip)]
    pub miss_shares: [f64; 2],
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct UnitScores {
    /// It may be empty.
    pub unit: String,
    pub n: usize,
    pub hit_rate: Option<f64>,
    pub interval_score: Option<f64>,
}

/// What the hit rate shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Width {
    TooNarrow,
    TooWide,
    WithinChance,
}

impl Scored for RangeRow {
    fn footing(&self) -> Footing {
        self.footing
    }

    fn footing_mut(&mut self) -> &mut Footing {
        &mut self.footing
    }
}

impl RangeRow {
    fn hit(&self) -> f64 {
        f64::from(self.bounds.contains(self.answer))
    }

    fn score(&self) -> f64 {
        interval_score(self.bounds, self.level, self.answer)
    }

    pub fn answer(&self) -> Answer {
        self.answer_on(|value| value)
    }

    /// Returns `None` if the question has no logarithms.
    pub fn log_answer(&self) -> Option<Answer> {
        self.has_logarithms.then(|| self.answer_on(f64::ln))
    }

    /// The interval score is a multiple of the pinball losses of the two bounds.
    fn answer_on(&self, scale: fn(f64) -> f64) -> Answer {
        let tail = self.level.complement().get() / 2.0;
        let bound = |level, value| Pinball { level, value: scale(value), factor: 1.0 / tail };
        let bounds = vec![bound(tail, self.bounds.low()), bound(1.0 - tail, self.bounds.high())];
        Answer {
            footing: self.footing,
            stakes: Stakes::Number(bounds),
            outcome: scale(self.answer),
        }
    }
}

/// Sets `has_logarithms` on every row, so that all forecasters are scored on the same questions.
pub fn mark_logarithms<'a>(rows: impl IntoIterator<Item = &'a mut RangeRow>) {
    let rows: Vec<_> = rows.into_iter().collect();
    let mut without = foldhash::HashSet::default();
    for row in &rows {
        if row.answer <= 0.0 || row.bounds.low() <= 0.0 {
            without.insert(row.footing.question);
        }
    }
    for row in rows {
        row.has_logarithms = !without.contains(&row.footing.question);
    }
}

/// The width, plus 2 / (1 − level) times the distance by which `value` fell outside. It is in the
/// unit of the value, from 0 to infinity. See Gneiting and Raftery (2007), section 6.2.
pub fn interval_score(interval: Interval, level: Probability, value: f64) -> f64 {
    let miss = (interval.low() - value).max(value - interval.high());
    if miss > 0.0 {
        return interval.width() + 2.0 / level.complement().get() * miss;
    }
    interval.width()
}

impl NumberScores {
    pub fn from_rows(rows: &[&RangeRow]) -> Self {
        let mean = |value: fn(&RangeRow) -> f64| Moments::over(rows, value).mean(VALUE);
        let count = |test: fn(&RangeRow) -> bool| {
            count_forecasts(rows.iter().copied().filter(|row| test(row)))
        };
        let hits = Moments::over(rows, RangeRow::hit);
        let positive: Vec<_> = rows.iter().copied().filter(|row| row.has_logarithms).collect();
        let log_scores = Moments::over(&positive, |row| row.answer_on(f64::ln).loss());
        Self {
            n: count(|_| true),
            questions: count_questions(rows),
            hit_rate: hits.mean(VALUE),
            hit_rate_interval: hits.bounded_interval(VALUE),
            level: mean(|row| row.level.get()),
            above: count(|row| row.answer > row.bounds.high()),
            below: count(|row| row.answer < row.bounds.low()),
            interval_score: mean(RangeRow::score),
            log_interval_score: log_scores.mean(VALUE),
            log_n: count(|row| row.has_logarithms),
            ae_best: mean(|row| row.best.map_or(f64::NAN, |best| (best - row.answer).abs())),
            by_unit: by_unit(rows),
            miss_shares: [
                mean(|row| f64::from(row.answer < row.bounds.low())).unwrap_or_default(),
                mean(|row| f64::from(row.answer > row.bounds.high())).unwrap_or_default(),
            ],
        }
    }

    pub fn loss(&self, by: Yardstick) -> Option<f64> {
        if by == Yardstick::LogIntervalScore {
            self.log_interval_score
        } else {
            self.interval_score
        }
    }

    pub fn has_mixed_units(&self) -> bool {
        self.by_unit.len() > 1
    }

    pub fn width(&self) -> Option<Width> {
        let interval = self.hit_rate_interval?;
        let level = self.level?;
        Some(if interval.high() < level {
            Width::TooNarrow
        } else if interval.low() > level {
            Width::TooWide
        } else {
            Width::WithinChance
        })
    }
}

fn by_unit(rows: &[&RangeRow]) -> Vec<UnitScores> {
    let mut units = BTreeMap::<&str, Vec<_>>::new();
    for &row in rows {
        units.entry(&row.unit).or_default().push(row);
    }
    let mut scores = Vec::new();
    for (unit, rows) in units {
        scores.push(UnitScores {
            unit: unit.to_owned(),
            n: count_forecasts(rows.iter().copied()),
            hit_rate: Moments::over(&rows, RangeRow::hit).mean(VALUE),
            interval_score: Moments::over(&rows, RangeRow::score).mean(VALUE),
        });
    }
    scores
}

impl Guess {
    /// The interval score on the quantity's own scale. Lower is better. A trial's registered
    /// analysis uses it, so a drill that wants other points must compute its own.
    pub fn score(self, truth: f64, scale: Scale, level: Probability) -> f64 {
        let low = scale.place(self.low, truth);
        let high = scale.place(self.high, truth);
        match Interval::checked(low, high) {
            Some(range) => interval_score(range, level, scale.place(truth, truth)),
            None => 0.0,
        }
    }
}
