//! What is worked out once for a ledger that is looked at many times.

use std::{cmp::Reverse, collections::BTreeSet, sync::OnceLock};

use jiff::civil::Date;

use super::{Ledger, Quarter, Question, Status};

#[derive(Clone, Debug, Default)]
pub struct Index {
    places: OnceLock<foldhash::HashMap<String, usize>>,
    order: OnceLock<Vec<usize>>,
    forecasters: OnceLock<Vec<String>>,
    tags: OnceLock<Vec<String>>,
}

/// It follows from the rest of the ledger, so it never makes two differ.
impl PartialEq for Index {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Ledger {
    /// Everyone with a standing forecast, in order of name.
    pub fn forecasters(&self) -> Vec<&str> {
        let names =
            || self.questions.iter().flat_map(Question::forecasts).map(|forecast| &*forecast.who);
        self.index.forecasters.get_or_init(|| sorted(names())).iter().map(String::as_str).collect()
    }

    pub(crate) fn tags(&self) -> &[String] {
        self.index.tags.get_or_init(|| {
            sorted(self.questions.iter().flat_map(|question| &question.tags).map(String::as_str))
        })
    }

    /// The quarters in which a question was resolved, the latest first.
    pub(crate) fn quarters(&self) -> Vec<Quarter> {
        let days = self
            .questions
            .iter()
            .filter(|q| q.outcome.is_some())
            .filter_map(|q| q.falls_on(&self.rules.timezone));
        days.map(Quarter::of).collect::<BTreeSet<_>>().into_iter().rev().collect()
    }

    /// Open questions, the soonest due first, and then the most recently closed.
    pub(crate) fn by_urgency(&self) -> impl ExactSizeIterator<Item = &Question> + Clone {
        let order = self.index.order.get_or_init(|| {
            let mut order: Vec<_> = (0..self.questions.len()).collect();
            order.sort_by_cached_key(|&place| match &self.questions[place] {
                Question { status: Status::Open, resolve_by, .. } => {
                    (false, resolve_by.unwrap_or(Date::MAX), Reverse(None))
                }
                closed => (true, Date::MIN, Reverse(closed.falls_on(&self.rules.timezone))),
            });
            order
        });
        order.iter().map(|&place| &self.questions[place])
    }

    /// Nothing for an id that no question has, or that two have.
    pub(super) fn with_id(&self, id: &str) -> Option<&Question> {
        let places = self.index.places.get_or_init(|| {
            let mut places = foldhash::HashMap::default();
            for (place, question) in self.questions.iter().enumerate() {
                places
                    .entry(question.id.to_lowercase())
                    .and_modify(|twice| *twice = usize::MAX)
                    .or_insert(place);
            }
            places
        });
        self.questions.get(*places.get(&id.to_lowercase())?)
    }
}

fn sorted<'a>(names: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut names: Vec<_> =
        names.collect::<foldhash::HashSet<_>>().into_iter().map(String::from).collect();
    names.sort_unstable();
    names
}
