//! Walking the lines once to build the [`Outline`].

mod fields;
mod rows;

use rayon::prelude::*;

use super::{
    entry_line::{self, Parts},
    field_line::{self, Key, Pair},
    lines::{Block, Line, Text},
    outline::{Item, List, Node, Outline, Purpose, Role, Shape},
    table::Header,
};
use crate::ledger::{markup, names::Label};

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
        outliner.outline.roles.extend(std::iter::repeat_n((role, node), outliner.at - first));
    }
    // Cutting up the dated lines is the one large part of this work that threads can share.
    let cut = |item: &mut Item<'a>| {
        if let Block::Text(text) = lines[item.line].block
            && item.parts == Parts::default()
        {
            item.parts = Parts::split(text.body);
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
            Block::Yaml(_) if self.in_rules() => Role::Rule,
            Block::Yaml(text) => self.yaml_field(text).unwrap_or(Role::Prose),
            Block::Hidden if hides_forecast(self.lines[self.at].text) => Role::Stray,
            Block::Text(text) => self.text(text),
            Block::Blank | Block::Hidden | Block::Conflict => Role::Prose,
        }
    }

    fn heading(&mut self, level: u8, title: &'a str) -> Role {
        let shape = Shape::Heading(level);
        let pieces = field_line::pieces(title);
        let purpose = self.heading_purpose(shape, title);
        let titles_front_matter = purpose.is_none() && self.front_matter_awaits_title();
        let earlier_host = self.host;

        let node = self.open_node(shape, pieces[0], purpose);
        if matches!(purpose, None | Some(Purpose::Rules)) {
            self.host = node;
            self.divided = false;
        }
        if titles_front_matter {
            self.move_fields(earlier_host, node);
        }
        self.inline_fields(node, &pieces[1..]);
        Role::Title
    }

    /// The purpose that a heading announces, if it can have that purpose where it stands.
    fn heading_purpose(&self, shape: Shape, title: &str) -> Option<Purpose> {
        let (purpose, _) = Purpose::announced_by(title)?;
        let host = &self.outline.nodes[self.host];
        let has_host = self.host > 0;
        let holds = match purpose {
            Purpose::Details if has_host && shape > host.shape && !host.is_question() => true,
            // A question may well be called "Sales forecasts".
            _ if self.next_key() == Some(Key::Id) => false,
            Purpose::Details => has_host && (shape >= host.shape || host.shape == Shape::Paragraph),
            Purpose::Rules => title.contains(' ') || shape <= host.shape || !host.is_question(),
            Purpose::Forecasts | Purpose::Triggers => true,
        };
        holds.then_some(purpose)
    }

    /// Gives the fields of the node just passed, and their lines, to another node.
    fn move_fields(&mut self, from: usize, to: usize) {
        self.outline.nodes[to].fields = std::mem::take(&mut self.outline.nodes[from].fields);
        for (_, owner) in self.outline.roles.iter_mut().rev() {
            if *owner != from {
                break;
            }
            *owner = to;
        }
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
        let pair = Pair::parse(pieces[0]).and_then(|pair| Some((Key::of(pair)?, pair)));
        match pair {
            Some((key, pair)) if key.makes_question() || !self.in_rules() => {
                self.field_line(key, pair, &pieces[1..], text)
            }
            _ if resembles_forecast() && pieces.len() == 1 => Role::Stray,
            _ if self.in_rules() && !self.titles_fields(text) => Role::Rule,
            _ => self.prose(text, &pieces),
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
            && !Parts::split(text.body).is_forecast()
    }

    /// A line that is neither dated nor a field. It may still act as a title.
    fn prose(&mut self, text: Text<'a>, pieces: &[&'a str]) -> Role {
        let has_fields = pieces.len() > 1;
        let written = inside_summary(pieces[0]).unwrap_or(pieces[0]);
        let title = markup::unwrapped(written);
        let purpose = match Purpose::announced_by(title) {
            Some((Purpose::Rules, _)) | None => None,
            Some((purpose, _)) => Some(purpose),
        };
        let emphasised =
            title.len() < pieces[0].len() || title.ends_with(':') || title.starts_with("**");

        let node = if text.bulleted {
            if !has_fields && self.is_failed_forecast(text) {
                return Role::Stray;
            }
            self.open_node(Shape::Item(text.indent), written, purpose)
        } else if emphasised && purpose.is_some_and(Purpose::is_list) {
            self.open_caption(text, pieces[0], written, purpose)
        } else if !self.in_item() && (has_fields || self.acts_as_title(title, emphasised)) {
            self.open_node(Shape::Paragraph, written, None)
        } else {
            return Role::Prose;
        };
        self.inline_fields(node, &pieces[1..]);
        Role::Title
    }

    /// Whether a paragraph with no fields on its own line is the title of a question.
    fn acts_as_title(&self, title: &str, emphasised: bool) -> bool {
        let asks = title.trim_end_matches(markup::MARKS).ends_with('?');
        if emphasised {
            return asks || Label::opening(title).is_some_and(Label::is_id);
        }
        // A question in the middle of a list's section is a remark, and must not end the list.
        asks && self.next_key().is_some()
    }

    fn open_caption(
        &mut self,
        text: Text<'a>,
        whole: &'a str,
        title: &'a str,
        purpose: Option<Purpose>,
    ) -> usize {
        if self.in_item() {
            // A caption inside a list item belongs to that item.
            self.open_node(Shape::Item(text.indent.saturating_sub(1)), whole, purpose)
        } else {
            self.open_node(Shape::Caption, title, purpose)
        }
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
    fn is_failed_forecast(&self, text: Text<'a>) -> bool {
        let listed = self.outline.nodes[self.innermost()].purpose.is_some_and(Purpose::is_list);
        listed && text.body.contains('%') && !self.titles_fields(text)
    }

    /// A line that is not a table's row gets its `parts` later.
    fn dated(&mut self, parts: Option<Parts<'a>>, text: Text<'a>) -> Role {
        let is_sentence = || {
            parts.is_none() && !text.body.contains('%') && Parts::split(text.body).who.is_empty()
        };
        if !text.bulleted && self.list_purpose().is_none() && is_sentence() {
            return Role::Prose;
        }
        let node = self.innermost();
        if !self.continues_list(node) {
            self.start_list(node);
        }
        let line = self.at;
        let last_node = self.outline.nodes.len() - 1;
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

    /// Whether the last list is under `node`, with no fields between it and this line.
    fn continues_list(&self, node: usize) -> bool {
        let Some(list) = self.outline.lists.last() else { return false };
        let since = &self.outline.nodes[list.after_node + 1..];
        list.node == node && since.iter().all(|later| later.fields.is_empty())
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

    /// Whether this line is under `Forecasts` or `Triggers`, within its question.
    fn list_purpose(&self) -> Option<Purpose> {
        for &node in self.open.iter().rev() {
            let node = &self.outline.nodes[node];
            if node.is_question() {
                return None;
            }
            if node.purpose.is_some_and(Purpose::is_list) {
                return node.purpose;
            }
        }
        None
    }

    fn open_node(&mut self, shape: Shape, title: &'a str, purpose: Option<Purpose>) -> usize {
        self.close(|open| open >= shape);
        self.open.truncate(DEEPEST);
        let node = self.add_node(shape, title, self.innermost());
        self.outline.nodes[node].purpose = purpose;
        self.open.push(node);
        if purpose.is_some_and(Purpose::is_list) {
            self.start_list(node);
        }
        node
    }

    fn add_node(&mut self, shape: Shape, title: &'a str, parent: usize) -> usize {
        let fields = Vec::new();
        let extras = Vec::new();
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

    /// Closes the innermost nodes for as long as `closes` holds. The file's own node stays open.
    fn close(&mut self, closes: impl Fn(Shape) -> bool) {
        while self.innermost() > 0 && closes(self.outline.nodes[self.innermost()].shape) {
            self.open.pop();
        }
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

/// Whether a line in a code fence or a comment would be a forecast outside it.
fn hides_forecast(line: &str) -> bool {
    let text = Text::parse(line.trim_start().trim_start_matches("<!--"));
    Parts::split(text.body).is_forecast()
}

fn inside_summary(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once("<summary>")?;
    let (title, _) = rest.split_once("</summary>")?;
    Some(title)
}
