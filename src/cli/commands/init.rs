//! `init`.

use std::process::ExitCode;

use jiff::tz::TimeZone;

use crate::{
    Result,
    cli::environment::Environment,
    operations::{git, setup},
};

#[derive(clap::Args)]
pub struct Init {
    /// Start your personal ledger, which serves wherever no other is found
    #[arg(long, conflicts_with = "ledger")]
    global: bool,
    /// Adopt a file that holds something else, keeping its text
    #[arg(long)]
    append: bool,
    /// Also have git merge the ledger by question; run it once in each clone
    #[arg(long)]
    git: bool,
}

impl Init {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let file =
            if self.global { environment.personal_ledger()? } else { environment.ledger_here() };
        let is_ledger = || {
            file.read().is_ok_and(|ledger| {
                ledger.rules().format.is_some() || !ledger.questions().is_empty()
            })
        };
        let mut saved = match self.append {
            true => setup::adopt_file(&file, &TimeZone::system())?,
            false if self.git && is_ledger() => {
                setup::saved(&file, "The ledger is unchanged.".to_owned())
            }
            false => setup::start_ledger(&file, &TimeZone::system())?,
        };
        if self.git {
            git::install_driver(
                &file,
                &std::env::current_exe().unwrap_or_else(|_| "calibrant".into()),
            )?;
            saved.details.push(
                "Git will merge it by question. Commit .gitattributes, and run this in each clone."
                    .to_owned(),
            );
        }
        saved.details.push("Ask a question with `calibrant add`.".to_owned());
        environment.output.show(&saved)
    }
}
