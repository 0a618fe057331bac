//! Deciding where each line of prose goes. Fields, dated lines and the headings that only shape
//! the file are left out, as they are written anew.

use crate::{
    ledger::read::{
        Reading,
        fields::Naming,
        lines::Block,
        outline::{Node, Purpose, Role, Shape},
        owners::Owner,
    },
    text::squashed,
};

/// Headings that only group questions, squashed.
const GROUPINGS: [&str; 8] = [
    "questions",
    "open",
    "closed",
    "resolved",
    "void",
    "openquestions",
    "closedquestions",
    "resolvedquestions",
];

/// The numbers of a file's lines of prose, by where they will go.
pub struct SortedProse {
    /// For each question, its own.
    pub own: Vec<OwnProse>,
    /// The lines of no question that come before each one, and after the last.
    pub between: Vec<Vec<usize>>,
}

#[derive(Clone, Default)]
pub struct OwnProse {
    pub before_lists: Vec<usize>,
    pub after_lists: Vec<usize>,
}

/// Whose the prose under a node is.
#[derive(Clone, Copy, PartialEq)]
enum Home {
    /// The same as under the node around it.
    Inherited,
    Question(usize),
    /// It is under a list that is no one question's.
    Nobody,
}

struct Sorter<'r, 'a> {
    reading: &'r Reading<'a>,
    /// For each node, whether its title is written anew or dropped.
    rewritten: Vec<bool>,
    /// For each node.
    homes: Vec<Home>,
    /// For each line, whether it is part of a counted dated line.
    is_dated: Vec<bool>,
}

pub fn sort_prose(reading: &Reading<'_>) -> SortedProse {
    let rewritten = rewritten_nodes(reading);
    let homes = homes(reading, &rewritten);
    let sorter = Sorter { reading, rewritten, homes, is_dated: dated_lines(reading) };

    let count = reading.question_nodes.len();
    let mut own = vec![OwnProse::default(); count];
    let mut between = vec![Vec::new(); count + 1];
    for (line, &(_, node)) in reading.outline.roles.iter().enumerate() {
        let question = sorter.question_around(node);
        if sorter.is_written_anew(line, question) {
            continue;
        }
        match question {
            Some(place) if sorter.follows_lists(line, place) => own[place].after_lists.push(line),
            Some(place) => own[place].before_lists.push(line),
            None => between[sorter.questions_before(line)].push(line),
        }
    }
    SortedProse { own, between }
}

impl Sorter<'_, '_> {
    fn question_around(&self, node: usize) -> Option<usize> {
        for node in self.reading.outline.ancestry(node) {
            match self.homes[node] {
                Home::Inherited => {}
                Home::Question(place) => return Some(place),
                Home::Nobody => return None,
            }
        }
        None
    }

    fn is_written_anew(&self, line: usize, question: Option<usize>) -> bool {
        if self.is_dated[line] {
            return true;
        }
        let (role, node) = self.reading.outline.roles[line];
        match role {
            Role::Title => self.rewritten[node],
            Role::Field => {
                // Fields under a heading beside their question's are still that question's.
                let above = self.questions_before(line + 1).checked_sub(1);
                question.into_iter().chain(above).any(|place| self.is_field_of(place, line))
            }
            Role::Frame => self.frames_data(line),
            Role::Prose | Role::Rule | Role::Stray => false,
        }
    }

    fn follows_lists(&self, line: usize, place: usize) -> bool {
        let first_dated = self.reading.counted[place].first();
        first_dated.is_some_and(|&first| line > self.reading.item(first).line)
    }

    /// How many questions start above `line`.
    fn questions_before(&self, line: usize) -> usize {
        let nodes = &self.reading.outline.nodes;
        self.reading.question_nodes.partition_point(|&node| nodes[node].line < line)
    }

    fn is_field_of(&self, place: usize, line: usize) -> bool {
        let node = &self.reading.outline.nodes[self.reading.question_nodes[place]];
        node.fields.iter().any(|field| (field.line..=field.last_line).contains(&line))
    }

    /// Whether a table header or YAML fence holds something that is being rewritten.
    fn frames_data(&self, line: usize) -> bool {
        let Reading { lines, outline, .. } = self.reading;
        if lines[line].block == Block::YamlEdge {
            let is_yaml = |&line: &usize| matches!(lines[line].block, Block::Yaml(_));
            let below = (line + 1..lines.len()).take_while(is_yaml);
            let above = (0..line).rev().take_while(is_yaml);
            return below.chain(above).any(|line| self.is_data(line));
        }
        let first_row = (line..lines.len()).find(|&line| outline.roles[line].0 != Role::Frame);
        first_row.is_some_and(|line| self.is_data(line))
    }

    fn is_data(&self, line: usize) -> bool {
        let (role, node) = self.reading.outline.roles[line];
        let in_question = matches!(self.homes[node], Home::Question(_));
        self.is_dated[line] || (in_question && matches!(role, Role::Field | Role::Title))
    }
}

/// Which nodes have titles that only give the file its shape, and so are written anew or dropped.
fn rewritten_nodes(reading: &Reading<'_>) -> Vec<bool> {
    let Reading { outline, directory, .. } = reading;
    let mut rewritten: Vec<_> = outline.nodes.iter().map(is_frame).collect();
    for &node in &reading.question_nodes {
        rewritten[node] = true;
        let parent = outline.nodes[node].parent;
        let parent_gives_id = Naming::for_node(outline, node).label_node.is_some();
        if parent_gives_id || GROUPINGS.contains(&squashed(outline.nodes[parent].title).as_str()) {
            rewritten[parent] = true;
        }
    }
    for (list, owner) in outline.lists.iter().zip(&reading.owners) {
        let title = outline.nodes[list.node].title;
        if matches!(owner, Owner::Named(_)) && directory.headed(title).is_some() {
            rewritten[list.node] = true;
        }
    }
    rewritten
}

fn is_frame(node: &Node<'_>) -> bool {
    match node.purpose {
        Some(Purpose::Forecasts | Purpose::Triggers) => true,
        Some(Purpose::Details) => node.shape < Shape::Caption,
        Some(Purpose::Rules) | None => false,
    }
}

fn homes(reading: &Reading<'_>, rewritten: &[bool]) -> Vec<Home> {
    let mut homes = vec![Home::Inherited; reading.outline.nodes.len()];
    for (place, &node) in reading.question_nodes.iter().enumerate() {
        homes[node] = Home::Question(place);
    }
    for (list, owner) in reading.outline.lists.iter().zip(&reading.owners) {
        if rewritten[list.node] && homes[list.node] == Home::Inherited {
            homes[list.node] = owner.question().map_or(Home::Nobody, Home::Question);
        }
    }
    homes
}

fn dated_lines(reading: &Reading<'_>) -> Vec<bool> {
    let mut is_dated = vec![false; reading.lines.len()];
    for &place in reading.counted.iter().flatten() {
        let item = reading.item(place);
        is_dated[item.line..=item.last_line].fill(true);
    }
    is_dated
}
