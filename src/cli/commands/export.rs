//! `export`.

use std::process::ExitCode;

use crate::{
    Code, Error, Result,
    cli::{
        environment::Environment,
        output::{self, Output},
    },
    operations::{
        Context,
        exchange::{self, ExportFormat},
    },
};

#[derive(clap::Args)]
pub struct Export {
    #[command(flatten)]
    format: Format,
}

#[derive(clap::Args)]
pub struct Format {
    /// csv (default) or json
    #[arg(long)]
    format: Option<ExportFormat>,
}

impl Format {
    pub fn chosen(&self, output: Output) -> Result<ExportFormat> {
        match (self.format, output.json) {
            (Some(ExportFormat::Csv), true) => Err(Error::new(
                Code::BadValue,
                "--json and --format csv ask for different things",
                "Leave one out.",
            )),
            (_, true) => Ok(ExportFormat::Json),
            (format, false) => Ok(format.unwrap_or(ExportFormat::Csv)),
        }
    }
}

impl Export {
    pub fn run(&self, context: &Context, environment: &Environment) -> Result<ExitCode> {
        let export = exchange::Export::of(context)?;
        let format = self.format.chosen(environment.output)?;
        export.warnings.iter().for_each(output::warn);
        output::print(|out| export.write(format, out))
    }
}
