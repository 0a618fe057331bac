//! Giving a table of forecasts the outcomes that a second table holds.

use foldhash::HashMap;

use super::{
    cells::{folded, is_missing},
    columns::{JoinColumns, join_columns},
    formats::{Builder, Joined, Layout, Row, Table},
    limits::bad_table,
    options::ReadingOptions,
    reading::QUESTION_JOINT,
    truth::same_value,
    verdict::Verdict,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    text::{counted, quoted},
};

/// One row of the outcomes: its line, and the cells that are taken from it.
struct Answer {
    line: u64,
    cells: Vec<String>,
}

/// `ours`, with the outcome and what goes with it as further columns.
pub fn joined(ours: Table, theirs: Table, options: &ReadingOptions) -> Result<Table> {
    let columns = join_columns(&ours, &theirs, options)?;
    let their_layout = theirs.layout.clone();
    let answers = answers(theirs, &columns)?;
    let layout = ours.layout.clone();
    let mut builder = Builder::default();
    let mut matched = 0;
    let mut unmatched = 0;
    let mut first_unmatched = None;
    ours.each_row(|row| {
        let mut cells: Vec<_> = layout.columns().map(|column| row.get(Some(column))).collect();
        if let Some(answer) = answers.get(&key(&row, &columns.our_keys)) {
            matched += 1;
            cells.extend(answer.cells.iter().map(String::as_str));
        } else {
            unmatched += 1;
            first_unmatched.get_or_insert_with(|| shown_key(&row, &columns.our_keys));
        }
        builder.row(row.line, &cells);
        builder.check_size(&layout.name)
    })?;

    let mut warnings = layout.warnings.clone();
    warnings.extend(their_layout.warnings.iter().cloned());
    if let Some(example) = first_unmatched {
        let rows = counted(unmatched, "row");
        let message = format!("{} has no outcome for {rows}, such as {example}", their_layout.name);
        let join = [Change::Use(Control::Join)];
        let remedy = Remedy::new("If they should match, check their spelling and {}.", join);
        if matched == 0 {
            return Err(bad_table(message, remedy).in_file(&layout.name));
        }
        warnings.push(Diagnostic::warning(Code::LeftOut, message, remedy).in_file(&layout.name));
    }
    let header = header(&layout, &their_layout, &columns);
    let name = format!("{} with {}", layout.name, their_layout.name);
    let mut table = builder.finish(&name, layout.counts.unwrap_or("line"), Some(header))?;
    // Our columns have moved up to make room for the line numbers, unless they had them already.
    let moved = |column: usize| column + 1 - layout.columns().start;
    table.layout.joined = Some(Joined {
        outcome: moved(layout.header.len()),
        keys: columns.our_keys.iter().map(|&column| moved(column)).collect(),
    });
    table.layout.hides_percent_signs = layout.hides_percent_signs;
    table.layout.warnings = warnings;
    Ok(table)
}

fn answers(theirs: Table, columns: &JoinColumns) -> Result<HashMap<String, Answer>> {
    let layout = theirs.layout.clone();
    let mut answers = HashMap::<String, Answer>::default();
    theirs.each_row(|row| {
        if columns.their_keys.iter().all(|&column| row.get(Some(column)).is_empty()) {
            return Ok(());
        }
        let key = key(&row, &columns.their_keys);
        let cells: Vec<_> =
            columns.taken.iter().map(|&column| row.get(Some(column)).to_owned()).collect();
        match answers.get(&key) {
            Some(_) if is_missing(&cells[0]) => {}
            Some(first) if !is_missing(&first.cells[0]) => {
                if !is_same_outcome(&first.cells[0], &cells[0]) {
                    return Err(two_outcomes(&layout, &row, first, columns));
                }
            }
            _ => {
                answers.insert(key, Answer { line: row.line, cells });
            }
        }
        Ok(())
    })?;
    Ok(answers)
}

fn is_same_outcome(a: &str, b: &str) -> bool {
    same_value(a, b)
        || (Verdict::parse(a) == Verdict::parse(b) && Verdict::parse(a) != Verdict::Text)
}

fn two_outcomes(layout: &Layout, row: &Row, first: &Answer, columns: &JoinColumns) -> Error {
    let message = format!(
        "{} has another outcome here than on {}",
        shown_key(row, &columns.their_keys),
        layout.place(first.line)
    );
    let remedy = Remedy::new(
        "Correct one of them. If a further column tells them apart, name each column with {}.",
        [Change::Use(Control::Join)],
    );
    layout.at(row.line, Error::new(Code::TwoOutcomes, message, remedy))
}

fn key(row: &Row, columns: &[usize]) -> String {
    let mut parts = Vec::new();
    for &column in columns {
        let text = row.get(Some(column));
        // pandas writes the ids of a column with gaps as 7.0.
        let whole = text.strip_suffix(".0").filter(|digits| digits.parse::<u64>().is_ok());
        parts.push(folded(whole.unwrap_or(text)));
    }
    parts.join("\n")
}

fn shown_key(row: &Row, columns: &[usize]) -> String {
    let parts: Vec<_> = columns.iter().map(|&column| row.get(Some(column))).collect();
    quoted(&parts.join(QUESTION_JOINT))
}

/// Our names and then theirs. A column of ours gives way to a namesake of theirs.
fn header(ours: &Layout, theirs: &Layout, columns: &JoinColumns) -> Vec<String> {
    let added: Vec<_> = columns.taken.iter().map(|&column| theirs.header[column].clone()).collect();
    let mut header = Vec::new();
    for name in &ours.header[ours.columns()] {
        let is_replaced = added.iter().any(|other| other.eq_ignore_ascii_case(name));
        header.push(if is_replaced { format!("replaced {name}") } else { name.clone() });
    }
    header.extend(added);
    header
}
