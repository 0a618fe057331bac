//! `review`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::{environment::Environment, saving},
    operations::review::{self, ReviewRequest},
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
        if let Some(path) = &self.html {
            saving::save_html(path, &report)?;
        }
        environment.output.show(&report)
    }
}
