//! The report of `train class`, which is also the teacher's page.

use super::Report;
use crate::{
    operations::class::{Class, SlipCount, StudentSummary},
    scoring::Reliability,
    text::{capitalised, counted},
    time::in_short,
    training::{Calibration, local_day},
    view::{
        Block, Document,
        NumberFormat::{Fixed, Share},
        Table, TableBuilder,
        charts::{DiagonalChart, Panel},
    },
};

const MOST_SLIPS: usize = 5;

impl Report for Class {
    fn document(&self) -> Document {
        if self.students.is_empty() {
            return Document::new("Your class", vec![Block::text("No one has played yet.")]);
        }
        let answers: usize = self.students.iter().map(|student| student.answered).sum();
        let lead = format!(
            "{} and {}.",
            counted(self.students.len(), "student"),
            counted(answers, "answer")
        );
        let mut blocks = vec![Block::lead(lead), activity(&self.students)];
        for results in [base_rates, ranges, picks, evidence] {
            blocks.extend(results(&self.students));
        }
        blocks.extend(self.calibration.as_ref().map(calibration));
        if !self.slips.is_empty() {
            blocks.push(slips(&self.slips[..self.slips.len().min(MOST_SLIPS)]));
        }
        Document::new("Your class", blocks)
    }
}

fn activity(students: &[StudentSummary]) -> Block {
    let last_day = |student: &StudentSummary| student.last_answered.map(local_day).map(in_short);
    let table = Table::with_rows("Activity", students)
        .text("student", |student| student.name.clone())
        .count("answers", |student| student.answered)
        .count("days", |student| student.days_practised)
        .text("last played", |student| last_day(student).unwrap_or_default())
        .text("lesson", |student| if student.lessons_finished > 0 { "finished" } else { "" });
    Block::section("Activity", vec![Block::Table(table.finish())])
}

fn base_rates(students: &[StudentSummary]) -> Option<Block> {
    let key = "There are 16 levels, and a student may jump to any.";
    results(
        "Base rates",
        key,
        students,
        |student| student.base_rates > 0,
        |table| {
            table
                .figure("right", |student| share_of(student.base_rates_right, student.base_rates))
                .number("level", Fixed(0), |student| student.level.map(|level| level as f64))
        },
    )
}

fn ranges(students: &[StudentSummary]) -> Option<Block> {
    let key = "The verdict is on a student's last 50. \
        Points are out of 100, and fall for a needlessly wide range as well as for a miss.";
    results(
        "Ranges",
        key,
        students,
        |student| student.ranges > 0,
        |table| {
            table
                .figure("held the answer", |student| share_of(student.hit_rate, student.ranges))
                .number("points", Fixed(0), |student| student.points)
                .text("verdict", |student| verdict(student.calibration.as_ref()))
        },
    )
}

fn picks(students: &[StudentSummary]) -> Option<Block> {
    let key = "The verdict sets a student's last 50 beside how sure they said they were.";
    results(
        "Two-way picks",
        key,
        students,
        |student| student.picks > 0,
        |table| {
            table
                .figure("right", |student| share_of(student.picks_right, student.picks))
                .text("verdict", |student| verdict(student.picks_calibration.as_ref()))
        },
    )
}

fn evidence(students: &[StudentSummary]) -> Option<Block> {
    let key = "A path score of 100 follows the evidence exactly. A bias index above 0 means \
        moving more for agreeable evidence; while its interval holds 0, that could be luck.";
    results(
        "Evidence",
        key,
        students,
        |student| student.path_score.is_some(),
        |table| {
            table
                .number("path score", Fixed(0), |student| student.path_score)
                .number("bias index", Fixed(2), |student| student.bias_index)
                .interval(Fixed(2), |student| student.bias_index_interval)
        },
    )
}

type Results<'t, 's> = TableBuilder<'t, &'s StudentSummary>;

/// The section of one drill, unless no one has played it.
fn results(
    title: &str,
    key: &str,
    students: &[StudentSummary],
    has_played: fn(&StudentSummary) -> bool,
    columns: impl for<'t, 's> Fn(Results<'t, 's>) -> Results<'t, 's>,
) -> Option<Block> {
    let players: Vec<_> = students.iter().filter(|student| has_played(student)).collect();
    if players.is_empty() {
        return None;
    }
    let table = Table::with_rows(title, &players).text("student", |student| student.name.clone());
    Some(Block::section(title, vec![Block::Table(columns(table).finish()), Block::aside(key)]))
}

fn share_of(share: Option<f64>, count: usize) -> String {
    format!("{} of {count}", Share.or_dash(share))
}

fn verdict(calibration: Option<&Calibration>) -> String {
    calibration.map(|judged| judged.verdict.in_words()).unwrap_or_default()
}

fn calibration(data: &Reliability) -> Block {
    let answers: u64 = data.histogram.iter().map(|bin| bin.n).sum();
    let panel = Panel::reliability("The whole class", counted(answers, "answer"), data);
    let caption =
        "Every range, two-way pick and final belief: how sure they were, and how often it was so.";
    Block::section(
        "Calibration",
        vec![Block::captioned(DiagonalChart::reliability(vec![panel]), caption)],
    )
}

fn slips(counts: &[SlipCount]) -> Block {
    let entry = |count: &SlipCount| {
        let headline = format!(
            "{}: {} by {}",
            capitalised(count.slip.name()),
            counted(count.times, "time"),
            counted(count.students, "student")
        );
        (headline.into(), count.slip.why_it_is_wrong().to_owned())
    };
    let blocks = vec![
        Block::aside("What students gave in place of the right answer, in base rates."),
        Block::Entries(counts.iter().map(entry).collect()),
    ];
    Block::section("Commonest slips", blocks)
}
