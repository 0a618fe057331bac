//! The base-rate drill: what does a test for something rare really tell you?

mod ladder;
mod problem;
mod progress;
mod screens;
mod settings;
mod slip;
mod story;
mod words;

#[cfg(test)]
mod tests;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use self::{ladder::Level, problem::Problem, settings::Settings};
use super::{Drill, DrillName, Random};
use crate::{
    Result,
    screen::{Reply, Screen},
    view::{Block, Document},
};

pub use ladder::could_ask;
pub use problem::{ProblemKind, is_within_margin};
pub use slip::Slip;

const LEARN: &str = include_str!("../../../content/learn.md");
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
    /// `given` is `None` when time ran out.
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
    const NAME: DrillName = DrillName::BaseRates;
    type Event = Event;

    fn apply(&mut self, event: Event, at: Timestamp) {
        let asking = self.asking.take().map(|(question, _)| question);
        let unanswered = asking.or(self.set_aside.take());
        self.telling = None;
        match event {
            Event::Settled { settings, jump } => {
                if jump.is_none() && settings == self.settings {
                    self.set_aside = unanswered;
                }
                self.settings = settings;
                if let Some(level) = jump {
                    self.move_to(self.settings.ladder().step(level, 0));
                }
            }
            Event::Asked(question) => self.asking = Some((question, at)),
            Event::Answered { given } => {
                if let Some(question) = unanswered {
                    self.mark(&question, given, at);
                }
            }
            Event::Stopped => self.set_aside = unanswered,
        }
    }

    fn screen(&self, now: Timestamp) -> Result<Screen> {
        if let Some((question, asked)) = &self.asking {
            return Ok(self.question_screen(question, now.duration_since(*asked)));
        }
        if let Some((first, judgement)) = self.telling {
            return Ok(self.feedback_screen(&self.answers[first..], judgement));
        }
        Ok(self.resting_screen())
    }

    fn settle(&self, reply: &Reply) -> Result<Option<Event>> {
        let (settings, jump) = self.settings.changed_by(reply)?;
        Ok(Some(Event::Settled { settings, jump }))
    }

    fn answer(&self, reply: &Reply, now: Timestamp) -> Result<Option<Event>> {
        let Some((question, asked)) = &self.asking else { return Ok(None) };
        let allowed = SignedDuration::from_secs(self.settings.clock.into());
        let is_late = reply.tick_or("late", false) || now.duration_since(*asked) > allowed + GRACE;
        let given = if is_late && !allowed.is_zero() {
            None
        } else if question.options.is_empty() {
            Some(reply.percent("answer")?)
        } else {
            Some(question.options[reply.pick("answer", question.options.len())?])
        };
        Ok(Some(Event::Answered { given }))
    }

    fn next(&self, random: &mut Random) -> Result<Option<Event>> {
        if self.asking.is_some() {
            return Ok(None);
        }
        let question = self.set_aside.clone().unwrap_or_else(|| self.draw(random));
        Ok(Some(Event::Asked(question)))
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
    fn place_on_ladder(&self) -> (usize, usize) {
        let ladder = self.settings.ladder();
        (ladder.place(self.level) + 1, ladder.levels().len())
    }

    fn level_played(&self) -> Level {
        self.settings.ladder().step(self.level, 0)
    }

    fn draw(&self, random: &mut Random) -> Question {
        let ladder = self.settings.ladder();
        let wanted = self.settings.options as usize;
        let mut tries = 0;
        loop {
            let problem = ladder.draw(self.level, random);
            if self.settings.typing {
                return Question { problem, options: Vec::new() };
            }
            // Some rates leave too few slips that are well apart.
            let options = slip::options(&problem, wanted, random);
            tries += 1;
            if options.len() == wanted || tries > 500 {
                return Question { problem, options };
            }
        }
    }

    fn mark(&mut self, question: &Question, given: Option<f64>, at: Timestamp) {
        let problem = question.problem;
        self.answers.push(Marked {
            at,
            level: self.level_played(),
            problem,
            given,
            is_right: given.is_some_and(|given| is_within_margin(given, problem.answer())),
            was_typed: question.options.is_empty(),
        });
        let judgement = self.judge();
        if judgement.is_some() || !self.settings.together {
            self.telling = Some((self.last_told, judgement));
            self.last_told = self.answers.len();
        }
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
        let of = self.settings.judged as usize;
        let right = self.answers.iter().rev().take(of).filter(|answer| answer.is_right).count();
        let reaches = |percent: u32| right * 100 >= percent as usize * of;
        let earned = if reaches(self.settings.up) {
            1
        } else if reaches(self.settings.down) {
            0
        } else {
            -1
        };
        let before = self.level_played();
        self.last_judged = self.answers.len();
        self.move_to(self.settings.ladder().step(self.level, earned));
        Some(Judgement { right, of, earned, has_moved: self.level_played() != before })
    }

    fn move_to(&mut self, level: Level) {
        if level != self.level_played() {
            self.level = level;
            self.level_began = self.answers.len();
            self.last_judged = self.answers.len();
        }
    }
}

impl Marked {
    pub fn slip(&self) -> Option<Slip> {
        if self.is_right {
            return None;
        }
        Slip::behind(self.given?, &self.problem)
    }
}

/// The page that explains the method.
pub fn how_to_solve() -> Document {
    Document::new("Learn base rates", vec![Block::Prose(LEARN.to_owned())])
}
