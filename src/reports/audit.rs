//! The report of `audit`.

use super::Report;
use crate::{
    Diagnostic,
    operations::audit::{Audit, short},
    text::{capitalised, counted, grouped, listed},
    view::{Block, Document, Table},
};

const LIMIT: &str =
    "An audit cannot show history that was rewritten before anyone else had a copy.";

impl Report for Audit {
    fn document(&self) -> Document {
        let mut blocks =
            vec![Block::Verdict(Some(self.passed), verdict(self)), Block::text(witnesses(self))];
        if !self.findings.is_empty() {
            let table = Table::with_many_rows("Findings", &self.findings)
                .text("finding", |own| own.code)
                .text("commit", |own| short(&own.commit).to_owned())
                .text("author", |own| own.who.clone())
                .text("question", |own| own.question.clone())
                .prose("what happened", |own| capitalised(&own.detail));
            blocks.push(Block::Table(table.finish()));
        }
        blocks.push(Block::aside(LIMIT));
        Document::new(format!("Audit of {}", self.file), blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn verdict(audit: &Audit) -> String {
    let commits = counted(audit.commits, "commit");
    match audit.findings.len() + audit.more_findings {
        0 if audit.passed => format!("No finding in {commits}."),
        0 => format!("No finding in {commits}, but not every scored line is witnessed."),
        found => format!("{} in {commits}.", counted(found, "finding")),
    }
}

fn witnesses(audit: &Audit) -> String {
    let scored = audit.witnessed + audit.unwitnessed;
    if scored == 0 {
        return "They hold no scored line.".to_owned();
    }
    let mut sentence = format!(
        "Git shows that {} of {} came before the outcome.",
        grouped(audit.witnessed as u64),
        counted(scored, "scored line")
    );
    if audit.unwitnessed > 0 {
        sentence += &format!(
            " The rest were committed with it, after it or on another branch, on: {}.",
            listed(&audit.unwitnessed_questions)
        );
    }
    sentence
}
