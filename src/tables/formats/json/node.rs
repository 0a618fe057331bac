//! Walking through JSON that is known to be valid, without building it in memory.

use std::borrow::Cow;

use serde::de::{DeserializeOwned, IgnoredAny};

/// The text of one value.
#[derive(Clone, Copy)]
pub struct Node<'a>(pub &'a str);

/// A place among the members of an array or an object, or among the values of JSON Lines.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub at: usize,
}

impl<'a> Node<'a> {
    pub const NULL: Self = Self("null");

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_array(self) -> bool {
        self.0.starts_with('[')
    }

    /// Yields nothing unless it is an array.
    pub fn elements(self) -> impl Iterator<Item = Self> {
        let mut cursor = Cursor { at: if self.is_array() { 1 } else { self.0.len() } };
        std::iter::from_fn(move || cursor.value(self.0))
    }

    /// Yields nothing unless it is an object.
    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Self)> {
        let mut cursor = Cursor { at: if self.is_object() { 1 } else { self.0.len() } };
        std::iter::from_fn(move || cursor.entry(self.0))
    }

    /// The value of a key, or null.
    pub fn get(self, key: &str) -> Self {
        self.entries().find(|(name, _)| name == key).map_or(Self::NULL, |(_, value)| value)
    }

    /// The value as a table's cell shows it.
    pub fn text(self) -> Cow<'a, str> {
        self.joined("; ")
    }

    /// The same, with `joint` between the elements of an array.
    pub fn joined(self, joint: &str) -> Cow<'a, str> {
        match self.0.as_bytes() {
            b"null" => Cow::Borrowed(""),
            [b'"', inner @ .., b'"'] if !inner.contains(&b'\\') => {
                Cow::Borrowed(&self.0[1..=inner.len()])
            }
            // Half of a surrogate pair is not text, so such a string is shown as it was written.
            [b'"', ..] => self.parse().map_or(Cow::Borrowed(self.0), Cow::Owned),
            [b'[', ..] => {
                let mut text = String::new();
                for (place, element) in self.elements().enumerate() {
                    text += if place == 0 { "" } else { joint };
                    text += &element.joined(joint);
                }
                Cow::Owned(text)
            }
            _ => Cow::Borrowed(self.0),
        }
    }

    /// Keys that `T` does not name are passed over, and cost no memory.
    pub fn parse<T: DeserializeOwned>(self) -> serde_json::Result<T> {
        serde_json::from_str(self.0)
    }
}

impl Cursor {
    /// The next value, or nothing at a closing bracket or the end of the text.
    pub fn value<'a>(&mut self, text: &'a str) -> Option<Node<'a>> {
        let rest = text.get(self.at..)?.trim_start_matches([' ', '\n', '\r', '\t', ',', ':']);
        if rest.starts_with([']', '}']) {
            return None;
        }
        let mut values = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        values.next()?.ok()?;
        self.at = text.len() - rest.len() + values.byte_offset();
        Some(Node(&rest[..values.byte_offset()]))
    }

    pub fn entry<'a>(&mut self, text: &'a str) -> Option<(Cow<'a, str>, Node<'a>)> {
        Some((self.value(text)?.text(), self.value(text)?))
    }
}
