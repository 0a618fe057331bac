//! How a class is doing, and all its answers for export.

use jiff::Timestamp;
use serde::Serialize;

use super::training::{EXPORT_FORMAT, rows_for_export};
use crate::{
    Result,
    probability::Interval,
    scoring::{Observation, Reliability, Scorer},
    tables::write::csv_text,
    training::{
        AnswerRow, Calibration, Drills, Log,
        base_rates::Slip,
        class::{Student, students},
        mean,
    },
};

#[derive(Serialize)]
pub struct Class {
    pub students: Vec<StudentSummary>,
    /// Of every range, pick and final belief together. It is `None` until there is one.
    pub calibration: Option<Reliability>,
    /// In the base-rate drill, with the commonest first.
    pub slips: Vec<SlipCount>,
}

#[derive(Serialize)]
pub struct StudentSummary {
    pub name: String,
    /// What their answers are kept under. It stays the same when they change their name.
    player: String,
    /// In all the drills and the lesson.
    pub answered: usize,
    pub days_practised: usize,
    pub last_answered: Option<Timestamp>,
    pub lessons_finished: u32,
    pub level: Option<usize>,
    /// How many base-rate questions they answered, and the share that were right.
    pub base_rates: usize,
    pub base_rates_right: Option<f64>,
    /// Of all their ranges.
    pub hit_rate: Option<f64>,
    pub ranges: usize,
    /// Of their latest ranges.
    pub calibration: Option<Calibration>,
    /// The mean over their ranges.
    pub points: Option<f64>,
    pub picks: usize,
    pub picks_right: Option<f64>,
    /// Of their latest picks.
    pub picks_calibration: Option<Calibration>,
    pub path_score: Option<f64>,
    pub bias_index: Option<f64>,
    pub bias_index_interval: Option<Interval>,
}

#[derive(Serialize)]
pub struct SlipCount {
    pub slip: Slip,
    pub times: usize,
    pub students: usize,
}

#[derive(Serialize)]
pub struct ClassAnswers {
    format: u32,
    /// Oldest first.
    answers: Vec<NamedRow>,
}

/// The name comes last, so that every other column is where it is in one player's export.
#[derive(Default, Serialize)]
struct NamedRow {
    #[serde(flatten)]
    row: AnswerRow,
    player: String,
}

pub fn class(log: &Log) -> Result<Class> {
    let students = students(log)?;
    let observations: Vec<Observation> = students.iter().flat_map(Student::observations).collect();
    Ok(Class {
        calibration: (!observations.is_empty()).then(|| Scorer::new().reliability(&observations)),
        slips: slips(&students),
        students: students.iter().map(summary).collect(),
    })
}

pub fn answers(log: &Log) -> Result<ClassAnswers> {
    let mut answers = Vec::new();
    for student in students(log)? {
        for row in rows_for_export(&student.drills) {
            answers.push(NamedRow { row, player: student.name.clone() });
        }
    }
    answers.sort_by_key(|named| named.row.time);
    Ok(ClassAnswers { format: EXPORT_FORMAT, answers })
}

fn summary(student: &Student) -> StudentSummary {
    let Drills { base_rates, evidence, intervals, lesson, .. } = &student.drills;
    let rows = student.drills.answer_rows();
    let readouts = evidence.readouts();
    let points: Vec<_> = intervals.ranges.iter().filter_map(|ranged| ranged.points()).collect();
    StudentSummary {
        name: student.name.clone(),
        player: student.player.clone(),
        answered: rows.len(),
        days_practised: student.drills.days_practised(),
        last_answered: rows.last().map(|row| row.time),
        lessons_finished: lesson.times_finished,
        level: student.level(),
        base_rates: base_rates.answers.len(),
        base_rates_right: mean(&base_rates.answers, |marked| marked.is_right.into()),
        hit_rate: mean(&intervals.ranges, |ranged| ranged.is_hit().into()),
        ranges: intervals.ranges.len(),
        calibration: intervals.ranges_calibration(),
        points: mean(&points, |&points| points),
        picks: intervals.picks.len(),
        picks_right: mean(&intervals.picks, |picked| picked.is_right().into()),
        picks_calibration: intervals.picks_calibration(),
        path_score: readouts.path_score,
        bias_index: readouts.bias_index,
        bias_index_interval: readouts.bias_index_interval,
    }
}

fn slips(students: &[Student]) -> Vec<SlipCount> {
    let made: Vec<Vec<Slip>> = students.iter().map(Student::slips).collect();
    let mut counts = Vec::new();
    for &slip in Slip::ALL {
        let times = made.iter().flatten().filter(|&&other| other == slip).count();
        let students = made.iter().filter(|own| own.contains(&slip)).count();
        if times > 0 {
            counts.push(SlipCount { slip, times, students });
        }
    }
    counts.sort_by_key(|count| std::cmp::Reverse(count.times));
    counts
}

impl ClassAnswers {
    pub fn csv(&self) -> Result<String> {
        csv_text(&self.answers, &NamedRow::default())
    }
}
