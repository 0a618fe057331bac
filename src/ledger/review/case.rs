//! One forecaster's part in one resolved question.

use crate::{
    ledger::{Forecast, Question},
    probability::Probability,
};

pub struct Case<'a> {
    pub question: &'a Question,
    pub happened: bool,
    /// Oldest first, and never empty.
    pub lines: Vec<(&'a Forecast, Probability)>,
    /// The forecaster's own if they gave one, else the question's.
    pub base_rate: Option<Probability>,
}

/// The way from the base rate to the outcome, which a review draws.
#[derive(Clone, Debug, PartialEq)]
pub struct Path {
    pub title: String,
    pub base_rate: Option<Probability>,
    pub first: Probability,
    pub last: Probability,
    pub happened: bool,
    /// Whether a trigger fired on the way.
    pub is_triggered: bool,
}

impl<'a> Case<'a> {
    /// Returns `None` unless it is a resolved yes/no question with a final forecast by `who`.
    pub fn for_forecaster(question: &'a Question, who: &'a str) -> Option<Self> {
        let happened = question.happened()?;
        // Someone who withdrew has no final forecast to review.
        question.final_by(who)?;
        let mut lines = Vec::new();
        for line in question.timely_by(who) {
            lines.push((line, line.estimate.probability()?));
        }
        let base_rate = lines.iter().find_map(|(line, _)| line.base_rate).or(question.base_rate);
        Some(Self { question, happened, lines, base_rate })
    }

    pub fn first(&self) -> Probability {
        self.lines[0].1
    }

    pub fn last(&self) -> Probability {
        self.lines[self.lines.len() - 1].1
    }

    /// How far the triggers that fired moved the forecast in all, if any did.
    pub fn triggered_move(&self) -> Option<f64> {
        let fired = self.lines.iter().any(|(line, _)| line.triggered);
        fired.then(|| self.moves().filter(|&(_, triggered)| triggered).map(|(by, _)| by).sum())
    }

    pub fn path(&self) -> Path {
        Path {
            title: self.question.title.clone(),
            base_rate: self.base_rate,
            first: self.first(),
            last: self.last(),
            happened: self.happened,
            is_triggered: self.triggered_move().is_some(),
        }
    }

    pub fn untriggered_swings(&self) -> usize {
        self.moves().filter(|&(by, triggered)| !triggered && by.abs() > 0.30 + 1e-9).count()
    }

    fn moves(&self) -> impl Iterator<Item = (f64, bool)> {
        self.lines.windows(2).map(|pair| (pair[1].1.get() - pair[0].1.get(), pair[1].0.triggered))
    }
}
