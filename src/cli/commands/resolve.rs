//! `resolve`.

use std::process::ExitCode;

use crate::{
    Result,
    cli::{environment::Environment, output, prompt},
    ledger::Status,
    operations::{
        Context, Typed,
        listing::{self, DueQuestions},
        resolving::{self, ResolveQuestion},
    },
    text::listed,
};

pub fn run(mut request: ResolveQuestion, environment: &Environment) -> Result<ExitCode> {
    let context = environment.context()?;
    let is_incomplete = request.outcome.is_none() || request.source.is_none();
    if is_incomplete && !request.correct && prompt::is_possible() {
        ask(&mut request, &context)?;
    }
    environment.output.show(&resolving::resolve_question(&context, request)?)
}

fn ask(request: &mut ResolveQuestion, context: &Context) -> Result<()> {
    let ledger = context.read()?;
    let due = listing::due_questions(context, DueQuestions::default())?.list.questions;
    let waiting = listed(due.iter().map(|question| &question.id));
    let which = if due.is_empty() {
        "Which question?".to_owned()
    } else {
        format!("Which question (due: {waiting})?")
    };
    prompt::fill(&mut request.id, &which, |id| context.find(&ledger, id))?;
    let question = context.find(&ledger, request.id.as_deref().unwrap_or_default())?;
    if question.status != Status::Open {
        // The operation gives the refusal, which needs no answers.
        request.outcome = Some(Typed::Text(String::new()));
        request.source = Some(String::new());
        return Ok(());
    }
    output::say(&question.title);
    if let Some(resolves) = &question.resolves {
        output::say(resolves);
    }
    let asked = format!("Outcome ({})?", question.kind.answers());
    prompt::fill(&mut request.outcome, &asked, |text| {
        question.kind.outcome_on(text, Some(context.today(&ledger)))
    })?;
    prompt::fill(&mut request.source, "Where can that be seen?", prompt::anything)?;
    if let Some(day) = question.resolve_by
        && day > context.today(&ledger)
        && !request.early
    {
        let answer = prompt::optional(
            &format!("It is not due until {day}. Resolve it now (y/N)?"),
            prompt::anything,
        )?;
        request.early = answer.is_some_and(|answer| answer.to_lowercase().starts_with('y'));
    }
    Ok(())
}
