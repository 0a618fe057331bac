//! `list` and `show`.

use std::process::ExitCode;

use super::sighted::Sighted;
use crate::{
    Result,
    cli::environment::Environment,
    operations::{
        OneQuestion, detail,
        listing::{self, ListQuestions},
    },
};

pub fn list(command: &Sighted<ListQuestions>, environment: &Environment) -> Result<ExitCode> {
    let context = command.context(environment)?;
    let list = listing::list_questions(&context, command.request.clone())?;
    command.note_reveal(&context, list.questions.iter().map(|row| row.id.as_str()));
    environment.output.show(&list)
}

pub fn show(command: &Sighted<OneQuestion>, environment: &Environment) -> Result<ExitCode> {
    let context = command.context(environment)?;
    let question = detail::get_question(&context, command.request.clone())?;
    command.note_reveal(&context, [question.row.id.as_str()]);
    environment.output.show(&question)
}
