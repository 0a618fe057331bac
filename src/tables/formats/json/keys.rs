//! The keys of JSON records as the columns of a table.

use foldhash::HashMap;

use super::node::Node;
use crate::{
    Result,
    tables::{
        limits::{MOST_COLUMNS, too_large},
        options::ReadingOptions,
        role::Role,
    },
    text::squashed,
};

/// Up to so many keys are all kept, however few records have them.
const FEW_KEYS: usize = 256;
/// Beyond that, a key is rare if fewer than one record in so many has it.
const RARE: u64 = 64;
/// The most cells, filled or not, that a table with rare keys may have.
const MOST_SPARSE_CELLS: u64 = 200_000_000;
const MOST_CLASSES: usize = 20;
const LONGEST_KEY: usize = 1000;

#[derive(Default)]
pub struct Keys {
    pub names: Vec<String>,
    /// How many records have each key.
    counts: Vec<u64>,
    /// The column of each key, as it is spelt and in lower case.
    columns: HashMap<String, usize>,
}

/// Calls `visit` with each cell of a record. Nested keys become columns such as `forecast.probability`.
pub fn flatten<'a>(value: Node<'a>, path: &mut String, visit: &mut dyn FnMut(&str, Node<'a>)) {
    let length = path.len();
    let mut descend = |key: &str, inner: Node<'a>, path: &mut String| {
        if length > 0 {
            path.push('.');
        }
        path.push_str(key.trim());
        // A long key would be copied into the name of everything below it.
        path.truncate(path.floor_char_boundary(LONGEST_KEY).max(length));
        flatten(inner, path, visit);
        path.truncate(length);
    };
    if value.is_object() {
        for (key, inner) in value.entries() {
            descend(&key, inner, path);
        }
    } else if is_chance_of_each_class(value) {
        for (class, inner) in value.elements().enumerate() {
            descend(&class.to_string(), inner, path);
        }
    } else {
        visit(path, value);
    }
}

/// Whether it is a short list of fractions, such as `[0.2, 0.8]`.
fn is_chance_of_each_class(value: Node<'_>) -> bool {
    let is_fraction =
        |node: Node<'_>| node.0.parse().is_ok_and(|number: f64| (0.0..=1.0).contains(&number));
    (2..=MOST_CLASSES).contains(&value.elements().take(MOST_CLASSES + 1).count())
        && value.elements().all(is_fraction)
}

impl Keys {
    pub fn column(&self, path: &str) -> Option<usize> {
        self.columns.get(path).or_else(|| self.columns.get(&path.to_lowercase())).copied()
    }

    pub fn see(&mut self, path: &str) {
        if let Some(column) = self.column(path) {
            self.counts[column] += 1;
        } else if self.names.len() <= MOST_COLUMNS {
            self.add(path, 1);
        }
    }

    pub fn check_count(&self) -> Result<()> {
        if self.names.len() <= MOST_COLUMNS {
            return Ok(());
        }
        Err(too_large("the number of different keys", "20,000", "Give every record the same keys."))
    }

    /// Drops the keys that few records have and nothing calls for, as each costs a cell in every row.
    pub fn without_rare(self, records: u64, options: &ReadingOptions) -> Result<Self> {
        if self.names.len() <= FEW_KEYS {
            return Ok(self);
        }
        let mentioned: Vec<_> = options.columns_mentioned().map(|name| squashed(name)).collect();
        let mut kept = Self::default();
        for (name, &count) in self.names.iter().zip(&self.counts) {
            let has_role = Role::ALL.iter().any(|role| role.rank(name).is_some());
            if count * RARE >= records
                || options.wide
                || has_role
                || mentioned.contains(&squashed(name))
            {
                kept.add(name, count);
            }
        }
        let cells = kept.names.len() as u64 * records;
        if cells > MOST_SPARSE_CELLS.max(RARE * self.counts.iter().sum::<u64>()) {
            let hint = "Give every record the same few keys, with one forecast in each.";
            return Err(too_large(
                "the number of records times their different keys",
                "200 million",
                hint,
            ));
        }
        Ok(kept)
    }

    fn add(&mut self, path: &str, count: u64) {
        self.columns.insert(path.to_owned(), self.names.len());
        self.columns.insert(path.to_lowercase(), self.names.len());
        self.names.push(path.to_owned());
        self.counts.push(count);
    }
}
