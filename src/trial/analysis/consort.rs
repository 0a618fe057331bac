//! Who came, who was lost, and how the arms compared at the start.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{outcomes::Person, regression::Mean};
use crate::trial::{allocation::Arm, dataset::Dataset, materials::Materials, stage::Ending};

#[derive(Serialize)]
pub struct Flow {
    /// Everyone who answered the consent page.
    pub assessed: usize,
    pub declined: usize,
    /// By the first screening question that ruled them out.
    pub ineligible: BTreeMap<String, usize>,
    pub turned_away: usize,
    pub left_before_randomisation: usize,
    pub randomised: usize,
    pub excluded: usize,
    pub a: ArmFlow,
    pub b: ArmFlow,
}

#[derive(Serialize)]
pub struct ArmFlow {
    pub allocated: usize,
    pub withdrew: usize,
    pub no_post_test: usize,
    pub failed_attention: usize,
    pub analysed: usize,
    /// Of those analysed.
    pub followed_up: usize,
}

/// A number, or whether an option was chosen, among those randomised who have not withdrawn.
#[derive(Serialize)]
pub struct Baseline {
    pub name: String,
    pub option: Option<String>,
    pub a: Mean,
    pub b: Mean,
}

impl Flow {
    pub fn of(materials: &Materials, data: &Dataset, people: &[Person<'_>]) -> Self {
        let ended = |ending| data.participants.iter().filter(move |row| row.ending == Some(ending));
        let mut ineligible = BTreeMap::new();
        ended(Ending::Ineligible)
            .for_each(|row| *ineligible.entry(row.reason.clone()).or_default() += 1);
        let [a, b] = [Arm::A, Arm::B].map(|arm| {
            let count = |is_counted: &dyn Fn(&Person<'_>) -> bool| {
                people.iter().filter(|person| person.arm == arm && is_counted(person)).count()
            };
            ArmFlow {
                allocated: count(&|_| true),
                withdrew: count(&|person| person.has_withdrawn),
                no_post_test: count(&|person| !person.has_withdrawn && person.post.is_none()),
                failed_attention: count(&|person| {
                    person.post.is_some() && !person.is_analysable(materials)
                }),
                analysed: count(&|person| person.is_analysable(materials)),
                followed_up: count(&|person| {
                    person.is_analysable(materials) && person.follow_up.is_some()
                }),
            }
        });
        let left = data
            .participants
            .iter()
            .filter(|row| !row.randomised && matches!(row.ending, None | Some(Ending::Withdrew)));
        Self {
            assessed: data.participants.len(),
            declined: ended(Ending::Declined).count(),
            ineligible,
            turned_away: ended(Ending::Full).count(),
            left_before_randomisation: left.count(),
            randomised: people.len(),
            excluded: people.len() - a.analysed - b.analysed,
            a,
            b,
        }
    }
}

pub fn baseline(materials: &Materials, data: &Dataset, people: &[Person<'_>]) -> Vec<Baseline> {
    let answers: BTreeMap<_, _> = data
        .demographics
        .iter()
        .map(|row| ((row.participant, row.question.as_str()), row.answer.as_str()))
        .collect();
    let row = |name: &str, option: Option<&String>, value: &dyn Fn(&Person<'_>) -> Option<f64>| {
        let [a, b] = [Arm::A, Arm::B].map(|arm| {
            Mean::of(people.iter().filter(|person| person.arm == arm).filter_map(value))
        });
        Baseline { name: name.to_owned(), option: option.cloned(), a, b }
    };
    let mut rows = Vec::new();
    // A question that lets only one answer through says nothing about the arms.
    for question in materials
        .protocol
        .screening
        .iter()
        .filter(|question| question.eligible_options().count() != 1)
    {
        let answer =
            |person: &Person<'_>| answers.get(&(person.participant, question.id.as_str())).copied();
        rows.extend(
            question.range.map(|_| row(&question.id, None, &|person| answer(person)?.parse().ok())),
        );
        rows.extend(question.eligible_options().map(|option| {
            row(&question.id, Some(option), &|person| Some((answer(person)? == option).into()))
        }));
    }
    rows.push(row("pre-test calibration error", None, &|person| {
        Some(person.pre.as_ref()?.error())
    }));
    rows.push(row("pre-test Bayesian error, in points", None, &|person| {
        Some(person.pre.as_ref()?.bayesian()?.absolute_error())
    }));
    rows
}
