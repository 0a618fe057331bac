//! What the player sees.

use jiff::SignedDuration;

use super::{BaseRates, Judgement, Marked, Question};
use crate::{
    screen::{Control, Input, Screen, amount},
    text::{counted, grouped},
    training::DrillName,
    view::{Block, Figure},
};

impl BaseRates {
    pub(super) fn resting_screen(&self) -> Screen {
        let (place, top) = self.place_on_ladder();
        let settings = &self.settings;
        let rule = format!(
            "Every {} the last {} are judged: {}% right or more moves you up, and under {}% moves you down.",
            counted(settings.every, "answer"),
            settings.judged,
            settings.up,
            settings.down
        );
        let streak =
            self.answers.split(|answer| !answer.is_right).map(<[_]>::len).max().unwrap_or(0);
        let readouts = vec![
            Figure::new("Level", format!("{place} of {top}"), self.level_played().description()),
            Figure::new(
                "Answered",
                grouped(self.answers.len() as u64),
                format!("longest run right: {streak}"),
            ),
        ];
        let blocks = vec![
            Block::text(DrillName::BaseRates.pitch()),
            Block::Figures(readouts),
            Block::aside(format!("{rule} {}", DrillName::BaseRates.caution())),
        ];
        Screen::new(DrillName::BaseRates.title(), blocks).at_rest(settings.inputs())
    }

    pub(super) fn question_screen(&self, question: &Question, waited: SignedDuration) -> Screen {
        let Question { problem, options } = question;
        // With equal figures in every option, the answer does not stand out as the untidy one.
        let options: Vec<_> = options.iter().map(|&option| amount::percent_to(option, 2)).collect();
        let input = match options.as_slice() {
            [] => Input::percent("answer", "Your answer"),
            _ => Input::new("answer", "Your answer", Control::Buttons(options)),
        };
        let clock = self.settings.clock;
        let waited = u32::try_from(waited.as_secs()).unwrap_or(0);
        let screen =
            self.playing(vec![Block::Prose(problem.facts()), Block::Question(problem.question())]);
        Screen {
            seconds_left: (clock > 0).then(|| clock.saturating_sub(waited)),
            ..screen.asking(vec![input])
        }
    }

    pub(super) fn feedback_screen(
        &self,
        answers: &[Marked],
        judgement: Option<Judgement>,
    ) -> Screen {
        let mut blocks = Vec::new();
        if let Some(judgement) = judgement {
            blocks.push(self.judged(judgement));
        }
        if let [only] = answers {
            blocks.push(Block::Verdict(Some(only.is_right), only.verdict()));
            blocks.extend(only.explanation());
        } else {
            for (number, answer) in (1..).zip(answers) {
                blocks.push(Block::Folded(
                    format!("{number}. {}", answer.verdict()),
                    answer.explanation(),
                ));
            }
        }
        self.playing(blocks).with_button("Next")
    }

    fn playing(&self, blocks: Vec<Block>) -> Screen {
        let (place, top) = self.place_on_ladder();
        let left = self.answers_until_judged();
        let done = self.answers.len() - self.last_judged;
        let status = format!("Level {place} of {top} · judged in {}", counted(left, "answer"));
        Screen::new(DrillName::BaseRates.title(), blocks).at(status, done, done + left)
    }

    fn judged(&self, Judgement { right, of, earned, has_moved }: Judgement) -> Block {
        let (place, _) = self.place_on_ladder();
        let description = self.level_played().description();
        let outcome = match (earned, has_moved) {
            (1, true) => format!("Up to level {place}: {description}."),
            (1, false) => "You are at the top of the ladder.".to_owned(),
            (_, true) => format!("Down to level {place}: {description}."),
            _ => format!("You stay on level {place}."),
        };
        Block::Verdict(None, format!("{right} of the last {of} right. {outcome}"))
    }
}

impl Marked {
    fn verdict(&self) -> String {
        let answer = amount::percent(self.problem.answer());
        if self.is_right {
            return format!("Right: it is {answer}.");
        }
        let Some(given) = self.given else { return format!("Time ran out: it is {answer}.") };
        let figures = if self.was_typed { 6 } else { 2 };
        format!("Not {}: it is {answer}.", amount::percent_to(given, figures))
    }

    fn explanation(&self) -> Vec<Block> {
        let mut blocks = Vec::new();
        if let Some(slip) = self.slip() {
            blocks.push(Block::Prose(format!(
                "**You gave {}.** {}",
                slip.name(),
                slip.why_it_is_wrong()
            )));
        }
        blocks.push(self.problem.working());
        blocks.push(Block::aside(self.problem.in_one_line()));
        blocks
    }
}
