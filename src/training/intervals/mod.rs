//! The interval drill: ranges that hold the truth as often as they claim to, and its two-way mode.

mod answers;
mod bank;
mod endings;
#[cfg(test)]
mod honesty;
mod points;
mod progress;
mod screens;
mod variety;

#[cfg(test)]
mod tests;

pub use bank::{Quantity, bank};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::{
    answers::{Picked, Ranged},
    bank::Bank,
    variety::{Asked, ROUND},
};
use super::{Calibration, Drill, DrillName, Random};
use crate::{
    Result,
    probability::{Guess, Scale},
    screen::{Reply, Screen, quantity, refusal},
};

/// How sure a player can be of a two-way answer, in percent.
const CONFIDENCES: [u8; 6] = [50, 60, 70, 80, 90, 99];

#[derive(Default)]
pub struct Intervals {
    settings: Settings,
    asked: Asked,
    /// It waits through a stop, so that stopping is no way round a hard question.
    pending: Option<Question>,
    pub ranges: Vec<Ranged>,
    pub picks: Vec<Picked>,
    /// The mode of a round that is over, until its ending has been shown.
    round_over: Option<Mode>,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Ranges,
    TwoWay,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Settings {
    /// How sure a range should be, in percent.
    level: u32,
    two_way: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Settled(Settings),
    /// With `afresh` the bank had been used up.
    Asked {
        question: Question,
        afresh: bool,
    },
    Resumed,
    Ranged(Guess),
    Picked {
        choice: usize,
        confidence: u8,
    },
    /// A round's ending was shown.
    Ended,
    Stopped,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Question {
    Range(Box<Quantity>),
    TwoWay(Box<[Quantity; 2]>),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Phase {
    #[default]
    Resting,
    Asking,
    Telling,
    Ending(Mode),
}

impl Default for Settings {
    fn default() -> Self {
        Self { level: 80, two_way: false }
    }
}

impl Drill for Intervals {
    const NAME: DrillName = DrillName::Intervals;
    type Event = Event;

    fn apply(&mut self, event: Event, at: Timestamp) {
        self.phase = match event {
            Event::Settled(settings) => {
                if settings.two_way != self.settings.two_way {
                    self.pending = None;
                }
                self.settings = settings;
                Phase::Resting
            }
            Event::Asked { question, afresh } => {
                if afresh {
                    self.asked.ids.clear();
                }
                self.asked.add(question.quantities());
                self.pending = Some(question);
                self.round_over = None;
                Phase::Asking
            }
            Event::Resumed => Phase::Asking,
            Event::Ranged(guess) => {
                if let Some(Question::Range(quantity)) = self.pending.take() {
                    self.ranges.push(Ranged::new(at, *quantity, self.settings.level, guess));
                    self.round_over =
                        self.ranges.len().is_multiple_of(ROUND).then_some(Mode::Ranges);
                }
                Phase::Telling
            }
            Event::Picked { choice, confidence } => {
                if let Some(Question::TwoWay(mut pair)) = self.pending.take() {
                    pair.rotate_left(choice.min(1));
                    self.picks.push(Picked { at, pair: *pair, confidence });
                    self.round_over =
                        self.picks.len().is_multiple_of(ROUND).then_some(Mode::TwoWay);
                }
                Phase::Telling
            }
            Event::Ended => self.round_over.take().map_or(Phase::Resting, Phase::Ending),
            Event::Stopped => Phase::Resting,
        };
    }

    fn screen(&self, _: Timestamp) -> Result<Screen> {
        let playing = match self.phase {
            Phase::Asking => self.pending.as_ref().map(|question| self.question_screen(question)),
            Phase::Telling if self.settings.two_way => {
                self.picks.last().map(|picked| self.picked_screen(picked))
            }
            Phase::Telling => self.ranges.last().map(|ranged| self.ranged_screen(ranged)),
            Phase::Ending(Mode::Ranges) => Some(self.ranges_ending()),
            Phase::Ending(Mode::TwoWay) => Some(self.picks_ending()),
            Phase::Resting => None,
        };
        match playing {
            Some(screen) => Ok(screen),
            None => Ok(self.resting_screen(bank()?)),
        }
    }

    fn settle(&self, reply: &Reply) -> Result<Option<Event>> {
        let level = reply.whole_or("level", 50..=95, self.settings.level)?;
        Ok(Some(Event::Settled(Settings {
            level,
            two_way: reply.tick_or("two-way", self.settings.two_way),
        })))
    }

    fn answer(&self, reply: &Reply, _: Timestamp) -> Result<Option<Event>> {
        if self.phase != Phase::Asking {
            return Ok(None);
        }
        Ok(match &self.pending {
            None => None,
            Some(Question::Range(quantity)) => Some(Event::Ranged(read_range(reply, quantity)?)),
            Some(Question::TwoWay(_)) => Some(Event::Picked {
                choice: reply.pick("choice", 2)?,
                confidence: CONFIDENCES[reply.pick("confidence", CONFIDENCES.len())?],
            }),
        })
    }

    fn next(&self, random: &mut Random) -> Result<Option<Event>> {
        if self.pending.is_some() {
            return Ok((self.phase != Phase::Asking).then_some(Event::Resumed));
        }
        if self.round_over.is_some() {
            return Ok(Some(Event::Ended));
        }
        for afresh in [false, true] {
            if let Some(question) = self.draw(bank()?, afresh, random) {
                return Ok(Some(Event::Asked { question, afresh }));
            }
        }
        Ok(None)
    }

    fn stop() -> Event {
        Event::Stopped
    }
}

impl Intervals {
    pub fn ranges_calibration(&self) -> Option<Calibration> {
        Calibration::judge(self.ranges.iter().map(Ranged::claim))
    }

    pub fn picks_calibration(&self) -> Option<Calibration> {
        Calibration::judge(self.picks.iter().map(Picked::claim))
    }

    /// How many answers have been given in the mode that is chosen.
    fn answered_in_mode(&self) -> usize {
        if self.settings.two_way { self.picks.len() } else { self.ranges.len() }
    }

    fn draw(&self, bank: &Bank, afresh: bool, random: &mut Random) -> Option<Question> {
        if self.settings.two_way {
            let pair = self.asked.draw_pair(bank, afresh, random)?;
            return Some(Question::TwoWay(Box::new(pair.map(Quantity::clone))));
        }
        Some(Question::Range(Box::new(self.asked.draw(bank, afresh, random)?.clone())))
    }
}

impl Question {
    fn quantities(&self) -> &[Quantity] {
        match self {
            Self::Range(quantity) => std::slice::from_ref(quantity),
            Self::TwoWay(pair) => pair.as_slice(),
        }
    }
}

fn read_range(reply: &Reply, quantity: &Quantity) -> Result<Guess> {
    let reply = quantity::in_digits(reply, &Guess::FIELDS, &quantity.unit)?;
    let guess = Guess::read(&reply, &quantity.unit)?;
    if quantity.scale == Scale::Log && guess.low <= 0.0 {
        let message = "this is scored by ratios, so it must be above zero";
        return Err(refusal("low", message, "Give the smallest value that you find believable."));
    }
    if quantity.unit == "%" { guess.as_share() } else { Ok(guess) }
}
