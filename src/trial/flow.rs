//! A participant's way through a study, as a pure state machine.

use jiff::{SignedDuration, Timestamp};

use super::{
    allocation::Arm,
    materials::{Asked, Materials, Protocol, Screening, Text},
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
pub enum StudyPage<'m> {
    Consent,
    Screening,
    Reading(Text),
    /// With its number from 1, and how many the test has.
    Question(Asked<'m>, usize, usize),
    Lesson(lesson::ModulePage<'m>),
    /// Until the module's minimum time has passed.
    Wait(SignedDuration),
    /// Until the follow-up opens.
    Interlude,
    Ended(Ending),
    /// Randomised, and then out of time.
    Lapsed,
    Finished,
}

/// When someone's follow-up can be taken.
#[derive(Clone, Copy)]
pub struct Window {
    pub opens: Timestamp,
    pub closes: Timestamp,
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
    pub fn window(&self, materials: &Materials) -> Option<Window> {
        let ended = self.post_test_ended_at?;
        let [opens, closes] = materials.protocol.tests.follow_up_days;
        Some(Window { opens: later(ended, days(opens)), closes: later(ended, days(closes)) })
    }

    pub fn page<'m>(&self, conditions: Conditions<'m>) -> StudyPage<'m> {
        let Conditions { materials, now, is_full, is_closed, .. } = conditions;
        if let Some(ending) = self.ending {
            return StudyPage::Ended(ending);
        }
        if self.stage != Stage::Done {
            if self.arm.is_none() && (is_full || is_closed) {
                return StudyPage::Ended(Ending::Full);
            }
            if is_closed || self.deadline(materials).is_some_and(|deadline| now > deadline) {
                return StudyPage::Lapsed;
            }
        }
        match self.stage {
            Stage::Consent => StudyPage::Consent,
            Stage::Screening => StudyPage::Screening,
            Stage::PreTest => self.test_page(materials, Text::PreTest),
            Stage::Module => self.module_page(conditions),
            Stage::PostTest => self.test_page(materials, Text::PostTest),
            Stage::FollowUp if self.window(materials).is_some_and(|window| now < window.opens) => {
                StudyPage::Interlude
            }
            Stage::FollowUp => self.test_page(materials, Text::FollowUp),
            Stage::Done => StudyPage::Finished,
        }
    }

    /// When the part that they are in closes. There is no limit until they are randomised.
    fn deadline(&self, materials: &Materials) -> Option<Timestamp> {
        if let Some(window) = self.window(materials) {
            return Some(window.closes);
        }
        let hours = materials.protocol.tests.hours_to_finish;
        Some(later(self.randomised_at?, SignedDuration::from_hours(hours.into())))
    }

    fn test_page<'m>(&self, materials: &'m Materials, instructions: Text) -> StudyPage<'m> {
        let test = materials.items.test(self.stage, self.rotation.unwrap_or(0));
        match (self.step as usize).min(test.len()) {
            0 => StudyPage::Reading(instructions),
            number => StudyPage::Question(test[number - 1], number, test.len()),
        }
    }

    fn module_page<'m>(&self, conditions: Conditions<'m>) -> StudyPage<'m> {
        let (Some(arm), Some(place)) = (self.arm, self.step.checked_sub(1)) else {
            return StudyPage::Reading(Text::Module);
        };
        match conditions.materials.module(arm).pages().nth(place as usize) {
            Some(page) => StudyPage::Lesson(page),
            None => StudyPage::Wait(self.time_left_in_module(conditions)),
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
        let mut answers = Vec::new();
        match self.page(conditions) {
            StudyPage::Consent if reply.pick("consent", 2)? == 0 => self.begin(Stage::Screening),
            StudyPage::Consent => self.ending = Some(Ending::Declined),
            StudyPage::Screening => {
                answers = self.take_screening(reply, &materials.protocol, is_listed)?
            }
            StudyPage::Reading(text) => {
                if text == Text::Module && self.module_began_at.is_none() {
                    self.module_began_at = Some(now);
                }
                self.step += 1;
            }
            StudyPage::Question(asked, number, count) => {
                let mut guess = Guess::read(reply, asked.unit)?;
                if asked.is_chance {
                    guess = guess.as_share()?;
                }
                answers.push(self.answer(asked.id, Response::Range(guess)));
                self.step += 1;
                if number == count {
                    self.finish_test(now);
                }
            }
            StudyPage::Lesson(page) => {
                answers.push(self.answer(page.step.title(), page.read(reply)?));
                self.step += 1;
                if matches!(self.page(conditions), StudyPage::Wait(left) if left.is_zero()) {
                    self.begin(Stage::PostTest);
                }
            }
            StudyPage::Wait(left) if left.is_zero() || skips_waits => self.begin(Stage::PostTest),
            StudyPage::Interlude if skips_waits => {
                let wait = days(materials.protocol.tests.follow_up_days[0]);
                self.post_test_ended_at = Some(later(now, -wait));
            }
            StudyPage::Ended(ending) => self.ending = Some(ending),
            StudyPage::Wait(_) | StudyPage::Interlude | StudyPage::Lapsed | StudyPage::Finished => {
            }
        }
        Ok(answers)
    }

    /// No answer is kept of someone who is ruled out.
    fn take_screening(
        &mut self,
        reply: &Reply,
        protocol: &Protocol,
        is_listed: bool,
    ) -> Result<Vec<Answer>> {
        let mut answers = Vec::new();
        let mut ruled_out_by = None;
        let mut stratum = None;
        for (step, question) in (0..).zip(&protocol.screening) {
            let (text, is_eligible) = question.read(reply)?;
            if !is_eligible && ruled_out_by.is_none() {
                ruled_out_by = Some(question.id.as_str());
            }
            if question.id == protocol.allocation.stratify_by {
                stratum = question.options.iter().position(|option| *option == text);
            }
            answers
                .push(Answer { step, ..self.answer(&question.id, Response::Written(vec![text])) });
        }
        if let Some(reason) = ruled_out_by.or(is_listed.then_some(LISTED)) {
            self.ending = Some(Ending::Ineligible);
            self.reason = Some(reason.to_owned());
            return Ok(Vec::new());
        }
        self.stratum = stratum.map(|place| place as u32);
        self.begin(Stage::PreTest);
        Ok(answers)
    }

    fn finish_test(&mut self, now: Timestamp) {
        match self.stage {
            Stage::PreTest => self.begin(Stage::Module),
            Stage::PostTest => {
                self.post_test_ended_at = Some(now);
                self.begin(Stage::FollowUp);
            }
            _ => self.begin(Stage::Done),
        }
    }

    fn answer(&self, question: &str, response: Response) -> Answer {
        Answer { stage: self.stage, step: self.step, question: question.to_owned(), response }
    }

    fn begin(&mut self, stage: Stage) {
        self.stage = stage;
        self.step = 0;
    }

    fn time_left_in_module(&self, conditions: Conditions<'_>) -> SignedDuration {
        let minimum =
            SignedDuration::from_secs(conditions.materials.protocol.modules.minimum_seconds.into());
        let spent = self
            .module_began_at
            .map_or(SignedDuration::ZERO, |began| conditions.now.duration_since(began));
        (minimum - spent).max(SignedDuration::ZERO)
    }
}

impl Screening {
    /// The answer, and whether it is eligible.
    fn read(&self, reply: &Reply) -> Result<(String, bool)> {
        let field = self.field();
        let Some([lowest, highest]) = self.range else {
            let option = &self.options[reply.pick(&field, self.options.len())?];
            return Ok((option.clone(), !self.ineligible.contains(option)));
        };
        let Ok(number) = reply.whole(&field, 0..=highest.max(150)) else {
            return Err(refusal(&field, "this needs a whole number", "Type it in digits."));
        };
        Ok((number.to_string(), (lowest..=highest).contains(&number)))
    }
}

pub fn days(count: u16) -> SignedDuration {
    SignedDuration::from_hours(24 * i64::from(count))
}

fn later(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.saturating_add(by).unwrap_or(time)
}
