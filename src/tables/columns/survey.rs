//! A table's first rows, the profile of each column, and which columns have been given a role.

use super::{heading::Heading, profile::Profile};
use crate::{
    Code, Error, Result,
    tables::{
        cells::{Chance, Scaling},
        formats::{Layout, Table},
        options::ReadingOptions,
        reading::{ColumnTest, Filter},
        tracking::Tracking,
        truth::Truth,
    },
    text::quoted,
};

/// With so many rows, forecasts that belong to an outcome should show it.
pub const ENOUGH_ROWS: usize = 100;

/// One value for each of the first rows, where it has one.
pub type Sampled<T> = Vec<Option<T>>;

pub struct Survey<'t> {
    pub layout: &'t Layout,
    pub options: &'t ReadingOptions,
    pub filter: Filter,
    rows: Vec<&'t [String]>,
    profiles: Vec<Profile<'t>>,
    taken: Vec<bool>,
}

impl<'t> Survey<'t> {
    pub fn new(table: &'t Table, options: &'t ReadingOptions) -> Result<Self> {
        let layout = &table.layout;
        let filter = filter_of(layout, options)?;
        let all = table.sample.iter().map(Vec::as_slice);
        let mut rows: Vec<_> =
            all.clone().filter(|row| filter.keeps(|column| cell(row, column))).collect();
        if rows.is_empty() {
            // The wanted rows may all come later.
            rows = all.collect();
        }
        let mut profiles = Vec::new();
        for (column, name) in layout.header.iter().enumerate() {
            profiles.push(Profile::new(name, rows.iter().map(|row| cell(row, column))));
        }
        Ok(Self {
            layout,
            options,
            filter,
            rows,
            profiles,
            taken: vec![false; layout.header.len()],
        })
    }

    pub fn profile(&self, column: usize) -> &Profile<'t> {
        &self.profiles[column]
    }

    pub fn heading(&self, column: usize) -> &Heading {
        &self.profiles[column].heading
    }

    /// The name of a column, for a message.
    pub fn quoted(&self, column: usize) -> String {
        quoted(&self.layout.header[column])
    }

    /// What a flag must say to mean this column: its name, or its number if the name will not do.
    pub fn handle(&self, column: usize) -> String {
        let name = &self.layout.header[column];
        if !name.is_empty() && !is_none(name) && column_named(self.layout, name) == Ok(column) {
            return name.clone();
        }
        (column + 1 - self.layout.columns().start).to_string()
    }

    pub fn take(&mut self, column: usize) {
        self.taken[column] = true;
    }

    /// The columns with no role yet that pass `test`.
    pub fn free(&self, test: impl Fn(&Profile<'t>) -> bool) -> Vec<usize> {
        let columns = self.layout.columns();
        columns.filter(|&column| !self.taken[column] && test(self.profile(column))).collect()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &'t str> {
        self.rows.iter().map(move |row| cell(row, column))
    }

    pub fn scaling(&self, column: usize) -> Scaling {
        self.profile(column).evidence.scaling(self.options.scale)
    }

    pub fn chances(&self, column: usize) -> Sampled<f64> {
        let scaling = self.scaling(column);
        self.cells(column).map(|text| scaling.probability(Chance::parse(text)).ok()).collect()
    }

    pub fn outcomes(&self, truth: &Truth) -> Sampled<bool> {
        self.rows.iter().map(|row| truth.verdict(|column| cell(row, column)).happened()).collect()
    }

    /// A column's values as outcomes, in the usual words.
    pub fn plain_outcomes(&self, column: usize) -> Sampled<bool> {
        self.outcomes(&Truth::new(column, self.profile(column).own_rule()))
    }
}

/// The values of the rows that have both.
pub fn paired<A: Copy, B: Copy>(first: &[Option<A>], second: &[Option<B>]) -> Vec<(A, B)> {
    first.iter().zip(second).filter_map(|(a, b)| a.zip(*b)).collect()
}

pub fn tracking(chances: &[Option<f64>], outcomes: &[Option<bool>]) -> Option<Tracking> {
    Tracking::from_pairs(paired(chances, outcomes))
}

/// The AUC, or a half if there is none.
pub fn auc(chances: &[Option<f64>], outcomes: &[Option<bool>]) -> f64 {
    tracking(chances, outcomes).map_or(0.5, |tracking| tracking.auc)
}

/// Whether the chances score better than the overall rate does, which few other numbers would.
pub fn has_skill(chances: &[Option<f64>], outcomes: &[Option<bool>]) -> bool {
    let pairs = paired(chances, outcomes);
    let mut error = 0.0;
    let mut yes = 0.0;
    for &(chance, happened) in &pairs {
        error += (chance - f64::from(happened)).powi(2);
        yes += f64::from(happened);
    }
    !pairs.is_empty() && error < yes * (1.0 - yes / pairs.len() as f64)
}

/// Whether two columns of outcomes say the same wherever both say anything.
pub fn agree(first: &[Option<bool>], second: &[Option<bool>]) -> bool {
    paired(first, second).iter().all(|(a, b)| a == b)
}

/// The column with this name, or with this number from 1.
pub fn column_named(layout: &Layout, name: &str) -> Result<usize> {
    let name = name.trim();
    let exact: Vec<_> = layout.columns().filter(|&column| layout.header[column] == name).collect();
    let by_number = || layout.columns().nth(name.parse::<usize>().ok()?.checked_sub(1)?);
    let (found, problem) = match exact[..] {
        [column] => return Ok(column),
        [] => (layout.find(&[name]).or_else(by_number), "there is no column"),
        _ => (None, "more than one column is called"),
    };
    found.ok_or_else(|| {
        let names = layout.columns().map(|column| quoted(&layout.header[column]));
        let names: Vec<_> = names.take(60).collect();
        let hint = format!("Give a name or a number. The columns are: {}.", names.join(", "));
        Error::new(Code::UnknownColumn, format!("{problem} {}", quoted(name)), hint)
            .in_file(&layout.name)
    })
}

/// Whether a flag says that no column has its role.
pub fn is_none(name: &str) -> bool {
    name.trim().eq_ignore_ascii_case("none")
}

fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

fn filter_of(layout: &Layout, options: &ReadingOptions) -> Result<Filter> {
    let mut tests: Vec<ColumnTest> = Vec::new();
    for condition in &options.conditions {
        let column = column_named(layout, &condition.column)?;
        let place = tests.iter().position(|test| test.column == column).unwrap_or(tests.len());
        if place == tests.len() {
            tests.push(ColumnTest { column, ..ColumnTest::default() });
        }
        if condition.must_equal {
            tests[place].wanted.push(condition.value.clone());
        } else {
            tests[place].unwanted.push(condition.value.clone());
        }
    }
    Ok(Filter { tests })
}
