//! Adding to a question's dated lines, and restating those that are there.

use super::splices::Splices;
use crate::{
    Result,
    ledger::{
        Entry,
        edit::{
            placement::{ListKind, Placement},
            revision::Revision,
        },
        markup,
        read::{ItemPlace, lines::Text},
        write::Writer,
    },
};

impl Splices<'_, '_> {
    pub fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        for &place in self.reading.counted.iter().flatten() {
            let who = self.reading.item(place).parts.who;
            if markup::unescape(who) == old {
                self.replace(who, new.to_owned())?;
            }
        }
        Ok(())
    }

    /// Rewrites each claim that has changed, as after an option is renamed. Only a retraction is
    /// ever removed, when another already cancels its line.
    pub fn restate(
        &mut self,
        place: usize,
        revision: &Revision,
        old: &Writer<'_>,
        new: &Writer<'_>,
    ) -> Result<()> {
        let mut kept = vec![None; old.question.entries.len()];
        for (entry, origin) in new.question.entries.iter().zip(&revision.origins) {
            if let Some(origin) = *origin {
                kept[origin] = Some(entry);
            }
        }
        let is_same_kind = old.question.kind == new.question.kind;
        let entries = old.question.entries.iter().zip(kept);
        for ((before, after), item) in entries.zip(self.reading.entry_places(place)) {
            match after {
                Some(after) if is_same_kind && after == before => {}
                Some(after) => self.replace_claim(item, &old.claim(before), &new.claim(after))?,
                None => {
                    let item = self.reading.item(item);
                    self.remove_lines(item.line..item.last_wrapped + 1);
                }
            }
        }
        let triggers = old.question.triggers.iter().zip(&new.question.triggers);
        for ((before, after), item) in triggers.zip(self.reading.trigger_places(place)) {
            let before = before.estimate.written(old.question.kind.options());
            let after = after.estimate.written(new.question.kind.options());
            self.replace_claim(item, &before, &after)?;
        }
        Ok(())
    }

    pub fn add_lines(
        &mut self,
        place: usize,
        revision: &Revision,
        new: &Writer<'_>,
        placement: &Placement<'_, '_>,
    ) {
        let question = &revision.question;
        let sourced = question.entries.iter().zip(&revision.origins);
        let entries: Vec<&Entry> =
            sourced.filter(|(_, origin)| origin.is_none()).map(|(entry, _)| entry).collect();
        if let Some(earliest) = entries.first() {
            let spot = placement.spot(place, ListKind::Forecasts, earliest.time(), &question.id);
            let items = entries.iter().map(|entry| new.entry(entry, spot.label.as_deref()));
            self.insert(spot.after_line, spot.lines(items));
        }
        // A new `Triggers` heading at the same place must come after those forecasts, not over them.
        let triggers = &question.triggers[self.reading.ledger.questions[place].triggers.len()..];
        if let Some(earliest) = triggers.iter().map(|trigger| trigger.time).min() {
            let spot = placement.spot(place, ListKind::Triggers, earliest, &question.id);
            let items = triggers.iter().map(|trigger| new.trigger(trigger, spot.label.as_deref()));
            self.insert(spot.after_line, spot.lines(items));
        }
    }

    fn replace_claim(&mut self, item: ItemPlace, before: &str, after: &str) -> Result<()> {
        if before == after {
            return Ok(());
        }
        let item = self.reading.item(item);
        let is_cell = Text::parse(self.reading.lines[item.line].text).is_row();
        let claim = if is_cell { after.replace('|', "\\|") } else { after.to_owned() };
        self.replace(item.parts.claim, claim)
    }
}
