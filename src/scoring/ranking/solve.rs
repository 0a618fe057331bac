//! Solving for the effects by conjugate gradients, whose every step is one pass over the rows.
//!
//! See Hestenes and Stiefel (1952).

use super::contest::Contest;

/// The solution is taken once what is left of b is this small a part of it.
const TOLERANCE: f64 = 1e-11;
/// Entries that one solution may visit, which is a few seconds' work.
const BUDGET: usize = 1_000_000_000;
/// A well-joined tournament of any size needs fewer steps than this.
const FEWEST_STEPS: usize = 300;

/// L⁺b, which adds up to 0 in each group. Returns `None` if the steps run out, as they can when
/// thousands of forecasters are joined only in a chain.
pub fn effects(contest: &Contest, excesses: &[f64], groups: &[Vec<usize>]) -> Option<Vec<f64>> {
    let mut excesses = excesses.to_vec();
    // Rounding leaves b a little way from adding up to 0, and no effects could make up for that.
    centre(&mut excesses, groups);
    let steps = (BUDGET / contest.asked.len().max(1)).min(20 * contest.entries.len());
    let (mut effects, is_solved) = solve(contest, &excesses, 0.0, steps.max(FEWEST_STEPS));
    centre(&mut effects, groups);
    is_solved.then_some(effects)
}

/// (L + shrinkage·I)⁻¹b. The shrinkage makes every step gain ground, so this always ends.
pub fn shrunk(contest: &Contest, excesses: &[f64], shrinkage: f64) -> Vec<f64> {
    solve(contest, excesses, shrinkage, 100_000).0
}

fn centre(values: &mut [f64], groups: &[Vec<usize>]) {
    for group in groups {
        let mean = group.iter().map(|&who| values[who]).sum::<f64>() / group.len() as f64;
        for &who in group {
            values[who] -= mean;
        }
    }
}

/// Returns x such that (L + ridge·I)x = `target`, and whether it got there.
fn solve(contest: &Contest, target: &[f64], ridge: f64, steps: usize) -> (Vec<f64>, bool) {
    // Dividing by the diagonal evens out long and short records.
    let evened = |rest: &[f64]| -> Vec<f64> {
        let divide =
            |(rest, own): (&f64, &f64)| if *own > 0.0 { rest / (own + ridge) } else { 0.0 };
        rest.iter().zip(&contest.diagonal).map(divide).collect()
    };
    let mut solution = vec![0.0; target.len()];
    let mut rest = target.to_vec();
    let mut direction = evened(&rest);
    let mut size = dot(&rest, &direction);
    let small_enough = size * TOLERANCE * TOLERANCE;
    for _ in 0..steps {
        if size <= small_enough {
            break;
        }
        let mut image = contest.sum_of_gaps(|who, _| direction[who]);
        add_multiple(&mut image, ridge, &direction);
        let length = size / dot(&direction, &image);
        add_multiple(&mut solution, length, &direction);
        add_multiple(&mut rest, -length, &image);

        let mut next = evened(&rest);
        let next_size = dot(&rest, &next);
        add_multiple(&mut next, next_size / size, &direction);
        direction = next;
        size = next_size;
    }
    (solution, size <= small_enough)
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

pub fn add_multiple(to: &mut [f64], factor: f64, from: &[f64]) {
    for (to, from) in to.iter_mut().zip(from) {
        *to += factor * from;
    }
}
