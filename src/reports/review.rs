//! The report of `review` and `demo`: what to practise, and then the four steps behind it.

use super::Report;
use crate::{
    Diagnostic,
    ledger::{
        doubt,
        review::{Finding, Review},
    },
    operations::{
        INFORMATION_ONLY,
        review::{ExampleReview, ReviewReport},
        score::too_short,
    },
    probability::Interval,
    text::{counted, listed},
    training::DrillName,
    view::{
        Advice, Block, Document,
        NumberFormat::{Score, Share, Skill},
        Table, Words,
        charts::{DiagonalChart, IntervalChart, Panel, ScoreInterval},
    },
};

/// How many of the latest quarters the chart of the trend shows.
const MOST_QUARTERS: usize = 8;

/// A row of the table in step 4.
struct ScoreRow {
    name: &'static str,
    brier: Option<f64>,
    brier_interval: Option<Interval>,
    skill: Option<f64>,
    skill_interval: Option<Interval>,
}

impl Report for ReviewReport {
    fn document(&self) -> Document {
        let review = &self.review;
        let title = format!("Review of {}", review.who);
        let mut blocks = vec![Block::lead(format!(
            "{}, {}.",
            counted(review.n, "resolved question"),
            self.period
        ))];
        if review.n == 0 {
            blocks.push(Block::notice(
                "There is nothing to review yet. \
                A review covers the yes/no questions that you forecast and that have resolved.",
            ));
            return Document::new(title, blocks);
        }
        if review.too_short {
            blocks.push(Block::notice(too_short(review.n as u64)));
        }
        blocks.extend(doubt::sentence(review.doubts.iter()).map(Block::notice));
        let advice = review.findings.iter().map(advice).collect();
        blocks.push(Block::section("What to practise", vec![Block::Advice(advice)]));
        blocks.push(Block::Beside(vec![words(review)], vec![base_rates(review), triggers(review)]));
        blocks.push(scores(review));
        if review.trend.len() > 1 {
            blocks.push(quarters(review));
        }
        Document::new(title, blocks).with_footer(INFORMATION_ONLY)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for ExampleReview {
    fn document(&self) -> Document {
        let mut document = self.0.document();
        let credit = "An invented quarter, with the figures of the worked example in Fan (2026).";
        document.blocks.insert(0, Block::lead(credit));
        let next = Words::with_code("Run `calibrant init`, then `calibrant add`.");
        document.blocks.push(Block::section("Keep your own record", vec![Block::Text(next)]));
        document
    }
}

fn advice(finding: &Finding) -> Advice {
    let drill = DrillName::for_topic(finding.topic);
    Advice {
        headline: finding.practice.to_string(),
        reason: finding.text.clone(),
        link_text: format!("Practise: {}", drill.title().to_lowercase()),
        address: format!("/train/{drill}"),
        command: format!("calibrant train {drill}"),
    }
}

fn words(review: &Review) -> Block {
    const TITLE: &str = "1. Numbers for words";
    if review.words.is_empty() {
        let none = "No forecast has a word beside it. \
            Note the word that you would have used, to learn what you mean by it.";
        return Block::section(TITLE, vec![Block::text(none)]);
    }
    let mut meanings = Vec::new();
    for word in &review.words {
        let numbers = listed(word.probabilities.iter().map(ToString::to_string));
        meanings.push((word.word.clone(), numbers.into()));
    }
    Block::section(
        TITLE,
        vec![Block::text("What each of your words stood for:"), Block::Facts(meanings)],
    )
}

fn base_rates(review: &Review) -> Block {
    const TITLE: &str = "2. Base rate first";
    let view = &review.outside_view;
    let Some(gap) = view.mean_gap else {
        let none = "None of these questions has a base rate. \
            Before you forecast, write down how often such things happen.";
        return Block::section(TITLE, vec![Block::text(none)]);
    };
    let side = if gap < 0.0 { "below" } else { "above" };
    let distance = format!(
        "On average your first forecast was {:.0} points {side} the base rate. It was above on {} of {}.",
        gap.abs() * 100.0,
        view.above,
        counted(view.n, "question")
    );
    let halfway = format!(
        "Going halfway back each time would have scored {}, against your {}. Lower is better.",
        Score.or_dash(view.halfway_brier),
        Score.or_dash(view.first_brier)
    );
    Block::section(TITLE, vec![Block::text(distance), Block::text(halfway)])
}

fn triggers(review: &Review) -> Block {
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
    Block::section("3. Triggers", vec![Block::text(fired), Block::text(swings)])
}

fn scores(review: &Review) -> Block {
    let rows = score_rows(review);
    let table = Table::with_rows("Scores", &rows)
        .text("", |row| row.name)
        .number("Brier", Score, |row| row.brier)
        .bar(|row| row.brier.unwrap_or_default() / 0.5)
        .interval(Score, |row| row.brier_interval)
        .number("skill", Skill, |row| row.skill)
        .interval(Skill, |row| row.skill_interval)
        .finish();
    let drawn =
        rows.iter().filter_map(|row| ScoreInterval::new(row.name, row.brier, row.brier_interval));
    let chart = IntervalChart::of_briers(
        "The Brier scores of base rates, first forecasts and final forecasts",
        drawn.collect(),
    );
    let mut meaning = vec![Block::Illustration(vec![Block::chart(chart)])];
    meaning.extend(score_notes(review).into_iter().map(Block::text));

    let panel =
        Panel::reliability("Final forecasts", counted(review.n, "question"), &review.calibration);
    let caption = "If your final forecasts are calibrated, the curve follows the diagonal, give or take the shaded range.";
    let calibration = Block::captioned(DiagonalChart::reliability(vec![panel]), caption);
    Block::section("4. Score", vec![Block::Table(table), Block::Beside(meaning, vec![calibration])])
}

fn score_rows(review: &Review) -> Vec<ScoreRow> {
    let Review { brier, skill, .. } = review;
    let mut rows = vec![
        ScoreRow {
            name: "Base rates alone",
            brier: brier.base_rate,
            brier_interval: brier.base_rate_interval,
            skill: None,
            skill_interval: None,
        },
        ScoreRow {
            name: "First forecasts",
            brier: brier.first,
            brier_interval: brier.first_interval,
            skill: skill.first,
            skill_interval: skill.first_interval,
        },
        ScoreRow {
            name: "Final forecasts",
            brier: brier.last,
            brier_interval: brier.last_interval,
            skill: skill.last,
            skill_interval: skill.last_interval,
        },
    ];
    rows.retain(|row| row.brier.is_some());
    rows
}

fn score_notes(review: &Review) -> Vec<String> {
    let Review { outside_view: view, confident, .. } = review;
    let mut notes = vec![
        "Brier is your average squared error: 0 is perfect, and always saying 50% scores 0.250."
            .to_owned(),
    ];
    if view.n > 0 {
        let skill = "Skill is how much of the base rates' error you removed. \
            The interval is the range that luck leaves open.";
        notes.push(skill.to_owned());
    }
    if view.n > 0 && view.n < review.n {
        notes.push(format!(
            "Only {} of the {} questions have a base rate, and skill uses those alone. \
            On them your first forecasts scored {} and your final ones {}.",
            view.n,
            review.n,
            Score.or_dash(view.first_brier),
            Score.or_dash(view.final_brier)
        ));
    }
    if confident.n > 0 {
        notes.push(format!(
            "You started at 70% or more on {}, {} on average, and {} happened.",
            counted(confident.n, "question"),
            Share.or_dash(confident.mean),
            confident.happened
        ));
    }
    notes
}

fn quarters(review: &Review) -> Block {
    const TITLE: &str = "By quarter";
    let latest = &review.trend[review.trend.len().saturating_sub(MOST_QUARTERS)..];
    let drawn = latest.iter().filter_map(|row| {
        ScoreInterval::new(&row.quarter, row.brier.last, row.brier.last_interval)
    });
    let chart =
        IntervalChart::of_briers("The Brier score of final forecasts by quarter", drawn.collect());
    let table = Table::with_rows(TITLE, &review.trend)
        .text("quarter", |row| row.quarter.clone())
        .count("questions", |row| row.n)
        .number("base rate", Score, |row| row.brier.base_rate)
        .number("first", Score, |row| row.brier.first)
        .number("final", Score, |row| row.brier.last)
        .number("skill", Skill, |row| row.skill.last)
        .interval(Skill, |row| row.skill.last_interval)
        .finish();
    Block::section(TITLE, vec![Block::Illustration(vec![Block::chart(chart)]), Block::Table(table)])
}
