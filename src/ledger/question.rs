//! A question and its history, apart from how the file lays them out.

use std::sync::Arc;

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::{
    Estimate, Kind, Outcome,
    event::{Act, Event},
    names,
};
use crate::{
    keyword::keywords,
    probability::{Pool, Probability},
};

keywords! {
    /// Where a question stands.
    #[derive(Default)]
    pub enum Status as "a status" {
        /// Waiting for its answer.
        #[default]
        Open = "open" | "pending" | "active" | "unresolved",
        /// Answered.
        Resolved = "resolved" | "settled",
        /// It cannot be answered, and is never scored.
        Void = "void" | "voided" | "annulled" | "cancelled" | "canceled" | "ambiguous" | "withdrawn"
            | "cancel" | "mkt" | "n/a" | "push",
    }
}

/// A question, with everything that was said about it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Question {
    /// Its short name, unique in the ledger whatever the letter case.
    pub id: String,
    /// The question itself.
    pub title: String,
    /// What sort of answer it has.
    pub kind: Kind,
    /// How anyone could settle it.
    pub resolves: Option<String>,
    /// The day by which it is settled.
    pub resolve_by: Option<Date>,
    /// Its topics.
    pub tags: Vec<String>,
    /// How often such things happen.
    pub base_rate: Option<Probability>,
    /// The cases that the base rate counts.
    pub reference_class: Option<String>,
    /// Where it stands.
    pub status: Status,
    /// Its answer, only while it is resolved.
    pub outcome: Option<Outcome>,
    /// When the answer became known.
    pub resolved: Option<Timestamp>,
    /// Who recorded the answer.
    pub resolved_by: Option<String>,
    /// Where the answer came from.
    pub source: Option<String>,
    /// Remarks, and the record of changes.
    pub notes: Vec<String>,
    /// Every trigger, in the file's order.
    pub triggers: Vec<Trigger>,
    /// In order of time, and then of the file.
    pub(crate) entries: Vec<Entry>,
    /// What the notes say was done to it.
    pub(crate) events: Vec<Event>,
    pub(crate) is_outcome_imported: bool,
}

/// One forecast line.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// When it was made.
    pub time: Timestamp,
    /// Who made it.
    pub who: Arc<str>,
    /// What it says.
    pub estimate: Estimate,
    /// The reason, which starts `trigger:` when a trigger fired.
    pub why: String,
    /// The vague word that the number replaces.
    pub word: Option<String>,
    /// When the evidence was collected.
    pub data_at: Option<Timestamp>,
    /// The forecaster's own base rate.
    pub base_rate: Option<Probability>,
    /// Whether it came from a trigger.
    pub triggered: bool,
    pub(crate) standing: Standing,
    pub(crate) retracted_at: Option<Timestamp>,
    pub(crate) late_import: Option<LateImport>,
}

/// A move decided beforehand: if this happens, I go to that.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Trigger {
    /// When it was written.
    pub time: Timestamp,
    /// Whose it is.
    pub who: Arc<str>,
    /// The forecast that it moves to.
    pub estimate: Estimate,
    /// What would have to happen.
    pub text: String,
}

/// Whether a forecast line counts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    Counted,
    Retracted,
    Pooled,
    /// Left out by strict scoring.
    Doubted,
}

/// The mark on a line that was imported into a question that had had an outcome.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LateImport {
    /// The ledger itself had resolved the question.
    Unscored,
    /// The outcome was imported too, as when two people's sheets come in one after the other.
    Scored,
}

/// A line of a question's history.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Forecast(Forecast),
    Retraction(Retraction),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Retraction {
    pub time: Timestamp,
    pub who: Arc<str>,
    pub why: String,
    /// Without one, it cancels its forecaster's latest line.
    pub line: Option<LineName>,
}

/// Names one of a forecaster's lines.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineName {
    pub time: Timestamp,
    /// Its place among their lines of that time, from 1.
    pub number: usize,
}

impl Question {
    /// Starts the note by which an imported question is known again.
    pub(crate) const ORIGIN: &str = "imported from ";

    /// The forecasters' lines that stand, oldest first: none retracted, and no pools.
    pub fn forecasts(&self) -> impl DoubleEndedIterator<Item = &Forecast> + Clone {
        self.lines(Standing::Counted)
    }

    /// The lines that their forecasters cancelled.
    pub fn retracted(&self) -> impl Iterator<Item = &Forecast> {
        self.lines(Standing::Retracted)
    }

    /// The lines by `combined` or `pooled`, which are never scored or pooled again.
    pub fn pooled_lines(&self) -> impl Iterator<Item = &Forecast> {
        self.lines(Standing::Pooled)
    }

    /// The forecasts made before the answer was known.
    pub fn timely(&self) -> impl DoubleEndedIterator<Item = &Forecast> + Clone {
        self.forecasts().filter(|forecast| self.counts(forecast))
    }

    /// The pool of [`latest`](Self::latest). Options are pooled one by one and scaled to add up to
    /// 1, and ranges take the median of each bound.
    pub fn pooled(&self, pool: Pool) -> Option<Estimate> {
        let estimates: Vec<_> =
            self.latest().into_iter().map(|forecast| &forecast.estimate).collect();
        self.kind.pooled(&estimates, pool)
    }

    /// The day that places it in a period: the earlier of `resolve_by` and `resolved`. A closed
    /// question with neither falls on the day of its last dated forecast.
    pub fn falls_on(&self, zone: &TimeZone) -> Option<Date> {
        let resolved = self.resolved.map(|resolved| zone.to_datetime(resolved).date());
        let stated = self.resolve_by.into_iter().chain(resolved).min();
        if stated.is_some() || self.status == Status::Open {
            return stated;
        }
        let last = self.forecasts().rfind(|line| !line.why.ends_with(Forecast::UNDATED))?;
        Some(zone.to_datetime(last.time).date())
    }

    /// The forecast that fired `trigger`, if one has.
    pub fn firing(&self, trigger: &Trigger) -> Option<&Forecast> {
        let same_text = |why: &str| {
            why.split_once(':')
                .is_some_and(|(_, text)| text.trim().eq_ignore_ascii_case(&trigger.text))
        };
        let waited = trigger.time..=self.withdrawal_of(trigger).unwrap_or(Timestamp::MAX);
        self.forecasts().find(|f| {
            f.triggered && f.who == trigger.who && waited.contains(&f.time) && same_text(&f.why)
        })
    }

    /// Whether its owner took `trigger` back before it fired.
    pub fn is_withdrawn(&self, trigger: &Trigger) -> bool {
        self.withdrawal_of(trigger).is_some() && self.firing(trigger).is_none()
    }

    pub(crate) fn is_waiting(&self, trigger: &Trigger) -> bool {
        self.withdrawal_of(trigger).is_none() && self.firing(trigger).is_none()
    }

    fn withdrawal_of(&self, trigger: &Trigger) -> Option<Timestamp> {
        let withdraws_it = |event: &&Event| {
            matches!(&event.act, Act::WithdrewTrigger(text) if text.eq_ignore_ascii_case(&trigger.text))
                && event.who == *trigger.who
                && event.time >= trigger.time
        };
        self.events.iter().filter(withdraws_it).map(|event| event.time).min()
    }

    /// Whether it carries `tag`, in any letter case.
    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.to_lowercase() == tag.trim().to_lowercase())
    }

    /// The timely forecasts of each forecaster, in order of name.
    pub(crate) fn histories(&self) -> Vec<Vec<&Forecast>> {
        let mut forecasts: Vec<_> = self.timely().collect();
        forecasts.sort_by(|a, b| a.who.cmp(&b.who));
        forecasts.chunk_by(|a, b| a.who == b.who).map(<[_]>::to_vec).collect()
    }

    pub(crate) fn latest_by(&self, who: &str) -> Option<&Forecast> {
        self.forecasts().rfind(|forecast| &*forecast.who == who)
    }

    pub(crate) fn happened(&self) -> Option<bool> {
        if let Some(Outcome::Happened(happened)) = self.outcome { Some(happened) } else { None }
    }

    pub(crate) fn is_timely(&self, time: Timestamp) -> bool {
        self.resolved.is_none_or(|resolved| time <= resolved)
    }

    /// Whether a line is known to have come before the answer.
    pub(crate) fn counts(&self, line: &Forecast) -> bool {
        self.is_timely(line.time) && line.late_import != Some(LateImport::Unscored)
    }

    /// Brings the events up to date with the notes, whose times are in `zone`.
    pub(crate) fn read_events(&mut self, zone: &TimeZone) {
        self.events = self.notes.iter().filter_map(|note| Event::read(note, zone)).collect();
    }

    /// Each time that an outcome was taken back.
    pub(crate) fn reopenings(&self) -> impl Iterator<Item = Timestamp> {
        self.events.iter().filter(|event| event.is_reopening()).map(|event| event.time)
    }

    pub(crate) fn has_had_outcome(&self) -> bool {
        self.status == Status::Resolved || self.reopenings().next().is_some()
    }

    /// Every forecast line, whether or not it stands, oldest first.
    pub(crate) fn all_lines(&self) -> impl DoubleEndedIterator<Item = &Forecast> + Clone {
        self.entries.iter().filter_map(Entry::forecast)
    }

    /// The lines that strict scoring has left out.
    pub(crate) fn doubted(&self) -> impl Iterator<Item = &Forecast> {
        self.lines(Standing::Doubted)
    }

    fn lines(&self, standing: Standing) -> impl DoubleEndedIterator<Item = &Forecast> + Clone {
        self.all_lines().filter(move |line| line.standing == standing)
    }
}

impl Forecast {
    /// Ends the reason of an imported forecast whose source gave no time.
    pub(crate) const UNDATED: &str = "(imported without a date)";

    pub(crate) fn new(time: Timestamp, who: Arc<str>, estimate: Estimate, why: String) -> Self {
        let standing = Standing::for_name(&who);
        Self {
            time,
            who,
            estimate,
            why,
            word: None,
            data_at: None,
            base_rate: None,
            triggered: false,
            standing,
            retracted_at: None,
            late_import: None,
        }
    }

    /// Whether two lines say the same, whatever has become of them.
    pub(crate) fn is_twin_of(&self, other: &Self) -> bool {
        self.time == other.time
            && self.who == other.who
            && self.estimate == other.estimate
            && self.why == other.why
    }

    /// Makes it stand, as if nothing had retracted it.
    pub(crate) fn restore(&mut self) {
        self.standing = Standing::for_name(&self.who);
        self.retracted_at = None;
    }
}

impl Retraction {
    /// Whether two are the same, but for how they point at their line.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.time == other.time && self.who == other.who && self.why == other.why
    }
}

impl LateImport {
    pub const ALL: [Self; 2] = [Self::Unscored, Self::Scored];

    /// As it stands after a line's reason.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Unscored => "(imported late)",
            Self::Scored => "(imported late, as was the outcome)",
        }
    }
}

impl Standing {
    fn for_name(who: &str) -> Self {
        if names::is_pool(who) { Self::Pooled } else { Self::Counted }
    }
}

impl Entry {
    pub fn forecast(&self) -> Option<&Forecast> {
        match self {
            Self::Forecast(line) => Some(line),
            Self::Retraction(_) => None,
        }
    }

    pub fn forecast_mut(&mut self) -> Option<&mut Forecast> {
        match self {
            Self::Forecast(line) => Some(line),
            Self::Retraction(_) => None,
        }
    }

    /// Whether a release that reads only format 1 would misread it.
    pub fn needs_format_2(&self) -> bool {
        matches!(self, Self::Retraction(Retraction { line: Some(_), .. }))
    }

    pub fn time(&self) -> Timestamp {
        match self {
            Self::Forecast(Forecast { time, .. }) | Self::Retraction(Retraction { time, .. }) => {
                *time
            }
        }
    }

    pub fn who(&self) -> &Arc<str> {
        match self {
            Self::Forecast(Forecast { who, .. }) | Self::Retraction(Retraction { who, .. }) => who,
        }
    }

    pub fn who_mut(&mut self) -> &mut Arc<str> {
        match self {
            Self::Forecast(Forecast { who, .. }) | Self::Retraction(Retraction { who, .. }) => who,
        }
    }
}
