//! The forecasts of quantiles in the report of `score`.

use super::{
    part::{Part, figure, gallery},
    ranking::{MOST_LEADERS, Ranked, groups},
};
use crate::{
    operations::score::{KindScores, MOST_PANELS, Named},
    scoring::{Coverage, QuantileScores},
    text::grouped,
    view::{
        Block, Figure,
        NumberFormat::{self, Share, SmallShare},
        Table, TableBuilder,
        charts::{DiagonalChart, Panel, Stack, StackChart},
    },
};

const WIS_NOTE: &str = "The weighted interval score (WIS) is in the forecasts' own unit, and lower is better. \
    It adds up their width and the penalties for being too high and too low.";

pub fn part(scores: &KindScores<QuantileScores>) -> Part {
    let overall = &scores.overall;
    let ranked = Ranked::of_kind(scores);
    let levels = shown_levels(overall);
    let columns = |table: TableBuilder<'_, &Named<QuantileScores>>| with_scores(table, &levels);
    let mut shown = vec![(ranked.sole_name(), overall)];
    let mut answer = Vec::new();
    let mut sections = Vec::new();
    if ranked.has_several() {
        shown = ranked.rows.iter().map(|row| (row.name.as_str(), &row.scores)).collect();
        answer.extend(ranked.leader(|own| own.wis));
        answer.extend(on_coverage(&format!("For {}, the", shown[0].0), shown[0].1, &levels));
        let mut blocks = vec![Block::Table(columns(ranked.table()))];
        blocks.extend(ranked.key());
        blocks.push(Block::aside(WIS_NOTE));
        blocks.extend(parts_chart(&shown));
        sections.push(Block::section(ranked.title(), blocks));
    } else {
        answer.push(format!(
            "The weighted interval score is {}.",
            format_of(overall).or_dash(overall.wis)
        ));
        answer.extend(on_coverage("The", overall, &levels));
        sections.push(Block::section(
            "Measures",
            vec![Block::Figures(figures(overall)), Block::aside(WIS_NOTE)],
        ));
        sections.extend(coverage_table(overall));
    }
    sections.extend(groups(scores.groups.as_deref(), columns));
    let key = "Calibrated quantiles follow the diagonal. Below it, the ranges miss too often; above it, they are too wide.";
    sections.extend(gallery("Coverage chart", key, panels(&shown), DiagonalChart::coverage));
    Part {
        title: "Quantiles",
        noun: "quantile forecast",
        n: overall.n,
        questions: overall.questions,
        forecasters: ranked.names(),
        answer,
        overview: ranked.plain("quantiles", |own| own.n, |own| own.wis),
        sections,
        figure: figure(panels(&shown), DiagonalChart::coverage),
    }
}

/// Of the central ranges that there are, those nearest to 50% and 90%.
fn shown_levels(scores: &QuantileScores) -> Vec<f64> {
    let nearest = |wanted: f64| {
        let levels = scores.coverage.iter().map(|own| own.level);
        levels.min_by(|a, b| (a - wanted).abs().total_cmp(&(b - wanted).abs()))
    };
    let mut levels: Vec<_> = [0.5, 0.9].into_iter().filter_map(nearest).collect();
    levels.dedup();
    levels
}

fn coverage_at(scores: &QuantileScores, level: f64) -> Option<&Coverage> {
    scores.coverage.iter().find(|own| own.level == level)
}

fn on_coverage(subject: &str, scores: &QuantileScores, levels: &[f64]) -> Option<String> {
    let mut parts = Vec::new();
    for own in levels.iter().filter_map(|&level| coverage_at(scores, level)) {
        parts.push(format!(
            "{} ranges held {} of the answers (luck allows {})",
            SmallShare.number(own.level),
            Share.or_dash(own.rate),
            Share.interval(own.rate_interval)
        ));
    }
    (!parts.is_empty()).then(|| format!("{subject} {}.", parts.join(", and the ")))
}

fn format_of(scores: &QuantileScores) -> NumberFormat {
    NumberFormat::fitting([scores.wis])
}

fn figures(scores: &QuantileScores) -> Vec<Figure> {
    let all = [
        ("Weighted interval score", scores.wis, "twice the mean pinball loss"),
        ("Dispersion", scores.dispersion, "the part that is width"),
        ("Overprediction", scores.overprediction, "the part from being too high"),
        ("Underprediction", scores.underprediction, "the part from being too low"),
        ("Error of the median", scores.ae_median, "mean distance from the answer"),
    ];
    all.into_iter()
        .filter_map(|(name, value, note)| {
            Some(Figure::new(name, format_of(scores).number(value?), note))
        })
        .collect()
}

fn with_scores(table: TableBuilder<'_, &Named<QuantileScores>>, levels: &[f64]) -> Table {
    let mut table = table
        .count("n", |row| row.scores.n)
        .score("WIS", |row| row.scores.wis)
        .score("width", |row| row.scores.dispersion)
        .score("too high", |row| row.scores.overprediction)
        .score("too low", |row| row.scores.underprediction);
    for &level in levels {
        let title = format!("in {}", SmallShare.number(level));
        table = table.number(&title, Share, |row| coverage_at(&row.scores, level)?.rate);
    }
    table.finish()
}

fn coverage_table(scores: &QuantileScores) -> Option<Block> {
    const TITLE: &str = "Coverage";
    if scores.coverage.is_empty() {
        return None;
    }
    let table = Table::with_many_rows(TITLE, &scores.coverage)
        .number("central range", SmallShare, |own| Some(own.level))
        .count("forecasts", |own| own.n)
        .number("held the answer", Share, |own| own.rate)
        .interval(Share, |own| own.rate_interval)
        .finish();
    Some(Block::section(TITLE, vec![Block::Table(table)]))
}

fn parts_chart(shown: &[(&str, &QuantileScores)]) -> Option<Block> {
    let format = NumberFormat::fitting(shown.iter().map(|(_, own)| own.wis));
    let mut stacks = Vec::new();
    for (name, own) in shown.iter().take(MOST_LEADERS) {
        let parts = [own.overprediction?, own.dispersion?, own.underprediction?];
        stacks.push(Stack {
            label: (*name).to_owned(),
            value: format.or_dash(own.wis),
            parts,
            ideals: Vec::new(),
        });
    }
    Some(Block::Illustration(vec![Block::chart(StackChart::of_wis(stacks))]))
}

fn panels(shown: &[(&str, &QuantileScores)]) -> Vec<Panel> {
    let mut panels = Vec::new();
    for (name, own) in shown.iter().take(MOST_PANELS).filter(|(_, own)| !own.coverage.is_empty()) {
        let subtitle =
            format!("n {} · WIS {}", grouped(own.n as u64), format_of(own).or_dash(own.wis));
        panels.push(Panel::coverage(name, subtitle, &own.coverage));
    }
    panels
}
