//! The report of `brief`.

use super::Report;
use crate::{
    Diagnostic,
    operations::briefing::{Briefing, SimilarQuestion},
    probability::number::points_apart,
    text::{capitalised, counted},
    view::{
        Block, Document,
        NumberFormat::{Share, SmallShare},
        Words,
    },
};

impl Report for Briefing {
    fn document(&self) -> Document {
        let mut blocks = Vec::new();
        let mut sentences = findings(self);
        if !sentences.is_empty() {
            blocks.push(Block::strong(sentences.remove(0)));
            blocks.extend(sentences.into_iter().map(Block::text));
        }
        if let (Some(said), Some(corrected)) = (self.probability, self.corrected) {
            blocks.push(Block::notice(format!(
                "Your whole record suggests {} in place of {}.",
                SmallShare.number(corrected.get()),
                said.brief()
            )));
        }
        if self.similar.is_empty() {
            blocks.push(Block::text(
                "No resolved question is like this one. Think of how such things usually go elsewhere.",
            ));
        } else {
            blocks.push(Block::Entries(self.similar.iter().map(entry).collect()));
        }
        if self.similar_n > self.similar.len() {
            let shown = self.similar.len();
            blocks.push(Block::aside(format!(
                "These are the {shown} most alike, of {}.",
                self.similar_n
            )));
        }
        Document::untitled(blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

/// What the similar questions show, with the chief sentence first.
pub fn findings(briefing: &Briefing) -> Vec<String> {
    if briefing.is_about_range() { on_ranges(briefing) } else { on_chances(briefing) }
}

fn on_chances(briefing: &Briefing) -> Vec<String> {
    let Some(reference) = &briefing.reference else { return Vec::new() };
    let questions = counted(reference.n, "similar question");
    let mut sentences = vec![format!(
        "{} of {questions} came true: {}.",
        reference.happened,
        Share.number(reference.rate)
    )];
    if reference.n > 1 {
        let range = Share.interval(reference.rate_interval);
        sentences.push(format!("The true rate may be anywhere from {range}."));
    }
    // The rate of one question is 0% or 100%, which any forecast leans away from.
    if let Some(lean) = briefing.lean.filter(|_| reference.n > 1) {
        sentences.push(format!(
            "You forecast {} of them, and started at {} on average: {} that rate.",
            briefing.lean_n,
            Share.number(reference.rate + lean),
            points_apart(lean)
        ));
    }
    sentences
}

fn on_ranges(briefing: &Briefing) -> Vec<String> {
    let Some(ranges) = &briefing.ranges else { return Vec::new() };
    let mut sentences = Vec::new();
    if let Some(overrun) = ranges.overrun_in_words() {
        sentences.push(format!("On {}, {overrun}.", counted(ranges.overrun_n, "similar question")));
    }
    sentences.extend(ranges.held_in_words().map(|held| held + "."));
    sentences
}

fn entry(question: &SimilarQuestion) -> (Words, String) {
    let mut remark = format!("{}.", capitalised(&question.answer));
    if let Some(first) = &question.your_first {
        remark += &format!(" You said {}", first.gist);
        if let Some(last) = question.yours.as_ref().filter(|last| last.gist != first.gist) {
            remark += &format!(", and later {}", last.gist);
        }
        remark += ".";
    }
    (Words::default().question(&question.id, &question.title), remark)
}
