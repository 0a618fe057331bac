//! The command line: one file for each command, and none of them holds a rule or a formula.

mod commands;
mod environment;
mod inputs;
mod keys;
mod output;
mod page;
mod prompt;
mod reading_flags;
mod screen;

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{Args, Parser, error::ErrorKind};

use self::{commands::Command, environment::Environment, output::Output};
use crate::{Code, Error, text::one_line};

/// Get better at judging probabilities, and measure whether it worked.
#[derive(Parser)]
#[command(
    name = "calibrant",
    version,
    max_term_width = 100,
    after_help = "Example:\n  calibrant demo"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
struct Global {
    /// The ledger (default: the nearest PREDICTIONS.md, then your personal one)
    #[arg(long = "file", id = "ledger", global = true, value_name = "PATH")]
    file: Option<PathBuf>,
    /// Who you are (default: human: and your login name)
    #[arg(
        long = "as",
        id = "as",
        global = true,
        value_name = "WHO",
        env = "CALIBRANT_AS",
        hide_env_values = true
    )]
    who: Option<String>,
    /// Print one JSON object
    #[arg(long, global = true)]
    json: bool,
}

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().map(shield_value).collect();
    let cli = match Cli::try_parse_from(&arguments) {
        Ok(cli) => cli,
        Err(error) => {
            return refuse_arguments(
                &error,
                Output { json: arguments.iter().any(|argument| argument == "--json") },
            );
        }
    };
    let output = Output { json: cli.global.json };
    Environment::new(cli.global)
        .and_then(|environment| cli.command.run(&environment))
        .unwrap_or_else(|error| output.fail(&error))
}

/// `-200`, `-5 to 3` and `- a dash` cannot be flags. A leading space, which every reader trims,
/// keeps the parser from taking them for one.
fn shield_value(argument: OsString) -> OsString {
    let is_value = |text: &str| {
        let rest = text.trim_start_matches('-');
        let has_words =
            rest.split('=').next().is_some_and(|name| name.contains(char::is_whitespace));
        text.starts_with('-')
            && !rest.is_empty()
            && (has_words || !rest.starts_with(char::is_alphabetic))
    };
    match argument.to_str() {
        Some(text) if is_value(text) && !std::path::Path::new(text).exists() => {
            format!(" {text}").into()
        }
        _ => argument,
    }
}

fn refuse_arguments(error: &clap::Error, output: Output) -> ExitCode {
    use std::error::Error as _;
    let code = match error.kind() {
        ErrorKind::DisplayHelp
        | ErrorKind::DisplayVersion
        | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            let _ = error.print();
            return ExitCode::from(if error.use_stderr() { 2 } else { 0 });
        }
        ErrorKind::MissingRequiredArgument | ErrorKind::MissingSubcommand => Code::MissingArgument,
        ErrorKind::InvalidValue if error.to_string().contains("none was supplied") => {
            Code::MissingArgument
        }
        ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand => Code::Usage,
        _ => Code::BadValue,
    };
    if let Some(own) = error.source().and_then(|source| source.downcast_ref::<Error>()) {
        return output.fail(own);
    }
    let text = error.to_string();
    let mut paragraphs = text.trim_start_matches("error: ").split("\n\n").map(one_line);
    let message = paragraphs.next().unwrap_or_default();
    let hints: Vec<_> = paragraphs
        .map(|text| format!("{}.", text.trim_start_matches("tip: ").trim_end_matches('.')))
        .collect();
    output.fail(&Error::new(code, message, hints.join(" ")))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    fn every_command(command: &clap::Command) -> Vec<clap::Command> {
        let own = command.get_subcommands().filter(|command| command.get_name() != "help");
        std::iter::once(command.clone()).chain(own.flat_map(every_command)).collect()
    }

    fn built() -> clap::Command {
        let mut command = Cli::command().term_width(100);
        command.build();
        command
    }

    #[test]
    fn each_help_ends_with_an_example_that_parses() {
        for command in every_command(&built()) {
            let help = command
                .get_after_help()
                .unwrap_or_else(|| panic!("{command} has no example"))
                .to_string();
            for example in help.lines().skip(1) {
                let words = shlex::split(example.split(" > ").next().unwrap()).unwrap();
                let parsed =
                    Cli::try_parse_from(words.into_iter().map(|word| shield_value(word.into())));
                assert!(parsed.is_ok(), "{example}: {}", parsed.err().unwrap());
            }
        }
    }

    #[test]
    fn the_command_reference_is_current() {
        let mut page = "# Commands\n\nGenerated from `--help`. To refresh it, run `UPDATE_DOCS=1 cargo test`.\n".to_owned();
        for (place, command) in every_command(&built()).into_iter().enumerate() {
            let mut command = command.mut_args(|arg| {
                if place > 0 && arg.is_global_set() { arg.hide(true) } else { arg }
            });
            let help = command.render_help().to_string();
            let help: Vec<_> = help.lines().map(str::trim_end).collect();
            page += &format!(
                "\n## {}\n\n```text\n{}\n```\n",
                command.get_bin_name().unwrap_or("calibrant"),
                help.join("\n")
            );
        }
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/commands.md");
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(path, &page).unwrap();
        }
        let current = std::fs::read_to_string(path).unwrap_or_default().replace("\r\n", "\n");
        assert!(current == page, "docs/commands.md is stale: run `UPDATE_DOCS=1 cargo test`");
    }
}
