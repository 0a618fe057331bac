//! The claim that a correction would have helped.

use super::{SIZES, WORLDS, World, print_row, rates, stretched, track};
use crate::scoring::recalibration::Recalibration;

fn check(world: World, questions: u32, runs: u64) {
    let [wrong, power] = rates(runs, |random| {
        let events = world.events(questions, random);
        [1.0, 2.0].map(|factor| {
            let own = track(&events, |chance| stretched(chance, factor));
            let rows = own.observations.iter().map(|row| (u64::from(row.cluster), row));
            Some(Recalibration::test_forwards(rows.collect()).gain)
        })
    });
    print_row(world.name, questions, &[&wrong, &power]);
    wrong.assert_at_most(0.05);
    if world.name == "ordinary" && questions >= 100 {
        power.assert_at_least(0.4);
    }
}

#[test]
fn a_calibrated_forecaster_is_rarely_told_of_a_gain() {
    for world in WORLDS {
        check(world, 20, 100);
        check(world, 100, 60);
    }
}

#[test]
#[ignore = "takes a minute in a release build"]
fn at_length() {
    println!("\n| Recalibration | Count | False | Power |");
    for world in WORLDS {
        for questions in SIZES {
            check(world, questions, 5000);
        }
    }
}
