//! Where a new forecast or trigger goes, whatever the file's layout.

use jiff::Timestamp;

use crate::{
    ledger::{
        names,
        read::{
            Reading,
            lines::{Block, Text},
            outline::{Item, List, Node, Role, Shape},
            owners::Owner,
        },
    },
    text::offset_in,
    time::Moment,
};

#[derive(Clone, Copy, PartialEq)]
pub enum ListKind {
    Forecasts,
    Triggers,
}

/// A place for new lines, and how lines are written there.
pub struct Spot {
    /// `None` stands for the end of the file.
    pub after_line: Option<usize>,
    /// What each reason must start with, in a list that questions share.
    pub label: Option<String>,
    before: Vec<String>,
    bullet: String,
    blank_after: bool,
}

impl Spot {
    fn after(line: usize, bullet: &str) -> Self {
        Self {
            after_line: Some(line),
            label: None,
            before: Vec::new(),
            bullet: bullet.to_owned(),
            blank_after: false,
        }
    }

    pub fn lines(&self, items: impl Iterator<Item = String>) -> Vec<String> {
        let items = items.map(|item| format!("{}{item}", self.bullet));
        self.before.iter().cloned().chain(items).chain(self.blank_after.then(String::new)).collect()
    }
}

pub struct Placement<'r, 'a> {
    reading: &'r Reading<'a>,
    /// The lists that each question has to itself.
    own_lists: Vec<Vec<usize>>,
}

impl<'r, 'a> Placement<'r, 'a> {
    pub fn new(reading: &'r Reading<'a>) -> Self {
        let mut own_lists = vec![Vec::new(); reading.question_nodes.len()];
        for (list, owner) in reading.owners.iter().enumerate() {
            if let Some(place) = owner.question() {
                own_lists[place].push(list);
            }
        }
        Self { reading, own_lists }
    }

    /// The level for a new question's heading: 1, unless the file keeps that for its own title.
    pub fn heading_level(&self) -> usize {
        match self.reading.question_nodes.last().map(|&node| self.reading.outline.nodes[node].shape)
        {
            None | Some(Shape::Heading(1)) => 1,
            Some(_) => 2,
        }
    }

    pub fn spot(&self, place: usize, kind: ListKind, time: Timestamp, id: &str) -> Spot {
        let Reading { outline, owners, counted, .. } = self.reading;
        let is_kind =
            |&list: &usize| outline.lists[list].holds_triggers == (kind == ListKind::Triggers);
        let by_forecaster =
            |item: &Item<'_>| item.parts.attempts_claim() && !names::is_pool(item.parts.who);
        let is_usable = |&list: &usize| {
            let List { node, items, .. } = &outline.lists[list];
            outline.nodes[*node].purpose.is_some() || items.iter().any(by_forecaster)
        };
        let in_use = counted[place]
            .iter()
            .filter(|&&item| by_forecaster(self.reading.item(item)))
            .map(|item| item.list)
            .rfind(is_kind);
        let own = || self.own_lists[place].iter().copied().filter(is_kind).find(is_usable);
        let shared = || {
            (0..owners.len())
                .filter(|&list| owners[list] == Owner::Shared)
                .filter(is_kind)
                .find(is_usable)
        };
        match in_use.or_else(own).or_else(shared) {
            Some(list) => Spot {
                label: self.label(list, place, id),
                ..self.in_list(&outline.lists[list], time)
            },
            None => self.in_new_list(place, kind, id),
        }
    }

    fn label(&self, list: usize, place: usize, id: &str) -> Option<String> {
        let mut reasons =
            self.reading.outline.lists[list].items.iter().map(|item| item.parts.reason);
        let labelled = reasons.find(|reason| self.reading.directory.labelled(reason).is_some());
        let is_own = self.reading.owners[list].question() == Some(place);
        match labelled {
            _ if is_own => None,
            Some(model) if model.starts_with('[') => Some(format!("[{id}]")),
            _ => Some(format!("{id}:")),
        }
    }

    fn in_list(&self, list: &List<'a>, time: Timestamp) -> Spot {
        let Reading { lines, outline, ledger, .. } = self.reading;
        let (Some(first), Some(last)) = (list.items.first(), list.items.last()) else {
            return self.in_empty_list(&outline.nodes[list.node]);
        };
        let line = lines[last.line].text;
        let body = Text::parse(line);
        if body.is_row() {
            return Spot { before: vec![String::new()], ..Spot::after(last.last_line, "- ") };
        }
        let bullet = &line[..offset_in(line, body.body).unwrap_or(0)];
        let time_of = |item: &Item<'_>| {
            Moment::parse(item.parts.time)
                .ok()
                .map(|moment| moment.or_day_start(&ledger.rules.timezone))
        };
        let times: Vec<_> = list.items.iter().filter_map(time_of).collect();
        let newest_first = times.len() > 2
            && times.first() > times.last()
            && times.windows(2).filter(|pair| pair[0] < pair[1]).count() * 4 < times.len();
        if !newest_first {
            return Spot::after(last.last_line, bullet);
        }
        // Of two lines with the same time, the later in the file counts as the later.
        let newer = list.items.iter().rfind(|item| time_of(item) >= Some(time));
        Spot::after(newer.map_or(first.line.saturating_sub(1), |item| item.last_line), bullet)
    }

    /// `node` is the heading or item that names the list.
    fn in_empty_list(&self, node: &Node<'a>) -> Spot {
        if let Shape::Item(indent) = node.shape {
            return Spot::after(node.line, &format!("{}- ", " ".repeat(indent + 3)));
        }
        let next = self.reading.lines.get(node.line + 1);
        let is_underlined = next.is_some_and(|next| next.block == Block::Underline);
        self.under_line(node.line + usize::from(is_underlined), Vec::new())
    }

    fn in_new_list(&self, place: usize, kind: ListKind, id: &str) -> Spot {
        let Reading { lines, outline, question_nodes, .. } = self.reading;
        let node = &outline.nodes[question_nodes[place]];
        let name = if kind == ListKind::Triggers { "Triggers" } else { "Forecasts" };
        let heading =
            |level: u8| vec![String::new(), format!("{} {name}", "#".repeat(level.into()))];
        let Shape::Heading(level @ ..6) = node.shape else {
            let before = [heading(2), vec![String::new()]].concat();
            return Spot {
                after_line: None,
                label: Some(format!("{id}:")),
                before,
                bullet: "- ".to_owned(),
                blank_after: false,
            };
        };
        let last_field = node.fields.iter().map(|field| field.last_line).max().unwrap_or(node.line);
        let next_question =
            question_nodes.get(place + 1).map_or(lines.len(), |&next| outline.nodes[next].line);
        let is_heading = |&line: &usize| matches!(lines[line].block, Block::Heading { .. });
        let end = (last_field..next_question)
            .find(|line| *line > node.line && is_heading(line))
            .unwrap_or(next_question);
        let has_content = |&line: &usize| {
            !matches!(lines[line].block, Block::Blank | Block::Break)
                && (outline.roles[line].0 != Role::Frame || line <= last_field + 1)
        };
        self.under_line(
            (last_field..end).rfind(has_content).unwrap_or(last_field),
            heading(level + 1),
        )
    }

    /// A list that starts after `line`, with a blank line on each side.
    fn under_line(&self, line: usize, mut before: Vec<String>) -> Spot {
        before.push(String::new());
        let blank_after =
            self.reading.lines.get(line + 1).is_some_and(|next| next.block != Block::Blank);
        Spot { after_line: Some(line), label: None, before, bullet: "- ".to_owned(), blank_after }
    }
}
