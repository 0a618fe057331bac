//! The syntax of `key: value`, bare, in bold or in backticks, alone or several to a line.

use crate::{ledger::markup::MARKS, text::trimmed};

/// A field of a question, in the order that they are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Title,
    Id,
    Resolves,
    ResolveBy,
    Tags,
    Kind,
    Options,
    Unit,
    Level,
    BaseRate,
    Status,
    Outcome,
    Resolved,
    Source,
    Note,
}

impl Key {
    /// The fields that have one value and a line of their own.
    pub const SINGLE: [Self; 13] = {
        use Key::*;
        [
            Id, Resolves, ResolveBy, Tags, Kind, Options, Unit, Level, BaseRate, Status, Outcome,
            Resolved, Source,
        ]
    };

    pub fn named(name: &str) -> Option<Self> {
        let mut letters = [0; 20];
        let mut length = 0;
        for byte in name.bytes().filter(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii()) {
            *letters.get_mut(length)? = byte.to_ascii_lowercase();
            length += 1;
        }
        Some(match &letters[..length] {
            b"question" | b"title" => Self::Title,
            b"id" => Self::Id,
            b"resolves" | b"resolutioncriteria" => Self::Resolves,
            b"resolveby" | b"resolvesby" => Self::ResolveBy,
            b"tags" | b"tag" => Self::Tags,
            b"options" => Self::Options,
            b"unit" | b"units" => Self::Unit,
            b"level" => Self::Level,
            b"baserate" => Self::BaseRate,
            b"status" => Self::Status,
            b"outcome" => Self::Outcome,
            b"resolved" | b"resolvedat" | b"resolvedon" => Self::Resolved,
            b"source" => Self::Source,
            b"note" | b"notes" => Self::Note,
            _ => return None,
        })
    }

    /// The key of a pair. People use the word `kind` for their own ends, so it is a field only
    /// in `kind: date`.
    pub fn of(pair: Pair<'_>) -> Option<Self> {
        if !pair.name.eq_ignore_ascii_case("kind") {
            return Self::named(pair.name);
        }
        let value = pair.value.split([' ', ',', ';', '.']).next()?.trim_matches(MARKS);
        value.eq_ignore_ascii_case("date").then_some(Self::Kind)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Title => "question",
            Self::Id => "id",
            Self::Resolves => "resolves",
            Self::ResolveBy => "resolve_by",
            Self::Tags => "tags",
            Self::Kind => "kind",
            Self::Options => "options",
            Self::Unit => "unit",
            Self::Level => "level",
            Self::BaseRate => "base_rate",
            Self::Status => "status",
            Self::Outcome => "outcome",
            Self::Resolved => "resolved",
            Self::Source => "source",
            Self::Note => "note",
        }
    }

    /// Whether having this field makes something a question.
    pub fn makes_question(self) -> bool {
        matches!(self, Self::Resolves | Self::ResolveBy | Self::Status)
    }

    fn is_prose(self) -> bool {
        matches!(self, Self::Title | Self::Resolves | Self::BaseRate | Self::Source | Self::Note)
    }
}

/// Any `key: value`, known or not.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair<'a> {
    pub name: &'a str,
    pub value: &'a str,
    /// What follows when the marks close after the value: `` `outcome: yes`, per the log ``.
    pub remark: &'a str,
    /// Whether marks enclose the value as well as the key.
    pub wrapped: bool,
}

impl<'a> Pair<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        const LONGEST_KEY: usize = 28;
        let inner = text.trim_start_matches(MARKS);
        let opening = &text[..text.len() - inner.len()];
        let colon = inner.bytes().take(LONGEST_KEY).position(|byte| byte == b':')?;
        let marked_name = inner[..colon].trim_end();
        let after = &inner[colon + 1..];
        let name = marked_name.trim_end_matches(MARKS);
        let is_name = name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphabetic() || matches!(c, ' ' | '_' | '-' | '\\'));
        if !is_name || name.ends_with('\\') {
            return None;
        }
        let plain =
            |value: &'a str| Self { name, value: trimmed(value), remark: "", wrapped: false };
        if opening.is_empty() || name.len() < marked_name.len() {
            return Some(plain(after));
        }
        let closing: String = opening.chars().rev().collect();
        Some(match after.split_once(&closing) {
            Some(("", value)) => plain(value),
            Some((value, remark)) => {
                Self { name, value: value.trim(), remark: remark.trim_end(), wrapped: true }
            }
            None => plain(after),
        })
    }
}

pub fn opens_field(text: &str) -> bool {
    key_opening(text).is_some()
}

/// Cuts a line where each further field starts. The first piece is a field or a title.
pub fn pieces(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    let before_last_colon = &line[..line.rfind(':').unwrap_or(0)];
    if before_last_colon.contains(is_separator) {
        let mut key = key_opening(line);
        for (at, separator) in before_last_colon.match_indices(is_separator) {
            let next = line[at + separator.len()..].trim_start();
            let loose = key.is_some_and(|key| !key.is_prose()) || next.starts_with(MARKS);
            let separates = match separator {
                "," | ";" => loose,
                "-" | "–" => line[..at].ends_with(' '),
                _ => true,
            };
            if separates
                && at >= start
                && let Some(next_key) = key_opening(next)
            {
                pieces.push(line[start..at].trim_end());
                start = line.len() - next.len();
                key = Some(next_key);
            }
        }
    }
    pieces.push(&line[start..]);
    pieces
}

/// The colons in someone's text that could make [`pieces`] cut it.
pub fn cutting_colons(text: &str) -> Vec<usize> {
    let starts = text.match_indices(is_separator).map(|(at, separator)| at + separator.len());
    let keyed = std::iter::once(0).chain(starts).filter(|&at| opens_field(text[at..].trim_start()));
    keyed.filter_map(|at| Some(at + text[at..].find(':')?)).collect()
}

fn is_separator(c: char) -> bool {
    matches!(c, '·' | '•' | '|' | '—' | '–' | '-' | ',' | ';')
}

pub fn key_opening(text: &str) -> Option<Key> {
    Key::of(Pair::parse(text)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_field_is_read_through_its_marks() {
        for text in [
            "Resolve By: x",
            "**resolve_by:** x",
            "**resolve_by**: x",
            "`resolve_by`: x",
            "`resolve_by: x`",
            r"resolve\_by:x",
        ] {
            let pair = Pair::parse(text).unwrap();
            assert_eq!((Key::named(pair.name), pair.value), (Some(Key::ResolveBy), "x"), "{text}");
        }
    }

    #[test]
    fn a_line_is_cut_only_where_a_field_starts() {
        assert_eq!(
            pieces("Will it? · status: open, outcome: -"),
            ["Will it?", "status: open", "outcome: -"]
        );
        assert_eq!(
            pieces("resolves: Yes if, status: done · at 9:00"),
            ["resolves: Yes if, status: done · at 9:00"]
        );
    }
}
