//! `score`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::{environment::Environment, forecasts::Forecasts, output},
    operations::score::{self, ScoreOptions},
    reports,
};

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
        if let Some(path) = &self.svg {
            output::save(path, &reports::reliability_figure(&report)?)?;
        }
        if let Some(path) = &self.html {
            output::save_html(path, &report)?;
        }
        environment.output.show(&report)
    }
}
