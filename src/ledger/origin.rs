//! Knowing an imported question, and its lines, when they come again.

use foldhash::HashMap;
use jiff::{Timestamp, civil::Date};

use super::{line::Forecast, question::Question};

/// Stands in an origin before the time that identifies a question with no id.
pub const ASKED: &str = ", asked ";
/// Stands in an origin before the option that a question was made from.
pub const OPTION: &str = ", option ";

/// What makes two questions the same: where they were imported from, or else the title.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Identity {
    Origin(String),
    Title(String),
}

/// Forecasts by the minute in which they were made.
pub struct LinesByMinute<'a>(HashMap<i64, Vec<&'a Forecast>>);

impl Identity {
    pub fn read(question: &Question) -> Self {
        match question.notes.iter().find(|note| note.starts_with(Question::ORIGIN)) {
            Some(origin) => Self::Origin(without_seconds(origin)),
            None => Self::Title(question.title.clone()),
        }
    }

    /// What the questions share that one source made from one question: one for each option, or
    /// one for each date.
    pub fn family(&self) -> Self {
        match self {
            Self::Origin(origin) => {
                Self::Origin(origin.split(OPTION).next().unwrap_or_default().to_owned())
            }
            Self::Title(title) => {
                let dated = title.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
                let undated = dated.filter(|(_, date)| date.parse::<Date>().is_ok());
                Self::Title(undated.map_or(title.as_str(), |(title, _)| title).to_owned())
            }
        }
    }

    pub fn option(&self) -> Option<&str> {
        match self {
            Self::Origin(origin) => Some(origin.split_once(OPTION)?.1),
            Self::Title(_) => None,
        }
    }

    pub fn is_origin(&self) -> bool {
        matches!(self, Self::Origin(_))
    }

    /// Whether the source gave the question an id, which no other question can share.
    pub fn is_unique(&self) -> bool {
        matches!(self, Self::Origin(origin) if origin.ends_with(char::is_numeric) && !origin.contains(ASKED))
    }
}

impl<'a> LinesByMinute<'a> {
    pub fn new(lines: impl Iterator<Item = &'a Forecast>) -> Self {
        let mut minutes = HashMap::<_, Vec<_>>::default();
        for line in lines {
            minutes.entry(minute(line.time)).or_default().push(line);
        }
        Self(minutes)
    }

    /// The lines that give what `line` gives at about its time, whoever made them. The chances of
    /// a question's options may be on one line or on several, made within a minute.
    pub fn like(&self, line: &Forecast) -> impl Iterator<Item = &'a Forecast> {
        let minutes = (minute(line.time) - 1..=minute(line.time) + 1)
            .filter_map(|minute| self.0.get(&minute));
        minutes.flatten().copied().filter(|other| {
            let ours = line.estimate.probabilities();
            let theirs = other.estimate.probabilities();
            line.estimate == other.estimate
                || ours.len() != theirs.len() && ours.iter().any(|chance| theirs.contains(chance))
        })
    }
}

/// A spreadsheet that saves a file again drops the seconds.
pub fn minute(time: Timestamp) -> i64 {
    time.as_second().div_euclid(60)
}

fn without_seconds(origin: &str) -> String {
    let Some((source, rest)) = origin.split_once(ASKED) else { return origin.to_owned() };
    let (time, option) = rest.split_at(rest.find(OPTION).unwrap_or(rest.len()));
    match time.parse() {
        Ok(time) => format!("{source}{ASKED}{}{option}", minute(time)),
        Err(_) => origin.to_owned(),
    }
}
