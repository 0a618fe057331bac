//! What a pilot says about the items, the timing and the sample size.

use std::collections::BTreeMap;

use serde::Serialize;
use statrs::statistics::Statistics;

use super::{outcomes, regression::Mean};
use crate::{
    probability::{Interval, median},
    scoring::uncertainty::Z,
    trial::{
        allocation::Arm, dataset::Dataset, design::Assumptions, materials::Materials, stage::Stage,
    },
};

#[derive(Serialize)]
pub struct Pilot {
    /// How many finished the post-test and passed the attention checks.
    pub analysable: usize,
    pub items: Vec<Difficulty>,
    /// The median, among those who finished that part.
    pub minutes: Vec<Timing>,
    /// Of post-test calibration error, within arms.
    pub sd: Option<f64>,
    /// Of pre-test and post-test calibration error, within arms.
    pub rho: Option<f64>,
    pub rho_interval: Option<Interval>,
    /// At the protocol's standard deviation and the observed correlation.
    pub recruit_total: Option<u64>,
    /// At the lower end of the correlation's interval, or at none if that is negative.
    pub cautious_recruit_total: Option<u64>,
    pub planned_total: u32,
}

#[derive(Serialize)]
pub struct Difficulty {
    pub item: String,
    pub block: usize,
    pub n: usize,
    pub hit_rate: Option<f64>,
    pub median_seconds: Option<f64>,
}

#[derive(Serialize)]
pub struct Timing {
    pub part: &'static str,
    pub median: Option<f64>,
}

impl Pilot {
    pub fn of(materials: &Materials, data: &Dataset) -> Self {
        let people = outcomes::people(materials, data);
        let pairs = |arm| -> Vec<_> {
            let in_arm =
                people.iter().filter(|person| person.arm == arm && person.is_analysable(materials));
            in_arm
                .filter_map(|person| {
                    Some([person.pre.as_ref()?.error(), person.post.as_ref()?.error()])
                })
                .collect()
        };
        let centred = |test: usize| -> Vec<f64> {
            let centre = |pairs: Vec<[f64; 2]>| {
                let mean = pairs.iter().map(|pair| pair[test]).mean();
                pairs.into_iter().map(move |pair| pair[test] - mean)
            };
            [Arm::A, Arm::B].into_iter().map(pairs).flat_map(centre).collect()
        };
        let (pre, post) = (centred(0), centred(1));
        let (n, product) = (pre.len() as f64, |x: &[f64], y: &[f64]| {
            x.iter().zip(y).map(|(x, y)| x * y).sum::<f64>()
        });
        let rho = Some(product(&pre, &post) / (product(&pre, &pre) * product(&post, &post)).sqrt())
            .filter(|rho| n > 4.0 && rho.abs() < 1.0);
        // Fisher's interval, with one more degree of freedom spent on the arms.
        let rho_interval = rho.and_then(|rho| {
            let [low, high] = [-Z, Z].map(|z| (rho.atanh() + z / (n - 4.0).sqrt()).tanh());
            Interval::checked(low, high)
        });
        let total =
            |rho| 2 * Assumptions { rho, ..materials.protocol.assumptions() }.recruit_per_arm();
        Self {
            analysable: pre.len(),
            items: difficulties(materials, data),
            minutes: timings(data),
            sd: (n > 2.0).then(|| (product(&post, &post) / (n - 2.0)).sqrt()),
            rho,
            rho_interval,
            recruit_total: rho.map(total),
            cautious_recruit_total: rho_interval.map(|interval| total(interval.low().max(0.0))),
            planned_total: materials.protocol.sample.randomised,
        }
    }
}

fn difficulties(materials: &Materials, data: &Dataset) -> Vec<Difficulty> {
    let difficulty = |item: &crate::trial::materials::Item| {
        let answers = || data.answers.iter().filter(|row| row.item == item.id);
        let Mean { n, mean, .. } =
            Mean::of(answers().map(|row| row.as_guess().holds(item.answer).into()));
        let median_seconds = median(answers().map(|row| row.seconds).collect());
        Difficulty { item: item.id.clone(), block: item.block, n, hit_rate: mean, median_seconds }
    };
    materials.items.all.iter().map(difficulty).collect()
}

fn timings(data: &Dataset) -> Vec<Timing> {
    let reached: BTreeMap<_, _> =
        data.participants.iter().map(|row| (row.participant, row.reached)).collect();
    let arms: BTreeMap<_, _> =
        data.allocation.iter().map(|row| (row.participant, row.arm)).collect();
    let timing = |part, stage, spent: &mut dyn Iterator<Item = (u32, f64)>| {
        let mut minutes = BTreeMap::<_, f64>::new();
        spent
            .filter(|(who, _)| reached.get(who) > Some(&stage))
            .for_each(|(who, seconds)| *minutes.entry(who).or_default() += seconds / 60.0);
        Timing { part, median: median(minutes.into_values().collect()) }
    };
    let test = |stage: Stage| {
        timing(
            stage.as_str(),
            stage,
            &mut data
                .answers
                .iter()
                .filter(|row| row.test == stage)
                .map(|row| (row.participant, row.seconds)),
        )
    };
    let module = |part, arm| {
        let rows = data.module.iter().filter(|row| arms.get(&row.participant) == Some(&arm));
        timing(part, Stage::Module, &mut rows.map(|row| (row.participant, row.seconds)))
    };
    vec![
        test(Stage::PreTest),
        module("module-a", Arm::A),
        module("module-b", Arm::B),
        test(Stage::PostTest),
        test(Stage::FollowUp),
    ]
}
