//! Importing into the ledger.

use std::sync::Arc;

use serde::Serialize;

use super::{Context, InField, left_out, warnings::two_names};
use crate::{
    Code, Diagnostic, Error, Result, Severity,
    diagnostic::{Control, Remedy, Suggestion},
    exchange::{self, Batch, names as source_names},
    ledger::{Absorbed, Editor, LateLines, Ledger, Question, names},
    tables::{self, Input, ReadingOptions},
    text::{counted, grouped, listed, quoted},
    time,
};

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ImportOptions {
    /// Say what would be added, and write nothing
    #[arg(long)]
    pub dry_run: bool,
    /// When forecasts with no date of their own were made
    #[arg(long)]
    pub date: Option<String>,
    /// When questions with no due date of their own are due
    #[arg(long, value_name = "DATE")]
    pub by: Option<String>,
    /// Leave out the lines of anyone but the caller, as a member writes only as themselves.
    #[arg(skip)]
    pub own_only: bool,
    #[arg(skip)]
    pub columns: ReadingOptions,
}

#[derive(Debug, Default, Serialize)]
pub struct Imported {
    pub file: String,
    pub dry_run: bool,
    /// What each source was taken to be.
    pub formats: Vec<&'static str>,
    /// The questions added.
    pub questions: usize,
    /// The forecasts added.
    pub forecasts: usize,
    /// The open questions that the source resolved or voided.
    pub closed: usize,
    /// The forecasts that were there already.
    pub already_there: usize,
    pub skipped: u64,
    /// The forecasters of a personal download, when none is known to be the caller.
    pub other_names: Vec<String>,
    pub summary: String,
    /// Further facts, each in a sentence.
    pub details: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub fn import(context: &Context, inputs: &[Input], options: &ImportOptions) -> Result<Imported> {
    context.check_may("import forecasts")?;
    let owner = names::checked_forecaster(&context.who)?;
    let ledger = context.read()?;
    let now = context.store.clock.now();
    // The sources are read before the lock is taken, so that a slow one holds no one up.
    let mut batches = read_sources(context, &ledger, inputs, options)?;
    let mut imported =
        Imported { file: context.file_name(), dry_run: options.dry_run, ..Imported::default() };
    let former_name = keep_earlier_names(&mut batches, &ledger, &owner, options)?;
    let everyone = source_names::forecasters(batches.iter().flat_map(|batch| &batch.questions));
    let is_absent = !everyone.is_empty() && everyone.iter().all(|name| **name != owner);
    let is_named_alike = everyone.iter().any(|name| names::plain(name) == names::plain(&owner));
    if options.own_only {
        if is_absent {
            return Err(none_is_yours(&everyone, &owner));
        }
        for batch in &mut batches {
            keep_only(batch, &owner);
        }
    } else if is_absent && (is_named_alike || batches.iter().any(|batch| batch.is_personal)) {
        imported.other_names = everyone.iter().map(|name| names::bare(name).to_owned()).collect();
        imported.warnings.push(none_is_known_as_yours(&imported.other_names, &owner));
    }
    let sources: Vec<_> = batches.into_iter().map(|batch| imported.take_in(batch)).collect();
    let mut total = Absorbed::default();
    let late = if options.own_only { LateLines::LeftOut } else { LateLines::Marked };
    let absorb = |editor: &mut Editor<'_>| {
        if let Some(former) = &former_name {
            editor.rename(former, &owner)?;
        }
        for questions in sources {
            editor.absorb(questions, late, &mut total);
        }
        Ok(())
    };
    let store = &context.store;
    let ((), edited) = if options.dry_run {
        store.file.rehearse(now, absorb)?
    } else {
        store.edit_alone(absorb)?
    };
    if let Some(former) = former_name {
        imported.details.push(format!("Gave the ledger's lines by {former} to {owner}."));
    }
    let new_problems = problems(&edited.ledger).saturating_sub(problems(&ledger));
    imported.warnings.extend(edited.warnings);
    imported.warnings.extend(split_record(&everyone, &ledger));
    imported.warnings.extend(left_out(&edited.ledger));
    imported.conclude(total, new_problems);
    Ok(imported)
}

/// Says that a name which is new to the ledger looks like one that is not.
fn split_record(incoming: &[Arc<str>], before: &Ledger) -> Option<Diagnostic> {
    let known = before.forecasters();
    let plain: foldhash::HashMap<_, _> =
        known.iter().map(|name| (names::plain(name), *name)).collect();
    incoming.iter().find_map(|name| {
        let other = plain.get(&names::plain(name))?;
        (!known.contains(&&**name)).then(|| two_names(name, other))
    })
}

fn problems(ledger: &Ledger) -> usize {
    ledger.diagnostics().iter().filter(|problem| problem.severity > Severity::Note).count()
}

fn read_sources(
    context: &Context,
    ledger: &Ledger,
    inputs: &[Input],
    options: &ImportOptions,
) -> Result<Vec<Batch>> {
    let owner = names::checked_forecaster(&context.who)?;
    let now = context.store.clock.now();
    let zone = &ledger.rules().timezone;
    let date = options.date.as_deref().map(|date| time::typed_moment(date, now, zone));
    let by = options.by.as_deref().map(|by| time::typed_days(by, context.today(ledger)));
    let defaults = exchange::Defaults {
        owner: Some(&owner),
        zone,
        date: date.transpose().in_field("date")?.map(|date| date.or_day_start(zone)),
        resolve_by: by.transpose().in_field("by")?.map(|days| *days.end()),
        now,
        columns: &options.columns,
    };
    let documents = inputs.iter().map(|input| tables::open(input, &options.columns));
    exchange::read(documents.collect::<Result<_>>()?, &defaults)
}

/// Puts lines that were imported before under the names that they were given then. Returns the
/// name in the ledger, if any, that the caller has now said is theirs.
fn keep_earlier_names(
    batches: &mut [Batch],
    ledger: &Ledger,
    owner: &str,
    options: &ImportOptions,
) -> Result<Option<Arc<str>>> {
    let mut former_name = None;
    for place in 0..batches.len() {
        let (earlier, later) = batches.split_at_mut(place);
        let known =
            ledger.questions().iter().chain(earlier.iter().flat_map(|batch| &batch.questions));
        let mut new_names = source_names::earlier_names(known, &later[0].questions);
        if options.own_only
            && let Some(other) = new_names.get(owner)
        {
            let message =
                format!("these forecasts are in the ledger already, as those of {}", quoted(other));
            return Err(Error::new(
                Code::Forbidden,
                message,
                "If they are yours, ask whoever runs the server to rename them.",
            ));
        }
        if options.columns.me.is_some() {
            former_name = former_name.or(new_names.remove(owner));
        }
        source_names::rename(&mut later[0].questions, &new_names);
    }
    Ok(former_name)
}

/// Leaves out other people's lines, and the questions that have only those.
fn keep_only(batch: &mut Batch, owner: &str) {
    let mut dropped = 0;
    batch.questions.retain_mut(|question| {
        let others = question.keep_only(owner);
        dropped += others as u64;
        others == 0 || !question.entries.is_empty() || !question.triggers.is_empty()
    });
    batch.skip_many("other people's lines, as you write only as yourself", dropped);
}

fn none_is_yours(everyone: &[Arc<str>], owner: &str) -> Error {
    let message = format!(
        "the file has forecasts by {}, and you write only as {owner}",
        listed(everyone.iter().map(|name| quoted(name)))
    );
    let remedy =
        Remedy::new("If one of those is you, say which with {}.", [Control::Me.set("NAME")])
            .and("Otherwise ask whoever runs the server to import it on the command line.");
    Error::new(Code::Forbidden, message, remedy).suggesting(source_names::suggestions(everyone))
}

fn none_is_known_as_yours(names: &[String], owner: &str) -> Diagnostic {
    let message = format!("no forecast was imported as {owner}, so your review will not show them");
    let remedy = Remedy::new(
        "If one of the names is yours, import again with {}:",
        [Control::Me.set("NAME")],
    );
    Diagnostic::warning(Code::DoubtfulReading, message, remedy.and(format!("{}.", listed(names))))
}

impl Imported {
    /// The ways to say which of the other names is the caller's.
    pub(crate) fn name_suggestions(&self) -> Vec<Suggestion> {
        source_names::suggestions(&self.other_names)
    }

    /// Notes what there is to say of a source, and returns its questions.
    fn take_in(&mut self, batch: Batch) -> Vec<Question> {
        if !self.formats.contains(&batch.format) {
            self.formats.push(batch.format);
        }
        self.details.extend(batch.remarks);
        for (reason, count) in batch.skipped {
            self.skipped += count;
            self.details.push(format!("Skipped {reason}: {}.", grouped(count)));
        }
        self.warnings.extend(batch.warnings);
        batch.questions
    }

    fn conclude(&mut self, total: Absorbed, new_problems: usize) {
        let mut mention = |count: usize, noun: &str, sentence: &str| {
            if count > 0 {
                self.details.push(sentence.replace("{}", &counted(count, noun)));
            }
        };
        mention(total.closed, "open question", "Closed {} that the source has settled.");
        mention(
            total.replaced,
            "question",
            "Replaced {} that the source now gives in another shape.",
        );
        mention(total.repeats, "forecast", "Already in the ledger: {}.");
        mention(
            total.late_scored,
            "forecast",
            "Marked as imported late, since an earlier import gave the outcome: {}.",
        );
        mention(total.late_left_out, "line", "Skipped, as the ledger already had the outcome: {}.");
        mention(total.conflicts, "question", "Kept the ledger's own outcome or options on {}.");
        mention(
            new_problems,
            "new warning",
            "`calibrant check` has {}, such as for fields that the source lacks.",
        );
        if total.late_unscored > 0 {
            let forecasts = counted(total.late_unscored, "forecast");
            let message = format!(
                "{forecasts} came after the ledger had the outcome, and will not be scored"
            );
            let hint = "Each is marked `(imported late)` in the file. If you trust its date, delete the mark.";
            self.warnings.push(Diagnostic::warning(Code::ImportedLate, message, hint));
        }
        if total.rewritten > 0 {
            let forecasts = counted(total.rewritten, "forecast");
            let message = format!("the source has changed {forecasts} without changing the date");
            let hint = "The new numbers were added under the old dates, which may flatter them. \
                Correct those dates in the ledger.";
            self.warnings.push(Diagnostic::warning(Code::DoubtfulReading, message, hint));
        }
        self.skipped += total.late_left_out as u64;
        self.summary = format!(
            "{} {} and {} from {}.",
            if self.dry_run { "Would add" } else { "Added" },
            counted(total.questions, "question"),
            counted(total.forecasts, "forecast"),
            self.formats.join(" and ")
        );
        self.questions = total.questions;
        self.forecasts = total.forecasts;
        self.closed = total.closed;
        self.already_there = total.repeats;
    }
}
