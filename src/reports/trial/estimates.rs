//! Wording that the trial's reports share.

use crate::{
    trial::{analysis::regression::Estimate, study::Amendment, verdict::Verdict},
    view::{Block, NumberFormat::Effect, Words},
};

pub const SIMULATED: &str =
    "This is a rehearsal. Every participant was simulated, and nothing here is a finding.";

/// A difference with its interval.
pub fn difference(estimate: Option<Estimate>) -> String {
    let Some(Estimate { difference, low, high, .. }) = estimate else {
        return "not estimable, as too few were analysed".to_owned();
    };
    format!("{} (95% interval {})", Effect.number(difference), Effect.between(low, high))
}

pub fn amended(amendment: &Amendment) -> Block {
    let mut changes = Vec::new();
    if !amendment.changed.is_empty() {
        changes.push(format!("changed {}", amendment.changed.join(", ")));
    }
    if amendment.closed {
        changes.push("closed the study early".to_owned());
    }
    if changes.is_empty() {
        changes.push("a note".to_owned());
    }
    Block::text(format!(
        "Amended {}, with {} randomised: {}. Reason: {}",
        amendment.time.strftime("%F"),
        amendment.randomised,
        changes.join(" and "),
        amendment.reason
    ))
}

/// Each amendment, with every line that it took out or put in.
pub fn amended_lines(amendments: &[Amendment]) -> Vec<Block> {
    let mut blocks = Vec::new();
    for amendment in amendments {
        blocks.push(amended(amendment));
        if !amendment.lines.is_empty() {
            blocks.push(Block::Lines(amendment.lines.clone()));
        }
    }
    blocks
}

/// A name and the sentences that go with it.
pub fn fact(name: &str, text: impl Into<Words>) -> (String, Words) {
    (name.to_owned(), text.into())
}

/// What a reader must know when the rule behind a verdict was amended.
pub fn as_registered(verdict: Option<Verdict>) -> Option<String> {
    let opening = "The rule for the verdict was amended after registration.";
    Some(format!("{opening} As first registered, it gives the verdict {}.", verdict?))
}
