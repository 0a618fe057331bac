//! `compare`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, forecasts::Forecasts},
    operations::score,
    scoring::Selection,
};

#[derive(clap::Args)]
pub struct Compare {
    /// One forecaster
    a: String,
    /// The other
    b: String,
    /// Which forecasts, as for `score`
    #[arg(long = "use", value_name = "WHICH")]
    selection: Option<Selection>,
    #[command(flatten)]
    forecasts: Forecasts,
}

impl Compare {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let compare = |source: &_| score::compare(source, &self.a, &self.b, self.selection);
        environment.output.show(&self.forecasts.read(environment, compare)?)
    }
}
