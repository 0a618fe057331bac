//! Metaculus's download: one table of questions and one of forecasts.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;

use super::{
    batch::{Batch, Defaults},
    names,
    parts::{notes, person, question, settle, tags},
    rows::{Cells, Rows, fraction},
};
use crate::{
    Result,
    ledger::{
        self, Entry, Estimate, Forecast, Kind, Outcome, Question, Status, check_options, withdrawal,
    },
    probability::Probability,
    tables::{Layout, ReadingOptions, Table, Verdict, bad_table},
    text::{one_line, quoted},
};

const ANONYMISED: &str = "Forecaster (Anonymized)";
/// An anonymised forecaster is a hash of this many digits, and an aggregate is a word.
const HASH_LENGTH: usize = 64;
const SHOWN_OF_HASH: usize = 12;

/// A question, and when it stopped taking forecasts.
struct Asked {
    id: String,
    question: Question,
    closed: Option<Timestamp>,
}

/// A row of the forecasts.
enum Line {
    Forecast { place: usize, line: Forecast, ended: Option<Timestamp> },
    Skipped(&'static str),
}

pub fn fits(layout: &Layout) -> bool {
    let has = |names: &[&str]| layout.find(names).is_some();
    holds_questions(layout)
        || has(&["Forecaster ID", ANONYMISED]) && has(&["Probability Yes"]) && has(&["Start Time"])
}

pub fn read(tables: Vec<Table>, defaults: &Defaults<'_>) -> Result<Batch> {
    let name = tables[0].layout.name.clone();
    let (of_questions, of_forecasts): (Vec<_>, Vec<_>) =
        tables.into_iter().partition(|table| holds_questions(&table.layout));
    if of_questions.is_empty() || of_forecasts.is_empty() {
        let hint =
            "Name both question_data.csv and forecast_data.csv, or the zip file that holds them.";
        return Err(bad_table("this is only half of a Metaculus download", hint).in_file(name));
    }
    let mut batch = Batch { is_personal: true, ..Batch::new("Metaculus") };
    let mut asked = Vec::new();
    for table in of_questions {
        asked.extend(read_questions(table, defaults, &mut batch)?);
    }
    let mut ids = HashSet::default();
    asked.retain(|asked| ids.insert(asked.id.clone()));
    let mut lines = Vec::new();
    for table in of_forecasts {
        lines.extend(read_forecasts(table, &asked, defaults.columns, &mut batch)?);
    }
    add_lines(lines, &mut asked, defaults.now, &mut batch);
    batch.questions = asked.into_iter().map(|asked| asked.question).collect();
    names::join_spellings(&mut batch);
    Ok(batch)
}

fn holds_questions(layout: &Layout) -> bool {
    ["Question Type", "Question ID", "Scheduled Close Time"]
        .iter()
        .all(|name| layout.find(&[name]).is_some())
}

fn read_questions(table: Table, defaults: &Defaults<'_>, batch: &mut Batch) -> Result<Vec<Asked>> {
    let find = |name: &str| table.layout.find(&[name]);
    let [id, url, title, label, kind] =
        ["Question ID", "Question URL", "Question Title", "Label", "Question Type"].map(find);
    let [categories, resolution] = ["Categories", "Resolution"].map(find);
    let dated @ [scheduled, actual, known] =
        ["Scheduled Close Time", "Actual Close Time", "Resolution Known Time"].map(find);
    let options = table.layout.find(&["MC Options (All)", "MC Options (Current)", "MC Options"]);
    let rows = Rows::new(table, &dated, defaults.columns)?;
    let asked = rows.read_each(batch, |row| {
        let mut question = question(&labelled(row.text(title), row.text(label)));
        match row.text(kind) {
            "binary" => settle(
                &mut question,
                row.verdict(resolution, "Use yes, no, annulled or ambiguous.")?,
            ),
            "multiple_choice" => {
                if !make_choice(&mut question, row, options, resolution)? {
                    return Ok(None);
                }
            }
            _ => return Ok(None),
        }
        let id = whole(row.text(id)).to_owned();
        // The closing time is only when forecasts stop, and may be long before the answer is due.
        question.resolve_by = defaults.resolve_by;
        question.tags = tags(python_list(row.text(categories)).iter().map(String::as_str));
        question.notes.push(one_line(&format!("{}Metaculus, question {id}", Question::ORIGIN)));
        question.notes.extend(notes(row.text(url)));
        let closed = row.utc(actual)?.or(row.utc(scheduled)?);
        if question.status != Status::Open {
            question.resolved = row.utc(known)?;
        }
        Ok(Some(Asked { id, question, closed }))
    })?;
    let unread = asked.iter().filter(|asked| asked.is_none()).count();
    batch.skip_many("questions that are not yes/no or a choice", unread as u64);
    Ok(asked.into_iter().flatten().collect())
}

/// The questions of a group may share a title, and differ only in their labels.
fn labelled(title: &str, label: &str) -> String {
    if title.contains(label) { title.to_owned() } else { format!("{title} ({label})") }
}

/// Returns whether a ledger can hold the options.
fn make_choice(
    question: &mut Question,
    row: Cells<'_>,
    options: Option<usize>,
    resolution: Option<usize>,
) -> Result<bool> {
    let listed = python_list(row.text(options));
    let names: Vec<_> = listed.iter().map(|name| ledger::names::made_safe(name, "·|<\\")).collect();
    if check_options(&names).is_err() || names.iter().any(String::is_empty) {
        return Ok(false);
    }
    question.kind = Kind::Choice(names);
    let answer = row.text(resolution);
    match (listed.iter().position(|name| name.trim() == answer), Verdict::parse(answer)) {
        (Some(place), _) => {
            question.status = Status::Resolved;
            question.outcome = Some(Outcome::Option(place));
        }
        (None, Verdict::Void) => question.status = Status::Void,
        (None, Verdict::Missing) => {}
        (None, _) => {
            let message = format!("the resolution {} is not one of the options", quoted(answer));
            return Err(row.refuse(bad_table(message, "Use an option, annulled or ambiguous.")));
        }
    }
    Ok(true)
}

fn read_forecasts(
    table: Table,
    asked: &[Asked],
    options: &ReadingOptions,
    batch: &mut Batch,
) -> Result<Vec<Line>> {
    let find = |name: &str| table.layout.find(&[name]);
    let [id, user, username, hash, is_bot] =
        ["Question ID", "Forecaster ID", "Forecaster Username", ANONYMISED, "Is Bot"].map(find);
    let [yes, per_option] = ["Probability Yes", "Probability Yes Per Category"].map(find);
    let dated @ [start, end] = ["Start Time", "End Time"].map(find);
    let places: HashMap<_, _> =
        asked.iter().enumerate().map(|(place, asked)| (asked.id.as_str(), place)).collect();
    let rows = Rows::new(table, &dated, options)?;
    rows.read_each(batch, |row| {
        let Some(name) = forecaster(row.text(user), row.text(username), row.text(hash)) else {
            return Ok(Line::Skipped("aggregates, which are no one's forecast"));
        };
        let Some(&place) = places.get(whole(row.text(id))) else {
            return Ok(Line::Skipped("forecasts on other questions"));
        };
        let estimate = match asked[place].question.kind.options() {
            [] => row.fraction(yes)?.map(Estimate::Probability),
            options => row.read(per_option, |text| chances(text, options.len()))?.flatten(),
        };
        let (Some(time), Some(estimate)) = (row.utc(start)?, estimate) else {
            return Ok(Line::Skipped("forecasts with no time, or without every probability"));
        };
        let prefix = if Verdict::parse(row.text(is_bot)) == Verdict::Happened(true) {
            "agent:"
        } else {
            "human:"
        };
        let line = Forecast::new(time, person(prefix, name), estimate, String::new());
        Ok(Line::Forecast { place, line, ended: row.utc(end)? })
    })
}

/// Returns `None` for an aggregate.
fn forecaster<'a>(id: &'a str, username: &'a str, hash: &'a str) -> Option<&'a str> {
    if hash.len() == HASH_LENGTH {
        return hash.get(..SHOWN_OF_HASH);
    }
    (!id.is_empty()).then_some(if username.is_empty() { id } else { username })
}

/// Returns `None` if an option that was added later has no probability.
fn chances(text: &str, count: usize) -> Result<Option<Estimate>> {
    let listed = python_list(text);
    if listed.len() != count || listed.iter().any(|chance| chance == "None" || chance == "nan") {
        return Ok(None);
    }
    let chances: Vec<Probability> =
        listed.iter().map(|chance| fraction(chance)).collect::<Result<_>>()?;
    if (chances.iter().map(|chance| chance.get()).sum::<f64>() - 1.0).abs() > 0.01 {
        return Err(bad_table("the chances do not add up to 1", "Download the file again."));
    }
    Ok(Some(Estimate::Probabilities(chances)))
}

/// Adds the lines, with a note for each that ended before the close with none to follow it.
fn add_lines(lines: Vec<Line>, asked: &mut [Asked], now: Timestamp, batch: &mut Batch) {
    let mut starts = HashSet::<(usize, Arc<str>, Timestamp)>::default();
    for line in &lines {
        if let Line::Forecast { place, line, .. } = line {
            starts.insert((*place, line.who.clone(), line.time));
        }
    }
    for line in lines {
        let (place, line, ended) = match line {
            Line::Forecast { place, line, ended } => (place, line, ended),
            Line::Skipped(reason) => {
                batch.skip(reason);
                continue;
            }
        };
        let Asked { question, closed, .. } = &mut asked[place];
        if let Some(ended) = ended
            && closed.is_none_or(|closed| ended < closed)
            && !starts.contains(&(place, line.who.clone(), ended))
            // A forecast may be set to expire on a day that has not yet come.
            && (question.status != Status::Open || ended <= now)
        {
            question.notes.push(withdrawal::note(ended, line.time, &line.who));
        }
        question.entries.push(Entry::Forecast(line));
    }
}

/// The items of a list as Python prints it, such as `['A, B', "it's", 0.5]`.
fn python_list(text: &str) -> Vec<String> {
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    let mut items = vec![String::new()];
    let mut quote = None;
    let mut chars = inner.chars();
    while let Some(c) = chars.next() {
        let last = items.len() - 1;
        match (quote, c) {
            (None, '\'' | '"') => quote = Some(c),
            (None, ',') => items.push(String::new()),
            (None, ' ') if items[last].is_empty() => {}
            (Some(open), _) if c == open => quote = None,
            (Some(_), '\\') => items[last].extend(chars.next()),
            _ => items[last].push(c),
        }
    }
    if inner.is_empty() { Vec::new() } else { items }
}

/// An id without the `.0` that pandas and spreadsheets may give it.
fn whole(id: &str) -> &str {
    id.strip_suffix(".0").unwrap_or(id)
}
