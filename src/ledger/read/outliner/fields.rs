//! Field lines, and which question each describes.

use super::Outliner;
use crate::ledger::read::{
    entry_line,
    field_line::{self, Key, Pair},
    lines::{Block, Text},
    outline::{Field, Purpose, Role, Shape, Style},
    yaml,
};

impl<'a> Outliner<'a, '_> {
    pub(super) fn field_line(
        &mut self,
        key: Key,
        pair: Pair<'a>,
        others: &[&'a str],
        text: Text<'a>,
    ) -> Role {
        let style = if !others.is_empty() {
            Style::Inline
        } else if pair.wrapped {
            Style::Wrapped
        } else {
            Style::Line
        };
        let node = self.owner_of(key);
        let mut field = self.field(key, pair, style);
        while let Some(more) = self.continuation(text, &field) {
            if !field.text.is_empty() {
                field.text.to_mut().push_str(joint(key, more));
            }
            field.text.to_mut().push_str(more.body);
            self.at += 1;
            field.extend_to(self.source, more.body, self.at);
        }
        self.outline.nodes[node].fields.push(field);
        self.inline_fields(node, others);
        Role::Field
    }

    /// The next line, if it carries on the value of a field.
    pub(super) fn continuation(&self, text: Text<'a>, field: &Field<'a>) -> Option<Text<'a>> {
        let Block::Text(next) = self.lines.get(self.at + 1)?.block else { return None };
        if next.indent <= text.indent || field.style != Style::Line {
            return None;
        }
        let began_empty =
            self.lines[field.line].text.trim_end_matches(['*', '`', ' ']).ends_with(':');
        let is_data = field_line::opens_field(next.body)
            || entry_line::is_dated(next.body)
            || Purpose::announced_by(next.body).is_some();
        let is_other_key = next.body.split_once(": ").is_some_and(|(name, _)| !name.contains(' '));
        let wraps = !next.bulleted
            && !is_other_key
            && matches!(
                field.key,
                Key::Title | Key::Resolves | Key::Source | Key::Note | Key::BaseRate
            );
        (!is_data && (wraps || began_empty)).then_some(next)
    }

    pub(super) fn inline_fields(&mut self, node: usize, pieces: &[&'a str]) {
        for pair in pieces.iter().filter_map(|piece| Pair::parse(piece)) {
            if let Some(key) = Key::of(pair) {
                let field = self.field(key, pair, Style::Inline);
                self.outline.nodes[node].fields.push(field);
            }
        }
    }

    pub(super) fn field(&self, key: Key, pair: Pair<'a>, style: Style) -> Field<'a> {
        let text = if pair.remark.is_empty() {
            pair.value.into()
        } else {
            format!("{}{}", pair.value, pair.remark).into()
        };
        Field {
            key,
            text,
            value: pair.value,
            name: pair.name,
            line: self.at,
            last_line: self.at,
            style,
        }
    }

    pub(super) fn yaml_field(&mut self, text: Text<'a>) -> Option<Role> {
        let pair = Pair::parse(text.body)?;
        let key = Key::of(pair)?;
        if text.bulleted {
            self.host = self.open_node(Shape::Paragraph, "", None);
        }
        let node = self.owner_of(key);
        let mut field = self.field(key, pair, Style::Yaml);
        let key_indent = text.indent + if text.bulleted { 2 } else { 0 };
        let mut more = Vec::new();
        while let Some(Block::Yaml(next)) = self.lines.get(self.at + 1).map(|line| line.block) {
            let lists_values = next.bulleted
                && next.indent == key_indent
                && pair.value.is_empty()
                && !field_line::opens_field(next.body);
            if (next.indent <= key_indent && !lists_values) || entry_line::is_dated(next.body) {
                break;
            }
            more.push(next);
            self.at += 1;
            field.extend_to(self.source, next.body, self.at);
        }
        field.text = yaml::value(key, pair.value, &more).into();
        self.outline.nodes[node].fields.push(field);
        Some(Role::Field)
    }

    /// The node that a field on this line describes, which is a new one if it starts another question.
    pub(super) fn owner_of(&mut self, key: Key) -> usize {
        let divided = std::mem::take(&mut self.divided);
        let nodes = &self.outline.nodes;
        let innermost_titled = self.open.iter().rfind(|&&node| nodes[node].purpose.is_none());
        let titled = innermost_titled.copied().unwrap_or(0);
        let host = &nodes[self.host];
        let repeats = key != Key::Note && host.field(key).is_some();
        let starts_another = repeats && (divided || matches!(key, Key::Id | Key::Title));
        let needs_own_node = self.host == 0 || host.purpose.is_some() || starts_another;
        match nodes[titled].shape {
            Shape::Item(_) => return titled,
            Shape::Paragraph if titled != self.host && nodes[titled].fields.is_empty() => {
                let is_first = host.fields.is_empty();
                if is_first && matches!(host.shape, Shape::Heading(_)) && host.title.contains('?') {
                    return self.host;
                }
                if is_first || repeats || host.shape == Shape::Paragraph {
                    self.host = titled;
                }
            }
            Shape::Paragraph if titled != self.host => self.host = titled,
            _ if needs_own_node => self.host = self.open_node(Shape::Paragraph, "", None),
            _ => {}
        }
        self.host
    }
}

/// What joins a further line to the value of a field.
fn joint(key: Key, more: Text<'_>) -> &'static str {
    if !more.bulleted {
        return " ";
    }
    match key {
        Key::Options => " | ",
        Key::Tags => ", ",
        _ => "; ",
    }
}
