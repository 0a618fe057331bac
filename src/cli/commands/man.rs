//! `man`.

use std::{path::PathBuf, process::ExitCode};

use crate::{Error, Result, cli::output};

#[derive(clap::Args)]
pub struct Man {
    /// Write a page for every command into this folder
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

impl Man {
    pub fn run(self, command: clap::Command) -> Result<ExitCode> {
        let Some(folder) = self.dir else {
            return output::print(|out| clap_mangen::Man::new(command).render(out));
        };
        let failed = |cause| Error::io("write to", &folder, &cause);
        std::fs::create_dir_all(&folder).map_err(failed)?;
        clap_mangen::generate_to(command, &folder).map_err(failed)?;
        output::print_text(&format!("Wrote the man pages to {}\n", folder.display()))
    }
}
