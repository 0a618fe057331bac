//! Walking the lines once to build the [`Outline`].

use rayon::prelude::*;

use super::{
    entry_line::{self, Parts},
    field_line::{self, Key, Pair},
    lines::{Block, Line, Text},
    outline::{Field, Item, List, Node, Outline, Purpose, Role, Shape, Style},
    table::{self, Header},
    yaml,
};
use crate::ledger::{names::Label, text};

/// Lists nested deeper than this are read as if flat, which bounds every walk up the tree.
const DEEPEST: usize = 24;

pub fn outline<'a>(source: &'a str, lines: &[Line<'a>]) -> Outline<'a> {
    let mut outliner = Outliner { source, lines, open: vec![0], ..Outliner::default() };
    outliner.add_node(Shape::File, "", 0);
    while outliner.at < lines.len() {
        let first = outliner.at;
        let role = outliner.step();
        let node = outliner.innermost();
        outliner.at += 1;
        outliner.outline.roles.extend((first..outliner.at).map(|_| (role, node)));
    }
    // Cutting up the dated lines is the one large part of this work that threads can share.
    let cut = |item: &mut Item<'a>| {
        if let Block::Text(text) = lines[item.line].block
            && item.parts == Parts::default()
        {
            item.parts = Parts::of(text.body);
        }
    };
    let lists = outliner.outline.lists.par_iter_mut().with_min_len(8);
    lists.for_each(|list| list.items.par_iter_mut().with_min_len(2048).for_each(cut));
    outliner.outline
}

#[derive(Default)]
struct Outliner<'a, 'l> {
    source: &'a str,
    lines: &'l [Line<'a>],
    at: usize,
    outline: Outline<'a>,
    /// The nodes around this line, outermost first.
    open: Vec<usize>,
    /// The node that takes fields which are in no list item.
    host: usize,
    /// Whether a rule or fence has passed since the last field.
    divided: bool,
    header: Option<Header<'a>>,
    /// The indent of the dated line whose sub-bullets these may be.
    item_indent: Option<usize>,
}

impl<'a> Outliner<'a, '_> {
    fn step(&mut self) -> Role {
        let block = self.lines[self.at].block;
        if !matches!(block, Block::Text(text) if text.body.contains('|')) {
            self.header = None;
        }
        if !matches!(block, Block::Text(_) | Block::Blank) {
            self.item_indent = None;
        }
        match block {
            Block::Heading { level, title } => self.heading(level, title),
            Block::Underline => Role::Title,
            Block::Break | Block::YamlEdge => {
                self.divided = true;
                if block == Block::Break { Role::Prose } else { Role::Frame }
            }
            Block::Yaml(text) if entry_line::is_dated(text.body.trim_start_matches('"')) => {
                Role::Stray
            }
            Block::Yaml(text) => {
                self.rule().or_else(|| self.yaml_field(text)).unwrap_or(Role::Prose)
            }
            Block::Hidden
                if Parts::of(
                    Text::of(self.lines[self.at].text.trim_start().trim_start_matches("<!--")).body,
                )
                .is_forecast() =>
            {
                Role::Stray
            }
            Block::Text(text) => self.text(text),
            Block::Blank | Block::Hidden | Block::Conflict => Role::Prose,
        }
    }

    fn heading(&mut self, level: u8, title: &'a str) -> Role {
        let (shape, host) = (Shape::Heading(level), &self.outline.nodes[self.host]);
        let pieces = field_line::pieces(title);
        let purpose =
            Purpose::of(title).map(|(purpose, _)| purpose).filter(|purpose| match purpose {
                Purpose::Details if self.host > 0 && shape > host.shape && !host.is_question() => {
                    true
                }
                // A question may well be called "Sales forecasts".
                _ if self.next_key() == Some(Key::Id) => false,
                Purpose::Details => {
                    self.host > 0 && (shape >= host.shape || host.shape == Shape::Paragraph)
                }
                Purpose::Rules => title.contains(' ') || shape <= host.shape || !host.is_question(),
                Purpose::Forecasts | Purpose::Triggers => true,
            });
        let titles_front_matter = purpose.is_none() && self.front_matter_awaits_title();
        let fields = if titles_front_matter {
            std::mem::take(&mut self.outline.nodes[self.host].fields)
        } else {
            Vec::new()
        };
        let earlier_host = self.host;
        let node = self.open_node(shape, pieces[0], purpose);
        if matches!(purpose, None | Some(Purpose::Rules)) {
            (self.host, self.divided) = (node, false);
        }
        if titles_front_matter {
            self.outline
                .roles
                .iter_mut()
                .rev()
                .take_while(|(_, owner)| *owner == earlier_host)
                .for_each(|(_, owner)| *owner = node);
            self.outline.nodes[node].fields = fields;
        }
        self.inline_fields(node, &pieces[1..]);
        Role::Title
    }

    /// Whether the last thing was a front-matter block that defines a question.
    fn front_matter_awaits_title(&self) -> bool {
        let host = &self.outline.nodes[self.host];
        let before = self.lines[..self.at].iter().rfind(|line| line.block != Block::Blank);
        let after_front_matter =
            before.is_some_and(|line| line.block == Block::YamlEdge && line.text.starts_with('-'));
        after_front_matter
            && host.shape == Shape::Paragraph
            && host.title.is_empty()
            && host.is_question()
            && host.field(Key::Title).is_none()
    }

    fn text(&mut self, text: Text<'a>) -> Role {
        if text.body.contains('|')
            && let Some(role) = self.table_row(text)
        {
            return role;
        }
        if entry_line::is_dated(text.body) && !self.titles_fields(text) {
            self.leave_items(text);
            return self.dated(None, text);
        }
        let resembles_forecast = || entry_line::resembles_forecast(text.body);
        if self.item_indent.is_some_and(|indent| text.indent > indent) && !resembles_forecast() {
            self.extend_item(text);
            return Role::Prose;
        }
        self.item_indent = None;
        self.leave_items(text);
        let pieces = field_line::pieces(text.body);
        let pair = Pair::parse(pieces[0]).and_then(|pair| Some((Key::named(pair.name)?, pair)));
        match pair {
            Some((key, pair)) if key.makes_question() || !self.in_rules() => {
                self.field_line(key, pair, &pieces[1..], text)
            }
            _ if resembles_forecast() && pieces.len() == 1 => Role::Stray,
            _ => self
                .rule()
                .filter(|_| !self.titles_fields(text))
                .unwrap_or_else(|| self.prose(text, &pieces)),
        }
    }

    /// Whether the line is a list item with a question's fields under it.
    fn titles_fields(&self, text: Text<'a>) -> bool {
        let Some(Block::Text(next)) = self.lines.get(self.at + 1).map(|line| line.block) else {
            return false;
        };
        next.indent > text.indent
            && field_line::key_opening(next.body)
                .is_some_and(|key| key.makes_question() || key == Key::Id)
            && !Parts::of(text.body).is_forecast()
    }

    fn prose(&mut self, text: Text<'a>, pieces: &[&'a str]) -> Role {
        let summary =
            pieces[0].split_once("<summary>").and_then(|(_, rest)| rest.split_once("</summary>"));
        let written = summary.map_or(pieces[0], |(title, _)| title);
        let title = text::unwrapped(written);
        let purpose = Purpose::of(title)
            .map(|(purpose, _)| purpose)
            .filter(|&purpose| purpose != Purpose::Rules);
        let emphasised =
            title.len() < pieces[0].len() || title.ends_with(':') || title.starts_with("**");
        let labelled = emphasised && Label::opening(title).is_some_and(Label::is_id);
        let shape = match purpose {
            _ if text.bulleted => Shape::Item(text.indent),
            Some(Purpose::Forecasts | Purpose::Triggers) if emphasised => Shape::Caption,
            _ if self.in_item() => return self.stray_if_listed(text),
            _ if pieces.len() > 1
                || labelled
                || title.trim_end_matches(text::MARKS).ends_with('?') =>
            {
                Shape::Paragraph
            }
            _ => return Role::Prose,
        };
        if pieces.len() == 1 && text.bulleted && self.stray_if_listed(text) == Role::Stray {
            return Role::Stray;
        }
        let node = match shape {
            // A caption inside a list item belongs to that item.
            Shape::Caption if self.in_item() => {
                self.open_node(Shape::Item(text.indent.saturating_sub(1)), pieces[0], purpose)
            }
            // A question in the middle of a list's section is a remark, and must not end the list.
            Shape::Paragraph if !emphasised && pieces.len() == 1 && self.next_key().is_none() => {
                return Role::Prose;
            }
            _ => self.open_node(shape, written, purpose.filter(|_| shape != Shape::Paragraph)),
        };
        self.inline_fields(node, &pieces[1..]);
        Role::Title
    }

    /// The key of the field that comes next, if one does.
    fn next_key(&self) -> Option<Key> {
        let next = self.lines[self.at + 1..]
            .iter()
            .find(|line| !matches!(line.block, Block::Blank | Block::YamlEdge))?;
        let (Block::Text(text) | Block::Yaml(text)) = next.block else { return None };
        field_line::key_opening(text.body)
    }

    /// A bullet with a percentage, straight under `Forecasts`, was meant as one.
    fn stray_if_listed(&self, text: Text<'a>) -> Role {
        let listed = matches!(
            self.outline.nodes[self.innermost()].purpose,
            Some(Purpose::Forecasts | Purpose::Triggers)
        );
        if listed && text.bulleted && text.body.contains('%') && !self.titles_fields(text) {
            Role::Stray
        } else {
            Role::Prose
        }
    }

    fn rule(&self) -> Option<Role> {
        self.in_rules().then_some(Role::Rule)
    }

    fn field_line(&mut self, key: Key, pair: Pair<'a>, others: &[&'a str], text: Text<'a>) -> Role {
        let style = match (others.is_empty(), pair.wrapped) {
            (false, _) => Style::Inline,
            (true, true) => Style::Wrapped,
            (true, false) => Style::Line,
        };
        let node = self.owner_of(key);
        let mut field = self.field(key, pair, style);
        while let Some(more) = self.continuation(text, &field) {
            let joint = match field.text.is_empty() {
                true => "",
                false if more.bulleted && key == Key::Options => " | ",
                false if more.bulleted && key == Key::Tags => ", ",
                false if more.bulleted => "; ",
                false => " ",
            };
            field.text.to_mut().extend([joint, more.body]);
            self.at += 1;
            field.extend_to(self.source, more.body, self.at);
        }
        self.outline.nodes[node].fields.push(field);
        self.inline_fields(node, others);
        Role::Field
    }

    /// The next line, if it carries on the value of a field.
    fn continuation(&self, text: Text<'a>, field: &Field<'a>) -> Option<Text<'a>> {
        let Block::Text(next) = self.lines.get(self.at + 1)?.block else { return None };
        if next.indent <= text.indent || field.style != Style::Line {
            return None;
        }
        let began_empty =
            self.lines[field.line].text.trim_end_matches(['*', '`', ' ']).ends_with(':');
        let is_data = field_line::opens_field(next.body)
            || entry_line::is_dated(next.body)
            || Purpose::of(next.body).is_some();
        let is_other_key = next.body.split_once(": ").is_some_and(|(name, _)| !name.contains(' '));
        let wraps = !next.bulleted
            && !is_other_key
            && matches!(
                field.key,
                Key::Title | Key::Resolves | Key::Source | Key::Note | Key::BaseRate
            );
        (!is_data && (wraps || began_empty)).then_some(next)
    }

    fn inline_fields(&mut self, node: usize, pieces: &[&'a str]) {
        for pair in pieces.iter().filter_map(|piece| Pair::parse(piece)) {
            let field = Key::named(pair.name).map(|key| self.field(key, pair, Style::Inline));
            self.outline.nodes[node].fields.extend(field);
        }
    }

    fn field(&self, key: Key, pair: Pair<'a>, style: Style) -> Field<'a> {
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

    fn yaml_field(&mut self, text: Text<'a>) -> Option<Role> {
        let pair = Pair::parse(text.body)?;
        let key = Key::named(pair.name)?;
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
    fn owner_of(&mut self, key: Key) -> usize {
        let divided = std::mem::take(&mut self.divided);
        let nodes = &self.outline.nodes;
        let titled = self
            .open
            .iter()
            .rev()
            .copied()
            .find(|&node| nodes[node].purpose.is_none())
            .unwrap_or(0);
        let host = &nodes[self.host];
        let repeats = key != Key::Note && host.field(key).is_some();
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
            _ if self.host == 0
                || host.purpose.is_some()
                || (repeats && (divided || matches!(key, Key::Id | Key::Title))) =>
            {
                self.host = self.open_node(Shape::Paragraph, "", None);
            }
            _ => {}
        }
        self.host
    }

    fn table_row(&mut self, text: Text<'a>) -> Option<Role> {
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
    fn unheaded_row(&mut self, text: Text<'a>) -> Option<Role> {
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

    /// A line that is not a table's row gets its `parts` later.
    fn dated(&mut self, parts: Option<Parts<'a>>, text: Text<'a>) -> Role {
        let is_sentence =
            || parts.is_none() && !text.body.contains('%') && Parts::of(text.body).who.is_empty();
        if !text.bulleted && self.list_purpose().is_none() && is_sentence() {
            return Role::Prose;
        }
        let node = self.innermost();
        let continues = self.outline.lists.last().is_some_and(|list| {
            list.node == node
                && self.outline.nodes[list.after_node + 1..]
                    .iter()
                    .all(|later| later.fields.is_empty())
        });
        if !continues {
            self.start_list(node);
        }
        let (line, last_node) = (self.at, self.outline.nodes.len() - 1);
        if let Some(list) = self.outline.lists.last_mut() {
            list.after_node = last_node;
            list.items.push(Item {
                parts: parts.unwrap_or_default(),
                line,
                last_wrapped: line,
                last_line: line,
            });
        }
        self.item_indent = Some(text.indent);
        Role::Prose
    }

    fn extend_item(&mut self, text: Text<'a>) {
        if let Some(item) = self.outline.lists.last_mut().and_then(|list| list.items.last_mut()) {
            if !text.bulleted && item.last_wrapped + 1 == self.at {
                item.last_wrapped = self.at;
            }
            item.last_line = self.at;
        }
    }

    fn start_list(&mut self, node: usize) {
        let holds_triggers = self.list_purpose() == Some(Purpose::Triggers);
        let after_node = self.outline.nodes.len() - 1;
        self.outline.lists.push(List { node, after_node, holds_triggers, items: Vec::new() });
    }

    fn list_purpose(&self) -> Option<Purpose> {
        let around = self.open.iter().rev().map(|&node| &self.outline.nodes[node]);
        let mut within_question = around.take_while(|node| !node.is_question());
        within_question.find_map(|node| {
            node.purpose.filter(|purpose| matches!(purpose, Purpose::Forecasts | Purpose::Triggers))
        })
    }

    fn open_node(&mut self, shape: Shape, title: &'a str, purpose: Option<Purpose>) -> usize {
        self.close(|open| open >= shape);
        self.open.truncate(DEEPEST);
        let node = self.add_node(shape, title, self.innermost());
        self.outline.nodes[node].purpose = purpose;
        self.open.push(node);
        if matches!(purpose, Some(Purpose::Forecasts | Purpose::Triggers)) {
            self.start_list(node);
        }
        node
    }

    fn add_node(&mut self, shape: Shape, title: &'a str, parent: usize) -> usize {
        let (fields, extras) = (Vec::new(), Vec::new());
        self.outline.nodes.push(Node {
            shape,
            purpose: None,
            title,
            line: self.at,
            parent,
            fields,
            extras,
        });
        self.outline.nodes.len() - 1
    }

    /// Closes the list items that this line is outside. A plain line straight after one stays in it.
    fn leave_items(&mut self, text: Text<'a>) {
        let follows_text = self.at > 0 && matches!(self.lines[self.at - 1].block, Block::Text(_));
        let lazy = follows_text
            && !text.bulleted
            && self.outline.roles[self.at - 1].0 != Role::Prose
            && self.outline.nodes[self.host].fields.is_empty();
        self.close(|open| open == Shape::Row || (!lazy && open >= Shape::Item(text.indent)));
    }

    fn close(&mut self, closes: impl Fn(Shape) -> bool) {
        while self
            .open
            .pop_if(|&mut node| node > 0 && closes(self.outline.nodes[node].shape))
            .is_some()
        {}
    }

    fn innermost(&self) -> usize {
        self.open.last().copied().unwrap_or(0)
    }

    fn in_item(&self) -> bool {
        matches!(self.outline.nodes[self.innermost()].shape, Shape::Item(_))
    }

    fn in_rules(&self) -> bool {
        self.outline.nodes[self.innermost()].purpose == Some(Purpose::Rules)
    }
}
