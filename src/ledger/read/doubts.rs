//! What `check` says of the lines that have a doubt.

use jiff::tz::TimeZone;

use crate::{
    Code, Diagnostic,
    diagnostic::{Change, Control, Remedy},
    ledger::{Doubt, Entry, Forecast, LateImport, Question},
};

/// A diagnostic for each doubt, with the place of its line among the question's entries.
pub fn find(question: &Question, zone: &TimeZone) -> Vec<(usize, Diagnostic)> {
    let mut found = Vec::new();
    for (place, entry) in question.entries.iter().enumerate() {
        let Entry::Forecast(line) = entry else { continue };
        // Most lines are ruled out here, which is quicker than working out their day.
        let is_plain =
            question.events.is_empty() && line.late_import.is_none() && line.retracted_at.is_none();
        // A line that is later than the answer has a warning of its own.
        if is_plain || !question.is_timely(line.time) {
            continue;
        }
        for doubt in question.doubts(line, zone) {
            found.extend(diagnostic(doubt, line).map(|diagnostic| (place, diagnostic)));
        }
    }
    found
}

fn diagnostic(doubt: Doubt, line: &Forecast) -> Option<Diagnostic> {
    let message = format!("this forecast was {}", doubt.in_words());
    let strict = [Change::Use(Control::Strict)];
    let code = match doubt {
        // It is reported as the line is read.
        Doubt::AfterDeadline => return None,
        Doubt::ImportedLate if line.late_import == Some(LateImport::Unscored) => {
            let hint = "The ledger had the answer first, so the line's date proves nothing. \
                If you trust it, delete the mark `(imported late)`.";
            let message = format!("{message}, and is not scored");
            return Some(Diagnostic::warning(Code::ImportedLate, message, hint));
        }
        Doubt::RetractedLate => {
            let remedy = Remedy::new("Scoring with {} counts it again.", strict);
            return Some(Diagnostic::note(Code::RetractedLate, message, remedy));
        }
        Doubt::AfterReopening => Code::AfterReopening,
        Doubt::ImportedLate => Code::ImportedLate,
        Doubt::AfterReveal => Code::AfterReveal,
    };
    Some(Diagnostic::note(code, message, Remedy::new("Scoring with {} leaves it out.", strict)))
}
