//! Progress in words and charts.

use super::Progress;
use crate::{
    probability::number::whole_percent,
    screen::{Block, Readout, Screen, amount::brief},
    text::{counted, grouped},
    training::Name,
    view::charts::lines::{Lines, Series},
};

const CLAIM: &str = "Practice makes these tasks quicker and surer. Whether it carries over to real forecasts is not known.";
/// A gap between confidence and results that is worth naming, given this many answers.
const NOTABLE_GAP: f64 = 0.1;
const ENOUGH_ANSWERS: usize = 20;
const ENOUGH_ROUNDS: usize = 8;

impl Progress {
    /// A few words on how far the player has come in one drill.
    pub fn standing(&self, drill: Name) -> Option<String> {
        let record = &self.record;
        match drill {
            Name::Lesson => (record.lessons_finished > 0).then(|| "Finished".to_owned()),
            Name::BaseRates => record.base_rates.right.map(|_| {
                format!("Level {} of {}", record.base_rates.level, record.base_rates.top_level)
            }),
            Name::Evidence => record.evidence.readouts.score.map(|score| {
                format!("Score {score:.0} over {}", counted(record.evidence.answered, "round"))
            }),
            Name::Intervals => record
                .intervals
                .hit_rate
                .map(|rate| {
                    format!(
                        "{} hits in {}",
                        whole_percent(rate),
                        counted(record.intervals.answered, "range")
                    )
                })
                .or(record.two_way.brier.map(|brier| format!("Brier score {brier:.3}"))),
        }
    }

    pub fn of_only(self, drill: Name) -> Self {
        Self { only: Some(drill), ..self }
    }

    pub fn screen(&self) -> Screen {
        let lesson = (self.record.lessons_finished > 0)
            .then(|| vec![Block::Text("You have finished the lesson.".into())]);
        let sections = [
            (Name::BaseRates, self.base_rates()),
            (Name::Evidence, self.evidence()),
            (Name::Intervals, self.intervals()),
            (Name::Intervals, self.two_way()),
            (Name::Lesson, lesson),
        ];
        let wanted =
            sections.into_iter().filter(|(drill, _)| self.only.is_none_or(|only| only == *drill));
        let mut blocks: Vec<_> = wanted.filter_map(|(_, section)| section).flatten().collect();
        if blocks.is_empty() {
            blocks.push(Block::Text("There is nothing to show yet.".into()));
        }
        blocks.push(Block::Aside(CLAIM.into()));
        Screen::new("Your progress", blocks)
    }

    fn base_rates(&self) -> Option<Vec<Block>> {
        let record = &self.record.base_rates;
        let readouts = vec![
            Readout::new("Level", format!("{} of {}", record.level, record.top_level), ""),
            Readout::new(
                "Right",
                whole_percent(record.right?),
                format!("of {}; the ladder aims at 80%", grouped(record.answered as u64)),
            ),
        ];
        let mistake = record.commonest_slip.map(|slip| {
            format!(
                "giving {} ({}). {}",
                slip.name(),
                counted(record.commonest_slip_count, "time"),
                slip.why_it_is_wrong()
            )
        });
        Some(section(
            Name::BaseRates.title(),
            readouts,
            mistake,
            trend("Level", (16.0, ""), &record.trend, None),
        ))
    }

    fn evidence(&self) -> Option<Vec<Block>> {
        let (record, readouts) = (&self.record.evidence, &self.record.evidence.readouts);
        let mistake = match (readouts.bias_index, readouts.responsiveness) {
            _ if record.answered < ENOUGH_ROUNDS => None,
            (Some(0.15..), _) => Some(
                "moving more for evidence that agrees with you. Ask what you would do if it pointed the other way.",
            ),
            (_, Some(..0.0)) => Some(
                "moving against the evidence. Check which way it points before you ask how far.",
            ),
            (_, Some(..0.85)) => {
                Some("moving too little. A ratio of 3 to 1 takes 50% all the way to 75%.")
            }
            (_, Some(1.15..)) => Some(
                "moving too much. A vivid story from a weak source is worth only a few points.",
            ),
            _ => None,
        };
        let chart =
            trend("Score", (100.0, ""), &record.trend, Some(("Still", readouts.standing_still?)));
        Some(section(Name::Evidence.title(), readouts.tiles(), mistake.map(String::from), chart))
    }

    fn intervals(&self) -> Option<Vec<Block>> {
        let record = &self.record.intervals;
        let (rate, aim) = (record.hit_rate?, record.aimed_at?);
        let readouts = vec![
            Readout::new(
                "Hit rate",
                whole_percent(rate),
                format!("of {}, aiming at {}", grouped(record.answered as u64), whole_percent(aim)),
            ),
            Readout::new(
                "Interval score",
                brief(record.score?),
                "in standard deviations; lower is better",
            ),
        ];
        let misses = format!(
            "The answer was above your range {} and below it {}.",
            counted(record.answer_was_above, "time"),
            counted(record.answer_was_below, "time")
        );
        let mistake = match rate - aim {
            _ if record.answered < ENOUGH_ANSWERS => None,
            gap if gap < -NOTABLE_GAP => Some(format!("ranges that are too narrow. {misses}")),
            gap if gap > NOTABLE_GAP => {
                Some("ranges that are too wide. They should miss now and then.".to_owned())
            }
            _ => None,
        };
        let percents: Vec<_> = record.trend.iter().map(|rate| rate * 100.0).collect();
        Some(section(
            Name::Intervals.title(),
            readouts,
            mistake,
            trend("Hit rate", (100.0, "%"), &percents, Some(("Aim", aim * 100.0))),
        ))
    }

    fn two_way(&self) -> Option<Vec<Block>> {
        let record = &self.record.two_way;
        let (right, sure) = (record.right?, record.confidence?);
        let readouts = vec![
            Readout::new(
                "Brier score",
                format!("{:.3}", record.brier?),
                "a coin toss scores 0.250",
            ),
            Readout::new(
                "Right",
                whole_percent(right),
                format!(
                    "of {}, while {} sure",
                    grouped(record.answered as u64),
                    whole_percent(sure)
                ),
            ),
        ];
        let mistake = (record.answered >= ENOUGH_ANSWERS && (right - sure).abs() > NOTABLE_GAP)
            .then(|| {
                format!(
                    "being {} sure than your results bear out.",
                    if sure > right { "more" } else { "less" }
                )
            });
        Some(section(
            "Which is larger?",
            readouts,
            mistake,
            Block::Calibration(self.history.two_way_calibration()),
        ))
    }
}

fn section(
    title: &str,
    readouts: Vec<Readout>,
    mistake: Option<String>,
    chart: Block,
) -> Vec<Block> {
    let mistake =
        mistake.map(|mistake| Block::Prose(format!("**Your commonest mistake** is {mistake}")));
    let figures =
        [Block::Heading(title.to_owned()), Block::Readouts(readouts)].into_iter().chain(mistake);
    vec![Block::Beside(figures.collect(), vec![chart])]
}

fn trend(
    label: &str,
    top: (f64, &'static str),
    values: &[f64],
    guide: Option<(&str, f64)>,
) -> Block {
    if values.len() < 2 {
        return Block::Aside("A trend appears after twenty answers.".into());
    }
    let own = Series { label: label.to_owned(), class: "own", values: values.to_vec() };
    let guide = guide.map(|(label, value)| Series {
        label: label.to_owned(),
        class: "base",
        values: vec![value; 2],
    });
    let (title, ends) = (format!("{label} over time"), ["First answers".into(), "Latest".into()]);
    Block::Lines(Lines { title, top, ends, series: std::iter::once(own).chain(guide).collect() })
}
