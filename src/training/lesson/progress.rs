//! A player's progress in the lesson.

use serde::Serialize;
use serde_json::json;

use super::{Lesson, Module, Response, versions::LEVEL};
use crate::{
    probability::number::fixed,
    text::counted,
    training::{
        AnswerRow, Calibration, DrillName, DrillProgress,
        calibration::{Claim, RANGES},
        progress::{Need, mean},
    },
    view::{Block, Figure},
};

/// How one sitting went.
#[derive(Serialize)]
pub struct Scores {
    trees: usize,
    trees_right: usize,
    ranges: Option<Calibration>,
    brier: Option<f64>,
}

impl Scores {
    pub fn new(module: &Module, responses: &[Response]) -> Self {
        let mut marks = Vec::new();
        for (page, response) in module.pages().zip(responses) {
            if let Response::Tree { .. } = response {
                marks.extend(page.step.is_right(response));
            }
        }
        Self {
            trees: marks.len(),
            trees_right: marks.iter().filter(|&&is_right| is_right).count(),
            ranges: calibration(&module.hits(responses)),
            brier: mean(&module.briers(responses), |&score| score),
        }
    }

    pub fn blocks(&self) -> Vec<Block> {
        let trees = format!("{} of {}", self.trees_right, self.trees);
        let mut figures = vec![Figure::new("Trees right", trees, "")];
        figures.extend(self.ranges.as_ref().map(Calibration::figure));
        if let Some(brier) = self.brier {
            let note = "always saying 50% scores 0.250";
            figures.push(Figure::new("Brier score", fixed(brier, 3), note));
        }
        let mut blocks = vec![Block::Figures(figures)];
        blocks.extend(self.ranges.as_ref().map(|judged| judged.block(&RANGES)));
        blocks
    }

    /// The drill that suits these scores, and why.
    pub fn drill_to_follow(&self) -> (DrillName, &'static str) {
        if self.trees_right < self.trees {
            let reason = "A tree went wrong, and this drill counts out more of them.";
            return (DrillName::BaseRates, reason);
        }
        (DrillName::Intervals, "Your trees were right. A round of ten ranges takes five minutes.")
    }
}

/// The verdict on the lesson's ranges.
pub fn calibration(marks: &[bool]) -> Option<Calibration> {
    let chance = f64::from(LEVEL) / 100.0;
    Calibration::judge(marks.iter().map(|&was_right| Claim { chance, was_right }))
}

impl Lesson {
    /// The scores of the last sitting that was finished.
    fn scores(&self) -> Option<Scores> {
        let (version, responses) = &self.finished;
        (self.times_finished > 0).then_some(Scores::new(version.module().ok()?, responses))
    }

    /// The page that a sitting has reached, from 1, and the last page.
    fn place_in_sitting(&self) -> Option<(usize, usize)> {
        let pages = self.version.module().ok()?.pages().count();
        (1..pages).contains(&self.responses.len()).then_some((self.responses.len() + 1, pages))
    }
}

impl DrillProgress for Lesson {
    fn record(&self) -> serde_json::Value {
        json!({ "lessons_finished": self.times_finished, "lesson": self.scores() })
    }

    fn standing(&self) -> Option<String> {
        if let Some((page, pages)) = self.place_in_sitting() {
            return Some(format!("On page {page} of {pages}"));
        }
        let Scores { trees, trees_right, ranges, .. } = self.scores()?;
        let Calibration { hits, answers, .. } = ranges?;
        Some(format!(
            "Finished, with {trees_right} of {trees} trees and {hits} of {answers} ranges right"
        ))
    }

    fn next_step(&self) -> String {
        if self.place_in_sitting().is_some() {
            return "Carry on where you stopped.".into();
        }
        match self.scores() {
            Some(scores) => {
                format!("Practise {}.", scores.drill_to_follow().0.title().to_lowercase())
            }
            None => "A good place to start.".into(),
        }
    }

    fn need(&self) -> Option<Need> {
        None
    }

    fn answered(&self) -> usize {
        self.answers.len()
    }

    fn latest_in_words(&self, count: usize) -> String {
        counted(count.min(self.answers.len()), "step")
    }

    fn blocks(&self) -> Vec<Block> {
        let Some(scores) = self.scores() else { return Vec::new() };
        let mut blocks =
            vec![Block::text("You have finished the lesson, last time with these scores.")];
        blocks.extend(scores.blocks());
        vec![Block::section(DrillName::Lesson.title(), blocks)]
    }

    fn answer_rows(&self) -> Vec<AnswerRow> {
        let mut rows = Vec::new();
        for (at, answer) in &self.answers {
            let note = match &answer.response {
                Response::Written(texts) => texts.join("; "),
                other => other.brief(),
            };
            let row = AnswerRow::new(*at, DrillName::Lesson, "step", answer.question.clone());
            rows.push(AnswerRow { right: answer.is_right, note, ..row });
        }
        rows
    }
}
