//! The shape of a file: what each line is, and which section, item or row holds it.

use std::borrow::Cow;

use super::{entry_line::Parts, field_line::Key};
use crate::{
    ledger::{markup, names::Label},
    text::{offset_in, squashed},
};

#[derive(Default)]
pub struct Outline<'a> {
    /// In the file's order. The first stands for the file itself.
    pub nodes: Vec<Node<'a>>,
    pub lists: Vec<List<'a>>,
    /// For each line, what it is and the innermost node around it.
    pub roles: Vec<(Role, usize)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Prose,
    /// The title of its node.
    Title,
    Field,
    /// A table's header or a YAML fence, around fields or forecasts.
    Frame,
    Rule,
    /// Something that looks like a forecast but cannot be one.
    Stray,
}

/// A section, list item, table row or block of fields. Any of them may turn out to be a question.
pub struct Node<'a> {
    pub shape: Shape,
    pub purpose: Option<Purpose>,
    pub title: &'a str,
    pub line: usize,
    pub parent: usize,
    pub fields: Vec<Field<'a>>,
    /// The name and text of a table row's other cells.
    pub extras: Vec<(&'a str, &'a str)>,
}

/// Ordered from the outermost to the innermost.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    File,
    Heading(u8),
    /// A paragraph that acts as a title, or fields with no title of their own.
    Paragraph,
    /// A paragraph such as `**Forecasts:**`.
    Caption,
    Item(usize),
    Row,
}

/// What a heading with a special name introduces.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Rules,
    Forecasts,
    Triggers,
    /// More fields of the question that it is under.
    Details,
}

pub struct Field<'a> {
    pub key: Key,
    /// The value with any remark and further lines, escaped as in Markdown.
    pub text: Cow<'a, str>,
    /// The part of the source that an edit replaces.
    pub value: &'a str,
    /// The part of the line that spells the key.
    pub name: &'a str,
    pub line: usize,
    pub last_line: usize,
    pub style: Style,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// On a line of its own.
    Line,
    /// On a line of its own, with marks around the key and value together.
    Wrapped,
    /// One of several on a line.
    Inline,
    Yaml,
    Cell,
}

/// The dated lines directly under one node.
pub struct List<'a> {
    pub node: usize,
    /// The last node that starts before it.
    pub after_node: usize,
    pub holds_triggers: bool,
    pub items: Vec<Item<'a>>,
}

pub struct Item<'a> {
    pub parts: Parts<'a>,
    pub line: usize,
    /// The last line onto which its reason wraps.
    pub last_wrapped: usize,
    /// The last line of its sub-bullets.
    pub last_line: usize,
}

impl<'a> Outline<'a> {
    /// A node and those around it, innermost first.
    pub fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| (node > 0).then(|| self.nodes[node].parent))
    }
}

impl<'a> Node<'a> {
    pub fn field(&self, key: Key) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.key == key)
    }

    pub fn is_question(&self) -> bool {
        self.fields.iter().any(|field| field.key.makes_question())
    }
}

impl<'a> Field<'a> {
    /// Makes the value run on to the end of `more`, a later part of `source`.
    pub fn extend_to(&mut self, source: &'a str, more: &'a str, line: usize) {
        if let (Some(start), Some(last)) = (offset_in(source, self.value), offset_in(source, more))
        {
            self.value = &source[start..last + more.len()];
        }
        self.last_line = line;
    }
}

impl Purpose {
    /// The purpose that a title announces, and the question that it names, as in `Forecasts for Q1`.
    pub fn announced_by(title: &str) -> Option<(Self, &str)> {
        let title = markup::unwrapped(title);
        if title.len() > 80 || title.contains('?') {
            return None;
        }
        let before_remark = title.split('(').next().unwrap_or(title);
        if let Some(purpose) = Self::named(before_remark) {
            return Some((purpose, ""));
        }

        let (first, rest) = title.split_once([':', ' '])?;
        let rest = rest.trim_start_matches([' ', '·', '-', '–', '—', ':']);
        let subject = rest.strip_prefix("for ").or(rest.strip_prefix("on ")).unwrap_or(rest);
        if let Some(purpose) = Self::list_named(first)
            && Label::opening(subject).is_some_and(|label| label.rest.is_empty())
        {
            return Some((purpose, subject));
        }
        // The question may also come first, as in `Q1 forecasts`.
        Some((Self::list_named(rest)?, first))
    }

    /// Whether dated lines are expected under it.
    pub fn is_list(self) -> bool {
        matches!(self, Self::Forecasts | Self::Triggers)
    }

    fn named(name: &str) -> Option<Self> {
        match squashed(name).trim_start_matches(char::is_numeric) {
            "yourrules" | "rules" | "ourrules" | "myrules" => Some(Self::Rules),
            "forecasts" | "forecast" | "forecastlog" | "forecasthistory" => Some(Self::Forecasts),
            "triggers" | "trigger" | "updatetriggers" => Some(Self::Triggers),
            "details" | "criteria" | "resolutioncriteria" | "metadata" | "fields"
            | "resolution" | "outcome" | "result" | "status" => Some(Self::Details),
            _ => None,
        }
    }

    /// Beside other words only the plural names a list, as "Sales forecast" is a question.
    fn list_named(word: &str) -> Option<Self> {
        if !word.ends_with(['s', 'S']) {
            return None;
        }
        Self::named(word).filter(|purpose| purpose.is_list())
    }
}
