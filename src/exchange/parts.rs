//! Making the parts of a question from a source's text.

use std::sync::Arc;

use jiff::Timestamp;
use unicode_normalization::UnicodeNormalization;

use crate::{
    ledger::{Entry, Estimate, Forecast, Outcome, Question, Status, names},
    probability::Probability,
    tables::Verdict,
    text::one_line,
};

pub fn forecast(time: Timestamp, who: Arc<str>, probability: Probability, why: &str) -> Entry {
    Entry::Forecast(Forecast::new(time, who, Estimate::Probability(probability), one_line(why)))
}

pub fn question(title: &str) -> Question {
    let title = Some(one_line(title).nfc().collect::<String>()).filter(|title| !title.is_empty());
    Question { title: title.unwrap_or_else(|| "Untitled".to_owned()), ..Question::default() }
}

/// Resolves or voids a yes/no question, if the verdict says to.
pub fn settle(question: &mut Question, verdict: Verdict) {
    match verdict {
        Verdict::Happened(happened) => {
            question.status = Status::Resolved;
            question.outcome = Some(Outcome::Happened(happened));
        }
        Verdict::Void => question.status = Status::Void,
        Verdict::Missing | Verdict::Open | Verdict::Text => {}
    }
}

/// A name from another tool, without the characters that a forecast line cannot hold in one.
pub fn person(prefix: &str, name: &str) -> Arc<str> {
    let name = names::made_safe(name, "·•|%<>*`\\");
    format!("{prefix}{}", if name.is_empty() { "anonymous" } else { &name }).into()
}

pub fn tags<'a>(words: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    words
        .into_iter()
        .map(|word| names::made_safe(word, ","))
        .filter(|tag| !tag.is_empty())
        .collect()
}

pub fn notes(text: &str) -> impl Iterator<Item = String> {
    text.lines().map(one_line).filter(|line| !line.is_empty())
}

/// Groups items by key, in the order in which each key first appears.
pub fn grouped<K: std::hash::Hash + Eq, T>(items: impl IntoIterator<Item = (K, T)>) -> Vec<Vec<T>> {
    let mut groups = Vec::new();
    let mut places = foldhash::HashMap::default();
    for (key, item) in items {
        let place = *places.entry(key).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
