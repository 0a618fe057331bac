//! The fifteen-minute lesson, taken by oneself.

mod module;
mod progress;
mod screens;

use std::sync::LazyLock;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Drill, DrillName, Random};
use crate::{
    Result,
    screen::{Control, Input, Reply, Screen},
    view::{Block, Figure},
};

pub use module::{Module, ModulePage, Response, Step};

pub const SOURCE: &str = include_str!("../../../content/lesson.toml");

static MODULE: LazyLock<Result<Module>> = LazyLock::new(|| Module::parse("lesson.toml", SOURCE));

#[derive(Default)]
pub struct Lesson {
    /// One for each page of the present sitting.
    responses: Vec<Response>,
    is_open: bool,
    pub answers: Vec<(Timestamp, Answer)>,
    pub times_finished: u32,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Event {
    Restarted,
    Opened,
    Responded { answer: Answer, is_last: bool },
    Stopped,
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    pub question: String,
    pub response: Response,
    pub is_right: Option<bool>,
}

impl Drill for Lesson {
    const NAME: DrillName = DrillName::Lesson;
    type Event = Event;

    fn apply(&mut self, event: Event, at: Timestamp) {
        match event {
            Event::Restarted => self.responses.clear(),
            Event::Opened => self.is_open = true,
            Event::Responded { answer, is_last } => {
                self.responses.push(answer.response.clone());
                if answer.response != Response::Seen {
                    self.answers.push((at, answer));
                }
                self.times_finished += u32::from(is_last);
            }
            Event::Stopped => self.is_open = false,
        }
    }

    fn screen(&self, _: Timestamp) -> Result<Screen> {
        let module = module()?;
        Ok(match module.screen(&self.responses) {
            Some(screen) if self.is_open => screen,
            Some(_) => self.resting_screen(module),
            None => self.ending_screen(module),
        })
    }

    fn settle(&self, reply: &Reply) -> Result<Option<Event>> {
        let is_over = self.responses.len() >= module()?.pages().count();
        Ok((is_over || reply.tick_or("restart", false)).then_some(Event::Restarted))
    }

    fn answer(&self, reply: &Reply, _: Timestamp) -> Result<Option<Event>> {
        if !self.is_open {
            return Ok(None);
        }
        let mut pages = module()?.pages().skip(self.responses.len());
        let Some(page) = pages.next() else { return Ok(None) };
        let response = page.read(reply)?;
        let answer = Answer {
            question: page.step.title().to_owned(),
            is_right: page.step.is_right(&response),
            response,
        };
        Ok(Some(Event::Responded { answer, is_last: pages.next().is_none() }))
    }

    fn next(&self, _: &mut Random) -> Result<Option<Event>> {
        Ok((!self.is_open).then_some(Event::Opened))
    }

    fn stop() -> Event {
        Event::Stopped
    }
}

impl Lesson {
    fn resting_screen(&self, module: &Module) -> Screen {
        let parts: String = module
            .parts
            .iter()
            .map(|part| format!("1. **{}**, {} minutes\n", part.title, part.minutes))
            .collect();
        let blocks = vec![
            Block::text(DrillName::Lesson.pitch()),
            Block::Prose(parts),
            Block::aside("You can stop at any point, and carry on later."),
        ];
        let screen = Screen::new(&module.title, blocks);
        if self.responses.is_empty() {
            return screen.at_rest(Vec::new());
        }
        let restart =
            Input::new("restart", "Begin again from the first page", Control::Tick(false));
        screen.at_rest(vec![restart]).with_button("Carry on")
    }

    fn ending_screen(&self, module: &Module) -> Screen {
        let mut readouts = module.hits(&self.responses).figures();
        let scores = module.briers(&self.responses);
        let mean = scores.iter().sum::<f64>() / scores.len().max(1) as f64;
        readouts.push(Figure::new(
            "Brier score",
            format!("{mean:.3}"),
            "always saying 50% scores 0.250",
        ));
        let blocks = vec![
            Block::Verdict(Some(true), "You have finished the lesson.".into()),
            Block::Figures(readouts),
            Block::text(
                "So few items are mostly luck. The drills give you hundreds more, with the same feedback.",
            ),
        ];
        Screen::new(&module.title, blocks).at_rest(Vec::new()).with_button("Take it again")
    }
}

fn module() -> Result<&'static Module> {
    MODULE.as_ref().map_err(Clone::clone)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::training::test_player::{TestPlayer, reply};

    #[test]
    fn the_lesson_has_two_trees_eight_ranges_and_four_probabilities_in_fifteen_minutes() {
        let module = module().unwrap();
        let count = |is_kind: fn(&&Step) -> bool| module.steps().filter(is_kind).count();
        assert_eq!(module.parts.iter().map(|part| part.minutes).collect::<Vec<_>>(), [5, 4, 6]);
        assert_eq!(count(|step| matches!(step, Step::Tree(_))), 2);
        assert_eq!(count(|step| matches!(step, Step::Interval { .. })), 8);
        assert_eq!(count(|step| matches!(step, Step::Probability { .. })), 4);
    }

    #[test]
    fn a_learner_who_knows_everything_is_marked_right_throughout() {
        let mut player = TestPlayer::<Lesson>::start(1, Reply::default());
        for page in module().unwrap().pages() {
            player.respond(match page.step {
                Step::Tree(tree) => {
                    let have = tree.base_rate * 10.0;
                    let lack = 1000.0 - tree.base_rate * 10.0;
                    let hits = have * tree.hit_rate / 100.0;
                    let alarms = lack * tree.false_alarm_rate / 100.0;
                    reply("have", have)
                        .with("lack", lack)
                        .with("hits", hits)
                        .with("alarms", alarms)
                        .with("answer", format!("{hits}/{}", hits + alarms))
                }
                Step::Interval { answer, .. } => {
                    reply("low", answer).with("guess", answer).with("high", answer)
                }
                Step::Probability { is_true, .. } => {
                    reply("answer", if *is_true { 90 } else { 10 })
                }
                _ => reply("written-1", 5).with("written-2", 5).with("written-3", 5),
            });
        }
        let marks: Vec<_> =
            player.drill.answers.iter().filter_map(|(_, answer)| answer.is_right).collect();
        assert_eq!((marks, player.drill.times_finished), (vec![true; 14], 1));
        assert!(
            module()
                .unwrap()
                .briers(&player.drill.responses)
                .iter()
                .all(|score| (score - 0.01).abs() < 1e-12)
        );
    }

    #[test]
    fn a_tree_that_splits_a_person_is_refused() {
        let rate = SOURCE.lines().find(|line| line.starts_with("base_rate")).unwrap();
        let error =
            Module::parse("a.toml", &SOURCE.replace(rate, "base_rate = 0.33")).err().unwrap();
        assert!(error.to_string().contains("whole people"), "{error}");
    }
}
