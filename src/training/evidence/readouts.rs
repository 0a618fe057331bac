//! The target of a round, and what a run of rounds says about a player.

use serde::Serialize;

use crate::probability::Probability;

/// The log likelihood ratio of perfectly reliable evidence. It is a convention: about 9 to 1.
pub const WEIGHT: f64 = 2.2;

/// Beliefs are in percent.
#[derive(Clone, Copy, Debug)]
pub struct Round {
    pub before: f64,
    /// The direction times the reliability.
    pub push: f64,
    pub answer: f64,
}

#[derive(Debug, Serialize)]
pub struct Readouts {
    /// 100 minus the mean distance from the target, in points.
    pub score: Option<f64>,
    /// The score of staying at 50% throughout.
    pub standing_still: Option<f64>,
    /// Positive when agreeable evidence moves the player more than the other kind.
    pub bias_index: Option<f64>,
    /// 1 is ideal, less is cautious and more is jumpy.
    pub responsiveness: Option<f64>,
}

/// A belief after evidence, with no limit.
pub fn moved(belief: f64, push: f64) -> f64 {
    Probability::from_log_odds(logit(belief) + WEIGHT * push).get() * 100.0
}

/// A belief after evidence, kept within the slider's range.
pub fn target(belief: f64, push: f64) -> f64 {
    moved(belief, push).clamp(1.0, 99.0)
}

impl Round {
    pub fn target(self) -> f64 {
        target(self.before, self.push)
    }

    pub fn distance(self) -> f64 {
        (self.answer - self.target()).abs()
    }

    /// How much further than the target the player went, in log odds.
    pub fn excess(self) -> f64 {
        self.push.signum() * (logit(self.answer) - logit(self.target()))
    }

    /// Whether the evidence agreed with the lean. Nothing from 50%, or with a clamped target.
    fn agrees(self) -> Option<bool> {
        (self.before != 50.0 && self.target() == moved(self.before, self.push))
            .then_some((self.before > 50.0) == (self.push > 0.0))
    }
}

impl Readouts {
    pub fn of(rounds: &[Round]) -> Self {
        let mean = |values: Vec<f64>, least| {
            (values.len() >= least).then(|| values.iter().sum::<f64>() / values.len() as f64)
        };
        let score = |as_played: fn(Round) -> Round| {
            mean(rounds.iter().map(|&round| 100.0 - as_played(round).distance()).collect(), 1)
        };
        let excess = |agrees| {
            mean(
                rounds
                    .iter()
                    .filter(|round| round.agrees() == Some(agrees))
                    .map(|round| round.excess())
                    .collect(),
                2,
            )
        };
        let shifts = rounds
            .iter()
            .map(|round| [round.target(), round.answer].map(|to| logit(to) - logit(round.before)));
        let (products, squares) =
            shifts.fold((0.0, 0.0), |(p, s), [ideal, own]| (p + ideal * own, s + ideal * ideal));
        Self {
            score: score(|round| round),
            standing_still: score(|round| Round { before: 50.0, answer: 50.0, ..round }),
            bias_index: excess(true)
                .zip(excess(false))
                .map(|(agreed, disagreed)| (agreed - disagreed) / 2.0),
            responsiveness: (squares > 0.0).then(|| products / squares),
        }
    }

    pub fn bias_in_words(&self) -> &'static str {
        match self.bias_index {
            None => "needs two rounds with your lean and two against it",
            Some(0.15..) => "you favour evidence that agrees with you",
            Some(..-0.15) => "you favour evidence that goes against you",
            Some(_) => "you treat both sides alike",
        }
    }

    pub fn responsiveness_in_words(&self) -> &'static str {
        match self.responsiveness {
            Some(..0.0) => "you move against the evidence",
            Some(..0.85) => "you move too little; 1 is ideal",
            Some(1.15..) => "you move too much; 1 is ideal",
            _ => "1 is ideal",
        }
    }
}

fn logit(percent: f64) -> f64 {
    Probability::saturating(percent / 100.0).log_odds()
}
