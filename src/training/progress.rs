//! What every drill tells of a player's progress, and the pieces that they tell it with.

use jiff::Timestamp;
use serde::Serialize;

use super::DrillName;
use crate::view::{
    Block, Figure,
    charts::{Stroke, TrendChart, TrendLine},
};

/// A trend has a point for each ten answers, or for more when there would be too many.
const ANSWERS_IN_A_POINT: usize = 10;
const MOST_POINTS: usize = 30;

pub trait DrillProgress {
    /// The drill's own keys of `train progress --json`, as one object.
    fn record(&self) -> serde_json::Value;

    /// A few words on how far the player has come, if they have begun.
    fn standing(&self) -> Option<String>;

    /// What to do next in it, in a sentence.
    fn next_step(&self) -> String;

    /// How much a short sitting would help. A drill that is not played in short sittings has `None`.
    fn need(&self) -> Option<Need>;

    /// How many questions have been answered, whether or not they are recorded.
    fn answered(&self) -> usize;

    /// How the last so many answers went, in a few words.
    fn latest_in_words(&self, count: usize) -> String;

    /// The drill's part of the progress report. It is empty until the player has begun.
    fn blocks(&self) -> Vec<Block>;

    fn answer_rows(&self) -> Vec<AnswerRow>;
}

/// A drill's claim on a place in today's session.
pub struct Need {
    /// From 0 for results that could not be better to 1 for a clear fault.
    pub weight: f64,
    /// A sentence on the results behind the weight.
    pub reason: String,
    /// How many answers take about two and a half minutes.
    pub answers: usize,
    /// What one of them is called.
    pub noun: &'static str,
}

/// One answer. `docs/training.md` says what each column holds in each drill.
#[derive(Default, Serialize)]
pub struct AnswerRow {
    pub time: Timestamp,
    pub drill: &'static str,
    pub kind: &'static str,
    pub level: Option<f64>,
    pub question: String,
    pub low: Option<f64>,
    pub answer: Option<f64>,
    pub high: Option<f64>,
    pub truth: Option<f64>,
    pub right: Option<bool>,
    pub score: Option<f64>,
    pub note: String,
    pub points: Option<f64>,
}

/// A figure over time, to be drawn on a scale from 0 to `top`.
pub struct Trend {
    pub label: &'static str,
    pub top: f64,
    pub unit: &'static str,
    pub values: Vec<f64>,
    /// A level to compare it with, and its name.
    pub guide: Option<(&'static str, f64)>,
}

impl Need {
    /// It weighs more than fair results, and less than a clear fault.
    pub fn untried(answers: usize, noun: &'static str) -> Self {
        Self { weight: 0.6, reason: "You have not tried it yet.".into(), answers, noun }
    }
}

impl AnswerRow {
    pub fn new(time: Timestamp, drill: DrillName, kind: &'static str, question: String) -> Self {
        Self { time, drill: drill.as_str(), kind, question, ..Self::default() }
    }
}

impl Trend {
    pub fn block(self) -> Block {
        if self.values.len() < 2 {
            return Block::aside("A trend appears after twenty answers.");
        }
        let mut lines = vec![TrendLine {
            label: self.label.to_owned(),
            stroke: Stroke::Own,
            values: self.values,
        }];
        if let Some((label, value)) = self.guide {
            lines.push(TrendLine {
                label: label.to_owned(),
                stroke: Stroke::Guide,
                values: vec![value; 2],
            });
        }
        Block::chart(TrendChart {
            title: format!("{} over time", self.label),
            top: self.top,
            unit: self.unit,
            first_step: "First answers".to_owned(),
            last_step: "Latest".to_owned(),
            lines,
        })
    }
}

/// A drill's part of the progress report.
pub struct Summary {
    pub title: &'static str,
    pub figures: Vec<Figure>,
    /// Sentences under the figures.
    pub remarks: Vec<Block>,
    pub chart: Block,
    /// Whether the player is getting better.
    pub improvement: Vec<Block>,
}

impl Summary {
    pub fn block(self) -> Block {
        let mut words = vec![Block::Figures(self.figures)];
        words.extend(self.remarks);
        let mut blocks = vec![Block::Beside(words, vec![self.chart])];
        blocks.extend(self.improvement);
        Block::section(self.title, blocks)
    }
}

/// `mistake` completes "Your commonest mistake is …".
pub fn commonest(mistake: impl std::fmt::Display) -> Block {
    Block::Prose(format!("**Your commonest mistake** is {mistake}"))
}

/// The last so many, or all if there are fewer.
pub fn latest<T>(answers: &[T], count: usize) -> &[T] {
    &answers[answers.len().saturating_sub(count)..]
}

pub fn mean<T>(answers: &[T], value: impl Fn(&T) -> f64) -> Option<f64> {
    if answers.is_empty() {
        return None;
    }
    Some(answers.iter().map(value).sum::<f64>() / answers.len() as f64)
}

/// Means of equal runs of answers. The runs are counted back from the latest, so that it is whole.
pub fn trend_points<T>(answers: &[T], value: impl Fn(&T) -> f64) -> Vec<f64> {
    let size = ANSWERS_IN_A_POINT.max(answers.len().div_ceil(MOST_POINTS));
    answers.rchunks_exact(size).rev().filter_map(|run| mean(run, &value)).collect()
}
