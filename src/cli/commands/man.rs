//! `man`.

use std::{path::PathBuf, process::ExitCode};

use clap::CommandFactory;

use crate::{
    Error, Result,
    cli::{Cli, output},
};

#[derive(clap::Args)]
pub struct Man {
    /// Write a page for every command into this folder
    #[arg(long, value_name = "FOLDER")]
    dir: Option<PathBuf>,
}

impl Man {
    pub fn run(self) -> Result<ExitCode> {
        let Some(folder) = self.dir else {
            return output::print(|out| clap_mangen::Man::new(Cli::command()).render(out));
        };
        let written = std::fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(Cli::command(), &folder));
        written.map_err(|cause| Error::io("write to", &folder, &cause))?;
        output::print(|out| {
            std::io::Write::write_fmt(
                out,
                format_args!("Wrote the man pages to {}\n", folder.display()),
            )
        })
    }
}
