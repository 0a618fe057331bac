//! Which question a scored row is about, and how much it counts.

use sha2::{Digest, Sha256};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Footing {
    pub question: u32,
    /// The rows of one cluster share their luck.
    pub cluster: u32,
    /// The user's weight, scaled so that the largest is 1.
    pub weight: f64,
    /// The part of one forecast that the row is. It is under 1 only when weighting by time.
    pub share: f64,
}

impl Footing {
    /// A whole, unweighted forecast of a question that is a cluster by itself.
    pub fn on(question: u32) -> Self {
        Self { question, cluster: question, weight: 1.0, share: 1.0 }
    }

    pub fn mass(self) -> f64 {
        self.weight * self.share
    }
}

/// A scored row of choices, ranges or quantiles.
pub trait Scored: Clone {
    fn footing(&self) -> Footing;

    fn footing_mut(&mut self) -> &mut Footing;
}

/// How many forecasts the rows make.
pub fn count_forecasts<'a, Row: Scored + 'a>(rows: impl IntoIterator<Item = &'a Row>) -> usize {
    let shares: f64 = rows.into_iter().map(|row| row.footing().share).sum();
    shares.round() as usize
}

/// How many different questions the rows are about.
pub fn count_questions<Row: Scored>(rows: &[&Row]) -> usize {
    let questions: foldhash::HashSet<_> = rows.iter().map(|row| row.footing().question).collect();
    questions.len()
}

/// The first half of the SHA-256 of `text`. It puts names in an order that no outcome can sway.
pub fn lot(text: &str) -> u128 {
    let digest = Sha256::digest(text);
    digest.first_chunk().map_or(0, |&half| u128::from_be_bytes(half))
}
