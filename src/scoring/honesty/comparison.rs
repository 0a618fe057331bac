//! The interval, the verdict and the evidence of a comparison, and the verdict of a back-test.

use std::cmp::Ordering;

use rand::RngExt;

use super::{Event, Random, SIZES, WORLDS, World, print_row, rates, stretched, track};
use crate::{
    probability::{Pool, PoolMethod, Probability},
    scoring::{
        Comparison, Loss,
        backtest::Panel,
        pairing::{Outcomes, Pair, pair_up},
    },
};

/// It leans the way that looks best until a rare event comes.
fn low(chance: f64) -> f64 {
    chance - 0.5 * chance.min(1.0 - chance)
}

/// It is all but as far above the truth as `low` is below, so the two nearly tie.
fn mirrored(chance: f64) -> f64 {
    chance + 0.49 * chance.min(1.0 - chance)
}

fn pairs(events: &[Event], better: fn(f64) -> f64, weights: &[f64]) -> Vec<Pair> {
    let answers = |forecast: fn(f64) -> f64| {
        let mut own = track(events, forecast);
        own.weights = weights.to_vec();
        own.answers(Loss::Brier).collect()
    };
    pair_up(answers(better), answers(low), Outcomes::Shared)
}

fn check(world: World, questions: u32, is_weighted: bool, runs: u64) {
    let calibrated: fn(f64) -> f64 = |chance| chance;
    let truth = |better: fn(f64) -> f64| world.brier(better) - world.brier(low);
    let [covered, covered_near_tie, wrong, wrong_near_tie, power] = rates(runs, |random| {
        let events = world.events(questions, random);
        let mut weights = Vec::new();
        if is_weighted {
            weights.extend(events.iter().map(|_| [0.1, 0.3, 1.0][random.random_range(0..3)]));
        }
        let apart = Comparison::from_pairs(&pairs(&events, calibrated, &weights));
        let close = Comparison::from_pairs(&pairs(&events, mirrored, &weights));
        [
            apart.difference_interval.map(|own| own.contains(truth(calibrated))),
            close.difference_interval.map(|own| own.contains(truth(mirrored))),
            Some(apart.winner() == Ordering::Greater),
            Some(close.winner() == Ordering::Greater),
            Some(apart.winner() == Ordering::Less),
        ]
    });
    let name = format!("{}{}", world.name, if is_weighted { ", weighted" } else { "" });
    print_row(&name, questions, &[&covered, &covered_near_tie, &wrong, &wrong_near_tie, &power]);
    covered.assert_at_least(0.93);
    covered_near_tie.assert_at_least(0.93);
    wrong.assert_at_most(0.03);
    wrong_near_tie.assert_at_most(0.03);
    if world.name == "ordinary" && questions >= 100 && !is_weighted {
        power.assert_at_least(0.2);
    }
}

/// Someone looks after every `step` clusters, and stops at the first verdict that is said to last.
fn check_looking(world: World, questions: u32, step: usize, runs: u64) {
    let ever = |pairs: &[Pair], winner: Ordering| {
        let step = step * world.cluster_size as usize;
        let mut looks =
            (step..=pairs.len()).step_by(step).map(|seen| Comparison::from_pairs(&pairs[..seen]));
        Some(looks.any(|look| look.is_lasting() && look.winner() == winner))
    };
    let [wrong, power] = rates(runs, |random| {
        let events = world.events(questions, random);
        [
            ever(&pairs(&events, mirrored, &[]), Ordering::Greater),
            ever(&pairs(&events, |chance| chance, &[]), Ordering::Less),
        ]
    });
    print_row(world.name, questions, &[&wrong, &power]);
    wrong.assert_at_most(0.025);
    if world.name == "ordinary" && questions >= 1000 {
        power.assert_at_least(0.5);
    }
}

/// Three members whose log-odds pool is `stretch` times the truth's, so that at 1 no method is better.
fn backtest_names_a_winner(
    world: World,
    questions: u32,
    stretch: f64,
    random: &mut Random,
) -> Option<bool> {
    let events = world.events(questions, random);
    let member = |shift: f64| {
        track(&events, |chance| {
            let log_odds = Probability::saturating(stretched(chance, stretch)).log_odds();
            Probability::from_log_odds(log_odds + shift).get()
        })
    };
    let tiny = Probability::saturating(0.0);
    let pool = |method: PoolMethod| Pool::new(method).clipped_to(tiny, tiny.complement());
    let results =
        Panel::from_tracks(&[member(-0.9), member(0.3), member(0.6)]).backtest(None, pool);
    Some(results.iter().any(|result| result.against_log_odds.winner() == Ordering::Less))
}

fn check_backtest(world: World, questions: u32, runs: u64) {
    let [wrong, power] = rates(runs, |random| {
        [1.0, 0.4].map(|stretch| backtest_names_a_winner(world, questions, stretch, random))
    });
    print_row(world.name, questions, &[&wrong, &power]);
    wrong.assert_at_most(0.05);
}

#[test]
fn a_comparison_covers_the_truth_and_rarely_names_the_worse() {
    for world in WORLDS {
        check(world, 20, false, 300);
        check(world, 100, false, 200);
        check(world, 100, true, 100);
    }
}

#[test]
fn evidence_holds_however_often_one_looks() {
    for world in WORLDS {
        check_looking(world, 100, 4, 100);
    }
}

#[test]
fn a_backtest_rarely_prefers_a_worse_method() {
    for world in WORLDS {
        check_backtest(world, 20, 100);
    }
}

#[test]
#[ignore = "takes minutes in a release build"]
fn at_length() {
    println!("\n| Questions | Count | Covered | Near a tie | Worse named | Near a tie | Power |");
    for is_weighted in [false, true] {
        for world in WORLDS {
            for questions in SIZES {
                check(world, questions, is_weighted, 10_000);
            }
        }
    }
    println!("\n| Looking | Count | False | Power |");
    for world in WORLDS {
        for questions in SIZES {
            check_looking(world, questions, questions.div_ceil(100) as usize, 2000);
        }
    }
    println!("\n| Back-test | Count | False | Power |");
    for world in WORLDS {
        for questions in SIZES {
            check_backtest(world, questions, 2000);
        }
    }
}
