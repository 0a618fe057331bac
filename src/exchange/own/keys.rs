//! The keys of an export, which are the columns of its CSV.

pub const VERSION_KEY: &str = "calibrant_export";
/// The newest version that is read. It is written only when a retraction names its line.
pub const VERSION: u64 = 2;
const QUESTION_KEYS: [&str; 16] = [
    "id",
    "title",
    "kind",
    "options",
    "unit",
    "level",
    "resolves",
    "resolve_by",
    "tags",
    "base_rate",
    "reference_class",
    "status",
    "outcome",
    "resolved",
    "source",
    "notes",
];
const LINE_KEYS: [&str; 10] = [
    "line",
    "time",
    "forecaster",
    "probability",
    "estimate",
    "word",
    "why",
    "data_at",
    "own_base_rate",
    "triggered",
];

/// A CSV file has these columns only if it would lose something without them, and then at its end.
/// So a ledger that the first release could have written is exported as that release did it.
pub const LATER_KEYS: [&str; 5] =
    ["resolved_by", "doubts", "mark", "retracts_time", "retracts_number"];

pub fn all_columns() -> impl Iterator<Item = &'static str> {
    QUESTION_KEYS.into_iter().chain(LINE_KEYS).chain([VERSION_KEY]).chain(LATER_KEYS)
}
