//! What the player sees.

use super::{
    CONFIDENCES, Hits, Intervals, Picked, Quantity, Question, Ranged, Settings, bank::Bank,
};
use crate::{
    probability::{Guess, Scale, number::whole_percent},
    scoring::Scorer,
    screen::{
        Block, Control, Input, Readout, Screen,
        amount::{self, brief},
        prose,
    },
    text::{capitalised, counted, grouped},
    training::Name,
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
        let mut blocks = vec![Block::Text(Name::Intervals.pitch().into())];
        blocks.extend(
            Some(self.running_hits())
                .filter(|hits| hits.of > 0)
                .map(|hits| Block::Readouts(hits.readouts())),
        );
        blocks.extend([
            Block::Aside(format!(
                "A range scores its width, plus a penalty for a miss, so a wide one is no way out. None of the {} questions comes back until you have seen them all. {}",
                grouped(bank.quantities.len() as u64), Name::Intervals.caution()
            )),
            Block::Folded("Where the answers come from".into(), vec![Block::Prose(credits)]),
        ]);
        let mut levels: Vec<_> = (50..=95).step_by(5).chain([level]).collect();
        levels.sort_unstable();
        levels.dedup();
        Screen::new(Name::Intervals.title(), blocks).at_rest(vec![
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
                let blocks = vec![Block::Question(quantity.question.clone()), Block::Aside(task)];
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
        let (Ranged { quantity, guess, .. }, mut readouts) =
            (ranged, self.running_hits().readouts());
        let Quantity { value, unit, scale, .. } = quantity;
        let on_scale = match (scale, unit.as_str()) {
            (Scale::Log, _) => "powers of ten",
            (_, "year") => "years",
            (_, "%") => "points",
            (_, unit) => unit,
        };
        readouts.push(Readout::new(
            "Interval score",
            brief(ranged.score()),
            format!("in {on_scale}; lower is better"),
        ));
        let blocks = vec![
            Block::Question(quantity.question.clone()),
            Block::Verdict(Some(ranged.is_hit()), guess.verdict(*value, unit)),
            Block::Range(guess.plot(*value, unit, *scale)),
            Block::Text(format!("{} {}", guess.echo(unit), ranged.lesson())),
            Block::Readouts(readouts),
            Block::Aside(format!("Source: {}.", quantity.source)),
        ];
        playing(quantity, self.ranges.len(), blocks).then("Next")
    }

    pub(super) fn picked_screen(&self, picked: &Picked) -> Screen {
        let [chosen, other] = &picked.pair;
        let value = |quantity: &Quantity| {
            format!(
                "{}: {}",
                capitalised(&quantity.subject),
                amount::with_unit(quantity.value, &quantity.unit)
            )
        };
        let verdict = format!(
            "{}. {}. {}.",
            if picked.is_right() { "Right" } else { "Wrong" },
            value(chosen),
            value(other)
        );
        let mean = |value: fn(&Picked) -> f64| {
            self.picks.iter().map(value).sum::<f64>() / self.picks.len() as f64
        };
        let readouts = Block::Readouts(vec![
            Readout::new(
                "Brier score",
                format!("{:.3}", picked.brier()),
                format!("for being {}% sure; lower is better", picked.confidence),
            ),
            Readout::new(
                "Your mean",
                format!("{:.3}", mean(Picked::brier)),
                "a coin toss scores 0.250",
            ),
            Readout::new(
                "Sure, on average",
                whole_percent(mean(|picked| picked.chance().get())),
                counted(self.picks.len(), "answer"),
            ),
            Readout::new(
                "Right",
                whole_percent(mean(|picked| picked.is_right().into())),
                "these two should match",
            ),
        ]);
        let record = match self.picks.len() {
            ..FEWEST_FOR_A_CHART => readouts,
            _ => Block::Beside(
                vec![readouts],
                vec![Block::Calibration(Scorer::new().reliability(&self.observations()))],
            ),
        };
        let mut sources = vec![chosen.source.as_str(), &other.source];
        sources.dedup();
        let blocks = vec![
            Block::Question(chosen.comparison.clone()),
            Block::Verdict(Some(picked.is_right()), verdict),
            record,
            Block::Aside(format!("Source: {}.", sources.join("; "))),
        ];
        playing(chosen, self.picks.len(), blocks).then("Next")
    }

    pub fn running_hits(&self) -> Hits {
        let at_level =
            self.ranges.iter().rev().filter(|ranged| ranged.level == self.settings.level);
        Hits::of(at_level.take(WINDOW).map(Ranged::is_hit), f64::from(self.settings.level) / 100.0)
    }
}

impl Ranged {
    /// What to take from this answer.
    fn lesson(&self) -> String {
        let (guess, truth) = (self.guess, self.quantity.value);
        let nearest = truth.clamp(guess.low, guess.high);
        let penalty = brief(2.0 / self.chance().complement().get());
        match self.quantity.scale {
            Scale::Log if self.is_hit() => {
                format!("Your highest was {} times your lowest.", brief(guess.high / guess.low))
            }
            Scale::Linear if self.is_hit() => {
                format!("Your range was {} wide.", brief(guess.high - guess.low))
            }
            scale => {
                let distance = match scale {
                    Scale::Log => {
                        format!("a factor of {}", brief((truth / nearest).max(nearest / truth)))
                    }
                    Scale::Linear => brief((truth - nearest).abs()),
                };
                format!(
                    "It lay outside by {distance}. A miss costs {penalty} times what widening to reach it would have."
                )
            }
        }
    }
}

fn playing(quantity: &Quantity, number: usize, blocks: Vec<Block>) -> Screen {
    Screen::new(Name::Intervals.title(), blocks).at(
        format!("Question {number} · {}", quantity.domain),
        (number - 1) % ROUND + 1,
        ROUND,
    )
}
