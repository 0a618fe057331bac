//! `backtest`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, forecasts::Forecasts},
    operations::score,
};

#[derive(clap::Args)]
pub struct Backtest {
    #[command(flatten)]
    forecasts: Forecasts,
}

impl Backtest {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        environment.output.show(&self.forecasts.read(environment, score::backtest)?)
    }
}
