//! The yes/no forecasts in the report of `score`.

use super::{
    part::{Part, figure, gallery},
    ranking::{MOST_LEADERS, Ranked, groups},
};
use crate::{
    ledger::Ranking,
    operations::score::{Named, ScoreReport, Scores},
    probability::number::brief,
    reports::measures,
    scoring::Measures,
    view::{
        Block,
        NumberFormat::{Score, Share, Skill, SmallShare},
        Table, TableBuilder,
        charts::{DiagonalChart, IntervalChart, Panel, ScoreInterval},
    },
};

const CALIBRATED: &str =
    "When a forecaster is calibrated, what they give 70% happens 70% of the time.";

pub fn part(report: &ScoreReport) -> Option<Part> {
    let overall = report.overall.measures();
    if overall.n == 0 {
        return None;
    }
    let ranked = Ranked::new(&report.forecasters, &report.standings);
    let groups = groups(report.groups.as_deref(), |table| with_measures(table, true));
    let mut sections = Vec::new();
    let answer = if ranked.has_several() {
        sections.push(ranking(&ranked));
        sections.extend(groups);
        let key = "MCB is the Brier score lost to miscalibration, and DSC what was gained by telling cases apart. \
            The band holds point by point, so a curve may leave it by chance.";
        sections.extend(gallery(
            "Each forecaster's reliability",
            key,
            own_panels(report, &ranked),
            DiagonalChart::reliability,
        ));
        sections.extend(figures("All the forecasts together", &overall));
        sections.extend(reliability("Reliability of all the forecasts", report, &ranked));
        answer_for_several(report, &ranked)
    } else {
        sections.extend(figures("Measures", &overall));
        sections.extend(reliability("Reliability", report, &ranked));
        sections.extend(groups);
        [measures::on_skill(&overall), measures::on_calibration(&overall)]
    };

    let mut panels = own_panels(report, &ranked);
    if panels.is_empty() {
        panels.extend(overall_panel(report, &ranked));
    }
    Some(Part {
        title: "Yes/no questions",
        noun: "forecast",
        n: overall.n as usize,
        questions: overall.questions as usize,
        forecasters: ranked.names(),
        answer: answer.into_iter().flatten().collect(),
        overview: overview(report, &ranked),
        sections,
        figure: figure(panels, DiagonalChart::reliability),
    })
}

fn overview(report: &ScoreReport, ranked: &Ranked<'_, Scores>) -> Vec<Block> {
    if ranked.has_several() {
        return ranked.plain("yes/no questions", |own| own.n() as usize, raw_loss(report));
    }
    let chart = overall_panel(report, ranked).map(|panel| DiagonalChart::reliability(vec![panel]));
    Vec::from_iter(chart.map(|chart| Block::captioned(chart, CALIBRATED)))
}

fn raw_loss(report: &ScoreReport) -> fn(&Scores) -> Option<f64> {
    if report.ranked_by == Ranking::Log { Scores::log } else { Scores::brier }
}

fn answer_for_several(report: &ScoreReport, ranked: &Ranked<'_, Scores>) -> [Option<String>; 2] {
    let mut each = Vec::new();
    for row in &ranked.rows {
        if let Scores::Full(own) = &row.scores {
            each.push((row.name.as_str(), &**own));
        }
    }
    [ranked.leader(raw_loss(report)), measures::on_each_calibration(each, "forecaster")]
}

fn figures(title: &str, overall: &Measures) -> Option<Block> {
    let figures = measures::figures(overall);
    (!figures.is_empty()).then(|| Block::section(title, vec![Block::Figures(figures)]))
}

fn reliability(title: &str, report: &ScoreReport, ranked: &Ranked<'_, Scores>) -> Option<Block> {
    let overall = report.overall.measures();
    let close_up = report.reliability.as_ref().and_then(|data| data.close_up.as_ref());
    let bins = match close_up {
        Some(close_up) if report.has_usual_bins => &close_up.bins,
        _ => &overall.bins,
    };
    let bins: Vec<_> = bins.iter().filter(|bin| bin.n > 0).collect();
    if bins.is_empty() {
        return None;
    }
    let table = Table::with_rows("Said and happened", &bins)
        .text("said", |bin| format!("{}–{}%", brief(bin.low * 100.0), brief(bin.high * 100.0)))
        .count("forecasts", |bin| bin.n)
        .number("on average", SmallShare, |bin| bin.mean)
        .number("happened", SmallShare, |bin| bin.frequency)
        .finish();
    let meaning = Block::aside(CALIBRATED);
    let shown = match overall_panel(report, ranked) {
        Some(panel) => Block::Beside(
            vec![Block::chart(DiagonalChart::reliability(vec![panel]))],
            vec![Block::Table(table)],
        ),
        None => Block::Table(table),
    };
    Some(Block::section(title, vec![meaning, shown]))
}

fn ranking(ranked: &Ranked<'_, Scores>) -> Block {
    let mut blocks = vec![Block::Table(with_measures(ranked.table(), !ranked.standings.is_fair))];
    blocks.extend(ranked.key());
    if let Some(chart) = leaders(ranked) {
        let key = "Each dot is a forecaster's score, and each bar the range that luck leaves open. Lower is better. \
            Where bars overlap widely, the order means little: compare two forecasters on the questions that both answered.";
        blocks.push(Block::Illustration(vec![Block::Beside(
            vec![Block::chart(chart)],
            vec![Block::aside(key)],
        )]));
    }
    Block::section(ranked.title(), blocks)
}

/// The raw score's interval and skill would crowd a table that has the fair columns.
fn with_measures(table: TableBuilder<'_, &Named<Scores>>, has_room: bool) -> Table {
    let mut table = table.count("n", |row| row.scores.n()).score("Brier", |row| row.scores.brier());
    if has_room {
        table = table.interval(Score, |row| row.scores.measures().brier_interval);
    }
    table = table.score("log", |row| row.scores.log());
    if has_room {
        table = table.number("skill", Skill, |row| row.scores.measures().skill);
    }
    table
        .number("coverage", Share, |row| row.scores.measures().coverage)
        .text("calibration", |row| measures::calibration_label(&row.scores.measures()))
        .finish()
}

fn leaders(ranked: &Ranked<'_, Scores>) -> Option<IntervalChart> {
    if ranked.standings.is_fair {
        return ranked.fair_chart();
    }
    let mut scores = Vec::new();
    for row in ranked.rows.iter().take(MOST_LEADERS) {
        let own = row.scores.measures();
        scores.extend(ScoreInterval::new(&row.name, own.brier, own.brier_interval));
    }
    (scores.len() > 1)
        .then(|| IntervalChart::of_briers("The Brier scores of the leading forecasters", scores))
}

fn overall_panel(report: &ScoreReport, ranked: &Ranked<'_, Scores>) -> Option<Panel> {
    let subtitle = measures::subtitle(&report.overall.measures());
    Some(Panel::reliability(ranked.sole_name(), subtitle, report.reliability.as_ref()?))
}

fn own_panels(report: &ScoreReport, ranked: &Ranked<'_, Scores>) -> Vec<Panel> {
    let mut panels = Vec::new();
    for row in &ranked.rows {
        if let Some(data) = report.panels.get(&row.name) {
            panels.push(Panel::reliability(
                &row.name,
                measures::subtitle(&row.scores.measures()),
                data,
            ));
        }
    }
    panels
}
