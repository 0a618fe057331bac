//! `combine`.

use std::process::ExitCode;

use super::sighted::Sighted;
use crate::{
    Result,
    cli::environment::Environment,
    operations::calculators::{self, CombineForecasts},
};

#[derive(clap::Args)]
pub struct Combine {
    #[command(flatten)]
    request: CombineForecasts,
    /// Pool each forecaster's latest on this question, in order of name, under the ledger's rules
    #[arg(long, value_name = "ID")]
    question: Option<String>,
}

pub fn run(command: Sighted<Combine>, environment: &Environment) -> Result<ExitCode> {
    let Combine { request, question } = &command.request;
    let combined = match question {
        Some(id) => {
            let context = command.context(environment)?;
            let combined = calculators::combine_question(&context, id, request.clone())?;
            command.note_reveal(&context, [context.find(&*context.read()?, id)?.id.as_str()]);
            combined
        }
        None => calculators::combine_forecasts(request.clone())?,
    };
    environment.output.show(&combined)
}
