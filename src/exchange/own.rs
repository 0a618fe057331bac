//! Calibrant's own export, as CSV or JSON, and reading it back.
//!
//! JSON nests each question's `lines` in it. CSV has a row for each line, with its question's
//! fields repeated, and one row for a question that has no line.

use std::io::{self, Write};

use jiff::tz::TimeZone;
use serde_json::{Value, json};

use super::{
    batch::Batch,
    parts::{self, grouped, notes, person},
    rows::fraction,
};
use crate::{
    Code, Error, Result,
    ledger::{
        Entry, Estimate, Forecast, Kind, KindName, LateImport, LineName, Question, Retraction,
        Status, Trigger, check_options,
    },
    probability::Probability,
    tables::{
        Json, Layout, Node, Row, Table, bad_table,
        write::{csv_cell, joint, unguarded},
    },
    text::{listed, one_line, quoted},
    time::Moment,
};

const VERSION_KEY: &str = "calibrant_export";
/// The newest version that is read. It is written only when a retraction names its line.
const VERSION: u64 = 2;
const QUESTION_KEYS: [&str; 16] = [
    "id",
    "title",
    "kind",
    "options",
    "unit",
    "level",
    "resolves",
    "resolve_by",
    "tags",
    "base_rate",
    "reference_class",
    "status",
    "outcome",
    "resolved",
    "source",
    "notes",
];
const LINE_KEYS: [&str; 10] = [
    "line",
    "time",
    "forecaster",
    "probability",
    "estimate",
    "word",
    "why",
    "data_at",
    "own_base_rate",
    "triggered",
];

/// A CSV file has these columns only if it would lose something without them, and then at its end.
/// So a ledger that the first release could have written is exported as that release did it.
const LATER_KEYS: [&str; 5] = ["resolved_by", "doubts", "mark", "retracts_time", "retracts_number"];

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

fn all_columns() -> impl Iterator<Item = &'static str> {
    QUESTION_KEYS.into_iter().chain(LINE_KEYS).chain([VERSION_KEY]).chain(LATER_KEYS)
}

fn needs_later_keys(question: &Question) -> bool {
    question.resolved_by.is_some()
        || question.all_lines().any(|line| line.late_import.is_some())
        || question.entries.iter().any(Entry::needs_format_2)
}

fn version_of(questions: &[Question]) -> u64 {
    let mut entries = questions.iter().flat_map(|question| &question.entries);
    if entries.any(Entry::needs_format_2) { VERSION } else { 1 }
}

pub fn fits(layout: &Layout) -> bool {
    layout.find(&[VERSION_KEY]).is_some()
}

pub fn fits_json(json: &Json) -> bool {
    json.root().entries().any(|(key, _)| key == VERSION_KEY)
}

pub fn read_csv(table: Table) -> Result<Batch> {
    let (layout, rows) = table.rows()?;
    let columns: foldhash::HashMap<_, _> =
        all_columns().map(|key| (key, layout.find(&[key]))).collect();
    let field = |row: &Row, key: &str| unguarded(row.get(columns[key])).to_owned();
    let mut batch = Batch::new("a Calibrant export");
    for rows in grouped(rows.iter().map(|row| (row.get(columns["id"]), row))) {
        let placed = |row: &Row, error| layout.at(row.line, error);
        let asked = check_version(&field(rows[0], VERSION_KEY))
            .and_then(|()| read_question(&|key| field(rows[0], key)));
        let mut question = asked.map_err(|error| placed(rows[0], error))?;
        for &row in rows.iter() {
            read_line(&|key| field(row, key), &mut question).map_err(|error| placed(row, error))?;
        }
        batch.questions.push(question);
    }
    Ok(batch)
}

pub fn read_json(json: &Json) -> Result<Batch> {
    let root = json.root();
    check_version(root.get(VERSION_KEY).0)?;
    let mut batch = Batch::new("a Calibrant export");
    batch
        .remarks
        .push("Rules are not imported: only a person changes them, in the file.".to_owned());
    let text = |fields: Node<'_>, key: &str| fields.get(key).joined(joint(key)).into_owned();
    for (number, fields) in (1..).zip(root.get("questions").elements()) {
        let read = || {
            let mut question = read_question(&|key| text(fields, key))?;
            for line in fields.get("lines").elements() {
                read_line(&|key| text(line, key), &mut question)?;
            }
            Ok(question)
        };
        batch.questions.push(read().map_err(|error: Error| {
            let problem = error.into_diagnostic();
            Error::new(
                problem.code,
                format!("question {number}: {}", problem.message),
                problem.remedy,
            )
        })?);
    }
    Ok(batch)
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

fn read_kind(get: &dyn Fn(&str) -> String) -> Result<Kind> {
    let name = get("kind");
    let Some(name) = KindName::named(&name) else {
        let message = format!("{} is not a kind of question", quoted(&name));
        let known = listed(KindName::ALL.iter().map(|known| known.as_str()));
        return Err(bad_table(message, format!("Use one of: {known}.")));
    };
    match name {
        KindName::YesNo => Ok(Kind::YesNo),
        KindName::Choice => {
            let options: Vec<_> = get("options").split('|').map(one_line).collect();
            check_options(&options)?;
            Ok(Kind::Choice(options))
        }
        KindName::Number => {
            Ok(Kind::Number { unit: one_line(&get("unit")), level: fraction(&get("level"))? })
        }
    }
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

fn read_question(get: &dyn Fn(&str) -> String) -> Result<Question> {
    let kind = read_kind(get)?;
    let status: Status = get("status").parse()?;
    let resolve_by = match prose(&get("resolve_by")) {
        Some(day) => Some(Moment::parse(&day)?.date),
        None => None,
    };
    let outcome = match prose(&get("outcome")) {
        Some(outcome) if status == Status::Resolved => Some(kind.outcome(&outcome)?),
        _ => None,
    };
    let mut question = Question {
        resolved_by: prose(&get("resolved_by")),
        id: one_line(&get("id")),
        resolves: prose(&get("resolves")),
        resolve_by,
        tags: parts::tags(get("tags").split(',')),
        base_rate: rate(&get("base_rate"))?,
        reference_class: prose(&get("reference_class")),
        outcome,
        resolved: instant(&get("resolved"))?.filter(|_| status != Status::Open),
        source: prose(&get("source")),
        notes: notes(&get("notes")).collect(),
        status,
        kind,
        ..parts::question(&get("title"))
    };
    question.read_events(&TimeZone::UTC);
    Ok(question)
}

fn read_line(get: &dyn Fn(&str) -> String, question: &mut Question) -> Result<()> {
    let line = get("line");
    if line.is_empty() {
        return Ok(());
    }
    let time = Moment::parse(&get("time"))?.or_day_start(&TimeZone::UTC);
    let who = person("", &get("forecaster"));
    let why = one_line(&get("why"));
    let estimate = || match question.kind {
        Kind::YesNo => fraction(&get("probability")).map(Estimate::Probability),
        Kind::Choice(_) | Kind::Number { .. } => question.kind.estimate(&get("estimate")),
    };
    match line.as_str() {
        "trigger" => {
            question.triggers.push(Trigger { time, who, estimate: estimate()?, text: why })
        }
        "retraction" => {
            let line = line_name(&get("retracts_time"), &get("retracts_number"))?;
            question.entries.push(Entry::Retraction(Retraction { time, who, why, line }));
        }
        "forecast" => question.entries.push(Entry::Forecast(Forecast {
            word: prose(&get("word")),
            data_at: instant(&get("data_at"))?,
            base_rate: rate(&get("own_base_rate"))?,
            late_import: LateImport::ALL.into_iter().find(|late| late.mark() == get("mark")),
            triggered: get("triggered").eq_ignore_ascii_case("true"),
            ..Forecast::new(time, who, estimate()?, why)
        })),
        other => {
            return Err(bad_table(
                format!("{} is not a kind of line", quoted(other)),
                "Use forecast, trigger or retraction.",
            ));
        }
    }
    Ok(())
}

fn line_name(time: &str, number: &str) -> Result<Option<LineName>> {
    if time.is_empty() {
        return Ok(None);
    }
    let number = number.parse().map_err(|_| {
        bad_table(format!("{} is not the number of a line", quoted(number)), "Export it again.")
    })?;
    Ok(Some(LineName { time: Moment::parse(time)?.or_day_start(&TimeZone::UTC), number }))
}

fn prose(text: &str) -> Option<String> {
    Some(one_line(text)).filter(|line| !line.is_empty())
}

fn rate(text: &str) -> Result<Option<Probability>> {
    match prose(text) {
        Some(text) => fraction(&text).map(Some),
        None => Ok(None),
    }
}

fn instant(text: &str) -> Result<Option<jiff::Timestamp>> {
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(Moment::parse(text)?.or_day_end(&TimeZone::UTC)))
}

fn check_version(version: &str) -> Result<()> {
    match version.parse::<u64>() {
        Ok(..=VERSION) => Ok(()),
        _ => Err(Error::new(
            Code::NewerFormat,
            format!(
                "this export is in format {}, and this release reads {VERSION}",
                quoted(version)
            ),
            "Upgrade Calibrant.",
        )),
    }
}
