//! Taking back a forecast, a trigger or a question that was a mistake.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Context, OneQuestion, Saved, Sight, responses::ForecastView, retry::Recent, store::Deed,
};
use crate::{Code, Error, Result, ledger::Editor, text::quoted};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Retract {
    /// The question's id
    pub id: String,
    /// Which of your lines, as `show` numbers them (default: your latest)
    #[arg(long, value_name = "N")]
    pub line: Option<u32>,
    /// Withdraw your waiting trigger of this number, in place of a forecast
    #[arg(long, value_name = "N", conflicts_with = "line")]
    pub trigger: Option<u32>,
    /// The reason, which is kept in the file
    #[arg(long, alias = "source", value_name = "TEXT")]
    pub why: Option<String>,
}

pub fn retract_forecast(context: &Context, request: Retract) -> Result<Saved> {
    if request.line.is_some() && request.trigger.is_some() {
        let message = "a line and a trigger cannot be retracted at once";
        return Err(Error::new(Code::BadValue, message, "Leave one out.").in_field("trigger"));
    }
    context.change(request.id.clone(), move |context, editor, id| {
        let why = request.why.as_deref().unwrap_or_default();
        match request.trigger {
            Some(number) => withdraw_trigger(context, editor, id, number as usize, why),
            None => retract_line(context, editor, id, request.line.map(|line| line as usize), why),
        }
    })
}

fn retract_line(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    number: Option<usize>,
    why: &str,
) -> Result<Saved> {
    let who = &context.who;
    let question = editor.question(id)?;
    let entries = question.entries.len();
    let number = match number {
        Some(number) => Some(number),
        // With no number to go by, a second retraction so soon is taken for the first again.
        None if Recent::new(context, editor, question).is_retraction() => {
            let summary = format!("Your last line on {id} is already a retraction.");
            return Ok(Saved::about(id, summary).headed("It is already retracted.").again());
        }
        None => question.latest_by(who).map(|latest| question.number_of(latest)),
    };
    let line = match number {
        Some(number) => editor.retract_line(id, who, number, why)?,
        None => editor.retract(id, who, why)?,
    };
    // Their only forecast had shown them the others', so the next one will not be blind.
    if context.sight == Sight::Blind && editor.question(id)?.entries.len() > entries {
        editor.reveal(id, who)?;
    }

    let question = editor.question(id)?;
    let zone = &editor.ledger().rules().timezone;
    let view = ForecastView::new(&line, number.unwrap_or_default(), question, zone);
    let repeated = question.entries.len() == entries;
    let subject = format!("{} of {} on {id}", view.statement.says, view.statement.when);
    let summary = if repeated {
        format!("Your {subject} is already retracted.")
    } else {
        format!("Retracted your {subject}.")
    };
    let headline = format!("Retracted your {}.", view.statement.spoken.text);
    Ok(Saved { repeated, forecast: Some(view), ..Saved::about(id, summary) }.headed(headline))
}

fn withdraw_trigger(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    number: usize,
    why: &str,
) -> Result<Saved> {
    let notes = editor.question(id)?.notes.len();
    let trigger = editor.retract_trigger(id, &context.who, number)?;
    if editor.question(id)?.notes.len() == notes {
        let summary = format!("Trigger {number} on {id} is already withdrawn.");
        return Ok(Saved::about(id, summary).headed("It is already withdrawn.").again());
    }
    if !why.trim().is_empty() {
        editor.note(id, &context.who, why)?;
    }
    Ok(Saved::about(id, format!("Withdrew trigger {number} on {id}: if {}.", trigger.text))
        .headed("Your trigger is withdrawn."))
}

pub fn delete_question(context: &Context, request: OneQuestion) -> Result<Saved> {
    context.check_may("delete a question")?;
    let wanted = request.id.clone();
    let result = context.change(wanted.clone(), move |context, editor, id| {
        // This cannot be undone, so the start of an id or a title is not enough.
        if id.to_lowercase() != request.id.trim().to_lowercase() {
            let message = format!("{} is not the whole of an id", quoted(&request.id));
            let hint = format!("To delete {}, give its id in full.", quoted(id));
            return Err(Error::new(Code::UnknownQuestion, message, hint).in_field("id"));
        }
        let title = editor.question(id)?.title.clone();
        editor.delete(id, &context.who)?;
        Ok(Saved::about(id, format!("Deleted {id}: {title}")).headed(format!("Deleted “{title}”")))
    });
    let is_retry = context.store.has_just_done(Deed::Deleting, &context.who, &wanted);
    match result {
        Ok(saved) => {
            context.store.remember(Deed::Deleting, &context.who, &wanted);
            Ok(saved)
        }
        Err(error) if is_retry && error.code() == Code::UnknownQuestion => {
            let saved = Saved::about(&wanted, format!("{wanted} is already deleted."));
            Ok(Saved { file: context.file_name(), ..saved.again() })
        }
        Err(error) => Err(error),
    }
}
