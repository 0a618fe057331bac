//! Writing records as CSV that a spreadsheet will not run.

use serde_json::Value;

use crate::Result;

/// Flat records as CSV. The header comes from `blank`, so that it is there even with no rows.
pub fn csv_text<T: serde::Serialize>(rows: &[T], blank: &T) -> Result<String> {
    let write = || -> std::io::Result<Vec<u8>> {
        let fields = |row| {
            serde_json::to_value(row).and_then(serde_json::from_value::<serde_json::Map<_, _>>)
        };
        let mut writer = csv::Writer::from_writer(Vec::new());
        writer.write_record(fields(blank)?.keys())?;
        for row in rows {
            writer.write_record(fields(row)?.iter().map(|(key, value)| match value.as_f64() {
                Some(number) => number.to_string(),
                None => csv_cell(key, value),
            }))?;
        }
        writer.into_inner().map_err(csv::IntoInnerError::into_error)
    };
    let bytes = write().map_err(|cause| crate::Error::io("write", "the table".as_ref(), &cause))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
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
        "tags" => ", ",
        _ => "\n",
    }
}
