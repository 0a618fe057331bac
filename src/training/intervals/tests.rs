use std::collections::BTreeMap;

use rand_distr::{Distribution, StandardNormal};

use super::*;
use crate::{
    probability::assert_near,
    training::{
        Move,
        test_player::{TestPlayer, reply},
    },
};

impl TestPlayer<Intervals> {
    fn asked(&self) -> Vec<Quantity> {
        self.drill.pending.as_ref().unwrap().quantities().to_vec()
    }
}

fn range(low: f64, guess: f64, high: f64) -> Reply {
    reply("low", low).with("guess", guess).with("high", high)
}

#[test]
fn the_bank_is_large_varied_and_complete() {
    let quantities = &bank().unwrap().quantities;
    let mut domains = BTreeMap::<_, usize>::new();
    for quantity in quantities {
        *domains.entry(&quantity.domain).or_default() += 1;
    }
    assert_eq!(
        quantities.len() + 1,
        include_str!("../../../content/bank/questions.csv").lines().count()
    );
    assert!(
        quantities.len() >= 2000
            && domains.len() >= 8
            && domains.values().all(|count| count * 4 <= quantities.len())
    );
    assert_eq!(
        quantities.iter().map(|quantity| &quantity.question).collect::<HashSet<_>>().len(),
        quantities.len()
    );
    for quantity in quantities {
        let is_filled = !format!("{}{}", quantity.question, quantity.comparison).contains('{');
        assert!(
            is_filled
                && !quantity.unit.is_empty()
                && (quantity.scale == Scale::Linear || quantity.value > 0.0),
            "{quantity:?}"
        );
    }
}

#[test]
fn nothing_repeats_until_the_bank_is_used_up_and_domains_come_equally() {
    let mut player = TestPlayer::<Intervals>::start(1, Reply::default());
    let size = bank().unwrap().quantities.len();
    let all_but_300 =
        bank().unwrap().quantities.iter().enumerate().filter(|(at, _)| at % (size / 300) != 0);
    player.drill.seen.extend(all_but_300.map(|(_, quantity)| quantity.id.clone()));
    let left = size - player.drill.seen.len() + 1;
    for _ in 0..left {
        player.answer(range(1.0, 2.0, 3.0));
    }
    assert_eq!(
        player.drill.ranges.iter().map(|ranged| &ranged.quantity.id).collect::<HashSet<_>>().len(),
        left
    );
    assert_eq!(player.drill.seen.len(), 1);

    let mut domains = BTreeMap::<_, usize>::new();
    for _ in 0..600 {
        let drawn = bank().unwrap().draw(&HashSet::default(), &mut player.random).unwrap();
        *domains.entry(&drawn.domain).or_default() += 1;
    }
    assert!(domains.values().all(|&count| count.abs_diff(600 / domains.len()) < 25), "{domains:?}");
}

#[test]
fn honest_ranges_beat_wider_and_narrower_ones() {
    let mean_score = |stretch: f64| {
        let mut random = TestPlayer::<Intervals>::start(1, Reply::default()).random;
        let quantities = &bank().unwrap().quantities;
        let scores = quantities.iter().cycle().take(10_000).map(|quantity| {
            let (noise, error): (f64, f64) =
                (StandardNormal.sample(&mut random), quantity.spread / 3.0);
            let [low, guess, high] = [-1.0, 0.0, 1.0]
                .map(|side| (noise + side * 1.2816 * stretch) * error)
                .map(|off| match quantity.scale {
                    Scale::Log => quantity.value * 10f64.powf(off),
                    Scale::Linear => quantity.value + off,
                });
            Ranged {
                at: Timestamp::UNIX_EPOCH,
                quantity: quantity.clone(),
                level: 80,
                guess: Guess { low, guess, high },
            }
            .relative_score()
        });
        scores.sum::<f64>()
    };
    let honest = mean_score(1.0);
    assert!([0.3, 0.8, 1.25, 3.0].into_iter().all(|stretch| mean_score(stretch) > honest));
}

#[test]
fn a_size_is_scored_in_logs() {
    let guess = Guess { low: 10.0, guess: 50.0, high: 100.0 };
    let level = Probability::new(0.8).unwrap();
    assert_near(guess.score(1000.0, Scale::Log, level), 11.0);
    assert_near(guess.score(110.0, Scale::Linear, level), 190.0);
    assert!(guess.holds(10.0) && guess.holds(100.0) && !guess.holds(100.01));
}

#[test]
fn the_range_by_chance_agrees_with_scipy() {
    let by_chance = |of, level| Hits { hits: 0, of, level }.by_chance();
    assert_eq!(
        [by_chance(8, 0.8), by_chance(50, 0.8), by_chance(20, 0.5), by_chance(0, 0.8)],
        [(4, 8), (34, 45), (6, 14), (0, 0)]
    );
}

#[test]
fn a_range_out_of_order_is_refused_and_stopping_keeps_the_question() {
    let mut player = TestPlayer::<Intervals>::start(1, Reply::default());
    let asked = player.asked()[0].id.clone();
    let error = player.make(Move::Respond(range(5.0, 2.0, 9.0))).unwrap_err();
    assert_eq!(error.diagnostic().field.as_deref(), Some("low"));
    player.make(Move::Stop).unwrap();
    player.make(Move::Start(Reply::default())).unwrap();
    assert_eq!(player.asked()[0].id, asked);
}

#[test]
fn two_way_questions_compare_like_with_like_and_are_scored_by_brier() {
    let mut player = TestPlayer::<Intervals>::start(1, reply("two-way", true));
    let mut first_is_larger = 0;
    for _ in 0..60 {
        let pair = player.asked();
        assert!(
            pair[0].measure == pair[1].measure
                && pair[0].comparison == pair[1].comparison
                && pair[0].value != pair[1].value
        );
        first_is_larger += usize::from(pair[0].value > pair[1].value);
        player.answer(reply("choice", 2).with("confidence", 4));
        assert_near(
            player.drill.picks.last().unwrap().brier(),
            if pair[1].value > pair[0].value { 0.04 } else { 0.64 },
        );
    }
    assert!((18..=42).contains(&first_is_larger));
}
