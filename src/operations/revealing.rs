//! Remembering, in the ledger, who looked at the others' forecasts before making their own.

use super::Context;
use crate::{
    Code, Diagnostic, Result,
    ledger::{Question, Status},
};

/// Notes a reveal on each open question that `is_shown`, where there was something to hide.
///
/// A ledger that cannot be written to can still be read, so a failure is only a warning.
pub fn record(context: &Context, is_shown: impl Fn(&Question) -> bool) -> Vec<Diagnostic> {
    try_to_record(context, is_shown).unwrap_or_else(|error| {
        let cause = error.diagnostic();
        let message = format!("the reveal could not be noted in the ledger: {}", cause.message);
        let hint = "If you go on to forecast, say in your reason that you saw the others.";
        vec![Diagnostic::warning(Code::NotNoted, message, hint)]
    })
}

fn try_to_record(
    context: &Context,
    is_shown: impl Fn(&Question) -> bool,
) -> Result<Vec<Diagnostic>> {
    let who = context.who.clone();
    let mut ids = Vec::new();
    for question in context.read()?.questions() {
        if question.status == Status::Open && question.needs_reveal_note(&who) && is_shown(question)
        {
            ids.push(question.id.clone());
        }
    }
    if ids.is_empty() {
        return Ok(Vec::new());
    }
    let ((), mut committed) =
        context.store.edit(move |editor| ids.iter().try_for_each(|id| editor.reveal(id, &who)))?;
    // A table of questions has no place for any of the notes, which need be said only once.
    committed.warnings.truncate(1);
    Ok(committed.warnings)
}
