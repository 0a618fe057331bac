//! What two branches meant, apart from how their files say it.

use std::cmp::Ordering;

use foldhash::HashMap;
use jiff::Timestamp;

use crate::{
    Code,
    ledger::{Estimate, Ledger, Question, lineage::predecessors, retraction::Aim},
};

/// The base, our branch and theirs.
pub const THREE: [usize; 3] = [0, 1, 2];

pub struct Branches<'l> {
    ledgers: [&'l Ledger; 3],
    /// For each question of each ledger, its place in `questions`.
    pub lineages: [Vec<usize>; 3],
    questions: Vec<Versions<'l>>,
}

/// One question as the base, our branch and theirs have it.
#[derive(Clone, Copy, Default)]
struct Versions<'l>([Option<&'l Question>; 3]);

/// A forecast or a trigger, as far as it takes to tell it from another.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Said<'l> {
    is_trigger: bool,
    time: Timestamp,
    who: &'l str,
    estimate: String,
    why: &'l str,
}

impl<'l> Branches<'l> {
    pub fn new(ledgers: [&'l Ledger; 3]) -> Self {
        let old = &ledgers[0].questions;
        let mut questions = vec![Versions::default(); old.len()];
        let mut new_ids = HashMap::default();
        let lineages = THREE.map(|side| {
            let own = &ledgers[side].questions;
            let mut lineages = Vec::new();
            for (question, predecessor) in own.iter().zip(predecessors(old, own)) {
                let lineage = match predecessor {
                    Some(predecessor) => predecessor.place,
                    None => *new_ids.entry(question.id.to_lowercase()).or_insert(questions.len()),
                };
                if lineage == questions.len() {
                    questions.push(Versions::default());
                }
                questions[lineage].0[side] = Some(question);
                lineages.push(lineage);
            }
            lineages
        });
        Self { ledgers, lineages, questions }
    }

    /// Whether `merged` has each question once, with exactly the lines that the branches left it.
    pub fn are_kept_by(&self, merged: &Ledger) -> bool {
        let mut found = 0;
        for versions in &self.questions {
            let Some(id) = versions.id() else { continue };
            match merged.question(id) {
                Ok(question) if versions.are_kept_by(question) => found += 1,
                _ if versions.is_deleted() => {}
                _ => return false,
            }
        }
        let errors = |ledger: &Ledger| {
            ledger.errors().filter(|error| error.code != Code::ForeignFile).count()
        };
        found == merged.questions.len()
            && errors(merged) <= errors(self.ledgers[1]) + errors(self.ledgers[2])
    }

    /// Whether one branch changed a question that the other may have either reworded beyond
    /// recognition, or deleted in favour of a new one. Only a person can say which.
    pub fn are_unclear(&self) -> bool {
        let is_unclear = |side: usize, versions: &Versions<'_>| {
            let Some(old) = versions.0[0] else { return false };
            let may_be_it = |new: &Versions<'_>| {
                let is_like = |new: &Question| {
                    (&new.resolves, new.resolve_by) == (&old.resolves, old.resolve_by)
                };
                new.0[0].is_none() && new.0[side].is_some_and(is_like)
            };
            versions.0[side].is_none()
                && versions.0[3 - side].is_some_and(|changed| changed != old)
                && old.entries.is_empty()
                && self.questions.iter().any(may_be_it)
        };
        self.questions.iter().any(|versions| is_unclear(1, versions) || is_unclear(2, versions))
    }

    /// What the retractions must cancel, for each question that both branches changed. Returns
    /// `None` if one branch retracted a line that the other altered or removed.
    pub fn aims(&self, merged: &Ledger) -> Option<Vec<(&'l str, Vec<Aim>)>> {
        let mut all = Vec::new();
        for versions in &self.questions {
            let Versions([old, Some(own), Some(other)]) = *versions else { continue };
            if old == Some(own) || old == Some(other) {
                continue;
            }
            let old = old.map(Question::aims).unwrap_or_default();
            let aims = joined_aims(&old, &own.aims(), &other.aims());
            if !aims.is_empty() {
                let id = versions.id()?;
                let entries = &merged.question(id).ok()?.entries;
                if aims.iter().any(|aim| aim.line_in(entries).is_none()) {
                    return None;
                }
                all.push((id, aims));
            }
        }
        Some(all)
    }
}

/// Those that either branch added, and those of the base that both kept.
fn joined_aims(old: &[Aim], own: &[Aim], other: &[Aim]) -> Vec<Aim> {
    let has = |aims: &[Aim], aim: &Aim| aims.iter().any(|known| known.is_same_as(aim));
    let mut aims = own.to_vec();
    aims.retain(|aim| !has(old, aim) || has(other, aim));
    aims.extend(other.iter().filter(|aim| !has(old, aim) && !has(own, aim)).cloned());
    aims
}

impl<'l> Versions<'l> {
    /// The id that it should have after the merge. Returns `None` if both branches deleted it.
    fn id(self) -> Option<&'l str> {
        let [old, own, other] = self.0.map(|version| version.map(|question| question.id.as_str()));
        if own == old { other.or(own) } else { own.or(other) }
    }

    /// Whether one branch deleted it, and the other left what it says alone.
    fn is_deleted(self) -> bool {
        let [old, own, other] = self.0;
        (own.is_none() && other == old) || (other.is_none() && own == old)
    }

    fn are_kept_by(self, merged: &Question) -> bool {
        let [old, own, other] = self.0;
        // What one branch deleted and the other changed is kept whole.
        let versions = [old, own.or(old), other.or(old)];
        if versions.iter().all(|version| *version == Some(merged)) {
            return true;
        }
        !has_two_outcomes(versions) && has_lines_of(versions, merged)
    }
}

/// Whether the branches changed where it stands in different ways, as by reopening and correcting.
fn has_two_outcomes(versions: [Option<&Question>; 3]) -> bool {
    let standing = |question: &Question| {
        (question.status, question.outcome.map(|outcome| outcome.written(question.kind.options())))
    };
    let [old, own, other] = versions.map(|version| version.map(standing).unwrap_or_default());
    own != old && other != old && own != other
}

fn has_lines_of(versions: [Option<&Question>; 3], merged: &Question) -> bool {
    // How often the base, each branch and the result have a line.
    let mut counts = HashMap::<Said<'_>, [i64; 4]>::default();
    for (side, question) in versions.into_iter().chain([Some(merged)]).enumerate() {
        for said in question.into_iter().flat_map(Said::all) {
            counts.entry(said).or_default()[side] += 1;
        }
    }
    let mut dropped_by_both = Vec::new();
    let mut own_alone = Vec::new();
    let mut other_alone = Vec::new();
    for (said, &[old, own, other, result]) in &counts {
        // A change that both made is made once.
        let wanted = match (own.cmp(&old), other.cmp(&old)) {
            (Ordering::Greater, Ordering::Greater) => own.max(other),
            (Ordering::Less, Ordering::Less) => own.min(other),
            _ => own + other - old,
        };
        if result != wanted {
            return false;
        }
        if own < old && other < old {
            dropped_by_both.push(said);
        } else if own > old && other == old {
            own_alone.push(said);
        } else if other > old && own == old {
            other_alone.push(said);
        }
    }
    let has_two_corrections = |dropped: &&Said<'_>| {
        [&own_alone, &other_alone].iter().all(|added| added.iter().any(|new| new.corrects(dropped)))
    };
    !dropped_by_both.iter().any(has_two_corrections)
}

impl<'l> Said<'l> {
    fn all(question: &'l Question) -> impl Iterator<Item = Self> {
        let new = |is_trigger, time, who, estimate: &Estimate, why| Self {
            is_trigger,
            time,
            who,
            estimate: format!("{estimate:?}"),
            why,
        };
        let lines = question.all_lines();
        let forecasts =
            lines.map(move |line| new(false, line.time, &*line.who, &line.estimate, &*line.why));
        let triggers = question.triggers.iter();
        forecasts.chain(
            triggers.map(move |own| new(true, own.time, &*own.who, &own.estimate, &*own.text)),
        )
    }

    fn corrects(&self, old: &Self) -> bool {
        let same_parts = [
            self.time == old.time,
            self.who == old.who,
            self.estimate == old.estimate,
            self.why == old.why,
        ];
        self.is_trigger == old.is_trigger && is_correction(same_parts)
    }
}

/// Whether a line that took another's place is that line, mended. `same_parts` says whether they
/// agree in time, forecaster, number and reason.
pub fn is_correction(same_parts: [bool; 4]) -> bool {
    same_parts.into_iter().filter(|&is_same| is_same).count() >= 2
}
