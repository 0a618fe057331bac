//! A player's progress in the interval drill, in each of its two modes.

use serde::Serialize;
use serde_json::json;

use super::{
    Intervals,
    answers::{Picked, Ranged},
    screens::POINTS_MEAN,
    variety::ROUND,
};
use crate::{
    probability::number::{fixed, whole_percent},
    scoring::Scorer,
    text::{counted, grouped},
    training::{
        AnswerRow, Calibration, DrillName, DrillProgress, Verdict,
        calibration::{PICKS, RANGES, Wording},
        improvement::{ANSWERS, Improvement, whole},
        progress::{Need, Summary, Trend, latest, mean, trend_points},
    },
    view::{Block, Figure, charts::DiagonalChart},
};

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
    points: Option<f64>,
    calibration: Option<Calibration>,
    /// In points.
    improvement: Option<Improvement>,
    hit_rate_improvement: Option<Improvement>,
}

#[derive(Serialize)]
struct TwoWayRecord {
    answered: usize,
    right: Option<f64>,
    confidence: Option<f64>,
    brier: Option<f64>,
    /// The Brier score.
    trend: Vec<f64>,
    points: Option<f64>,
    calibration: Option<Calibration>,
    /// In points.
    improvement: Option<Improvement>,
}

impl DrillProgress for Intervals {
    fn record(&self) -> serde_json::Value {
        json!({ "intervals": self.ranges_record(), "two_way": self.two_way_record() })
    }

    fn standing(&self) -> Option<String> {
        let (judged, wording) = self.calibration_in_play()?;
        Some(format!("{}: {}", judged.count_in_words(wording), judged.verdict.in_words()))
    }

    fn next_step(&self) -> String {
        if self.round_over.is_some() {
            return "See how your round went.".into();
        }
        let done = self.answered_in_mode() % ROUND;
        if done > 0 {
            return format!(
                "Finish your round, which has {} left.",
                counted(ROUND - done, "question")
            );
        }
        match self.calibration_in_play() {
            None => "Play a first round of ten.".into(),
            Some((judged, wording)) => match judged.verdict {
                Verdict::Overconfident => wording.if_overconfident.into(),
                Verdict::Underconfident => wording.if_underconfident.into(),
                Verdict::WithinLuck => "Play another round, for more points.".into(),
            },
        }
    }

    fn need(&self) -> Option<Need> {
        let (answers, noun) = if self.settings.two_way { (ROUND, "pick") } else { (5, "range") };
        let Some((judged, _)) = self.calibration_in_play() else {
            return Some(Need::untried(answers, noun));
        };
        let weight = match judged.verdict {
            Verdict::WithinLuck => (0.2 + 2.0 * (judged.hit_rate() - judged.aim()).abs()).min(0.8),
            Verdict::Overconfident | Verdict::Underconfident => 1.0,
        };
        Some(Need { weight, reason: format!("{}.", self.standing()?), answers, noun })
    }

    fn answered(&self) -> usize {
        self.ranges.len() + self.picks.len()
    }

    fn latest_in_words(&self, count: usize) -> String {
        if self.settings.two_way {
            let picks = latest(&self.picks, count);
            let right = picks.iter().filter(|picked| picked.is_right()).count();
            return format!("{right} of {} right", picks.len());
        }
        let ranges = latest(&self.ranges, count);
        let hits = ranges.iter().filter(|ranged| ranged.is_hit()).count();
        format!("{hits} of {} held the answer", counted(ranges.len(), "range"))
    }

    fn blocks(&self) -> Vec<Block> {
        let summaries = [self.ranges_summary(), self.two_way_summary()];
        summaries.into_iter().flatten().map(Summary::block).collect()
    }

    fn answer_rows(&self) -> Vec<AnswerRow> {
        self.ranges.iter().map(range_row).chain(self.picks.iter().map(pick_row)).collect()
    }
}

impl Intervals {
    /// The verdict in the mode that is chosen, or else in the other.
    fn calibration_in_play(&self) -> Option<(Calibration, &'static Wording)> {
        let ranges = self.ranges_calibration().map(|judged| (judged, &RANGES));
        let picks = self.picks_calibration().map(|judged| (judged, &PICKS));
        if self.settings.two_way { picks.or(ranges) } else { ranges.or(picks) }
    }

    fn ranges_record(&self) -> RangesRecord {
        let ranges = &self.ranges;
        let above = ranges.iter().filter(|ranged| ranged.quantity.value > ranged.guess.high);
        let below = ranges.iter().filter(|ranged| ranged.quantity.value < ranged.guess.low);
        let points: Vec<_> = ranges.iter().filter_map(Ranged::points).collect();
        RangesRecord {
            answered: ranges.len(),
            hit_rate: mean(ranges, |ranged| ranged.is_hit().into()),
            aimed_at: mean(ranges, |ranged| ranged.chance().get()),
            score: mean(ranges, Ranged::relative_score),
            answer_was_above: above.count(),
            answer_was_below: below.count(),
            trend: trend_points(ranges, |ranged| ranged.is_hit().into()),
            points: mean(&points, |&points| points),
            calibration: self.ranges_calibration(),
            improvement: Improvement::in_scores(&points, ANSWERS),
            hit_rate_improvement: Improvement::in_share(ranges.iter().map(Ranged::is_hit)),
        }
    }

    fn two_way_record(&self) -> TwoWayRecord {
        let points: Vec<_> = self.picks.iter().map(Picked::points).collect();
        TwoWayRecord {
            answered: self.picks.len(),
            right: mean(&self.picks, |picked| picked.is_right().into()),
            confidence: mean(&self.picks, |picked| picked.chance().get()),
            brier: mean(&self.picks, Picked::brier),
            trend: trend_points(&self.picks, Picked::brier),
            points: mean(&points, |&points| points),
            calibration: self.picks_calibration(),
            improvement: Improvement::in_scores(&points, ANSWERS),
        }
    }

    pub(super) fn calibration_chart(&self) -> Block {
        let observations: Vec<_> = self.picks.iter().map(Picked::observation).collect();
        Block::chart(DiagonalChart::for_player(&Scorer::new().reliability(&observations)))
    }

    fn ranges_summary(&self) -> Option<Summary> {
        let record = self.ranges_record();
        let aim = record.aimed_at?;
        let note =
            format!("of {}, aiming at {}", grouped(record.answered as u64), whole_percent(aim));
        let mut figures = vec![Figure::new("Hit rate", whole_percent(record.hit_rate?), note)];
        if let Some(points) = record.points {
            figures.push(Figure::new("Mean points", whole(points), POINTS_MEAN));
        }
        let misses = format!(
            "In all, the answer was above your range {} and below it {}.",
            counted(record.answer_was_above, "time"),
            counted(record.answer_was_below, "time")
        );
        let trend = Trend {
            label: "Hit rate",
            top: 100.0,
            unit: "%",
            values: record.trend.iter().map(|rate| rate * 100.0).collect(),
            guide: Some(("Aim", aim * 100.0)),
        };
        Some(Summary {
            title: DrillName::Intervals.title(),
            figures,
            remarks: vec![record.calibration?.block(&RANGES), Block::aside(misses)],
            chart: trend.block(),
            improvement: ANSWERS.blocks(
                "Ranges",
                &[
                    ("Points", record.improvement.as_ref()),
                    ("Hit rate", record.hit_rate_improvement.as_ref()),
                ],
            ),
        })
    }

    fn two_way_summary(&self) -> Option<Summary> {
        let record = self.two_way_record();
        let sure = whole_percent(record.confidence?);
        let note = format!("of {}, while {sure} sure", grouped(record.answered as u64));
        let figures = vec![
            Figure::new("Right", whole_percent(record.right?), note),
            Figure::new("Mean points", whole(record.points?), POINTS_MEAN),
            Figure::new("Brier score", fixed(record.brier?, 3), "a coin toss scores 0.250"),
        ];
        Some(Summary {
            title: "Which is larger?",
            figures,
            remarks: vec![record.calibration?.block(&PICKS)],
            chart: self.calibration_chart(),
            improvement: ANSWERS.blocks("Picks", &[("Points", record.improvement.as_ref())]),
        })
    }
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
        points: ranged.points(),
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
        points: Some(picked.points()),
        note: format!("{} over {}", chosen.subject, other.subject),
        ..AnswerRow::new(picked.at, DrillName::Intervals, "two-way", chosen.comparison.clone())
    }
}
