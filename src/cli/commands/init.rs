//! `init`.

use std::process::ExitCode;

use jiff::tz::TimeZone;

use crate::{Result, cli::environment::Environment, operations::setup};

#[derive(clap::Args)]
pub struct Init {
    /// Start your personal ledger, which serves wherever no other is found
    #[arg(long, conflicts_with = "ledger")]
    global: bool,
    /// Adopt a file that holds something else, keeping its text
    #[arg(long)]
    append: bool,
}

impl Init {
    pub fn run(self, environment: &Environment) -> Result<ExitCode> {
        let file =
            if self.global { environment.personal_ledger()? } else { environment.ledger_here() };
        let start = if self.append { setup::adopt_file } else { setup::start_ledger };
        let mut saved = start(&file, &TimeZone::system())?;
        saved.details.push("Ask a question with `calibrant add`.".to_owned());
        environment.output.show(&saved)
    }
}
