//! Steps 1 to 3 of the review: words, base rates and triggers.

use crate::{
    ledger::review::{Path, Review},
    probability::number::points_apart,
    text::{counted, listed},
    view::{
        Block,
        NumberFormat::Score,
        charts::{Strip, StripChart},
    },
};

/// How many words, or how many of the latest questions, a chart shows.
const MOST_STRIPS: usize = 8;

pub fn words(review: &Review) -> Block {
    const TITLE: &str = "1. Numbers for words";
    if review.words.is_empty() {
        let none = "No forecast has a word beside it. \
            Note the word that you would have used, to learn what you mean by it.";
        return Block::section(TITLE, vec![Block::text(none)]);
    }
    let mut meanings = Vec::new();
    let mut strips = Vec::new();
    for word in &review.words {
        let numbers = listed(word.probabilities.iter().map(ToString::to_string));
        meanings.push((word.word.clone(), numbers.into()));
        let (low, high) = word.range();
        strips.push(Strip {
            label: word.word.clone(),
            value: if low == high { low.to_string() } else { format!("{low} to {high}") },
            base_rate: None,
            first: None,
            dots: word.probabilities.iter().map(|chance| chance.get()).collect(),
        });
    }
    strips.truncate(MOST_STRIPS);
    let chart = StripChart::new("The numbers that each word stood for", strips);
    let listing = vec![Block::text("What each of your words stood for:"), Block::Facts(meanings)];
    Block::section(
        TITLE,
        vec![Block::Beside(listing, vec![Block::Illustration(vec![Block::chart(chart)])])],
    )
}

pub fn base_rates(review: &Review) -> Block {
    const TITLE: &str = "2. Base rate first";
    let view = &review.outside_view;
    let Some(gap) = view.mean_gap else {
        let none = "None of these questions has a base rate. \
            Before you forecast, write down how often such things happen.";
        return Block::section(TITLE, vec![Block::text(none)]);
    };
    let distance = format!(
        "On average your first forecast was {} the base rate. It was above on {} of {}.",
        points_apart(gap),
        view.above,
        counted(view.n, "question")
    );
    let halfway = format!(
        "Going halfway back each time would have scored {}, against your {}. Lower is better.",
        Score.or_dash(view.halfway_brier),
        Score.or_dash(view.first_brier)
    );
    let mut blocks = vec![Block::text(distance), Block::text(halfway)];
    let title = "From the base rate to the first forecast and the final one";
    blocks.extend(paths(title, review, |path| path.base_rate.is_some()));
    Block::section(TITLE, blocks)
}

pub fn triggers(review: &Review) -> Block {
    let triggers = &review.triggers;
    let fired = if triggers.fired > 0 {
        let questions = counted(triggers.fired, "question");
        format!(
            "A trigger fired on {questions}, and moved you toward the outcome on {}.",
            triggers.toward_outcome
        )
    } else if triggers.written > 0 {
        format!("You wrote a trigger on {}, and none fired.", counted(triggers.written, "question"))
    } else {
        "You wrote no trigger. A trigger says beforehand: if this happens, I move to that."
            .to_owned()
    };
    let swings = format!(
        "You made {} of over 30 points without one, and {}.",
        counted(review.untriggered_swings, "move"),
        counted(review.retractions, "retraction")
    );
    let mut blocks = vec![Block::text(fired), Block::text(swings)];
    blocks.extend(paths("Where the triggers moved you", review, |path| path.is_triggered));
    Block::section("3. Triggers", blocks)
}

/// A chart of the latest questions that are wanted, unless none is.
fn paths(title: &'static str, review: &Review, is_wanted: fn(&Path) -> bool) -> Option<Block> {
    let wanted: Vec<_> = review.paths.iter().rev().filter(|path| is_wanted(path)).collect();
    let mut strips = Vec::new();
    for path in wanted.iter().take(MOST_STRIPS) {
        strips.push(Strip {
            label: path.title.clone(),
            value: if path.happened { "yes" } else { "no" }.to_owned(),
            base_rate: path.base_rate.map(|rate| rate.get()),
            first: Some(path.first.get()),
            dots: vec![path.last.get()],
        });
    }
    let caption = match wanted.len() {
        0 => return None,
        1..=MOST_STRIPS => String::new(),
        all => format!("The latest {MOST_STRIPS} of {all}."),
    };
    Some(Block::Illustration(vec![Block::captioned(StripChart::new(title, strips), caption)]))
}
