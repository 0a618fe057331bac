//! Changes to a question's terms or outcome that no note accounts for.

use super::lines::Change;
use crate::ledger::{
    Outcome, Question,
    event::{Act, Event, RECORDED},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Term {
    Resolves,
    Outcome,
    /// The time of the outcome, where it decides which lines are scored.
    Resolved,
    Title,
    ResolveBy,
    Level,
}

impl Term {
    /// The first release changed the title and the due date without a note.
    pub fn watched(is_strict: bool) -> &'static [Self] {
        const ALL: &[Term] = &[
            Term::Resolves,
            Term::Outcome,
            Term::Resolved,
            Term::Level,
            Term::Title,
            Term::ResolveBy,
        ];
        if is_strict { ALL } else { &ALL[..4] }
    }

    /// As the note of its change calls it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Resolves => "resolves",
            Self::Outcome => "outcome",
            Self::Resolved => "resolved",
            Self::Title => "title",
            Self::ResolveBy => "resolve_by",
            Self::Level => "level",
        }
    }

    /// Giving an open question its outcome is no change.
    pub fn has_changed(self, change: &Change<'_>) -> bool {
        let Change { old, new, zones } = change;
        match self {
            Self::Resolves => old.resolves != new.resolves,
            Self::Title => old.title != new.title,
            Self::ResolveBy => old.resolve_by != new.resolve_by,
            Self::Level => old.kind.level() != new.kind.level(),
            Self::Outcome => old.outcome.is_some() && !has_same_outcome(change),
            Self::Resolved => {
                let is_moved_across = |time| old.is_timely(time) != new.is_timely(time);
                old.outcome.is_some()
                    && new.outcome.is_some()
                    && zones[0] == zones[1]
                    && old.entries.iter().any(|entry| is_moved_across(entry.time()))
            }
        }
    }

    /// Whether a note that is new in this commit could be about this term. One in someone's own
    /// words could be about any.
    pub fn is_noted(self, changes: &[Change<'_>]) -> bool {
        let Some(Change { new, zones, .. }) = changes.first() else { return false };
        let count =
            |notes: &[String], note: &String| notes.iter().filter(|own| *own == note).count();
        let is_new = |note: &&String| {
            changes.iter().all(|change| count(&change.old.notes, note) < count(&new.notes, note))
        };
        new.notes.iter().filter(is_new).any(|note| match Event::read(note, zones[1]) {
            None => !note.ends_with(RECORDED),
            Some(Event { act: Act::Changed(term), .. }) => term == self.name(),
            Some(event) => event.is_reopening() && matches!(self, Self::Outcome | Self::Resolved),
        })
    }
}

/// Whether a note that puts a doubt on later lines has been taken out.
pub fn has_lost_doubt(change: &Change<'_>) -> bool {
    let casts_doubt = |event: &&Event| event.act == Act::Revealed || event.is_reopening();
    let count = |question: &Question| question.events.iter().filter(casts_doubt).count();
    count(change.new) < count(change.old)
}

fn has_same_outcome(change: &Change<'_>) -> bool {
    if let Some(Outcome::Option(old)) = change.old.outcome
        && let Some(places) = change.option_places()
    {
        return change.new.outcome == Some(Outcome::Option(places[old]));
    }
    change.old.outcome == change.new.outcome
}
