//! `review` and `demo`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Diagnostic, Result,
    cli::{
        environment::Environment,
        output::{self, Report},
        page::Page,
    },
    ledger::review as steps,
    operations::{
        INFORMATION_ONLY,
        review::{self, ReviewReport, ReviewRequest, words},
        score::reading::{self, score},
    },
    reports,
    text::{counted, listed},
    view::charts,
};

#[derive(clap::Args)]
pub struct Review {
    #[command(flatten)]
    request: ReviewRequest,
    /// Also write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl Review {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let report = review::review(&environment.context()?, self.request)?;
        output::save(self.html.as_deref(), || Ok(reports::review_document(&report)))?;
        environment.output.show(&report)
    }
}

pub fn demo(environment: &Environment) -> Result<ExitCode> {
    environment.output.show(&Demo(review::review_example()))
}

#[derive(serde::Serialize)]
struct Demo(ReviewReport);

impl Report for Demo {
    fn render(&self, page: &mut Page) {
        page.aside("An invented quarter, with the figures of the worked example in Fan (2026).");
        self.0.render(page);
        page.heading("Keep your own record: run `calibrant init`, then `calibrant add`.");
    }
}

impl Report for ReviewReport {
    fn render(&self, page: &mut Page) {
        let review = &self.review;
        page.heading(format!(
            "Review of {}: {}, {}",
            review.who,
            counted(review.n, "resolved question"),
            self.period
        ));
        if review.n == 0 {
            return page.say(words::NOTHING_YET);
        }
        page.heading("1. Numbers for words");
        page.item("  ", words::words(review));
        let numbers = |word: &steps::Word| {
            vec![word.word.clone(), listed(word.probabilities.iter().map(ToString::to_string))]
        };
        page.table(&["", "~"], review.words.iter().map(numbers));
        page.heading("2. Base rate first");
        words::outside_view(review).iter().for_each(|text| page.item("  ", text));
        page.heading("3. Triggers");
        words::triggers(review).iter().for_each(|text| page.item("  ", text));
        page.heading("4. Score");
        scores(review, page);
        page.heading("Calibration of your final forecasts");
        charts::terminal::reliability(&review.calibration)
            .iter()
            .for_each(|line| page.raw(format!("  {line}")));
        words::quarters(review).iter().for_each(|quarters| page.listing(quarters));
        page.heading("What to practise");
        for (number, finding) in (1..).zip(&review.findings) {
            page.item(&format!("  {number}. "), &finding.text);
            let drill = crate::training::Name::for_topic(finding.topic);
            page.item(
                "     → ",
                format!("{} To practise: `calibrant train {drill}`.", finding.practice),
            );
        }
        page.gap();
        if review.too_short {
            page.say(reading::too_short(review.n as u64));
        }
        page.aside(INFORMATION_ONLY);
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn scores(review: &steps::Review, page: &mut Page) {
    let rows = words::score_rows(review).into_iter().map(|row| {
        let bar = row.brier.map(|brier| charts::terminal::bar(brier / 0.5, 12)).unwrap_or_default();
        vec![
            row.name.to_owned(),
            score(row.brier),
            bar,
            row.brier_range,
            row.skill,
            row.skill_range,
        ]
    });
    page.table(&["", ">Brier", "", "95% interval", ">skill", "95% interval"], rows);
    page.gap();
    words::scores(review).iter().for_each(|text| page.item("  ", text));
}
