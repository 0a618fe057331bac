//! Taking in questions from elsewhere as they are, and adding nothing that is already there.

use std::mem::take;

use foldhash::{HashMap, HashSet};
use jiff::tz::TimeZone;

use super::Editor;
use crate::ledger::{
    Entry, Forecast, LateImport, Question, Status, Trigger, event,
    origin::{self, Identity},
    withdrawal,
};
use crate::time;

/// What an import changed.
#[derive(Clone, Copy, Debug, Default)]
pub struct Absorbed {
    pub questions: usize,
    pub forecasts: usize,
    /// Questions that were open here and are closed in the source.
    pub closed: usize,
    /// Forecasts that were already here.
    pub repeats: usize,
    /// Questions that are here with other options, or another outcome, and were left alone.
    pub conflicts: usize,
    /// Questions that gave way to the shape in which the source now has them.
    pub replaced: usize,
    /// Forecasts that came after the ledger's own outcome, and will not be scored.
    pub late_unscored: usize,
    /// Forecasts that came after an imported outcome.
    pub late_scored: usize,
    /// Lines that came after an outcome, and were not added.
    pub late_left_out: usize,
    /// Forecasts that the source has put in the place of one that it had before.
    pub rewritten: usize,
}

/// What becomes of new lines for a question that has already had an outcome.
#[derive(Clone, Copy, PartialEq)]
pub enum LateLines {
    Marked,
    LeftOut,
}

impl Editor<'_> {
    /// Keeps every time and value, whatever the rules say of new forecasts.
    pub(crate) fn absorb(
        &mut self,
        mut incoming: Vec<Question>,
        late: LateLines,
        total: &mut Absorbed,
    ) {
        let zone = &self.rules().timezone;
        for question in &mut incoming {
            event::redate(&mut question.notes, &TimeZone::UTC, |at| time::written(at, zone));
            question.is_outcome_imported = question.outcome.is_some();
            if question.resolved.is_none() {
                question.resolved_by = None;
            }
        }
        let reshaped = self.reshape(&mut incoming);
        total.replaced += reshaped.replaced;
        total.conflicts += reshaped.kept;
        let mut known = HashMap::<_, Vec<usize>>::default();
        for place in self.standing() {
            known.entry(Identity::read(self.at(place))).or_default().push(place);
        }
        let titles: HashSet<_> = incoming.iter().map(|question| question.title.clone()).collect();
        let mut suffixes = HashMap::default();
        for mut question in incoming {
            if let Some(place) = self.take_counterpart(&question, &mut known, &titles) {
                self.top_up(place, question, late, total);
                continue;
            }
            if question.id.is_empty() || self.places.contains_key(&question.id.to_lowercase()) {
                // Going on from the last suffix keeps a thousand "Will I run?" from taking quadratic time.
                let next =
                    suffixes.entry(crate::ledger::names::short_slug(&question.title)).or_insert(1);
                (question.id, *next) = self.free_id_from(&question.title, *next);
            }
            total.questions += 1;
            total.forecasts += question.forecasts().count();
            self.insert(question);
        }
        let returning = reshaped.forecasts.min(total.forecasts);
        total.forecasts -= returning;
        total.repeats += returning;
    }

    /// The place of the question that `incoming` is, which no other can then be. `titles` are all
    /// those of the source.
    fn take_counterpart(
        &self,
        incoming: &Question,
        known: &mut HashMap<Identity, Vec<usize>>,
        titles: &HashSet<String>,
    ) -> Option<usize> {
        let mut identity = Identity::read(incoming);
        // An earlier import of this table may have taken its ids for titles.
        let id_as_title = Identity::Title(incoming.id.clone());
        if !identity.is_origin()
            && !known.contains_key(&identity)
            && known.contains_key(&id_as_title)
        {
            identity = id_as_title;
        }
        let candidates = known.get_mut(&identity)?;
        let find = |is_same: &dyn Fn(&Question) -> bool| {
            candidates.iter().position(|&place| is_same(self.at(place)))
        };
        let is_same_day =
            |own: &Question| incoming.resolve_by.is_none() || own.resolve_by == incoming.resolve_by;
        let is_retitled = |own: &Question| {
            let first = own.entries.first().map(fingerprint);
            let shares_line = first.is_none()
                || incoming.entries.iter().any(|entry| Some(fingerprint(entry)) == first);
            !titles.contains(&own.title) && shares_line
        };
        let has_same_id = |own: &Question| own.id == incoming.id || identity.is_unique();
        let has_same_title = |own: &Question| {
            own.title == incoming.title && (identity.is_origin() || is_same_day(own))
        };
        let found =
            find(&has_same_id).or_else(|| find(&has_same_title)).or_else(|| find(&is_retitled))?;
        Some(candidates.remove(found))
    }

    /// Adds to the question at `place` whatever `incoming` has and it lacks.
    fn top_up(
        &mut self,
        place: usize,
        mut incoming: Question,
        late: LateLines,
        total: &mut Absorbed,
    ) {
        let own = self.at(place);
        if own.kind != incoming.kind {
            total.conflicts += 1;
            return;
        }
        let is_closed_in_source = incoming.status != Status::Open;
        if is_closed_in_source && own.status != Status::Open && own.outcome != incoming.outcome {
            total.conflicts += 1;
        }
        let closes = is_closed_in_source && own.status == Status::Open;
        let mut aims = own.aims();
        let incoming_aims = incoming.aims();
        let mut entries = new_entries(own, take(&mut incoming.entries), total);
        let mut triggers = new_triggers(own, take(&mut incoming.triggers));
        let mut notes = new_notes(own, take(&mut incoming.notes));
        // An outcome that this same import brought is no hindsight.
        if let Some(before) = self.ledger().questions.get(place)
            && before.has_had_outcome()
        {
            mark_late(before, &mut entries, late, total);
            if late == LateLines::LeftOut {
                triggers.clear();
            }
            if late == LateLines::LeftOut || !has_imported_outcome(before) {
                notes.retain(|note| !withdrawal::is_note(note));
            }
        }
        if entries.is_empty() && triggers.is_empty() && notes.is_empty() && !closes {
            return;
        }
        total.forecasts += entries.iter().filter_map(Entry::forecast).count();
        let is_new = |retraction| {
            entries.iter().any(|entry| matches!(entry, Entry::Retraction(new) if new == retraction))
        };
        for aim in &incoming_aims {
            if is_new(&aim.retraction) {
                aims.push(aim.clone());
            }
        }

        let zone = self.rules().timezone.clone();
        let revision = self.revise(place);
        revision.question.triggers.extend(triggers);
        revision.question.notes.extend(notes);
        revision.question.read_events(&zone);
        if closes {
            close_like(&mut revision.question, incoming);
            total.closed += 1;
        }
        revision.append(entries);
        // A new line with an early date must not draw another line's retraction.
        aims.retain(|aim| aim.line_in(&revision.question.entries).is_some());
        revision.aim(&aims);
    }
}

/// Marks or drops the new entries whose dates nothing vouches for, as `own` has had an outcome.
fn mark_late(own: &Question, entries: &mut Vec<Entry>, late: LateLines, total: &mut Absorbed) {
    let mark = if has_imported_outcome(own) { LateImport::Scored } else { LateImport::Unscored };
    let known: HashSet<_> = own.entries.iter().map(Entry::who).collect();
    let reopened = own.reopenings().max().filter(|_| own.status != Status::Resolved);
    entries.retain_mut(|entry| {
        // A line that is dated after the reopening owns up to it.
        if reopened.is_some_and(|reopened| entry.time() > reopened) {
            return true;
        }
        // A retraction could cancel a line that the answer has shown to be bad.
        let takes_back = entry.forecast().is_none_or(|line| line.retracted_at.is_some());
        if late == LateLines::LeftOut || (takes_back && known.contains(entry.who())) {
            total.late_left_out += 1;
            return false;
        }
        if let Entry::Forecast(line) = entry {
            if line.late_import != Some(LateImport::Unscored) {
                line.late_import = Some(mark);
            }
            match mark {
                LateImport::Scored => total.late_scored += 1,
                LateImport::Unscored => total.late_unscored += 1,
            }
        }
        true
    });
}

fn has_imported_outcome(question: &Question) -> bool {
    // The first release did not say so, but a question that a command resolved always has a source.
    let looks_imported = question.source.is_none()
        && (question.resolves.is_none() || Identity::read(question).is_origin());
    question.outcome.is_some() && (question.is_outcome_imported || looks_imported)
}

/// Each line that is here cancels one like it in the source, so a line made twice is kept twice.
fn new_entries(own: &Question, incoming: Vec<Entry>, total: &mut Absorbed) -> Vec<Entry> {
    let mut present = HashMap::<_, usize>::default();
    for entry in &own.entries {
        *present.entry(fingerprint(entry)).or_default() += 1;
    }
    let mut new = Vec::new();
    for entry in incoming {
        if let Some(count @ 1..) = present.get_mut(&fingerprint(&entry)) {
            *count -= 1;
            total.repeats += usize::from(entry.forecast().is_some());
        } else {
            new.push(entry);
        }
    }
    present.retain(|(time, ..), unmatched| time.is_some() && *unmatched > 0);
    let gone: HashSet<_> = present.into_keys().map(|(time, who, _)| (time, who)).collect();
    for (time, who, _) in new.iter().map(fingerprint) {
        total.rewritten += usize::from(gone.contains(&(time, who)));
    }
    new
}

fn new_triggers(own: &Question, mut incoming: Vec<Trigger>) -> Vec<Trigger> {
    let written: HashSet<_> =
        own.triggers.iter().map(|old| (old.time, &old.who, &old.text)).collect();
    incoming.retain(|new| !written.contains(&(new.time, &new.who, &new.text)));
    incoming
}

fn new_notes(own: &Question, mut incoming: Vec<String>) -> Vec<String> {
    // Only another tool adds notes later, such as comments and withdrawals.
    if !Identity::read(own).is_origin() {
        return Vec::new();
    }
    let written: HashSet<_> = own.notes.iter().collect();
    incoming.retain(|note| !written.contains(note) && !note.starts_with(Question::ORIGIN));
    incoming
}

fn close_like(question: &mut Question, closed: Question) {
    question.status = closed.status;
    question.outcome = closed.outcome;
    question.is_outcome_imported = closed.is_outcome_imported;
    question.resolved = closed.resolved;
    question.resolved_by = closed.resolved_by;
    if closed.source.is_some() {
        question.source = closed.source;
    }
    // An undated forecast was given the time of its import, which must not make it late.
    let is_undated_and_late =
        |line: &Forecast| line.why.ends_with(Forecast::UNDATED) && !question.is_timely(line.time);
    if question.forecasts().any(is_undated_and_late) {
        question.resolved = None;
        question.resolved_by = None;
    }
}

/// An undated forecast gets a different time at each import, so its time is no part of it.
fn fingerprint(entry: &Entry) -> (Option<i64>, std::sync::Arc<str>, String) {
    match entry {
        Entry::Forecast(line) => (
            (!line.why.ends_with(Forecast::UNDATED)).then(|| origin::minute(line.time)),
            line.who.clone(),
            format!("{:?}", line.estimate),
        ),
        Entry::Retraction(retraction) => {
            (Some(origin::minute(retraction.time)), retraction.who.clone(), String::new())
        }
    }
}
