//! The report of `score`.

use super::{Report, measures};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::Ranking,
    operations::{
        INFORMATION_ONLY,
        score::{KindScores, Named, ScoreReport, Scores},
    },
    probability::number::brief,
    scoring::{ChoiceScores, Measures, NumberScores, Selection},
    text::{counted, grouped},
    view::{
        Block, Document,
        NumberFormat::{Brief, Score, Share, Skill},
        Table, TableBuilder,
        charts::{IntervalChart, ReliabilityChart, ReliabilityPanel, ScoreInterval},
    },
};

/// How many forecasters the chart of the leaders shows.
const MOST_LEADERS: usize = 12;

impl Report for ScoreReport {
    fn document(&self) -> Document {
        let mut blocks = provenance(self);
        blocks.extend(self.cautions.iter().map(Block::notice));
        if self.overall.n() > 0 {
            let overall = self.overall.measures();
            blocks.push(how_good(&overall));
            blocks.extend(reliability(self, &overall));
        }
        if self.forecasters.len() > 1 {
            blocks.push(ranking(self));
        }
        if let Some(groups) = &self.groups
            && !groups.is_empty()
        {
            let table =
                Table::with_many_rows("Groups", groups).prose("group", |group| group.name.clone());
            blocks.push(Block::section("Groups", vec![with_measures(table)]));
        }
        blocks.extend(self.choice.as_ref().map(choices));
        blocks.extend(self.number.as_ref().map(ranges));
        blocks.extend(own_charts(self));
        Document::new(headline(self), blocks).with_footer(INFORMATION_ONLY)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// The reliability chart as SVG: a panel for each of a few forecasters, or else one for everyone.
pub fn reliability_figure(report: &ScoreReport) -> Result<String> {
    let mut panels = own_panels(report);
    if panels.is_empty() {
        panels.extend(overall_panel(report));
    }
    if panels.is_empty() {
        let hint = Remedy::new(
            "A chart needs yes/no forecasts with outcomes, and neither {} nor {}.",
            [Change::Use(Control::Only), Control::Use.set("time-weighted")],
        );
        return Err(Error::new(Code::NoForecast, "there is nothing to draw", hint));
    }
    Ok(ReliabilityChart::new(panels).to_string())
}

fn headline(report: &ScoreReport) -> String {
    let overall = report.overall.measures();
    if overall.n == 0 {
        return "No yes/no forecast has an outcome yet".to_owned();
    }
    let noun = match report.selection {
        Selection::All => "forecast".to_owned(),
        selection => format!("{selection} forecast"),
    };
    let mut headline = format!("Scores of {}", counted(overall.n, &noun));
    if overall.questions < overall.n {
        headline += &format!(" on {}", counted(overall.questions, "question"));
    }
    match report.forecasters.as_slice() {
        [] => headline,
        [only] => format!("{headline} by {}", only.name),
        several => format!("{headline} by {}", counted(several.len(), "forecaster")),
    }
}

/// What was read, and what was left out.
fn provenance(report: &ScoreReport) -> Vec<Block> {
    let mut blocks =
        vec![Block::lead(format!("From {}, using {} forecasts.", report.source, report.selection))];
    if let Some(columns) = &report.columns {
        blocks.push(Block::lead(format!("Columns: {columns}.")));
    }
    let mut reasons = Vec::new();
    for skipped in &report.skipped_reasons {
        reasons.push(format!("{} {}", grouped(skipped.count), skipped.reason));
    }
    if !reasons.is_empty() {
        blocks.push(Block::lead(format!("Left out: {}.", reasons.join("; "))));
    }
    blocks
}

fn how_good(overall: &Measures) -> Block {
    let mut blocks: Vec<_> = measures::verdicts(overall).into_iter().map(Block::text).collect();
    blocks.push(Block::Figures(measures::figures(overall)));
    Block::section("How good, and could it be luck?", blocks)
}

fn reliability(report: &ScoreReport, overall: &Measures) -> Option<Block> {
    let bins: Vec<_> = overall.bins.iter().filter(|bin| bin.n > 0).collect();
    if bins.is_empty() {
        return None;
    }
    let table = Table::with_rows("Said and happened", &bins)
        .text("said", |bin| format!("{}–{}%", brief(bin.low * 100.0), brief(bin.high * 100.0)))
        .count("forecasts", |bin| bin.n)
        .number("on average", Share, |bin| bin.mean)
        .number("happened", Share, |bin| bin.frequency)
        .finish();
    let mut blocks = vec![Block::aside(
        "When a forecaster is calibrated, what they give 70% happens 70% of the time.",
    )];
    blocks.push(match overall_panel(report) {
        Some(panel) => Block::Beside(vec![chart(panel)], vec![Block::Table(table)]),
        None => Block::Table(table),
    });
    Some(Block::section("Reliability", blocks))
}

fn ranking(report: &ScoreReport) -> Block {
    let title = match report.ranked_by {
        Ranking::Brier => "Ranking by Brier score",
        Ranking::Log => "Ranking by log score",
    };
    let table = Table::with_many_rows(title, &report.forecasters)
        .ranks()
        .prose("forecaster", |row| row.name.clone());
    let mut blocks: Vec<_> = leaders(report).into_iter().collect();
    blocks.push(with_measures(table));
    Block::section(title, blocks)
}

fn with_measures(table: TableBuilder<'_, Named<Scores>>) -> Block {
    let table = table
        .count("n", |row| row.scores.n())
        .number("Brier", Score, |row| row.scores.brier())
        .interval(Score, |row| row.scores.measures().brier_interval)
        .number("log", Score, |row| row.scores.log())
        .number("skill", Skill, |row| row.scores.measures().skill)
        .number("coverage", Share, |row| row.scores.measures().coverage)
        .text("calibration", |row| measures::calibration_label(&row.scores.measures()));
    Block::Table(table.finish())
}

fn leaders(report: &ScoreReport) -> Option<Block> {
    let mut scores = Vec::new();
    for row in report.forecasters.iter().take(MOST_LEADERS) {
        let own = row.scores.measures();
        scores.extend(ScoreInterval::new(&row.name, own.brier, own.brier_interval));
    }
    if scores.len() < 2 {
        return None;
    }
    let chart = IntervalChart::new("The Brier scores of the leading forecasters", scores);
    let key = "Each dot is a forecaster's average squared error, and each bar the range that luck leaves open. \
        Where bars overlap widely, the order means little: \
        compare two forecasters on the questions that both answered.";
    Some(Block::Illustration(vec![Block::Beside(
        vec![Block::chart(chart)],
        vec![Block::aside(key)],
    )]))
}

fn choices(scores: &KindScores<ChoiceScores>) -> Block {
    const TITLE: &str = "Choice questions";
    let rows = kind_rows(scores);
    let table = Table::with_many_rows(TITLE, &rows)
        .text("forecaster", |(name, _)| *name)
        .count("n", |(_, own)| own.n)
        .number("Brier", Score, |(_, own)| own.brier)
        .interval(Score, |(_, own)| own.brier_interval)
        .finish();
    let note = "Half the sum of squared errors over the options. Lower is better.";
    Block::section(TITLE, vec![Block::Table(table), Block::aside(note)])
}

fn ranges(scores: &KindScores<NumberScores>) -> Block {
    const TITLE: &str = "Number questions";
    let rows = kind_rows(scores);
    let table = Table::with_many_rows(TITLE, &rows)
        .text("forecaster", |(name, _)| *name)
        .count("n", |(_, own)| own.n)
        .number("in range", Share, |(_, own)| own.hit_rate)
        .interval(Share, |(_, own)| own.hit_rate_interval)
        .number("should be", Share, |(_, own)| own.level)
        .number("interval score", Brief, |(_, own)| own.interval_score)
        .finish();
    let note = "The interval score is the width plus a penalty for a miss, in each question's own unit. Lower is better.";
    Block::section(TITLE, vec![Block::Table(table), Block::aside(note)])
}

/// Each forecaster, and then everyone together if there are several.
fn kind_rows<T>(scores: &KindScores<T>) -> Vec<(&str, &T)> {
    let mut rows: Vec<_> =
        scores.forecasters.iter().map(|row| (row.name.as_str(), &row.scores)).collect();
    if rows.len() > 1 {
        rows.push(("everyone", &scores.overall));
    }
    rows
}

fn own_charts(report: &ScoreReport) -> Option<Block> {
    let charts: Vec<_> = own_panels(report).into_iter().map(chart).collect();
    if charts.is_empty() {
        return None;
    }
    let key = "MCB is the Brier score lost to miscalibration, and DSC what was gained by telling cases apart. \
        The band holds point by point, so a curve may leave it by chance.";
    let section = Block::section(
        "Each forecaster's reliability",
        vec![Block::aside(key), Block::Gallery(charts)],
    );
    Some(Block::Illustration(vec![section]))
}

fn chart(panel: ReliabilityPanel) -> Block {
    Block::chart(ReliabilityChart::new(vec![panel]))
}

fn overall_panel(report: &ScoreReport) -> Option<ReliabilityPanel> {
    let title = match report.forecasters.as_slice() {
        [only] => &only.name,
        _ => "All forecasts",
    };
    Some(ReliabilityPanel::new(title, subtitle(&report.overall), report.reliability.as_ref()?))
}

fn own_panels(report: &ScoreReport) -> Vec<ReliabilityPanel> {
    let mut panels = Vec::new();
    for row in &report.forecasters {
        if let Some(data) = report.panels.get(&row.name) {
            panels.push(ReliabilityPanel::new(&row.name, subtitle(&row.scores), data));
        }
    }
    panels
}

fn subtitle(scores: &Scores) -> String {
    let Scores::Full(measures) = scores else { return String::new() };
    format!(
        "n {} · Brier {} · MCB {} · DSC {}",
        grouped(measures.n),
        Score.or_dash(measures.brier),
        Score.or_dash(measures.mcb),
        Score.or_dash(measures.dsc)
    )
}
