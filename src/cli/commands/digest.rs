//! `digest`.

use std::process::ExitCode;

use super::sighted::Sighted;
use crate::{
    Result,
    cli::{
        environment::Environment,
        output::{self, Output},
    },
    operations::digest::{self, DigestRequest},
    reports::Report,
    view::html,
};

#[derive(clap::Args)]
pub struct DigestOptions {
    #[command(flatten)]
    request: DigestRequest,
    /// Print it for a chat or a mail (default: plain text)
    #[arg(long, conflicts_with_all = ["json", "markdown"])]
    format: Option<DigestFormat>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum DigestFormat {
    Markdown,
    Html,
}

pub fn run(command: &Sighted<DigestOptions>, environment: &Environment) -> Result<ExitCode> {
    let context = command.context(environment)?;
    let digest = digest::get_digest(&context, command.request.request.clone())?;
    command.note_reveal(&context, digest.ids());
    // Silence is what keeps cron from sending an empty message.
    if digest.is_empty() && environment.output != Output::Json {
        digest.warnings.iter().for_each(output::warn);
        return Ok(ExitCode::SUCCESS);
    }
    match command.request.format {
        Some(DigestFormat::Html) => {
            output::print_text(&html::file(&digest.document(), &digest.warnings))
        }
        Some(DigestFormat::Markdown) => Output::Markdown.show(&digest),
        None => environment.output.show(&digest),
    }
}
