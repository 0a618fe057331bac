//! `due`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::output::{self, Output},
    operations::{
        Context, calendar,
        listing::{self, DueQuestions},
    },
};

#[derive(clap::Args)]
pub struct DueOptions {
    #[command(flatten)]
    request: DueQuestions,
    /// Print every open question's due date as an iCalendar file
    #[arg(long, conflicts_with_all = ["by", "tag", "who", "json"])]
    ics: bool,
}

pub fn run(context: &Context, options: DueOptions, output: Output) -> Result<ExitCode> {
    if options.ics {
        return output::print_text(&calendar::due_dates(context)?);
    }
    output.show(&listing::due_questions(context, options.request)?)
}
