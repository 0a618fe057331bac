//! Reading an export back.

use jiff::tz::TimeZone;

use super::keys::{VERSION, VERSION_KEY, all_columns};
use crate::{
    Code, Error, Result,
    exchange::{
        batch::Batch,
        parts::{self, grouped, notes, person},
        rows::fraction,
    },
    ledger::{
        Entry, Estimate, Forecast, Kind, KindName, LateImport, LineName, Question, Retraction,
        Status, Trigger, check_options,
    },
    probability::Probability,
    tables::{
        Json, Layout, Node, Row, Table, bad_table,
        write::{joint, unguarded},
    },
    text::{listed, one_line, quoted},
    time::Moment,
};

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
        KindName::Date => Ok(Kind::Date { level: fraction(&get("level"))? }),
    }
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
        Kind::Choice(_) | Kind::Number { .. } | Kind::Date { .. } => {
            question.kind.estimate(&get("estimate"))
        }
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
