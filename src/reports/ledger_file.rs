//! What a command did to the ledger's file, or found in it.

use super::Report;
use crate::{
    Diagnostic,
    diagnostic::Control,
    operations::{Saved, check::Check, git::MergeReport, import::Imported, setup::Tidied},
    text::counted,
    view::{Block, Document, Words},
};

/// Past this many, each problem takes one line.
const MOST_EXCERPTS: usize = 100;

impl Report for Saved {
    fn document(&self) -> Document {
        what_was_done(&self.summary, &self.details, format!("File: {}", self.file))
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

impl Report for Imported {
    fn document(&self) -> Document {
        let place = if self.dry_run {
            "Nothing was written.".to_owned()
        } else {
            format!("File: {}", self.file)
        };
        what_was_done(&self.summary, &self.details, place)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn what_was_done(summary: &str, details: &[String], place: String) -> Document {
    let mut blocks = vec![Block::strong(summary)];
    blocks.extend(details.iter().map(Block::text));
    blocks.push(Block::aside(place));
    Document::untitled(blocks)
}

impl Report for Check {
    fn document(&self) -> Document {
        let mut blocks = Vec::new();
        for (place, problem) in self.diagnostics.iter().enumerate() {
            blocks.push(if place < MOST_EXCERPTS {
                Block::Problem(Box::new(problem.clone()))
            } else {
                Block::text(format!("{}: {problem}", problem.code))
            });
        }
        blocks.push(Block::text(format!(
            "{} ({} open, {} resolved, {} void) and {}.",
            counted(self.questions, "question"),
            self.open,
            self.resolved,
            self.void,
            counted(self.forecasts, "forecast")
        )));
        if self.errors + self.warnings == 0 {
            blocks.push(Block::strong("No problems."));
        } else {
            let errors = counted(self.errors, "error");
            blocks.push(Block::strong(format!(
                "{errors} and {}.",
                counted(self.warnings, "warning")
            )));
        }
        Document::untitled(blocks)
    }
}

impl Report for Tidied {
    fn document(&self) -> Document {
        let file = &self.file;
        let blocks = if !self.changed {
            vec![Block::text(format!("{file} is already in the standard form."))]
        } else if self.written {
            vec![Block::text(format!(
                "Moved {file} to the standard form. No question, forecast or score changed."
            ))]
        } else {
            let command = Control::Write.after("calibrant tidy");
            let next = Words::from("Nothing was written. To make this change, run ")
                .code(command)
                .plain(".");
            let change = if self.hidden {
                Block::text(
                    "The change is not shown, as others' lines are hidden until you have forecast.",
                )
            } else {
                Block::Diff(self.diff.clone())
            };
            vec![change, Block::Strong(next)]
        };
        Document::untitled(blocks)
    }
}

impl Report for MergeReport {
    fn document(&self) -> Document {
        let mut sentence = "Merged the ledgers by question".to_owned();
        if self.conflicts > 0 {
            sentence +=
                &format!(", leaving {} between markers", counted(self.conflicts, "conflict"));
        }
        Document::untitled(vec![Block::text(sentence + ".")])
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
