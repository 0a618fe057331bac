//! `import`.

use std::{path::PathBuf, process::ExitCode};

use crate::{
    Result,
    cli::{
        environment::Environment, forecasts::asking, inputs, prompt, reading_flags::ReadingFlags,
    },
    operations::import::{self, ImportOptions},
    tables::ReadingOptions,
};

#[derive(clap::Args)]
pub struct Import {
    /// The files, or - for standard input; the format is detected
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    options: ImportOptions,
    /// Which of the file's forecasters is you
    #[arg(long, value_name = "NAME")]
    me: Option<String>,
    #[command(flatten)]
    flags: ReadingFlags,
}

impl Import {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let context = environment.context()?;
        let inputs: Vec<_> = self.files.iter().map(|path| inputs::input(path)).collect();
        let mut columns = ReadingOptions { me: self.me, ..self.flags.options() };
        let import = |columns: &ReadingOptions, dry_run: bool| {
            let options =
                ImportOptions { columns: columns.clone(), dry_run, ..self.options.clone() };
            import::import(&context, &inputs, &options)
        };
        if environment.can_ask() {
            let rehearsed = asking(environment, &mut columns, |columns| import(columns, true))?;
            let names = rehearsed.name_suggestions();
            let question = "Which of these is you? (A number, or nothing if none is)";
            if !names.is_empty()
                && let Some(chosen) = prompt::choose(question, &names)?
            {
                for change in &chosen.changes {
                    columns.apply(change)?;
                }
            }
        }
        environment.output.show(&import(&columns, self.options.dry_run)?)
    }
}
