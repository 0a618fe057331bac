//! The one verdict on calibration, for one forecaster and in a ranking.

use super::{RARE, Random, SIZES, WORLDS, World, print_row, rates, stretched, track};
use crate::scoring::{CalibrationFault, Scorer};

/// Here a record often ends before any cluster of the rarest events has come true.
const LARGE_CLUSTERS: World =
    World { name: "rare, clusters of 20", chances: RARE, cluster_size: 20 };

/// Whether each of some forecasters is labelled, where each has outcomes of their own. The first
/// stretches their log-odds by `factor`, and the others are calibrated.
fn labels(
    world: World,
    questions: u32,
    count: usize,
    factor: f64,
    random: &mut Random,
) -> Vec<Option<CalibrationFault>> {
    let mut tracks = Vec::new();
    for who in 0..count {
        let own = if who == 0 { factor } else { 1.0 };
        tracks.push(track(&world.events(questions, random), |chance| stretched(chance, own)));
    }
    let members: Vec<_> = tracks.iter().map(std::slice::from_ref).collect();
    let family = Scorer::new().score_family(&members, &[], false);
    family.into_iter().map(|(measures, _)| measures.calibration_fault).collect()
}

fn check(world: World, questions: u32, count: usize, runs: u64) {
    let [wrong, power] = rates(runs, |random| {
        let calibrated = labels(world, questions, count, 1.0, random);
        let one_too_sure = labels(world, questions, count, 2.0, random);
        [Some(calibrated.iter().any(Option::is_some)), Some(one_too_sure[0].is_some())]
    });
    print_row(world.name, questions, &[&wrong, &power]);
    wrong.assert_at_most(0.06);
    if world.name == "ordinary" && questions >= 100 {
        power.assert_at_least(0.5);
    }
}

#[test]
fn a_calibrated_forecaster_is_rarely_labelled() {
    for world in WORLDS {
        check(world, 100, 1, 40);
    }
}

#[test]
fn large_clusters_of_rare_events_rarely_bring_a_label() {
    check(LARGE_CLUSTERS, 1000, 1, 100);
}

#[test]
fn a_ranking_of_calibrated_forecasters_rarely_has_any_label() {
    check(WORLDS[0], 20, 12, 40);
}

#[test]
fn the_label_says_which_way() {
    type Forecaster = fn(f64) -> f64;
    let faults: [(Forecaster, _); 4] = [
        (|chance| stretched(chance, 2.0), CalibrationFault::Overconfident),
        (|chance| stretched(chance, 0.5), CalibrationFault::Underconfident),
        (|chance| chance.sqrt(), CalibrationFault::TooHigh),
        (|chance| chance * chance, CalibrationFault::TooLow),
    ];
    for (forecast, fault) in faults {
        let [right] = rates(20, |random| {
            let own = track(&WORLDS[0].events(1000, random), forecast);
            [Some(Scorer::new().score(&own.observations).calibration_fault == Some(fault))]
        });
        right.assert_at_least(0.99);
    }
}

#[test]
#[ignore = "takes minutes in a release build"]
fn at_length() {
    for (count, runs) in [(1, 5000), (20, 1000)] {
        println!("\n| Labels among {count} | Count | False | Power |");
        for world in WORLDS {
            for questions in SIZES {
                check(world, questions, count, runs);
            }
        }
        check(LARGE_CLUSTERS, 1000, count, runs);
    }
}
