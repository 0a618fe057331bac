//! Closing a question, and opening it again.

use clap::Args;
use jiff::{Timestamp, civil::Date, tz::TimeZone};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Channel, Context, InField, OneQuestion, Saved, Typed, Withdraw, required, slips, store::Deed,
    typed::echo_outcome,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{Editor, Estimate, Outcome, Question, Resolution, Status},
    text::one_line,
    time,
    view::NumberFormat::Score,
};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ResolveQuestion {
    /// The question's id
    #[schemars(required)]
    pub id: Option<String>,
    /// yes or no, an option, a number or a date
    #[schemars(required)]
    pub outcome: Option<Typed>,
    /// Where the answer can be seen; only a correction can do without
    #[arg(long, value_name = "TEXT")]
    pub source: Option<String>,
    /// Resolve before the question is due
    #[arg(long)]
    #[serde(default)]
    pub early: bool,
    /// When the answer became known (default: now); later forecasts are not scored
    #[arg(long, value_name = "TIME")]
    pub at: Option<String>,
    /// Change the outcome of a resolved question, keeping its date and leaving a note
    #[arg(long)]
    #[serde(default)]
    pub correct: bool,
    /// Whether to ask when the answer was known, if forecasts came after the due date.
    #[arg(skip)]
    #[serde(skip)]
    pub asks_when: bool,
}

pub fn resolve_question(context: &Context, request: ResolveQuestion) -> Result<Saved> {
    context.check_may("resolve a question")?;
    let hint = "`calibrant due` lists what is waiting.";
    let id = required(request.id.clone(), "id", "the question's id", hint)?;
    let hint = "Give yes or no, an option, a number or a date.";
    let typed = required(request.outcome.as_ref(), "outcome", "the outcome", hint)?.to_string();
    if request.correct {
        return context
            .change(id, move |context, editor, id| correct(context, editor, id, &typed, &request));
    }
    required(
        request.source.as_ref(),
        "source",
        Control::Source,
        "Say where the answer can be seen.",
    )?;
    let saved = context
        .change(id, move |context, editor, id| resolve(context, editor, id, &typed, &request))?;
    if let Some(id) = &saved.id
        && !saved.repeated
    {
        context.store.remember(Deed::Resolving, &context.who, id);
    }
    Ok(saved)
}

fn resolve(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    typed: &str,
    request: &ResolveQuestion,
) -> Result<Saved> {
    let question = editor.question(id)?;
    let source = request.source.as_deref().unwrap_or_default();
    if context.channel == Channel::Remote && is_resolved_so(question, typed, source, editor.today())
    {
        return Ok(already_resolved_so(id));
    }
    if question.status == Status::Resolved {
        let message = "this question is already resolved";
        let remedy = Remedy::new("To change its outcome, use {}.", [Change::Use(Control::Correct)]);
        return Err(Error::new(Code::ClosedQuestion, message, remedy));
    }
    editor.open_question(id)?;
    let resolution = resolution(editor, id, typed, request)?;
    let zone = editor.ledger().rules().timezone.clone();
    let mut saved = Saved::about(id, String::new());
    if resolution.at.is_none() {
        if let Some(known) = question.known_before_reopening(editor.now()) {
            let known = time::written_end(known, &zone);
            saved
                .details
                .push(format!("It was reopened within a day, so it stays known since {known}."));
        } else if let Some(problem) = forecast_too_late(question, resolution.outcome, &zone) {
            if request.asks_when {
                let hint = "Say when the answer was known: that day, a later time, or “now”.";
                return Err(Error::new(Code::MissingArgument, problem, hint).in_field("at"));
            }
            let controls = [Change::Use(Control::Correct), Change::Use(Control::At)];
            let remedy =
                Remedy::new("If the answer was known by then, say so with {} and {}.", controls);
            saved.warnings.push(Diagnostic::warning(Code::AfterDeadline, problem, remedy));
        }
    }
    let outcome = resolution.outcome;
    saved.warnings.extend(slips::in_outcome(question, outcome));
    editor.resolve_as(id, &context.who, resolution)?;

    let question = editor.question(id)?;
    saved.summary = format!("Resolved {id}: {}.", outcome.written(question.kind.options()));
    saved.headline = Some(format!("Resolved: {}.", outcome.spoken(question.kind.options())));
    saved.details.extend(echo_outcome(typed, outcome, &question.kind));
    saved.details.extend(own_score(question, &context.who));
    Ok(saved)
}

fn correct(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    typed: &str,
    request: &ResolveQuestion,
) -> Result<Saved> {
    let before = editor.question(id)?.clone();
    let correction = resolution(editor, id, typed, request)?;
    let outcome = correction.outcome;
    let options = before.kind.options();
    editor.correct(id, &context.who, correction)?;

    let after = editor.question(id)?;
    if *after == before {
        return Ok(already_resolved_so(id));
    }
    let mut saved = Saved::about(id, format!("Corrected {id}: {}.", outcome.written(options)))
        .headed(format!("Corrected: {}.", outcome.spoken(options)))
        .with_notes(&before, after);
    saved.details.extend(echo_outcome(typed, outcome, &before.kind));
    saved.details.extend(own_score(after, &context.who));
    Ok(saved)
}

fn already_resolved_so(id: &str) -> Saved {
    let summary = format!("{id} is already resolved so.");
    Saved::about(id, summary).headed("It is already resolved so.").again()
}

fn resolution(
    editor: &Editor<'_>,
    id: &str,
    typed: &str,
    request: &ResolveQuestion,
) -> Result<Resolution> {
    let at = known_at(editor, request.at.as_deref())?;
    let outcome =
        editor.question(id)?.kind.outcome_on(typed, Some(editor.today())).in_field("outcome")?;
    Ok(Resolution {
        source: request.source.clone(),
        at,
        early: request.early,
        ..Resolution::new(outcome)
    })
}

/// Says so if a forecast was made after the day that the question asked for, or after it was due.
fn forecast_too_late(question: &Question, outcome: Outcome, zone: &TimeZone) -> Option<String> {
    let last = question.timely().next_back()?;
    if let Outcome::Date(day) = outcome
        && zone.to_datetime(last.time).date() > day
    {
        return Some(format!("a forecast was made after the day itself, {day}"));
    }
    let due = question.resolve_by?;
    question
        .has_line_after_due(zone)
        .then(|| format!("a forecast was made after the due date, {due}"))
}

pub fn void_question(context: &Context, request: Withdraw) -> Result<Saved> {
    context.check_may("void a question")?;
    context.change(request.id.clone(), move |context, editor, id| {
        let saved = Saved::about(id, format!("{id} is void, and will not be scored."))
            .headed("The question is void, and will not be scored.");
        if is_retry(context, editor.question(id)?, Status::Void) {
            return Ok(saved.again());
        }
        editor.void(id, &context.who, request.why.as_deref().unwrap_or_default())?;
        Ok(saved)
    })
}

pub fn reopen_question(context: &Context, request: OneQuestion) -> Result<Saved> {
    open_again(context, request.id, false)
}

/// Takes back the caller's resolution as a slip. If it was not just made, this is a plain reopening.
pub fn undo_closing(context: &Context, request: OneQuestion) -> Result<Saved> {
    open_again(context, request.id, true)
}

fn open_again(context: &Context, id: String, is_undo: bool) -> Result<Saved> {
    context.check_may("reopen a question")?;
    context.change(id, move |context, editor, id| {
        let saved =
            Saved::about(id, format!("{id} is open again.")).headed("The question is open again.");
        if is_retry(context, editor.question(id)?, Status::Open) {
            return Ok(saved.again());
        }
        let is_own = editor.question(id)?.resolved_by.as_ref() == Some(&context.who);
        if is_undo && is_own && context.store.has_just_done(Deed::Resolving, &context.who, id) {
            editor.undo(id, &context.who)?;
        } else {
            editor.reopen(id, &context.who)?;
        }
        Ok(saved)
    })
}

fn is_retry(context: &Context, question: &Question, wanted: Status) -> bool {
    context.channel == Channel::Remote && question.status == wanted
}

fn is_resolved_so(question: &Question, outcome: &str, source: &str, today: Date) -> bool {
    question.outcome.is_some()
        && question.outcome == question.kind.outcome_on(outcome, Some(today)).ok()
        && question.source == Some(one_line(source))
}

fn known_at(editor: &Editor<'_>, text: Option<&str>) -> Result<Option<Timestamp>> {
    let Some(text) = text else { return Ok(None) };
    let zone = &editor.ledger().rules().timezone;
    let moment = time::typed_moment(text, editor.now(), zone).in_field("at")?;
    Ok(Some(moment.or_day_end(zone)))
}

/// How the caller's final forecast did, if they made one.
fn own_score(question: &Question, who: &str) -> Option<String> {
    let own = &question.final_by(who)?.estimate;
    let said = own.spoken(question.kind.options(), |chance| chance.brief());
    let marking = question.marking(own)?;
    let Some(brier) = marking.brier else {
        let verb = if marking.held == Some(true) { "held" } else { "missed" };
        return Some(format!("Your range, {said}, {verb} the answer."));
    };
    let said = if question.kind.options().is_empty() { &said } else { "forecast" };
    let mut sentence = format!("Your {said} has a Brier score of {}", Score.number(brier));
    if let Some(base) = question.base_rate
        && let Some(brier) = question.marking(&Estimate::Probability(base))?.brier
    {
        sentence += &format!("; the base rate, {}, scores {}", base.brief(), Score.number(brier));
    }
    Some(sentence + ". Lower is better.")
}
