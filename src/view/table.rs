//! A table, described one column at a time.

use super::{charts::bar, numbers::NumberFormat};
use crate::{
    probability::Interval,
    text::{grouped, printable},
};

/// The most rows of a long table that any renderer shows.
const MOST_ROWS: usize = 500;
const BAR_WIDTH: usize = 16;

pub struct Table {
    /// What a screen reader calls it.
    pub(super) label: String,
    columns: Vec<Column>,
    /// How many rows a long table has in all. No other table is ever cut.
    total: Option<usize>,
}

/// A table that is still being given its columns.
pub struct TableBuilder<'a, Row> {
    rows: &'a [Row],
    table: Table,
}

struct Column {
    title: String,
    layout: Layout,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Layout {
    /// Aligned right.
    Figure,
    /// Aligned left, on one line.
    Brief,
    /// Aligned left, and may wrap.
    Prose,
    /// Drawn with characters, and so only in plain text.
    Bar,
}

enum Cell {
    Text(String),
    Count(u64),
    Number(Option<f64>, NumberFormat),
    Interval(Option<Interval>, NumberFormat),
    Bar(f64),
}

/// A table's cells as text.
pub struct Grid {
    pub titles: Vec<String>,
    pub layouts: Vec<Layout>,
    pub rows: Vec<Vec<String>>,
    /// Says how many rows were cut, if any were.
    pub note: Option<String>,
}

impl Table {
    pub fn with_rows<'a, Row>(label: &str, rows: &'a [Row]) -> TableBuilder<'a, Row> {
        let table = Self { label: label.to_owned(), columns: Vec::new(), total: None };
        TableBuilder { rows, table }
    }

    /// A table that may have thousands of rows, of which a renderer shows the first.
    pub fn with_many_rows<'a, Row>(label: &str, rows: &'a [Row]) -> TableBuilder<'a, Row> {
        let mut builder = Self::with_rows(label, &rows[..rows.len().min(MOST_ROWS)]);
        builder.table.total = Some(rows.len());
        builder
    }

    /// The text of the columns that have something in them.
    pub(super) fn grid(&self, most_rows: usize, has_bars: bool) -> Grid {
        let mut columns = Vec::new();
        for column in &self.columns {
            let is_wanted = has_bars || column.layout != Layout::Bar;
            if is_wanted && !column.cells.iter().all(Cell::is_blank) {
                columns.push(column);
            }
        }
        let mut count = columns.first().map_or(0, |column| column.cells.len());
        let mut note = None;
        if let Some(total) = self.total {
            count = count.min(most_rows);
            if total > count {
                let more = grouped((total - count) as u64);
                note = Some(format!("… and {more} more, which the JSON lists."));
            }
        }
        let row = |place: usize| columns.iter().map(|column| column.cells[place].text()).collect();
        Grid {
            titles: columns.iter().map(|column| column.title.clone()).collect(),
            layouts: columns.iter().map(|column| column.layout).collect(),
            rows: (0..count).map(row).collect(),
            note,
        }
    }
}

impl<Row> TableBuilder<'_, Row> {
    /// Numbers the rows from 1.
    pub fn ranks(mut self) -> Self {
        let cells = (1..=self.rows.len() as u64).map(Cell::Count).collect();
        self.table.columns.push(Column { title: "rank".to_owned(), layout: Layout::Figure, cells });
        self
    }

    /// A word or two.
    pub fn text<T: ToString>(self, title: &str, value: impl Fn(&Row) -> T) -> Self {
        self.column(title, Layout::Brief, |row| Cell::Text(value(row).to_string()))
    }

    /// Text that may be long.
    pub fn prose<T: ToString>(self, title: &str, value: impl Fn(&Row) -> T) -> Self {
        self.column(title, Layout::Prose, |row| Cell::Text(value(row).to_string()))
    }

    /// Figures that are already written out, such as `0.12 (0.08 to 0.16)`.
    pub fn figure<T: ToString>(self, title: &str, value: impl Fn(&Row) -> T) -> Self {
        self.column(title, Layout::Figure, |row| Cell::Text(value(row).to_string()))
    }

    pub fn count<T: TryInto<u64>>(self, title: &str, value: impl Fn(&Row) -> T) -> Self {
        self.column(title, Layout::Figure, |row| {
            Cell::Count(value(row).try_into().unwrap_or(u64::MAX))
        })
    }

    pub fn number(
        self,
        title: &str,
        format: NumberFormat,
        value: impl Fn(&Row) -> Option<f64>,
    ) -> Self {
        self.column(title, Layout::Figure, |row| Cell::Number(value(row), format))
    }

    /// Scores, all with the decimals that the largest needs.
    pub fn score(self, title: &str, value: impl Fn(&Row) -> Option<f64>) -> Self {
        let format = NumberFormat::fitting(self.rows.iter().map(&value));
        self.number(title, format, value)
    }

    /// The 95% interval of the column before it.
    pub fn interval(self, format: NumberFormat, value: impl Fn(&Row) -> Option<Interval>) -> Self {
        self.column("95% interval", Layout::Brief, |row| Cell::Interval(value(row), format))
    }

    /// A bar for a share from 0 to 1.
    pub fn bar(self, value: impl Fn(&Row) -> f64) -> Self {
        self.column("", Layout::Bar, |row| Cell::Bar(value(row)))
    }

    pub fn finish(self) -> Table {
        self.table
    }

    fn column(mut self, title: &str, layout: Layout, cell: impl Fn(&Row) -> Cell) -> Self {
        let cells = self.rows.iter().map(cell).collect();
        self.table.columns.push(Column { title: title.to_owned(), layout, cells });
        self
    }
}

impl Cell {
    fn is_blank(&self) -> bool {
        match self {
            Self::Text(text) => text.is_empty(),
            Self::Number(value, _) => value.is_none(),
            Self::Interval(interval, _) => interval.is_none(),
            Self::Count(_) | Self::Bar(_) => false,
        }
    }

    fn text(&self) -> String {
        match self {
            Self::Text(text) => printable(text).into_owned(),
            Self::Count(count) => grouped(*count),
            Self::Number(value, format) => format.or_dash(*value),
            Self::Interval(interval, format) => format.interval(*interval),
            Self::Bar(share) => bar(*share, BAR_WIDTH),
        }
    }
}

impl Grid {
    pub fn has_titles(&self) -> bool {
        self.titles.iter().any(|title| !title.is_empty())
    }
}
