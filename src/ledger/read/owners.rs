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
    pub fn new<'q>(questions: impl IntoIterator<Item = &'q Question, IntoIter: Clone>) -> Self {
        let questions = questions.into_iter().enumerate();
        let mut places = HashMap::default();
        let mut titles = HashMap::default();
        for (place, question) in questions.clone() {
            claim(&mut titles, squashed(&question.title), place);
            for nickname in names::nicknames(&question.title) {
                claim(&mut places, nickname, place);
            }
        }
        // An id wins over any nickname.
        for (place, question) in questions {
            places.insert(question.id.to_lowercase(), Some(place));
        }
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
        if !marked || label.name.eq_ignore_ascii_case("trigger") {
            return None;
        }
        Some((self.find(label.name)?, label.rest))
    }

    /// The question that a heading or table cell names, by its id or its whole title.
    pub fn headed(&self, title: &str) -> Option<usize> {
        let title =
            Purpose::announced_by(title).map_or(markup::unwrapped(title), |(_, subject)| subject);
        let title = strip_prefix_ignoring_case(title, "question:").map_or(title, str::trim_start);
        if title.is_empty() {
            return None;
        }
        let label = Label::opening(title).filter(|label| label.is_id() || label.rest.is_empty());
        let by_label = label.and_then(|label| self.find(label.name));
        by_label.or_else(|| self.find(title)).or_else(|| *self.titles.get(&squashed(title))?)
    }
}

/// Gives `name` to the question at `place`, or to nobody if another question has it too.
fn claim(names: &mut HashMap<String, Option<usize>>, name: String, place: usize) {
    let owner = names.entry(name).or_insert(Some(place));
    if *owner != Some(place) {
        *owner = None;
    }
}

/// Returns the owner of each list.
pub fn owners(
    outline: &Outline<'_>,
    question_nodes: &[usize],
    directory: &Directory,
) -> Vec<Owner> {
    let mut question_at = vec![None; outline.nodes.len()];
    for (place, &node) in question_nodes.iter().enumerate() {
        question_at[node] = Some(place);
    }
    let mut walk = Walk {
        outline,
        question_at: &question_at,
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
    /// For each node that is a question, its place in the ledger.
    question_at: &'w [Option<usize>],
    directory: &'w Directory,
    /// How many nodes have been passed.
    seen: usize,
    /// The node of the last question.
    above: Option<usize>,
    unfinished: Option<usize>,
    /// How many questions came one after another with no list between them.
    run: usize,
    /// Whether a list has come since the last question.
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

        let mut enclosing = None;
        for node in self.outline.ancestry(list.node) {
            if self.question_at[node].is_some() {
                if node == list.node || !self.holds_later_questions(node) {
                    enclosing = Some(node);
                }
                break;
            }
            if let Some(place) = self.directory.headed(self.outline.nodes[node].title) {
                return Owner::Named(place);
            }
        }
        if let Some(node) = self.unfinished
            && (enclosing.is_none() || self.is_within(list.node, node))
        {
            return Owner::Unfinished(node);
        }
        let Some(node) = enclosing.or(self.above) else { return Owner::Nobody };
        let Some(place) = self.question_at[node] else { return Owner::Nobody };

        let is_inside = enclosing.is_some();
        let is_shared = if is_inside {
            self.run > 1 && self.names_others(list, place)
        } else {
            self.is_shared_after(list, node, place)
        };
        if !is_shared && self.run == 1 {
            self.lists_alternate = true;
        }
        if is_inside && !list.holds_triggers && !list.items.is_empty() {
            self.housed = enclosing;
        }

        if is_shared {
            Owner::Shared
        } else if is_inside && self.title_gives_id(node, place) {
            Owner::Named(place)
        } else {
            Owner::Above(place)
        }
    }

    /// Whether a list that follows the question at `node`, outside its section, is for several.
    fn is_shared_after(&self, list: &List<'_>, node: usize, place: usize) -> bool {
        let has_own_list = self.housed == Some(node);
        if has_own_list && place > 0 && !list.holds_triggers {
            return true;
        }
        let keeps_pattern = self.lists_alternate && self.stands_beside(list, node);
        (self.run > 1 && !keeps_pattern) || self.names_others(list, place)
    }

    /// Whether the list's heading is on a level with the question at `node`.
    fn stands_beside(&self, list: &List<'_>, node: usize) -> bool {
        let list_shape = self.outline.nodes[list.node].shape;
        match self.outline.nodes[node].shape {
            Shape::Paragraph => list_shape >= Shape::Heading(2),
            shape => shape < Shape::Paragraph && list_shape == shape,
        }
    }

    /// Whether some line of the list is labelled with a question other than the one at `place`.
    fn names_others(&self, list: &List<'_>, place: usize) -> bool {
        let mut labels =
            list.items.iter().filter_map(|item| self.directory.labelled(item.parts.reason));
        labels.any(|(named, _)| named != place)
    }

    fn title_gives_id(&self, node: usize, place: usize) -> bool {
        let title = markup::unwrapped(self.outline.nodes[node].title);
        self.directory.labelled(title).is_some_and(|(named, _)| named == place)
    }

    /// Whether `node` is a section with another question inside it.
    fn holds_later_questions(&self, node: usize) -> bool {
        let is_section = self.outline.nodes[node].shape < Shape::Paragraph;
        is_section && self.above.is_some_and(|above| above > node && self.is_within(above, node))
    }

    fn is_within(&self, inner: usize, outer: usize) -> bool {
        self.outline.ancestry(inner).any(|node| node == outer)
    }

    fn pass_nodes(&mut self, last: usize) {
        for index in self.seen..=last {
            let node = &self.outline.nodes[index];
            if self.question_at[index].is_some() {
                self.run = if std::mem::take(&mut self.listed) { 1 } else { self.run + 1 };
                self.above = Some(index);
                self.unfinished = None;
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
