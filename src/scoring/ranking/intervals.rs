//! Intervals for the effects, from how far each question moved them and how far it might have.

use nalgebra::DMatrix;

use super::{
    contest::{Contest, SharedQuestion},
    solve::add_multiple,
};
use crate::{probability::Interval, scoring::uncertainty::t_quantile};

/// What the clusters did to one forecaster's effect.
#[derive(Clone, Copy, Default)]
struct Sway {
    /// How many clusters they answered in.
    clusters: f64,
    squares: f64,
    /// The least that any cluster could have moved it, under any outcomes.
    least: f64,
    greatest: f64,
}

/// What one cluster did to one forecaster's effect.
#[derive(Clone, Copy, Default)]
struct Pull {
    has_answered: bool,
    real: f64,
    least: f64,
    greatest: f64,
}

/// One interval for each forecaster.
pub fn around(effects: &[f64], contest: &Contest, groups: &[Vec<usize>]) -> Vec<Option<Interval>> {
    let Some(inverse) = inverse(contest, groups) else { return Vec::new() };
    let mut questions: Vec<_> = contest.questions.iter().collect();
    questions.sort_by_key(|question| question.cluster);

    let mut sways = vec![Sway::default(); effects.len()];
    for cluster in questions.chunk_by(|a, b| a.cluster == b.cluster) {
        let mut pulls = vec![Pull::default(); effects.len()];
        for question in cluster {
            let real = influence(question, &contest.losses, contest, effects, &inverse);
            let other = influence(question, &contest.other_losses, contest, effects, &inverse);
            for ((pull, real), other) in pulls.iter_mut().zip(real).zip(other) {
                pull.real += real;
                pull.least += real.min(other);
                pull.greatest += real.max(other);
            }
            for entry in question.entries.clone() {
                pulls[contest.member(entry)].has_answered = true;
            }
        }
        for (sway, pull) in sways.iter_mut().zip(pulls) {
            sway.clusters += f64::from(pull.has_answered);
            sway.squares += pull.real * pull.real;
            sway.least = sway.least.min(pull.least);
            sway.greatest = sway.greatest.max(pull.greatest);
        }
    }
    sways.into_iter().zip(effects).map(|(sway, &effect)| sway.interval(effect)).collect()
}

impl Sway {
    /// A t interval, after adding one cluster at each extreme.
    fn interval(self, effect: f64) -> Option<Interval> {
        let n = self.clusters;
        let shift = (self.least + self.greatest) / (n + 2.0);
        let squares = self.squares + self.least.powi(2) + self.greatest.powi(2);
        let spread = (squares - (n + 2.0) * shift * shift).max(0.0);
        let error = n * (spread / ((n + 1.0) * (n + 2.0))).sqrt();
        Interval::around(effect + n * shift, t_quantile(n + 1.0) * error)
    }
}

/// How far a question's residuals move each effect: L⁺e.
fn influence(
    question: &SharedQuestion,
    losses: &[f64],
    contest: &Contest,
    effects: &[f64],
    inverse: &DMatrix<f64>,
) -> Vec<f64> {
    let unexplained = |entry: usize| losses[entry] - effects[contest.member(entry)];
    let entries = question.entries.clone();
    let difficulty = entries.clone().map(unexplained).sum::<f64>() / entries.len() as f64;
    let count = effects.len();
    let mut influence = vec![0.0; count];
    for entry in entries {
        let column = &inverse.as_slice()[contest.member(entry) * count..][..count];
        add_multiple(&mut influence, unexplained(entry) - difficulty, column);
    }
    influence
}

/// A matrix that acts as L⁺ on residuals, which add up to 0 in each group. Adding a constant within
/// each group makes L invertible, and changes nothing for them.
fn inverse(contest: &Contest, groups: &[Vec<usize>]) -> Option<DMatrix<f64>> {
    let count = contest.forecasters;
    let mut cells = vec![0.0; count * count];
    for question in &contest.questions {
        let members = &contest.members[question.entries.clone()];
        let share = 1.0 / members.len() as f64;
        for &own in members {
            let column = &mut cells[own as usize * count..][..count];
            column[own as usize] += 1.0;
            for &other in members {
                column[other as usize] -= share;
            }
        }
    }
    for group in groups {
        for &own in group {
            for &other in group {
                cells[own * count + other] += 1.0;
            }
        }
    }
    Some(DMatrix::from_vec(count, count, cells).cholesky()?.inverse())
}
