//! Leaving a dated note on a question.

use jiff::Timestamp;

use super::Editor;
use crate::{
    Code, Diagnostic, Result,
    ledger::{
        event::{self, Act, DatedNote},
        markup,
        read::outline::Shape,
    },
    text::{one_line, quoted},
    time,
};

impl Editor<'_> {
    /// Adds a dated note by `who`.
    ///
    /// # Errors
    ///
    /// Fails if no question has the id, or the text is empty.
    pub fn note(&mut self, id: &str, who: &str, text: &str) -> Result<()> {
        let place = self.place(id)?;
        let mut text = markup::required(text, "note")?;
        // Someone's own words must not pass for a reopening or a reveal.
        if Act::read(&text, &self.rules().timezone).is_some() {
            text = format!("wrote \"{text}\"");
        }
        self.write_note(place, self.stamp(place), who, &text);
        Ok(())
    }

    /// Records that `who` can see the others' forecasts, which puts a doubt on their later lines.
    /// Nothing is recorded if they have forecast already, or nobody else has.
    ///
    /// # Errors
    ///
    /// Fails if no question has the id.
    pub fn reveal(&mut self, id: &str, who: &str) -> Result<()> {
        let place = self.place(id)?;
        self.note_reveal(place, who);
        Ok(())
    }

    pub(super) fn note_reveal(&mut self, place: usize, who: &str) {
        if self.at(place).needs_reveal_note(who) {
            self.note_if_possible(place, who, event::REVEALED);
        }
    }

    pub(super) fn has_room_for_notes(&self, place: usize) -> bool {
        let node = self.reading.question_nodes.get(place);
        node.is_none_or(|&node| self.reading.outline.nodes[node].shape != Shape::Row)
    }

    /// A note that the edit can do without. Where the layout has no place for it, it is a warning.
    pub(super) fn note_if_possible(&mut self, place: usize, who: &str, text: &str) {
        if self.has_room_for_notes(place) {
            return self.write_note(place, self.stamp(place), who, text);
        }
        let id = quoted(&self.at(place).id);
        let message = format!("the table that holds {id} has no place for this note: {text}");
        let hint =
            "To keep such notes, move the ledger to the standard form with `calibrant tidy`.";
        self.warnings.push(Diagnostic::warning(Code::NotNoted, message, hint));
    }

    /// A note that the edit needs, so that it is refused where the layout has no place for one.
    pub(super) fn write_note(&mut self, place: usize, time: Timestamp, who: &str, text: &str) {
        let zone = self.rules().timezone.clone();
        let who = signature(who);
        let note = DatedNote { time: &time::written(time, &zone), who: &who, text };
        let question = &mut self.revise(place).question;
        question.notes.push(one_line(&note.written()));
        question.read_events(&zone);
    }
}

/// A name as it can stand between the other parts of a note.
pub fn signature(who: &str) -> String {
    let who = one_line(&who.replace(['·', '|'], " "));
    if who.is_empty() { "someone".to_owned() } else { who }
}
