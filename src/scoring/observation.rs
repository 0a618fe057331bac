//! One yes/no forecast and its outcome.

use std::fmt;

use crate::probability::Probability;

/// A forecast of a yes/no event, and whether the event happened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Observation {
    /// The probability's bits and then the outcome, so that sorting keys sorts by probability.
    pub(crate) key: u64,
    pub(crate) question: u32,
    pub(crate) cluster: u32,
}

impl Observation {
    /// The question or cluster of an observation that shares its luck with no other.
    pub(crate) const ALONE: u32 = u32::MAX;

    /// An observation that is independent of every other.
    pub fn new(forecast: Probability, happened: bool) -> Self {
        let key = forecast.get().to_bits() << 1 | u64::from(happened);
        Self { key, question: Self::ALONE, cluster: Self::ALONE }
    }

    /// Numbers its question, below `u32::MAX`. Forecasts of one question share an outcome, so
    /// intervals count them as one piece of evidence.
    pub fn about(self, question: u32) -> Self {
        let cluster = if self.cluster == self.question { question } else { self.cluster };
        Self { question, cluster, ..self }
    }

    /// Numbers a wider group that shares its luck, such as the races of one election. Intervals
    /// then use it in place of the question. Call it after [`about`](Self::about).
    pub fn in_cluster(self, cluster: u32) -> Self {
        Self { cluster, ..self }
    }

    /// The forecast.
    pub fn forecast(self) -> Probability {
        Probability::from_own_bits(self.key >> 1)
    }

    /// The outcome.
    pub fn happened(self) -> bool {
        self.key & 1 == 1
    }
}

impl fmt::Debug for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Observation")
            .field("forecast", &self.forecast())
            .field("happened", &self.happened())
            .finish_non_exhaustive()
    }
}
