//! `compare`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::{environment::Environment, forecasts::Forecasts, saving},
    operations::score::{self, CompareRequest},
};

#[derive(clap::Args)]
pub struct Compare {
    #[command(flatten)]
    request: CompareRequest,
    /// Also write a self-contained report
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    forecasts: Forecasts,
}

impl Compare {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let report =
            self.forecasts.read(environment, |source| score::compare(source, &self.request))?;
        if let Some(path) = &self.html {
            saving::save_html(path, &report)?;
        }
        environment.output.show(&report)
    }
}
