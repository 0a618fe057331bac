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
        export::{self, ExportFormat},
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
        let refuse = |message| Err(Error::new(Code::BadValue, message, "Leave one out."));
        match output {
            Output::Text => Ok(self.format.unwrap_or(ExportFormat::Csv)),
            Output::Json if self.format == Some(ExportFormat::Csv) => {
                refuse("--json and --format csv ask for different things")
            }
            Output::Json => Ok(ExportFormat::Json),
            Output::Markdown => {
                Err(Error::new(Code::BadValue, "an export is CSV or JSON", "Leave out --markdown."))
            }
        }
    }
}

impl Export {
    pub fn run(&self, context: &Context, environment: &Environment) -> Result<ExitCode> {
        let export = export::Export::new(context)?;
        let format = self.format.chosen(environment.output)?;
        for warning in &export.warnings {
            output::warn(warning);
        }
        output::print(|out| export.write(format, out))
    }
}
