//! Letting a value start with a dash, as `-200`, `-5 to 3` and `- a point` do.

use std::ffi::OsString;

use clap::{Arg, Command, ValueHint};

/// Rewrites the arguments that cannot be flags, so that the parser does not take them for flags.
///
/// An option's one value is joined to it with `=`, which changes nothing in it. Any other value
/// gets a leading space, which every reader of text trims. A path is never given one.
pub fn shield_values(arguments: Vec<OsString>, definition: fn() -> Command) -> Vec<OsString> {
    if !arguments.iter().any(is_dashed_value) {
        return arguments;
    }
    let mut root = definition();
    root.build();
    let mut command = &root;
    let mut shielded: Vec<OsString> = Vec::new();
    let mut arguments = arguments.into_iter();
    for argument in arguments.by_ref() {
        if argument == "--" {
            shielded.push(argument);
            break;
        }
        let option = shielded.last_mut().filter(|last| takes_one_value(command, last));
        if !is_dashed_value(&argument) {
            if option.is_none() {
                command = command.find_subcommand(&argument).unwrap_or(command);
            }
            shielded.push(argument);
        } else if let Some(option) = option {
            option.push("=");
            option.push(argument);
        } else if command.get_positionals().next().is_some_and(is_path) {
            shielded.push(argument);
        } else {
            shielded.push(format!(" {}", argument.display()).into());
        }
    }
    shielded.extend(arguments);
    shielded
}

/// Whether it starts with a dash, but has a space or a sign where a flag would have its name.
fn is_dashed_value(argument: &OsString) -> bool {
    let Some(text) = argument.to_str() else { return false };
    let rest = text.trim_start_matches('-');
    if rest.len() == text.len() || rest.is_empty() {
        return false;
    }
    let name = rest.split('=').next().unwrap_or(rest);
    name.contains(char::is_whitespace) || !name.starts_with(char::is_alphabetic)
}

fn takes_one_value(command: &Command, argument: &OsString) -> bool {
    let Some(name) = argument.to_str().and_then(|text| text.strip_prefix("--")) else {
        return false;
    };
    let is_named = |option: &&Arg| {
        option.get_long() == Some(name)
            || option.get_all_aliases().is_some_and(|aliases| aliases.contains(&name))
    };
    command
        .get_arguments()
        .find(is_named)
        .is_some_and(|option| option.get_num_args() == Some(1.into()))
}

fn is_path(argument: &Arg) -> bool {
    argument.get_value_hint() == ValueHint::AnyPath
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::commands::Cli;

    fn shielded(line: &str) -> Vec<OsString> {
        let words = shlex::split(&format!("calibrant {line}")).unwrap();
        shield_values(words.into_iter().map(OsString::from).collect(), Cli::command).split_off(1)
    }

    #[test]
    fn a_path_keeps_its_name() {
        assert_eq!(shielded("score --html -1.html"), ["score", "--html=-1.html"]);
        assert_eq!(shielded("--file -1.md list"), ["--file=-1.md", "list"]);
        assert_eq!(shielded("trial init -1"), ["trial", "init", "-1"]);
        assert_eq!(shielded("score -- -1.csv"), ["score", "--", "-1.csv"]);
    }

    #[test]
    fn a_number_or_a_phrase_may_start_with_a_dash() {
        assert_eq!(shielded("implied +150 -200"), ["implied", "+150", " -200"]);
        assert_eq!(
            shielded("forecast cold '-5 to 3' --why '- frost'"),
            ["forecast", "cold", " -5 to 3", "--why=- frost"]
        );
        assert_eq!(shielded("--as score odds -200"), ["--as", "score", "odds", " -200"]);
    }
}
