//! The ranges, the choices and the surprises in the review.

use crate::{
    ledger::review::{Choices, Ranges, Surprise},
    text::{capitalised, counted},
    view::{
        Block,
        NumberFormat::{Score, Share},
        Words,
        charts::{Stack, StackChart},
    },
};

pub fn ranges(ranges: &Ranges) -> Option<Block> {
    let mut blocks = vec![
        Block::text(ranges.held_in_words()? + "."),
        Block::text(format!(
            "The answer was higher or later {}, and lower or earlier {}.",
            counted(ranges.above, "time"),
            counted(ranges.below, "time")
        )),
    ];
    blocks.push(match ranges.overrun_in_words() {
        Some(overrun) => Block::text(format!(
            "{}. That is the median of {}.",
            capitalised(&overrun),
            counted(ranges.overrun_n, "question")
        )),
        None => Block::aside("Give a best guess with each range, to learn how far you overrun."),
    });

    let share = |count: usize| count as f64 / ranges.n as f64;
    let level = ranges.level?;
    let tail = (1.0 - level) / 2.0;
    let chart = StackChart::of_misses(vec![Stack {
        label: "First ranges".to_owned(),
        value: format!("{} inside", Share.or_dash(ranges.hit_rate)),
        parts: [ranges.below, ranges.held(), ranges.above].map(share),
        ideals: vec![tail, 1.0 - tail],
    }]);
    let picture = vec![Block::Illustration(vec![Block::chart(chart)])];
    Some(Block::section("Numbers and dates", vec![Block::Beside(blocks, picture)]))
}

pub fn choices(choices: &Choices) -> Option<Block> {
    let sentence = format!(
        "On {}, your final forecasts have a Brier score of {}. \
        The same chance for every option scores {}, and lower is better.",
        counted(choices.n, "question"),
        Score.number(choices.brier?),
        Score.number(choices.even_brier?)
    );
    Some(Block::section("Choices", vec![Block::text(sentence)]))
}

pub fn surprises(surprises: &[Surprise]) -> Option<Block> {
    if surprises.is_empty() {
        return None;
    }
    let mut entries = Vec::new();
    for Surprise { id, title, said_in_words: said, outcome_in_words: outcome, .. } in surprises {
        let remark = format!("You said {said}. The answer was {outcome}.");
        entries.push((Words::default().question(id, title), remark));
    }
    Some(Block::section("Biggest surprises", vec![Block::Entries(entries)]))
}
