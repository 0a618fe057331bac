//! `score`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::{
        environment::Environment,
        forecasts::Forecasts,
        output,
        saving::{self, FileKind},
    },
    operations::score::{self, ScoreOptions},
    reports,
};

#[derive(clap::Args)]
pub struct Score {
    #[command(flatten)]
    options: ScoreOptions,
    /// Also write the chart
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
        if let Some(path) = &self.svg {
            FileKind::Chart.save(path, &reports::score_figure(&report)?)?;
        }
        if let Some(path) = &self.html {
            saving::save_html(path, &report)?;
        }
        let Some(name) = options.table else {
            return environment.output.show_result(&report, report.meets_requirements());
        };
        output::print_text(&reports::score_csv(&report, name)?)?;
        for warning in &report.warnings {
            output::warn(warning);
        }
        // What was left out, and what to bear in mind, would be lost in a table.
        for line in report.provenance().iter().chain(&report.cautions) {
            output::say(line);
        }
        for line in reports::unmet_requirements(&report) {
            output::say(&line);
        }
        Ok(if report.meets_requirements() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}
