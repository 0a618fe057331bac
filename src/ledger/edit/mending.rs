//! Taking back a forecast, a trigger or a whole question.

use super::{Editor, forecasts::no_single_trigger};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Doubt, Entry, Forecast, Question, Retraction, Trigger, doubt::GRACE, event, markup,
        retraction::Aim,
    },
    text::{counted, quoted},
};

impl Question {
    /// The line of `who` with this number, counting from 1 with the retracted ones.
    fn numbered_line(&self, who: &str, number: usize) -> Option<&Forecast> {
        self.all_lines().filter(|line| *line.who == *who).nth(number.checked_sub(1)?)
    }

    /// The number of one of its own lines, as [`Self::numbered_line`] takes it.
    pub(crate) fn number_of(&self, line: &Forecast) -> usize {
        let earlier = self.all_lines().take_while(|other| !std::ptr::eq(*other, line));
        earlier.filter(|other| other.who == line.who).count() + 1
    }

    /// Why `who` may not delete it at `now`, if they may not.
    pub(crate) fn bar_to_deleting(&self, who: &str, now: jiff::Timestamp) -> Option<&'static str> {
        let owners = self.triggers.iter().map(|trigger| &trigger.who);
        if self.has_had_outcome() {
            Some("it has had an outcome")
        } else if self.entries.iter().map(Entry::who).chain(owners).any(|name| **name != *who) {
            Some("others have forecast on it")
        } else if self.all_lines().any(|line| now.duration_since(line.time).abs() > GRACE) {
            Some("your forecast on it is over an hour old")
        } else {
            None
        }
    }
}

impl Editor<'_> {
    /// Cancels `who`'s last line on an open question, and returns that line. `why` may be empty.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, or `who` has no line on it.
    pub fn retract(&mut self, id: &str, who: &str, why: &str) -> Result<Forecast> {
        let place = self.open_place(id)?;
        let Some(last) = self.at(place).latest_by(who) else {
            let message = format!("{who} has no forecast on {} to retract", quoted(id));
            let hint = "Check the id and the name that you forecast under.";
            return Err(Error::new(Code::NoForecast, message, hint));
        };
        self.cancel(place, self.place_of_line(place, last), why)
    }

    /// Cancels one of `who`'s lines on an open question, and returns it. They are numbered from 1,
    /// oldest first, with the retracted ones. A line that is already retracted is left so.
    ///
    /// Any but the latest must be named in the file, which raises its format to 2.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, or `who` has no such line on it.
    pub fn retract_line(
        &mut self,
        id: &str,
        who: &str,
        number: usize,
        why: &str,
    ) -> Result<Forecast> {
        let place = self.open_place(id)?;
        let question = self.at(place);
        let Some(line) = question.numbered_line(who, number) else {
            let own = question.all_lines().filter(|line| *line.who == *who).count();
            let message = format!(
                "{who} has {} on {}, and no line {number}",
                counted(own, "line"),
                quoted(id)
            );
            let hint = format!("`calibrant show {id}` numbers each forecaster's lines.");
            return Err(Error::new(Code::NoForecast, message, hint).in_field("line"));
        };
        if line.retracted_at.is_some() {
            return Ok(line.clone());
        }
        self.cancel(place, self.place_of_line(place, line), why)
    }

    /// Withdraws one of `who`'s waiting triggers, numbered from 1, and returns it. One that is
    /// already withdrawn is left so.
    ///
    /// # Errors
    ///
    /// Fails if the question is not open, or that trigger does not exist or has fired.
    pub fn retract_trigger(&mut self, id: &str, who: &str, number: usize) -> Result<Trigger> {
        let place = self.open_place(id)?;
        let question = self.at(place);
        let mut own = question.triggers.iter().filter(|trigger| *trigger.who == *who);
        let trigger = number.checked_sub(1).and_then(|place| own.nth(place));
        let Some(trigger) = trigger.filter(|trigger| question.firing(trigger).is_none()).cloned()
        else {
            return Err(no_single_trigger(question, who, Some(number)).moved_to_field("trigger"));
        };
        if !question.is_withdrawn(&trigger) {
            let text = format!("{}{}", event::WITHDREW_TRIGGER, trigger.text);
            self.write_note(place, self.stamp(place).max(trigger.time), who, &text);
        }
        Ok(trigger)
    }

    /// Removes a question that was asked by mistake, with its lines and its prose.
    ///
    /// # Errors
    ///
    /// Fails if it has ever had an outcome, or has any forecast but those of `who` from the last
    /// hour. Such a question can only be made void, so that nobody can delete their losses.
    pub fn delete(&mut self, id: &str, who: &str) -> Result<()> {
        let place = self.place(id)?;
        let question = self.at(place);
        if let Some(bar) = question.bar_to_deleting(who, self.now) {
            let message = format!("this question cannot be deleted, as {bar}");
            let hint = if question.outcome.is_some() {
                "If it should not be scored, reopen it and make it void."
            } else {
                "Make it void instead. It then stays in the file, and is never scored."
            };
            return Err(Error::new(Code::InUse, message, hint));
        }
        self.remove(place);
        Ok(())
    }

    /// Makes the retractions of a question cancel exactly the lines that `aims` are for.
    pub(crate) fn aim(&mut self, id: &str, aims: &[Aim]) -> Result<()> {
        let place = self.place(id)?;
        self.revise(place).aim(aims);
        Ok(())
    }

    fn place_of_line(&self, place: usize, line: &Forecast) -> usize {
        let is_it = |entry: &Entry| entry.forecast().is_some_and(|own| std::ptr::eq(own, line));
        self.at(place).entries.iter().position(is_it).unwrap_or_default()
    }

    /// `line` is the place of a forecast among the question's entries.
    fn cancel(&mut self, place: usize, line: usize, why: &str) -> Result<Forecast> {
        let question = self.at(place);
        let target = &question.entries[line];
        let retraction = Retraction {
            time: self.stamp(place).max(target.time()),
            who: target.who().clone(),
            why: markup::optional(why, "why")?,
            line: None,
        };
        let mut aims = question.aims();
        aims.extend(Aim::new(retraction, &question.entries, line));
        self.revise(place).aim(&aims);

        let question = self.at(place);
        let found = aims.last().and_then(|aim| aim.line_in(&question.entries));
        let Some(line) = found.and_then(|line| question.entries[line].forecast()).cloned() else {
            return Err(Error::new(
                Code::NoForecast,
                "that line is no forecast",
                "Choose another.",
            ));
        };
        if question.doubts(&line, &self.rules().timezone).contains(&Doubt::RetractedLate) {
            let message = "this is too late for a slip, so the line is marked as retracted late";
            let hint =
                "Strict scoring still counts it. After a change of mind, add a new forecast.";
            self.warnings.push(Diagnostic::warning(Code::RetractedLate, message, hint));
        }
        Ok(line)
    }
}
