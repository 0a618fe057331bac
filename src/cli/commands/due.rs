//! `due`.

use std::process::ExitCode;

use super::sighted::Sighted;
use crate::{
    Result,
    cli::{environment::Environment, output},
    operations::{
        calendar,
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

pub fn run(command: &Sighted<DueOptions>, environment: &Environment) -> Result<ExitCode> {
    let context = command.context(environment)?;
    if command.request.ics {
        return output::print_text(&calendar::due_dates(&context)?);
    }
    let due = listing::due_questions(&context, command.request.request.clone())?;
    let shown = due.list.questions.iter().chain(&due.next);
    command.note_reveal(&context, shown.map(|row| row.id.as_str()));
    environment.output.show(&due)
}
