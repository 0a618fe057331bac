//! Reading the dated lines of every list into their questions.

use std::{borrow::Cow, ops::Range};

use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    entries::{self, EntryReader, Fault},
    lines::{Line, Text},
    outline::{Item, Outline},
    owners::{Directory, Owner},
    problems::Problems,
};
use crate::{
    Code, Diagnostic, Result,
    ledger::{Entry, Question, Rules, Standing, Trigger, markup, rules::after_deadline},
    text::quoted,
    time::Moment,
};

/// A long list is read in batches of this many lines, on as many threads as there are.
const BATCH: usize = 2048;

pub struct Lists<'r, 'a> {
    pub outline: &'r Outline<'a>,
    pub owners: &'r [Owner],
    pub directory: &'r Directory,
    pub rules: &'r Rules,
}

/// Neighbouring lines of one question, kept together so that they can be handed over whole.
#[derive(Default)]
struct Run {
    question: usize,
    entries: Vec<Entry>,
    triggers: Vec<Trigger>,
    places: Vec<ItemPlace>,
}

impl<'r, 'a: 'r> Lists<'r, 'a> {
    /// Returns, for each question, the lines that were counted.
    pub fn read_into(
        &self,
        questions: &mut [Question],
        problems: &mut Problems<'_, 'a>,
    ) -> Vec<Vec<ItemPlace>> {
        let batches = self.outline.lists.iter().enumerate().flat_map(|(index, list)| {
            (0..list.items.len())
                .step_by(BATCH)
                .map(move |start| (index, start..list.items.len().min(start + BATCH)))
        });
        let lines = problems.lines;
        let read = |reader: &mut EntryReader<'r>, (list, items)| {
            let mut problems = Problems { lines, found: Vec::new() };
            (self.read_batch(list, items, questions, reader, &mut problems), problems.found)
        };
        let batches = batches.collect::<Vec<_>>().into_par_iter().with_min_len(8);
        let batches: Vec<_> =
            batches.map_init(|| EntryReader::new(&self.rules.timezone), read).collect();
        let mut counted = vec![Vec::new(); questions.len()];
        for (runs, found) in batches {
            problems.found.extend(found);
            for run in runs {
                hand_over(run.entries, &mut questions[run.question].entries);
                hand_over(run.triggers, &mut questions[run.question].triggers);
                hand_over(run.places, &mut counted[run.question]);
            }
        }
        for (question, counted) in questions.iter_mut().zip(&counted) {
            self.settle(question, counted, problems);
        }
        counted
    }

    fn read_batch(
        &self,
        list: usize,
        items: Range<usize>,
        questions: &[Question],
        reader: &mut EntryReader<'r>,
        problems: &mut Problems<'_, 'a>,
    ) -> Vec<Run> {
        let owner = self.owners[list];
        let holds_triggers = self.outline.lists[list].holds_triggers;
        let expected = if owner == Owner::Shared { 0 } else { items.len() };
        let mut runs = Vec::<Run>::with_capacity(1);
        let mut deadline = None;
        for (index, item) in items.clone().zip(&self.outline.lists[list].items[items]) {
            let reason = whole_reason(item, problems.lines);
            let read = self.place(item, &reason, owner).and_then(|(place, reason)| {
                match reader.read(&item.parts, reason, &questions[place].kind)? {
                    Entry::Retraction { .. } if holds_triggers => {
                        Err((Box::new(entries::unreadable()), ""))
                    }
                    entry => Ok((place, reason, entry)),
                }
            });
            let (place, reason, entry) = match read {
                Ok(read) => read,
                Err((diagnostic, part)) => {
                    problems.add(*diagnostic, item.line, part);
                    continue;
                }
            };
            let question = &questions[place];
            let time = entry.time();
            if owner.question().is_some_and(|above| above != place)
                && item.parts.question.is_empty()
            {
                let message = format!(
                    "this line counts for {}, as that id opens its reason",
                    quoted(&question.id)
                );
                problems.add(
                    Diagnostic::warning(
                        Code::Relabelled,
                        message,
                        "Move it there, or reword the reason.",
                    ),
                    item.line,
                    item.parts.reason,
                );
            }
            let mut run = runs.pop_if(|run| run.question == place).unwrap_or_else(|| {
                deadline = question
                    .resolve_by
                    .map(|day| Moment::from(day).or_day_end(&self.rules.timezone));
                let expected = if runs.is_empty() { expected } else { 0 };
                Run {
                    question: place,
                    entries: Vec::with_capacity(expected),
                    places: Vec::with_capacity(expected),
                    ..Run::default()
                }
            });
            match entry {
                Entry::Forecast(line) if holds_triggers => {
                    let text = markup::unescape(reason).into_owned();
                    run.triggers.push(Trigger {
                        time,
                        who: line.who,
                        estimate: line.estimate,
                        text,
                    });
                }
                entry => {
                    if let Some(warning) = lateness(time, question, deadline) {
                        problems.add(warning, item.line, item.parts.time);
                    }
                    self.report_doubts(&entry, reason, item, problems);
                    run.entries.push(entry);
                }
            }
            run.places.push(ItemPlace { list, item: index, time });
            runs.push(run);
        }
        runs
    }

    /// The question of a dated line, and its reason without the label.
    fn place<'t>(
        &self,
        item: &Item<'t>,
        reason: &'t str,
        owner: Owner,
    ) -> Result<(usize, &'t str), Fault<'t>> {
        if let Some(fault) = entries::shortfall(&item.parts) {
            return Err(fault);
        }
        let (owner, labelled) = match item.parts.question {
            "" => (owner, self.directory.labelled(reason)),
            cell => (self.directory.headed(cell).map_or(Owner::Shared, Owner::Named), None),
        };
        match (owner, labelled) {
            (Owner::Named(place), Some((labelled, _))) if labelled != place => Ok((place, reason)),
            (_, Some(labelled)) => Ok(labelled),
            (Owner::Named(place) | Owner::Above(place), None) => Ok((place, reason)),
            (_, None) => Err((Box::new(owner.refusal(self.outline).into_diagnostic()), reason)),
        }
    }

    fn report_doubts(
        &self,
        entry: &Entry,
        reason: &str,
        item: &Item<'_>,
        problems: &mut Problems<'_, '_>,
    ) {
        if let Entry::Forecast(forecast) = entry
            && forecast.standing == Standing::Counted
        {
            self.rules.doubts(forecast, |warning, part| {
                problems.add(warning, item.line, part.unwrap_or(item.parts.claim))
            });
            if let Some((warning, part)) = entries::unread_annotation(forecast, reason) {
                problems.add(*warning, item.line, part);
            }
        }
    }

    fn settle(
        &self,
        question: &mut Question,
        counted: &[ItemPlace],
        problems: &mut Problems<'_, '_>,
    ) {
        let idle = question.settle();
        if idle.is_empty() {
            return;
        }
        let mut places: Vec<_> =
            counted.iter().filter(|place| !self.outline.lists[place.list].holds_triggers).collect();
        places.sort_by_key(|place| place.time);
        for place in idle
            .into_iter()
            .map(|entry| places[entry])
            .filter(|place| question.is_timely(place.time))
        {
            let warning = Diagnostic::warning(
                Code::NoForecast,
                "this retraction has no earlier line to cancel",
                "Check its name and time, or delete it.",
            );
            problems.add(warning, self.outline.lists[place.list].items[place.item].line, "");
        }
    }
}

fn lateness(
    time: Timestamp,
    question: &Question,
    deadline: Option<Timestamp>,
) -> Option<Diagnostic> {
    if question.is_timely(time) {
        return question.resolve_by.filter(|_| Some(time) > deadline).map(after_deadline);
    }
    let hint = "Correct the time, or `resolved` if the answer came later.";
    Some(Diagnostic::warning(
        Code::AfterResolution,
        "this line is later than `resolved`, and is not scored",
        hint,
    ))
}

fn hand_over<T>(from: Vec<T>, to: &mut Vec<T>) {
    if to.is_empty() { *to = from } else { to.extend(from) }
}

fn whole_reason<'a>(item: &Item<'a>, lines: &[Line<'a>]) -> Cow<'a, str> {
    let mut reason = Cow::from(item.parts.reason);
    for line in &lines[item.line + 1..=item.last_wrapped] {
        let joint = if reason.is_empty() { "" } else { " " };
        reason.to_mut().extend([joint, Text::of(line.text).body]);
    }
    reason
}

#[derive(Clone, Copy)]
pub struct ItemPlace {
    pub list: usize,
    pub item: usize,
    pub time: jiff::Timestamp,
}
