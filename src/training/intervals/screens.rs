//! What the player sees.

use super::{
    CONFIDENCES, Hits, Intervals, Picked, Quantity, Question, Ranged, Settings, bank::Bank,
};
use crate::{
    probability::{Guess, Scale},
    screen::{
        Control, Input, Screen,
        amount::{self, brief},
    },
    text::{capitalised, counted, grouped},
    training::DrillName,
    view::{Block, Figure, prose},
};

/// The running hit rate covers this many answers, so that it follows a player who improves.
const WINDOW: usize = 50;
const ROUND: usize = 10;
const FEWEST_FOR_A_CHART: usize = 5;

impl Intervals {
    pub(super) fn resting_screen(&self, bank: &Bank) -> Screen {
        let Settings { level, two_way } = self.settings;
        let credits: String =
            bank.credits.iter().map(|credit| format!("- {}\n", prose::escaped(credit))).collect();
        let mut blocks = vec![Block::text(DrillName::Intervals.pitch())];
        let hits = self.running_hits();
        if hits.of > 0 {
            blocks.push(Block::Figures(hits.figures()));
        }
        blocks.push(Block::aside(format!(
            "A range scores its width, plus a penalty for a miss, so a wide one is no way out. \
             None of the {} questions comes back until you have seen them all. {}",
            grouped(bank.quantities.len() as u64),
            DrillName::Intervals.caution()
        )));
        blocks
            .push(Block::Folded("Where the answers come from".into(), vec![Block::Prose(credits)]));

        let mut levels: Vec<_> = (50..=95).step_by(5).chain([level]).collect();
        levels.sort_unstable();
        levels.dedup();
        Screen::new(DrillName::Intervals.title(), blocks).at_rest(vec![
            Input::menu(
                "two-way",
                "Mode",
                [(false, "Give a range"), (true, "Which is larger?")],
                two_way,
            ),
            Input::menu(
                "level",
                "How sure a range is",
                levels.into_iter().map(|level| (level, format!("{level}%"))),
                level,
            ),
        ])
    }

    pub(super) fn question_screen(&self, question: &Question) -> Screen {
        match question {
            Question::Range(quantity) => {
                let task = format!(
                    "Give a best guess, and a range that you are {}% sure holds the answer.",
                    self.settings.level
                );
                let blocks = vec![Block::Question(quantity.question.clone()), Block::aside(task)];
                playing(quantity, self.ranges.len() + 1, blocks)
                    .asking(Guess::inputs(&quantity.unit))
            }
            Question::TwoWay(pair) => {
                let subjects = pair.iter().map(|quantity| capitalised(&quantity.subject)).collect();
                let confidences = CONFIDENCES.iter().map(|percent| format!("{percent}%")).collect();
                playing(
                    &pair[0],
                    self.picks.len() + 1,
                    vec![Block::Question(pair[0].comparison.clone())],
                )
                .asking(vec![
                    Input::new("choice", "Your pick", Control::Radios(subjects)),
                    Input::new("confidence", "How sure are you?", Control::Buttons(confidences)),
                ])
            }
        }
    }

    pub(super) fn ranged_screen(&self, ranged: &Ranged) -> Screen {
        let Ranged { quantity, guess, .. } = ranged;
        let mut readouts = self.running_hits().figures();
        let Quantity { value, unit, scale, .. } = quantity;
        let on_scale = match (scale, unit.as_str()) {
            (Scale::Log, _) => "powers of ten",
            (_, "year") => "years",
            (_, "%") => "points",
            (_, unit) => unit,
        };
        readouts.push(Figure::new(
            "Interval score",
            brief(ranged.score()),
            format!("in {on_scale}; lower is better"),
        ));
        let blocks = vec![
            Block::Question(quantity.question.clone()),
            Block::Verdict(Some(ranged.is_hit()), guess.verdict(*value, unit)),
            Block::chart(guess.plot(*value, unit, *scale)),
            Block::text(format!("{} {}", guess.echo(unit), ranged.lesson())),
            Block::Figures(readouts),
            Block::aside(format!("Source: {}.", quantity.source)),
        ];
        playing(quantity, self.ranges.len(), blocks).with_button("Next")
    }

    pub(super) fn picked_screen(&self, picked: &Picked) -> Screen {
        let [chosen, other] = &picked.pair;
        let stated = |quantity: &Quantity| {
            let value = amount::with_unit(quantity.value, &quantity.unit);
            format!("{}: {value}", capitalised(&quantity.subject))
        };
        let mark = if picked.is_right() { "Right" } else { "Wrong" };
        let verdict = format!("{mark}. {}. {}.", stated(chosen), stated(other));

        let mut record = Block::Figures(self.two_way_figures(picked));
        if self.picks.len() >= FEWEST_FOR_A_CHART {
            record = Block::Beside(vec![record], vec![self.calibration_chart()]);
        }
        let mut sources = vec![chosen.source.as_str(), &other.source];
        sources.dedup();
        let blocks = vec![
            Block::Question(chosen.comparison.clone()),
            Block::Verdict(Some(picked.is_right()), verdict),
            record,
            Block::aside(format!("Source: {}.", sources.join("; "))),
        ];
        playing(chosen, self.picks.len(), blocks).with_button("Next")
    }

    fn two_way_figures(&self, last: &Picked) -> Vec<Figure> {
        use crate::view::NumberFormat::{Score, Share};
        let record = self.two_way_record();
        let note = format!("for being {}% sure; lower is better", last.confidence);
        vec![
            Figure::new("Brier score", Score.number(last.brier()), note),
            Figure::new("Your mean", Score.or_dash(record.brier), "a coin toss scores 0.250"),
            Figure::new(
                "Sure, on average",
                Share.or_dash(record.confidence),
                counted(record.answered, "answer"),
            ),
            Figure::new("Right", Share.or_dash(record.right), "these two should match"),
        ]
    }

    pub fn running_hits(&self) -> Hits {
        let at_level =
            self.ranges.iter().rev().filter(|ranged| ranged.level == self.settings.level);
        Hits::count(
            at_level.take(WINDOW).map(Ranged::is_hit),
            f64::from(self.settings.level) / 100.0,
        )
    }
}

impl Ranged {
    /// What to take from this answer.
    fn lesson(&self) -> String {
        let Guess { low, high, .. } = self.guess;
        if self.is_hit() {
            return match self.quantity.scale {
                Scale::Log => format!("Your highest was {} times your lowest.", brief(high / low)),
                Scale::Linear => format!("Your range was {} wide.", brief(high - low)),
            };
        }
        let truth = self.quantity.value;
        let nearest = truth.clamp(low, high);
        let distance = match self.quantity.scale {
            Scale::Log => format!("a factor of {}", brief((truth / nearest).max(nearest / truth))),
            Scale::Linear => brief((truth - nearest).abs()),
        };
        let penalty = brief(2.0 / self.chance().complement().get());
        format!(
            "It lay outside by {distance}. A miss costs {penalty} times what widening to reach it would have."
        )
    }
}

fn playing(quantity: &Quantity, number: usize, blocks: Vec<Block>) -> Screen {
    Screen::new(DrillName::Intervals.title(), blocks).at(
        format!("Question {number} · {}", quantity.domain),
        (number - 1) % ROUND + 1,
        ROUND,
    )
}
