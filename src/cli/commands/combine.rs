//! `combine`.

use std::process::ExitCode;

use super::Sighted;
use crate::{
    Result,
    cli::{environment::Environment, output::Report, page::Page},
    operations::calculators::{self, CombineForecasts, Combined},
    probability::number,
};

#[derive(clap::Args)]
pub struct Combine {
    #[command(flatten)]
    request: CombineForecasts,
    /// Pool each forecaster's latest on this question, in order of name, under the ledger's rules
    #[arg(long, value_name = "ID")]
    question: Option<String>,
}

pub fn run(combine: Sighted<Combine>, environment: &Environment) -> Result<ExitCode> {
    let request = combine.request.request.clone();
    environment.output.show(&match &combine.request.question {
        Some(id) => calculators::combine_question(&combine.context(environment)?, id, request)?,
        None => calculators::combine_forecasts(request)?,
    })
}

impl Report for Combined {
    fn render(&self, page: &mut Page) {
        page.strong(format!("Pooled by {}: {}", self.method, self.probability.brief()));
        let weighted = self.members.iter().any(|member| member.weight != 1.0);
        let named = self.members.iter().filter_map(|member| {
            let weight = if weighted {
                format!("weight {}", number::brief(member.weight))
            } else {
                String::new()
            };
            Some(vec![member.name.clone()?, member.probability.brief(), weight])
        });
        page.table(&["", ">", ""], named);
        self.working.iter().for_each(|step| page.item("  ", step));
    }
}
