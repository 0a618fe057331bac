//! `backtest`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, forecasts::Forecasts},
    operations::score::{self, BacktestRequest},
};

#[derive(clap::Args)]
pub struct Backtest {
    #[command(flatten)]
    request: BacktestRequest,
    #[command(flatten)]
    forecasts: Forecasts,
}

impl Backtest {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let report =
            self.forecasts.read(environment, |source| score::backtest(source, &self.request))?;
        environment.output.show(&report)
    }
}
