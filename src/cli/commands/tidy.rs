//! `tidy`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::output::Output,
    operations::{Context, setup},
};

#[derive(clap::Args)]
pub struct Tidy {
    /// Make the change; without this, only show it
    #[arg(long)]
    write: bool,
}

impl Tidy {
    pub fn run(&self, context: &Context, output: Output) -> Result<ExitCode> {
        let tidy = if self.write { setup::write_tidy } else { setup::preview_tidy };
        output.show(&tidy(context)?)
    }
}
