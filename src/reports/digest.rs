//! The report of `digest`. It may be sent to a whole team, so it gives no forecast on an open question.

use super::Report;
use crate::{
    Diagnostic,
    operations::{
        digest::{Digest, ResolvedQuestion},
        responses::QuestionRow,
    },
    text::{capitalised, counted},
    time,
    view::{Block, Document, Words},
};

/// A message should be read to its end.
const MOST_ENTRIES: usize = 15;

impl Report for Digest {
    fn document(&self) -> Document {
        let due = self.due.iter().map(|row| (row, format!("{}.", capitalised(&row.standing()))));
        let stale = self
            .stale
            .iter()
            .map(|own| (&own.row, format!("Last forecast {} ago.", counted(own.days, "day"))));
        let resolved = self.resolved.iter().map(|own| (&own.row, how_it_went(own)));
        let disputed = self.disagreements.iter().map(|own| (&own.row, own.sentence.clone()));
        let sections = [
            section("Due", due),
            section("Resolved", resolved),
            section("Worth a talk", disputed),
            section("Gone stale", stale),
        ];
        let days = format!("{} to {}", time::in_short(self.since), time::in_short(self.until));
        Document::new(format!("Forecasts, {days}"), sections.into_iter().flatten().collect())
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn how_it_went(question: &ResolvedQuestion) -> String {
    let row = &question.row;
    let mut remark = format!("{}.", capitalised(row.answer.as_deref().unwrap_or_default()));
    if let Some(pool) = &row.pooled {
        let subject = if row.forecasters > 1 { "pool" } else { "forecast" };
        let opening = if question.surprise { "A surprise: the" } else { "The" };
        remark += &format!(" {opening} {subject} was {}.", pool.gist);
    }
    remark
}

fn section<'a>(
    title: &str,
    questions: impl ExactSizeIterator<Item = (&'a QuestionRow, String)>,
) -> Option<Block> {
    let count = questions.len();
    if count == 0 {
        return None;
    }
    let mut entries = Vec::new();
    for (row, remark) in questions.take(MOST_ENTRIES) {
        entries.push((Words::default().question(&row.id, &row.title), remark));
    }
    let mut blocks = vec![Block::Entries(entries)];
    if count > MOST_ENTRIES {
        blocks.push(Block::aside(format!("… and {} more.", count - MOST_ENTRIES)));
    }
    Some(Block::section(title, blocks))
}
