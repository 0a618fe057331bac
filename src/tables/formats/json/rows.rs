//! Writing the rows of JSON as delimited text, a few at a time.

use std::{
    borrow::Cow,
    io::{self, Read},
    sync::Arc,
};

use super::{
    keys::{Keys, flatten},
    node::{Cursor, Node},
};
use crate::{
    Error, Result,
    tables::{
        formats::{
            builder::Builder,
            opening::{Fit, Opening},
            table::Table,
        },
        limits::{MOST_COLUMNS, bad_table, too_large},
        options::ReadingOptions,
    },
    text::offset_in,
};

/// The column that holds the keys of an object of records.
const KEY_COLUMN: &str = "key";
/// Rows of up to so many cells are written in full, which lets them be scanned the quick way.
const WIDEST_PADDED: usize = 64;
/// So many bytes of an outer record are repeated in each of its inner ones.
const MOST_INHERITED: usize = 2000;
const MOST_LISTS: usize = 5;
const MOST_GROWTH: usize = 16;
const BATCH: usize = 64 << 10;

/// Where the rows are, and how far they have been read.
#[derive(Clone)]
pub enum Source {
    /// One value after another, each placed by its line.
    Lines {
        cursor: Cursor,
        line: u64,
    },
    /// The elements of an array.
    Elements(Cursor),
    /// The values of an object, each with its key.
    Keyed(Cursor),
    /// One record, which starts here.
    Single(Option<Cursor>),
    Columns(Vec<Column>),
    Nested(Nested),
}

/// The records in one list of each outer record, each with the outer record's cells too.
#[derive(Clone)]
pub struct Nested {
    key: String,
    outer: Box<Source>,
    /// The name of each of the present outer record's cells, and where it starts.
    inherited: Vec<(String, usize)>,
    inner: Option<Cursor>,
}

#[derive(Clone)]
pub struct Column {
    pub name: String,
    pub cells: Cells,
}

#[derive(Clone)]
pub enum Cells {
    Elements(Cursor),
    Keyed(Cursor),
    /// Where each cell starts, the last row first.
    Listed(Vec<u32>),
}

struct Rows {
    text: Arc<String>,
    source: Source,
    keys: Keys,
    count: u64,
    builder: Builder,
    /// How much of the builder's text has been handed out.
    sent: usize,
}

/// `header` names the cells of rows that are arrays. If the rows hold no forecasts but each has a
/// list that does, as a day has games or a question has responses, those lists are the table.
pub fn table(
    name: &str,
    text: &Arc<String>,
    source: Source,
    header: Option<Vec<String>>,
    opening: &Opening<'_>,
) -> Result<Table> {
    let mut lists = Vec::new();
    source.clone().next(text, &mut String::new(), &mut |key, cell| {
        if lists.len() < MOST_LISTS && cell.elements().next().is_some_and(Node::is_object) {
            lists.push(key.to_owned());
        }
    });
    let outer = flat_table(name, text, source.clone(), header, opening.options)?;
    if lists.is_empty() || (opening.fit)(&outer) > Fit::Other {
        return Ok(outer);
    }
    let mut inner = Vec::new();
    for key in lists {
        let nested =
            Nested { key, outer: Box::new(source.clone()), inherited: Vec::new(), inner: None };
        let table = flat_table(name, text, Source::Nested(nested), None, opening.options);
        inner.extend(table.ok().filter(|table| (opening.fit)(table) > Fit::Other));
    }
    Ok(if inner.len() == 1 { inner.remove(0) } else { outer })
}

fn flat_table(
    name: &str,
    text: &Arc<String>,
    source: Source,
    header: Option<Vec<String>>,
    options: &ReadingOptions,
) -> Result<Table> {
    let keys = keys_of(text, source.clone(), options).map_err(|error| error.in_file(name))?;
    let header = if keys.names.is_empty() { header } else { Some(keys.names.clone()) };
    let counts = if matches!(source, Source::Lines { .. }) { "line" } else { "record" };
    let rows =
        Rows { text: text.clone(), source, keys, count: 0, builder: Builder::default(), sent: 0 };
    Table::converted(name, Box::new(rows), counts, header)
}

pub fn no_table() -> Error {
    let hint = "Give a list of records, such as [{\"probability\": 0.6, \"outcome\": 1}].";
    bad_table("the JSON holds no table", hint)
}

fn keys_of(text: &str, mut source: Source, options: &ReadingOptions) -> Result<Keys> {
    let mut keys = Keys::default();
    let mut records = 0;
    let mut path = String::new();
    let mut bytes = 0;
    while let Some(row) = source.next(text, &mut path, &mut |path, cell| {
        keys.see(path);
        bytes += cell.0.len();
    }) {
        if bytes > MOST_GROWTH * text.len() {
            return Err(too_large(
                "the table that these lists make",
                "16 times the file's size",
                "Write one record for each forecast.",
            ));
        }
        if !(row.is_object() || row.is_array() || row.0 == Node::NULL.0) {
            return Err(no_table());
        }
        keys.check_count()?;
        records += 1;
    }
    keys.without_rare(records, options)
}

impl Source {
    /// Calls `visit` with each named cell of the next row, and returns the row.
    fn next<'a>(
        &mut self,
        text: &'a str,
        path: &mut String,
        visit: &mut dyn FnMut(&str, Node<'a>),
    ) -> Option<Node<'a>> {
        path.clear();
        let row = match self {
            Self::Lines { cursor, line } => {
                let from = cursor.at;
                let row = cursor.value(text)?;
                *line +=
                    memchr::memchr_iter(b'\n', &text.as_bytes()[from..cursor.at]).count() as u64;
                row
            }
            Self::Elements(cursor) => cursor.value(text)?,
            Self::Keyed(cursor) => {
                visit(KEY_COLUMN, cursor.value(text)?);
                cursor.value(text)?
            }
            Self::Single(cursor) => cursor.take()?.value(text)?,
            Self::Columns(columns) => {
                for column in columns {
                    path.clone_from(&column.name);
                    flatten(column.cells.next(text)?, path, visit);
                }
                return Some(Node::NULL);
            }
            Self::Nested(nested) => nested.next(text, visit)?,
        };
        if row.is_object() {
            flatten(row, path, visit);
        }
        Some(row)
    }
}

impl Nested {
    fn next<'a>(
        &mut self,
        text: &'a str,
        visit: &mut dyn FnMut(&str, Node<'a>),
    ) -> Option<Node<'a>> {
        loop {
            if let Some(row) = self.inner.as_mut().and_then(|cursor| cursor.value(text)) {
                for (name, at) in &self.inherited {
                    visit(name, Cursor { at: *at }.value(text)?);
                }
                return Some(row);
            }
            let Self { key, outer, inherited, inner } = self;
            inherited.clear();
            *inner = None;
            let mut room = MOST_INHERITED;
            outer.next(text, &mut String::new(), &mut |name, cell| {
                let at = offset_in(text, cell.0).unwrap_or(text.len());
                if name == key && cell.is_array() {
                    *inner = Some(Cursor { at: at + 1 });
                } else if let Some(left) = room.checked_sub(cell.0.len() + name.len()) {
                    room = left;
                    inherited.push((name.to_owned(), at));
                }
            })?;
        }
    }
}

impl Cells {
    fn next<'a>(&mut self, text: &'a str) -> Option<Node<'a>> {
        match self {
            Self::Elements(cursor) => cursor.value(text),
            Self::Keyed(cursor) => cursor.entry(text).map(|(_, cell)| cell),
            Self::Listed(starts) => Cursor { at: starts.pop()? as usize }.value(text),
        }
    }
}

impl Rows {
    fn write_batch(&mut self) {
        let Self { text, source, keys, count, builder, .. } = self;
        let least_width = if keys.names.len() <= WIDEST_PADDED { keys.names.len() } else { 0 };
        let mut path = String::new();
        let mut cells: Vec<Cow<'_, str>> = Vec::new();
        while builder.text.len() < BATCH {
            cells.clear();
            cells.resize(least_width, Cow::Borrowed(""));
            let row = source.next(text, &mut path, &mut |path, cell| {
                if let Some(column) = keys.column(path) {
                    cells.resize(cells.len().max(column + 1), Cow::Borrowed(""));
                    cells[column] = cell.text();
                }
            });
            let Some(row) = row else { return };
            if row.is_array() {
                cells = row.elements().take(MOST_COLUMNS + 1).map(Node::text).collect();
            }
            *count += 1;
            let place = if let Source::Lines { line, .. } = source { *line } else { *count };
            builder.row(place, &cells);
        }
    }
}

impl Read for Rows {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.sent == self.builder.text.len() {
            self.builder.text.clear();
            self.sent = 0;
            self.write_batch();
        }
        let count = (&self.builder.text[self.sent..]).read(buffer)?;
        self.sent += count;
        Ok(count)
    }
}
