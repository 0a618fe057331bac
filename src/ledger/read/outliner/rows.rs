//! The rows of Markdown tables.

use super::Outliner;
use crate::ledger::read::{
    entry_line::{self, Parts},
    field_line::{Key, Pair},
    lines::{Block, Text},
    outline::{Role, Shape, Style},
    table::{self, Header},
};

impl<'a> Outliner<'a, '_> {
    /// Returns `None` if the line is no part of a table, though it has a bar in it.
    pub(super) fn table_row(&mut self, text: Text<'a>) -> Option<Role> {
        if table::is_rule(text.body) {
            let under_frame =
                matches!(self.outline.roles.last(), Some((Role::Frame | Role::Field, _)));
            return Some(if under_frame { Role::Frame } else { Role::Prose });
        }
        let next = self.lines.get(self.at + 1).map(|line| line.block);
        let above_rule = matches!(next, Some(Block::Text(next)) if table::is_rule(next.body));
        if above_rule {
            self.leave_items(text);
            self.header = Some(Header::classify(text.body));
        }
        match &self.header {
            Some(Header::Questions(_) | Header::Forecasts(_) | Header::Fields) if above_rule => {
                Some(Role::Frame)
            }
            Some(Header::Questions(columns)) if !text.bulleted => {
                self.question_row(columns.clone(), text.body);
                Some(Role::Title)
            }
            Some(Header::Forecasts(columns)) if !text.bulleted => {
                Some(self.dated(Some(columns.parts(text.body)), text))
            }
            _ if text.is_row() => self.unheaded_row(text),
            _ => None,
        }
    }

    fn question_row(&mut self, columns: Vec<(Option<Key>, &'a str)>, row: &'a str) {
        let cells = table::cells(row);
        let node = self.open_node(Shape::Row, "", None);
        for (column, (key, name)) in columns.into_iter().enumerate() {
            let value = cells.get(column).copied().unwrap_or_default();
            match key {
                Some(key) => self.cell_field(node, key, name, value),
                None => self.outline.nodes[node].extras.push((name, value)),
            }
        }
    }

    /// A row of some other table: one field, a forecast in the usual order, or data.
    pub(super) fn unheaded_row(&mut self, text: Text<'a>) -> Option<Role> {
        if let [name, value] = table::cells(text.body)[..]
            && let Some(key) = Key::named(name)
        {
            let node = self.owner_of(key);
            self.cell_field(node, key, name, value);
            return Some(Role::Field);
        }
        let parts = Parts::split(text.body);
        let meant = parts.who.contains(':') || self.list_purpose().is_some();
        if meant && entry_line::is_dated(text.body) {
            return None;
        }
        Some(if entry_line::resembles_forecast(text.body) { Role::Stray } else { Role::Prose })
    }

    fn cell_field(&mut self, node: usize, key: Key, name: &'a str, value: &'a str) {
        let field = self.field(key, Pair { name, value, remark: "", wrapped: false }, Style::Cell);
        self.outline.nodes[node].fields.push(field);
    }
}
