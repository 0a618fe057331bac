//! Finding the table in one JSON value.

use std::sync::Arc;

use super::{
    node::{Cursor, Node},
    rows::{self, Cells, Column, Source, no_table},
};
use crate::{
    Result,
    tables::{
        formats::{
            opening::{Fit, Opening},
            table::Table,
        },
        limits::{MOST_COLUMNS, bad_table},
        role::Role,
    },
    text::{listed, offset_in},
};

/// No more lists than this are looked at in one value.
const MOST_LISTS: usize = 200;

/// `value` is part of `text`.
pub fn table(
    name: &str,
    text: &Arc<String>,
    value: Node<'_>,
    opening: &Opening<'_>,
) -> Result<Table> {
    let table_of = |source, header| rows::table(name, text, source, header, opening);
    if value.is_array() {
        return table_of(Source::Elements(inside(text, value)), None);
    }
    if !value.is_object() {
        return Err(no_table().in_file(name));
    }
    let names = value.get("columns");
    if names.is_array() && value.get("data").is_array() {
        let header = names.elements().take(MOST_COLUMNS).map(|name| name.text().into_owned());
        return table_of(Source::Elements(inside(text, value.get("data"))), Some(header.collect()));
    }
    let holds_columns =
        value.entries().filter(|(key, cells)| has_role(key) && cells.is_array()).nth(1).is_some();
    if !holds_columns && let Some(list) = wrapped_list(name, text, value, opening)? {
        return table(name, text, list, opening);
    }
    if let Some(columns) = columns(text, value).map_err(|error| error.in_file(name))? {
        return table_of(Source::Columns(columns), None);
    }
    if value.entries().all(|(_, record)| record.is_object()) {
        return table_of(Source::Keyed(inside(text, value)), None);
    }
    table_of(Source::Single(Some(Cursor { at: start(text, value) })), None)
}

fn has_role(key: &str) -> bool {
    Role::ALL.iter().any(|role| role.rank(key).is_some())
}

fn start(text: &str, value: Node<'_>) -> usize {
    offset_in(text, value.0).unwrap_or(text.len())
}

/// A cursor just after the value's opening bracket.
fn inside(text: &str, value: Node<'_>) -> Cursor {
    Cursor { at: start(text, value) + 1 }
}

/// The list of records in an object such as `{"forecasts": […]}`, at any depth.
fn wrapped_list<'a>(
    name: &str,
    text: &Arc<String>,
    object: Node<'a>,
    opening: &Opening<'_>,
) -> Result<Option<Node<'a>>> {
    let mut lists = Vec::new();
    collect_lists(object, &mut lists);
    if (2..=MOST_LISTS).contains(&lists.len()) {
        let fits = |list: Node<'_>| {
            table(name, text, list, opening).is_ok_and(|table| (opening.fit)(&table) > Fit::Other)
        };
        lists.retain(|&(_, list)| fits(list));
    }
    let is_each_records_own =
        lists.len() > MOST_LISTS && lists.iter().all(|(key, _)| *key == lists[0].0);
    match lists[..] {
        [] => Ok(None),
        [(_, list)] => Ok(Some(list)),
        _ if is_each_records_own => Ok(None),
        _ => {
            let keys = listed(lists.iter().map(|(key, _)| key));
            let message = format!("there are several lists of forecasts: {keys}");
            Err(bad_table(message, "Put them in one list, with a key that tells them apart.")
                .in_file(name))
        }
    }
}

fn collect_lists<'a>(object: Node<'a>, lists: &mut Vec<(String, Node<'a>)>) {
    for (key, value) in object.entries() {
        if lists.len() > MOST_LISTS {
            return;
        }
        if value.elements().next().is_some_and(|row| row.is_object() || row.is_array()) {
            lists.push((key.into_owned(), value));
        }
        collect_lists(value, lists);
    }
}

/// The columns of an object that has several: arrays, or objects with a key for each row.
fn columns(text: &str, object: Node<'_>) -> Result<Option<Vec<Column>>> {
    let is_numbered = |cells: Node<'_>| cells.entries().all(|(row, _)| row.parse::<u64>().is_ok());
    let is_named_column = |(key, cells): (std::borrow::Cow<'_, str>, Node<'_>)| {
        has_role(&key)
            && cells.is_object()
            && !cells.entries().take(50).any(|(row, _)| has_role(&row))
    };
    let has_named_rows =
        object.entries().take(50).filter(|entry| is_named_column(entry.clone())).count() > 1;
    let is_column = |cells: Node<'_>| {
        cells.is_array() || cells.is_object() && (has_named_rows || is_numbered(cells))
    };
    let found: Vec<_> =
        object.entries().filter(|&(_, cells)| is_column(cells)).take(MOST_COLUMNS + 1).collect();
    let [(_, first), _, ..] = found[..] else { return Ok(None) };
    let length = |cells: Node<'_>| cells.elements().count() + cells.entries().count();
    let rows = length(first);
    if found.iter().any(|&(_, cells)| length(cells) != rows) {
        let hint = "Give each one a value, or null, for every row.";
        return Err(bad_table("the columns have different lengths", hint));
    }
    let first_keyed = found.iter().map(|&(_, cells)| cells).find(|cells| cells.is_object());
    let is_in_step = |cells: Node<'_>| {
        let theirs = first_keyed.into_iter().flat_map(Node::entries);
        cells.is_array() || cells.entries().map(|(row, _)| row).eq(theirs.map(|(row, _)| row))
    };
    let are_in_step = found.iter().all(|&(_, cells)| is_in_step(cells));
    let mut first_rows = None;
    let mut columns = Vec::new();
    for (name, cells) in found {
        let cells = if cells.is_array() {
            Cells::Elements(inside(text, cells))
        } else if are_in_step {
            Cells::Keyed(inside(text, cells))
        } else {
            in_order_of_rows(text, cells, &mut first_rows)?
        };
        columns.push(Column { name: name.trim().to_owned(), cells });
    }
    Ok(Some(columns))
}

/// The cells of a column whose numbered rows may be in another order than the first column's.
fn in_order_of_rows(
    text: &str,
    cells: Node<'_>,
    first_rows: &mut Option<Vec<u32>>,
) -> Result<Cells> {
    let unmatched = || {
        bad_table(
            "the columns have different rows",
            "Give each one the same keys, in the same order.",
        )
    };
    let mut numbered = Vec::new();
    for (row, cell) in cells.entries() {
        numbered.push((row.parse::<u32>().map_err(|_| unmatched())?, start(text, cell) as u32));
    }
    numbered.sort_unstable_by_key(|&(row, _)| std::cmp::Reverse(row));
    let (rows, starts): (Vec<_>, Vec<_>) = numbered.into_iter().unzip();
    if *first_rows.get_or_insert_with(|| rows.clone()) != rows {
        return Err(unmatched());
    }
    Ok(Cells::Listed(starts))
}
