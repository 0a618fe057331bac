//! Moving a ledger of any layout to the standard form, with all its prose.

use super::{
    Entry, FORMAT, Ledger, Question, Rules,
    edit::says_the_same,
    markup,
    read::{
        ItemPlace, Reading,
        field_line::Key,
        fields::{self, Naming},
        lines::{Block, Text},
        outline::{Node, Purpose, Role, Shape, Style},
        owners::Owner,
        yaml,
    },
    write::{self, Writer},
};
use crate::{Code, Error, Result, text::squashed, time::Moment};

/// The same ledger in the form that Calibrant writes. Refuses while the ledger has errors, as the
/// lines that it cannot read could not be placed.
pub fn tidy(source: &str) -> Result<String> {
    let reading = Reading::of(source);
    let old = &reading.ledger;
    old.refuse_any(&[Code::NewerFormat, Code::UnclosedBlock])?;
    if let Some(error) = old.errors().next() {
        return Err(error.clone().into());
    }
    let mut text = Sorted::of(&reading).write();
    if reading.lines.first().is_some_and(|line| source.contains(&format!("{}\r\n", line.text))) {
        text = text.replace('\n', "\r\n");
    }
    if source.starts_with('\u{feff}') {
        text.insert(0, '\u{feff}');
    }
    let new = Ledger::parse(&text);
    let changed =
        old.questions.iter().zip(&new.questions).find(|(old, new)| !says_the_same(old, new));
    let same_rules = new.rules == Rules { format: Some(FORMAT), ..old.rules.clone() };
    if changed.is_some()
        || old.questions.len() != new.questions.len()
        || !same_rules
        || new.errors().next().is_some()
    {
        let subject = changed.map_or("the ledger", |(question, _): (&Question, _)| &question.id);
        let message = format!("tidying would change what {subject} says, so nothing was done");
        return Err(Error::new(
            Code::NeedsTidy,
            message,
            "Give it a heading and a list of fields by hand, then tidy again.",
        ));
    }
    Ok(text)
}

/// The prose of a file, sorted by where it will go.
struct Sorted<'r, 'a> {
    reading: &'r Reading<'a>,
    /// For each question, its lines of prose before its first dated line, and after.
    own: Vec<[Vec<usize>; 2]>,
    /// The lines of no question that come before each one, and after the last.
    between: Vec<Vec<usize>>,
}

impl<'r, 'a> Sorted<'r, 'a> {
    fn of(reading: &'r Reading<'a>) -> Self {
        let Reading { outline, question_nodes, .. } = reading;
        let mut home = vec![None; outline.nodes.len()];
        let rewritten = rewritten_nodes(reading);
        question_nodes.iter().enumerate().for_each(|(place, &node)| home[node] = Some(Some(place)));
        for (list, owner) in
            outline.lists.iter().zip(&reading.owners).filter(|(list, _)| rewritten[list.node])
        {
            home[list.node].get_or_insert(owner.question());
        }
        let mut is_dated = vec![false; reading.lines.len()];
        reading
            .counted
            .iter()
            .flatten()
            .map(|&place| reading.item(place))
            .for_each(|item| is_dated[item.line..=item.last_line].fill(true));
        let count = question_nodes.len();
        let mut sorted = Self {
            reading,
            own: vec![Default::default(); count],
            between: vec![Vec::new(); count + 1],
        };
        for (line, &(role, node)) in
            outline.roles.iter().enumerate().filter(|&(line, _)| !is_dated[line])
        {
            let place = outline.ancestry(node).find_map(|node| home[node]).flatten();
            let is_rewritten = match role {
                Role::Title => rewritten[node],
                Role::Field => Self::is_question_field(reading, place, line),
                Role::Frame => Self::frames_data(reading, line, &is_dated, &home),
                Role::Prose | Role::Rule | Role::Stray => false,
            };
            match place {
                _ if is_rewritten => {}
                Some(place) => {
                    let first_dated = reading.counted[place]
                        .first()
                        .map_or(usize::MAX, |&first| reading.item(first).line);
                    sorted.own[place][usize::from(line > first_dated)].push(line);
                }
                None => sorted.between[question_nodes
                    .partition_point(|&question| outline.nodes[question].line < line)]
                .push(line),
            }
        }
        sorted
    }

    fn is_question_field(reading: &Reading<'_>, place: Option<usize>, line: usize) -> bool {
        // Fields under a heading beside their question's are still that question's.
        let above = reading
            .question_nodes
            .partition_point(|&node| reading.outline.nodes[node].line <= line)
            .checked_sub(1);
        let mut fields = place
            .into_iter()
            .chain(above)
            .flat_map(|place| &reading.outline.nodes[reading.question_nodes[place]].fields);
        fields.any(|field| (field.line..=field.last_line).contains(&line))
    }

    /// Whether a table header or YAML fence holds something that is being rewritten.
    fn frames_data(
        reading: &Reading<'_>,
        line: usize,
        is_dated: &[bool],
        home: &[Option<Option<usize>>],
    ) -> bool {
        let Reading { lines, outline, .. } = reading;
        let is_data = |line: usize| {
            let (role, node) = outline.roles[line];
            is_dated[line]
                || (matches!(role, Role::Field | Role::Title) && home[node].flatten().is_some())
        };
        let is_yaml = |&line: &usize| matches!(lines[line].block, Block::Yaml(_));
        match lines[line].block {
            Block::YamlEdge => (line + 1..lines.len())
                .take_while(is_yaml)
                .chain((0..line).rev().take_while(is_yaml))
                .any(is_data),
            _ => (line..lines.len())
                .find(|&line| outline.roles[line].0 != Role::Frame)
                .is_some_and(is_data),
        }
    }

    fn write(&self) -> String {
        let Reading { ledger, outline, .. } = self.reading;
        let has_rules = outline.nodes.iter().any(|node| node.purpose == Some(Purpose::Rules));
        let mut blocks = Vec::new();
        for place in 0..=ledger.questions.len() {
            blocks.push(self.free_prose(place));
            if place == 0 && !has_rules {
                blocks.push(write::rules_section(&ledger.rules.timezone).trim_end().to_owned());
            }
            if place < ledger.questions.len() {
                blocks.extend(self.question(place));
            }
        }
        blocks.retain(|block| !block.is_empty());
        blocks.join("\n\n") + "\n"
    }

    /// Prose of no question. After a question it needs a top heading, so as not to fall under it.
    fn free_prose(&self, place: usize) -> String {
        let Reading { lines, outline, ledger, .. } = self.reading;
        let first = self.between[place]
            .iter()
            .copied()
            .find(|&line| !matches!(lines[line].block, Block::Blank | Block::Break));
        let prose = self.prose(&self.between[place], |line| {
            let is_rules = outline.nodes[outline.roles[line].1].purpose == Some(Purpose::Rules);
            let Block::Heading { title, .. } = lines[line].block else { return None };
            let format = if is_rules && ledger.rules.format.is_none() {
                format!("\n\n- format: {FORMAT}")
            } else {
                String::new()
            };
            (is_rules || (place > 0 && Some(line) == first)).then(|| format!("# {title}{format}"))
        });
        if place == 0 || prose.is_empty() || prose.starts_with("# ") {
            prose
        } else {
            format!("# Notes\n\n{prose}")
        }
    }

    fn question(&self, place: usize) -> Vec<String> {
        let Reading { ledger, outline, directory, counted, question_nodes, .. } = self.reading;
        let question = &ledger.questions[place];
        let node = &outline.nodes[question_nodes[place]];
        let writer = Writer { question, zone: &ledger.rules.timezone, directory };
        // A field's own text is kept where there is one, for the sake of its remark.
        let value = |key| match node.field(key).filter(|field| !fields::is_blank(field)) {
            Some(field) => Some(field.text.replace("\\|", "|")),
            None => writer.value(key).map(|value| write::field_text(&value)),
        };
        let notes =
            question.notes.iter().map(|note| format!("- note: {}", write::field_text(note)));
        let extras = node
            .extras
            .iter()
            .filter(|(_, text)| !text.is_empty())
            .map(|(name, text)| format!("- {name}: {text}"));
        let fields = Key::SINGLE
            .iter()
            .filter_map(|&key| Some(format!("- {}: {}", key.name(), value(key)?)));
        let in_yaml = node
            .fields
            .iter()
            .filter(|field| field.style == Style::Yaml && field.line == field.last_line);
        let comments = in_yaml.filter_map(|field| {
            Some(format!("- On {}, {}", field.key.name(), yaml::comment(field.value)?))
        });
        let heading = markup::unescape(node.title);
        let heading_is_lost = node.field(Key::Title).is_some()
            && !heading.contains(&question.title)
            && !heading.contains(&question.id);

        let (trigger_places, mut entry_places): (Vec<_>, Vec<_>) =
            counted[place].iter().partition(|place| outline.lists[place.list].holds_triggers);
        entry_places.sort_by_key(|place: &ItemPlace| place.time);
        let triggers = question
            .triggers
            .iter()
            .zip(trigger_places)
            .map(|(trigger, place)| self.item(writer.trigger(trigger, None), place));
        let entries = question
            .entries
            .iter()
            .zip(entry_places)
            .map(|(entry, place): (&Entry, _)| self.item(writer.entry(entry, None), place));
        let [before, after] = self.own[place]
            .each_ref()
            .map(|lines| self.prose(lines, |line| self.unnested(line, node.shape)));
        vec![
            format!("# {}", writer.title()),
            fields.chain(notes).collect::<Vec<_>>().join("\n"),
            extras.chain(comments).collect::<Vec<_>>().join("\n"),
            if heading_is_lost { node.title.to_owned() } else { String::new() },
            before,
            if question.triggers.is_empty() { String::new() } else { "## Triggers".to_owned() },
            triggers.collect::<Vec<_>>().join("\n"),
            "## Forecasts".to_owned(),
            entries.collect::<Vec<_>>().join("\n"),
            after,
        ]
    }

    /// A dated line with its sub-bullets.
    fn item(&self, line: String, place: ItemPlace) -> String {
        let item = self.reading.item(place);
        let lines = &self.reading.lines;
        let indent = Text::of(lines[item.line].text).indent;
        let nested = lines[item.last_wrapped + 1..=item.last_line]
            .iter()
            .map(|line| format!("\n{}", outdented(line.text, indent)));
        let has_no_time = Moment::parse(item.parts.time).is_ok_and(|moment| moment.time.is_none());
        let line = if has_no_time { line.replacen(" 00:00 · ", " · ", 1) } else { line };
        format!("- {line}{}", nested.collect::<String>())
    }

    /// A line of a question's prose, freed from the YAML or list item that held it.
    fn unnested(&self, line: usize, shape: Shape) -> Option<String> {
        let line = &self.reading.lines[line];
        match (line.block, shape) {
            (Block::Yaml(text), _) if text.indent == 0 && !text.body.is_empty() => {
                Some(format!("- {}", text.body))
            }
            (Block::Text(_), Shape::Item(indent)) => {
                Some(outdented(line.text, indent + 3).to_owned())
            }
            _ => None,
        }
    }

    /// The lines as they were, but for those that `rewrite` changes and for doubled blank lines.
    fn prose(&self, numbers: &[usize], rewrite: impl Fn(usize) -> Option<String>) -> String {
        let lines = &self.reading.lines;
        let has_text = |&line: &usize| !matches!(lines[line].block, Block::Blank | Block::Break);
        let (Some(first), Some(last)) =
            (numbers.iter().position(has_text), numbers.iter().rposition(has_text))
        else {
            return String::new();
        };
        let mut prose = String::new();
        let mut previous = None;
        for &line in numbers[first..=last].iter().filter(|&&line| lines[line].block != Block::Blank)
        {
            let rewritten = rewrite(line);
            if lines[line].block != Block::Underline || previous.and_then(&rewrite).is_none() {
                prose.push_str(
                    previous
                        .map_or("", |previous| if previous + 1 == line { "\n" } else { "\n\n" }),
                );
                prose.push_str(rewritten.as_deref().unwrap_or(lines[line].text));
            }
            previous = Some(line);
        }
        prose
    }
}

/// Which nodes have titles that only give the file its shape, and so are written anew or dropped.
fn rewritten_nodes(reading: &Reading<'_>) -> Vec<bool> {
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
    let Reading { outline, directory, .. } = reading;
    let is_frame = |node: &Node<'_>| {
        matches!(node.purpose, Some(Purpose::Forecasts | Purpose::Triggers))
            || (node.purpose == Some(Purpose::Details) && node.shape < Shape::Caption)
    };
    let mut rewritten: Vec<_> = outline.nodes.iter().map(is_frame).collect();
    for &node in &reading.question_nodes {
        let parent = outline.nodes[node].parent;
        rewritten[node] = true;
        rewritten[parent] |= Naming::of(outline, node).label_node.is_some()
            || GROUPINGS.contains(&squashed(outline.nodes[parent].title).as_str());
    }
    for (list, owner) in outline.lists.iter().zip(&reading.owners) {
        rewritten[list.node] |= matches!(owner, Owner::Named(_))
            && directory.headed(outline.nodes[list.node].title).is_some();
    }
    rewritten
}

fn outdented(line: &str, columns: usize) -> &str {
    &line[line.bytes().take(columns).take_while(u8::is_ascii_whitespace).count()..]
}
