//! The forecasts that a command is to read: files, or else the ledger.

use std::path::PathBuf;

use super::{environment::Environment, inputs::input, output, prompt, reading_flags::ReadingFlags};
use crate::{Code, Error, Result, operations::score::Source, tables::ReadingOptions};

#[derive(clap::Args)]
pub struct Forecasts {
    /// A table, ledger or export, or - for standard input (default: the ledger)
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: ReadingFlags,
}

impl Forecasts {
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// Does `work` on the files, or else on the ledger.
    pub fn read<T>(
        self,
        environment: &Environment,
        work: impl Fn(&Source) -> Result<T>,
    ) -> Result<T> {
        let mut options = self.flags.options();
        if !self.files.is_empty() {
            let inputs: Vec<_> = self.files.iter().map(|path| input(path)).collect();
            return asking(environment, &mut options, |options| {
                work(&Source::Files(inputs.clone(), Box::new(options.clone()), environment.clock))
            });
        }
        if options != ReadingOptions::default() {
            let message = "the flags for reading a table need a table";
            return Err(Error::new(Code::BadValue, message, "Name its file, or leave them out."));
        }
        work(&Source::Ledger(environment.context()?))
    }
}

/// Does `work`. Each time that it asks what a file means, a person at a terminal may choose.
pub fn asking<T>(
    environment: &Environment,
    options: &mut ReadingOptions,
    work: impl Fn(&ReadingOptions) -> Result<T>,
) -> Result<T> {
    loop {
        let error = match work(options) {
            Err(error) if environment.can_ask() => error,
            result => return result,
        };
        let suggestions = &error.diagnostic().suggestions;
        if suggestions.is_empty() {
            return Err(error);
        }
        output::warn(error.diagnostic());
        let Some(chosen) =
            prompt::choose("Which is meant? (A number, or nothing to stop)", suggestions)?
        else {
            return Err(Error::new(
                error.code(),
                "nothing was chosen",
                "Run the command again with the flags that you need.",
            ));
        };
        for change in &chosen.changes {
            options.apply(change)?;
        }
    }
}
