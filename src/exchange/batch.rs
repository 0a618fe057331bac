//! What is read from one source, and what the source may leave unsaid.

use std::{collections::BTreeMap, sync::Arc};

use jiff::{Timestamp, civil::Date, tz::TimeZone};

use super::parts::forecast;
use crate::{
    Diagnostic,
    ledger::{Entry, Forecast, Question},
    probability::Probability,
    tables::ReadingOptions,
    time::Moment,
};

#[derive(Clone, Copy)]
pub struct Defaults<'a> {
    /// Whose forecasts they are. Without it, the source's own name for them is kept.
    pub owner: Option<&'a str>,
    pub zone: &'a TimeZone,
    pub date: Option<Timestamp>,
    pub resolve_by: Option<Date>,
    pub now: Timestamp,
    pub columns: &'a ReadingOptions,
}

/// The questions of one source.
#[derive(Default)]
pub struct Batch {
    pub format: &'static str,
    /// An id is empty unless the source has a usable one.
    pub questions: Vec<Question>,
    /// How many things were left out, by reason.
    pub skipped: BTreeMap<String, u64>,
    /// Whether the source is one person's own download, so that a lone forecaster is that person.
    pub is_personal: bool,
    pub remarks: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

impl Batch {
    pub fn new(format: &'static str) -> Self {
        Self { format, ..Self::default() }
    }

    pub fn skip(&mut self, reason: &str) {
        self.skip_many(reason, 1);
    }

    pub fn skip_many(&mut self, reason: &str, count: u64) {
        if count > 0 {
            *self.skipped.entry(reason.to_owned()).or_default() += count;
        }
    }
}

impl Defaults<'_> {
    pub fn owner(&self) -> Arc<str> {
        self.owner.unwrap_or("you").into()
    }

    /// A forecast whose source gives no time. It is put as late as it could have been made.
    pub fn undated(
        &self,
        question: &Question,
        who: Arc<str>,
        probability: Probability,
        why: &str,
    ) -> Entry {
        let deadline = question.resolve_by.map(|day| Moment::from(day).or_day_start(self.zone));
        let minute = Timestamp::from_second(self.now.as_second() / 60 * 60).unwrap_or(self.now);
        let resolved =
            question.resolved.map(|at| Timestamp::from_second(at.as_second()).unwrap_or(at));
        match self.date {
            Some(date) => forecast(date, who, probability, why),
            None => forecast(
                resolved.into_iter().chain(deadline).fold(minute, Timestamp::min),
                who,
                probability,
                &format!("{why} {}", Forecast::UNDATED),
            ),
        }
    }
}
