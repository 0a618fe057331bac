//! One player, in any of the drills.

use std::sync::Arc;

use super::{
    Drill, DrillName, DrillProgress, Log, Move, base_rates::BaseRates, evidence::Evidence,
    intervals::Intervals, lesson::Lesson, log::Played,
};
use crate::{Result, screen::Screen, secrets, time::Clock};

pub struct Player {
    pub log: Arc<Log>,
    pub name: String,
    pub clock: Clock,
    /// Makes the questions repeatable.
    pub seed: Option<u64>,
}

/// A screen, and the turn that a move made on it must name.
pub struct Showing {
    pub screen: Screen,
    pub turn: u32,
}

impl Player {
    pub fn show(&self, drill: DrillName) -> Result<Showing> {
        self.step(drill, None)
    }

    pub fn play(&self, drill: DrillName, turn: u32, step: &Move) -> Result<Showing> {
        self.step(drill, Some((turn, step)))
    }

    pub fn progress_in(&self, drill: DrillName) -> Result<Box<dyn DrillProgress>> {
        Ok(match drill {
            DrillName::Lesson => Box::new(self.log.read::<Lesson>(&self.name)?.drill),
            DrillName::BaseRates => Box::new(self.log.read::<BaseRates>(&self.name)?.drill),
            DrillName::Evidence => Box::new(self.log.read::<Evidence>(&self.name)?.drill),
            DrillName::Intervals => Box::new(self.log.read::<Intervals>(&self.name)?.drill),
        })
    }

    fn step(&self, drill: DrillName, step: Option<(u32, &Move)>) -> Result<Showing> {
        match drill {
            DrillName::Lesson => self.step_in::<Lesson>(step),
            DrillName::BaseRates => self.step_in::<BaseRates>(step),
            DrillName::Evidence => self.step_in::<Evidence>(step),
            DrillName::Intervals => self.step_in::<Intervals>(step),
        }
    }

    fn step_in<D: Drill>(&self, step: Option<(u32, &Move)>) -> Result<Showing> {
        let now = self.clock.now();
        let played: Played<D> = match step {
            Some((turn, step)) => {
                let seed = secrets::seed_or_fresh(self.seed)?;
                self.log.play(&self.name, turn, step, now, seed)?
            }
            None => self.log.read(&self.name)?,
        };
        Ok(Showing { screen: played.drill.screen(now)?, turn: played.turn })
    }
}
