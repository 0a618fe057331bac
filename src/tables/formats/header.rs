//! Finding the delimiter and the header in the first rows of delimited text.

use super::layout::{Layout, Row};
use crate::{
    Result,
    tables::{
        cells::{Chance, is_missing},
        role::Role,
        verdict::Verdict,
    },
};

/// How far down the header may be, under titles and notes.
const HEADER_DEPTH: usize = 40;

/// The delimiter that a `sep=` line states, or else the one that fits best.
pub fn delimiter(head: &[u8]) -> u8 {
    let start = head.strip_prefix(b"\"").unwrap_or(head);
    if let Some((note, [stated, ..])) = start.split_first_chunk::<4>()
        && note.eq_ignore_ascii_case(b"sep=")
        && (stated.is_ascii_punctuation() || *stated == b'\t')
    {
        return *stated;
    }
    // A plain header on the first line settles it, whatever tables the cells below may hold.
    let heads_text = |&delimiter: &u8| match &Layout::new("", delimiter).first_rows(head, 2)[..] {
        [(_, first), (_, second)] => {
            known_names(first) > 1 && first.cells.len() == second.cells.len()
        }
        _ => false,
    };
    if let Some(delimiter) = [b',', b';', b'\t'].into_iter().find(heads_text) {
        return delimiter;
    }
    let fitness_of =
        |&delimiter: &u8| fitness(&Layout::new("", delimiter).first_rows(head, HEADER_DEPTH + 20));
    [b'|', b'\t', b';', b','].into_iter().max_by_key(fitness_of).unwrap_or(b',')
}

/// Whether the text starts with a header that has several of the usual names.
pub fn is_named(head: &[u8]) -> bool {
    let rows = Layout::new("", delimiter(head)).first_rows(head, 3);
    rows.iter().any(|(_, row)| known_names(row) > 1)
}

fn known_names(row: &Row) -> usize {
    row.cells
        .iter()
        .take(200)
        .filter(|name| !marks_a_gap(name))
        .filter(|name| Role::ALL.iter().any(|role| role.rank(name).is_some()))
        .count()
}

/// Whether the row has a cell such as `NA` or `yes`, which no column is called.
fn has_data_words(row: &Row) -> bool {
    let is_data = |cell: &String| {
        cell.len() > 1
            && Verdict::parse(cell) != Verdict::Text
            && Role::Outcome.rank(cell).is_none()
    };
    let is_name = |cell: &String| {
        ["win", "won", "loss", "hit", "open", "active", "pass"]
            .contains(&cell.to_lowercase().as_str())
    };
    row.cells.iter().take(200).any(|cell| is_data(cell) && !is_name(cell))
}

/// Whether the cell stands where a number could not be given, as `NA`, `-` and `#DIV/0!` do.
fn marks_a_gap(cell: &str) -> bool {
    let is_formula_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_formula_error || (is_missing(cell) && !cell.is_empty())
}

/// How well a delimiter fits: by the names that it finds, then by how many rows it cuts alike.
fn fitness(rows: &[(usize, Row)]) -> (usize, usize) {
    let names = rows.iter().map(|(_, row)| known_names(row)).max().filter(|&names| names > 1);
    let width = |place: usize| rows[place].1.cells.len();
    let alike =
        |place: usize| (0..rows.len()).filter(|&other| width(other) == width(place)).count();
    (
        names.unwrap_or(0),
        (0..rows.len()).filter(|&place| width(place) > 1).map(alike).max().unwrap_or(0),
    )
}

/// The header, or else the first row of a table that has none.
pub fn header_row(rows: &[(usize, Row)], own: usize) -> Result<usize, usize> {
    let rows: Vec<_> = rows.iter().take(HEADER_DEPTH).map(|(_, row)| row).collect();
    let filled = |row: &Row| row.cells[own..].iter().filter(|cell| !cell.is_empty()).count();
    let has_number =
        |row: &Row| row.cells[own..].iter().any(|cell| Chance::parse(cell).is_plausible());
    let widest = rows.iter().map(|row| filled(row)).max().unwrap_or(0);
    let is_wide = |row: &Row| filled(row) >= widest.div_ceil(2).max(2);
    let named = (0..rows.len())
        .rev()
        .max_by_key(|&place| known_names(rows[place]))
        .filter(|&place| known_names(rows[place]) > 1);
    let first_data = rows.iter().position(|row| is_wide(row) && has_number(row));
    // Under another header, a row such as `tbd,0` is data with a bad value.
    if let Some(first) = first_data
        && !rows[..first].iter().any(|row| is_wide(row))
        && is_numbered_header(&rows[first..], own)
    {
        return Ok(first);
    }
    match (named, first_data) {
        (Some(header), _)
            if first_data.is_none_or(|first| header <= first) || !has_number(rows[header]) =>
        {
            Ok(header)
        }
        (_, Some(first)) => {
            // Rows of data may come before the first that has a number.
            let numeric = (own..rows[first].cells.len())
                .find(|&column| Chance::parse(&rows[first].cells[column]).is_plausible());
            let likeness = |&place: &usize| {
                let row = rows[place];
                (!has_data_words(row), known_names(row) > 0, !row.get(numeric).is_empty())
            };
            let (data, others): (Vec<_>, Vec<_>) = (0..first)
                .filter(|&place| is_wide(rows[place]))
                .partition(|&place| marks_a_gap(rows[place].get(numeric)));
            others.into_iter().max_by_key(likeness).ok_or(data.first().copied().unwrap_or(first))
        }
        _ => Ok(rows.iter().position(|row| is_wide(row)).unwrap_or(0)),
    }
}

/// Whether the first row is a header such as `0,1,y`, which pandas writes for columns with no names.
fn is_numbered_header(rows: &[&Row], own: usize) -> bool {
    let cells = &rows[0].cells[own..];
    let is_number = |cell: &str| Chance::parse(cell) != Chance::Text && !is_missing(cell);
    let numbers: Vec<_> = cells.iter().filter(|cell| is_number(cell)).collect();
    let mut sorted: Vec<_> = numbers.iter().map(|cell| cell.parse::<usize>().ok()).collect();
    sorted.sort_unstable();
    if !sorted.into_iter().eq((0..numbers.len()).map(Some)) || rows.len() < 2 {
        return false;
    }
    let is_name = |column: usize| {
        let has_role = Role::Outcome.rank(&cells[column]).is_some();
        // A "y" above "n" and "y" is an outcome, and above numbers a name.
        let heads_numbers = rows[1..].iter().all(|row| is_number(row.get(Some(own + column))));
        !is_number(&cells[column])
            && !cells[column].is_empty()
            && !marks_a_gap(&cells[column])
            && (heads_numbers || has_role && cells[column].len() > 1)
    };
    let below =
        |column: usize| rows[1..].iter().map(move |row| Chance::parse(row.get(Some(own + column))));
    let is_fraction =
        |chance: Chance| matches!(chance, Chance::Bare(value) if value.fract() != 0.0);
    // With no name at all, 0,1,2 can only be a header, as no row would give 2 for an outcome.
    let is_all_numbered =
        numbers.len() == cells.len() && numbers.len() > 2 && below(1).all(is_fraction);
    (0..cells.len()).any(is_name) || is_all_numbered
}
