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
        Entry, Estimate, Forecast, Kind, KindName, Ledger, Question, Status, Trigger, check_options,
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
const VERSION: u64 = 1;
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

pub fn write_json(
    ledger: &Ledger,
    rules: impl serde::Serialize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let nested = |question: &Question| {
        let mut fields = question_fields(question);
        fields["lines"] = lines(question).into();
        fields
    };
    let questions: Value = ledger.questions().iter().map(nested).collect();
    serde_json::to_writer_pretty(
        &mut *out,
        &json!({ VERSION_KEY: VERSION, "rules": rules, "questions": questions }),
    )?;
    writeln!(out)
}

pub fn write_csv(ledger: &Ledger, out: &mut dyn Write) -> io::Result<()> {
    let io_error = |error: csv::Error| {
        if let csv::ErrorKind::Io(cause) = error.into_kind() {
            cause
        } else {
            io::ErrorKind::InvalidData.into()
        }
    };
    let mut writer = csv::Writer::from_writer(out);
    writer
        .write_record(QUESTION_KEYS.iter().chain(&LINE_KEYS).chain(&[VERSION_KEY]))
        .map_err(io_error)?;
    for question in ledger.questions() {
        let fields = question_fields(question);
        let fields = QUESTION_KEYS.map(|key| csv_cell(key, &fields[key]));
        let mut lines = lines(question);
        if lines.is_empty() {
            lines.push(Value::Null);
        }
        for line in lines {
            let line = LINE_KEYS.map(|key| csv_cell(key, &line[key]));
            writer
                .write_record(fields.iter().chain(&line).chain(&[VERSION.to_string()]))
                .map_err(io_error)?;
        }
    }
    writer.flush()
}

pub fn fits(layout: &Layout) -> bool {
    layout.find(&[VERSION_KEY]).is_some()
}

pub fn fits_json(json: &Json) -> bool {
    json.root().entries().any(|(key, _)| key == VERSION_KEY)
}

pub fn read_csv(table: Table) -> Result<Batch> {
    let (layout, rows) = table.rows()?;
    let columns: foldhash::HashMap<_, _> = QUESTION_KEYS
        .iter()
        .chain(&LINE_KEYS)
        .chain(&[VERSION_KEY])
        .map(|&key| (key, layout.find(&[key])))
        .collect();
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

fn lines(question: &Question) -> Vec<Value> {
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
            Entry::Retraction { time, who, why } => {
                json!({ "line": "retraction", "time": time, "forecaster": who, "why": why })
            }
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
    Ok(Question {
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
    })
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
        "retraction" => question.entries.push(Entry::Retraction { time, who, why }),
        "forecast" => question.entries.push(Entry::Forecast(Forecast {
            word: prose(&get("word")),
            data_at: instant(&get("data_at"))?,
            base_rate: rate(&get("own_base_rate"))?,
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
