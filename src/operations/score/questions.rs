//! The scores of each question, over everyone who forecast it.

use std::collections::BTreeMap;

use crate::{
    scoring::{Answer, Footing, ForecastKind, Loss, Record},
    tables::Sheet,
};

#[derive(Debug)]
pub struct QuestionScores {
    pub question: String,
    pub n: usize,
    pub outcome: String,
    /// The weighted mean of each measure, after its name.
    pub means: Vec<(&'static str, f64)>,
}

/// The weighted totals of each question so far, by its number.
#[derive(Default)]
struct Totals(BTreeMap<u32, Total>);

struct Total {
    outcome: String,
    shares: f64,
    mass: f64,
    sums: Vec<(&'static str, f64)>,
}

/// The questions of the first kind that the sheet has, in the order that they came.
pub fn scores(sheet: &Sheet) -> Vec<QuestionScores> {
    let mut totals = Totals::default();
    if let Some(&kind) = sheet.record.kinds().first() {
        totals.add_all(&sheet.record, kind);
    }
    let mut scores = Vec::new();
    for (number, total) in totals.0 {
        let question = match sheet.questions.get(number as usize) {
            Some(name) => name.clone(),
            None => format!("row {}", number as usize - sheet.questions.len() + 1),
        };
        let means = total.sums.iter().map(|&(name, sum)| (name, sum / total.mass)).collect();
        scores.push(QuestionScores {
            question,
            n: total.shares.round() as usize,
            outcome: total.outcome,
            means,
        });
    }
    scores
}

impl Totals {
    fn add_all(&mut self, record: &Record, kind: ForecastKind) {
        match kind {
            ForecastKind::YesNo => {
                for track in &record.yes_no {
                    let answers = track.answers(Loss::Brier).zip(track.answers(Loss::Log));
                    for (row, (brier, log)) in track.observations.iter().zip(answers) {
                        let said = row.forecast().get();
                        let values =
                            [("mean_forecast", said), ("brier", brier.loss()), ("log", log.loss())];
                        self.add(brier.footing, brier.outcome.to_string(), &values);
                    }
                }
            }
            ForecastKind::Choice => {
                for row in record.choice.values().flatten() {
                    let values = [("brier", row.loss(Loss::Brier)), ("log", row.loss(Loss::Log))];
                    self.add(row.footing, row.options[row.happened].clone(), &values);
                }
            }
            ForecastKind::Number | ForecastKind::Date => {
                for row in record.ranges(kind).values().flatten() {
                    let values = [
                        ("hit_rate", f64::from(row.bounds.contains(row.answer))),
                        ("interval_score", row.answer().loss()),
                        (
                            "log_interval_score",
                            row.log_answer().as_ref().map_or(f64::NAN, Answer::loss),
                        ),
                    ];
                    self.add(row.footing, row.answer.to_string(), &values);
                }
            }
            ForecastKind::Quantile => {
                for row in record.quantile.values().flatten() {
                    self.add(row.footing, row.answer.to_string(), &[("wis", row.answer().loss())]);
                }
            }
        }
    }

    fn add(&mut self, footing: Footing, outcome: String, values: &[(&'static str, f64)]) {
        let total = self.0.entry(footing.question).or_insert_with(|| Total {
            outcome: outcome.clone(),
            shares: 0.0,
            mass: 0.0,
            sums: values.iter().map(|&(name, _)| (name, 0.0)).collect(),
        });
        // One model may be right where another is wrong, and then the question has no one outcome.
        if total.outcome != outcome {
            total.outcome.clear();
        }
        total.shares += footing.share;
        total.mass += footing.mass();
        for ((_, sum), (_, value)) in total.sums.iter_mut().zip(values) {
            *sum += footing.mass() * value;
        }
    }
}
