//! A player's progress in the interval drill, in each of its two modes.

use serde::Serialize;
use serde_json::json;

use super::{Intervals, Picked, Ranged};
use crate::{
    probability::number::whole_percent,
    scoring::{Observation, Scorer},
    screen::amount::brief,
    text::{counted, grouped},
    training::{
        AnswerRow, DrillName, DrillProgress,
        progress::{Trend, mean, summary, trend_points},
    },
    view::{Block, Figure, charts::DiagonalChart},
};

/// A gap between confidence and results that is worth naming, given enough answers.
const NOTABLE_GAP: f64 = 0.1;
const ENOUGH_ANSWERS: usize = 20;

#[derive(Serialize)]
struct RangesRecord {
    answered: usize,
    hit_rate: Option<f64>,
    /// The mean of the levels aimed at.
    aimed_at: Option<f64>,
    /// The mean interval score, in standard deviations of each measure.
    score: Option<f64>,
    answer_was_above: usize,
    answer_was_below: usize,
    /// The hit rate.
    trend: Vec<f64>,
}

#[derive(Serialize)]
pub struct TwoWayRecord {
    pub answered: usize,
    pub right: Option<f64>,
    pub confidence: Option<f64>,
    pub brier: Option<f64>,
    /// The Brier score.
    trend: Vec<f64>,
}

impl DrillProgress for Intervals {
    fn record(&self) -> serde_json::Value {
        json!({ "intervals": self.ranges_record(), "two_way": self.two_way_record() })
    }

    fn standing(&self) -> Option<String> {
        if let Some(rate) = self.ranges_record().hit_rate {
            return Some(format!(
                "{} hits in {}",
                whole_percent(rate),
                counted(self.ranges.len(), "range")
            ));
        }
        let brier = self.two_way_record().brier?;
        Some(format!("Brier score {brier:.3}"))
    }

    fn blocks(&self) -> Vec<Block> {
        [self.ranges_summary(), self.two_way_summary()].into_iter().flatten().collect()
    }

    fn answer_rows(&self) -> Vec<AnswerRow> {
        self.ranges.iter().map(range_row).chain(self.picks.iter().map(pick_row)).collect()
    }
}

impl Intervals {
    fn ranges_record(&self) -> RangesRecord {
        let ranges = &self.ranges;
        let above = ranges.iter().filter(|ranged| ranged.quantity.value > ranged.guess.high);
        let below = ranges.iter().filter(|ranged| ranged.quantity.value < ranged.guess.low);
        RangesRecord {
            answered: ranges.len(),
            hit_rate: mean(ranges, |ranged| ranged.is_hit().into()),
            aimed_at: mean(ranges, |ranged| ranged.chance().get()),
            score: mean(ranges, Ranged::relative_score),
            answer_was_above: above.count(),
            answer_was_below: below.count(),
            trend: trend_points(ranges, |ranged| ranged.is_hit().into()),
        }
    }

    pub(super) fn two_way_record(&self) -> TwoWayRecord {
        TwoWayRecord {
            answered: self.picks.len(),
            right: mean(&self.picks, |picked| picked.is_right().into()),
            confidence: mean(&self.picks, |picked| picked.chance().get()),
            brier: mean(&self.picks, Picked::brier),
            trend: trend_points(&self.picks, Picked::brier),
        }
    }

    pub(super) fn calibration_chart(&self) -> Block {
        let observe = |picked: &Picked| Observation::new(picked.chance(), picked.is_right());
        let observations: Vec<_> = self.picks.iter().map(observe).collect();
        Block::chart(DiagonalChart::for_player(&Scorer::new().reliability(&observations)))
    }

    fn ranges_summary(&self) -> Option<Block> {
        let record = self.ranges_record();
        let rate = record.hit_rate?;
        let aim = record.aimed_at?;
        let note =
            format!("of {}, aiming at {}", grouped(record.answered as u64), whole_percent(aim));
        let figures = vec![
            Figure::new("Hit rate", whole_percent(rate), note),
            Figure::new(
                "Interval score",
                brief(record.score?),
                "in standard deviations; lower is better",
            ),
        ];
        let trend = Trend {
            label: "Hit rate",
            top: 100.0,
            unit: "%",
            values: record.trend.iter().map(|rate| rate * 100.0).collect(),
            guide: Some(("Aim", aim * 100.0)),
        };
        let mistake = width_mistake(&record, rate - aim);
        Some(summary(DrillName::Intervals.title(), figures, mistake, trend.block()))
    }

    fn two_way_summary(&self) -> Option<Block> {
        let record = self.two_way_record();
        let right = record.right?;
        let sure = record.confidence?;
        let note =
            format!("of {}, while {} sure", grouped(record.answered as u64), whole_percent(sure));
        let figures = vec![
            Figure::new("Brier score", format!("{:.3}", record.brier?), "a coin toss scores 0.250"),
            Figure::new("Right", whole_percent(right), note),
        ];
        let mut mistake = None;
        if record.answered >= ENOUGH_ANSWERS && (right - sure).abs() > NOTABLE_GAP {
            let how = if sure > right { "more" } else { "less" };
            mistake = Some(format!("being {how} sure than your results bear out."));
        }
        Some(summary("Which is larger?", figures, mistake, self.calibration_chart()))
    }
}

/// `gap` is the hit rate minus the level aimed at.
fn width_mistake(record: &RangesRecord, gap: f64) -> Option<String> {
    if record.answered < ENOUGH_ANSWERS || gap.abs() <= NOTABLE_GAP {
        return None;
    }
    if gap > 0.0 {
        return Some("ranges that are too wide. They should miss now and then.".to_owned());
    }
    let above = counted(record.answer_was_above, "time");
    let below = counted(record.answer_was_below, "time");
    Some(format!(
        "ranges that are too narrow. The answer was above your range {above} and below it {below}."
    ))
}

fn range_row(ranged: &Ranged) -> AnswerRow {
    AnswerRow {
        level: Some(ranged.chance().get()),
        low: Some(ranged.guess.low),
        answer: Some(ranged.guess.guess),
        high: Some(ranged.guess.high),
        truth: Some(ranged.quantity.value),
        right: Some(ranged.is_hit()),
        score: Some(ranged.score()),
        note: ranged.quantity.unit.clone(),
        ..AnswerRow::new(ranged.at, DrillName::Intervals, "range", ranged.quantity.question.clone())
    }
}

fn pick_row(picked: &Picked) -> AnswerRow {
    let [chosen, other] = &picked.pair;
    AnswerRow {
        answer: Some(picked.chance().get()),
        truth: Some(picked.is_right().into()),
        right: Some(picked.is_right()),
        score: Some(picked.brier()),
        note: format!("{} over {}", chosen.subject, other.subject),
        ..AnswerRow::new(picked.at, DrillName::Intervals, "two-way", chosen.comparison.clone())
    }
}
