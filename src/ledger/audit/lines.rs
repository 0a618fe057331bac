//! Finding the lines of a question in a later version of it.

use std::{collections::VecDeque, sync::Arc};

use foldhash::HashMap;
use jiff::{Timestamp, tz::TimeZone};

use crate::ledger::{Entry, Estimate, Question, kind::option_places};

/// One question before and after a commit.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub old: &'a Question,
    pub new: &'a Question,
    /// The ledger's time zone, before and after.
    pub zones: [&'a TimeZone; 2],
}

/// New names by old.
pub type Renames = HashMap<Arc<str>, Arc<str>>;

impl Change<'_> {
    /// For each old entry, the place of the new one that is the same, if there is one.
    pub fn successors(&self, renames: &Renames) -> Vec<Option<usize>> {
        let mut unclaimed = HashMap::<_, VecDeque<usize>>::default();
        for (place, entry) in self.new.entries.iter().enumerate() {
            unclaimed.entry((entry.time(), entry.who())).or_default().push_back(place);
        }
        let mut successors = Vec::new();
        for old in &self.old.entries {
            let who = renames.get(old.who()).unwrap_or(old.who());
            let claim = |time| {
                let candidates = unclaimed.get_mut(&(time, who))?;
                let is_same = |&new: &usize| self.is_same_claim(old, &self.new.entries[new]);
                candidates.remove(candidates.iter().position(is_same)?)
            };
            successors.push(self.times_of(old).into_iter().find_map(claim));
        }
        successors
    }

    /// Whether two entries agree in time, forecaster and number.
    pub fn agreement(&self, old: &Entry, new: &Entry) -> [bool; 3] {
        let is_same_time = self.times_of(old).contains(&new.time());
        [is_same_time, old.who() == new.who(), self.is_same_claim(old, new)]
    }

    /// Where each old option now stands, if that is clear.
    pub fn option_places(&self) -> Option<Vec<usize>> {
        option_places(self.old.kind.options(), self.new.kind.options())
    }

    /// Its instant, and the instant that the same text means after a change of time zone.
    fn times_of(&self, old: &Entry) -> [Timestamp; 2] {
        let [before, after] = self.zones;
        let time = old.time();
        if before == after {
            return [time, time];
        }
        [time, after.to_timestamp(before.to_datetime(time)).unwrap_or(time)]
    }

    fn is_same_claim(&self, old: &Entry, new: &Entry) -> bool {
        match (old.forecast(), new.forecast()) {
            (Some(old), Some(new)) => self.is_same_estimate(&old.estimate, &new.estimate),
            (old, new) => old.is_none() && new.is_none(),
        }
    }

    fn is_same_estimate(&self, old: &Estimate, new: &Estimate) -> bool {
        let options = self.new.kind.options();
        if self.old.kind.options() == options {
            return old == new;
        }
        if let Some(places) = self.option_places() {
            return old.with_options_at(&places, options.len()) == *new;
        }
        // Options were both renamed and added, so only the chances themselves can be compared.
        let given = |estimate: &Estimate| {
            let chances = estimate.probabilities().iter().map(|chance| chance.get());
            chances.filter(|&chance| chance > 0.0).collect::<Vec<_>>()
        };
        given(old) == given(new)
    }
}

/// The forecasters all of whose lines went to one other name. `unchanged` are the other questions.
pub fn renames<'a>(
    changes: &[Change<'_>],
    unchanged: impl Iterator<Item = &'a Question>,
) -> Renames {
    // A name leads nowhere once one of its lines has stayed, or has gone elsewhere.
    let mut fates = HashMap::<Arc<str>, Option<Vec<Arc<str>>>>::default();
    for change in changes {
        let successors = change.successors(&Renames::default());
        let unclaimed = unclaimed(change, &successors);
        for (old, successor) in change.old.entries.iter().zip(&successors) {
            let heirs =
                unclaimed.iter().filter(|new| change.agreement(old, new) == [true, false, true]);
            let names: Vec<_> = heirs.map(|new| new.who().clone()).collect();
            let fate = fates.entry(old.who().clone()).or_insert_with(|| Some(names.clone()));
            match fate {
                Some(known) if successor.is_none() => known.retain(|name| names.contains(name)),
                _ => *fate = None,
            }
        }
    }
    let mut renames = Renames::default();
    for (old, names) in fates {
        renames.extend(names.and_then(|names| names.into_iter().next()).map(|new| (old, new)));
    }
    if !renames.is_empty() {
        for entry in unchanged.flat_map(|question| &question.entries) {
            renames.remove(entry.who());
        }
    }
    // Two forecasters who trade names have traded records.
    let sources: Vec<_> = renames.keys().cloned().collect();
    renames.retain(|_, new| !sources.contains(new));
    renames
}

fn unclaimed<'a>(change: &Change<'a>, successors: &[Option<usize>]) -> Vec<&'a Entry> {
    if successors.iter().all(Option::is_some) {
        return Vec::new();
    }
    let mut entries: Vec<_> = change.new.entries.iter().map(Some).collect();
    for &place in successors.iter().flatten() {
        entries[place] = None;
    }
    entries.into_iter().flatten().collect()
}
