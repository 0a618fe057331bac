//! `tidy`.

use std::process::ExitCode;

use crate::{Result, cli::environment::Environment, operations::setup};

#[derive(clap::Args)]
pub struct Tidy {
    /// Make the change; without this, only show it
    #[arg(long)]
    write: bool,
}

impl Tidy {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let tidy = if self.write { setup::write_tidy } else { setup::preview_tidy };
        environment.output.show(&tidy(&environment.ledger()?)?)
    }
}
