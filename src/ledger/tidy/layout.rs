//! Writing the standard form, with the old prose in its new places.

use super::sort::{OwnProse, SortedProse};
use crate::{
    ledger::{
        FIRST_FORMAT, Question, markup,
        read::{
            ItemPlace, Reading,
            field_line::Key,
            fields,
            lines::{Block, Line, Text},
            outline::{Node, Purpose, Shape, Style},
            yaml,
        },
        write::{self, Writer},
    },
    time::Moment,
};

pub fn write(reading: &Reading<'_>, prose: &SortedProse) -> String {
    let Reading { ledger, outline, .. } = reading;
    let mut blocks = vec![free_prose(reading, &prose.between[0], false)];
    if !outline.nodes.iter().any(|node| node.purpose == Some(Purpose::Rules)) {
        blocks
            .push(write::rules_section(&ledger.rules.timezone, FIRST_FORMAT).trim_end().to_owned());
    }
    for (place, own) in prose.own.iter().enumerate() {
        blocks.extend(question_blocks(reading, place, own));
        blocks.push(free_prose(reading, &prose.between[place + 1], true));
    }
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// Prose of no question. After a question it needs a top heading, so as not to fall under it.
fn free_prose(reading: &Reading<'_>, numbers: &[usize], after_question: bool) -> String {
    let Reading { lines, outline, ledger, .. } = reading;
    let first = numbers.iter().copied().find(|&line| has_text(&lines[line]));
    let raise_heading = |line: usize| {
        let Block::Heading { title, .. } = lines[line].block else { return None };
        let (_, node) = outline.roles[line];
        let is_rules = outline.nodes[node].purpose == Some(Purpose::Rules);
        if is_rules && ledger.rules.format.is_none() {
            Some(format!("# {title}\n\n- format: {FIRST_FORMAT}"))
        } else if is_rules || (after_question && Some(line) == first) {
            Some(format!("# {title}"))
        } else {
            None
        }
    };
    let prose = join_prose(lines, numbers, raise_heading);
    if after_question && !prose.is_empty() && !prose.starts_with("# ") {
        return format!("# Notes\n\n{prose}");
    }
    prose
}

/// The paragraphs of one question, some of which may be empty.
fn question_blocks(reading: &Reading<'_>, place: usize, own: &OwnProse) -> Vec<String> {
    let Reading { ledger, lines, outline, directory, .. } = reading;
    let question = &ledger.questions[place];
    let node = &outline.nodes[reading.question_nodes[place]];
    let writer = Writer { question, zone: &ledger.rules.timezone, directory };
    let unnest = |line: usize| unnested(&lines[line], node.shape);

    let mut blocks = vec![format!("# {}", writer.title())];
    blocks.push(field_lines(&writer, node).join("\n"));
    blocks.push(remarks(node).join("\n"));
    if heading_is_lost(node, question) {
        blocks.push(node.title.to_owned());
    }
    blocks.push(join_prose(lines, &own.before_lists, unnest));
    blocks.extend(lists(reading, &writer, place));
    blocks.push(join_prose(lines, &own.after_lists, unnest));
    blocks
}

fn field_lines(writer: &Writer<'_>, node: &Node<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for key in Key::SINGLE {
        // A field's own text is kept where there is one, for the sake of its remark.
        let value = match node.field(key) {
            Some(field) if !fields::is_blank(field) => Some(field.text.replace("\\|", "|")),
            _ => writer.value(key).map(|value| write::field_text(&value)),
        };
        if let Some(value) = value {
            lines.push(format!("- {}: {value}", key.name()));
        }
    }
    for note in &writer.question.notes {
        lines.push(format!("- note: {}", write::field_text(note)));
    }
    lines
}

/// A table row's other cells and the comments in YAML, which would otherwise be lost.
fn remarks(node: &Node<'_>) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, text) in &node.extras {
        if !text.is_empty() {
            lines.push(format!("- {name}: {text}"));
        }
    }
    for field in &node.fields {
        if field.style == Style::Yaml
            && field.line == field.last_line
            && let Some(comment) = yaml::comment(field.value)
        {
            lines.push(format!("- On {}, {comment}", field.key.name()));
        }
    }
    lines
}

/// Whether the old heading says something that the question's title and id do not.
fn heading_is_lost(node: &Node<'_>, question: &Question) -> bool {
    let heading = markup::unescape(node.title);
    node.field(Key::Title).is_some()
        && !heading.contains(&question.title)
        && !heading.contains(&question.id)
}

/// The triggers and the forecasts, each under its heading.
fn lists(reading: &Reading<'_>, writer: &Writer<'_>, place: usize) -> Vec<String> {
    let trigger_places = reading.trigger_places(place);
    let entry_places = reading.entry_places(place);

    let mut triggers = Vec::new();
    for (trigger, place) in writer.question.triggers.iter().zip(trigger_places) {
        triggers.push(list_item(reading, writer.trigger(trigger, None), place));
    }
    let mut entries = Vec::new();
    for (entry, place) in writer.question.entries.iter().zip(entry_places) {
        entries.push(list_item(reading, writer.entry(entry, None), place));
    }

    let mut blocks = Vec::new();
    if !triggers.is_empty() {
        blocks.push("## Triggers".to_owned());
        blocks.push(triggers.join("\n"));
    }
    blocks.push("## Forecasts".to_owned());
    blocks.push(entries.join("\n"));
    blocks
}

/// A dated line with its sub-bullets.
fn list_item(reading: &Reading<'_>, line: String, place: ItemPlace) -> String {
    let item = reading.item(place);
    let mut text = format!("- {line}");
    let has_no_time = Moment::parse(item.parts.time).is_ok_and(|moment| moment.time.is_none());
    if has_no_time {
        text = text.replacen(" 00:00 · ", " · ", 1);
    }
    let indent = Text::parse(reading.lines[item.line].text).indent;
    for nested in &reading.lines[item.last_wrapped + 1..=item.last_line] {
        text.push('\n');
        text.push_str(outdented(nested.text, indent));
    }
    text
}

/// A line of a question's prose, freed from the YAML or list item that held it.
fn unnested(line: &Line<'_>, shape: Shape) -> Option<String> {
    match (line.block, shape) {
        (Block::Yaml(text), _) if text.indent == 0 && !text.body.is_empty() => {
            Some(format!("- {}", text.body))
        }
        (Block::Text(_), Shape::Item(indent)) => Some(outdented(line.text, indent + 3).to_owned()),
        _ => None,
    }
}

/// The lines as they were, but for those that `rewrite` changes and for doubled blank lines.
fn join_prose(
    lines: &[Line<'_>],
    numbers: &[usize],
    rewrite: impl Fn(usize) -> Option<String>,
) -> String {
    let first = numbers.iter().position(|&line| has_text(&lines[line]));
    let last = numbers.iter().rposition(|&line| has_text(&lines[line]));
    let (Some(first), Some(last)) = (first, last) else { return String::new() };

    let mut prose = String::new();
    let mut previous = None;
    for &line in &numbers[first..=last] {
        if lines[line].block == Block::Blank {
            continue;
        }
        // A heading that now starts with `#` no longer needs its underline.
        let is_needless =
            lines[line].block == Block::Underline && previous.and_then(&rewrite).is_some();
        if !is_needless {
            if let Some(previous) = previous {
                prose.push_str(if previous + 1 == line { "\n" } else { "\n\n" });
            }
            prose.push_str(rewrite(line).as_deref().unwrap_or(lines[line].text));
        }
        previous = Some(line);
    }
    prose
}

fn has_text(line: &Line<'_>) -> bool {
    !matches!(line.block, Block::Blank | Block::Break)
}

/// The line without up to `columns` of its indent.
fn outdented(line: &str, columns: usize) -> &str {
    let indent = line.bytes().take(columns).take_while(u8::is_ascii_whitespace).count();
    &line[indent..]
}
