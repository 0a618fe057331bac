//! The report of `score`: the answer, what was read, and then a part for each kind of forecast.

mod choices;
mod csv;
mod part;
mod quantiles;
mod ranges;
mod ranking;
mod yes_no;

use self::part::Part;
use super::Report;
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    operations::{INFORMATION_ONLY, score::ScoreReport},
    probability::number::{plain, to_figures},
    scoring::Selection,
    text::counted,
    view::{Block, Document},
};

pub use csv::score_csv;

impl Report for ScoreReport {
    fn document(&self) -> Document {
        let mut parts = parts(self).into_iter();
        let first = parts.next();
        let title = match &first {
            Some(first) => headline(self, first),
            None => "No forecast has an outcome yet".to_owned(),
        };

        let mut blocks = Vec::from_iter(requirements(self));
        blocks.extend(first.iter().flat_map(Part::answer_blocks));
        blocks.extend(self.cautions.iter().map(Block::notice));
        if self.groups.is_some() && self.names().len() > 1 {
            let note = "Each group holds all the forecasters together. Score one at a time to tell them apart.";
            blocks.push(Block::notice(note));
        }
        blocks.extend(self.provenance().into_iter().map(Block::aside));
        blocks.extend(first.into_iter().flat_map(|first| first.sections));
        for part in parts {
            blocks.push(Block::section(part.title, part.answer_blocks()));
            blocks.extend(part.sections);
        }
        Document::new(title, blocks).with_footer(INFORMATION_ONLY)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// The same report for a journal's page: each kind's answer and ranking, with the rest folded away.
pub fn score_overview(report: &ScoreReport) -> Document {
    let mut blocks = Vec::new();
    let mut technical = Vec::new();
    for part in parts(report) {
        let mut shown = part.answer_blocks();
        shown.extend(part.overview);
        blocks.push(Block::section(part.title, shown));
        if blocks.len() == 1 {
            blocks.extend(report.cautions.iter().map(Block::notice));
        }
        technical.push(Block::Heading(part.title.to_owned()));
        technical.extend(part.sections);
    }
    if blocks.is_empty() {
        return Document::untitled(vec![Block::notice(
            "No forecast in this period has an outcome.",
        )]);
    }
    technical.extend(report.provenance().into_iter().map(Block::aside));
    // Someone who asked for groups has come for the tables.
    if report.groups.is_some() {
        blocks.extend(technical);
    } else {
        blocks.push(Block::Folded("Technical measures".to_owned(), technical));
    }
    if let Some(period) = &report.period {
        blocks.insert(0, Block::lead(format!("For {period}.")));
    }
    Document::untitled(blocks)
}

fn parts(report: &ScoreReport) -> Vec<Part> {
    let parts = [
        yes_no::part(report),
        report.choice.as_ref().map(choices::part),
        report.number.as_ref().map(ranges::part),
        report.date.as_ref().map(ranges::dates_part),
        report.quantile.as_ref().map(quantiles::part),
    ];
    parts.into_iter().flatten().collect()
}

/// The chart of the first kind of forecast, as SVG.
pub fn score_figure(report: &ScoreReport) -> Result<String> {
    if let Some(figure) = parts(report).into_iter().find_map(|part| part.figure) {
        return Ok(figure.to_string());
    }
    let hint = Remedy::new(
        "A chart needs forecasts with outcomes, and neither {} nor {}.",
        [Change::Use(Control::Only), Control::Use.set("time-weighted")],
    );
    Err(Error::new(Code::NoForecast, "there is nothing to draw", hint))
}

fn headline(report: &ScoreReport, part: &Part) -> String {
    let noun = match report.selection {
        Selection::All => part.noun.to_owned(),
        selection => format!("{selection} {}", part.noun),
    };
    let mut headline = format!("Scores of {}", counted(part.n, &noun));
    if part.questions < part.n {
        headline += &format!(" on {}", counted(part.questions, "question"));
    }
    match part.forecasters.as_slice() {
        [] => headline,
        [only] => format!("{headline} by {only}"),
        several => format!("{headline} by {}", counted(several.len(), "forecaster")),
    }
}

fn requirements(report: &ScoreReport) -> Option<Block> {
    if report.requirements.is_empty() {
        return None;
    }
    if report.meets_requirements() {
        let all: Vec<_> = report.requirements.iter().map(|own| own.requirement.as_str()).collect();
        let whose = if report.names().len() > 1 { " by all the forecasters together" } else { "" };
        return Some(Block::Verdict(Some(true), format!("Met{whose}: {}.", all.join(", "))));
    }
    Some(Block::Verdict(Some(false), unmet_requirements(report).join(" ")))
}

/// A sentence for each requirement that fails.
pub fn unmet_requirements(report: &ScoreReport) -> Vec<String> {
    let mut lines = Vec::new();
    for own in report.requirements.iter().filter(|own| !own.holds) {
        let value = own
            .value
            .map_or("undefined or infinite".to_owned(), |value| plain(to_figures(value, 6)));
        lines.push(format!("Not met: {}, as it is {value}.", own.requirement));
    }
    lines
}
