//! A count of hits against the level that was aimed at.

use statrs::distribution::{Binomial, DiscreteCDF};

use crate::{probability::number::whole_percent, screen::Readout};

pub struct Hits {
    pub hits: u64,
    pub of: u64,
    /// From 0 to 1.
    pub level: f64,
}

impl Hits {
    pub fn of(outcomes: impl Iterator<Item = bool>, level: f64) -> Self {
        let (hits, of) =
            outcomes.fold((0, 0), |(hits, of), is_hit| (hits + u64::from(is_hit), of + 1));
        Self { hits, of, level }
    }

    /// The fewest and most hits that honest ranges give, leaving at most 2.5% on either side.
    pub fn by_chance(&self) -> (u64, u64) {
        let binomial = Binomial::new(self.level, self.of).ok();
        let reaching = |share| {
            (0..self.of)
                .find(|&hits| binomial.is_some_and(|b| b.cdf(hits) >= share))
                .unwrap_or(self.of)
        };
        (reaching(0.025), reaching(0.975))
    }

    pub fn readouts(&self) -> Vec<Readout> {
        let (fewest, most) = self.by_chance();
        let reading = match self.hits {
            hits if hits < fewest => "your ranges are too narrow",
            hits if hits > most => "your ranges are too wide",
            _ => "you are within what luck allows",
        };
        let rate = whole_percent(self.hits as f64 / self.of.max(1) as f64);
        vec![
            Readout::new(
                "Hit rate",
                rate,
                format!("{} of {}, aiming at {}", self.hits, self.of, whole_percent(self.level)),
            ),
            Readout::new("Hits to expect by chance", format!("{fewest} to {most}"), reading),
        ]
    }
}
