//! `export`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, output},
    operations::{
        Context,
        exchange::{self, ExportFormat},
    },
};

#[derive(clap::Args)]
pub struct Export {
    /// csv (default) or json
    #[arg(long)]
    format: Option<ExportFormat>,
}

impl Export {
    pub fn run(&self, context: &Context, environment: &Environment) -> Result<ExitCode> {
        let export = exchange::Export::of(context)?;
        let format = self.format.unwrap_or(if environment.output.json {
            ExportFormat::Json
        } else {
            ExportFormat::Csv
        });
        export.warnings.iter().for_each(output::warn);
        output::print(|out| export.write(format, out))
    }
}
