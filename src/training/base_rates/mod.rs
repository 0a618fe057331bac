//! The base-rate drill: what does a test for something rare really tell you?

mod ladder;
mod problem;
mod screens;
mod settings;
mod slip;
mod words;

#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
pub use ladder::could_ask;
pub use problem::{Kind, is_within_margin};
use serde::{Deserialize, Serialize};
pub use slip::Slip;

use self::{ladder::Level, problem::Problem, settings::Settings};
use super::{Drill, Name, Random};
use crate::{
    Result,
    screen::{Reply, Screen},
};

pub const LEARN: &str = include_str!("../../../content/learn.md");
/// Allows for the time that a page takes to arrive and an answer to come back.
const GRACE: SignedDuration = SignedDuration::from_secs(1);

#[derive(Default)]
pub struct BaseRates {
    settings: Settings,
    /// It is kept when its kind is unticked, and the nearest level below is played instead.
    level: Level,
    asking: Option<(Question, Timestamp)>,
    /// It waits through a stop, so that stopping is no way round a hard question.
    set_aside: Option<Question>,
    pub answers: Vec<Marked>,
    /// How many answers had been given at the last change of level, judgement and feedback.
    level_began: usize,
    last_judged: usize,
    last_told: usize,
    /// The feedback that is showing: the first answer that it covers, and any judgement.
    telling: Option<(usize, Option<Judgement>)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Settled {
        settings: Settings,
        jump: Option<Level>,
    },
    Asked(Question),
    /// Nothing is given when time ran out.
    Answered {
        given: Option<f64>,
    },
    Stopped,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Question {
    problem: Problem,
    /// Empty when the answer is typed.
    options: Vec<f64>,
}

pub struct Marked {
    pub at: Timestamp,
    pub level: Level,
    pub problem: Problem,
    pub given: Option<f64>,
    pub is_right: bool,
    was_typed: bool,
}

#[derive(Clone, Copy)]
struct Judgement {
    right: usize,
    of: usize,
    /// Up, down or neither, even where the ladder ends.
    earned: isize,
    has_moved: bool,
}

impl Drill for BaseRates {
    const NAME: Name = Name::BaseRates;
    type Event = Event;

    fn apply(&mut self, event: Event, at: Timestamp) {
        let asked = self.asking.take().map(|(question, _)| question).or(self.set_aside.take());
        self.telling = None;
        match event {
            Event::Settled { settings, jump } => {
                self.set_aside = asked.filter(|_| jump.is_none() && settings == self.settings);
                self.settings = settings;
                jump.into_iter()
                    .for_each(|level| self.move_to(self.settings.ladder().step(level, 0)));
            }
            Event::Asked(question) => self.asking = Some((question, at)),
            Event::Answered { given } => {
                let Some(Question { problem, options }) = asked else { return };
                let is_right = given.is_some_and(|given| is_within_margin(given, problem.answer()));
                let (level, was_typed) = (self.level_played(), options.is_empty());
                self.answers.push(Marked { at, level, problem, given, is_right, was_typed });
                let judgement = self.judge();
                if judgement.is_some() || !self.settings.together {
                    self.telling = Some((self.last_told, judgement));
                    self.last_told = self.answers.len();
                }
            }
            Event::Stopped => self.set_aside = asked,
        }
    }

    fn screen(&self, now: Timestamp) -> Result<Screen> {
        Ok(match (&self.asking, self.telling) {
            (Some((question, asked)), _) => {
                self.question_screen(question, now.duration_since(*asked))
            }
            (_, Some((first, judgement))) => {
                self.feedback_screen(&self.answers[first..], judgement)
            }
            _ => self.resting_screen(),
        })
    }

    fn settle(&self, reply: &Reply) -> Result<Option<Event>> {
        let (settings, jump) = self.settings.changed_by(reply)?;
        Ok(Some(Event::Settled { settings, jump }))
    }

    fn answer(&self, reply: &Reply, now: Timestamp) -> Result<Option<Event>> {
        let Some((question, asked)) = &self.asking else { return Ok(None) };
        let allowed = SignedDuration::from_secs(self.settings.clock.into());
        let is_late = reply.tick_or("late", false) || now.duration_since(*asked) > allowed + GRACE;
        let given = match question.options.as_slice() {
            _ if is_late && !allowed.is_zero() => None,
            [] => Some(reply.percent("answer")?),
            options => Some(options[reply.pick("answer", options.len())?]),
        };
        Ok(Some(Event::Answered { given }))
    }

    fn next(&self, random: &mut Random) -> Result<Option<Event>> {
        Ok(self
            .asking
            .is_none()
            .then(|| Event::Asked(self.set_aside.clone().unwrap_or_else(|| self.draw(random)))))
    }

    fn pauses(&self) -> bool {
        self.telling.is_some()
    }

    fn stop() -> Event {
        Event::Stopped
    }
}

impl BaseRates {
    /// The player's place on their ladder, from 1, and its top.
    pub fn standing(&self) -> (usize, usize) {
        let ladder = self.settings.ladder();
        (ladder.place(self.level) + 1, ladder.levels().len())
    }

    fn level_played(&self) -> Level {
        self.settings.ladder().step(self.level, 0)
    }

    fn draw(&self, random: &mut Random) -> Question {
        let wanted = if self.settings.typing { 0 } else { self.settings.options as usize };
        let ladder = self.settings.ladder();
        let mut draw = || {
            let problem = ladder.draw(self.level, random);
            Question {
                options: if wanted == 0 {
                    Vec::new()
                } else {
                    slip::options(&problem, wanted, random)
                },
                problem,
            }
        };
        // Some rates leave too few slips that are well apart.
        (0..500)
            .map(|_| draw())
            .find(|question| question.options.len() == wanted)
            .unwrap_or_else(draw)
    }

    /// Answers from an earlier level say nothing of this one, so they are never judged.
    fn answers_until_judged(&self) -> usize {
        let due = (self.last_judged + self.settings.every as usize)
            .max(self.level_began + self.settings.judged as usize);
        due.saturating_sub(self.answers.len())
    }

    fn judge(&mut self) -> Option<Judgement> {
        if self.answers_until_judged() > 0 {
            return None;
        }
        let (of, before) = (self.settings.judged as usize, self.level_played());
        let right = self.answers.iter().rev().take(of).filter(|answer| answer.is_right).count();
        let reaches = |percent: u32| right * 100 >= percent as usize * of;
        let earned =
            isize::from(reaches(self.settings.up)) - isize::from(!reaches(self.settings.down));
        self.last_judged = self.answers.len();
        self.move_to(self.settings.ladder().step(self.level, earned));
        Some(Judgement { right, of, earned, has_moved: self.level_played() != before })
    }

    fn move_to(&mut self, level: Level) {
        if level != self.level_played() {
            (self.level, self.level_began, self.last_judged) =
                (level, self.answers.len(), self.answers.len());
        }
    }
}

impl Marked {
    pub fn slip(&self) -> Option<Slip> {
        Slip::behind(self.given.filter(|_| !self.is_right)?, &self.problem)
    }
}
