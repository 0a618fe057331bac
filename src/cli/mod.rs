//! The command line: one file for each command, and none of them holds a rule or a formula.

mod commands;
mod dashes;
mod environment;
mod forecasts;
mod help;
pub mod inputs;
mod keys;
mod output;
mod playing;
mod prompt;
mod reading_flags;
mod saving;

use std::{ffi::OsString, path::PathBuf, process::ExitCode};

use clap::{ArgMatches, CommandFactory, FromArgMatches, error::ErrorKind, parser::ValueSource};

use self::{commands::Cli, dashes::shield_values, environment::Environment, output::Output};
use crate::{Code, Error, Result, text::one_line};

/// Runs the command that the process's arguments name.
pub fn run() -> ExitCode {
    let program = std::env::current_exe().unwrap_or_else(|_| "calibrant".into());
    run_as(program, std::env::args_os().collect())
}

/// Under Python the process is the interpreter, and the `program` is a script.
pub fn run_as(program: PathBuf, arguments: Vec<OsString>) -> ExitCode {
    let arguments = shield_values(arguments, definition);
    let (cli, matches) = match parse(&arguments) {
        Ok(parsed) => parsed,
        Err(error) => {
            let wants_json = arguments.iter().any(|argument| argument == "--json");
            return refuse_arguments(&error, if wants_json { Output::Json } else { Output::Text });
        }
    };
    let output = cli.global.output();
    let is_name_inherited = matches.value_source("as") == Some(ValueSource::EnvVariable);
    let result = Environment::new(cli.global, is_name_inherited, program)
        .and_then(|environment| cli.command.run(&environment));
    result.unwrap_or_else(|error| output.fail(&error))
}

fn definition() -> clap::Command {
    help::in_groups(Cli::command())
}

fn parse(arguments: &[OsString]) -> Result<(Cli, ArgMatches), clap::Error> {
    let matches = definition().try_get_matches_from(arguments)?;
    Ok((Cli::from_arg_matches(&matches)?, matches))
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
    use super::*;

    fn every_command(command: &clap::Command) -> Vec<clap::Command> {
        let own = command.get_subcommands().filter(|command| command.get_name() != "help");
        std::iter::once(command.clone()).chain(own.flat_map(every_command)).collect()
    }

    fn built() -> clap::Command {
        let mut command = definition().term_width(100);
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
                let words = words.into_iter().map(OsString::from).collect();
                let parsed = parse(&shield_values(words, definition));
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
