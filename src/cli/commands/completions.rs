//! `completions`.

use std::{io::Write, process::ExitCode};

use crate::{Result, cli::output};

#[derive(clap::Args)]
pub struct Completions {
    /// Your shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self, mut command: clap::Command) -> Result<ExitCode> {
        // The generator panics on a closed pipe, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "calibrant", &mut script);
        output::print(|out| out.write_all(&script))
    }
}
