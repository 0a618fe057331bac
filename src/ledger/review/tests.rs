use super::*;
use crate::{ledger::samples, probability::assert_near};

#[test]
fn the_worked_quarter_gives_the_published_figures() {
    let review = Review::of(&Ledger::parse(samples::STANDARD), "human:sam", &Scope::default());
    for (got, want) in [
        (review.brier.base_rate, 0.224375),
        (review.brier.first, 0.316875),
        (review.brier.last, 0.19145833),
        (review.skill.first, -0.41225627),
        (review.skill.last, 0.14670381),
        (review.outside_view.mean_gap, 0.20833333),
        (review.outside_view.halfway_brier, 0.25229167),
        (review.confident.mean, 0.79285714),
    ] {
        assert_near(got.unwrap(), want);
    }
    assert_eq!(
        (review.outside_view.above, review.triggers.fired, review.triggers.toward_outcome),
        (10, 7, 6)
    );
    let topics: Vec<_> = review.findings.iter().map(|finding| finding.topic).collect();
    assert_eq!(topics, [Topic::Skill, Topic::BaseRates, Topic::Confidence]);
}

const TWO_QUARTERS: &str = "\
# A\nresolve_by: 2026-03-31\nresolved: 2026-04-01\nbase_rate: 10%\nstatus: resolved\noutcome: yes\n\
- 2026-01-01 · sam · 60% · x (base rate: 50%)\n- 2026-01-02 · sam · 95% · x\n- 2026-04-02 · sam · 99% · late\n\
# B\nresolve_by: 2026-12-31\nresolved: 2026-04-01\nstatus: resolved\noutcome: no\n\
- 2026-01-01 · sam · 90% · slip\n- 2026-01-01 · sam · retracted\n- 2026-01-01 · sam · 10% · x\n";

#[test]
fn skill_uses_only_questions_with_a_base_rate_and_prefers_ones_own() {
    let review = Review::of(&Ledger::parse(TWO_QUARTERS), "sam", &Scope::default());
    assert_eq!(
        (review.n, review.outside_view.n, review.retractions, review.untriggered_swings),
        (2, 1, 1, 1)
    );
    assert_near(review.brier.last.unwrap(), (0.0025 + 0.01) / 2.0);
    assert_near(review.skill.last.unwrap(), 1.0 - 0.0025 / 0.25);
}

#[test]
fn a_question_falls_on_the_earlier_of_its_two_dates() {
    let review = Review::of(&Ledger::parse(TWO_QUARTERS), "sam", &Scope::default());
    let trend: Vec<_> = review
        .trend
        .iter()
        .map(|quarter| (quarter.quarter.as_str(), quarter.brier.base_rate.is_some()))
        .collect();
    assert_eq!(trend, [("2026-Q1", true), ("2026-Q2", false)]);
}
