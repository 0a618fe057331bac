//! An imported question that its source now gives in another shape.
//!
//! Whether Fatebook's options make one question or several, and whether a sheet's title is one
//! question or one for each date, shows only as rows are added. The old shape gives way to the new,
//! provided that it holds nothing that the source does not.

use foldhash::HashMap;

use super::Editor;
use crate::ledger::{
    Question, Status,
    origin::{Identity, LinesByMinute},
    read::outline::Shape,
    write::Writer,
};

/// What became of the questions whose shape has changed.
#[derive(Default)]
pub struct Reshaped {
    pub replaced: usize,
    /// The forecasts of those that were replaced.
    pub forecasts: usize,
    /// Those that were kept, so that the new shape was left out.
    pub kept: usize,
}

#[derive(Default)]
struct Family {
    own: Vec<usize>,
    incoming: Vec<usize>,
}

impl Editor<'_> {
    pub(super) fn reshape(&mut self, incoming: &mut Vec<Question>) -> Reshaped {
        let mut reshaped = Reshaped::default();
        let mut left_out = vec![false; incoming.len()];
        for family in self.families(incoming) {
            let Family { own: old, incoming: new } = self.changed_members(&family, incoming);
            let Some(&first) = old.first() else { continue };
            let successors: Vec<_> = new.iter().map(|&place| &incoming[place]).collect();
            if old.iter().all(|&own| self.can_give_way(own, &successors)) {
                for &own in &old {
                    for &place in &new {
                        inherit(&mut incoming[place], self.at(own), old.len() == 1, new.len() == 1);
                    }
                    reshaped.forecasts += self.at(own).forecasts().count();
                    self.remove(own);
                }
                reshaped.replaced += old.len();
            } else if Identity::read(self.at(first)).is_origin() {
                reshaped.kept += 1;
                for place in new {
                    left_out[place] = true;
                }
            }
        }
        let mut left_out = left_out.into_iter();
        incoming.retain(|_| left_out.next() == Some(false));
        reshaped
    }

    /// The members of a family that the source gives in another shape, on both sides.
    fn changed_members(&self, family: &Family, incoming: &[Question]) -> Family {
        let is_unchanged = |own: usize, new: usize| {
            let own = self.at(own);
            let new = &incoming[new];
            Identity::read(own) == Identity::read(new)
                && own.kind == new.kind
                && shares_line(own, new)
        };
        let mut new = family.incoming.clone();
        new.retain(|&place| !family.own.iter().any(|&own| is_unchanged(own, place)));
        let mut old = family.own.clone();
        old.retain(|&own| !family.incoming.iter().any(|&place| is_unchanged(own, place)));

        old.retain(|&own| new.iter().any(|&place| shares_line(self.at(own), &incoming[place])));
        new.retain(|&place| old.iter().any(|&own| is_kin(self.at(own), &incoming[place])));
        Family { own: old, incoming: new }
    }

    /// The families that are both here and in the source, and not simply in the same shape.
    fn families(&self, incoming: &[Question]) -> Vec<Family> {
        let mut families = HashMap::<_, Family>::default();
        for (place, question) in incoming.iter().enumerate() {
            families.entry(Identity::read(question).family()).or_default().incoming.push(place);
        }
        for place in self.standing() {
            if let Some(family) = families.get_mut(&Identity::read(self.at(place)).family()) {
                family.own.push(place);
            }
        }
        let has_changed = |family: &Family| {
            let shape =
                |question: &Question| (Identity::read(question), question.kind.options().to_vec());
            let shapes: foldhash::HashSet<_> =
                family.incoming.iter().map(|&place| shape(&incoming[place])).collect();
            family.own.iter().any(|&own| !shapes.contains(&shape(self.at(own))))
        };
        let mut families: Vec<_> = families.into_values().filter(has_changed).collect();
        families.sort_by_key(|family| family.incoming[0]);
        families
    }

    /// Whether nothing would be lost if `successors` took the question's place.
    fn can_give_way(&self, place: usize, successors: &[&Question]) -> bool {
        let own = self.at(place);
        let lines = LinesByMinute::new(successors.iter().flat_map(|question| question.forecasts()));
        let is_in_source =
            own.forecasts().all(|line| lines.like(line).any(|other| other.who == line.who));
        let has_only_forecasts =
            own.triggers.is_empty() && own.forecasts().count() == own.entries.len();
        let stays_closed =
            own.status == Status::Open || successors.iter().any(|new| new.status != Status::Open);
        is_in_source
            && has_only_forecasts
            && stays_closed
            && own.source.is_none()
            && own.reopenings().next().is_none()
            && self.is_bare_section(place)
    }

    /// Whether the question is new, or is a section of the file with no prose in it.
    fn is_bare_section(&self, place: usize) -> bool {
        let reading = &self.reading;
        let Some(&node) = reading.question_nodes.get(place) else { return true };
        let writer = Writer {
            question: &reading.ledger.questions[place],
            zone: &self.rules().timezone,
            directory: &reading.directory,
        };
        let section = reading.section(place);
        let in_file = reading.source.lines().skip(section.start).take(section.len());
        let filled = |line: &&str| !line.trim().is_empty();
        matches!(reading.outline.nodes[node].shape, Shape::Heading(_))
            && in_file.filter(filled).count() == writer.section(1).lines().filter(filled).count()
    }
}

fn shares_line(own: &Question, new: &Question) -> bool {
    let lines = LinesByMinute::new(new.forecasts());
    own.forecasts().any(|line| lines.like(line).next().is_some())
}

/// Whether `new` comes from the question that `own` came from, and not one asked in the same minute.
fn is_kin(own: &Question, new: &Question) -> bool {
    !Identity::read(own).is_origin() || shares_line(own, new)
}

/// Gives `new` what was added to `own` in the ledger.
fn inherit(new: &mut Question, own: &Question, is_only_old: bool, is_only_new: bool) {
    let identity = Identity::read(new);
    let was_whole = is_only_old && identity.is_origin() && Identity::read(own).option().is_none();
    match identity.option() {
        Some(option) if was_whole => new.title = format!("{} ({option})", own.title),
        None if was_whole && is_only_new => {
            new.id.clone_from(&own.id);
            new.title.clone_from(&own.title);
        }
        _ => {}
    }
    new.resolves = own.resolves.clone().or(new.resolves.take());
    let own_notes = own.notes.iter().filter(|note| !note.starts_with(Question::ORIGIN));
    for note in own_notes {
        if !new.notes.iter().any(|known| known.contains(note)) {
            new.notes.push(note.clone());
        }
    }
    for tag in &own.tags {
        if !new.has_tag(tag) {
            new.tags.push(tag.clone());
        }
    }
}
