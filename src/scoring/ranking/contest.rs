//! Who answered each question and what they lost, packed so that a pass over it is quick.

use std::ops::Range;

use crate::scoring::{Observation, stakes::Answer};

/// An entry is one forecaster's mean loss on one question. The entries of a question lie together.
pub struct Contest {
    pub forecasters: usize,
    /// The questions that two or more answered.
    pub questions: Vec<SharedQuestion>,
    pub sets_differ: bool,
    /// The forecaster of each entry.
    pub members: Vec<u32>,
    pub losses: Vec<f64>,
    /// The loss of each entry had the outcome been the other, if that was asked for.
    pub other_losses: Vec<f64>,
    /// The weight of each entry, with a mean of 1. It is empty if they are all alike.
    weights: Vec<f64>,
}

#[derive(Clone, Default)]
pub struct SharedQuestion {
    pub entries: Range<usize>,
    pub cluster: u32,
}

/// How much of the last entry of a question has been seen, for a forecaster who answered it again.
#[derive(Clone, Copy, Default)]
struct SoFar {
    mass: f64,
    shares: f64,
}

impl Contest {
    pub fn new<Answers: Iterator<Item = Answer>>(
        forecasters: usize,
        answers_of: impl Fn(usize) -> Answers,
        keeps_other_losses: bool,
    ) -> Self {
        let named =
            |who| answers_of(who).filter(|answer| answer.footing.question != Observation::ALONE);
        let mut sizes = Vec::new();
        let mut is_weighted = false;
        for answer in (0..forecasters).flat_map(named) {
            let question = answer.footing.question as usize;
            if sizes.len() <= question {
                sizes.resize(question + 1, 0);
            }
            sizes[question] += 1;
            is_weighted |= answer.footing.weight != 1.0;
        }

        let mut contest = Self::with_room(forecasters, &sizes);
        let room = contest.members.len();
        if keeps_other_losses {
            contest.other_losses = vec![0.0; room];
        }
        if is_weighted {
            contest.weights = vec![0.0; room];
        }
        let mut so_far = vec![SoFar::default(); sizes.len()];
        for who in 0..forecasters {
            for answer in named(who) {
                contest.enter(who as u32, &answer, &mut so_far[answer.footing.question as usize]);
            }
        }
        contest.finish()
    }

    fn with_room(forecasters: usize, sizes: &[usize]) -> Self {
        let mut questions = Vec::with_capacity(sizes.len());
        let mut room = 0;
        for size in sizes {
            questions.push(SharedQuestion { entries: room..room, cluster: 0 });
            room += size;
        }
        Self {
            forecasters,
            questions,
            sets_differ: false,
            members: vec![0; room],
            losses: vec![0.0; room],
            other_losses: Vec::new(),
            weights: Vec::new(),
        }
    }

    /// Forecasters come one after another, so a repeat can only be of a question's last entry.
    fn enter(&mut self, who: u32, answer: &Answer, so_far: &mut SoFar) {
        let question = &mut self.questions[answer.footing.question as usize];
        question.cluster = answer.footing.cluster;
        if question.entries.is_empty() || self.members[question.entries.end - 1] != who {
            self.members[question.entries.end] = who;
            question.entries.end += 1;
            *so_far = SoFar::default();
        }
        let entry = question.entries.end - 1;
        so_far.mass += answer.footing.mass();
        so_far.shares += answer.footing.share;
        let part = answer.footing.mass() / so_far.mass;
        self.losses[entry] += part * (answer.loss() - self.losses[entry]);
        if let Some(other) = self.other_losses.get_mut(entry) {
            *other += part * (answer.stakes.loss_if(1.0 - answer.outcome) - *other);
        }
        if let Some(weight) = self.weights.get_mut(entry) {
            *weight = so_far.mass / so_far.shares;
        }
    }

    fn finish(mut self) -> Self {
        let sizes = self.questions.iter().map(|question| question.entries.len());
        self.sets_differ = sizes.clone().any(|size| size > 0 && size < self.forecasters);
        let mean_weight = self.weights.iter().sum::<f64>() / sizes.sum::<usize>() as f64;
        for weight in &mut self.weights {
            *weight /= mean_weight;
        }
        self.questions.retain(|question| question.entries.len() > 1);
        self
    }

    pub fn weight(&self, entry: usize) -> f64 {
        self.weights.get(entry).copied().unwrap_or(1.0)
    }

    pub fn member(&self, entry: usize) -> usize {
        self.members[entry] as usize
    }

    /// For each forecaster, the weighted sum of their entries' values minus each question's mean.
    pub fn sum_of_gaps(&self, value: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sums = vec![0.0; self.forecasters];
        for question in &self.questions {
            let mut total = 0.0;
            let mut mass = 0.0;
            for entry in question.entries.clone() {
                total += self.weight(entry) * value(entry);
                mass += self.weight(entry);
            }
            let mean = total / mass;
            for entry in question.entries.clone() {
                sums[self.member(entry)] += self.weight(entry) * (value(entry) - mean);
            }
        }
        sums
    }

    /// How much more each forecaster lost than the others on the same questions: b.
    pub fn excesses(&self) -> Vec<f64> {
        self.sum_of_gaps(|entry| self.losses[entry])
    }

    /// The diagonal of L.
    pub fn diagonal(&self) -> Vec<f64> {
        let mut diagonal = vec![0.0; self.forecasters];
        for question in &self.questions {
            let mass: f64 = question.entries.clone().map(|entry| self.weight(entry)).sum();
            for entry in question.entries.clone() {
                let weight = self.weight(entry);
                diagonal[self.member(entry)] += weight * (1.0 - weight / mass);
            }
        }
        diagonal
    }

    /// The sets of forecasters whom shared questions join, largest first.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut leaders: Vec<_> = (0..self.forecasters).collect();
        for question in &self.questions {
            let first = leader_of(self.member(question.entries.start), &mut leaders);
            for entry in question.entries.clone() {
                let other = leader_of(self.member(entry), &mut leaders);
                leaders[other] = first;
            }
        }
        let mut groups = vec![Vec::new(); self.forecasters];
        for who in 0..self.forecasters {
            groups[leader_of(who, &mut leaders)].push(who);
        }
        groups.retain(|group| !group.is_empty());
        groups.sort_by_key(|group| (std::cmp::Reverse(group.len()), group[0]));
        groups
    }
}

/// Follows a forecaster's leaders to the one who has none, and shortens the way for next time.
fn leader_of(mut who: usize, leaders: &mut [usize]) -> usize {
    while leaders[who] != who {
        leaders[who] = leaders[leaders[who]];
        who = leaders[who];
    }
    who
}
