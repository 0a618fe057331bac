//! The little YAML that a question's fields need: scalars, quoted or folded, and lists of them.

use super::{field_line::Key, lines::Text};
use crate::{ledger::write, text::one_line};

/// The value as it would stand in a Markdown field. `more` holds its further lines.
pub fn value(key: Key, first: &str, more: &[Text<'_>]) -> String {
    let joint = if key == Key::Options { " | " } else { ", " };
    let is_list = matches!(key, Key::Options | Key::Tags);
    let lines = more.iter().map(|line| line.body);
    let bracketed = first.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let plain = if is_list && let Some(list) = bracketed {
        list.split(',').map(scalar).collect::<Vec<_>>().join(joint)
    } else if first.is_empty() && more.iter().all(|line| line.bulleted) {
        lines.map(scalar).collect::<Vec<_>>().join(joint)
    } else if first.starts_with(['>', '|']) && first.len() <= 2 {
        lines.collect::<Vec<_>>().join(" ")
    } else {
        scalar(&std::iter::once(first).chain(lines).collect::<Vec<_>>().join(" "))
    };
    write::field_text(one_line(&plain).as_str())
}

/// A value that reads back as `text`.
pub fn quoted(text: &str) -> String {
    let is_simple = text.chars().all(|c| c.is_alphanumeric() || c == '-') && text != "null";
    if is_simple {
        text.to_owned()
    } else {
        format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
    }
}

/// The comment after a value.
pub fn comment(value: &str) -> Option<&str> {
    const QUOTES: [char; 2] = ['"', '\''];
    let end_of_quotes = if value.starts_with(QUOTES) { value.rfind(QUOTES)? } else { 0 };
    let (_, comment) = value[end_of_quotes..].split_once(" # ")?;
    Some(comment)
}

fn scalar(text: &str) -> String {
    let text = text.trim();
    if let Some((inside, _)) = text.strip_prefix('\'').and_then(|rest| rest.rsplit_once('\'')) {
        return inside.replace("''", "'");
    }
    if let Some((inside, _)) = text.strip_prefix('"').and_then(|rest| rest.rsplit_once('"')) {
        let pieces: Vec<_> = inside
            .split("\\\\")
            .map(|piece| piece.replace("\\\"", "\"").replace("\\n", " "))
            .collect();
        return pieces.join("\\");
    }
    match text.split_once(" # ").map_or(text, |(value, _)| value).trim() {
        "null" | "~" => String::new(),
        value => value.to_owned(),
    }
}
