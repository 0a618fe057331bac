//! One question about a test for something rare, counted out in whole numbers.

use serde::{Deserialize, Serialize};

use crate::keyword::keywords;

const LARGEST_CROWD: u64 = 1_000_000_000;

keywords! {
    /// What a question asks.
    pub enum Kind as "a kind of question" {
        /// Whether a flag is real, from the counts.
        Counted = "counted",
        /// Whether a flag is real, from the rates.
        Rates = "rates",
        /// Whether a cleared case is real all the same.
        Clear = "clear",
        /// Whether a case that two independent runs flagged is real.
        Twice = "twice",
    }
}

keywords! {
    /// What is being tested for.
    pub enum Setting as "a setting" {
        /// An illness.
        Illness = "illness",
        /// Spam.
        Spam = "spam",
        /// Card fraud.
        Fraud = "fraud",
        /// A banned item in a bag.
        Baggage = "baggage",
        /// A faulty part.
        Factory = "factory",
        /// A forged banknote.
        Banknotes = "banknotes",
        /// A diseased tree.
        Orchard = "orchard",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    pub setting: Setting,
    pub kind: Kind,
    /// Real cases in 100,000.
    pub base_rate: u16,
    /// In percent.
    pub hit_rate: u8,
    /// In percent.
    pub false_alarm_rate: u8,
}

/// The real cases in a crowd, or the others.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Group {
    pub size: u64,
    pub flagged: u64,
    /// Flagged by the last run too, which is the first unless there are two.
    pub flagged_again: u64,
}

impl Problem {
    /// The base rate, hit rate and false-alarm rate, from 0 to 1.
    pub fn rates(&self) -> [f64; 3] {
        [
            f64::from(self.base_rate) / 1e5,
            f64::from(self.hit_rate) / 100.0,
            f64::from(self.false_alarm_rate) / 100.0,
        ]
    }

    /// The real cases and the others, in the smallest crowd that keeps every count whole.
    pub fn crowd(&self) -> Option<[Group; 2]> {
        let share = |count: u64, rate: u64, of: u64| {
            (count * rate).is_multiple_of(of).then(|| count * rate / of)
        };
        let group = |size, rate: u8| {
            let flagged = share(size, rate.into(), 100)?;
            let again =
                if self.kind == Kind::Twice { share(flagged, rate.into(), 100)? } else { flagged };
            Some(Group { size, flagged, flagged_again: again })
        };
        (4..).map(|power| 10u64.pow(power)).take_while(|&size| size <= LARGEST_CROWD).find_map(
            |size| {
                let real = share(size, self.base_rate.into(), 100_000)?;
                Some([group(real, self.hit_rate)?, group(size - real, self.false_alarm_rate)?])
            },
        )
    }

    /// How many real cases, and how many others, get the result that is asked about.
    pub fn with_result(&self) -> [u64; 2] {
        self.crowd().unwrap_or_default().map(|group| match self.kind {
            Kind::Clear => group.size.saturating_sub(group.flagged),
            _ => group.flagged_again,
        })
    }

    pub fn answer(&self) -> f64 {
        let [real, others] = self.with_result();
        real as f64 / (real + others) as f64
    }
}

/// Whether `given` counts as `truth`: within the smaller of 1 point and a tenth of it.
pub fn is_within_margin(given: f64, truth: f64) -> bool {
    (given - truth).abs() <= (truth / 10.0).min(0.01) * (1.0 + 1e-9)
}
