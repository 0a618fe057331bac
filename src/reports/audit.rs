//! The report of `audit`.

use super::Report;
use crate::{
    Diagnostic,
    operations::audit::{Audit, AuditFinding, short},
    text::{counted, grouped, listed, quoted},
    view::{Block, Document, Words},
};

const LIMIT: &str =
    "An audit cannot show history that was rewritten before anyone else had a copy.";

impl Report for Audit {
    fn document(&self) -> Document {
        let mut blocks =
            vec![Block::Verdict(Some(self.passed), verdict(self)), Block::text(witnesses(self))];
        if self.unwitnessed_retractions > 0 {
            let retractions = counted(self.unwitnessed_retractions, "retraction");
            blocks.push(Block::text(format!("It cannot show that {retractions} came before it.")));
        }
        if !self.findings.is_empty() {
            blocks
                .push(Block::Bullets(self.findings.iter().map(|own| finding(self, own)).collect()));
        }
        blocks.push(Block::aside(LIMIT));
        Document::new(format!("Audit of {}", self.file), blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn finding(audit: &Audit, finding: &AuditFinding) -> Words {
    let AuditFinding { code, commit, question, who, detail, .. } = finding;
    let question = called(audit, question);
    let place = format!(" in {} by {who}. On {question}, {detail}.", short(commit));
    Words::default().code(code.to_string()).plain(place)
}

/// A question that has been removed is known only by its id.
fn called(audit: &Audit, id: &str) -> String {
    quoted(audit.titles.get(id).map_or(id, String::as_str))
}

fn verdict(audit: &Audit) -> String {
    let commits = counted(audit.commits, "commit");
    match audit.findings.len() + audit.more_findings {
        0 if audit.passed => format!("No finding in {commits}."),
        0 if audit.uncommitted => {
            format!("No finding in {commits}, but a resolved question has changed since.")
        }
        0 => format!("No finding in {commits}, but not every line that counts is witnessed."),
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
            listed(audit.unwitnessed_questions.iter().map(|id| called(audit, id)))
        );
    }
    sentence
}
