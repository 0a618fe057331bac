//! Finding things in a ledger.

use std::{cmp::Reverse, collections::BTreeSet};

use jiff::civil::Date;

use super::{Ledger, Quarter, Question, Status, names};
use crate::{
    Code, Error, Result,
    text::{listed, quoted},
};

/// A mistyped id of a letter or two must not find some unrelated title.
const SHORTEST_TITLE_PREFIX: usize = 3;

/// One way in which a question may answer to what was typed, which is in lower case.
type Matcher = fn(&Question, &str) -> bool;

impl Ledger {
    /// The question with this id, in any letter case.
    ///
    /// # Errors
    ///
    /// Fails unless exactly one question has it.
    pub fn question(&self, id: &str) -> Result<&Question> {
        match self.with_id(id) {
            Some(question) => Ok(question),
            None => self.only_match(id, &[has_id]),
        }
    }

    /// The one question whose id, or failing that whose title, starts with what was typed.
    ///
    /// # Errors
    ///
    /// Fails if none does, or several do.
    pub fn find(&self, typed: &str) -> Result<&Question> {
        self.only_match(typed, &[has_id, has_nickname, id_starts_with, title_starts_with])
    }

    /// Tries each matcher in turn until one matches any question.
    fn only_match(&self, typed: &str, matchers: &[Matcher]) -> Result<&Question> {
        let refuse =
            |message, hint| Err(Error::new(Code::UnknownQuestion, message, hint).in_field("id"));
        let ids = |questions: &[&Question]| listed(questions.iter().map(|question| &question.id));
        for &matcher in matchers {
            match self.matching(typed, matcher).as_slice() {
                [] => {}
                [only] => return Ok(only),
                several => {
                    let message = format!("{} matches {} questions", quoted(typed), several.len());
                    return refuse(message, format!("Use one of: {}.", ids(several)));
                }
            }
        }
        let near = self.matching(typed, mentions);
        let hint = if near.is_empty() {
            "`calibrant list` shows the ids.".to_owned()
        } else {
            format!("Did you mean: {}?", ids(&near))
        };
        refuse(format!("no question has the id {}", quoted(typed)), hint)
    }

    fn matching(&self, typed: &str, matcher: Matcher) -> Vec<&Question> {
        let typed = typed.trim().to_lowercase();
        if typed.is_empty() {
            return Vec::new();
        }
        self.questions.iter().filter(|question| matcher(question, &typed)).collect()
    }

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

    /// Returns `None` for an id that no question has, or that two have.
    fn with_id(&self, id: &str) -> Option<&Question> {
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

fn has_id(question: &Question, typed: &str) -> bool {
    question.id.to_lowercase() == typed
}

fn has_nickname(question: &Question, typed: &str) -> bool {
    names::nicknames(&question.title).iter().any(|name| name == typed)
}

fn id_starts_with(question: &Question, typed: &str) -> bool {
    question.id.to_lowercase().starts_with(typed)
}

fn title_starts_with(question: &Question, typed: &str) -> bool {
    if typed.chars().filter(|c| c.is_alphanumeric()).count() < SHORTEST_TITLE_PREFIX {
        return false;
    }
    let prefix = names::slug(typed);
    let unnumbered = question.title.trim_start_matches(|c: char| !c.is_alphabetic());
    names::slug(&question.title).starts_with(&prefix)
        || names::slug(unnumbered).starts_with(&prefix)
}

fn mentions(question: &Question, typed: &str) -> bool {
    question.id.to_lowercase().contains(typed) || question.title.to_lowercase().contains(typed)
}
