//! Writing the export.

use std::io::{self, Write};

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::keys::{LATER_KEYS, VERSION, VERSION_KEY, all_columns};
use crate::{
    ledger::{Entry, Estimate, LateImport, Question, Retraction, Trigger},
    tables::write::csv_cell,
};

/// `zone` is that of the ledger which the questions are from.
pub fn write_json(
    questions: &[Question],
    zone: &TimeZone,
    rules: impl serde::Serialize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let nested = |question: &Question| {
        let mut fields = question_fields(question);
        fields["lines"] = lines(question, zone).into();
        fields
    };
    let version = version_of(questions);
    let questions: Value = questions.iter().map(nested).collect();
    serde_json::to_writer_pretty(
        &mut *out,
        &json!({ VERSION_KEY: version, "rules": rules, "questions": questions }),
    )?;
    writeln!(out)
}

pub fn write_csv(questions: &[Question], zone: &TimeZone, out: &mut dyn Write) -> io::Result<()> {
    let io_error = |error: csv::Error| {
        if let csv::ErrorKind::Io(cause) = error.into_kind() {
            cause
        } else {
            io::ErrorKind::InvalidData.into()
        }
    };
    let mut writer = csv::Writer::from_writer(out);
    let mut columns: Vec<_> = all_columns().collect();
    if !questions.iter().any(needs_later_keys) {
        columns.truncate(columns.len() - LATER_KEYS.len());
    }
    writer.write_record(&columns).map_err(io_error)?;
    let version = version_of(questions);
    for question in questions {
        let mut fields = question_fields(question);
        fields[VERSION_KEY] = version.into();
        let mut lines = lines(question, zone);
        if lines.is_empty() {
            lines.push(Value::Null);
        }
        for line in lines {
            let cell = |&key: &&str| csv_cell(key, line.get(key).unwrap_or(&fields[key]));
            writer.write_record(columns.iter().map(cell)).map_err(io_error)?;
        }
    }
    writer.flush()
}

fn needs_later_keys(question: &Question) -> bool {
    question.resolved_by.is_some()
        || question.all_lines().any(|line| line.late_import.is_some())
        || question.entries.iter().any(Entry::needs_format_2)
}

fn version_of(questions: &[Question]) -> u64 {
    if questions.iter().any(Question::needs_format_2) { VERSION } else { 1 }
}

fn question_fields(question: &Question) -> Value {
    let kind = &question.kind;
    json!({
        "id": question.id,
        "title": question.title,
        "kind": kind.name(),
        "options": kind.options(),
        "unit": kind.unit(),
        "level": kind.level(),
        "resolves": question.resolves,
        "resolve_by": question.resolve_by,
        "tags": question.tags,
        "base_rate": question.base_rate,
        "reference_class": question.reference_class,
        "status": question.status,
        "outcome": question.outcome.map(|outcome| outcome.written(kind.options())),
        "resolved": question.resolved,
        "source": question.source,
        "notes": question.notes,
        "resolved_by": question.resolved_by,
    })
}

fn lines(question: &Question, zone: &TimeZone) -> Vec<Value> {
    // A probability has a column of its own, so that a spreadsheet can work with it.
    let unless_probability = |estimate: &Estimate| match estimate.probability() {
        Some(_) => None,
        None => Some(estimate.written(question.kind.options())),
    };
    let mut lines = Vec::new();
    for Trigger { time, who, estimate, text } in &question.triggers {
        lines.push(json!({
            "line": "trigger",
            "time": time,
            "forecaster": who,
            "probability": estimate.probability(),
            "estimate": unless_probability(estimate),
            "why": text,
        }));
    }
    for entry in &question.entries {
        lines.push(match entry {
            Entry::Retraction(Retraction { time, who, why, line }) => json!({
                "line": "retraction",
                "time": time,
                "forecaster": who,
                "why": why,
                "retracts_time": line.map(|line| line.time),
                "retracts_number": line.map(|line| line.number),
            }),
            Entry::Forecast(line) => json!({
                "line": "forecast",
                "time": line.time,
                "forecaster": line.who,
                "probability": line.estimate.probability(),
                "estimate": unless_probability(&line.estimate),
                "word": line.word,
                "why": line.why,
                "data_at": line.data_at,
                "own_base_rate": line.base_rate,
                "triggered": line.triggered,
                "doubts": question.doubts(line, zone),
                "mark": line.late_import.map(LateImport::mark),
            }),
        });
    }
    lines
}
