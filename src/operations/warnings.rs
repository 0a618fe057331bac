//! What a response says about the ledger as a whole.

use crate::{
    Code, Diagnostic, Severity,
    diagnostic::{Change, Control, Remedy},
    ledger::Ledger,
    text::{counted, listed, quoted},
};

/// Says that a ledger holds something that could not be read.
pub fn left_out(ledger: &Ledger) -> Option<Diagnostic> {
    const UNCOUNTED: [Code; 4] =
        [Code::UnreadableLine, Code::HiddenLine, Code::UnclosedBlock, Code::OpenWithOutcome];
    let mut lines = Vec::new();
    for problem in ledger.diagnostics() {
        let is_left_out = problem.severity == Severity::Error || UNCOUNTED.contains(&problem.code);
        if is_left_out && let Some(line) = problem.line {
            lines.push(line.to_string());
        }
    }
    let noun = match lines.len() {
        0 => return None,
        1 => "line",
        _ => "lines",
    };
    let problems = counted(lines.len(), "problem");
    let message =
        format!("the ledger has {problems}, left out of what is shown ({noun} {})", listed(&lines));
    Some(Diagnostic::warning(Code::LeftOut, message, "Run `calibrant check` for the remedies."))
}

/// Says that scores rest on forecasts which may have been made with hindsight.
pub fn scored_late(ledger: &Ledger) -> Option<Diagnostic> {
    let zone = &ledger.rules().timezone;
    let mut ids = Vec::new();
    for question in ledger.questions() {
        if question.outcome.is_some()
            && let Some(due) = question.resolve_by
            && let Some(last) = question.timely().next_back()
            && zone.to_datetime(last.time).date() > due
        {
            ids.push(&question.id);
        }
    }
    if ids.is_empty() {
        return None;
    }
    let message = format!("forecasts made after the due date are scored on: {}", listed(ids));
    let hint = Remedy::new(
        "If the answer was known by then, reopen the question and resolve it with {}.",
        [Change::Use(Control::At)],
    );
    Some(Diagnostic::warning(Code::AfterDeadline, message, hint))
}

/// Says that a forecaster's name looks like another, which would split a record in two.
pub fn look_alike(who: &str, ledger: &Ledger) -> Option<Diagnostic> {
    let names = ledger.forecasters();
    if !names.contains(&who) {
        return None;
    }
    let plain = |name: &str| {
        let name = name.to_lowercase();
        name.strip_prefix("human:").unwrap_or(&name).to_owned()
    };
    let own = plain(who);
    let other = names.into_iter().find(|name| *name != who && plain(name) == own)?;
    let message = format!("{} and {} are counted as two forecasters", quoted(who), quoted(other));
    Some(Diagnostic::warning(
        Code::BadName,
        message,
        "If they are one, join them with `calibrant rename`.",
    ))
}
