//! Responses as HTML: whole documents for the command line, and their parts for any page.

pub mod trial;

use askama::Template;

use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    operations::{
        INFORMATION_ONLY,
        review::{ReviewReport, words},
        score::{
            ScoreReport, Scores,
            reading::{self, Listing},
        },
    },
    text::{counted, grouped, listed},
    view::charts::{
        intervals::Intervals,
        reliability::{Figure, Panel},
    },
};

pub const STYLESHEET: &str = include_str!("../../assets/style.css");
const MOST_ROWS: usize = 500;
const MOST_INTERVALS: usize = 12;

pub fn score_document(report: &ScoreReport) -> String {
    Document {
        title: reading::headline(report),
        warnings: report.warnings.iter().map(|warning| warning.message.clone()).collect(),
        body: ScoreSections(report).to_string(),
        footer: INFORMATION_ONLY,
    }
    .to_string()
}

pub fn review_document(report: &ReviewReport) -> String {
    Document {
        title: format!("Review of {}", report.review.who),
        warnings: Vec::new(),
        body: ReviewSections { report, links_drills: false }.to_string(),
        footer: INFORMATION_ONLY,
    }
    .to_string()
}

/// A panel for each of a few forecasters, or else one for everyone.
pub fn reliability_figure(report: &ScoreReport) -> Result<String> {
    let sections = ScoreSections(report);
    let panels = Some(sections.own_panels())
        .filter(|panels| !panels.is_empty())
        .or(sections.overall_panel().map(|panel| vec![panel]));
    panels.map(|panels| Figure::of(panels).to_string()).ok_or_else(|| {
        let hint = Remedy::new(
            "A chart needs yes/no forecasts with outcomes, and neither {} nor {}.",
            [Change::Use(Control::Only), Control::Use.set("time-weighted")],
        );
        Error::new(Code::NoForecast, "there is nothing to draw", hint)
    })
}

#[derive(Template)]
#[template(path = "reports/document.html")]
struct Document {
    title: String,
    warnings: Vec<String>,
    body: String,
    footer: &'static str,
}

#[derive(Template)]
#[template(path = "reports/score.html")]
pub struct ScoreSections<'a>(pub &'a ScoreReport);

#[derive(Template)]
#[template(path = "reports/review.html")]
pub struct ReviewSections<'a> {
    report: &'a ReviewReport,
    links_drills: bool,
}

#[derive(Template)]
#[template(path = "reports/listing.html")]
pub struct ListingTable<'a>(pub &'a Listing);

impl ScoreSections<'_> {
    fn overall_panel(&self) -> Option<Panel> {
        let title =
            if let [only] = self.0.forecasters.as_slice() { &only.name } else { "All forecasts" };
        Some(Panel::new(title, subtitle(&self.0.overall), self.0.reliability.as_ref()?))
    }

    fn own_panels(&self) -> Vec<Panel> {
        let panel = |entry: &crate::operations::score::Entry| {
            Some(Panel::new(&entry.name, subtitle(&entry.scores), self.0.panels.get(&entry.name)?))
        };
        self.0.forecasters.iter().filter_map(panel).collect()
    }

    fn overall_chart(&self) -> Option<Figure> {
        self.overall_panel().map(|panel| Figure::of(vec![panel]))
    }

    fn own_charts(&self) -> Vec<Figure> {
        self.own_panels().into_iter().map(|panel| Figure::of(vec![panel])).collect()
    }

    fn leaders(&self) -> Option<Intervals> {
        let measured = self
            .0
            .forecasters
            .iter()
            .take(MOST_INTERVALS)
            .filter_map(|entry| Some((entry.name.as_str(), entry.scores.full()?)));
        let scores: Vec<_> = measured
            .map(|(name, measures)| (name, measures.brier, measures.brier_interval))
            .collect();
        (scores.len() > 1)
            .then(|| Intervals::new("The Brier scores of the leading forecasters", scores))
    }
}

impl<'a> ReviewSections<'a> {
    pub fn in_app(report: &'a ReviewReport) -> Self {
        Self { report, links_drills: true }
    }

    fn calibration(&self) -> Figure {
        Figure::of(vec![Panel::new(
            "Final forecasts",
            counted(self.report.review.n, "question"),
            &self.report.review.calibration,
        )])
    }

    fn scores(&self) -> Intervals {
        let brier = &self.report.review.brier;
        let rows = [
            ("Base rates alone", brier.base_rate, brier.base_rate_interval),
            ("First forecasts", brier.first, brier.first_interval),
            ("Final forecasts", brier.last, brier.last_interval),
        ];
        Intervals::new("The Brier scores of base rates, first forecasts and final forecasts", rows)
    }

    fn trend(&self) -> Intervals {
        let quarters = self.report.review.trend.iter().rev().take(8).rev();
        Intervals::new(
            "The Brier score of final forecasts by quarter",
            quarters.map(|q| (q.quarter.as_str(), q.brier.last, q.brier.last_interval)),
        )
    }

    fn numbers(word: &crate::ledger::review::Word) -> String {
        listed(word.probabilities.iter().map(ToString::to_string))
    }
}

impl ListingTable<'_> {
    /// The place, name and class of each column that has something in it.
    fn columns(&self) -> Vec<(usize, &'static str, &'static str)> {
        let class = |name: &str| match name.chars().next() {
            Some('>') => "figure",
            Some('~') => "prose",
            _ => "brief",
        };
        let used = self
            .0
            .header
            .iter()
            .enumerate()
            .filter(|&(column, _)| self.0.rows.iter().any(|row| !row[column].is_empty()));
        used.map(|(column, name)| (column, name.trim_start_matches(['>', '~']), class(name)))
            .collect()
    }
}

fn subtitle(scores: &Scores) -> String {
    let Some(m) = scores.full() else { return String::new() };
    format!(
        "n {} · Brier {} · MCB {} · DSC {}",
        grouped(m.n),
        reading::score(m.brier),
        reading::score(m.mcb),
        reading::score(m.dsc)
    )
}
