//! The interval drill: ranges that hold the truth as often as they claim to, and its two-way mode.

mod bank;
mod hits;
mod progress;
mod screens;

#[cfg(test)]
mod tests;

pub use bank::{Quantity, bank};
use foldhash::HashSet;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use self::bank::Bank;
use super::{Drill, DrillName, Random};
use crate::{
    Result,
    probability::{Guess, Probability, Scale},
    scoring::brier,
    screen::{Reply, Screen, refusal},
};

pub use hits::Hits;

/// How sure a player can be of a two-way answer, in percent.
const CONFIDENCES: [u8; 6] = [50, 60, 70, 80, 90, 99];

#[derive(Default)]
pub struct Intervals {
    settings: Settings,
    /// The ids asked since the bank was last used up.
    seen: HashSet<String>,
    /// It waits through a stop, so that stopping is no way round a hard question.
    pending: Option<Question>,
    pub ranges: Vec<Ranged>,
    pub picks: Vec<Picked>,
    phase: Phase,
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
}

pub struct Ranged {
    pub at: Timestamp,
    pub quantity: Quantity,
    pub level: u32,
    pub guess: Guess,
}

pub struct Picked {
    pub at: Timestamp,
    /// The one that was called larger, and then the other.
    pub pair: [Quantity; 2],
    pub confidence: u8,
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
                    self.seen.clear();
                }
                self.seen.extend(question.quantities().iter().map(|quantity| quantity.id.clone()));
                self.pending = Some(question);
                Phase::Asking
            }
            Event::Resumed => Phase::Asking,
            Event::Ranged(guess) => {
                if let Some(Question::Range(quantity)) = self.pending.take() {
                    self.ranges.push(Ranged {
                        at,
                        quantity: *quantity,
                        level: self.settings.level,
                        guess,
                    });
                }
                Phase::Telling
            }
            Event::Picked { choice, confidence } => {
                if let Some(Question::TwoWay(mut pair)) = self.pending.take() {
                    pair.rotate_left(choice.min(1));
                    self.picks.push(Picked { at, pair: *pair, confidence });
                }
                Phase::Telling
            }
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
        let bank = bank()?;
        if let Some(question) = self.draw(bank, &self.seen, random) {
            return Ok(Some(Event::Asked { question, afresh: false }));
        }
        let question = self.draw(bank, &HashSet::default(), random);
        Ok(question.map(|question| Event::Asked { question, afresh: true }))
    }

    fn stop() -> Event {
        Event::Stopped
    }
}

impl Intervals {
    fn draw(&self, bank: &Bank, seen: &HashSet<String>, random: &mut Random) -> Option<Question> {
        if self.settings.two_way {
            let pair = bank.draw_pair(seen, random)?;
            return Some(Question::TwoWay(Box::new(pair.map(Quantity::clone))));
        }
        Some(Question::Range(Box::new(bank.draw(seen, random)?.clone())))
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

impl Ranged {
    pub fn is_hit(&self) -> bool {
        self.guess.holds(self.quantity.value)
    }

    pub fn chance(&self) -> Probability {
        Probability::saturating(f64::from(self.level) / 100.0)
    }

    /// The interval score on the quantity's own scale.
    pub fn score(&self) -> f64 {
        self.guess.score(self.quantity.value, self.quantity.scale, self.chance())
    }

    /// The score in standard deviations of the measure, so that different units can be averaged.
    pub fn relative_score(&self) -> f64 {
        self.score() / self.quantity.spread
    }
}

impl Picked {
    pub fn is_right(&self) -> bool {
        self.pair[0].value > self.pair[1].value
    }

    pub fn chance(&self) -> Probability {
        Probability::saturating(f64::from(self.confidence) / 100.0)
    }

    pub fn brier(&self) -> f64 {
        brier(self.chance(), self.is_right())
    }
}

fn read_range(reply: &Reply, quantity: &Quantity) -> Result<Guess> {
    let guess = Guess::read(reply, &quantity.unit)?;
    if quantity.scale == Scale::Log && guess.low <= 0.0 {
        let message = "this is scored by ratios, so it must be above zero";
        return Err(refusal("low", message, "Give the smallest value that you find believable."));
    }
    if quantity.unit == "%" { guess.as_share() } else { Ok(guess) }
}
