//! A player's progress in the base-rate drill.

use serde::Serialize;
use serde_json::json;

use super::{BaseRates, Marked, Slip};
use crate::{
    probability::number::whole_percent,
    text::{counted, grouped},
    training::{
        AnswerRow, DrillName, DrillProgress,
        progress::{Trend, mean, summary, trend_points},
    },
    view::{Block, Figure},
};

#[derive(Serialize)]
struct BaseRatesRecord {
    answered: usize,
    right: Option<f64>,
    level: usize,
    top_level: usize,
    /// The mean level, out of the full sixteen.
    trend: Vec<f64>,
    commonest_slip: Option<Slip>,
    commonest_slip_count: usize,
}

impl DrillProgress for BaseRates {
    fn record(&self) -> serde_json::Value {
        json!({ "base_rates": self.figures() })
    }

    fn standing(&self) -> Option<String> {
        if self.answers.is_empty() {
            return None;
        }
        let (level, top) = self.place_on_ladder();
        Some(format!("Level {level} of {top}"))
    }

    fn blocks(&self) -> Vec<Block> {
        let record = self.figures();
        let Some(right) = record.right else { return Vec::new() };
        let answered = grouped(record.answered as u64);
        let figures = vec![
            Figure::new("Level", format!("{} of {}", record.level, record.top_level), ""),
            Figure::new(
                "Right",
                whole_percent(right),
                format!("of {answered}; the ladder aims at 80%"),
            ),
        ];
        let mistake = record.commonest_slip.map(|slip| {
            let times = counted(record.commonest_slip_count, "time");
            format!("giving {} ({times}). {}", slip.name(), slip.why_it_is_wrong())
        });
        let trend =
            Trend { label: "Level", top: 16.0, unit: "", values: record.trend, guide: None };
        vec![summary(DrillName::BaseRates.title(), figures, mistake, trend.block())]
    }

    fn answer_rows(&self) -> Vec<AnswerRow> {
        self.answers.iter().map(answer_row).collect()
    }
}

impl BaseRates {
    fn figures(&self) -> BaseRatesRecord {
        let (level, top_level) = self.place_on_ladder();
        let (commonest_slip, commonest_slip_count) = self.commonest_slip();
        BaseRatesRecord {
            answered: self.answers.len(),
            right: mean(&self.answers, |answer| answer.is_right.into()),
            level,
            top_level,
            trend: trend_points(&self.answers, |answer| answer.level.0.into()),
            commonest_slip,
            commonest_slip_count,
        }
    }

    /// The slip, and how often it was made. Of two made equally often, the first listed is given.
    fn commonest_slip(&self) -> (Option<Slip>, usize) {
        let made: Vec<_> = self.answers.iter().filter_map(Marked::slip).collect();
        let mut commonest = (None, 0);
        for &slip in Slip::ALL {
            let count = made.iter().filter(|&&other| other == slip).count();
            if count > commonest.1 {
                commonest = (Some(slip), count);
            }
        }
        commonest
    }
}

fn answer_row(marked: &Marked) -> AnswerRow {
    let problem = &marked.problem;
    let note = match marked.slip() {
        Some(slip) => slip.as_str(),
        None if marked.given.is_none() => "time-out",
        None => "",
    };
    AnswerRow {
        level: Some(marked.level.0.into()),
        answer: marked.given,
        truth: Some(problem.answer()),
        right: Some(marked.is_right),
        note: note.to_owned(),
        ..AnswerRow::new(
            marked.at,
            DrillName::BaseRates,
            problem.kind.as_str(),
            problem.in_one_line(),
        )
    }
}
