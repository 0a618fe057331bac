//! What a response says about the ledger as a whole.

use jiff::tz::TimeZone;

use crate::{
    Code, Diagnostic, Severity,
    diagnostic::{Change, Control, Remedy},
    ledger::{Doubt, Forecast, Ledger, Question, names::plain},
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

/// Says which of these questions have forecasts that are scored, and may have had hindsight.
pub fn scored_with_doubts<'q>(
    questions: impl IntoIterator<Item = &'q Question>,
    zone: &TimeZone,
) -> Vec<Diagnostic> {
    let mut after_due = Vec::new();
    let mut others = Vec::new();
    for question in questions.into_iter().filter(|question| question.outcome.is_some()) {
        if question.has_line_after_due(zone) {
            after_due.push(&question.id);
        }
        // Strict scoring is what counts a line that was retracted late, so it is no cause to warn.
        let is_other =
            |doubt: &Doubt| !matches!(doubt, Doubt::AfterDeadline | Doubt::RetractedLate);
        let may_have_other =
            |line: &&Forecast| !question.events.is_empty() || line.late_import.is_some();
        if question
            .timely()
            .filter(may_have_other)
            .any(|line| question.doubts(line, zone).iter().any(is_other))
        {
            others.push(&question.id);
        }
    }
    let strict = || Remedy::new("Scoring with {} leaves them out.", [Change::Use(Control::Strict)]);
    let mut warnings = Vec::new();
    if !after_due.is_empty() {
        let message =
            format!("forecasts made after the due date are scored on: {}", listed(after_due));
        let controls = [Change::Use(Control::Correct), Change::Use(Control::At)];
        let remedy =
            Remedy::new("If the answer was known by then, resolve with {} and {}.", controls);
        warnings.push(Diagnostic::warning(Code::AfterDeadline, message, remedy.and(strict())));
    }
    if !others.is_empty() {
        let message = format!(
            "forecasts that came after a reopening, a reveal or an outcome count on: {}",
            listed(others)
        );
        warnings.push(Diagnostic::note(Code::DoubtfulLines, message, strict()));
    }
    warnings
}

/// Says that a forecaster's name looks like another, which would split a record in two.
pub fn look_alike(who: &str, ledger: &Ledger) -> Option<Diagnostic> {
    let names = ledger.forecasters();
    if !names.contains(&who) {
        return None;
    }
    let own = plain(who);
    let other = names
        .into_iter()
        .find(|name| *name != who && plain(name) == own && !are_of_two_kinds(name, who))?;
    Some(two_names(who, other))
}

/// A person may well share a name with their agent.
fn are_of_two_kinds(a: &str, b: &str) -> bool {
    let prefix = |name: &str| Some(name.split_once(':')?.0.to_lowercase());
    prefix(a).zip(prefix(b)).is_some_and(|(a, b)| a != b)
}

pub fn two_names(who: &str, other: &str) -> Diagnostic {
    let message = format!("{} and {} are counted as two forecasters", quoted(who), quoted(other));
    Diagnostic::warning(
        Code::BadName,
        message,
        "If they are one, join them with `calibrant rename`.",
    )
}
