//! A participant's way through a study, as a pure state machine.

use jiff::{SignedDuration, Timestamp};

use super::{
    allocation::Arm,
    materials::{Asked, Materials, Screening, Text},
    stage::{Ending, Stage},
};
use crate::{
    Result,
    probability::Guess,
    screen::{Reply, refusal},
    training::lesson::{self, Response},
};

/// The reason given for someone on the list of excluded ids.
const LISTED: &str = "excluded-id";

#[derive(Clone, Default)]
pub struct Participant {
    pub id: u32,
    pub stage: Stage,
    /// The page within the stage, from 0.
    pub step: u32,
    pub ending: Option<Ending>,
    /// The screening question that ruled them out.
    pub reason: Option<String>,
    /// Their row of the Latin square.
    pub rotation: Option<u32>,
    pub stratum: Option<u32>,
    pub slot: Option<u32>,
    pub arm: Option<Arm>,
    pub last_at: Option<Timestamp>,
    pub randomised_at: Option<Timestamp>,
    pub module_began_at: Option<Timestamp>,
    pub post_test_ended_at: Option<Timestamp>,
}

/// Everything outside a participant that decides their next page.
#[derive(Clone, Copy)]
pub struct Conditions<'m> {
    pub materials: &'m Materials,
    pub now: Timestamp,
    /// No one else may be randomised.
    pub is_full: bool,
    /// No one may answer anything more.
    pub is_closed: bool,
    /// In a preview.
    pub skips_waits: bool,
}

#[derive(Clone, Copy)]
pub enum Page<'m> {
    Consent,
    Screening,
    Reading(Text),
    /// With its number from 1, and how many the test has.
    Question(Asked<'m>, usize, usize),
    Lesson(lesson::Page<'m>),
    /// Until the module's minimum time has passed.
    Wait(SignedDuration),
    /// Until the follow-up opens.
    Interlude,
    Ended(Ending),
    /// Randomised, and then out of time.
    Lapsed,
    Finished,
}

/// Something to store.
pub struct Answer {
    pub stage: Stage,
    pub step: u32,
    /// The id of the item or screening question, or the title of a module's step.
    pub question: String,
    pub response: Response,
}

impl Participant {
    /// Names the present page. A reply to any other is stale.
    pub fn turn(&self) -> String {
        format!("{}.{}", self.stage as u8, self.step)
    }

    /// When the follow-up opens and closes.
    pub fn window(&self, materials: &Materials) -> Option<[Timestamp; 2]> {
        let ended = self.post_test_ended_at?;
        Some(
            materials
                .protocol
                .tests
                .follow_up_days
                .map(|days| later(ended, SignedDuration::from_hours(24 * i64::from(days)))),
        )
    }

    pub fn page<'m>(&self, conditions: Conditions<'m>) -> Page<'m> {
        let Conditions { materials, now, .. } = conditions;
        let (window, time_to_finish) = (
            self.window(materials),
            SignedDuration::from_hours(materials.protocol.tests.hours_to_finish.into()),
        );
        let deadline = window
            .map(|[_, closes]| closes)
            .or(self.randomised_at.map(|at| later(at, time_to_finish)));
        let test = |text| {
            let test = materials.items.test(self.stage, self.rotation.unwrap_or(0));
            match (self.step as usize).min(test.len()) {
                0 => Page::Reading(text),
                number => Page::Question(test[number - 1], number, test.len()),
            }
        };
        match (self.ending, self.stage, self.arm) {
            (Some(ending), ..) => Page::Ended(ending),
            (_, Stage::Done, _) => Page::Finished,
            (.., None) if conditions.is_full || conditions.is_closed => Page::Ended(Ending::Full),
            _ if conditions.is_closed || deadline.is_some_and(|deadline| now > deadline) => {
                Page::Lapsed
            }
            (_, Stage::Consent, _) => Page::Consent,
            (_, Stage::Screening, _) => Page::Screening,
            (_, Stage::PreTest, _) => test(Text::PreTest),
            (_, Stage::Module, Some(arm)) if self.step > 0 => materials
                .module(arm)
                .pages()
                .nth(self.step as usize - 1)
                .map_or(Page::Wait(self.time_left_in_module(conditions)), Page::Lesson),
            (_, Stage::Module, _) => Page::Reading(Text::Module),
            (_, Stage::PostTest, _) => test(Text::PostTest),
            (_, Stage::FollowUp, _) if window.is_some_and(|[opens, _]| now < opens) => {
                Page::Interlude
            }
            (_, Stage::FollowUp, _) => test(Text::FollowUp),
        }
    }

    /// Takes a reply to the present page, and moves on. On reaching the pre-test a participant
    /// still needs a rotation, and on reaching the module a slot.
    pub fn respond(
        &mut self,
        reply: &Reply,
        conditions: Conditions<'_>,
        is_listed: bool,
    ) -> Result<Vec<Answer>> {
        let Conditions { materials, now, skips_waits, .. } = conditions;
        let (stage, step, mut answers) = (self.stage, self.step, Vec::new());
        let mut keep = |step, question: &str, response| {
            answers.push(Answer { stage, step, question: question.to_owned(), response })
        };
        match self.page(conditions) {
            Page::Consent if reply.pick("consent", 2)? == 0 => self.begin(Stage::Screening),
            Page::Consent => self.ending = Some(Ending::Declined),
            Page::Screening => {
                let questions = &materials.protocol.screening;
                let given = questions
                    .iter()
                    .map(|question| question.read(reply))
                    .collect::<Result<Vec<_>>>()?;
                let ruled_out = questions
                    .iter()
                    .zip(&given)
                    .find(|(_, (_, is_eligible))| !is_eligible)
                    .map(|(question, _)| question.id.as_str());
                if let Some(reason) = ruled_out.or(is_listed.then_some(LISTED)) {
                    (self.ending, self.reason) =
                        (Some(Ending::Ineligible), Some(reason.to_owned()));
                    return Ok(Vec::new());
                }
                for (step, (question, (answer, _))) in (0..).zip(questions.iter().zip(given)) {
                    if question.id == materials.protocol.allocation.stratify_by {
                        self.stratum = question
                            .options
                            .iter()
                            .position(|option| *option == answer)
                            .map(|place| place as u32);
                    }
                    keep(step, &question.id, Response::Written(vec![answer]));
                }
                self.begin(Stage::PreTest);
            }
            Page::Reading(text) => {
                self.module_began_at =
                    self.module_began_at.or((text == Text::Module).then_some(now));
                self.step += 1;
            }
            Page::Question(asked, number, count) => {
                let guess = Guess::read(reply, asked.unit)?;
                keep(
                    step,
                    asked.id,
                    Response::Range(if asked.is_chance { guess.as_share()? } else { guess }),
                );
                match stage {
                    _ if number < count => self.step += 1,
                    Stage::PreTest => self.begin(Stage::Module),
                    Stage::PostTest => {
                        self.post_test_ended_at = Some(now);
                        self.begin(Stage::FollowUp);
                    }
                    _ => self.begin(Stage::Done),
                }
            }
            Page::Lesson(page) => {
                keep(step, page.step.title(), page.read(reply)?);
                self.step += 1;
                if matches!(self.page(conditions), Page::Wait(left) if left.is_zero()) {
                    self.begin(Stage::PostTest);
                }
            }
            Page::Wait(left) if left.is_zero() || skips_waits => self.begin(Stage::PostTest),
            Page::Interlude if skips_waits => {
                let days = materials.protocol.tests.follow_up_days[0];
                self.post_test_ended_at =
                    Some(later(now, -SignedDuration::from_hours(24 * i64::from(days))));
            }
            Page::Ended(ending) => self.ending = Some(ending),
            Page::Wait(_) | Page::Interlude | Page::Lapsed | Page::Finished => {}
        }
        Ok(answers)
    }

    fn begin(&mut self, stage: Stage) {
        (self.stage, self.step) = (stage, 0);
    }

    fn time_left_in_module(
        &self,
        Conditions { materials, now, .. }: Conditions<'_>,
    ) -> SignedDuration {
        let spent =
            self.module_began_at.map_or(SignedDuration::ZERO, |began| now.duration_since(began));
        (SignedDuration::from_secs(materials.protocol.modules.minimum_seconds.into()) - spent)
            .max(SignedDuration::ZERO)
    }
}

impl Screening {
    /// The answer, and whether it is eligible.
    fn read(&self, reply: &Reply) -> Result<(String, bool)> {
        Ok(match self.range {
            Some([lowest, highest]) => {
                let number = reply.whole(&self.field(), 0..=highest.max(150)).map_err(|_| {
                    refusal(&self.field(), "this needs a whole number", "Type it in digits.")
                })?;
                (number.to_string(), (lowest..=highest).contains(&number))
            }
            None => {
                let option = &self.options[reply.pick(&self.field(), self.options.len())?];
                (option.clone(), !self.ineligible.contains(option))
            }
        })
    }
}

fn later(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.saturating_add(by).unwrap_or(time)
}
