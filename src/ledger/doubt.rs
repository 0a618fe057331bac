//! Reasons to wonder whether a line was made in ignorance of the answer, and of the others.

use jiff::{SignedDuration, Timestamp, tz::TimeZone};

use super::{
    Outcome,
    event::Act,
    line::{Entry, Forecast, Standing},
    question::Question,
};
use crate::{
    keyword::keywords,
    text::{counted, grouped},
};

/// A slip is noticed soon. After this long, taking a line back is a change of mind.
pub const GRACE: SignedDuration = SignedDuration::from_hours(1);

keywords! {
    /// Why a line may have had the benefit of hindsight.
    pub enum Doubt as "a doubt" {
        /// It was made after the question was due, or after the very day that it asked for.
        AfterDeadline = "after-deadline",
        /// It was made after the question had been resolved and reopened.
        AfterReopening = "after-reopening",
        /// It was imported after the ledger had an outcome, so its date rests on its source's word.
        ImportedLate = "imported-late",
        /// Its forecaster could see the others' numbers before giving their own.
        AfterReveal = "after-reveal",
        /// It was retracted more than an hour after it was made, or after an outcome.
        RetractedLate = "retracted-late",
    }
}

impl Doubt {
    /// A few words that can follow "a forecast".
    pub(crate) fn in_words(self) -> &'static str {
        match self {
            Self::AfterDeadline => "made after the due date",
            Self::AfterReopening => "made after a reopening",
            Self::ImportedLate => "imported after the outcome",
            Self::AfterReveal => "made after seeing the others",
            Self::RetractedLate => "retracted late",
        }
    }
}

/// Says what the doubts about some scored forecasts are. Returns `None` if there are no forecasts.
pub fn sentence<'a>(
    lines: impl ExactSizeIterator<Item = &'a Vec<Doubt>> + Clone,
) -> Option<String> {
    let mut counts = Vec::new();
    for doubt in Doubt::ALL {
        let count = lines.clone().filter(|doubts| doubts.contains(doubt)).count();
        if count > 0 {
            counts.push(format!("{} {}", grouped(count as u64), doubt.in_words()));
        }
    }
    let lines = counted(lines.len(), "scored forecast");
    (!counts.is_empty()).then(|| format!("There is a doubt about {lines}: {}.", counts.join(", ")))
}

impl Question {
    /// The doubts about one of this question's lines. `zone` is the ledger's.
    ///
    /// ```
    /// use calibrant::ledger::{Doubt, Ledger};
    ///
    /// let ledger = Ledger::parse("# Rain?\nresolve_by: 2026-06-30\n- 2026-07-02 · sam · 5% · dry\n");
    /// let question = &ledger.questions()[0];
    /// let line = question.latest()[0];
    /// assert_eq!(question.doubts(line, &ledger.rules().timezone), [Doubt::AfterDeadline]);
    /// ```
    pub fn doubts(&self, line: &Forecast, zone: &TimeZone) -> Vec<Doubt> {
        let mut doubts = Vec::new();
        if self.is_after_due(line, zone) {
            doubts.push(Doubt::AfterDeadline);
        }
        if self.was_reopened_before(line.time) {
            doubts.push(Doubt::AfterReopening);
        }
        if line.late_import.is_some() {
            doubts.push(Doubt::ImportedLate);
        }
        if self.reveal_to(&line.who).is_some_and(|revealed| revealed <= line.time) {
            doubts.push(Doubt::AfterReveal);
        }
        if line.retracted_at.is_some_and(|at| self.is_late_retraction(line, at)) {
            doubts.push(Doubt::RetractedLate);
        }
        doubts
    }

    /// Leaves out each line that has a doubt, and counts again each that was only retracted late.
    pub(crate) fn make_strict(&mut self, zone: &TimeZone) {
        for place in 0..self.entries.len() {
            let Entry::Forecast(line) = &self.entries[place] else { continue };
            let standing = match (line.standing, &self.doubts(line, zone)[..]) {
                (Standing::Retracted, [Doubt::RetractedLate]) => Standing::Counted,
                (Standing::Counted, [_, ..]) if self.counts(line) => Standing::Doubted,
                _ => continue,
            };
            if let Entry::Forecast(line) = &mut self.entries[place] {
                line.standing = standing;
            }
        }
    }

    /// Whether a forecast that would be scored was made after the due date.
    pub(crate) fn has_line_after_due(&self, zone: &TimeZone) -> bool {
        self.timely().next_back().is_some_and(|last| self.is_after_due(last, zone))
    }

    fn is_after_due(&self, line: &Forecast, zone: &TimeZone) -> bool {
        let made = zone.to_datetime(line.time).date();
        let had_come = matches!(self.outcome, Some(Outcome::Date(day)) if made > day);
        had_come || self.resolve_by.is_some_and(|due| made > due)
    }

    /// Whether showing `who` the others' lines would be their first sight of them.
    pub(crate) fn needs_reveal_note(&self, who: &str) -> bool {
        self.has_news_for(who) && self.reveal_to(who).is_none()
    }

    /// Whether others have forecast or written triggers, and `who` has no forecast.
    pub(crate) fn has_news_for(&self, who: &str) -> bool {
        let forecasters = self.entries.iter().map(Entry::who);
        let mut names = forecasters.chain(self.triggers.iter().map(|trigger| &trigger.who));
        self.latest_by(who).is_none() && names.any(|name| **name != *who)
    }

    /// When `who` was first able to see the others without having forecast.
    pub(crate) fn reveal_to(&self, who: &str) -> Option<Timestamp> {
        let own = self.events.iter().filter(|event| event.act == Act::Revealed && event.who == who);
        own.map(|event| event.time).min()
    }

    pub(crate) fn was_reopened_before(&self, time: Timestamp) -> bool {
        self.reopenings().any(|reopened| reopened < time)
    }

    fn is_late_retraction(&self, line: &Forecast, at: Timestamp) -> bool {
        let saw_outcome = self.reopenings().any(|reopened| line.time <= reopened && reopened < at);
        saw_outcome || at.duration_since(line.time) > GRACE
    }
}
