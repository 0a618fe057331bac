//! Closing a question, and opening it again.

use super::required;
use clap::Args;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Channel, Context, InField, OneQuestion, Saved, Typed, Withdraw};
use crate::{
    Result,
    diagnostic::Control,
    ledger::{Editor, Question, Status},
    scoring,
    text::one_line,
    time,
};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResolveQuestion {
    /// The question's id
    #[schemars(required)]
    pub id: Option<String>,
    /// yes or no, an option, or a number
    #[schemars(required)]
    pub outcome: Option<Typed>,
    /// Where the answer can be seen
    #[arg(long, value_name = "TEXT")]
    #[schemars(required)]
    pub source: Option<String>,
    /// Resolve before the question is due
    #[arg(long)]
    #[serde(default)]
    pub early: bool,
    /// When the answer became known (default: now); later forecasts are not scored
    #[arg(long, value_name = "TIME")]
    pub at: Option<String>,
}

pub fn resolve_question(context: &Context, request: ResolveQuestion) -> Result<Saved> {
    let id =
        required(request.id, "id", "the question's id", "`calibrant due` lists what is waiting.")?;
    let hint = "Give yes or no, an option, or a number.";
    let typed = required(request.outcome, "outcome", "the outcome", hint)?.to_string();
    let source =
        required(request.source, "source", Control::Source, "Say where the answer can be seen.")?;
    context.change(&id, |editor, id| {
        let at = known_at(editor, request.at.as_deref())?;
        if context.channel == Channel::Remote
            && is_resolved_so(editor.question(id)?, &typed, &source)
        {
            return Ok(Saved::about(id, format!("{id} is already resolved so.")).again());
        }
        let outcome = editor.open_question(id)?.kind.outcome(&typed).in_field("outcome")?;
        if request.early {
            editor.resolve_early(id, outcome, &source, at)?;
        } else {
            editor.resolve(id, outcome, &source, at)?;
        }

        let question = editor.question(id)?;
        let summary = format!("Resolved {id}: {}.", outcome.written(question.kind.options()));
        let mut saved = Saved::about(id, summary);
        saved.details.extend(own_score(question, &context.who));
        Ok(saved)
    })
}

pub fn void_question(context: &Context, request: Withdraw) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        let saved = Saved::about(id, format!("{id} is void, and will not be scored."));
        if is_retry(context, editor.question(id)?, Status::Void) {
            return Ok(saved.again());
        }
        editor.void(id, &context.who, request.why.as_deref().unwrap_or_default())?;
        Ok(saved)
    })
}

pub fn reopen_question(context: &Context, request: OneQuestion) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        let saved = Saved::about(id, format!("{id} is open again."));
        if is_retry(context, editor.question(id)?, Status::Open) {
            return Ok(saved.again());
        }
        editor.reopen(id, &context.who)?;
        Ok(saved)
    })
}

fn is_retry(context: &Context, question: &Question, wanted: Status) -> bool {
    context.channel == Channel::Remote && question.status == wanted
}

fn is_resolved_so(question: &Question, outcome: &str, source: &str) -> bool {
    question.outcome.is_some()
        && question.outcome == question.kind.outcome(outcome).ok()
        && question.source == Some(one_line(source))
}

fn known_at(editor: &Editor<'_>, text: Option<&str>) -> Result<Option<Timestamp>> {
    let Some(text) = text else { return Ok(None) };
    let zone = &editor.ledger().rules().timezone;
    let moment = time::typed_moment(text, editor.now(), zone).in_field("at")?;
    Ok(Some(moment.or_day_end(zone)))
}

/// How the caller's last forecast did, if they made one on a yes/no question.
fn own_score(question: &Question, who: &str) -> Option<String> {
    let own = question.timely().rfind(|line| *line.who == *who)?.estimate.probability()?;
    let happened = question.happened()?;
    let mut sentence =
        format!("Your {own} has a Brier score of {:.3}", scoring::brier(own, happened));
    if let Some(base) = question.base_rate {
        sentence +=
            &format!("; the base rate, {base}, scores {:.3}", scoring::brier(base, happened));
    }
    Some(sentence + ". Lower is better.")
}
