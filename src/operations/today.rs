//! What needs a forecaster's attention now, and what their record offers a new question.

use std::collections::BTreeMap;

use jiff::SignedDuration;

use super::{
    Context,
    forecasting::words_used,
    views::{QuestionRow, TriggerView},
};
use crate::{
    Result,
    ledger::{
        Question, Status,
        review::{Finding, Review, Scope},
    },
    probability::number::whole_percent,
    text::{counted, listed},
};

/// A forecast that has stood this long is worth another look.
const STALE: SignedDuration = SignedDuration::from_hours(21 * 24);
const MOST: usize = 12;

pub struct Today {
    pub questions: usize,
    pub due: Vec<QuestionRow>,
    /// How many more are due than are listed.
    pub more_due: usize,
    pub next: Option<QuestionRow>,
    pub triggers: Vec<(QuestionRow, TriggerView)>,
    /// Each with the age of the caller's forecast, in days.
    pub stale: Vec<(QuestionRow, i64)>,
    pub unanswered: Vec<QuestionRow>,
    pub practice: Option<Finding>,
}

/// A tag or word, and what the caller's record says of it.
pub struct Memory {
    pub name: String,
    pub says: String,
}

pub fn today(context: &Context) -> Result<Today> {
    let (ledger, now) = (context.read()?, context.store.clock.now());
    let (today, zone, row) = (context.today(&ledger), &ledger.rules().timezone, |question| {
        QuestionRow::of(context, &ledger, question)
    });
    let open = ledger.by_urgency().take_while(|question| question.status == Status::Open);
    let (due, later): (Vec<_>, Vec<_>) =
        open.partition(|question| question.resolve_by.is_some_and(|day| day <= today));
    let age = |question: &Question| {
        question.latest_by(&context.who).map(|own| now.duration_since(own.time))
    };
    let waiting = later.iter().flat_map(|&question| {
        let own = TriggerView::all(question, zone)
            .into_iter()
            .filter(|trigger| trigger.statement.who == context.who && !trigger.fired);
        own.map(move |trigger| (row(question), trigger))
    });
    let findings = Review::of(&ledger, &context.who, &Scope::default()).findings;
    Ok(Today {
        questions: ledger.questions().len(),
        more_due: due.len().saturating_sub(MOST),
        due: due.into_iter().take(MOST).map(row).collect(),
        next: later.first().copied().map(row),
        triggers: waiting.take(MOST).collect(),
        stale: later
            .iter()
            .filter_map(|&q| {
                age(q).filter(|&age| age >= STALE).map(|age| (row(q), age.as_hours() / 24))
            })
            .take(MOST)
            .collect(),
        unanswered: later
            .iter()
            .copied()
            .filter(|question| age(question).is_none())
            .take(MOST)
            .map(row)
            .collect(),
        // A different one each day, so that it is read.
        practice: findings.get(today.day_of_year() as usize % findings.len().max(1)).cloned(),
    })
}

/// How often the caller's own questions with each tag came true.
pub fn tag_rates(context: &Context) -> Result<Vec<Memory>> {
    let mut counts = BTreeMap::<String, (usize, usize)>::new();
    for question in context
        .read()?
        .questions()
        .iter()
        .filter(|question| question.latest_by(&context.who).is_some())
    {
        for (tag, happened) in
            question.tags.iter().filter_map(|tag| Some((tag, question.happened()?)))
        {
            let (yes, all) = counts.entry(tag.to_lowercase()).or_default();
            (*yes, *all) = (*yes + usize::from(happened), *all + 1);
        }
    }
    let memory = |(name, (yes, all)): (String, (usize, usize))| Memory {
        says: format!(
            "{yes} of your {} on {name} came true: {}.",
            counted(all, "question"),
            whole_percent(yes as f64 / all as f64)
        ),
        name,
    };
    Ok(counts.into_iter().map(memory).collect())
}

/// What the caller has meant by each vague word.
pub fn word_meanings(context: &Context) -> Result<Vec<Memory>> {
    let memory = |word: crate::ledger::review::Word| Memory {
        says: format!(
            "You have used “{}” for {}.",
            word.word,
            listed(word.probabilities.iter().rev().take(6).map(ToString::to_string))
        ),
        name: word.word,
    };
    Ok(words_used(&*context.read()?, &context.who).into_iter().take(50).map(memory).collect())
}
