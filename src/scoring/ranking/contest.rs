//! Who answered each question and what they lost, packed so that a pass over it is quick.

use std::ops::Range;

use crate::scoring::{Observation, stakes::Answer};

/// An entry is one forecaster's mean loss on one question. A forecaster's entries lie together, as
/// their answers do, so that no pass has to jump about among them.
#[derive(Default)]
pub struct Contest {
    /// Each forecaster's entries.
    pub entries: Vec<Range<usize>>,
    /// By their numbers. Some may have no entry.
    pub questions: Vec<Question>,
    /// The question of each entry.
    pub asked: Vec<u32>,
    pub losses: Vec<f64>,
    /// The loss of each entry had the outcome been the other, if that was asked for.
    pub other_losses: Vec<f64>,
    /// The diagonal of L. It is exactly 0 for someone who shares no question.
    pub diagonal: Vec<f64>,
    /// The weight of each entry, with a mean of 1. It is empty if they are all alike.
    weights: Vec<f64>,
    /// One over the sum of the weights of each question's entries.
    shares: Vec<f64>,
    /// For each forecaster, another whom shared questions join them to, or themselves.
    leaders: Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub struct Question {
    /// How many forecasters answered it.
    pub size: u32,
    pub cluster: u32,
    /// The last of them so far, and the place of it among their entries.
    last_member: u32,
    place: u32,
}

/// How much of an entry has been seen, since a forecaster may answer a question again.
#[derive(Clone, Copy)]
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
        let room = (0..forecasters).map(|who| answers_of(who).size_hint().0).sum();
        let mut contest = Self {
            asked: Vec::with_capacity(room),
            losses: Vec::with_capacity(room),
            leaders: (0..forecasters).collect(),
            ..Self::default()
        };
        let mut so_far = Vec::new();
        for who in 0..forecasters {
            let start = contest.asked.len();
            contest.entries.push(start..start);
            answers_of(who).for_each(|answer| {
                if answer.footing.question != Observation::ALONE {
                    contest.enter(who, &answer, &mut so_far, keeps_other_losses);
                }
            });
            contest.entries[who].end = contest.asked.len();
            if !contest.weights.is_empty() || so_far.iter().any(|own| own.mass != own.shares) {
                contest.weights.resize(start, 1.0);
                contest.weights.extend(so_far.iter().map(|own| own.mass / own.shares));
            }
            so_far.clear();
        }
        contest.finish()
    }

    /// `so_far` is about the entries of `who`, which are the last.
    #[inline(always)]
    fn enter(
        &mut self,
        who: usize,
        answer: &Answer,
        so_far: &mut Vec<SoFar>,
        keeps_other_losses: bool,
    ) {
        let footing = answer.footing;
        let number = footing.question as usize;
        if self.questions.len() <= number {
            self.questions.resize(number + 1, Question::default());
        }
        let question = &mut self.questions[number];
        question.cluster = footing.cluster;
        let other_loss = || answer.stakes.loss_if(1.0 - answer.outcome);
        let last_member = question.last_member as usize;
        if question.size > 0 && last_member == who {
            let own = &mut so_far[question.place as usize];
            own.mass += footing.mass();
            own.shares += footing.share;
            let part = footing.mass() / own.mass;
            let entry = self.entries[who].start + question.place as usize;
            self.losses[entry] += part * (answer.loss() - self.losses[entry]);
            if let Some(other) = self.other_losses.get_mut(entry) {
                *other += part * (other_loss() - *other);
            }
            return;
        }
        if question.size > 0 && self.leaders[last_member] != self.leaders[who] {
            let own = leader_of(who, &mut self.leaders);
            self.leaders[own] = leader_of(last_member, &mut self.leaders);
        }
        question.size += 1;
        question.last_member = who as u32;
        question.place = so_far.len() as u32;
        so_far.push(SoFar { mass: footing.mass(), shares: footing.share });
        self.asked.push(footing.question);
        self.losses.push(answer.loss());
        if keeps_other_losses {
            self.other_losses.push(other_loss());
        }
    }

    fn finish(mut self) -> Self {
        let mut masses: Vec<_> =
            self.questions.iter().map(|question| f64::from(question.size)).collect();
        if !self.weights.is_empty() {
            let mean_weight = self.weights.iter().sum::<f64>() / self.weights.len() as f64;
            masses.fill(0.0);
            for (weight, &question) in self.weights.iter_mut().zip(&self.asked) {
                *weight /= mean_weight;
                masses[question as usize] += *weight;
            }
        }
        self.shares = masses.into_iter().map(f64::recip).collect();
        self.diagonal = self.diagonal();
        self
    }

    /// Whether some forecaster left out a question that another answered.
    pub fn sets_differ(&self) -> bool {
        let sizes = 1..self.entries.len();
        self.questions.iter().any(|question| sizes.contains(&(question.size as usize)))
    }

    /// Calls `visit` with the place, question and weight of each of a forecaster's entries.
    #[inline(always)]
    fn visit_entries(&self, who: usize, mut visit: impl FnMut(usize, usize, f64)) {
        let entries = self.entries[who].clone();
        let asked = entries.clone().zip(&self.asked[entries.clone()]);
        if self.weights.is_empty() {
            for (entry, &question) in asked {
                visit(entry, question as usize, 1.0);
            }
        } else {
            for ((entry, &question), &weight) in asked.zip(&self.weights[entries]) {
                visit(entry, question as usize, weight);
            }
        }
    }

    /// The sum of `part` over a forecaster's entries. Inlined, it would keep the sum in memory.
    #[inline(never)]
    fn sum(&self, who: usize, part: impl Fn(usize, usize, f64) -> f64) -> f64 {
        let mut sum = 0.0;
        self.visit_entries(who, |entry, question, weight| sum += part(entry, question, weight));
        sum
    }

    /// For each forecaster, the weighted sum of their entries' values minus each question's mean.
    /// `value` takes a forecaster and one of their entries.
    pub fn sum_of_gaps(&self, value: impl Fn(usize, usize) -> f64) -> Vec<f64> {
        let mut means = vec![0.0; self.questions.len()];
        for who in 0..self.entries.len() {
            self.visit_entries(who, |entry, question, weight| {
                means[question] += weight * value(who, entry);
            });
        }
        for (mean, share) in means.iter_mut().zip(&self.shares) {
            *mean *= share;
        }
        let sum = |who| {
            self.sum(who, |entry, question, weight| weight * (value(who, entry) - means[question]))
        };
        (0..self.entries.len()).map(sum).collect()
    }

    /// How much more each forecaster lost than the others on the same questions: b.
    pub fn excesses(&self) -> Vec<f64> {
        self.sum_of_gaps(|_, entry| self.losses[entry])
    }

    fn diagonal(&self) -> Vec<f64> {
        let part = |_, question: usize, weight: f64| {
            let is_shared = self.questions[question].size > 1;
            if is_shared { weight * (1.0 - weight * self.shares[question]) } else { 0.0 }
        };
        (0..self.entries.len()).map(|who| self.sum(who, part)).collect()
    }

    /// The sets of forecasters whom shared questions join, largest first.
    pub fn groups(&self) -> Vec<Vec<usize>> {
        let mut leaders = self.leaders.clone();
        let mut groups = vec![Vec::new(); leaders.len()];
        for who in 0..leaders.len() {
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
