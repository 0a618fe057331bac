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

    /// The drill's part of the progress report. It is empty until the player has begun.
    fn blocks(&self) -> Vec<Block>;

    fn answer_rows(&self) -> Vec<AnswerRow>;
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

/// A drill's figures beside its chart. `mistake` completes "Your commonest mistake is …".
pub fn summary(title: &str, figures: Vec<Figure>, mistake: Option<String>, chart: Block) -> Block {
    let mut words = vec![Block::Heading(title.to_owned()), Block::Figures(figures)];
    if let Some(mistake) = mistake {
        words.push(Block::Prose(format!("**Your commonest mistake** is {mistake}")));
    }
    Block::Beside(words, vec![chart])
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
