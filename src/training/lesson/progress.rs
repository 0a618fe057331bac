//! A player's progress in the lesson.

use serde_json::json;

use super::{Lesson, Response};
use crate::{
    training::{AnswerRow, DrillName, DrillProgress},
    view::Block,
};

impl DrillProgress for Lesson {
    fn record(&self) -> serde_json::Value {
        json!({ "lessons_finished": self.times_finished })
    }

    fn standing(&self) -> Option<String> {
        (self.times_finished > 0).then(|| "Finished".to_owned())
    }

    fn blocks(&self) -> Vec<Block> {
        if self.times_finished == 0 {
            return Vec::new();
        }
        vec![Block::text("You have finished the lesson.")]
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
