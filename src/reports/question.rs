//! The report of `show`.

use super::Report;
use crate::{
    Diagnostic,
    operations::{
        detail::{ForecasterResult, HistoryLine, QuestionDetail},
        responses::{ForecastView, TriggerView},
    },
    text::counted,
    view::{Block, Document, Table, Words},
};

impl Report for QuestionDetail {
    fn document(&self) -> Document {
        let mut blocks = vec![facts(self)];
        if !self.triggers.is_empty() {
            blocks.push(triggers(&self.triggers));
        }
        blocks.push(forecasts(self));
        if let Some(pooled) = &self.row.pooled
            && !self.row.hidden
            && self.row.forecasters > 1
        {
            let forecasters = counted(self.row.forecasters, "forecaster");
            blocks.push(Block::strong(format!(
                "Pool of {forecasters} ({}): {}",
                self.pool_method, pooled.text
            )));
        }
        if let Some(disagreement) = &self.disagreement
            && self.row.outcome.is_none()
        {
            blocks.push(Block::notice(format!(
                "{disagreement} Someone may have evidence that the others lack: compare reasons."
            )));
        }
        if !self.results.is_empty() {
            let table = Table::with_rows("Results", &self.results)
                .text("", |own| own.who.clone())
                .prose("", |own| own.forecast.text.clone())
                .text("", ForecasterResult::in_words);
            blocks.push(Block::section("Results", vec![Block::Table(table.finish())]));
        }
        if !self.rules.prose.is_empty() {
            let rules = self.rules.prose.iter().map(Words::from).collect();
            blocks.push(Block::section("Your rules, not enforced", vec![Block::Bullets(rules)]));
        }
        Document::new(&self.row.title, blocks)
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}

fn facts(question: &QuestionDetail) -> Block {
    let row = &question.row;
    let base_rate = row.base_rate.map(|rate| match &question.reference_class {
        Some(class) => format!("{} · {class}", rate.brief()),
        None => rate.brief(),
    });
    let fields = [
        ("id", Some(row.id.clone())),
        ("status", Some(row.standing())),
        ("judged", row.self_judged.then(|| "self-judged".to_owned())),
        ("resolves", question.resolves.clone()),
        ("resolve by", row.resolve_by.map(|day| day.to_string())),
        ("options", Some(row.options.join(" | "))),
        ("unit", question.unit.clone()),
        ("level", question.level.map(|level| level.to_string())),
        ("tags", Some(row.tags.join(", "))),
        ("base rate", base_rate),
        ("resolved", question.resolved_when.clone()),
        ("resolved by", question.resolved_by.clone()),
        ("source", question.source.clone()),
    ];
    let mut facts = Vec::new();
    for (name, value) in fields {
        if let Some(value) = value
            && !value.is_empty()
        {
            facts.push((name.to_owned(), value.into()));
        }
    }
    for note in &question.notes {
        facts.push(("note".to_owned(), note.into()));
    }
    Block::Facts(facts)
}

fn triggers(triggers: &[TriggerView]) -> Block {
    let table = Table::with_rows("Triggers", triggers)
        .text("", |trigger| trigger.statement.who.clone())
        .text("", |trigger| format!("{}.", trigger.number))
        .text("", |trigger| format!("to {}", trigger.statement.says))
        .prose("", |trigger| format!("if {}", trigger.text))
        .text("", TriggerView::state);
    Block::section("Triggers", vec![Block::Table(table.finish())])
}

fn forecasts(question: &QuestionDetail) -> Block {
    let history = question.history();
    let table = Table::with_rows("Forecasts", &history)
        .text("", |own| own.line.statement.when.clone())
        .text("", |own| own.line.statement.who.clone())
        .text("", |own| format!("{}.", own.line.number))
        .prose("", |own| with_word(own.line))
        .prose("", marked_reason);
    let mut blocks = vec![Block::Table(table.finish())];
    if question.row.hidden {
        let forecasters = counted(question.row.forecasters, "forecaster");
        blocks.push(Block::text(format!(
            "The lines of {forecasters} are hidden until you have forecast."
        )));
    } else if question.row.pooled.is_none() {
        blocks.push(Block::text("None yet."));
    }
    Block::section("Forecasts", blocks)
}

fn marked_reason(own: &HistoryLine<'_>) -> String {
    let marks = own.marks();
    if marks.is_empty() {
        own.line.why.clone()
    } else {
        format!("[{}] {}", marks.join(", "), own.line.why)
    }
}

fn with_word(line: &ForecastView) -> String {
    match &line.word {
        Some(word) => format!("{} ({word})", line.statement.says),
        None => line.statement.says.clone(),
    }
}
