//! Which line each retraction cancels.
//!
//! A bare `retracted` cancels its forecaster's latest line that still stands. One that names a
//! line's time cancels that line, and needs format 2.

use std::sync::Arc;

use foldhash::HashMap;
use jiff::Timestamp;

use super::{
    line::{Entry, Forecast, LineName, Retraction, Standing},
    question::Question,
};

/// A retraction with the line that it is meant for, which holds wherever the lines come to stand.
#[derive(Clone, Debug)]
pub struct Aim {
    pub retraction: Retraction,
    line: Forecast,
    /// How many lines just like it come before it.
    twins_before: usize,
}

/// Where a retraction stands among a question's entries, and where its line does, if it has one.
pub type Pairing = (usize, Option<usize>);

impl Question {
    /// Puts the entries in order and applies the retractions. Returns the places, in that order,
    /// of retractions that cancel nothing.
    pub(crate) fn settle(&mut self) -> Vec<usize> {
        if !self.entries.is_sorted_by_key(Entry::time) {
            self.entries.sort_by_key(Entry::time);
        }
        let pairings = pairings(&self.entries);
        if pairings.is_empty() {
            return Vec::new();
        }
        for line in self.entries.iter_mut().filter_map(Entry::forecast_mut) {
            line.restore();
        }
        let mut idle = Vec::new();
        for (place, line) in pairings {
            let time = self.entries[place].time();
            // Once the answer is known, a forecast made before it can no longer be taken back.
            let is_in_time =
                |&line: &usize| self.is_timely(time) == self.is_timely(self.entries[line].time());
            match line.filter(is_in_time).and_then(|line| self.entries[line].forecast_mut()) {
                Some(line) => {
                    line.standing = Standing::Retracted;
                    line.retracted_at = Some(time);
                }
                None => idle.push(place),
            }
        }
        idle
    }

    /// Each retraction that has a line, whether or not it came in time.
    pub(crate) fn aims(&self) -> Vec<Aim> {
        let mut aims = Vec::new();
        for (place, line) in pairings(&self.entries) {
            if let Some(line) = line
                && let Entry::Retraction(retraction) = &self.entries[place]
            {
                aims.extend(Aim::new(retraction.clone(), &self.entries, line));
            }
        }
        aims
    }
}

impl Aim {
    /// Returns `None` if no forecast stands at `place`.
    pub fn new(retraction: Retraction, entries: &[Entry], place: usize) -> Option<Self> {
        let line = entries.get(place)?.forecast()?;
        let is_twin = |other: &(usize, &Forecast)| other.0 < place && other.1.is_twin_of(line);
        let twins_before = made_at(entries, line.time, &line.who).filter(is_twin).count();
        Some(Self { retraction, line: line.clone(), twins_before })
    }

    pub fn is_same_as(&self, other: &Self) -> bool {
        self.retraction.is_twin_of(&other.retraction)
            && self.line.is_twin_of(&other.line)
            && self.twins_before == other.twins_before
    }

    /// The place of its line among `entries`, which are in order.
    pub fn line_in(&self, entries: &[Entry]) -> Option<usize> {
        let same_time = made_at(entries, self.line.time, &self.line.who);
        let mut twins = same_time.filter(|(_, line)| line.is_twin_of(&self.line));
        Some(twins.nth(self.twins_before)?.0)
    }
}

/// Pairs each retraction with its line. `entries` are in order.
pub fn pairings(entries: &[Entry]) -> Vec<Pairing> {
    if entries.iter().all(|entry| entry.forecast().is_some()) {
        return Vec::new();
    }
    let mut stacks = Stacks::new(entries);
    let mut pairings = Vec::new();
    for (place, entry) in entries.iter().enumerate() {
        match entry {
            Entry::Forecast(line) => stacks.push(&line.who, place),
            Entry::Retraction(retraction) => {
                let line = match retraction.line {
                    Some(name) => named(entries, name, retraction),
                    None => stacks.latest(&retraction.who),
                };
                pairings.push((place, line.filter(|&line| stacks.cancel(line))));
            }
        }
    }
    pairings
}

/// Makes each retraction cancel the line that `wanted` gives for its place. One that would do so
/// while bare is left bare, so that the file's format need not be raised.
pub fn point(entries: &mut [Entry], wanted: &HashMap<usize, usize>) {
    let mut stacks = Stacks::new(entries);
    for place in 0..entries.len() {
        let name = wanted.get(&place).map(|&line| (line, name_of(entries, line)));
        match &mut entries[place] {
            Entry::Forecast(line) => stacks.push(&line.who, place),
            Entry::Retraction(retraction) => {
                let Some((line, name)) = name else { continue };
                if retraction.line.is_some() || stacks.latest(&retraction.who) != Some(line) {
                    retraction.line = Some(name);
                }
                stacks.cancel(line);
            }
        }
    }
}

fn named(entries: &[Entry], name: LineName, retraction: &Retraction) -> Option<usize> {
    if name.time > retraction.time {
        return None;
    }
    Some(made_at(entries, name.time, &retraction.who).nth(name.number.checked_sub(1)?)?.0)
}

fn name_of(entries: &[Entry], place: usize) -> LineName {
    let time = entries[place].time();
    let up_to_it = made_at(entries, time, entries[place].who()).filter(|&(at, _)| at <= place);
    LineName { time, number: up_to_it.count() }
}

/// The forecasts that `who` made at exactly `time`, each with its place.
fn made_at<'a>(
    entries: &'a [Entry],
    time: Timestamp,
    who: &'a str,
) -> impl Iterator<Item = (usize, &'a Forecast)> {
    let first = entries.partition_point(|entry| entry.time() < time);
    let then = (first..).zip(&entries[first..]).take_while(move |(_, entry)| entry.time() == time);
    let lines = then.filter_map(|(place, entry)| Some((place, entry.forecast()?)));
    lines.filter(move |(_, line)| *line.who == *who)
}

/// Each forecaster's lines so far, and which of them are cancelled.
struct Stacks {
    lines: HashMap<Arc<str>, Vec<usize>>,
    is_cancelled: Vec<bool>,
}

impl Stacks {
    fn new(entries: &[Entry]) -> Self {
        Self { lines: HashMap::default(), is_cancelled: vec![false; entries.len()] }
    }

    fn push(&mut self, who: &Arc<str>, place: usize) {
        self.lines.entry(who.clone()).or_default().push(place);
    }

    fn latest(&mut self, who: &str) -> Option<usize> {
        let own = self.lines.get_mut(who)?;
        while own.pop_if(|line| self.is_cancelled[*line]).is_some() {}
        own.last().copied()
    }

    /// Returns whether the line still stood.
    fn cancel(&mut self, line: usize) -> bool {
        !std::mem::replace(&mut self.is_cancelled[line], true)
    }
}
