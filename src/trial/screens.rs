//! What a participant sees. Nothing here names the study's aim or an arm, or holds an item's answer.

use super::{
    flow::{Conditions, Participant, StudyPage},
    materials::{Asked, Materials, Screening, Settings, Text},
    stage::{Ending, Stage},
};
use crate::{
    probability::Guess,
    screen::{Control, Input, Screen},
    training::lesson::Response,
    view::Block,
};
use jiff::SignedDuration;

/// How one participant leaves, and comes back.
pub struct Exits<'a> {
    pub settings: &'a Settings,
    /// It is `None` for someone who came from a platform, which will bring them back itself.
    pub private_link: Option<&'a str>,
}

impl Participant {
    /// `in_module` holds their responses to the module so far.
    pub fn screen(
        &self,
        conditions: Conditions<'_>,
        in_module: &[Response],
        exits: &Exits<'_>,
    ) -> Screen {
        let materials = conditions.materials;
        let codes = &exits.settings.codes;
        match self.page(conditions) {
            StudyPage::Consent => decision(
                materials,
                Text::Consent,
                "consent",
                ["I agree to take part", "I do not agree"],
            ),
            StudyPage::Screening => {
                let inputs = materials.protocol.screening.iter().map(Screening::input);
                Screen::new("About you", Vec::new()).asking(inputs.collect())
            }
            StudyPage::Reading(text) => {
                reading(materials, text, self.earlier_code(exits)).with_button("Begin")
            }
            StudyPage::Question(asked, number, count) => {
                let screen = self.question(asked, materials.protocol.tests.level);
                screen.at(format!("Question {number} of {count}"), number - 1, count)
            }
            StudyPage::Lesson(_) => {
                self.arm.and_then(|arm| materials.module(arm).screen(in_module)).unwrap_or_default()
            }
            StudyPage::Wait(left) => wait(left, conditions),
            StudyPage::Interlude => self.interlude(conditions, exits),
            StudyPage::Ended(ending) => {
                let (text, code) = match ending {
                    Ending::Declined => (Text::NoConsent, &codes.no_consent),
                    Ending::Ineligible => (Text::ScreenedOut, &codes.screen_out),
                    Ending::Full => (Text::Full, &codes.full),
                    Ending::Withdrew => (Text::Withdrawn, &codes.no_consent),
                };
                reading(materials, text, exits.leave(code))
            }
            StudyPage::Lapsed => {
                let mut screen = self.debrief(materials, exits, &codes.full);
                let notice = "The time for the rest of this study has passed.".to_owned();
                screen.blocks.insert(0, Block::Verdict(None, notice));
                screen
            }
            StudyPage::Finished => self.debrief(materials, exits, &codes.follow_up),
        }
    }

    fn question(&self, asked: Asked<'_>, level: u32) -> Screen {
        let title = match self.stage {
            Stage::PreTest => "First set of questions",
            Stage::PostTest => "Second set of questions",
            _ => "Last set of questions",
        };
        let task =
            format!("Give a best guess, and a range that you are {level}% sure holds the answer.");
        let blocks = vec![Block::Prose(asked.text.to_owned()), Block::aside(task)];
        Screen::new(title, blocks).asking(Guess::inputs(asked.unit))
    }

    fn interlude(&self, conditions: Conditions<'_>, exits: &Exits<'_>) -> Screen {
        const FORMAT: &str = "%-d %B %Y at %H:%M UTC";
        let mut blocks = Vec::new();
        if let Some(window) = self.window(conditions.materials) {
            let opens = window.opens.strftime(FORMAT);
            let closes = window.closes.strftime(FORMAT);
            blocks.push(Block::Verdict(
                None,
                format!("The last set opens on {opens}, and closes on {closes}."),
            ));
        }
        if let Some(link) = exits.private_link {
            blocks.push(Block::text("Save this private link. You need it to come back:"));
            blocks.push(Block::Code(link.to_owned()));
        }
        blocks.extend(exits.leave(&exits.settings.codes.main));
        let screen = reading(conditions.materials, Text::Interlude, blocks);
        if conditions.skips_waits { screen.with_button("Skip the wait") } else { screen }
    }

    fn debrief(&self, materials: &Materials, exits: &Exits<'_>, code: &str) -> Screen {
        let mut blocks = exits.leave(code);
        blocks.extend(self.earlier_code(exits));
        reading(materials, Text::Debrief, blocks)
    }

    /// The code for the main part again, for someone who has finished that part.
    fn earlier_code(&self, exits: &Exits<'_>) -> Vec<Block> {
        if self.post_test_ended_at.is_none() {
            return Vec::new();
        }
        let code = exits.leave(&exits.settings.codes.main);
        vec![Block::Folded("Your code for the main part".to_owned(), code)]
    }
}

fn wait(left: SignedDuration, conditions: Conditions<'_>) -> Screen {
    let button = if conditions.skips_waits { "Skip the wait" } else { "Continue" };
    let mut screen = reading(conditions.materials, Text::Wait, Vec::new()).with_button(button);
    if left.is_positive() {
        screen.seconds_left = Some(left.as_secs_f64().ceil() as u32);
    }
    screen
}

impl Exits<'_> {
    fn leave(&self, code: &str) -> Vec<Block> {
        let mut blocks = vec![Block::text("Your code:"), Block::Code(code.to_owned())];
        if self.private_link.is_none() && !self.settings.return_link.is_empty() {
            blocks.push(Block::Link {
                address: self.settings.return_link.replace("{code}", code),
                text: "Return to your platform".into(),
            });
        }
        blocks
    }
}

impl Screening {
    fn input(&self) -> Input {
        let control = if self.range.is_some() {
            Control::Amount(String::new())
        } else {
            Control::Radios(self.options.clone())
        };
        Input::new(self.field(), &self.question, control)
    }
}

pub fn withdrawal_screen(materials: &Materials) -> Screen {
    decision(materials, Text::Withdraw, "withdraw", ["Withdraw", "Stay in the study"])
}

/// A text with two buttons under it, which answer the input called `name`.
fn decision(materials: &Materials, text: Text, name: &str, options: [&str; 2]) -> Screen {
    let buttons = Control::Buttons(options.map(String::from).into());
    reading(materials, text, Vec::new()).asking(vec![Input::new(name, "Your decision", buttons)])
}

fn reading(materials: &Materials, text: Text, after: Vec<Block>) -> Screen {
    let (title, body) = materials.text(text);
    Screen::new(title, std::iter::once(Block::Prose(body)).chain(after).collect())
}
