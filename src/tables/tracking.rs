//! How well some forecasts tell yes from no, as evidence of whether two columns belong together.

/// The AUC, and how many standard errors it lies above a half (the Mann–Whitney test, with no
/// correction for ties, which makes it cautious).
#[derive(Clone, Copy, Debug)]
pub struct Tracking {
    pub auc: f64,
    pub z: f64,
}

impl Tracking {
    /// Returns `None` unless both outcomes occur.
    pub fn from_pairs(mut pairs: Vec<(f64, bool)>) -> Option<Self> {
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        let counts = pairs.chunk_by(|a, b| a.0 == b.0).map(|tied| {
            let yes = tied.iter().filter(|(_, happened)| *happened).count();
            Counts { no: (tied.len() - yes) as f64, yes: yes as f64 }
        });
        Self::from_counts(counts)
    }

    /// `counts` are those of each forecast, from the lowest to the highest.
    pub fn from_counts(counts: impl Iterator<Item = Counts>) -> Option<Self> {
        let mut total = Counts { no: 0.0, yes: 0.0 };
        let mut wins = 0.0;
        for Counts { no, yes } in counts {
            wins += yes * (total.no + no / 2.0);
            total.no += no;
            total.yes += yes;
        }
        let contests = total.no * total.yes;
        if contests == 0.0 {
            return None;
        }
        let spread = (contests * (total.no + total.yes + 1.0) / 12.0).sqrt();
        Some(Self { auc: wins / contests, z: (wins - contests / 2.0) / spread })
    }

    /// Whether luck would do this well less than once in a hundred.
    pub fn is_clear(self) -> bool {
        self.z >= 2.33
    }

    /// Whether the forecasts point the wrong way: very far in a few rows, or surely in many.
    pub fn is_backwards(self) -> bool {
        (self.auc <= 0.25 && self.z <= -1.5) || self.is_surely_backwards()
    }

    pub fn is_surely_backwards(self) -> bool {
        self.auc < 0.4 && self.z < -3.0
    }
}

#[derive(Clone, Copy)]
pub struct Counts {
    pub no: f64,
    pub yes: f64,
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};

    use super::*;
    use crate::probability::assert_near;

    #[test]
    fn the_figures_agree_with_scipy() {
        let pairs = vec![(0.1, false), (0.4, false), (0.35, true), (0.8, true), (0.9, true)];
        let tracking = Tracking::from_pairs(pairs).unwrap();
        assert_near(tracking.auc, 5.0 / 6.0);
        assert_near(tracking.z, 1.154700538);
    }

    /// How often forecasts are called backwards, when `chance` turns each into the true chance.
    fn share_called_backwards(rows: usize, chance: fn(f64) -> f64) -> f64 {
        let mut rng = ChaCha8Rng::seed_from_u64(rows as u64);
        let mut called = 0;
        for _ in 0..1000 {
            let mut pairs = Vec::new();
            for _ in 0..rows {
                let forecast: f64 = rng.random();
                pairs.push((forecast, rng.random_bool(chance(forecast))));
            }
            called += u32::from(Tracking::from_pairs(pairs).is_some_and(Tracking::is_backwards));
        }
        f64::from(called) / 1000.0
    }

    #[test]
    fn forecasts_are_called_backwards_when_they_are_and_seldom_otherwise() {
        for rows in [5, 10, 20, 100] {
            assert!(share_called_backwards(rows, |forecast| forecast) <= 0.01, "{rows}");
            assert!(share_called_backwards(rows, |_| 0.5) <= 0.09, "{rows}");
        }
        assert!(share_called_backwards(100, |_| 0.5) <= 0.005);
        assert!(share_called_backwards(20, |forecast| 1.0 - forecast) >= 0.75);
        assert!(share_called_backwards(100, |forecast| 1.0 - forecast) >= 0.99);
    }
}
