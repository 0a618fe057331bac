//! A question as it should read after an edit.

use foldhash::HashMap;

use crate::ledger::{
    Entry, Question, Retraction,
    retraction::{self, Aim},
};

#[derive(Clone)]
pub struct Revision {
    pub question: Question,
    /// For each entry, its place among those that the file has. A new one has none.
    pub origins: Vec<Option<usize>>,
}

/// An entry with its origin.
type Sourced = (Entry, Option<usize>);

impl Revision {
    /// The question as the file has it, or one that will be written whole.
    pub fn new(question: Question) -> Self {
        Self { origins: (0..question.entries.len()).map(Some).collect(), question }
    }

    pub fn append(&mut self, entries: impl IntoIterator<Item = Entry>) {
        self.rearrange(|all| all.extend(entries.into_iter().map(|entry| (entry, None))));
    }

    /// Makes the retractions cancel exactly the lines that `aims` are for, each once and by the
    /// earliest. Retractions are added, dropped and made to name their lines as that needs.
    pub fn aim(&mut self, aims: &[Aim]) {
        let mut wanted: Vec<&Aim> = Vec::new();
        let mut by_time: Vec<_> = aims.iter().collect();
        by_time.sort_by_key(|aim| aim.retraction.time);
        let mut lines = foldhash::HashSet::default();
        for aim in by_time {
            if aim.line_in(&self.question.entries).is_some_and(|line| lines.insert(line)) {
                wanted.push(aim);
            }
        }
        self.keep_retractions(aims, &wanted);

        let entries = &mut self.question.entries;
        let mut targets = HashMap::default();
        for (place, entry) in entries.iter().enumerate() {
            if let Some(aim) = take_aim(&mut wanted, entry) {
                targets.extend(aim.line_in(entries).map(|line| (place, line)));
            }
        }
        retraction::point(entries, &targets);
        self.question.settle();
    }

    /// Leaves one retraction for each of `wanted`, and none for the rest of `all`.
    fn keep_retractions(&mut self, all: &[Aim], wanted: &[&Aim]) {
        let mut missing = wanted.to_vec();
        self.rearrange(|entries| {
            entries.retain(|(entry, _)| {
                take_aim(&mut missing, entry).is_some() || !all.iter().any(|aim| is_for(aim, entry))
            });
            for aim in missing {
                let bare = Retraction { line: None, ..aim.retraction.clone() };
                entries.push((Entry::Retraction(bare), None));
            }
        });
    }

    fn rearrange(&mut self, change: impl FnOnce(&mut Vec<Sourced>)) {
        let mut all: Vec<_> = self.question.entries.drain(..).zip(self.origins.drain(..)).collect();
        change(&mut all);
        all.sort_by_key(|(entry, _)| entry.time());
        (self.question.entries, self.origins) = all.into_iter().unzip();
        self.question.settle();
    }
}

fn take_aim<'a>(aims: &mut Vec<&'a Aim>, entry: &Entry) -> Option<&'a Aim> {
    let place = aims.iter().position(|aim| is_for(aim, entry))?;
    Some(aims.remove(place))
}

fn is_for(aim: &Aim, entry: &Entry) -> bool {
    matches!(entry, Entry::Retraction(own) if own.is_twin_of(&aim.retraction))
}
