//! What the player sees.

use jiff::SignedDuration;

use super::{BaseRates, Judgement, Marked, Question};
use crate::{
    screen::{Block, Control, Input, Readout, Screen, amount},
    text::{counted, grouped},
    training::Name,
};

impl BaseRates {
    pub(super) fn resting_screen(&self) -> Screen {
        let ((place, top), settings) = (self.standing(), &self.settings);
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
            Readout::new("Level", format!("{place} of {top}"), self.level_played().description()),
            Readout::new(
                "Answered",
                grouped(self.answers.len() as u64),
                format!("longest run right: {streak}"),
            ),
        ];
        let blocks = vec![
            Block::Text(Name::BaseRates.pitch().into()),
            Block::Readouts(readouts),
            Block::Aside(format!("{rule} {}", Name::BaseRates.caution())),
        ];
        Screen::new(Name::BaseRates.title(), blocks).at_rest(settings.inputs())
    }

    pub(super) fn question_screen(&self, question: &Question, waited: SignedDuration) -> Screen {
        let Question { problem, options } = question;
        // With equal figures in every option, the answer does not stand out as the untidy one.
        let options: Vec<_> = options.iter().map(|&option| amount::percent_to(option, 2)).collect();
        let input = match options.as_slice() {
            [] => Input::percent("answer", "Your answer"),
            _ => Input::new("answer", "Your answer", Control::Buttons(options)),
        };
        let (clock, waited) = (self.settings.clock, u32::try_from(waited.as_secs()).unwrap_or(0));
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
        let mut blocks: Vec<_> =
            judgement.map(|judgement| self.judged(judgement)).into_iter().collect();
        match answers {
            [only] => blocks.extend(
                [Block::Verdict(Some(only.is_right), only.verdict())]
                    .into_iter()
                    .chain(only.explanation()),
            ),
            several => blocks.extend((1..).zip(several).map(|(number, answer): (u32, _)| {
                Block::Folded(format!("{number}. {}", answer.verdict()), answer.explanation())
            })),
        }
        self.playing(blocks).then("Next")
    }

    fn playing(&self, blocks: Vec<Block>) -> Screen {
        let ((place, top), left) = (self.standing(), self.answers_until_judged());
        let done = self.answers.len() - self.last_judged;
        let status = format!("Level {place} of {top} · judged in {}", counted(left, "answer"));
        Screen::new(Name::BaseRates.title(), blocks).at(status, done, done + left)
    }

    fn judged(&self, Judgement { right, of, earned, has_moved }: Judgement) -> Block {
        let (place, description) = (self.standing().0, self.level_played().description());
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
        match self.given {
            _ if self.is_right => format!("Right: it is {answer}."),
            Some(given) if self.was_typed => {
                format!("Not {}: it is {answer}.", amount::percent_to(given, 6))
            }
            Some(given) => format!("Not {}: it is {answer}.", amount::percent_to(given, 2)),
            None => format!("Time ran out: it is {answer}."),
        }
    }

    fn explanation(&self) -> Vec<Block> {
        let slip = self.slip().map(|slip| {
            Block::Prose(format!("**You gave {}.** {}", slip.name(), slip.why_it_is_wrong()))
        });
        slip.into_iter()
            .chain([self.problem.working(), Block::Aside(self.problem.in_one_line())])
            .collect()
    }
}
