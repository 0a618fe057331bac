//! What needs a forecaster's attention now, and what their record offers a new question.

use jiff::{SignedDuration, tz::TimeZone};

use super::{
    Context,
    forecasting::words_used,
    responses::{QuestionRow, TriggerView},
};
use crate::{
    Result,
    ledger::{
        Forecast, Question, Status,
        review::{Finding, Review, Scope},
    },
    text::listed,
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

/// A word, and what the caller's record says of it.
pub struct Memory {
    pub name: String,
    pub says: String,
}

/// The age of a forecast in days, if it is old enough to be worth another look.
pub(super) fn days_stale(line: &Forecast, context: &Context) -> Option<i64> {
    let age = context.store.clock.now().duration_since(line.time);
    (age >= STALE).then(|| age.as_hours() / 24)
}

pub fn today(context: &Context) -> Result<Today> {
    let ledger = context.read()?;
    let date = context.today(&ledger);
    let row = |question| QuestionRow::new(context, &ledger, question);
    let open = ledger.by_urgency().take_while(|question| question.status == Status::Open);
    let (due, later): (Vec<_>, Vec<_>) =
        open.partition(|question| question.resolve_by.is_some_and(|day| day <= date));

    let mut triggers = Vec::new();
    let mut stale = Vec::new();
    let mut unanswered = Vec::new();
    for &question in due.iter().chain(&later) {
        if triggers.len() < MOST {
            let waiting = waiting_triggers(question, &context.who, &ledger.rules().timezone);
            triggers.extend(waiting.into_iter().map(|trigger| (question, trigger)));
        }
    }
    for &question in &later {
        match question.latest_by(&context.who) {
            Some(own) => stale.extend(days_stale(own, context).map(|days| (question, days))),
            None => unanswered.push(question),
        }
    }

    // A different finding each day, so that it is read.
    let findings = Review::of(&ledger, &context.who, &Scope::default()).findings;
    let practice = findings.get(date.day_of_year() as usize % findings.len().max(1)).cloned();
    Ok(Today {
        questions: ledger.questions().len(),
        more_due: due.len().saturating_sub(MOST),
        due: due.into_iter().take(MOST).map(row).collect(),
        next: later.first().copied().map(row),
        triggers: triggers
            .into_iter()
            .take(MOST)
            .map(|(question, trigger)| (row(question), trigger))
            .collect(),
        stale: stale.into_iter().take(MOST).map(|(question, days)| (row(question), days)).collect(),
        unanswered: unanswered.into_iter().take(MOST).map(row).collect(),
        practice,
    })
}

fn waiting_triggers(question: &Question, who: &str, zone: &TimeZone) -> Vec<TriggerView> {
    let mut triggers = TriggerView::all(question, zone);
    triggers.retain(|trigger| trigger.statement.who == who && trigger.is_waiting());
    triggers
}

/// What the caller has meant by each vague word.
pub fn word_meanings(context: &Context) -> Result<Vec<Memory>> {
    let ledger = context.read()?;
    let mut memories = Vec::new();
    for word in words_used(&ledger, &context.who).into_iter().take(50) {
        let latest = listed(word.probabilities.iter().rev().take(6).map(ToString::to_string));
        memories.push(Memory {
            says: format!("You have used “{}” for {latest}.", word.word),
            name: word.word,
        });
    }
    Ok(memories)
}
