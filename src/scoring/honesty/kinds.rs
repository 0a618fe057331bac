//! The intervals and verdicts of choices, ranges and quantiles.

use std::cmp::Ordering;

use rand::RngExt;
use rand_distr::StandardNormal;
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

use super::{Random, SIZES, print_row, rates};
use crate::{
    probability::{Interval, Probability},
    scoring::{
        Answer, ChoiceRow, ChoiceScorer, Comparison, Footing, Loss, NumberScores, Quantile,
        QuantileRow, QuantileScores, RangeRow, Scorer, Width,
        pairing::{Outcomes, pair_up},
        recalibration::{Correction, Recalibration},
    },
};

/// The equally likely true chances of a choice's options.
const CHOICES: [[f64; 3]; 3] = [[0.6, 0.3, 0.1], [0.2, 0.3, 0.5], [0.95, 0.04, 0.01]];
/// The equally likely standard deviations of a number, whose mean is 0.
const SPREADS: [f64; 3] = [1.0, 3.0, 10.0];
const LEVELS: [f64; 5] = [0.05, 0.25, 0.5, 0.75, 0.95];
/// The worse forecaster takes the spread to be this part of what it is.
const NARROW: f64 = 0.5;

fn footing(question: u32, cluster_size: u32) -> Footing {
    Footing { cluster: question / cluster_size, ..Footing::on(question) }
}

/// One draw for each question. Those of a cluster are all the same.
fn draws<T: Copy>(
    questions: u32,
    cluster_size: u32,
    mut draw: impl FnMut() -> T,
) -> Vec<(Footing, T)> {
    let clusters: Vec<_> = (0..questions / cluster_size).map(|_| draw()).collect();
    (0..questions)
        .map(|question| {
            (footing(question, cluster_size), clusters[(question / cluster_size) as usize])
        })
        .collect()
}

fn compared(
    better: impl Iterator<Item = Answer>,
    worse: impl Iterator<Item = Answer>,
) -> Comparison {
    Comparison::from_pairs(&pair_up(better.collect(), worse.collect(), Outcomes::Shared))
}

fn choice(kind: usize, happened: usize, slope: f64, footing: Footing) -> ChoiceRow {
    let chances =
        Correction { intercept: 0.0, slope }.of_choice(&CHOICES[kind].map(Probability::saturating));
    ChoiceRow { footing, options: ["a", "b", "c"].map(String::from).into(), chances, happened }
}

/// The long-run mean of a value of the rows of someone who raises the true chances to `slope`.
fn choice_truth(slope: f64, value: impl Fn(&ChoiceRow) -> f64) -> f64 {
    let mut total = 0.0;
    for (kind, chances) in CHOICES.iter().enumerate() {
        for (happened, chance) in chances.iter().enumerate() {
            total += chance * value(&choice(kind, happened, slope, Footing::on(0)));
        }
    }
    total / CHOICES.len() as f64
}

fn draw_choice(random: &mut Random) -> (usize, usize) {
    let kind = random.random_range(0..CHOICES.len());
    let luck: f64 = random.random();
    let [first, second, _] = CHOICES[kind];
    (kind, usize::from(luck > first) + usize::from(luck > first + second))
}

fn check_choices(questions: u32, cluster_size: u32, runs: u64) {
    let brier = |slope| choice_truth(slope, |row| row.loss(Loss::Brier));
    let log = choice_truth(1.0, |row| row.loss(Loss::Log));
    let rps = choice_truth(1.0, ChoiceRow::rps);
    let accuracy = (0.6 + 0.5 + 0.95) / 3.0;
    let all = rates(runs, |random| {
        let drawn = draws(questions, cluster_size, || draw_choice(random));
        let rows = |slope| -> Vec<_> {
            drawn
                .iter()
                .map(|&(footing, (kind, happened))| choice(kind, happened, slope, footing))
                .collect()
        };
        let [calibrated, too_sure] = [rows(1.0), rows(2.5)];
        let scorer = ChoiceScorer {
            scorer: Scorer::new(),
            questions: &[],
            is_ordered: true,
            is_weighted: false,
        };
        let scores = scorer.score(&[("", &calibrated)]);
        let answer = |row: &ChoiceRow| row.answer(Loss::Brier);
        let comparison = compared(calibrated.iter().map(answer), too_sure.iter().map(answer));
        let gains = |rows: &[ChoiceRow]| {
            Some(
                Recalibration::test_forwards(
                    rows.iter().map(|row| (u64::from(row.footing.cluster), row)).collect(),
                )
                .gain,
            )
        };
        let covers = |interval: Option<Interval>, truth| interval.map(|own| own.contains(truth));
        [
            covers(scores.brier_interval, brier(1.0)),
            covers(scores.log_interval, log),
            covers(scores.rps_interval, rps),
            covers(scores.accuracy_interval, accuracy),
            covers(comparison.difference_interval, brier(1.0) - brier(2.5)),
            Some(comparison.winner() == Ordering::Greater),
            Some(comparison.winner() == Ordering::Less),
            Some(scores.classes.iter().any(|class| class.measures.calibration_fault.is_some())),
            gains(&calibrated),
            gains(&too_sure),
        ]
    });
    print_row(&format!("clusters of {cluster_size}"), questions, &all.each_ref());
    let [covered @ .., worse_named, _, false_label, false_gain, _] = all;
    for rate in covered {
        rate.assert_at_least(0.93);
    }
    worse_named.assert_at_most(0.03);
    false_label.assert_at_most(0.06);
    false_gain.assert_at_most(0.05);
}

/// The long-run pinball loss at `level` of someone who scales the true spread by `factor`.
fn pinball_truth(level: f64, factor: f64) -> f64 {
    let normal = Normal::standard();
    let value = factor * normal.inverse_cdf(level);
    let excess = normal.pdf(value) - value * normal.sf(value);
    (excess + (1.0 - level) * value) * SPREADS.iter().sum::<f64>() / SPREADS.len() as f64
}

fn draw_number(random: &mut Random) -> (f64, f64) {
    let spread = SPREADS[random.random_range(0..SPREADS.len())];
    (spread, spread * random.sample::<f64, _>(StandardNormal))
}

fn check_ranges(questions: u32, cluster_size: u32, runs: u64) {
    let truth = |factor| 10.0 * (pinball_truth(0.1, factor) + pinball_truth(0.9, factor));
    let half_width = Normal::standard().inverse_cdf(0.9);
    let all = rates(runs, |random| {
        let drawn = draws(questions, cluster_size, || draw_number(random));
        let rows = |factor: f64| -> Vec<_> {
            let row = |&(footing, (spread, answer)): &(Footing, (f64, f64))| RangeRow {
                footing,
                bounds: Interval::around(0.0, factor * spread * half_width).expect("it is finite"),
                best: None,
                level: Probability::saturating(0.8),
                answer,
                unit: "".into(),
                has_logarithms: false,
            };
            drawn.iter().map(row).collect()
        };
        let [calibrated, narrow] = [rows(1.0), rows(NARROW)];
        let width =
            |rows: &[RangeRow]| NumberScores::from_rows(&rows.iter().collect::<Vec<_>>()).width();
        let comparison =
            compared(calibrated.iter().map(RangeRow::answer), narrow.iter().map(RangeRow::answer));
        [
            comparison.difference_interval.map(|own| own.contains(truth(1.0) - truth(NARROW))),
            Some(comparison.winner() == Ordering::Greater),
            Some(comparison.winner() == Ordering::Less),
            width(&calibrated).map(|width| width != Width::WithinChance),
            width(&narrow).map(|width| width == Width::TooNarrow),
        ]
    });
    print_row(&format!("clusters of {cluster_size}"), questions, &all.each_ref());
    let [covered, worse_named, _, false_width, _] = all;
    covered.assert_at_least(0.93);
    worse_named.assert_at_most(0.03);
    false_width.assert_at_most(0.07);
}

fn check_quantiles(questions: u32, cluster_size: u32, runs: u64) {
    let truth = |factor| {
        LEVELS.map(|level| 2.0 * pinball_truth(level, factor)).iter().sum::<f64>()
            / LEVELS.len() as f64
    };
    let standard =
        LEVELS.map(|level| Quantile { level, value: Normal::standard().inverse_cdf(level) });
    let all = rates(runs, |random| {
        let drawn = draws(questions, cluster_size, || draw_number(random));
        let rows = |factor: f64| -> Vec<_> {
            let row = |&(footing, (spread, answer)): &(Footing, (f64, f64))| {
                let quantiles =
                    standard.map(|own| Quantile { value: own.value * spread * factor, ..own });
                QuantileRow { footing, quantiles: quantiles.into(), answer }
            };
            drawn.iter().map(row).collect()
        };
        let [calibrated, narrow] = [rows(1.0), rows(NARROW)];
        let coverage = QuantileScores::from_rows(&calibrated.iter().collect::<Vec<_>>()).coverage;
        let covers = |place: usize| {
            coverage[place].rate_interval.map(|own| own.contains(coverage[place].level))
        };
        let comparison = compared(
            calibrated.iter().map(QuantileRow::answer),
            narrow.iter().map(QuantileRow::answer),
        );
        [
            covers(0),
            covers(1),
            comparison.difference_interval.map(|own| own.contains(truth(1.0) - truth(NARROW))),
            Some(comparison.winner() == Ordering::Greater),
            Some(comparison.winner() == Ordering::Less),
        ]
    });
    print_row(&format!("clusters of {cluster_size}"), questions, &all.each_ref());
    let [covered @ .., worse_named, _] = all;
    for rate in covered {
        rate.assert_at_least(0.93);
    }
    worse_named.assert_at_most(0.03);
}

#[test]
fn choices_are_judged_fairly() {
    check_choices(20, 1, 40);
}

#[test]
fn ranges_and_quantiles_are_judged_fairly() {
    for (questions, cluster_size) in [(20, 1), (100, 1), (100, 5)] {
        check_ranges(questions, cluster_size, 200);
        check_quantiles(questions, cluster_size, 100);
    }
}

#[test]
#[ignore = "takes minutes in a release build"]
fn at_length() {
    type Check = fn(u32, u32, u64);
    let checks: [(_, Check, _); 3] = [
        (
            "Choices | Count | Brier | Log | RPS | Accuracy | Difference | Worse named | Power | False label | False gain | Power",
            check_choices,
            2000,
        ),
        (
            "Ranges | Count | Difference | Worse named | Power | False width | Power",
            check_ranges,
            10_000,
        ),
        (
            "Quantiles | Count | 50% | 90% | Difference | Worse named | Power",
            check_quantiles,
            10_000,
        ),
    ];
    for (header, check, runs) in checks {
        println!("\n| {header} |");
        for cluster_size in [1, 5] {
            for questions in SIZES {
                check(questions, cluster_size, runs);
            }
        }
    }
}
