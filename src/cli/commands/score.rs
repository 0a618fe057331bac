//! `score`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Diagnostic, Result,
    cli::{
        environment::Environment,
        inputs::Forecasts,
        output::{self, Report},
        page::Page,
    },
    operations::{
        INFORMATION_ONLY,
        score::{self, ScoreOptions, ScoreReport, reading},
    },
    reports,
    view::charts,
};

/// A longer ranking is cut here.
const MOST_ROWS: usize = 50;

#[derive(clap::Args)]
pub struct Score {
    #[command(flatten)]
    options: ScoreOptions,
    /// Also write the reliability chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Also write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    forecasts: Forecasts,
}

impl Score {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let options =
            ScoreOptions { panels: self.svg.is_some() || self.html.is_some(), ..self.options };
        let report = self.forecasts.read(environment, |source| score::score(source, &options))?;
        output::save(self.svg.as_deref(), || reports::reliability_figure(&report))?;
        output::save(self.html.as_deref(), || Ok(reports::score_document(&report)))?;
        environment.output.show(&report)
    }
}

impl Report for ScoreReport {
    fn render(&self, page: &mut Page) {
        page.strong(reading::headline(self));
        reading::provenance(self).iter().for_each(|line| page.aside(line));
        page.gap();
        let figures = reading::figures(&self.overall).into_iter();
        page.table(
            &["", ">", "95% interval", "~"],
            figures.map(|f| vec![f.name.to_owned(), f.value, f.interval, f.meaning]),
        );
        page.gap();
        self.overall
            .full()
            .into_iter()
            .flat_map(reading::verdicts)
            .for_each(|verdict| page.say(verdict));
        if let Some(chart) = &self.reliability {
            page.heading("Reliability");
            charts::terminal::reliability(chart)
                .iter()
                .for_each(|line| page.raw(format!("  {line}")));
        }
        let bins = Some(reading::bins(&self.overall)).filter(|bins| !bins.rows.is_empty());
        bins.into_iter()
            .chain(reading::listings(self, MOST_ROWS))
            .for_each(|listing| page.listing(&listing));
        page.gap();
        self.cautions.iter().for_each(|caution| page.say(caution));
        page.aside(INFORMATION_ONLY);
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
