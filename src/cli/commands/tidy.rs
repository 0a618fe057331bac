//! `tidy`.

use std::process::ExitCode;

use anstyle::{AnsiColor, Style};

use crate::{
    Result,
    cli::{environment::Environment, output::Report, page::Page},
    operations::setup::{self, Tidied},
    text::printable,
};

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

impl Report for Tidied {
    fn render(&self, page: &mut Page) {
        if !self.changed {
            return page.say(format!("{} is already in the standard form.", self.file));
        }
        if self.written {
            return page.say(format!(
                "Moved {} to the standard form. No question, forecast or score changed.",
                self.file
            ));
        }
        for line in self.diff.lines() {
            let style = match line.chars().next() {
                Some('+') => AnsiColor::Green.on_default(),
                Some('-') => AnsiColor::Red.on_default(),
                _ => Style::new(),
            };
            page.raw(format!("{style}{}{style:#}", printable(line)));
        }
        page.heading("Nothing was written. To make this change, run `calibrant tidy --write`.");
    }
}
