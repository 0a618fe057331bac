//! Reading the dated lines of every list into their questions.

use std::{borrow::Cow, ops::Range};

use jiff::Timestamp;
use rayon::prelude::*;

use super::{
    doubts,
    entries::{self, EntryReader, Fault},
    lines::{Line, Text},
    outline::{Item, Outline},
    owners::{Directory, Owner},
    problems::Problems,
};
use crate::{
    Code, Diagnostic, Result,
    ledger::{
        Entry, Question, Rules, Standing, Trigger, event::Act, markup, rules::after_deadline,
    },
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

/// Where a dated line stands in the outline, and its time.
#[derive(Clone, Copy)]
pub struct ItemPlace {
    pub list: usize,
    pub item: usize,
    pub time: Timestamp,
}

/// Some neighbouring lines of one list.
struct Batch {
    list: usize,
    items: Range<usize>,
}

/// Neighbouring lines of one question, kept together so that they can be handed over whole.
struct Run {
    question: usize,
    /// The end of the question's `resolve_by` day, which is too slow to work out for each line.
    deadline: Option<Timestamp>,
    entries: Vec<Entry>,
    triggers: Vec<Trigger>,
    places: Vec<ItemPlace>,
}

/// A dated line that could be read.
struct ReadLine<'t> {
    /// The place of its question in the ledger.
    question: usize,
    /// Its reason as written, without the label that names the question.
    reason: &'t str,
    entry: Entry,
}

impl<'r, 'a: 'r> Lists<'r, 'a> {
    /// Returns, for each question, the lines that were counted.
    pub fn read_into(
        &self,
        questions: &mut [Question],
        problems: &mut Problems<'_, 'a>,
    ) -> Vec<Vec<ItemPlace>> {
        let lines = problems.lines;
        let new_reader = || EntryReader::new(self.rules);
        let read = |reader: &mut EntryReader<'r>, batch| {
            let mut problems = Problems { lines, found: Vec::new() };
            let runs = self.read_batch(batch, questions, reader, &mut problems);
            (runs, problems.found)
        };
        let batches = self.batches().into_par_iter().with_min_len(8);
        let results: Vec<_> = batches.map_init(new_reader, read).collect();

        let mut counted = vec![Vec::new(); questions.len()];
        for (runs, found) in results {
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

    fn batches(&self) -> Vec<Batch> {
        let mut batches = Vec::new();
        for (index, list) in self.outline.lists.iter().enumerate() {
            let length = list.items.len();
            for start in (0..length).step_by(BATCH) {
                batches.push(Batch { list: index, items: start..length.min(start + BATCH) });
            }
        }
        batches
    }

    fn read_batch(
        &self,
        Batch { list, items }: Batch,
        questions: &[Question],
        reader: &mut EntryReader<'r>,
        problems: &mut Problems<'_, 'a>,
    ) -> Vec<Run> {
        let owner = self.owners[list];
        let holds_triggers = self.outline.lists[list].holds_triggers;
        // A list that is one question's own will most likely be a single run.
        let mut room = if owner == Owner::Shared { 0 } else { items.len() };
        let mut runs = Vec::<Run>::with_capacity(1);
        for index in items {
            let item = &self.outline.lists[list].items[index];
            let reason = whole_reason(item, problems.lines);
            let line = match self.read_line(list, item, &reason, questions, reader) {
                Ok(line) => line,
                Err((diagnostic, part)) => {
                    problems.add(*diagnostic, item.line, part);
                    continue;
                }
            };
            let question = &questions[line.question];
            let is_moved = owner.question().is_some_and(|above| above != line.question);
            if is_moved && item.parts.question.is_empty() {
                problems.add(relabelled(question), item.line, item.parts.reason);
            }

            if runs.last().is_none_or(|run| run.question != line.question) {
                runs.push(self.new_run(line.question, question, std::mem::take(&mut room)));
            }
            let last = runs.len() - 1;
            let run = &mut runs[last];
            let time = line.entry.time();
            run.places.push(ItemPlace { list, item: index, time });
            match line.entry {
                Entry::Forecast(forecast) if holds_triggers => run.triggers.push(Trigger {
                    time,
                    who: forecast.who,
                    estimate: forecast.estimate,
                    text: markup::unescape(line.reason).into_owned(),
                }),
                entry => {
                    if let Some(warning) = lateness(time, question, run.deadline) {
                        problems.add(warning, item.line, item.parts.time);
                    }
                    self.report_lapses(&entry, question, line.reason, item, problems);
                    run.entries.push(entry);
                }
            }
        }
        runs
    }

    fn new_run(&self, place: usize, question: &Question, room: usize) -> Run {
        let zone = &self.rules.timezone;
        Run {
            question: place,
            deadline: question.resolve_by.map(|day| Moment::from(day).or_day_end(zone)),
            entries: Vec::with_capacity(room),
            triggers: Vec::new(),
            places: Vec::with_capacity(room),
        }
    }

    fn read_line<'t>(
        &self,
        list: usize,
        item: &Item<'r>,
        reason: &'t str,
        questions: &[Question],
        reader: &mut EntryReader<'r>,
    ) -> Result<ReadLine<'t>, Fault<'t>>
    where
        'r: 't,
    {
        let (question, reason) = self.find_question(item, reason, self.owners[list])?;
        let entry = reader.read(&item.parts, reason, &questions[question].kind)?;
        if self.outline.lists[list].holds_triggers && matches!(entry, Entry::Retraction(_)) {
            return Err((Box::new(entries::unreadable()), ""));
        }
        Ok(ReadLine { question, reason, entry })
    }

    /// Returns the question of a dated line, and its reason without the label.
    fn find_question<'t>(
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

    fn report_lapses(
        &self,
        entry: &Entry,
        question: &Question,
        reason: &str,
        item: &Item<'_>,
        problems: &mut Problems<'_, '_>,
    ) {
        let Entry::Forecast(forecast) = entry else { return };
        if forecast.standing != Standing::Counted {
            return;
        }
        let has_new_options = question.events.iter().any(|event| {
            matches!(&event.act, Act::Changed(term) if term == "options")
                && event.time >= forecast.time
        });
        self.rules.report_lapses(forecast, has_new_options, |warning, part| {
            problems.add(warning, item.line, part.unwrap_or(item.parts.claim));
        });
        if let Some((warning, part)) = entries::unread_annotation(forecast, reason) {
            problems.add(*warning, item.line, part);
        }
    }

    /// Puts a question's lines in order. Reports each doubt, and each retraction that cancels nothing.
    fn settle(
        &self,
        question: &mut Question,
        counted: &[ItemPlace],
        problems: &mut Problems<'_, '_>,
    ) {
        let idle_retractions = question.settle();
        let doubts = doubts::find(question, &self.rules.timezone);
        if idle_retractions.is_empty() && doubts.is_empty() {
            return;
        }
        let places = entry_places(self.outline, counted);
        let item = |entry: usize| &self.outline.lists[places[entry].list].items[places[entry].item];
        for entry in idle_retractions {
            if question.is_timely(places[entry].time) {
                let message = "this retraction has no earlier line to cancel";
                let hint = "Check its name and time, or delete it.";
                problems.add(
                    Diagnostic::warning(Code::NoForecast, message, hint),
                    item(entry).line,
                    "",
                );
            }
        }
        for (entry, doubt) in doubts {
            problems.add(doubt, item(entry).line, item(entry).parts.time);
        }
    }
}

/// Where each of a question's entries stands, in their order. `counted` are its dated lines.
pub fn entry_places(outline: &Outline<'_>, counted: &[ItemPlace]) -> Vec<ItemPlace> {
    let mut places = counted.to_vec();
    places.retain(|place| !outline.lists[place.list].holds_triggers);
    places.sort_by_key(|place| place.time);
    places
}

fn relabelled(question: &Question) -> Diagnostic {
    let id = quoted(&question.id);
    let message = format!("this line counts for {id}, as that id opens its reason");
    Diagnostic::warning(Code::Relabelled, message, "Move it there, or reword the reason.")
}

/// Returns a warning if a line is later than its question's resolution or deadline.
fn lateness(
    time: Timestamp,
    question: &Question,
    deadline: Option<Timestamp>,
) -> Option<Diagnostic> {
    if !question.is_timely(time) {
        let message = "this line is later than `resolved`, and is not scored";
        let hint = "Correct the time, or `resolved` if the answer came later.";
        return Some(Diagnostic::warning(Code::AfterResolution, message, hint));
    }
    if time > deadline? { question.resolve_by.map(after_deadline) } else { None }
}

/// Appends `from` to `to`, without a copy when `to` is empty.
fn hand_over<T>(from: Vec<T>, to: &mut Vec<T>) {
    if to.is_empty() {
        *to = from;
    } else {
        to.extend(from);
    }
}

/// A line's reason together with the lines onto which it wraps.
fn whole_reason<'a>(item: &Item<'a>, lines: &[Line<'a>]) -> Cow<'a, str> {
    let mut reason = Cow::from(item.parts.reason);
    for line in &lines[item.line + 1..=item.last_wrapped] {
        if !reason.is_empty() {
            reason.to_mut().push(' ');
        }
        reason.to_mut().push_str(Text::parse(line.text).body);
    }
    reason
}
