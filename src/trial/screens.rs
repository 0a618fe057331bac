//! What a participant sees. Nothing here names the study's aim or an arm, or holds an item's answer.

use super::{
    flow::{Conditions, Page, Participant},
    materials::{Materials, Screening, Settings, Text},
    stage::{Ending, Stage},
};
use crate::{
    probability::Guess,
    screen::{Block, Control, Input, Screen},
    training::lesson::Response,
};

/// How one participant leaves, and comes back.
pub struct Exits<'a> {
    pub settings: &'a Settings,
    /// Nothing for someone who came from a platform, which will bring them back itself.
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
        let (materials, codes) = (conditions.materials, &exits.settings.codes);
        let with = |text, blocks| reading(materials, text, blocks);
        let window = self
            .window(materials)
            .map(|window| window.map(|time| time.strftime("%-d %B %Y at %H:%M UTC").to_string()));
        let earlier_code = || {
            window
                .iter()
                .map(|_| {
                    Block::Folded("Your code for the main part".into(), exits.leave(&codes.main))
                })
                .collect::<Vec<_>>()
        };
        match self.page(conditions) {
            Page::Consent => {
                let options = vec!["I agree to take part".into(), "I do not agree".into()];
                with(Text::Consent, Vec::new()).asking(vec![Input::new(
                    "consent",
                    "Your decision",
                    Control::Buttons(options),
                )])
            }
            Page::Screening => Screen::new("About you", Vec::new())
                .asking(materials.protocol.screening.iter().map(Screening::input).collect()),
            Page::Reading(text) => with(text, earlier_code()).then("Begin"),
            Page::Question(asked, number, count) => {
                let task = format!(
                    "Give a best guess, and a range that you are {}% sure holds the answer.",
                    materials.protocol.tests.level
                );
                let title = match self.stage {
                    Stage::PreTest => "First set of questions",
                    Stage::PostTest => "Second set of questions",
                    _ => "Last set of questions",
                };
                Screen::new(title, vec![Block::Prose(asked.text.to_owned()), Block::Aside(task)])
                    .at(format!("Question {number} of {count}"), number - 1, count)
                    .asking(Guess::inputs(asked.unit))
            }
            Page::Lesson(_) => {
                self.arm.and_then(|arm| materials.module(arm).screen(in_module)).unwrap_or_default()
            }
            Page::Wait(left) => {
                let seconds_left = Some(left.as_secs_f64().ceil() as u32).filter(|&left| left > 0);
                Screen {
                    seconds_left,
                    ..with(Text::Wait, Vec::new()).then(if conditions.skips_waits {
                        "Skip the wait"
                    } else {
                        "Continue"
                    })
                }
            }
            Page::Interlude => {
                let dates = window.iter().map(|[opens, closes]| {
                    Block::Verdict(
                        None,
                        format!("The last set opens on {opens}, and closes on {closes}."),
                    )
                });
                let link = exits.private_link.into_iter().flat_map(|link| {
                    [
                        Block::Text("Save this private link. You need it to come back:".into()),
                        Block::Code(link.to_owned()),
                    ]
                });
                let screen = with(
                    Text::Interlude,
                    dates.chain(link).chain(exits.leave(&codes.main)).collect(),
                );
                if conditions.skips_waits { screen.then("Skip the wait") } else { screen }
            }
            Page::Ended(Ending::Declined) => with(Text::NoConsent, exits.leave(&codes.no_consent)),
            Page::Ended(Ending::Ineligible) => {
                with(Text::ScreenedOut, exits.leave(&codes.screen_out))
            }
            Page::Ended(Ending::Full) => with(Text::Full, exits.leave(&codes.full)),
            Page::Ended(Ending::Withdrew) => with(Text::Withdrawn, exits.leave(&codes.no_consent)),
            Page::Lapsed => {
                let mut screen = with(
                    Text::Debrief,
                    exits.leave(&codes.full).into_iter().chain(earlier_code()).collect(),
                );
                screen.blocks.insert(
                    0,
                    Block::Verdict(None, "The time for the rest of this study has passed.".into()),
                );
                screen
            }
            Page::Finished => with(
                Text::Debrief,
                exits.leave(&codes.follow_up).into_iter().chain(earlier_code()).collect(),
            ),
        }
    }
}

impl Exits<'_> {
    fn leave(&self, code: &str) -> Vec<Block> {
        let is_sent_back = self.private_link.is_none() && !self.settings.return_link.is_empty();
        let link = is_sent_back.then(|| Block::Link {
            address: self.settings.return_link.replace("{code}", code),
            text: "Return to your platform".into(),
        });
        [Block::Text("Your code:".into()), Block::Code(code.to_owned())]
            .into_iter()
            .chain(link)
            .collect()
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
    let options = vec!["Withdraw".into(), "Stay in the study".into()];
    reading(materials, Text::Withdraw, Vec::new()).asking(vec![Input::new(
        "withdraw",
        "Your decision",
        Control::Buttons(options),
    )])
}

fn reading(materials: &Materials, text: Text, after: Vec<Block>) -> Screen {
    let (title, body) = materials.text(text);
    Screen::new(title, std::iter::once(Block::Prose(body)).chain(after).collect())
}
