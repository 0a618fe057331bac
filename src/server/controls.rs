//! A problem in a page's words, with what the pages call the controls that its remedy names.

use super::controls;
use crate::{
    Diagnostic, Error,
    diagnostic::{Change, Control},
    text::capitalised,
};

pub fn label(control: Control) -> String {
    let label = match control {
        Control::By => "Due",
        Control::At => "Known since",
        Control::Correct => "Change outcome",
        Control::Join => "Match rows on",
        Control::Lr => "Likelihood ratio",
        Control::Me => "Your name in the file",
        Control::Option => "Option and its column",
        Control::OptionColumn => "Column of options",
        Control::Ordered => "The options are in order",
        Control::Cluster => "Luck is shared by",
        Control::Outcomes => "File of outcomes",
        Control::Predicted => "Predicted answer",
        Control::Resolved => "Resolved on",
        Control::SkipInvalid => "Skip invalid rows",
        Control::Void => "Value for void",
        Control::Where => "Only rows where",
        Control::Wide => "Each forecaster has a column",
        Control::Yes => "Value for yes",
        Control::YesAbove => "Yes if above",
        _ => return capitalised(&control.name().replace('-', " ")),
    };
    label.to_owned()
}

/// The problem in a page's words.
pub fn worded(diagnostic: &Diagnostic) -> Diagnostic {
    let mut brief = diagnostic.clone();
    brief.remedy = diagnostic.remedy.without_asides();
    let mut worded = brief.worded(word);
    worded.message = without_backticks(&worded.message);
    worded.hint = without_backticks(&worded.hint);
    worded
}

/// Backticks mark names in a terminal. Those between quotes are someone's own, and stay.
pub fn without_backticks(text: &str) -> String {
    let mut is_quoted = false;
    let mut plain = text.to_owned();
    plain.retain(|letter| {
        is_quoted ^= matches!(letter, '"' | '“' | '”');
        is_quoted || letter != '`'
    });
    plain
}

fn word(change: &Change) -> String {
    let named = |control: &Control| format!("“{}”", label(*control));
    match change {
        Change::TurnOn(Control::Early) => "tick the box".to_owned(),
        Change::TurnOn(control) => format!("tick {}", named(control)),
        Change::Use(control) => named(control),
        // These stand for a value of the user's choosing.
        Change::Set(control, value) if value == "COLUMN" || value == "NAME" => named(control),
        Change::Set(control, value) => format!("{} as {value}", named(control)),
    }
}

/// A message as a sentence.
pub fn sentence(message: &str) -> String {
    capitalised(message) + if message.ends_with('?') { "" } else { "." }
}

/// What is wrong and what to do, as two sentences.
pub fn explained(error: &Error) -> String {
    explanation(error.diagnostic())
}

pub fn explanation(diagnostic: &Diagnostic) -> String {
    let worded = controls::worded(diagnostic);
    format!("{} {}", sentence(&worded.message), worded.hint)
}
