//! A player's record: how each drill is going, and every answer as a row.

use jiff::Timestamp;
use serde::Serialize;

use super::{
    Log, Name,
    base_rates::{BaseRates, Marked, Slip},
    evidence::{Evidence, Game, Readouts},
    intervals::{Intervals, Picked, Ranged},
    lesson::{Lesson, Response},
};
use crate::Result;

/// A trend has a point for each ten answers, or for more when there would be too many.
const ANSWERS_IN_A_POINT: usize = 10;
const MOST_POINTS: usize = 30;

/// One player's state in every drill.
pub struct History {
    base_rates: BaseRates,
    evidence: Evidence,
    intervals: Intervals,
    lesson: Lesson,
}

#[derive(Serialize)]
pub struct Record {
    pub base_rates: BaseRatesRecord,
    pub evidence: EvidenceRecord,
    pub intervals: IntervalsRecord,
    pub two_way: TwoWayRecord,
    pub lessons_finished: u32,
}

#[derive(Serialize)]
pub struct BaseRatesRecord {
    pub answered: usize,
    pub right: Option<f64>,
    pub level: usize,
    pub top_level: usize,
    /// The mean level, out of the full sixteen.
    pub trend: Vec<f64>,
    pub commonest_slip: Option<Slip>,
    pub commonest_slip_count: usize,
}

#[derive(Serialize)]
pub struct EvidenceRecord {
    pub answered: usize,
    #[serde(flatten)]
    pub readouts: Readouts,
    /// The score.
    pub trend: Vec<f64>,
}

#[derive(Serialize)]
pub struct IntervalsRecord {
    pub answered: usize,
    pub hit_rate: Option<f64>,
    /// The mean of the levels aimed at.
    pub aimed_at: Option<f64>,
    /// The mean interval score, in standard deviations of each measure.
    pub score: Option<f64>,
    pub answer_was_above: usize,
    pub answer_was_below: usize,
    /// The hit rate.
    pub trend: Vec<f64>,
}

#[derive(Serialize)]
pub struct TwoWayRecord {
    pub answered: usize,
    pub right: Option<f64>,
    pub confidence: Option<f64>,
    pub brier: Option<f64>,
    /// The Brier score.
    pub trend: Vec<f64>,
}

/// One answer. `docs/training.md` says what each column holds in each drill.
#[derive(Default, Serialize)]
pub struct Row {
    pub time: Timestamp,
    pub drill: &'static str,
    pub kind: &'static str,
    pub level: Option<f64>,
    pub question: String,
    pub low: Option<f64>,
    pub answer: Option<f64>,
    pub high: Option<f64>,
    pub truth: Option<f64>,
    pub right: Option<bool>,
    pub score: Option<f64>,
    pub note: String,
}

impl History {
    pub fn read(log: &Log, player: &str) -> Result<Self> {
        Ok(Self {
            base_rates: log.read(player)?.drill,
            evidence: log.read(player)?.drill,
            intervals: log.read(player)?.drill,
            lesson: log.read(player)?.drill,
        })
    }

    pub fn record(&self) -> Record {
        let (answers, ranges, picks) =
            (&self.base_rates.answers, &self.intervals.ranges, &self.intervals.picks);
        let rounds: Vec<_> = self
            .evidence
            .games
            .iter()
            .flat_map(Game::recorded)
            .map(|(turn, _)| turn.round)
            .collect();
        let slips: Vec<_> = answers.iter().filter_map(Marked::slip).collect();
        let counts = Slip::ALL
            .iter()
            .rev()
            .map(|&slip| (slip, slips.iter().filter(|&&made| made == slip).count()));
        let commonest = counts.filter(|&(_, count)| count > 0).max_by_key(|&(_, count)| count);
        let (level, top_level) = self.base_rates.standing();
        Record {
            base_rates: BaseRatesRecord {
                answered: answers.len(),
                right: mean(answers, |answer| answer.is_right.into()),
                level,
                top_level,
                trend: trend(answers, |answer| answer.level.0.into()),
                commonest_slip: commonest.map(|(slip, _)| slip),
                commonest_slip_count: commonest.map_or(0, |(_, count)| count),
            },
            evidence: EvidenceRecord {
                answered: rounds.len(),
                readouts: Readouts::of(&rounds),
                trend: trend(&rounds, |round| 100.0 - round.distance()),
            },
            intervals: IntervalsRecord {
                answered: ranges.len(),
                hit_rate: mean(ranges, |ranged| ranged.is_hit().into()),
                aimed_at: mean(ranges, |ranged| ranged.chance().get()),
                score: mean(ranges, Ranged::relative_score),
                answer_was_above: ranges
                    .iter()
                    .filter(|ranged| ranged.quantity.value > ranged.guess.high)
                    .count(),
                answer_was_below: ranges
                    .iter()
                    .filter(|ranged| ranged.quantity.value < ranged.guess.low)
                    .count(),
                trend: trend(ranges, |ranged| ranged.is_hit().into()),
            },
            two_way: TwoWayRecord {
                answered: picks.len(),
                right: mean(picks, |picked| picked.is_right().into()),
                confidence: mean(picks, |picked| picked.chance().get()),
                brier: mean(picks, Picked::brier),
                trend: trend(picks, Picked::brier),
            },
            lessons_finished: self.lesson.times_finished,
        }
    }

    pub fn two_way_calibration(&self) -> crate::scoring::Reliability {
        crate::scoring::Scorer::new().reliability(&self.intervals.observations())
    }

    /// Oldest first.
    pub fn rows(&self) -> Vec<Row> {
        let row = |time, drill: Name, kind, question| Row {
            time,
            drill: drill.as_str(),
            kind,
            question,
            ..Row::default()
        };
        let base_rates = self.base_rates.answers.iter().map(|marked| Row {
            level: Some(marked.level.0.into()),
            answer: marked.given,
            truth: Some(marked.problem.answer()),
            right: Some(marked.is_right),
            note: marked
                .slip()
                .map_or(if marked.given.is_none() { "time-out" } else { "" }, Slip::as_str)
                .to_owned(),
            ..row(
                marked.at,
                Name::BaseRates,
                marked.problem.kind.as_str(),
                marked.problem.in_one_line(),
            )
        });
        let evidence = self.evidence.games.iter().flat_map(|game| {
            game.recorded().map(|(turn, piece)| Row {
                level: Some(piece.reliability),
                answer: Some(turn.round.answer / 100.0),
                truth: Some(turn.round.target() / 100.0),
                score: Some(100.0 - turn.round.distance()),
                note: piece.text.clone(),
                ..row(
                    turn.at,
                    Name::Evidence,
                    if piece.push() > 0.0 { "for" } else { "against" },
                    game.scenario.claim.clone(),
                )
            })
        });
        let ranges = self.intervals.ranges.iter().map(|ranged| Row {
            level: Some(ranged.chance().get()),
            low: Some(ranged.guess.low),
            answer: Some(ranged.guess.guess),
            high: Some(ranged.guess.high),
            truth: Some(ranged.quantity.value),
            right: Some(ranged.is_hit()),
            score: Some(ranged.score()),
            note: ranged.quantity.unit.clone(),
            ..row(ranged.at, Name::Intervals, "range", ranged.quantity.question.clone())
        });
        let picks = self.intervals.picks.iter().map(|picked| Row {
            answer: Some(picked.chance().get()),
            truth: Some(picked.is_right().into()),
            right: Some(picked.is_right()),
            score: Some(picked.brier()),
            note: format!("{} over {}", picked.pair[0].subject, picked.pair[1].subject),
            ..row(picked.at, Name::Intervals, "two-way", picked.pair[0].comparison.clone())
        });
        let lesson = self.lesson.answers.iter().map(|(at, answer)| Row {
            right: answer.is_right,
            note: if let Response::Written(texts) = &answer.response {
                texts.join("; ")
            } else {
                answer.response.brief()
            },
            ..row(*at, Name::Lesson, "step", answer.question.clone())
        });
        let mut rows: Vec<_> =
            base_rates.chain(evidence).chain(ranges).chain(picks).chain(lesson).collect();
        rows.sort_by_key(|row| row.time);
        rows
    }
}

fn mean<T>(answers: &[T], value: impl Fn(&T) -> f64) -> Option<f64> {
    (!answers.is_empty()).then(|| answers.iter().map(value).sum::<f64>() / answers.len() as f64)
}

/// The points are counted back from the latest answer, so that each stands for as many.
fn trend<T>(answers: &[T], value: impl Fn(&T) -> f64) -> Vec<f64> {
    let size = ANSWERS_IN_A_POINT.max(answers.len().div_ceil(MOST_POINTS));
    answers.rchunks_exact(size).rev().filter_map(|chunk| mean(chunk, &value)).collect()
}
