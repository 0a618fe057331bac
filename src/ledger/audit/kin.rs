//! A version of the ledger set beside one of its parents.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::{
    lines::{self, Change, Renames},
    trace::{LineId, Trace, Version},
};
use crate::ledger::{
    Ledger, Question,
    lineage::predecessors,
    origin::{Identity, LinesByMinute},
};

pub struct Parent<'a> {
    pub version: &'a Version,
    new: &'a Ledger,
    /// For each new question, the place that it had here.
    places: Vec<Option<usize>>,
    /// For each new question, whether it says what it said here.
    is_same: Vec<bool>,
    pub renames: Renames,
    ids: OnceCell<HashSet<LineId>>,
    families: OnceCell<HashMap<Identity, Vec<&'a Question>>>,
}

impl<'a> Parent<'a> {
    /// `may_be_deleted` says whether the question at a place of `version` was within the rule of `delete`.
    pub fn new(
        version: &'a Version,
        new: &'a Ledger,
        may_be_deleted: impl Fn(usize) -> bool,
    ) -> Self {
        let old = version.ledger.questions();
        let mut parent = Self {
            version,
            new,
            places: Vec::new(),
            is_same: Vec::new(),
            renames: Renames::default(),
            ids: OnceCell::new(),
            families: OnceCell::new(),
        };
        for (question, found) in new.questions.iter().zip(predecessors(old, &new.questions)) {
            // A new question may take the id or the title of one that was deleted or replaced.
            let found = found.filter(|found| {
                let before = &old[found.place];
                let is_replaced = before.kind != question.kind && parent.is_reshaped(before);
                !is_replaced && (found.is_certain || !may_be_deleted(found.place))
            });
            parent.is_same.push(found.is_some_and(|found| old[found.place] == *question));
            parent.places.push(found.map(|found| found.place));
        }
        let all = || 0..new.questions.len();
        let changed = all().filter(|&place| !parent.is_same[place]);
        let changes: Vec<_> = changed.filter_map(|place| parent.change(place)).collect();
        let unchanged =
            all().filter(|&place| parent.is_same[place]).map(|place| &new.questions[place]);
        parent.renames = lines::renames(&changes, unchanged);
        parent
    }

    /// Returns `None` if the new question at `place` was not here.
    pub fn change(&self, place: usize) -> Option<Change<'a>> {
        let old = &self.version.ledger;
        Some(Change {
            old: &old.questions[self.places[place]?],
            new: &self.new.questions[place],
            zones: [&old.rules.timezone, &self.new.rules.timezone],
        })
    }

    pub fn trace(&self, place: usize) -> Option<&'a std::rc::Rc<Trace>> {
        Some(&self.version.traces[self.places[place]?])
    }

    pub fn is_same(&self, place: usize) -> bool {
        self.is_same[place]
    }

    /// The places of the questions that the new version no longer has.
    pub fn vanished(&self) -> Vec<usize> {
        let mut is_kept = vec![false; self.version.traces.len()];
        for &place in self.places.iter().flatten() {
            is_kept[place] = true;
        }
        (0..is_kept.len()).filter(|&place| !is_kept[place]).collect()
    }

    pub fn has_line(&self, id: LineId) -> bool {
        let origins = || self.version.traces.iter().flat_map(|trace| &trace.origins);
        self.ids.get_or_init(|| origins().map(|origin| origin.id).collect()).contains(&id)
    }

    /// Whether an import has put the question's lines under questions of another shape.
    pub fn is_reshaped(&self, old: &Question) -> bool {
        let families = self.families.get_or_init(|| {
            let mut families = HashMap::<_, Vec<_>>::default();
            for question in &self.new.questions {
                families.entry(Identity::read(question).family()).or_default().push(question);
            }
            families
        });
        let identity = Identity::read(old);
        let Some(family) = families.get(&identity.family()) else { return false };
        let is_other_shape = |new: &&&Question| {
            Identity::read(new) != identity || (identity.is_origin() && new.kind != old.kind)
        };
        let lines = LinesByMinute::new(
            family.iter().filter(is_other_shape).flat_map(|new| new.forecasts()),
        );
        old.source.is_none()
            && !old.entries.is_empty()
            && old.all_lines().all(|line| lines.like(line).any(|new| new.who == line.who))
    }
}
