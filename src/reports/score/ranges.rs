//! The ranges in the report of `score`.

use super::{
    part::Part,
    ranking::{MOST_LEADERS, Ranked, groups},
};
use crate::{
    operations::score::{KindScores, Named},
    scoring::{NumberScores, Width, Yardstick},
    text::counted,
    view::{
        Block, Figure,
        NumberFormat::{Brief, Score, Share},
        Table, TableBuilder,
        charts::{Stack, StackChart},
    },
};

pub fn dates_part(scores: &KindScores<NumberScores>) -> Part {
    let mut part = Part { noun: "date range", ..titled("Date questions", scores) };
    part.answer.push("Dates are scored in days, and above a range means later.".to_owned());
    part
}

pub fn part(scores: &KindScores<NumberScores>) -> Part {
    titled("Number questions", scores)
}

fn titled(heading: &'static str, scores: &KindScores<NumberScores>) -> Part {
    let overall = &scores.overall;
    let ranked = Ranked::of_kind(scores);
    let by = scores.standings.by;
    let columns = |table: TableBuilder<'_, &Named<NumberScores>>| with_scores(table, by);
    let mut answer = Vec::new();
    let mut blocks = Vec::new();
    if ranked.has_several() {
        answer.extend(ranked.leader(|own| own.loss(by)));
        answer.push(format!(
            "In all, {} of the ranges held the answer, where {} should have.",
            Share.or_dash(overall.hit_rate),
            Share.or_dash(overall.level)
        ));
        blocks.push(Block::Table(columns(ranked.table())));
        blocks.extend(ranked.key());
    } else {
        answer.push(on_width(overall));
        answer.push(format!(
            "The answer fell below the range {} and above it {}.",
            counted(overall.below, "time"),
            counted(overall.above, "time")
        ));
        blocks.push(Block::Figures(figures(overall)));
    }
    blocks.push(Block::aside(score_note(overall)));
    blocks.push(Block::Illustration(vec![Block::chart(chart(&ranked, overall))]));

    let title =
        if ranked.has_several() { ranked.title() } else { "Measures of the ranges".to_owned() };
    let mut sections = vec![Block::section(title, blocks)];
    sections.extend(groups(scores.groups.as_deref(), columns));
    sections.extend(units(overall));
    Part {
        title: heading,
        noun: "range",
        n: overall.n,
        questions: overall.questions,
        forecasters: ranked.names(),
        answer,
        overview: ranked.plain(&heading.to_lowercase(), |own| own.n, |own| own.loss(by)),
        sections,
        figure: Some(Box::new(chart(&ranked, overall))),
    }
}

fn on_width(scores: &NumberScores) -> String {
    let held = format!(
        "{} held the answer, where {} should have",
        Share.or_dash(scores.hit_rate),
        Share.or_dash(scores.level)
    );
    match scores.width() {
        Some(Width::TooNarrow) => {
            format!("The ranges miss too often, by more than chance explains: {held}.")
        }
        Some(Width::TooWide) => {
            format!("The ranges are too wide, by more than chance explains: {held}.")
        }
        Some(Width::WithinChance) | None => format!(
            "There is no sign beyond chance that the ranges are too narrow or too wide: {held}."
        ),
    }
}

fn figures(scores: &NumberScores) -> Vec<Figure> {
    let should = format!("should be {}", Share.or_dash(scores.level));
    let mut figures = vec![
        Figure::new("In range", Share.or_dash(scores.hit_rate), should)
            .with_interval(Share, scores.hit_rate_interval),
    ];
    if !scores.has_mixed_units() {
        figures.push(Figure::new(
            "Interval score",
            Brief.or_dash(scores.interval_score),
            "width plus a penalty for a miss",
        ));
        figures.extend(scores.ae_best.map(|error| {
            Figure::new("Error of best guess", Brief.number(error), "mean distance from the answer")
        }));
    }
    if let Some(score) = scores.log_interval_score {
        figures.push(Figure::new(
            "Log interval score",
            Score.number(score),
            "the interval score of the logarithms",
        ));
    }
    figures
}

fn score_note(scores: &NumberScores) -> String {
    let mut note =
        "The interval score is the width plus a penalty for a miss. Lower is better.".to_owned();
    if scores.has_mixed_units() {
        note += " The units differ, so it is taken on the logarithms, which have none.";
    }
    if scores.log_n < scores.n && (scores.has_mixed_units() || scores.log_n > 0) {
        let count = counted(scores.n - scores.log_n, "range");
        note += &format!(
            " The log interval score leaves out {count} on questions with a number of 0 or less."
        );
    }
    note
}

fn with_scores(table: TableBuilder<'_, &Named<NumberScores>>, by: Yardstick) -> Table {
    table
        .count("n", |row| row.scores.n)
        .score(by.title(), |row| row.scores.loss(by))
        .number("in range", Share, |row| row.scores.hit_rate)
        .interval(Share, |row| row.scores.hit_rate_interval)
        .number("should be", Share, |row| row.scores.level)
        .count("below", |row| row.scores.below)
        .count("above", |row| row.scores.above)
        .finish()
}

fn units(scores: &NumberScores) -> Option<Block> {
    const TITLE: &str = "By unit";
    if !scores.has_mixed_units() {
        return None;
    }
    let table = Table::with_many_rows(TITLE, &scores.by_unit)
        .prose(
            "unit",
            |own| if own.unit.is_empty() { "(none)".to_owned() } else { own.unit.clone() },
        )
        .count("n", |own| own.n)
        .number("in range", Share, |own| own.hit_rate)
        .number("interval score", Brief, |own| own.interval_score)
        .finish();
    Some(Block::section(TITLE, vec![Block::Table(table)]))
}

fn chart(ranked: &Ranked<'_, NumberScores>, overall: &NumberScores) -> StackChart {
    let stack = |name: &str, scores: &NumberScores| {
        let [below, above] = scores.miss_shares;
        let tail = (1.0 - scores.level.unwrap_or_default()) / 2.0;
        Stack {
            label: name.to_owned(),
            value: format!("{} inside", Share.or_dash(scores.hit_rate)),
            parts: [below, 1.0 - below - above, above],
            ideals: vec![tail, 1.0 - tail],
        }
    };
    if !ranked.has_several() {
        return StackChart::of_misses(vec![stack(ranked.sole_name(), overall)]);
    }
    StackChart::of_misses(
        ranked.rows.iter().take(MOST_LEADERS).map(|row| stack(&row.name, &row.scores)).collect(),
    )
}
