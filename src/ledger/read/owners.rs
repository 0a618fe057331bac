//! Deciding which question each dated line belongs to.

use foldhash::HashMap;

use super::{
    field_line::Key,
    outline::{List, Node, Outline, Purpose, Shape},
};
use crate::{
    Code, Error,
    ledger::{
        Question, markup,
        names::{self, Label},
    },
    text::{quoted, squashed, strip_prefix_ignoring_case},
};

/// Finds questions by what a label or heading calls them.
pub struct Directory {
    /// A name that two questions share leads nowhere.
    places: HashMap<String, Option<usize>>,
    titles: HashMap<String, Option<usize>>,
}

/// Whose the unlabelled lines of a list are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Owner {
    /// The question whose id heads the list. No label overrides it.
    Named(usize),
    /// The question above.
    Above(usize),
    /// Several questions share the list.
    Shared,
    /// The list is under this node, which looks like a question but has no question's fields.
    Unfinished(usize),
    Nobody,
}

impl Directory {
    pub fn of<'q>(questions: impl IntoIterator<Item = &'q Question, IntoIter: Clone>) -> Self {
        let questions = questions.into_iter().enumerate();
        let mut places = HashMap::default();
        let mut titles = HashMap::default();
        let claim = |names: &mut HashMap<String, Option<usize>>, name: String, place| {
            names
                .entry(name)
                .and_modify(|owner| *owner = owner.filter(|&owner| owner == place))
                .or_insert(Some(place));
        };
        for (place, question) in questions.clone() {
            claim(&mut titles, squashed(&question.title), place);
            names::nicknames(&question.title)
                .into_iter()
                .for_each(|name| claim(&mut places, name, place));
        }
        places.extend(questions.map(|(place, q)| (q.id.to_lowercase(), Some(place))));
        Self { places, titles }
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        *self.places.get(&name.to_lowercase())?
    }

    /// The question that a reason's label names, and the reason without it.
    pub fn labelled<'a>(&self, reason: &'a str) -> Option<(usize, &'a str)> {
        let label = Label::opening(reason)?;
        // "trigger:" is syntax, and a lone word or "1." opens too many ordinary reasons.
        let is_plain = reason.starts_with(label.name)
            && (label.rest.is_empty() || !label.name.contains(char::is_alphabetic));
        let marked = !is_plain || reason[label.name.len()..].starts_with(':');
        (marked && !label.name.eq_ignore_ascii_case("trigger"))
            .then(|| Some((self.find(label.name)?, label.rest)))?
    }

    /// The question that a heading or table cell names, by its id or its whole title.
    pub fn headed(&self, title: &str) -> Option<usize> {
        let title = Purpose::of(title).map_or(markup::unwrapped(title), |(_, subject)| subject);
        let title = strip_prefix_ignoring_case(title, "question:").map_or(title, str::trim_start);
        if title.is_empty() {
            return None;
        }
        let label = Label::opening(title).filter(|label| label.is_id() || label.rest.is_empty());
        let by_label = label.and_then(|label| self.find(label.name));
        by_label.or_else(|| self.find(title)).or_else(|| *self.titles.get(&squashed(title))?)
    }
}

/// The owner of each list. `question_at` gives the question, if any, that each node is.
pub fn owners(
    outline: &Outline<'_>,
    question_at: &[Option<usize>],
    directory: &Directory,
) -> Vec<Owner> {
    let mut walk = Walk {
        outline,
        question_at,
        directory,
        seen: 0,
        above: None,
        unfinished: None,
        run: 0,
        listed: false,
        lists_alternate: false,
        housed: None,
    };
    outline.lists.iter().map(|list| walk.owner(list)).collect()
}

impl Owner {
    pub fn question(self) -> Option<usize> {
        if let Self::Named(place) | Self::Above(place) = self { Some(place) } else { None }
    }

    /// Why an unlabelled line in this list cannot be counted.
    pub fn refusal(self, outline: &Outline<'_>) -> Error {
        let (message, hint) = match self {
            Self::Unfinished(node) => (
                format!(
                    "this line is under {}, which has no `resolves`, `resolve_by` or `status`",
                    quoted(outline.nodes[node].title)
                ),
                "Give that question its fields.",
            ),
            Self::Shared => (
                "several questions share this list, and this line names none of them".to_owned(),
                "Start its reason with the question's id, as in `Q1: …`.",
            ),
            _ => (
                "there is no question above this line".to_owned(),
                "Move it under its question, or start its reason with the id.",
            ),
        };
        Error::new(Code::NoQuestion, message, hint)
    }
}

struct Walk<'w, 'a> {
    outline: &'w Outline<'a>,
    question_at: &'w [Option<usize>],
    directory: &'w Directory,
    /// How many nodes have been passed.
    seen: usize,
    /// The node of the last question.
    above: Option<usize>,
    unfinished: Option<usize>,
    /// How many questions came one after another with no list between them.
    run: usize,
    listed: bool,
    /// Whether some earlier question had a list to itself.
    lists_alternate: bool,
    /// The last question that had forecasts inside its own section.
    housed: Option<usize>,
}

impl Walk<'_, '_> {
    fn owner(&mut self, list: &List<'_>) -> Owner {
        self.pass_nodes(list.after_node);
        self.listed = true;
        let nodes = &self.outline.nodes;
        let mut enclosing = None;
        for node in self.outline.ancestry(list.node) {
            if self.question_at[node].is_some() {
                enclosing = Some(node);
                break;
            }
            if let Some(place) = self.directory.headed(nodes[node].title) {
                return Owner::Named(place);
            }
        }
        let holds_the_rest = |node: usize| {
            nodes[node].shape < Shape::Paragraph
                && self.above.is_some_and(|above| {
                    above > node && self.outline.ancestry(above).any(|up| up == node)
                })
        };
        let enclosing = enclosing.filter(|&node| !holds_the_rest(node) || list.node == node);
        if let Some(node) = self.unfinished.filter(|&node| {
            enclosing.is_none() || self.outline.ancestry(list.node).any(|up| up == node)
        }) {
            return Owner::Unfinished(node);
        }
        let Some((node, place)) =
            enclosing.or(self.above).and_then(|node| Some((node, self.question_at[node]?)))
        else {
            return Owner::Nobody;
        };
        let names_others = || {
            let mut labels =
                list.items.iter().filter_map(|item| self.directory.labelled(item.parts.reason));
            labels.any(|(named, _)| named != place)
        };
        let beside = nodes[list.node].shape >= nodes[node].shape.min(Shape::Heading(2))
            && nodes[node].shape <= Shape::Paragraph;
        let beside = beside
            && (nodes[node].shape == Shape::Paragraph
                || nodes[list.node].shape == nodes[node].shape);
        let shared = match enclosing {
            Some(_) => self.run > 1 && names_others(),
            None if self.housed == Some(node) && place > 0 && !list.holds_triggers => true,
            None => (self.run > 1 && !(beside && self.lists_alternate)) || names_others(),
        };
        self.lists_alternate |= !shared && self.run == 1;
        self.housed =
            enclosing.filter(|_| !list.holds_triggers && !list.items.is_empty()).or(self.housed);
        match shared {
            true => Owner::Shared,
            false
                if enclosing.is_some()
                    && self
                        .directory
                        .labelled(markup::unwrapped(nodes[node].title))
                        .is_some_and(|(named, _)| named == place) =>
            {
                Owner::Named(place)
            }
            false => Owner::Above(place),
        }
    }

    fn pass_nodes(&mut self, last: usize) {
        for index in self.seen..=last {
            let node = &self.outline.nodes[index];
            if self.question_at[index].is_some() {
                self.run = if std::mem::take(&mut self.listed) { 1 } else { self.run + 1 };
                (self.above, self.unfinished) = (Some(index), None);
            } else if self.is_unfinished(node) {
                self.unfinished = Some(index);
            } else if node.purpose == Some(Purpose::Forecasts)
                && self.is_sibling_of_question(node.parent)
            {
                self.unfinished = Some(node.parent);
            }
        }
        self.seen = self.seen.max(last + 1);
    }

    fn is_unfinished(&self, node: &Node<'_>) -> bool {
        node.shape <= Shape::Paragraph
            && (node.title.contains('?') || node.field(Key::Id).is_some())
    }

    fn is_sibling_of_question(&self, node: usize) -> bool {
        let nodes = &self.outline.nodes;
        self.above.is_some_and(|above| {
            node > above && nodes[node].shape == nodes[above].shape && nodes[node].purpose.is_none()
        })
    }
}
