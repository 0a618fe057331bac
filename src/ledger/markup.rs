//! Keeping people's text apart from the file's syntax.

use std::borrow::Cow;

use crate::{
    Code, Error, Result,
    text::{grouped, one_line, printable, strip_prefix_ignoring_case, trimmed},
};

/// The most characters that a title, reason or field may be given.
pub const LONGEST_TEXT: usize = 10_000;

/// Marks of emphasis and code, which may wrap a key, a value or a whole line.
pub const MARKS: [char; 3] = ['*', '_', '`'];

/// Text that is about to be stored, which may be empty.
pub fn optional(text: &str, field: &str) -> Result<String> {
    if text.chars().nth(LONGEST_TEXT).is_some() {
        let message =
            format!("the {field} text is over {} characters long", grouped(LONGEST_TEXT as u64));
        let hint = "Shorten it, and put the detail in the file as prose.";
        return Err(Error::new(Code::TooLarge, message, hint).in_field(field));
    }
    Ok(one_line(text))
}

/// Text that is about to be stored, and must say something.
pub fn required(text: &str, field: &str) -> Result<String> {
    let text = optional(text, field)?;
    if text.is_empty() {
        let message = format!("the {field} text is empty");
        return Err(Error::new(Code::BadValue, message, "Write a few words.").in_field(field));
    }
    Ok(text)
}

/// Escapes what Markdown would take for HTML or an image, and the characters at `also`.
pub fn escape(text: &str, also: &[usize]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let rest = &text[at + c.len_utf8()..];
        let special = match c {
            '\\' => rest.chars().next().is_none_or(|next| next.is_ascii_punctuation()),
            '<' => {
                let link = rest.starts_with("http://") || rest.starts_with("https://");
                !link
                    && rest.starts_with(|next: char| {
                        next.is_ascii_alphabetic() || "/!?".contains(next)
                    })
            }
            '[' => text[..at].ends_with('!'),
            _ => false,
        };
        if special || (c.is_ascii_punctuation() && also.contains(&at)) {
            escaped.push('\\');
        }
        escaped.push(c);
    }
    escaped
}

/// The text that a piece of the file stands for.
pub fn unescape(text: &str) -> Cow<'_, str> {
    // Bytes below 0x20, 0x7f and the lead byte 0xc2 cover every control character.
    if !text.bytes().fold(false, |found, byte| found | matches!(byte, b'\\' | ..0x20 | 0x7f | 0xc2))
    {
        return text.into();
    }
    let mut plain = String::with_capacity(text.len());
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        plain.push(chars.next_if(|next| c == '\\' && next.is_ascii_punctuation()).unwrap_or(c));
    }
    printable(&plain).trim().to_owned().into()
}

/// Whether the character after `before` is escaped.
pub fn escapes_next(before: &str) -> bool {
    before.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// `text` without emphasis or backticks that wrap the whole of it.
pub fn unwrapped(text: &str) -> &str {
    let mut text = trimmed(text);
    while matches!(text.as_bytes().first(), Some(b'*' | b'_' | b'`')) {
        let inner = ["**", "__", "*", "_", "`"].iter().find_map(|mark| {
            text.strip_prefix(mark)?
                .strip_suffix(mark)
                .filter(|inner| !inner.is_empty() && !inner.contains(mark))
        });
        match inner {
            Some(inner) => text = inner.trim(),
            None => break,
        }
    }
    text
}

/// The phrase by which a reason promises an outcome, if it does.
pub fn promise_in(reason: &str) -> Option<&str> {
    let bytes = reason.as_bytes();
    let starts_word = |at: usize| at == 0 || !bytes[at - 1].is_ascii_alphanumeric();
    // Each phrase has a `u` or an `o` at a fixed place, and few reasons have many.
    let starts = |(at, byte): (usize, &u8)| match byte | 0x20 {
        b'u' => at.checked_sub(1),
        b'o' => at.checked_sub(3),
        _ => None,
    };
    bytes.iter().enumerate().filter_map(starts).find_map(|at| {
        let phrase = match bytes[at].to_ascii_lowercase() {
            b'g' => "guaranteed",
            b's' => "sure thing",
            b'a' => "a lock",
            _ => return None,
        };
        let rest = strip_prefix_ignoring_case(&reason[at..], phrase)?;
        let runs_on = rest.starts_with(|c: char| c.is_alphanumeric() || c == '-');
        (starts_word(at) && !runs_on).then(|| &reason[at..at + phrase.len()])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_markdown_would_act_on_is_escaped() {
        assert_eq!(
            escape(r"a < b in C:\dir, see <https://x.org>", &[]),
            r"a < b in C:\dir, see <https://x.org>"
        );
        assert_eq!(escape(r"<!-- ![x](y) \*", &[]), r"\<!-- !\[x](y) \\*");
    }

    #[test]
    fn promises_are_whole_phrases() {
        assert_eq!(promise_in("It's A Lock."), Some("A Lock"));
        assert_eq!(promise_in("a lockdown ends; data lock; a lock-in"), None);
    }
}
