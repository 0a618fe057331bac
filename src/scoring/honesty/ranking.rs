//! The intervals of the fair ranking.

use rand::RngExt;

use super::{SIZES, WORLDS, World, print_row, rates, stretched, track};
use crate::scoring::{Loss, ranking::fair_ranking};

/// How each forecaster stretches the true log-odds. The first is calibrated, and the last the worst.
const FACTORS: [f64; 6] = [1.0, 0.8, 1.3, 0.6, 2.0, 0.2];

fn check(world: World, questions: u32, runs: u64) {
    let briers = FACTORS.map(|factor| world.brier(|chance| stretched(chance, factor)));
    let mean = briers.iter().sum::<f64>() / briers.len() as f64;
    let [best, too_sure, worst, power] = rates(runs, |random| {
        let events = world.events(questions, random);
        let tracks = FACTORS.map(|factor| {
            let answered: Vec<_> =
                events.iter().copied().filter(|_| random.random_bool(0.6)).collect();
            track(&answered, |chance| stretched(chance, factor))
        });
        let ranking = fair_ranking(tracks.len(), |who| tracks[who].answers(Loss::Brier), true);
        let interval = |who: usize| ranking.standings[who]?.effect_interval;
        let covers = |who: usize| Some(interval(who)?.contains(briers[who] - mean));
        [covers(0), covers(4), covers(5), interval(5).map(|own| own.low() > 0.0)]
    });
    print_row(world.name, questions, &[&best, &too_sure, &worst, &power]);
    for covered in [best, too_sure, worst] {
        covered.assert_at_least(0.93);
    }
}

#[test]
fn the_interval_of_an_effect_covers_the_truth() {
    for world in WORLDS {
        check(world, 20, 200);
        check(world, 100, 100);
    }
}

#[test]
#[ignore = "takes a minute in a release build"]
fn at_length() {
    println!("\n| Fair effects | Count | Calibrated | Too sure | Too timid | Power |");
    for world in WORLDS {
        for questions in SIZES {
            check(world, questions, 5000);
        }
    }
}
