//! What every file of a study shares: how an id is spelt, and how a fault is pointed at.

use crate::Error;

pub fn is_id(text: &str) -> bool {
    (1..=64).contains(&text.len())
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

/// Points at the first line of the file that holds `part`, outside its comments.
pub fn placed(error: Error, file: &str, text: &str, part: &str) -> Error {
    let is_there =
        |line: &str| line.contains(part) && !(file.ends_with(".toml") && line.starts_with('#'));
    let error = error.in_file(file);
    match (1..).zip(text.lines()).find(|(_, line)| is_there(line)) {
        Some((number, line)) => {
            error.into_diagnostic().at(number, line, part.trim_end_matches(" =")).into()
        }
        None => error,
    }
}
