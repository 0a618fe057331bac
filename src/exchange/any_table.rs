//! Any table with a title and a probability, and perhaps dates, an outcome, tags, notes and a base rate.

use jiff::{Timestamp, civil::Date};

use super::{
    batch::{Batch, Defaults},
    names,
    parts::{forecast, grouped, notes, person, question, settle, tags},
    rows::{Cells, Rows},
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::{self, Question, Status},
    probability::Probability,
    scoring::{Record, Selection},
    tables::{
        self, Layout, Purpose, Reading, Table, Verdict,
        cells::{Chance, Flaw, ScaleEvidence, Scaling, is_missing},
        checks,
        dates::time_of_day,
        flaws::{self, Strays, Tally},
        folded,
    },
    text::{counted, listed, one_line, quoted},
};

pub const FORMAT: &str = "a table";

/// One row as a question of its own.
struct RowQuestion {
    line: u64,
    /// What the rows of one question share, along with their due date.
    key: String,
    /// The day of its forecasts, if the table gives one.
    date: Option<Date>,
    question: Question,
}

struct RowReader<'a> {
    layout: &'a Layout,
    reading: &'a Reading,
    defaults: &'a Defaults<'a>,
    base_scaling: Scaling,
    title: usize,
    tags: Option<usize>,
    notes: Option<usize>,
    why: Option<usize>,
    resolves: Option<usize>,
    source: Option<usize>,
}

/// A cell that cannot be read. A bad date has no flaw of its own.
struct BadCell {
    text: String,
    flaw: Option<Flaw>,
    error: Error,
}

pub fn read(table: Table, defaults: &Defaults<'_>) -> Result<Batch> {
    let options = defaults.columns;
    if options.weight.is_some() {
        let remedy = Remedy::new("Leave out {}.", [Change::Use(Control::Weight)]);
        return Err(Error::new(Code::BadValue, "a ledger's forecasts have no weights", remedy));
    }
    let name = &table.layout.name;
    if options.first_for_scores_only().is_some() {
        return Err(other_kind().in_file(name));
    }
    let mut reading = tables::propose(&table, options, Purpose::Import).map_err(|unclear| {
        match tables::propose_other(&table, options, Purpose::Import) {
            Ok(Some(_)) => other_kind().in_file(name),
            _ => unclear,
        }
    })?;
    let Some(title) = tables::title_column(&table, &reading, options)? else {
        return Err(tables::no_title(&table, options));
    };
    let rows = Rows::new(table, &[reading.time, reading.resolved, reading.deadline], options)?;
    let layout = &rows.layout;
    let wanted: Vec<_> =
        rows.iter().filter(|row| reading.filter.keeps(|column| row.text(Some(column)))).collect();
    let mut evidence = Vec::new();
    for chances in reading.forecasts.chances_mut() {
        evidence.push(evidence_of(&wanted, Some(chances.column)));
        chances.scaling = evidence[evidence.len() - 1].scaling(options.scale);
    }
    let reader = RowReader {
        base_scaling: evidence_of(&wanted, reading.base_rate).scaling(None),
        tags: layout.find(&["tags", "tag", "category", "topic"]),
        notes: layout.find(&["notes", "note", "comments", "comment"]),
        why: layout.find(&["why", "reason", "reasoning", "rationale"]),
        resolves: layout.find(&["resolves", "resolution criteria"]),
        source: layout.find(&["source"]),
        layout,
        reading: &reading,
        defaults,
        title,
    };
    let columns = reading.used(&layout.header);
    let mut batch = Batch::new(FORMAT);
    batch.remarks.push(format!("Columns: {columns}."));
    batch.remarks.extend(reader.unused_columns());
    batch.warnings = [layout.warnings.clone(), reading.warnings.clone()].concat();
    let unwanted = (rows.iter().count() - wanted.len()) as u64;
    let read = reader.read_all(&wanted, unwanted, &mut batch)?;
    for rows in
        grouped(read.into_iter().map(|row| ((row.key.clone(), row.question.resolve_by), row)))
    {
        batch.questions.extend(questions_of(rows, layout)?);
    }
    names::join_spellings(&mut batch);
    batch.warnings.extend(refuted_early(&batch.questions, defaults));
    batch.warnings.extend(flaws::clipped(layout, &reading, &evidence));
    let record = Record::from_questions(&batch.questions, Selection::All, defaults.zone);
    batch.warnings.extend(checks::doubt_tracks(&record.yes_no, &columns));
    Ok(batch)
}

fn other_kind() -> Error {
    let message = "only yes/no forecasts can be imported from a plain table";
    let hint = "`calibrant score` reads choices, ranges and quantiles as they are. \
        To keep them in the ledger, ask each with `calibrant add`.";
    Error::new(Code::BadValue, message, hint)
}

/// An unticked box says no, long before anyone could know.
fn refuted_early(questions: &[Question], defaults: &Defaults<'_>) -> Option<Diagnostic> {
    let today = defaults.zone.to_datetime(defaults.now).date();
    let early: Vec<_> = questions
        .iter()
        .filter(|own| own.happened() == Some(false) && own.resolved.is_none())
        .filter(|own| own.resolve_by > Some(today))
        .collect();
    let message = format!(
        "the outcome is no before the due date on {}, such as {}",
        counted(early.len(), "question"),
        quoted(&early.first()?.title)
    );
    let hint =
        "If that means \"not yet\", leave such cells empty. `calibrant reopen` undoes an outcome.";
    Some(Diagnostic::warning(Code::DoubtfulReading, message, hint))
}

impl RowReader<'_> {
    /// Names the columns that nothing is taken from, since one may say who forecast, or when.
    fn unused_columns(&self) -> Option<String> {
        let reading = self.reading;
        let mut used = vec![self.title];
        used.extend(reading.forecasts.chances().iter().map(|chance| chance.column));
        used.extend(&reading.question);
        used.extend(reading.filter.tests.iter().map(|test| test.column));
        if let Some(truth) = &reading.truth {
            used.extend(truth.columns());
        }
        let times = [reading.time, reading.time_of_day, reading.resolved, reading.deadline];
        let prose = [self.tags, self.notes, self.why, self.resolves, self.source];
        let others = [reading.forecaster, reading.base_rate];
        used.extend(times.into_iter().chain(prose).chain(others).flatten());
        let unused = self.layout.columns().filter(|column| !used.contains(column));
        let names =
            unused.map(|column| &self.layout.header[column]).filter(|name| !name.is_empty());
        let names: Vec<_> = names.map(|name| quoted(name)).collect();
        (!names.is_empty()).then(|| format!("Not used: {}.", listed(names)))
    }

    /// Each row that has a forecast.
    fn read_all(
        &self,
        rows: &[Cells<'_>],
        unwanted: u64,
        batch: &mut Batch,
    ) -> Result<Vec<RowQuestion>> {
        let mut read = Vec::new();
        let mut strays = Strays::default();
        let mut first_bad = None;
        for &row in rows {
            match self.read(row) {
                Ok(Some(own)) => read.push(own),
                Ok(None) => batch.skip("rows with no question or no probability"),
                Err(bad) => {
                    strays.see(&bad.text, 1);
                    first_bad = first_bad.or(Some(bad));
                }
            }
        }
        let settled = read.len() as u64 + strays.count;
        let has_yes = read.iter().any(|row| row.question.happened() == Some(true))
            || read.iter().all(|row| row.question.happened().is_none());
        let others = rows.len() as u64 - settled;
        let tally = Tally {
            layout: self.layout,
            reading: self.reading,
            strays: &strays,
            settled,
            unwanted,
            others,
            has_yes,
        };
        if let (Some(bad), false) = (first_bad, self.defaults.columns.skip_invalid) {
            return Err(match bad.flaw {
                Some(flaw) => tally.with_remedy(bad.error, flaw),
                None => bad.error,
            });
        }
        batch.warnings.extend(tally.check()?);
        batch.skip_many("rows with a bad value", strays.count);
        batch.skip_many("rows that the conditions leave out", unwanted);
        Ok(read)
    }

    fn key(&self, row: Cells<'_>) -> String {
        let name = self.reading.question_of(|column| row.text(Some(column)));
        folded(if name.is_empty() { row.text(Some(self.title)) } else { &name })
    }

    fn read(&self, row: Cells<'_>) -> Result<Option<RowQuestion>, BadCell> {
        let reading = self.reading;
        let zone = self.defaults.zone;
        let title = match reading.question[..] {
            [_, _, ..] => reading.question_of(|column| row.text(Some(column))),
            _ => row.text(Some(self.title)).to_owned(),
        };
        let mut question = self.described(row, &title)?;
        if let Some(truth) = &reading.truth {
            match truth.verdict(|column| row.text(Some(column))) {
                Verdict::Text => return Err(self.flawed(row, truth.column, Flaw::NoOutcome)),
                verdict => settle(&mut question, verdict),
            }
        }
        if question.status != Status::Open {
            let resolved = dated(row, reading.resolved, row.moment(reading.resolved))?;
            question.resolved = resolved.map(|moment| moment.or_day_end(zone));
        }
        let time = self.time(row)?;
        for chances in reading.forecasts.chances() {
            let Some(probability) = self.chance(row, Some(chances.column), chances.scaling)? else {
                continue;
            };
            let name = if reading.forecasts.is_wide() {
                &self.layout.header[chances.column]
            } else {
                row.text(reading.forecaster)
            };
            let who = if name.is_empty() { self.defaults.owner() } else { person("", name) };
            question.entries.push(match time {
                Some(time) => forecast(time, who, probability, row.text(self.why)),
                None => self.defaults.undated(&question, who, probability, row.text(self.why)),
            });
        }
        if question.entries.is_empty() || title.is_empty() {
            return Ok(None);
        }
        Ok(Some(RowQuestion {
            line: row.line(),
            key: self.key(row),
            date: time.map(|time| zone.to_datetime(time).date()),
            question,
        }))
    }

    /// The question with everything but its outcome and forecasts.
    fn described(&self, row: Cells<'_>, title: &str) -> Result<Question, BadCell> {
        let reading = self.reading;
        let prose = |column| Some(one_line(row.text(column))).filter(|text| !text.is_empty());
        let id = match reading.question[..] {
            [column] if column != self.title => row.text(Some(column)),
            _ => "",
        };
        let deadline = dated(row, reading.deadline, row.moment(reading.deadline))?;
        Ok(Question {
            id: ledger::names::checked_id(id).unwrap_or_default(),
            resolves: prose(self.resolves),
            resolve_by: deadline.map(|moment| moment.date).or(self.defaults.resolve_by),
            tags: tags(row.text(self.tags).split([',', ';'])),
            base_rate: self.chance(row, reading.base_rate, self.base_scaling)?,
            notes: notes(row.text(self.notes)).collect(),
            source: prose(self.source),
            ..question(title)
        })
    }

    fn time(&self, row: Cells<'_>) -> Result<Option<Timestamp>, BadCell> {
        let Reading { time, time_of_day: clock, .. } = *self.reading;
        let Some(mut moment) = dated(row, time, row.moment(time))? else { return Ok(None) };
        if moment.time.is_none() && !is_missing(row.text(clock)) {
            moment.time = dated(row, clock, row.read(clock, time_of_day))?;
        }
        Ok(Some(moment.or_day_start(self.defaults.zone)))
    }

    fn chance(
        &self,
        row: Cells<'_>,
        column: Option<usize>,
        scaling: Scaling,
    ) -> Result<Option<Probability>, BadCell> {
        let chance = Chance::parse(row.text(column));
        match (column, scaling.probability(chance)) {
            (_, Ok(probability)) => Ok(Some(Probability::saturating(probability))),
            (Some(column), Err(flaw)) if chance != Chance::Missing => {
                Err(self.flawed(row, column, flaw))
            }
            _ => Ok(None),
        }
    }

    fn flawed(&self, row: Cells<'_>, column: usize, flaw: Flaw) -> BadCell {
        let text = row.text(Some(column));
        let error = row.refuse(flaws::refusal(flaw, text, self.layout.header.get(column)));
        BadCell { text: text.to_owned(), flaw: Some(flaw), error }
    }
}

fn dated<T>(row: Cells<'_>, column: Option<usize>, read: Result<T>) -> Result<T, BadCell> {
    read.map_err(|error| BadCell { text: row.text(column).to_owned(), flaw: None, error })
}

fn evidence_of(rows: &[Cells<'_>], column: Option<usize>) -> ScaleEvidence {
    let mut evidence = ScaleEvidence::default();
    for row in rows {
        evidence.see(Chance::parse(row.text(column)));
    }
    evidence
}

/// The rows of one title are revisions of one question, unless their outcomes differ between dates.
fn questions_of(rows: Vec<RowQuestion>, layout: &Layout) -> Result<Vec<Question>> {
    if clash(&rows).is_none() || rows.iter().any(|row| row.date.is_none()) {
        return Ok(vec![joined(rows, layout)?]);
    }
    let mut questions = Vec::new();
    for rows in grouped(rows.into_iter().map(|row| (row.date, row))) {
        let date = rows[0].date.unwrap_or_default();
        let mut question = joined(rows, layout)?;
        question.title = format!("{} ({date})", question.title);
        question.id.clear();
        questions.push(question);
    }
    Ok(questions)
}

/// The first row with an outcome, and a later one with another.
fn clash(rows: &[RowQuestion]) -> Option<(&RowQuestion, &RowQuestion)> {
    let mut closed = rows.iter().filter(|row| row.question.status != Status::Open);
    let first = closed.next()?;
    Some((first, closed.find(|row| row.question.outcome != first.question.outcome)?))
}

/// The rows of one question as one. Each field is taken from the first row that has it.
fn joined(rows: Vec<RowQuestion>, layout: &Layout) -> Result<Question> {
    if let Some((first, other)) = clash(&rows) {
        let title = quoted(&other.question.title);
        let message = format!(
            "the question {title} has another outcome here than on {}",
            layout.place(first.line)
        );
        let hint = "Correct one, or give the questions different titles or dates.";
        return Err(layout.at(other.line, Error::new(Code::TwoOutcomes, message, hint)));
    }
    let mut whole = Question::default();
    for RowQuestion { question: row, .. } in rows {
        if whole.status == Status::Open {
            whole.status = row.status;
            whole.outcome = row.outcome;
        }
        whole.id = row.id;
        whole.title = row.title;
        whole.resolve_by = row.resolve_by;
        whole.resolves = whole.resolves.or(row.resolves);
        whole.source = whole.source.or(row.source);
        whole.base_rate = whole.base_rate.or(row.base_rate);
        whole.resolved = whole.resolved.or(row.resolved);
        for (from, to) in [(row.tags, &mut whole.tags), (row.notes, &mut whole.notes)] {
            for text in from {
                if !to.contains(&text) {
                    to.push(text);
                }
            }
        }
        whole.entries.extend(row.entries);
    }
    Ok(whole)
}
