//! Fatebook's CSV: one row for each forecast, and for each option of one.

use jiff::Timestamp;

use super::{
    batch::{Batch, Defaults},
    fatebook_options::{self, ChoiceOption},
    names,
    parts::{forecast, grouped, notes, person, question, settle, tags},
    rows::{Cells, Rows},
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{Question, Status, origin::ASKED},
    tables::{Layout, Table, folded},
    text::{counted, listed, one_line, quoted},
};

const FORECAST: &str = "Forecast (scale = 0-1)";

struct Columns {
    title: Option<usize>,
    option: Option<usize>,
    who: Option<usize>,
    forecast: Option<usize>,
    time: Option<usize>,
    asked: Option<usize>,
    resolve_by: Option<usize>,
    resolution: Option<usize>,
    resolved: Option<usize>,
    score: Option<usize>,
    notes: Option<usize>,
    comments: Option<usize>,
    tags: Option<usize>,
}

/// One row, as a yes/no question with at most one forecast.
struct FatebookRow {
    asked: Option<Timestamp>,
    option: String,
    has_score: bool,
    question: Question,
}

pub fn fits(layout: &Layout) -> bool {
    layout.find(&[FORECAST]).is_some() && layout.find(&["Question title"]).is_some()
}

pub fn read(table: Table, defaults: &Defaults<'_>) -> Result<Batch> {
    let columns = Columns::find_in(&table.layout);
    let dated = [columns.time, columns.asked, columns.resolve_by, columns.resolved];
    let table = Rows::new(table, &dated, defaults.columns)?;
    let mut batch = Batch { is_personal: true, ..Batch::new("Fatebook") };
    let mut rows = table.read_each(&mut batch, |row| columns.read(row))?;
    let count = rows.len();
    rows.retain(|row| row.asked.is_some() || !row.question.entries.is_empty());
    batch.skip_many("rows with no creation time and no forecast", (count - rows.len()) as u64);
    let mut doubtful = Vec::new();
    for rows in grouped(rows.into_iter().map(|row| ((folded(&row.question.title), row.asked), row)))
    {
        let has_score = rows.iter().any(|row| row.has_score);
        let by_option = grouped(rows.into_iter().map(|row| (row.option.clone(), row)));
        let mut options: Vec<_> = by_option.into_iter().filter_map(joined).collect();
        if !has_score && fatebook_options::could_be_ambiguous(&options) {
            doubtful.push(quoted(&options[0].question.title));
            for option in &mut options {
                option.question.status = Status::Void;
                option.question.outcome = None;
            }
        }
        batch.questions.extend(fatebook_options::questions(options));
    }
    if !doubtful.is_empty() {
        let message = format!(
            "voided {} with every option NO and no Brier score: {}",
            counted(doubtful.len(), "question"),
            listed(&doubtful)
        );
        let hint = "Fatebook exports an ambiguous question that way. If none of the options happened, reopen and resolve it.";
        batch.warnings.push(
            Diagnostic::warning(Code::DoubtfulReading, message, hint).in_file(&table.layout.name),
        );
    }
    names::join_spellings(&mut batch);
    Ok(batch)
}

/// The rows of one question, or of one option, as one.
fn joined(rows: Vec<FatebookRow>) -> Option<ChoiceOption> {
    let mut rows = rows.into_iter();
    let FatebookRow { option, mut question, .. } = rows.next()?;
    question.entries.extend(rows.flat_map(|row| row.question.entries));
    Some(ChoiceOption { name: option, question })
}

impl Columns {
    fn find_in(layout: &Layout) -> Self {
        Self {
            title: layout.find(&["Question title"]),
            option: layout.find(&["Multiple choice option"]),
            who: layout.find(&["Forecast created by"]),
            forecast: layout.find(&[FORECAST]),
            time: layout.find(&["Forecast created at"]),
            asked: layout.find(&["Question created at"]),
            resolve_by: layout.find(&["Question resolve by"]),
            resolution: layout.find(&["Resolution", "Question resolution"]),
            resolved: layout.find(&["Resolved at", "Question resolved at"]),
            score: layout.find(&["Your Brier score for this question"]),
            notes: layout.find(&["Question notes"]),
            comments: layout.find(&["Question comments"]),
            tags: layout.find(&["Question tags"]),
        }
    }

    fn read(&self, row: Cells<'_>) -> Result<FatebookRow> {
        let mut question = question(row.text(self.title));
        question.resolve_by = row.date(self.resolve_by)?;
        question.tags = tags(row.text(self.tags).split("; "));
        let asked = row.utc(self.asked)?;
        let when = asked.map(|asked| format!("{ASKED}{asked}")).unwrap_or_default();
        question.notes.push(format!("{}Fatebook{when}", Question::ORIGIN));
        question.notes.extend(notes(row.text(self.notes)).chain(notes(row.text(self.comments))));
        settle(&mut question, row.verdict(self.resolution, "Use YES, NO or AMBIGUOUS.")?);
        if question.status != Status::Open {
            question.resolved = row.utc(self.resolved)?;
        }
        if let Some(probability) = row.fraction(self.forecast)? {
            let Some(time) = row.utc(self.time)?.or(asked) else {
                return Err(row.refuse(Error::new(
                    Code::BadDate,
                    "the forecast has no time",
                    "Export the file again.",
                )));
            };
            question.entries.push(forecast(
                time,
                person("human:", row.text(self.who)),
                probability,
                "",
            ));
        }
        let option = one_line(row.text(self.option));
        Ok(FatebookRow { asked, option, has_score: !row.text(self.score).is_empty(), question })
    }
}
