use super::{scenario::Direction, *};
use crate::{
    probability::assert_near,
    training::{
        Move,
        test_player::{TestPlayer, reply},
    },
};

/// The readouts of 200 games. The player takes a share of each piece's weight, by whether it agrees.
fn readouts_of(share: impl Fn(bool) -> f64) -> Readouts {
    let mut player = TestPlayer::<Evidence>::start(1, Reply::default());
    for _ in 0..200 {
        for _ in 0..8 {
            let game = player.drill.games.last().unwrap();
            let belief = game.belief();
            let push = game.piece().unwrap().push();
            let odds = belief / (100.0 - belief)
                * (2.2 * push * share((belief > 50.0) == (push > 0.0))).exp();
            player.answer(reply("belief", (100.0 * odds / (1.0 + odds)).round().clamp(1.0, 99.0)));
        }
        player.respond(Reply::default());
    }
    let rounds: Vec<_> =
        player.drill.games.iter().flat_map(Game::recorded).map(|(turn, _)| turn.round).collect();
    assert_eq!(rounds.len(), 1600);
    Readouts::from_rounds(&rounds)
}

#[test]
fn the_ideal_updater_scores_about_100_with_no_bias() {
    let ideal = readouts_of(|_| 1.0);
    assert!(ideal.score.unwrap() > 99.5 && ideal.bias_index.unwrap().abs() < 0.02, "{ideal:?}");
    assert!((ideal.responsiveness.unwrap() - 1.0).abs() < 0.02, "{ideal:?}");
}

#[test]
fn a_confirmer_is_biased_and_an_evenly_cautious_player_is_not() {
    let confirmer = readouts_of(|agrees| if agrees { 1.2 } else { 0.5 });
    let cautious = readouts_of(|_| 0.5);
    assert!(confirmer.bias_index.unwrap() > 0.3, "{confirmer:?}");
    assert!(cautious.bias_index.unwrap().abs() < 0.04, "{cautious:?}");
    assert!((cautious.responsiveness.unwrap() - 0.5).abs() < 0.03, "{cautious:?}");
}

#[test]
fn standing_still_scores_about_76_and_has_no_index() {
    let still = readouts_of(|_| 0.0);
    assert!((still.score.unwrap() - 76.0).abs() < 2.0, "{still:?}");
    assert_eq!((still.score, still.bias_index), (still.standing_still, None));
}

#[test]
fn the_index_is_half_the_gap_in_excess_and_leaves_out_even_and_clamped_rounds() {
    let round = |before, push, answer| Round { before, push, answer };
    // Standing still falls short by 2.2 × r, so the means are −0.44 with the lean and −1.32 against.
    let rounds = [
        round(60.0, 0.1, 60.0),
        round(30.0, -0.3, 30.0),
        round(60.0, -0.5, 60.0),
        round(30.0, 0.7, 30.0),
    ];
    let ignored = [round(50.0, 0.5, 99.0), round(98.0, 0.9, 20.0)];
    assert_near(Readouts::from_rounds(&[&rounds[..], &ignored].concat()).bias_index.unwrap(), 0.44);
    assert_eq!(Readouts::from_rounds(&rounds[1..]).bias_index, None);
    assert_near(round(50.0, 0.5, 0.0).target(), 75.02601056);
}

#[test]
fn a_round_whose_ghost_was_seen_stays_out_of_the_record() {
    let mut player = TestPlayer::<Evidence>::start(1, reply("ghost", true));
    player.answer(reply("belief", 60));
    player.make(Move::Start(reply("ghost", false))).unwrap();
    player.answer(reply("belief", 61));
    player.answer(reply("belief", 62));
    assert_eq!(
        player.drill.games[0].recorded().map(|(turn, _)| turn.round.answer).collect::<Vec<_>>(),
        [62.0]
    );
}

#[test]
fn every_scenario_can_be_dealt_with_both_directions() {
    let scenarios = scenario::all().unwrap();
    let mut random = TestPlayer::<Evidence>::start(1, Reply::default()).random;
    assert!(scenarios.len() >= 20);
    for scenario in scenarios {
        assert!(
            scenario.evidence.len() >= 12
                && scenario.evidence.iter().all(|piece| (0.08..=0.95).contains(&piece.reliability))
        );
        for _ in 0..20 {
            let dealt = scenario.dealt(&mut random).evidence;
            let supporting = dealt.iter().filter(|piece| piece.direction == Direction::For).count();
            assert!(dealt.len() == 8 && (2..=6).contains(&supporting), "{}", scenario.id);
        }
    }
}
