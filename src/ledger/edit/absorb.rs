//! Taking in questions from elsewhere as they are, and adding nothing that is already there.

use foldhash::{HashMap, HashSet};

use super::Editor;
use crate::ledger::{Entry, Forecast, Question, Status};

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
}

/// What makes two questions the same: where they were imported from, or else the title.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Origin(String),
    Title(String),
}

impl Editor<'_> {
    /// Keeps every time and value, whatever the rules say of new forecasts.
    pub(crate) fn absorb(&mut self, incoming: Vec<Question>, total: &mut Absorbed) {
        let mut known = HashMap::<_, Vec<usize>>::default();
        (0..self.places.len())
            .for_each(|place| known.entry(Identity::of(self.at(place))).or_default().push(place));
        let titles: HashSet<_> = incoming.iter().map(|question| question.title.clone()).collect();
        let mut suffixes = HashMap::default();
        for mut question in incoming {
            let candidates = known.entry(Identity::of(&question)).or_default();
            let by = |same: &dyn Fn(&Question) -> bool| {
                candidates.iter().position(|&place| same(self.at(place)))
            };
            let same_day = |own: &Question| {
                question.resolve_by.is_none() || own.resolve_by == question.resolve_by
            };
            let has_origin = matches!(Identity::of(&question), Identity::Origin(_));
            let retitled = |own: &Question| {
                !titles.contains(&own.title)
                    && own.entries.first().map(fingerprint)
                        == question.entries.first().map(fingerprint)
            };
            let found = by(&|own| own.id == question.id)
                .or_else(|| by(&|own| own.title == question.title && (has_origin || same_day(own))))
                .or_else(|| by(&retitled));
            if let Some(found) = found {
                self.top_up(candidates.remove(found), question, total);
                continue;
            }
            if question.id.is_empty() || self.places.contains_key(&question.id.to_lowercase()) {
                // Going on from the last suffix keeps a thousand "Will I run?" from taking quadratic time.
                let next =
                    suffixes.entry(crate::ledger::names::short_slug(&question.title)).or_insert(1);
                (question.id, *next) = self.free_id_from(&question.title, *next);
            }
            (total.questions, total.forecasts) =
                (total.questions + 1, total.forecasts + question.forecasts().count());
            self.insert(question);
        }
    }

    fn top_up(&mut self, place: usize, incoming: Question, total: &mut Absorbed) {
        let own = self.at(place);
        let disagrees = own.status != Status::Open
            && incoming.status != Status::Open
            && own.outcome != incoming.outcome;
        total.conflicts += usize::from(disagrees || own.kind != incoming.kind);
        if own.kind != incoming.kind {
            return;
        }
        let mut present = HashMap::<_, usize>::default();
        own.entries.iter().for_each(|entry| *present.entry(fingerprint(entry)).or_default() += 1);
        let mut is_present = |entry: &Entry| {
            present
                .get_mut(&fingerprint(entry))
                .filter(|count| **count > 0)
                .map(|count| *count -= 1)
                .is_some()
        };
        let (repeats, entries): (Vec<_>, Vec<_>) =
            incoming.entries.into_iter().partition(|entry| is_present(entry));
        let forecasts = |entries: &[Entry]| {
            entries.iter().filter(|entry| matches!(entry, Entry::Forecast(_))).count()
        };
        (total.repeats, total.forecasts) =
            (total.repeats + forecasts(&repeats), total.forecasts + forecasts(&entries));
        let written: HashSet<_> = own
            .triggers
            .iter()
            .map(|trigger| (trigger.time, &trigger.who, &trigger.text))
            .collect();
        let triggers: Vec<_> = incoming
            .triggers
            .into_iter()
            .filter(|t| !written.contains(&(t.time, &t.who, &t.text)))
            .collect();
        let closes = own.status == Status::Open && incoming.status != Status::Open;
        if entries.is_empty() && triggers.is_empty() && !closes {
            return;
        }
        let question = &mut self.revise(place).question;
        question.triggers.extend(triggers);
        if closes {
            (question.status, question.outcome, question.resolved) =
                (incoming.status, incoming.outcome, incoming.resolved);
            // An undated forecast was given the time of its import, which must not make it late.
            let is_undated_and_late = |line: &Forecast| {
                line.why.ends_with(Forecast::UNDATED) && !question.is_timely(line.time)
            };
            question.resolved =
                question.resolved.filter(|_| !question.forecasts().any(is_undated_and_late));
            question.source = incoming.source.or(question.source.take());
            total.closed += 1;
        }
        self.append(place, entries);
    }
}

impl Identity {
    fn of(question: &Question) -> Self {
        match question.notes.iter().find(|note| note.starts_with(Question::ORIGIN)) {
            Some(origin) => Self::Origin(origin.clone()),
            None => Self::Title(question.title.clone()),
        }
    }
}

/// An undated forecast gets a different time at each import, so its time is no part of it.
fn fingerprint(entry: &Entry) -> (Option<jiff::Timestamp>, std::sync::Arc<str>, String) {
    match entry {
        Entry::Forecast(line) => (
            Some(line.time).filter(|_| !line.why.ends_with(Forecast::UNDATED)),
            line.who.clone(),
            format!("{:?}", line.estimate),
        ),
        Entry::Retraction { time, who, .. } => (Some(*time), who.clone(), String::new()),
    }
}
