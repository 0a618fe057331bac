//! Which of a forecaster's forecasts on a question are scored.

use super::loss::Loss;
use crate::{keyword::keywords, probability::Probability};

keywords! {
    /// Which of a forecaster's forecasts on each question to score.
    pub enum Selection as "a choice of forecasts" {
        /// The earliest.
        First = "first",
        /// The latest.
        Final = "final" | "last" | "latest",
        /// Each, weighted by how long it stood.
        TimeWeighted = "time-weighted",
        /// Each, separately.
        All = "all",
    }
}

/// One forecaster's losses on one question, averaged over time. Each is given for no and for yes.
#[derive(Clone, Copy, Debug, Default)]
pub struct TimeAverage {
    brier: [f64; 2],
    log: [f64; 2],
    log_clipped: [f64; 2],
    /// The share of the question's life, from anyone's first forecast, that this covers.
    pub coverage: f64,
}

/// When a forecast was made, and when it was withdrawn. Anything later ends it too.
#[derive(Clone, Copy, Debug)]
pub struct Spell {
    pub from: f64,
    /// Infinite if it never was.
    pub until: f64,
}

/// When a question was first forecast, and when it ended, in seconds.
#[derive(Clone, Copy)]
pub struct Life {
    pub opened: f64,
    pub ended: f64,
}

impl Spell {
    pub fn starting(from: f64) -> Self {
        Self { from, until: f64::INFINITY }
    }
}

impl TimeAverage {
    /// `spells` are those of `forecasts`, in order.
    pub fn new(forecasts: &[Probability], spells: &[Spell], life: Life) -> Self {
        let weights = time_weights(spells, life.ended);
        let average = |loss: Loss, happened: bool| {
            // A certain miss that never stood would make the sum undefined.
            let stood = forecasts.iter().zip(&weights).filter(|&(_, &weight)| weight > 0.0);
            stood.map(|(&forecast, weight)| weight * loss.of_chance(forecast, happened)).sum()
        };
        let either_way = |loss: Loss| [average(loss, false), average(loss, true)];
        let length = life.ended - life.opened;
        Self {
            brier: either_way(Loss::Brier),
            log: either_way(Loss::Log),
            log_clipped: either_way(Loss::ClippedLog),
            coverage: if length > 0.0 { time_covered(spells, life.ended) / length } else { 1.0 },
        }
    }

    pub fn loss(&self, loss: Loss, happened: bool) -> f64 {
        let either_way = match loss {
            Loss::Brier => self.brier,
            Loss::Log => self.log,
            Loss::ClippedLog => self.log_clipped,
        };
        either_way[usize::from(happened)]
    }
}

/// Each forecast's share of the time for which any of them stood. When no time passed, the last
/// forecast made by the end has it all, or failing that the first.
pub fn time_weights(spells: &[Spell], end: f64) -> Vec<f64> {
    let covered = time_covered(spells, end);
    if covered > 0.0 {
        return (0..spells.len()).map(|index| time_stood(spells, index, end) / covered).collect();
    }
    let last_in_time = spells.iter().rposition(|spell| spell.from <= end).unwrap_or(0);
    (0..spells.len()).map(|index| f64::from(index == last_in_time)).collect()
}

fn time_covered(spells: &[Spell], end: f64) -> f64 {
    (0..spells.len()).map(|index| time_stood(spells, index, end)).sum()
}

fn time_stood(spells: &[Spell], index: usize, end: f64) -> f64 {
    let next = spells.get(index + 1).map_or(end, |next| next.from.min(end));
    (next.min(spells[index].until) - spells[index].from).max(0.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forecast_weighs_as_long_as_it_stood() {
        let weights = |times: &[f64]| {
            time_weights(&times.iter().copied().map(Spell::starting).collect::<Vec<_>>(), 4.0)
        };
        assert_eq!(weights(&[0.0, 1.0, 1.0, 9.0]), [0.25, 0.0, 0.75, 0.0]);
        assert_eq!(weights(&[4.0, 4.0, 5.0]), [0.0, 1.0, 0.0]);
    }

    #[test]
    fn the_clock_stops_while_a_forecast_is_withdrawn() {
        let spells = [Spell { from: 0.0, until: 1.0 }, Spell::starting(7.0)];
        assert_eq!(time_weights(&spells, 10.0), [0.25, 0.75]);
        let even = [Probability::saturating(0.5); 2];
        assert_eq!(
            TimeAverage::new(&even, &spells, Life { opened: 0.0, ended: 10.0 }).coverage,
            0.4
        );
    }
}
