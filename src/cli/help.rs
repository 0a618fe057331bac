//! The order of `--help`: commands and flags in groups, with the few that matter first.

use clap::Command;

/// A heading, and the names under it.
type Group = (&'static str, &'static [&'static str]);

const COMMANDS: &[Group] = &[
    (
        "Start here",
        &["demo", "init", "add", "forecast", "resolve", "review", "score", "serve", "train"],
    ),
    (
        "While a question is open",
        &["brief", "trigger", "fire", "update", "show", "list", "due", "digest"],
    ),
    ("Mending a mistake", &["retract", "edit", "void", "reopen", "delete", "rename"]),
    ("Judging forecasters", &["compare", "recalibrate", "backtest"]),
    ("Research", &["trial"]),
    ("Keeping the ledger", &["import", "export", "check", "tidy", "audit", "merge"]),
    ("Teams and agents", &["member", "mcp", "skill"]),
    ("Calculators", &["bayes", "odds", "implied", "combine"]),
    ("Your shell", &["completions", "man"]),
];

const TRIAL_COMMANDS: &[Group] = &[
    ("Write it and try it", &["init", "check", "preview", "rehearse", "pilot"]),
    ("Register it", &["register", "amend", "restore"]),
    ("Run it", &["serve", "status", "participants", "payments", "withdraw", "backup"]),
    ("Close it", &["lock", "analyse", "unblind", "report", "export", "forget", "verify"]),
    ("Calculators", &["size", "simulate", "verdict", "ancova"]),
];

const READ_TABLES: &[&str] = &["score", "compare", "recalibrate", "backtest", "import"];

const OTHER_KINDS: &str = "Choices, ranges and quantiles";

/// A flag that is in no group comes first.
const TABLE_FLAGS: &[Group] = &[
    (
        "Columns, if they are not found",
        &[
            "probability",
            "outcome",
            "forecaster",
            "question",
            "time",
            "resolved",
            "wide",
            "predicted",
            "weight",
            "outcomes",
            "join",
        ],
    ),
    (
        "What the file means",
        &["yes", "yes-above", "void", "scale", "date-order", "skip-invalid", "sheet", "format"],
    ),
    ("Which forecasts", &["where", "who", "kind", "tag", "quarter", "since", "until", "strict"]),
    (
        OTHER_KINDS,
        &[
            "option",
            "option-column",
            "ordered",
            "order",
            "low",
            "high",
            "best",
            "level",
            "unit",
            "quantile",
            "value",
        ],
    ),
    ("The method", &["cluster", "bins", "binning", "seed"]),
    ("For scripts", &["only", "require", "table"]),
];

const QUESTION_FLAGS: &[Group] = &[
    ("Your first forecast", &["probability", "why", "word"]),
    ("Answers other than yes or no", &["kind", "option", "unit", "level"]),
];

/// The same definition, with its help in groups.
pub fn in_groups(root: Command) -> Command {
    let mut root = group_commands(root, COMMANDS);
    root = root.mut_subcommand("trial", |trial| group_commands(trial, TRIAL_COMMANDS));
    for name in READ_TABLES {
        root = root.mut_subcommand(name, |command| group_flags(command, TABLE_FLAGS));
    }
    root = root.mut_subcommand("import", hide_other_kinds);
    for name in ["add", "edit"] {
        root = root.mut_subcommand(name, |command| group_flags(command, QUESTION_FLAGS));
    }
    root
}

/// `import` takes their flags only to say that it cannot use them.
fn hide_other_kinds(import: Command) -> Command {
    import.mut_args(|flag| {
        let is_for_scores =
            flag.get_help_heading() == Some(OTHER_KINDS) || flag.get_long() == Some("weight");
        if is_for_scores { flag.hide(true) } else { flag }
    })
}

/// clap has one heading for all commands, so the list is written into the template.
fn group_commands(parent: Command, groups: &[Group]) -> Command {
    let header = parent.get_styles().get_header();
    let literal = parent.get_styles().get_literal();
    let mut list = String::new();
    for (heading, names) in groups {
        list += &format!("{header}{heading}:{header:#}\n");
        for command in names.iter().filter_map(|name| parent.find_subcommand(name)) {
            let about = command.get_about().cloned().unwrap_or_default();
            list += &format!("  {literal}{:<12}{literal:#}  {about}\n", command.get_name());
        }
        list.push('\n');
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n\
         {list}{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    parent.help_template(template)
}

fn group_flags(mut command: Command, groups: &[Group]) -> Command {
    for &(heading, flags) in groups {
        for (place, &flag) in flags.iter().enumerate() {
            let found = command.get_arguments().find(|argument| argument.get_long() == Some(flag));
            let Some(id) = found.map(|argument| argument.get_id().clone()) else { continue };
            // This also moves the flag to the end, which puts the headings in order.
            command = command.mut_arg(id, |flag| flag.help_heading(heading).display_order(place));
        }
    }
    command
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::definition;

    fn names(groups: &[Group]) -> Vec<&'static str> {
        let mut names: Vec<_> = groups.iter().flat_map(|(_, names)| *names).copied().collect();
        names.sort_unstable();
        names
    }

    #[test]
    fn every_command_is_listed_once_and_fits_a_narrow_terminal() {
        let root = definition();
        let trial = root.find_subcommand("trial").unwrap();
        for (parent, groups) in [(&root, COMMANDS), (trial, TRIAL_COMMANDS)] {
            let mut defined: Vec<_> = parent.get_subcommands().map(Command::get_name).collect();
            defined.sort_unstable();
            assert_eq!(defined, names(groups));
            for command in parent.get_subcommands() {
                let about = command.get_about().unwrap().to_string();
                assert!(about.chars().count() <= 64, "{about}");
            }
        }
    }

    #[test]
    fn every_grouped_flag_exists_and_few_are_left_over() {
        let root = definition();
        for (name, groups, most) in [("score", TABLE_FLAGS, 4), ("add", QUESTION_FLAGS, 7)] {
            let flags = root.find_subcommand(name).unwrap().get_arguments();
            let flags: Vec<_> = flags.filter_map(clap::Arg::get_long).collect();
            let grouped = names(groups);
            assert!(grouped.iter().all(|flag| flags.contains(flag)), "{name}");
            assert!(flags.len() - grouped.len() <= most, "{name}");
        }
    }
}
