//! The review's finding about ranges, which is drawn from the very first question on.

use rand::RngExt;

use super::{Review, Scope, Topic};
use crate::{
    ledger::Ledger,
    scoring::honesty::{Random, print_row, rates},
};

/// Whether the review faults someone whose 80% ranges each hold with this chance.
fn is_faulted(questions: u32, chance: f64, random: &mut Random) -> Option<bool> {
    let mut text = String::new();
    for number in 0..questions {
        let outcome = if random.random_bool(chance) { 10 } else { 30 };
        text += &format!(
            "# Job {number}\nunit: days\nstatus: resolved\noutcome: {outcome}\n\
            - 2026-01-01 · sam · 5 to 15 · plan\n"
        );
    }
    let review = Review::of(&Ledger::parse(&text), "sam", &Scope::default());
    assert_eq!(review.ranges.n, questions as usize);
    Some(review.findings.iter().any(|finding| finding.topic == Topic::Ranges))
}

fn check(runs: u64) {
    for questions in [1, 3, 7, 20, 50] {
        let [calibrated, narrow] = rates(runs, |random| {
            [is_faulted(questions, 0.8, random), is_faulted(questions, 0.4, random)]
        });
        print_row("review", questions, &[&calibrated, &narrow]);
        calibrated.assert_at_most(0.05);
        if questions >= 20 {
            narrow.assert_at_least(0.9);
        }
    }
}

#[test]
fn calibrated_ranges_are_seldom_faulted_and_narrow_ones_are() {
    check(60);
}

#[test]
#[ignore = "a long simulation"]
fn at_length() {
    check(2000);
}
