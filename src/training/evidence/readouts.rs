//! The target of a round, and what a run of rounds says about a player.

use serde::Serialize;

use crate::{probability::Probability, training::progress::mean};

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

    pub fn score(self) -> f64 {
        100.0 - self.distance()
    }

    /// Whether the evidence agreed with the player's lean. Returns `None` if they had no lean, or
    /// if the slider's end kept them from the target.
    fn agrees(self) -> Option<bool> {
        let is_clamped = self.target() != moved(self.before, self.push);
        if self.before == 50.0 || is_clamped {
            return None;
        }
        Some((self.before > 50.0) == (self.push > 0.0))
    }
}

impl Readouts {
    pub fn from_rounds(rounds: &[Round]) -> Self {
        Self {
            score: mean(rounds, |round| round.score()),
            standing_still: mean(rounds, |&round| {
                Round { before: 50.0, answer: 50.0, ..round }.score()
            }),
            bias_index: bias_index(rounds),
            responsiveness: responsiveness(rounds),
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

/// Half the gap between the mean excess on agreeable evidence and that on the other kind.
fn bias_index(rounds: &[Round]) -> Option<f64> {
    let mean_excess = |agrees: bool| {
        let own: Vec<_> = rounds.iter().filter(|round| round.agrees() == Some(agrees)).collect();
        if own.len() < 2 { None } else { mean(&own, |round| round.excess()) }
    };
    Some((mean_excess(true)? - mean_excess(false)?) / 2.0)
}

/// The slope, through the origin, of the player's shifts in log odds on the ideal ones.
fn responsiveness(rounds: &[Round]) -> Option<f64> {
    let mut products = 0.0;
    let mut squares = 0.0;
    for round in rounds {
        let ideal = logit(round.target()) - logit(round.before);
        let own = logit(round.answer) - logit(round.before);
        products += ideal * own;
        squares += ideal * ideal;
    }
    (squares > 0.0).then(|| products / squares)
}

fn logit(percent: f64) -> f64 {
    Probability::saturating(percent / 100.0).log_odds()
}
