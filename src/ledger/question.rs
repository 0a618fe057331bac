//! A question and its history, apart from how the file lays them out.

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::{
    Estimate, Kind, Outcome,
    event::{Act, Event},
    line::{Entry, Forecast, LateImport, Standing, Trigger},
};
use crate::{
    keyword::keywords,
    probability::{Pool, Probability},
    text::strip_prefix_ignoring_case,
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

impl Question {
    /// Starts the note by which an imported question is known again.
    pub(crate) const ORIGIN: &str = "imported from ";
    /// Starts a criterion or a source that is only someone's own judgement.
    pub(crate) const SELF_JUDGED: &str = "Self-judged";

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

    /// The first note, since it was written, that withdraws a trigger of its text.
    pub(crate) fn withdrawal_of(&self, trigger: &Trigger) -> Option<Timestamp> {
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

    /// The forecasts that `who` made before the answer was known, oldest first.
    pub(crate) fn timely_by(&self, who: &str) -> impl DoubleEndedIterator<Item = &Forecast> {
        self.timely().filter(move |line| *line.who == *who)
    }

    /// The last of those, unless they withdrew it.
    pub(crate) fn final_by(&self, who: &str) -> Option<&Forecast> {
        self.timely_by(who).next_back().filter(|last| self.withdrawals().end_of(last).is_none())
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

    /// Whether a release that reads only format 1 would misread it.
    pub(crate) fn needs_format_2(&self) -> bool {
        matches!(self.kind, Kind::Date { .. }) || self.entries.iter().any(Entry::needs_format_2)
    }

    /// Whether how it resolves, or its source, names only someone's own judgement.
    pub fn is_self_judged(&self) -> bool {
        let mut texts = self.resolves.iter().chain(&self.source);
        texts.any(|text| strip_prefix_ignoring_case(text, Self::SELF_JUDGED).is_some())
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
