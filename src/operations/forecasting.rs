//! Adding to a question's history: forecasts, updates and triggers.

use clap::Args;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Context, InField, Saved, Typed,
    calculators::{brief_odds, likelihood_ratios},
    missing, required,
    responses::ForecastView,
    retry::Recent,
    slips,
};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{
        Editor, Estimate, Forecast, Kind, Ledger, NewForecast, Question, Trigger, markup,
        review::Word,
    },
    probability::{Probability, number},
    text::{listed, one_line, quoted},
    time,
};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddForecast {
    /// The question's id
    pub id: String,
    /// 61%, 0.61, "1 in 200" or 3:1; "Rust 60% | Go 40%" for a choice; "10 to 25 (best 14)" for a number; "1 Feb to 15 Mar (best 20 Feb)" for a date
    #[arg(value_name = "P")]
    #[schemars(required)]
    pub probability: Option<Typed>,
    /// Your reason
    #[arg(long, value_name = "TEXT")]
    #[schemars(required)]
    pub why: Option<String>,
    /// The vague word that the number replaces, such as likely
    #[arg(long)]
    pub word: Option<String>,
    /// When the evidence was collected
    #[arg(long, value_name = "TIME")]
    pub data_at: Option<String>,
    /// Your own base rate, which your review prefers to the question's
    #[arg(long, value_name = "P")]
    pub base_rate: Option<Typed>,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct UpdateForecast {
    /// The question's id
    pub id: String,
    /// For each piece of evidence, how many times likelier it is if the answer is yes: 3, 0.5 or 1/3
    #[arg(long = "lr", value_name = "X", required = true, num_args = 1..)]
    pub likelihood_ratios: Vec<Typed>,
    /// What the evidence is
    #[arg(long, value_name = "TEXT")]
    pub why: String,
    /// When the evidence was collected
    #[arg(long, value_name = "TIME")]
    pub data_at: Option<String>,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddTrigger {
    /// The question's id
    pub id: String,
    /// The forecast that you will move to
    #[arg(value_name = "P")]
    pub probability: Typed,
    /// What would have to happen
    pub text: String,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FireTrigger {
    /// The question's id
    pub id: String,
    /// Which of your triggers, from 1; not needed when only one is waiting
    #[arg(value_name = "N")]
    pub number: Option<u32>,
}

pub fn add_forecast(context: &Context, request: AddForecast) -> Result<Saved> {
    context.change(request.id.clone(), move |context, editor, id| {
        forecast(context, editor, id, request.clone())
    })
}

pub fn update_forecast(context: &Context, request: UpdateForecast) -> Result<Saved> {
    let ratios = likelihood_ratios(&request.likelihood_ratios)?;
    if ratios.is_empty() {
        let hint = "Say how many times likelier the evidence is if the answer is yes.";
        return Err(missing("likelihood_ratios", Control::Lr, hint));
    }
    let evidence = markup::required(&request.why, "why")?;
    let factors: String =
        ratios.iter().map(|ratio| format!(" × {}", number::brief(ratio.get()))).collect();
    context.change(request.id.clone(), move |context, editor, id| {
        let data_at = data_time(editor, request.data_at.as_deref())?;
        let prior = own_latest(editor.open_question(id)?, &context.who)?;
        if let Some(line) = Recent::new(context, editor, editor.question(id)?).forecast()
            && is_update_by(line, &evidence, &factors)
            && line.data_at == data_at
        {
            return Ok(written(editor, id, line)?.again());
        }

        let posterior = ratios.iter().fold(prior, |belief, &ratio| belief.updated(ratio));
        let why = format!(
            "{evidence} (from {prior}: odds {}{factors} = {})",
            brief_odds(prior),
            brief_odds(posterior)
        );
        let mut new = NewForecast::new(Estimate::Probability(posterior), why);
        new.data_at = data_at;
        let line = editor.forecast(id, &context.who, new)?;
        written_with_reason(editor, id, &line)
    })
}

/// Whether the line's reason shows the working of this same update, from whatever prior.
fn is_update_by(line: &Forecast, evidence: &str, factors: &str) -> bool {
    let Some(working) = line.why.strip_prefix(&format!("{evidence} (from ")) else { return false };
    let Some(first_factor) = working.find(" × ") else { return false };
    working[first_factor..].starts_with(&format!("{factors} = "))
}

pub fn add_trigger(context: &Context, request: AddTrigger) -> Result<Saved> {
    context.change(request.id.clone(), move |context, editor, id| {
        let kind = &editor.question(id)?.kind;
        let estimate =
            request.probability.estimate(kind, editor.today()).in_field("probability")?;
        let echo = request.probability.echo(&estimate, kind);
        let mut saved = trigger(context, editor, id, estimate, &request.text)?;
        saved.details.extend(echo);
        Ok(saved)
    })
}

pub(super) fn trigger(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    estimate: Estimate,
    text: &str,
) -> Result<Saved> {
    let question = editor.question(id)?;
    let is_same = |old: &&Trigger| {
        old.text == one_line(text) && rounds_to(editor, question, &estimate, &old.estimate)
    };
    let earlier = Recent::new(context, editor, question).trigger.filter(is_same).cloned();
    let repeated = earlier.is_some();
    let trigger = match earlier {
        Some(trigger) => trigger,
        None => editor.trigger(id, &context.who, estimate, text)?,
    };

    let question = editor.question(id)?;
    let number = context.own_triggers(question).count();
    let to = trigger.estimate.written(question.kind.options());
    let summary = format!("Trigger {number} on {id}: if {}, move to {to}.", trigger.text);
    Ok(Saved { repeated, ..Saved::about(id, summary) }.headed("Your trigger is saved."))
}

pub fn fire_trigger(context: &Context, request: FireTrigger) -> Result<Saved> {
    let number = request.number.map(|number| number as usize);
    context.change(request.id.clone(), move |context, editor, id| {
        let question = editor.question(id)?;
        if let Some(line) = Recent::new(context, editor, question).forecast()
            && is_firing_of(line, number, context, question)
        {
            return Ok(written(editor, id, line)?.again());
        }
        note_sight(context, editor, id)?;
        let line = editor.fire(id, &context.who, number)?;
        written_with_reason(editor, id, &line)
    })
}

/// Whether `line` fired the caller's trigger of that number, or with no number their last to wait.
fn is_firing_of(
    line: &Forecast,
    number: Option<usize>,
    context: &Context,
    question: &Question,
) -> bool {
    let mut triggers = context.own_triggers(question);
    let Some(number) = number else {
        return line.triggered && !triggers.any(|trigger| question.is_waiting(trigger));
    };
    let trigger = number.checked_sub(1).and_then(|place| triggers.nth(place));
    trigger.is_some_and(|trigger| question.firing(trigger) == Some(line))
}

/// The words that `who` has put numbers to.
pub fn words_used(ledger: &Ledger, who: &str) -> Vec<Word> {
    Word::all(
        ledger.questions().iter().flat_map(Question::forecasts).filter(|line| &*line.who == who),
    )
}

pub(super) fn forecast(
    context: &Context,
    editor: &mut Editor<'_>,
    id: &str,
    request: AddForecast,
) -> Result<Saved> {
    let question = editor.open_question(id)?;
    if let Some(word) = word_in_place_of_number(&request, &question.kind) {
        return Err(word_without_number(&word, editor.ledger(), &context.who));
    }
    let typed =
        required(request.probability, "probability", "a probability", "Give one such as 61%.")?;
    let estimate = typed.estimate(&question.kind, editor.today()).in_field("probability")?;
    let echo = typed.echo(&estimate, &question.kind);
    let hint = "Give your reason in a few words, so that you can learn from it later.";
    let why = required(request.why, "why", Control::Why, hint)?;

    let mut new = NewForecast::new(estimate, why);
    new.word = request.word;
    new.base_rate =
        request.base_rate.as_ref().map(Typed::probability).transpose().in_field("base_rate")?;
    new.data_at = data_time(editor, request.data_at.as_deref())?;

    if let Some(old) = Recent::new(context, editor, question).forecast()
        && old.why == one_line(&new.why)
        && old.word == new.word.as_deref().map(one_line)
        && old.base_rate == new.base_rate
        && old.data_at == new.data_at
        && rounds_to(editor, question, &new.estimate, &old.estimate)
    {
        return Ok(written(editor, id, old)?.again());
    }
    let slip = slips::in_range(question, &context.who, &new.estimate);
    note_sight(context, editor, id)?;
    let line = editor.forecast(id, &context.who, new)?;
    let mut saved = written(editor, id, &line)?;
    saved.warnings.extend(slip);
    saved.details.extend(echo);
    Ok(saved)
}

/// Notes an earlier reveal now. It left no note if there was nothing to see at the time.
fn note_sight(context: &Context, editor: &mut Editor<'_>, id: &str) -> Result<()> {
    if context.store.is_revealed(&context.who, id) {
        editor.reveal(id, &context.who)?;
    }
    Ok(())
}

fn word_in_place_of_number(request: &AddForecast, kind: &Kind) -> Option<String> {
    let Some(typed) = &request.probability else { return request.word.clone() };
    let text = typed.to_string();
    let is_word = text.contains(char::is_alphabetic) && !text.contains(char::is_numeric);
    (is_word && *kind == Kind::YesNo).then_some(text)
}

/// Whether `new`, once the rules have rounded it, is what `old` says.
fn rounds_to(editor: &Editor<'_>, question: &Question, new: &Estimate, old: &Estimate) -> bool {
    let admitted = editor.ledger().rules().admit(new.clone(), question.kind.options());
    admitted.is_ok_and(|(rounded, _)| rounded == *old)
}

/// The response for a line that is now in the ledger.
fn written(editor: &Editor<'_>, id: &str, line: &Forecast) -> Result<Saved> {
    let question = editor.question(id)?;
    let in_ledger = question.all_lines().rfind(|own| own.is_twin_of(line)).unwrap_or(line);
    let zone = &editor.ledger().rules().timezone;
    let view = ForecastView::new(line, question.number_of(in_ledger), question, zone);
    let mut saved = Saved::about(id, format!("{} says {} on {id}.", line.who, view.statement.says));
    saved.headline = Some(format!("You now say {}.", view.statement.spoken.text));
    saved.forecast = Some(view);

    let own_rate =
        question.forecasts().filter(|own| own.who == line.who).find_map(|own| own.base_rate);
    if let Some(forecast) = line.estimate.probability()
        && let Some(base) = line.base_rate.or(own_rate).or(question.base_rate)
    {
        let distance = forecast.get() - base.get();
        saved.distance_from_base_rate = Some(distance);
        saved.details.push(distance_in_words(distance, base));
    }
    Ok(saved)
}

/// As [`written`], for a line whose reason the caller did not type.
fn written_with_reason(editor: &Editor<'_>, id: &str, line: &Forecast) -> Result<Saved> {
    let mut saved = written(editor, id, line)?;
    saved.details.insert(0, format!("Reason: {}", line.why));
    Ok(saved)
}

fn distance_in_words(distance: f64, base: Probability) -> String {
    let points = number::to_figures(distance * 100.0, 3);
    if points == 0.0 {
        return format!("That is the base rate, {}.", base.brief());
    }
    let side = if points > 0.0 { "above" } else { "below" };
    let unit = if points.abs() == 1.0 { "point" } else { "points" };
    format!("That is {} {unit} {side} the base rate of {}.", points.abs(), base.brief())
}

fn word_without_number(word: &str, ledger: &Ledger, who: &str) -> Error {
    let used =
        words_used(ledger, who).into_iter().find(|used| used.word == word.trim().to_lowercase());
    let mut hint = Remedy::new(
        "Give the number, such as 70%, and keep the word with {}.",
        [Change::Use(Control::Word)],
    );
    if let Some(used) = used {
        let numbers = listed(used.probabilities.iter().rev().map(Probability::to_string));
        hint = Remedy::from(format!("You have used it for {numbers}.")).and(hint);
    }
    Error::new(
        Code::WordWithoutNumber,
        format!("{} is a word, not a probability", quoted(word)),
        hint,
    )
    .in_field("probability")
}

fn own_latest(question: &Question, who: &str) -> Result<Probability> {
    if question.kind != Kind::YesNo {
        let message = "only a yes/no forecast can be updated by a likelihood ratio";
        return Err(Error::new(Code::BadEstimate, message, "Give a new forecast instead."));
    }
    question.latest_by(who).and_then(|line| line.estimate.probability()).ok_or_else(|| {
        let message = "you have no forecast on this question to update";
        Error::new(Code::NoForecast, message, "Make a first forecast, starting from the base rate.")
    })
}

fn data_time(editor: &Editor<'_>, text: Option<&str>) -> Result<Option<Timestamp>> {
    let Some(text) = text else { return Ok(None) };
    let zone = &editor.ledger().rules().timezone;
    let moment = time::typed_moment(text, editor.now(), zone).in_field("data_at")?;
    Ok(Some(moment.or_day_start(zone)))
}
