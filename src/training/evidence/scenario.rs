//! The invented claims, and dealing a game from one.

use std::sync::LazyLock;

use rand::{
    RngExt,
    seq::{IndexedRandom, SliceRandom},
};
use serde::{Deserialize, Serialize};

use crate::{Result, content, training::Random};

pub const ROUNDS: usize = 8;

static SCENARIOS: LazyLock<Result<Scenarios>> = LazyLock::new(|| {
    content::parse("scenarios.toml", include_str!("../../../content/scenarios.toml"))
});

#[derive(Deserialize)]
struct Scenarios {
    scenario: Vec<Scenario>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Scenario {
    pub id: String,
    pub claim: String,
    pub setting: String,
    pub evidence: Vec<Piece>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Piece {
    pub source: String,
    pub direction: Direction,
    pub reliability: f64,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    For,
    Against,
}

pub fn all() -> Result<&'static [Scenario]> {
    SCENARIOS.as_ref().map(|all| all.scenario.as_slice()).map_err(Clone::clone)
}

impl Scenario {
    /// Eight of its pieces, at least two in each direction.
    pub fn dealt(&self, random: &mut Random) -> Self {
        let supporting = random.random_range(2..=ROUNDS - 2);
        let mut evidence = Vec::new();
        for (direction, count) in
            [(Direction::For, supporting), (Direction::Against, ROUNDS - supporting)]
        {
            let side: Vec<_> =
                self.evidence.iter().filter(|piece| piece.direction == direction).collect();
            evidence.extend(side.sample(random, count).map(|&piece| piece.clone()));
        }
        evidence.shuffle(random);
        Self { evidence, ..self.clone() }
    }
}

impl Piece {
    /// The direction times the reliability.
    pub fn push(&self) -> f64 {
        if self.direction == Direction::For { self.reliability } else { -self.reliability }
    }
}
