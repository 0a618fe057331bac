//! Playing the drills, and a player's progress.

mod words;

use std::sync::Arc;

use serde::Serialize;

use crate::{
    Result,
    screen::{Block, Screen},
    secrets,
    tables::write::csv_text,
    time::Clock,
    training::{
        Drill, Log, Move, Name, Played,
        base_rates::{self, BaseRates},
        evidence::Evidence,
        intervals::Intervals,
        lesson::Lesson,
        record::{History, Record, Row},
    },
};

const EXPORT_FORMAT: u32 = 1;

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

#[derive(Serialize)]
pub struct Progress {
    pub player: String,
    #[serde(flatten)]
    pub record: Record,
    #[serde(skip)]
    history: History,
    /// The one drill that the words are about, if they are not about all.
    #[serde(skip)]
    only: Option<Name>,
}

#[derive(Serialize)]
pub struct Answers {
    format: u32,
    player: String,
    answers: Vec<Row>,
}

impl Player {
    pub fn show(&self, drill: Name) -> Result<Showing> {
        self.go(drill, None)
    }

    pub fn play(&self, drill: Name, turn: u32, step: &Move) -> Result<Showing> {
        self.go(drill, Some((turn, step)))
    }

    pub fn progress(&self) -> Result<Progress> {
        let history = History::read(&self.log, &self.name)?;
        Ok(Progress { player: self.name.clone(), record: history.record(), history, only: None })
    }

    pub fn answers(&self) -> Result<Answers> {
        let answers = History::read(&self.log, &self.name)?.rows();
        Ok(Answers { format: EXPORT_FORMAT, player: self.name.clone(), answers })
    }

    fn go(&self, drill: Name, step: Option<(u32, &Move)>) -> Result<Showing> {
        match drill {
            Name::BaseRates => self.go_in::<BaseRates>(step),
            Name::Evidence => self.go_in::<Evidence>(step),
            Name::Intervals => self.go_in::<Intervals>(step),
            Name::Lesson => self.go_in::<Lesson>(step),
        }
    }

    fn go_in<D: Drill>(&self, step: Option<(u32, &Move)>) -> Result<Showing> {
        let now = self.clock.now();
        let Played::<D> { drill, turn } = match step {
            Some((turn, step)) => {
                self.log.play(&self.name, turn, step, now, secrets::seed_or_fresh(self.seed)?)?
            }
            None => self.log.read(&self.name)?,
        };
        Ok(Showing { screen: drill.screen(now)?, turn })
    }
}

impl Answers {
    pub fn csv(&self) -> Result<String> {
        csv_text(&self.answers, &Row::default())
    }
}

pub fn learn() -> Screen {
    Screen::new("Learn base rates", vec![Block::Prose(base_rates::LEARN.to_owned())])
}
