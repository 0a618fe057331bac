//! Who came, who was lost, and how the arms compared at the start.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{outcomes::Person, regression::Mean};
use crate::trial::{
    allocation::Arm, dataset::Dataset, materials::Protocol, stage::Ending, verdict::Gates,
};

#[derive(Default, Serialize)]
pub struct Flow {
    /// Everyone who answered the consent page, or was turned away before it.
    pub assessed: usize,
    pub declined: usize,
    /// By the first screening question that ruled them out.
    pub ineligible: BTreeMap<String, usize>,
    pub turned_away: usize,
    /// By stopping or by withdrawing.
    pub left_before_randomisation: usize,
    /// How many of those who left did so by withdrawing.
    pub withdrew_before_randomisation: usize,
    pub randomised: usize,
    pub excluded: usize,
    pub a: ArmFlow,
    pub b: ArmFlow,
}

#[derive(Default, Serialize)]
pub struct ArmFlow {
    pub allocated: usize,
    pub finished_module: usize,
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
    pub fn new(data: &Dataset, people: &[Person<'_>]) -> Self {
        let mut flow = Self {
            assessed: data.participants.len(),
            randomised: people.len(),
            excluded: people.iter().filter(|person| !person.is_analysable).count(),
            a: ArmFlow::new(Arm::A, people),
            b: ArmFlow::new(Arm::B, people),
            ..Self::default()
        };
        for row in &data.participants {
            match row.ending {
                Some(Ending::Declined) => flow.declined += 1,
                Some(Ending::Ineligible) => {
                    *flow.ineligible.entry(row.reason.clone()).or_default() += 1
                }
                Some(Ending::Full) => flow.turned_away += 1,
                None | Some(Ending::Withdrew) if row.randomised => {}
                None => flow.left_before_randomisation += 1,
                Some(Ending::Withdrew) => {
                    flow.left_before_randomisation += 1;
                    flow.withdrew_before_randomisation += 1;
                }
            }
        }
        flow
    }

    pub fn gates(&self, was_learnt: bool) -> Gates {
        Gates { excluded: self.excluded as u64, randomised: self.randomised as u64, was_learnt }
    }
}

impl ArmFlow {
    fn new(arm: Arm, people: &[Person<'_>]) -> Self {
        let mut flow = Self::default();
        for person in people.iter().filter(|person| person.arm == arm) {
            flow.allocated += 1;
            flow.finished_module += usize::from(person.finished_module);
            flow.withdrew += usize::from(person.has_withdrawn);
            flow.no_post_test += usize::from(!person.has_withdrawn && person.post.is_none());
            flow.failed_attention += usize::from(person.post.is_some() && !person.is_analysable);
            flow.analysed += usize::from(person.is_analysable);
            flow.followed_up += usize::from(person.is_analysable && person.follow_up.is_some());
        }
        flow
    }
}

pub fn baseline(protocol: &Protocol, data: &Dataset, people: &[Person<'_>]) -> Vec<Baseline> {
    let answers = answers_by_question(data);
    let mut rows = Vec::new();
    for question in &protocol.screening {
        // A question that lets only one answer through says nothing about the arms.
        if question.eligible_options().count() == 1 {
            continue;
        }
        let answer =
            |person: &Person<'_>| answers.get(&(person.participant, question.id.as_str())).copied();
        if question.range.is_some() {
            rows.push(Baseline::new(&question.id, people, |person| answer(person)?.parse().ok()));
        }
        for option in question.eligible_options() {
            let row = Baseline::new(&question.id, people, |person| {
                Some(f64::from(answer(person)? == option))
            });
            rows.push(Baseline { option: Some(option.clone()), ..row });
        }
    }
    rows.push(Baseline::new("pre-test calibration error", people, |person| person.pre_error()));
    rows.push(Baseline::new("pre-test Bayesian error, in points", people, |person| {
        Some(person.pre.as_ref()?.bayesian()?.absolute_error())
    }));
    if !protocol.comprehension.is_empty() {
        let row = Baseline::new("answered the comprehension check rightly", people, |person| {
            let mut are_right = true;
            for question in &protocol.comprehension {
                are_right &=
                    *answers.get(&(person.participant, &question.id))? == question.right_answer();
            }
            Some(f64::from(are_right))
        });
        rows.push(Baseline { option: Some("Yes".to_owned()), ..row });
    }
    rows
}

pub fn closing(protocol: &Protocol, data: &Dataset, people: &[Person<'_>]) -> Vec<Baseline> {
    let answers = answers_by_question(data);
    let mut rows = Vec::new();
    for question in &protocol.closing {
        for option in &question.options {
            let row = Baseline::new(&question.id, people, |person| {
                Some(f64::from(answers.get(&(person.participant, &question.id))? == option))
            });
            rows.push(Baseline { option: Some(option.clone()), ..row });
        }
    }
    rows
}

pub fn minutes_in_module(data: &Dataset, people: &[Person<'_>]) -> Baseline {
    let mut minutes = BTreeMap::<_, f64>::new();
    for row in &data.module {
        *minutes.entry(row.participant).or_default() += row.seconds / 60.0;
    }
    Baseline::new("minutes in the module", people, |person| {
        if person.finished_module { minutes.get(&person.participant).copied() } else { None }
    })
}

/// Each answer, by the participant and the question's id.
fn answers_by_question(data: &Dataset) -> BTreeMap<(u32, &str), &str> {
    let rows = data.demographics.iter();
    rows.map(|row| ((row.participant, row.question.as_str()), row.answer.as_str())).collect()
}

impl Baseline {
    fn new(name: &str, people: &[Person<'_>], value: impl Fn(&Person<'_>) -> Option<f64>) -> Self {
        let mean_in =
            |arm| Mean::new(people.iter().filter(|person| person.arm == arm).filter_map(&value));
        Self { name: name.to_owned(), option: None, a: mean_in(Arm::A), b: mean_in(Arm::B) }
    }
}
