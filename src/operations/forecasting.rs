//! Adding to a question's history: forecasts, updates, triggers and retractions.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{
    Context, InField, Typed,
    calculators::likelihood_ratios,
    questions::Withdraw,
    required,
    retry::Recent,
    views::{ForecastView, Saved},
};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{
        Editor, Estimate, Forecast, Kind, Ledger, NewForecast, Question, Trigger, markup,
        review::Word,
    },
    probability::{Probability, number},
    text::{counted, listed, one_line, quoted},
    time,
};

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AddForecast {
    /// The question's id
    pub id: String,
    /// 61%, 0.61, "1 in 200" or 3:1; "Rust 60% | Go 40%" for a choice; "10 to 25 (best 14)" for a number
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

#[derive(Args, Clone, Debug)]
pub struct Rename {
    /// The name as it stands in the file
    pub old: String,
    /// The name to put in its place
    pub new: String,
}

pub fn add_forecast(context: &Context, request: AddForecast) -> Result<Saved> {
    context.change(&request.id.clone(), |editor, id| forecast(context, editor, id, request))
}

pub fn update_forecast(context: &Context, request: UpdateForecast) -> Result<Saved> {
    let ratios = likelihood_ratios(&request.likelihood_ratios)?;
    required(
        ratios.first(),
        "likelihood_ratios",
        Control::Lr,
        "Say how many times likelier the evidence is if the answer is yes.",
    )?;
    let evidence = markup::required(&request.why, "why")?;
    context.change(&request.id, |editor, id| {
        let prior = own_latest(editor.open_question(id)?, &context.who)?;
        let posterior = ratios.iter().fold(prior, |belief, &ratio| belief.updated(ratio));
        let odds = |p: Probability| number::brief(p.get() / p.complement().get());
        let factors: String =
            ratios.iter().map(|ratio| format!(" × {}", number::brief(ratio.get()))).collect();
        let working = |line: &Forecast| {
            line.why
                .strip_prefix(&format!("{evidence} (from "))?
                .split_once(" × ")
                .map(|(_, rest)| format!(" × {rest}"))
        };
        let is_same = |line: &&Forecast| {
            working(line).is_some_and(|working| working.starts_with(&format!("{factors} = ")))
        };
        if let Some(line) =
            Recent::of(context, editor, editor.question(id)?).forecast().filter(is_same)
        {
            return written(editor, id, line).map(Saved::again);
        }
        let why = format!(
            "{evidence} (from {prior}: odds {}{factors} = {})",
            odds(prior),
            odds(posterior)
        );
        let new = NewForecast {
            data_at: data_time(editor, request.data_at.as_deref())?,
            ..NewForecast::new(Estimate::Probability(posterior), why)
        };
        let line = editor.forecast(id, &context.who, new)?;
        let mut saved = written(editor, id, &line)?;
        saved.details.insert(0, format!("Reason: {}", line.why));
        Ok(saved)
    })
}

pub fn add_trigger(context: &Context, request: AddTrigger) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        let estimate =
            request.probability.estimate(&editor.question(id)?.kind).in_field("probability")?;
        let question = editor.question(id)?;
        let is_same = |old: &&Trigger| {
            old.text == one_line(&request.text) && says(editor, question, &estimate, &old.estimate)
        };
        let repeat = Recent::of(context, editor, question).trigger.filter(is_same).cloned();
        let repeated = repeat.is_some();
        let trigger =
            repeat.map_or_else(|| editor.trigger(id, &context.who, estimate, &request.text), Ok)?;
        let question = editor.question(id)?;
        let number = question.triggers.iter().filter(|other| other.who == trigger.who).count();
        let to = trigger.estimate.written(question.kind.options());
        Ok(Saved {
            repeated,
            ..Saved::about(
                id,
                format!("Trigger {number} on {id}: if {}, move to {to}.", trigger.text),
            )
        })
    })
}

pub fn fire_trigger(context: &Context, request: FireTrigger) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        let question = editor.question(id)?;
        let mut firings = question
            .triggers
            .iter()
            .filter(|own| *own.who == context.who)
            .map(|own| question.firing(own));
        let is_same = |line: &&Forecast| match request.number {
            Some(number) => firings.nth((number as usize).wrapping_sub(1)) == Some(Some(line)),
            None => line.triggered && firings.all(|firing| firing.is_some()),
        };
        if let Some(line) = Recent::of(context, editor, question).forecast().filter(is_same) {
            return written(editor, id, line).map(Saved::again);
        }
        let line = editor.fire(id, &context.who, request.number.map(|number| number as usize))?;
        let mut saved = written(editor, id, &line)?;
        saved.details.insert(0, format!("Reason: {}", line.why));
        Ok(saved)
    })
}

pub fn retract_forecast(context: &Context, request: Withdraw) -> Result<Saved> {
    context.change(&request.id, |editor, id| {
        if Recent::of(context, editor, editor.question(id)?).is_retraction() {
            return Ok(Saved::about(
                id,
                format!("Your last line on {id} is already a retraction."),
            )
            .again());
        }
        let line = editor.retract(id, &context.who, request.why.as_deref().unwrap_or_default())?;
        let view = ForecastView::of(&line, editor.question(id)?, &editor.ledger().rules().timezone);
        let summary =
            format!("Retracted your {} of {} on {id}.", view.statement.says, view.statement.when);
        Ok(Saved { forecast: Some(view), ..Saved::about(id, summary) })
    })
}

pub fn rename_forecaster(context: &Context, request: Rename) -> Result<Saved> {
    context.write(|editor| {
        let lines = counted(editor.rename(request.old.trim(), &request.new)?, "line");
        Ok(Saved {
            summary: format!("Moved {lines} from {} to {}.", request.old, request.new),
            ..Saved::default()
        })
    })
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
    let kind = &editor.open_question(id)?.kind;
    let typed = request.probability.as_ref().map(Typed::to_string);
    let is_word = |text: &&String| {
        *kind == Kind::YesNo
            && text.contains(char::is_alphabetic)
            && !text.contains(char::is_numeric)
    };
    if let Some(word) =
        typed.as_ref().filter(is_word).or(request.word.as_ref().filter(|_| typed.is_none()))
    {
        return Err(word_without_number(word, editor.ledger(), &context.who));
    }
    let typed =
        required(request.probability, "probability", "a probability", "Give one such as 61%.")?;
    let estimate = typed.estimate(kind).in_field("probability")?;
    let why = required(
        request.why,
        "why",
        Control::Why,
        "Give your reason in a few words, so that you can learn from it later.",
    )?;
    let base_rate =
        request.base_rate.map(|rate| rate.probability()).transpose().in_field("base_rate")?;
    let data_at = data_time(editor, request.data_at.as_deref())?;
    let question = editor.question(id)?;
    let is_same = |old: &&Forecast| {
        let same_words =
            old.why == one_line(&why) && old.word == request.word.as_deref().map(one_line);
        same_words
            && (old.base_rate, old.data_at) == (base_rate, data_at)
            && says(editor, question, &estimate, &old.estimate)
    };
    if let Some(line) = Recent::of(context, editor, question).forecast().filter(is_same) {
        return written(editor, id, line).map(Saved::again);
    }
    let line = editor.forecast(
        id,
        &context.who,
        NewForecast { word: request.word, data_at, base_rate, ..NewForecast::new(estimate, why) },
    )?;
    written(editor, id, &line)
}

/// Whether `new`, once the rules have rounded it, is what `old` says.
fn says(editor: &Editor<'_>, question: &Question, new: &Estimate, old: &Estimate) -> bool {
    editor
        .ledger()
        .rules()
        .admit(new.clone(), question.kind.options())
        .is_ok_and(|(rounded, _)| rounded == *old)
}

fn written(editor: &Editor<'_>, id: &str, line: &Forecast) -> Result<Saved> {
    let question = editor.question(id)?;
    let view = ForecastView::of(line, question, &editor.ledger().rules().timezone);
    let own_rate =
        question.forecasts().filter(|own| own.who == line.who).find_map(|own| own.base_rate);
    let against =
        line.estimate.probability().zip(line.base_rate.or(own_rate).or(question.base_rate));
    let detail = against.map(|(forecast, base)| {
        match number::to_figures((forecast.get() - base.get()) * 100.0, 3) {
            0.0 => format!("That is the base rate, {}.", base.brief()),
            points => format!(
                "That is {} points {} the base rate of {}.",
                points.abs(),
                if points > 0.0 { "above" } else { "below" },
                base.brief()
            ),
        }
    });
    Ok(Saved {
        distance_from_base_rate: against.map(|(forecast, base)| forecast.get() - base.get()),
        details: detail.into_iter().collect(),
        forecast: Some(view.clone()),
        ..Saved::about(id, format!("{} says {} on {id}.", line.who, view.statement.says))
    })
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
        let message = format!("{who} has no forecast on {} to update", quoted(&question.id));
        Error::new(Code::NoForecast, message, "Make a first forecast, starting from the base rate.")
    })
}

fn data_time(editor: &Editor<'_>, text: Option<&str>) -> Result<Option<jiff::Timestamp>> {
    let zone = &editor.ledger().rules().timezone;
    text.map(|text| Ok(time::typed_moment(text, editor.now(), zone)?.or_day_start(zone)))
        .transpose()
        .in_field("data_at")
}
