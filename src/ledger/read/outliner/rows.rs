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
    pub(super) fn table_row(&mut self, text: Text<'a>) -> Option<Role> {
        if table::is_rule(text.body) {
            let under_frame = self
                .outline
                .roles
                .last()
                .is_some_and(|&(role, _)| matches!(role, Role::Frame | Role::Field));
            return Some(if under_frame { Role::Frame } else { Role::Prose });
        }
        let above_rule = matches!(self.lines.get(self.at + 1).map(|line| line.block), Some(Block::Text(next)) if table::is_rule(next.body));
        if above_rule {
            self.leave_items(text);
            self.header = Some(Header::of(text.body));
        }
        match &self.header {
            Some(Header::Questions(_) | Header::Forecasts(_) | Header::Fields) if above_rule => {
                Some(Role::Frame)
            }
            Some(Header::Questions(columns)) if !text.bulleted => {
                let cells: Vec<_> = columns
                    .iter()
                    .copied()
                    .zip(table::cells(text.body).into_iter().chain(std::iter::repeat("")))
                    .collect();
                let node = self.open_node(Shape::Row, "", None);
                for ((key, name), value) in cells {
                    match key {
                        Some(key) => self.cell_field(node, key, name, value),
                        None => self.outline.nodes[node].extras.push((name, value)),
                    }
                }
                Some(Role::Title)
            }
            Some(Header::Forecasts(columns)) if !text.bulleted => {
                Some(self.dated(Some(columns.parts(text.body)), text))
            }
            _ if text.is_row() => self.unheaded_row(text),
            _ => None,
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
        let parts = Parts::of(text.body);
        let meant = parts.who.contains(':') || self.list_purpose().is_some();
        Some(match entry_line::is_dated(text.body) {
            true if meant => return None,
            _ if entry_line::resembles_forecast(text.body) => Role::Stray,
            _ => Role::Prose,
        })
    }

    fn cell_field(&mut self, node: usize, key: Key, name: &'a str, value: &'a str) {
        let field = self.field(key, Pair { name, value, remark: "", wrapped: false }, Style::Cell);
        self.outline.nodes[node].fields.push(field);
    }
}
