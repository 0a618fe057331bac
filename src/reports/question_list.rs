//! The reports of `list` and `due`.

use super::Report;
use crate::{
    Diagnostic,
    operations::{
        listing::{Due, QuestionList},
        responses::{EstimateView, QuestionRow},
    },
    text::counted,
    view::{Block, Document, Table, Words},
};

impl Report for QuestionList {
    fn document(&self) -> Document {
        if self.total == 0 {
            let none = Words::with_code("No question matches. Ask one with `calibrant add`.");
            return Document::untitled(vec![Block::Text(none)]);
        }
        let mut count = counted(self.total, "question");
        if self.questions.len() < self.total {
            count = format!("{} of {count}", self.questions.len());
        }
        Document::untitled(vec![table(&self.questions), Block::aside(count)])
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Due {
    fn document(&self) -> Document {
        let mut blocks = Vec::new();
        if let Some(first) = self.list.questions.first() {
            let command = format!("calibrant resolve {}", first.id);
            blocks.push(table(&self.list.questions));
            blocks.push(Block::Aside(Words::from("Resolve one with ").code(command).plain(".")));
        } else {
            blocks.push(Block::text("Nothing is due."));
        }
        if let Some(next) = &self.next
            && let Some(day) = next.resolve_by
        {
            blocks.push(Block::aside(format!("Next is {}, on {day}.", next.id)));
        }
        Document::untitled(blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.list.warnings
    }
}

fn table(questions: &[QuestionRow]) -> Block {
    let table = Table::with_rows("Questions", questions)
        .text("id", |row| row.id.clone())
        .text("due", |row| row.resolve_by.map(|day| day.to_string()).unwrap_or_default())
        .text("status", QuestionRow::standing)
        .text("you", |row| gist(row.yours.as_ref()))
        .text("pool", |row| if row.hidden { "hidden".to_owned() } else { gist(row.others_pool()) })
        .prose("question", |row| row.title.clone());
    Block::Table(table.finish())
}

fn gist(estimate: Option<&EstimateView>) -> String {
    estimate.map(|estimate| estimate.gist.clone()).unwrap_or_default()
}
