//! The measures against independent values, and the laws that they obey.

use proptest::prelude::*;

use super::*;
use crate::probability::{Interval, Probability, assert_near};

fn p(value: f64) -> Probability {
    Probability::new(value).unwrap()
}

fn observe(rows: &[(f64, bool)]) -> Vec<Observation> {
    rows.iter().map(|&(forecast, happened)| Observation::new(p(forecast), happened)).collect()
}

fn score(rows: &[(f64, bool)]) -> Measures {
    Scorer::new().score(&observe(rows))
}

fn sixty_rows() -> Vec<(f64, bool)> {
    let row = |i: u32| {
        let forecast = f64::from(i * 37 % 19 + 1) / 20.0;
        (forecast, f64::from(i * 53 % 23 + 2) / 26.0 < forecast)
    };
    (0..60).map(row).collect()
}

#[test]
fn measures_agree_with_scikit_learn_and_statsmodels() {
    let m = score(&sixty_rows());
    for (got, want) in [
        (m.brier, 0.149),
        (m.log, 0.46024484977930524),
        (m.mcb, 0.014313390313390323),
        (m.dsc, 0.11503561253561254),
        (m.unc, 0.2497222222222222),
        (m.auc, 0.8692992213570634),
        (m.intercept, -0.16269337),
        (m.slope, 1.26978266),
        (m.slope_interval.map(Interval::high), 1.9283583680276073),
        (m.brier_interval.map(Interval::low), 0.10684019890215296),
        (m.brier_interval.map(Interval::high), 0.2138049623881696),
    ] {
        assert_near(got.unwrap(), want);
    }
}

#[test]
fn the_clustered_interval_agrees_with_statsmodels() {
    let rows: Vec<_> =
        observe(&sixty_rows()).into_iter().zip(0..).map(|(row, i)| row.in_cluster(i / 3)).collect();
    let m = Scorer::new().score(&rows);
    assert_near(m.brier_interval.unwrap().low(), 0.08592851);
    assert_near(m.brier_interval.unwrap().high(), 0.27588967);
    assert_eq!((m.questions, m.mcb_p), (60, None));
}

#[test]
fn each_of_many_rows_keeps_its_own_weight() {
    let observations = observe(&sixty_rows().repeat(10));
    let weights: Vec<_> = (1..=600).map(|place| f64::from(place * 7 % 601) / 600.0).collect();
    let mean = |loss: fn(Probability, bool) -> f64| {
        let losses = observations.iter().map(|row| loss(row.forecast(), row.happened()));
        let total: f64 = losses.zip(&weights).map(|(loss, weight)| loss * weight).sum();
        total / weights.iter().sum::<f64>()
    };
    let wanted = [mean(brier), mean(log_loss)];

    let track = Track { observations, weights, ..Track::default() };
    let (m, _) = Scorer::new().score_together(&[track], &[]);

    assert_near(m.brier.unwrap(), wanted[0]);
    assert_near(m.log.unwrap(), wanted[1]);
}

#[test]
fn a_certain_miss_is_counted_and_never_hidden_by_clipping() {
    let m = score(&[(1.0, false), (0.5, true)]);
    assert_eq!((m.log, m.log_interval, m.certain_misses), (None, None, 1));
    assert_near(m.log_clipped.unwrap(), 200f64.ln() / 2.0);
    assert!(m.brier_interval.is_some() && m.skill_interval.is_some());
    assert_eq!(score(&[(1.0, true), (0.0, false)]).log, Some(0.0));
}

#[test]
fn what_is_undefined_is_absent() {
    let one_class = score(&[(0.4, true), (0.7, true)]);
    assert_eq!((one_class.skill, one_class.auc, one_class.slope), (None, None, None));
    assert_eq!(score(&[(0.2, false), (0.5, false), (0.5, true), (0.9, true)]).slope, None);
    let empty = score(&[]);
    assert_eq!((empty.n, empty.brier, empty.ece, empty.bins.len()), (0, None, None, 10));
}

#[test]
fn a_typed_percentage_lands_in_the_bin_that_starts_there() {
    let rows: Vec<_> =
        (0..=10).map(|i| Observation::new(format!("{i}0%").parse().unwrap(), true)).collect();
    let counts: Vec<_> = Scorer::new().score(&rows).bins.iter().map(|bin| bin.n).collect();
    assert_eq!(counts, [1, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
}

#[test]
fn quantile_bins_keep_equal_forecasts_together() {
    let rows = observe(&[0.1, 0.2, 0.5, 0.5, 0.5, 0.5, 0.8, 1.0].map(|forecast| (forecast, true)));
    let bins = Scorer::new().with_bins(4, Binning::Quantile).unwrap().score(&rows).bins;
    assert_eq!(
        bins.iter().map(|bin| (bin.low, bin.n)).collect::<Vec<_>>(),
        [(0.0, 2), (0.5, 4), (0.8, 2)]
    );
}

#[test]
fn plain_overconfidence_is_named() {
    let rows: Vec<_> = (0..200)
        .map(|i| if i % 2 == 0 { (0.95, i % 10 < 6) } else { (0.05, i % 10 > 6) })
        .collect();
    let m = score(&rows);
    assert_eq!((m.is_miscalibrated(), m.confidence), (Some(true), Some(Confidence::Overconfident)));
}

#[test]
fn other_kinds_of_question_score_by_their_formulas() {
    assert_near(choice_brier(&[p(0.6), p(0.3), p(0.1)], 1), (0.36 + 0.49 + 0.01) / 2.0);
    let range = Interval::new(10.0, 25.0).unwrap();
    for (value, want) in [(25.0, 15.0), (27.0, 35.0), (9.0, 25.0)] {
        assert_near(interval_score(range, p(0.8), value), want);
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn every_loss_is_least_for_an_honest_forecast(belief in 0.01..0.99f64, said in 0.01..0.99f64) {
        let two_options = |forecast: Probability, happened: bool| {
            choice_brier(&[forecast.complement(), forecast], happened.into())
        };
        for loss in [brier, log_loss, two_options] {
            let expected = |said| belief * loss(p(said), true) + (1.0 - belief) * loss(p(said), false);
            prop_assert!(expected(belief) <= expected(said) + 1e-12);
        }
    }

    #[test]
    fn the_decomposition_adds_up_and_survives_asking_the_opposite(
        rows in prop::collection::vec(((0..=16u8).prop_map(|i| f64::from(i) / 16.0), any::<bool>()), 1..25)
    ) {
        let m = score(&rows);
        assert_near(m.brier.unwrap(), m.mcb.unwrap() - m.dsc.unwrap() + m.unc.unwrap());
        prop_assert!(m.brier_interval.unwrap().contains(m.brier.unwrap()));
        let opposite = score(&rows.iter().rev().map(|&(p, y)| (1.0 - p, !y)).collect::<Vec<_>>());
        for pair in [(m.brier, opposite.brier), (m.mcb, opposite.mcb), (m.auc, opposite.auc), (m.slope, opposite.slope)] {
            assert_near(pair.0.unwrap_or(-9.0), pair.1.unwrap_or(-9.0));
        }
    }
}
