//! A question and its history, apart from how the file lays them out.

use std::sync::Arc;

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::{Estimate, Kind, Outcome, names};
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
    /// Where the answer came from.
    pub source: Option<String>,
    /// Remarks, and the record of changes.
    pub notes: Vec<String>,
    /// Every trigger, in the file's order.
    pub triggers: Vec<Trigger>,
    /// In order of time, and then of the file.
    pub(crate) entries: Vec<Entry>,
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
}

/// A line of a question's history.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Forecast(Forecast),
    Retraction { time: Timestamp, who: Arc<str>, why: String },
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
        self.forecasts().filter(|forecast| self.is_timely(forecast.time))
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
        self.forecasts().find(|f| {
            f.triggered && f.who == trigger.who && f.time >= trigger.time && same_text(&f.why)
        })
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

    /// Puts the entries in order and applies the retractions. Returns the places, in that order,
    /// of retractions that cancel nothing.
    pub(crate) fn settle(&mut self) -> Vec<usize> {
        if !self.entries.is_sorted_by_key(Entry::time) {
            self.entries.sort_by_key(Entry::time);
        }
        let retracts = self.entries.iter().any(|entry| matches!(entry, Entry::Retraction { .. }));
        if !retracts {
            return Vec::new();
        }
        let mut standing = foldhash::HashMap::<_, Vec<usize>>::default();
        let mut idle = Vec::new();
        for place in 0..self.entries.len() {
            let entry = &mut self.entries[place];
            let time = entry.time();
            let earlier = standing.entry(entry.who().clone()).or_default();
            if let Entry::Forecast(forecast) = entry {
                forecast.standing = Standing::for_name(&forecast.who);
                earlier.push(place);
                continue;
            }
            // Once the answer is known, a forecast made before it can no longer be taken back.
            let in_time = |&mut line: &mut usize| {
                self.is_timely(time) == self.is_timely(self.entries[line].time())
            };
            match earlier.pop_if(in_time).map(|line| &mut self.entries[line]) {
                Some(Entry::Forecast(forecast)) => forecast.standing = Standing::Retracted,
                _ => idle.push(place),
            }
        }
        idle
    }

    fn lines(&self, standing: Standing) -> impl DoubleEndedIterator<Item = &Forecast> + Clone {
        self.entries.iter().filter_map(move |entry| match entry {
            Entry::Forecast(forecast) if forecast.standing == standing => Some(forecast),
            _ => None,
        })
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
        }
    }
}

impl Standing {
    fn for_name(who: &str) -> Self {
        if names::is_pool(who) { Self::Pooled } else { Self::Counted }
    }
}

impl Entry {
    pub fn time(&self) -> Timestamp {
        match self {
            Self::Forecast(Forecast { time, .. }) | Self::Retraction { time, .. } => *time,
        }
    }

    pub fn who(&self) -> &Arc<str> {
        match self {
            Self::Forecast(Forecast { who, .. }) | Self::Retraction { who, .. } => who,
        }
    }

    pub fn who_mut(&mut self) -> &mut Arc<str> {
        match self {
            Self::Forecast(Forecast { who, .. }) | Self::Retraction { who, .. } => who,
        }
    }
}
