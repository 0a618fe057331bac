//! The drills. Each is a pure state machine over an append-only log of events.
//!
//! An event holds the whole question or answer, never a seed, so new content leaves old answers as
//! they were. Marks and levels are replayed, so a change to their rules needs a migration.

pub mod base_rates;
pub mod evidence;
pub mod intervals;
pub mod lesson;
mod log;
pub mod record;

#[cfg(test)]
mod player;

use jiff::Timestamp;
pub use log::{Log, Played};
use serde::{Serialize, de::DeserializeOwned};

use crate::{
    Result,
    keyword::keywords,
    ledger::review::Topic,
    screen::{Reply, Screen},
};

pub type Random = rand::rngs::Xoshiro256PlusPlus;

keywords! {
    /// Something to practise.
    pub enum Name as "a drill" {
        /// The fifteen-minute lesson.
        Lesson = "lesson",
        /// What a test for something rare means.
        BaseRates = "base-rates",
        /// Moving a belief by the right amount.
        Evidence = "evidence",
        /// Ranges that hold the truth as often as they claim to.
        Intervals = "intervals",
    }
}

pub trait Drill: Default {
    const NAME: Name;
    type Event: Serialize + DeserializeOwned;

    fn apply(&mut self, event: Self::Event, at: Timestamp);

    fn screen(&self, now: Timestamp) -> Result<Screen>;

    /// What changing these settings comes to. Those that are not given stay as they were.
    fn settle(&self, settings: &Reply) -> Result<Option<Self::Event>>;

    /// The answer to the question that is showing, if one is.
    fn answer(&self, reply: &Reply, now: Timestamp) -> Result<Option<Self::Event>>;

    /// What moves play on, unless a question is waiting for its answer.
    fn next(&self, random: &mut Random) -> Result<Option<Self::Event>>;

    /// Whether an answer is followed by feedback, and not straight away by the next question.
    fn pauses(&self) -> bool {
        true
    }

    fn stop() -> Self::Event;
}

/// What a player can do.
pub enum Move {
    /// With any settings that are to change.
    Start(Reply),
    /// Answer the question, or leave the feedback.
    Respond(Reply),
    Stop,
}

impl Name {
    pub fn title(self) -> &'static str {
        match self {
            Self::Lesson => "The lesson",
            Self::BaseRates => "Base rates",
            Self::Evidence => "Weighing evidence",
            Self::Intervals => "Intervals",
        }
    }

    pub fn pitch(self) -> &'static str {
        match self {
            Self::Lesson => {
                "Fifteen minutes on counting a crowd, starting from a base rate and giving an honest range."
            }
            Self::BaseRates => {
                "A test for something rare raises a flag. How likely is it to be real? The levels follow your results."
            }
            Self::Evidence => {
                "A claim and eight pieces of evidence. Move your belief as far as each deserves, and no further."
            }
            Self::Intervals => {
                "Give a range for a real quantity, or say which of two is larger. Find out whether you are right as often as you claim."
            }
        }
    }

    pub fn caution(self) -> &'static str {
        match self {
            Self::BaseRates | Self::Evidence => {
                "Every figure here is invented, and none is medical advice."
            }
            Self::Intervals => "Numbers can be typed like 1,000 or 2 million or 1.5k.",
            Self::Lesson => "Its cases are invented, and its quantities are real.",
        }
    }

    /// The drill that practises what a review found.
    pub fn for_topic(topic: Topic) -> Self {
        match topic {
            Topic::BaseRates => Self::BaseRates,
            Topic::Updating => Self::Evidence,
            Topic::Confidence | Topic::Words => Self::Intervals,
            Topic::Skill => Self::Lesson,
        }
    }
}

impl Move {
    /// Applies the move to `drill`, passing each of its events to `keep` first.
    fn make<D: Drill>(
        &self,
        drill: &mut D,
        (now, random): (Timestamp, &mut Random),
        mut keep: impl FnMut(&D::Event) -> Result<()>,
    ) -> Result<()> {
        let mut apply = |drill: &mut D, event: Option<D::Event>| -> Result<bool> {
            let Some(event) = event else { return Ok(false) };
            keep(&event)?;
            drill.apply(event, now);
            Ok(true)
        };
        let moves_on = match self {
            Self::Start(settings) => apply(drill, drill.settle(settings)?).map(|_| true)?,
            Self::Respond(reply) => !apply(drill, drill.answer(reply, now)?)? || !drill.pauses(),
            Self::Stop => apply(drill, Some(D::stop())).map(|_| false)?,
        };
        if moves_on {
            apply(drill, drill.next(random)?)?;
        }
        Ok(())
    }
}
