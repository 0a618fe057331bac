//! Writing records as CSV that a spreadsheet will not run.

use serde_json::Value;

use crate::{Result, tables::cells::Chance};

/// Flat records as CSV. The header comes from `blank`, so that it is there even with no rows.
pub fn csv_text<T: serde::Serialize>(rows: &[T], blank: &T) -> Result<String> {
    let fields = |row: &T| match serde_json::json!(row) {
        Value::Object(fields) => fields,
        _ => serde_json::Map::new(),
    };
    let mut lines = vec![fields(blank).keys().cloned().collect()];
    for row in rows {
        lines.push(fields(row).iter().map(|(key, value)| value_cell(key, value)).collect());
    }
    csv_lines(&lines, b',')
}

/// Cells that are already guarded, as delimited text.
pub fn csv_lines(lines: &[Vec<String>], delimiter: u8) -> Result<String> {
    let write = || -> std::io::Result<Vec<u8>> {
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        for line in lines {
            writer.write_record(line)?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    };
    let bytes = write().map_err(|cause| crate::Error::io("write", "the table".as_ref(), &cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// A number as it is, and anything else as guarded text.
pub fn value_cell(key: &str, value: &Value) -> String {
    match value.as_f64() {
        Some(number) => number.to_string(),
        None => csv_cell(key, value),
    }
}

/// A cell that is copied from a user's table. A negative number is no formula, and nor is a dash.
pub fn guarded(cell: &str) -> String {
    let is_formula = cell.starts_with(['=', '+', '-', '@']) && Chance::parse(cell) == Chance::Text;
    if is_formula || cell.starts_with('=') { format!("'{cell}") } else { cell.to_owned() }
}

/// An apostrophe keeps a spreadsheet from running text as a formula.
pub fn csv_cell(key: &str, value: &Value) -> String {
    let text = text(key, value);
    if starts_formula(&text) { format!("'{text}") } else { text }
}

pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| starts_formula(text)).unwrap_or(cell)
}

/// Text with apostrophes of its own before the sign counts too, so that taking one off is always right.
fn starts_formula(text: &str) -> bool {
    text.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

fn text(key: &str, value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => {
            items.iter().map(|item| text(key, item)).collect::<Vec<_>>().join(joint(key))
        }
        other => other.to_string(),
    }
}

/// What stands between the items of a list in one cell.
pub fn joint(key: &str) -> &'static str {
    match key {
        "options" => " | ",
        "tags" | "doubts" => ", ",
        _ => "\n",
    }
}
