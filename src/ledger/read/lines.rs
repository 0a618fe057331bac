//! Cutting the text into lines, and telling what Markdown block each is part of.
//!
//! This is looser than CommonMark on purpose: an indented line is never code, and a field above
//! `---` is never a heading.

use rayon::prelude::*;

use super::field_line;
use crate::{ledger::markup, text::trimmed, time};

pub struct Line<'a> {
    /// Without its line end.
    pub text: &'a str,
    pub block: Block<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Block<'a> {
    Blank,
    Heading {
        level: u8,
        title: &'a str,
    },
    /// The `===` or `---` under a heading.
    Underline,
    Break,
    /// The first or last line of fenced YAML or front matter.
    YamlEdge,
    Yaml(Text<'a>),
    /// In a code fence or a comment.
    Hidden,
    Conflict,
    Text(Text<'a>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Text<'a> {
    pub indent: usize,
    pub bulleted: bool,
    /// After any quote marks, bullet and check box.
    pub body: &'a str,
}

pub struct Scan<'a> {
    pub lines: Vec<Line<'a>>,
    /// The line that opens a fence or comment which never ends.
    pub unclosed: Option<usize>,
}

pub fn scan(source: &str) -> Scan<'_> {
    let mut lines = split(source.strip_prefix('\u{feff}').unwrap_or(source));
    lines.par_iter_mut().with_min_len(2048).for_each(|line| line.block = classify(line.text));

    let mut at = 0;
    while at < lines.len() {
        let enclosed = fence(&lines[at..])
            .or_else(|| comment(&lines[at..]))
            .or_else(|| front_matter(&lines, at));
        match enclosed {
            Some(Enclosed { length: Some(length), yaml }) => {
                enclose(&mut lines[at..at + length], yaml);
                at += length;
            }
            Some(Enclosed { length: None, .. }) => {
                enclose(&mut lines[at..], false);
                return Scan { lines, unclosed: Some(at) };
            }
            None => {
                underline(&mut lines, at);
                at += 1;
            }
        }
    }
    Scan { lines, unclosed: None }
}

impl<'a> Text<'a> {
    pub fn parse(line: &'a str) -> Self {
        let is_margin = |c: char| c.is_whitespace() || c == '>' || c == '\u{feff}';
        let content = line.trim_start_matches(is_margin);
        let margin = &line[..line.len() - content.len()];
        let indent = margin.chars().map(|c| if c == '\t' { 4 } else { 1 }).sum();

        let Some(item) = after_bullet(content) else {
            return Self { indent, bulleted: false, body: trimmed(content) };
        };
        let item = trimmed(item);
        let after_box = ["[ ] ", "[x] ", "[X] "].iter().find_map(|tick| item.strip_prefix(tick));
        Self { indent, bulleted: true, body: after_box.unwrap_or(item) }
    }

    pub fn is_row(self) -> bool {
        self.body.starts_with('|')
    }
}

/// Returns what follows a bullet or a list's number, or `None` if `content` opens with neither.
fn after_bullet(content: &str) -> Option<&str> {
    let digits = content.bytes().take_while(u8::is_ascii_digit).count();
    let rest = match digits {
        0 => content.strip_prefix(['-', '*', '+', '•', '–'])?,
        1..=3 => content[digits..].strip_prefix(['.', ')'])?,
        _ => return None,
    };
    (rest.is_empty() || rest.starts_with(char::is_whitespace)).then_some(rest)
}

/// A run of lines that is read as one. It has no length when nothing closes it.
struct Enclosed {
    length: Option<usize>,
    yaml: bool,
}

fn split(source: &str) -> Vec<Line<'_>> {
    let mut lines = Vec::with_capacity(memchr::memchr_iter(b'\n', source.as_bytes()).count() + 1);
    let mut rest = source;
    while !rest.is_empty() {
        let end = memchr::memchr2(b'\n', b'\r', rest.as_bytes()).unwrap_or(rest.len());
        lines.push(Line { text: &rest[..end], block: Block::Blank });
        rest = &rest[end..];
        rest = rest.strip_prefix("\r\n").or(rest.get(1..)).unwrap_or(rest);
    }
    lines
}

fn fence(lines: &[Line<'_>]) -> Option<Enclosed> {
    let Block::Text(Text { body: opening, bulleted: false, .. }) = lines[0].block else {
        return None;
    };
    let mark = ["```", "~~~"].iter().find(|mark| opening.starts_with(**mark))?.chars().next()?;
    let info = opening.trim_start_matches(mark);
    if info.contains('`') {
        return None;
    }
    let closes = |line: &Line<'_>| {
        let body = line.text.trim_start_matches([' ', '\t', '>']).trim_end();
        body.len() >= opening.len() - info.len() && body.chars().all(|c| c == mark)
    };
    let inside = lines[1..].iter().position(closes);
    let yaml = match info.trim().to_lowercase().as_str() {
        "yaml" | "yml" => true,
        "" => inside.is_some_and(|inside| {
            is_yaml(&lines[1..=inside]) && field_line::opens_field(lines[1].text)
        }),
        _ => false,
    };
    Some(Enclosed { length: inside.map(|inside| inside + 2), yaml })
}

fn comment(lines: &[Line<'_>]) -> Option<Enclosed> {
    if !lines[0].text.trim_ascii_start().starts_with("<!--") {
        return None;
    }
    let last = lines.iter().position(|line| line.text.contains("-->"));
    Some(Enclosed { length: last.map(|last| last + 1), yaml: false })
}

/// Keys between two `---` lines, at the top of the file or after a blank line or heading.
fn front_matter(lines: &[Line<'_>], at: usize) -> Option<Enclosed> {
    let is_edge =
        |line: &Line<'_>| line.text.strip_prefix("---").is_some_and(|rest| rest.trim().is_empty());
    let apart = at == 0 || matches!(lines[at - 1].block, Block::Blank | Block::Heading { .. });
    if !apart || !is_edge(&lines[at]) {
        return None;
    }
    let rest = &lines[at + 1..];
    let inside = rest.iter().position(|line| is_edge(line) || !is_yaml_line(line.text))?;
    (is_edge(&rest[inside]) && is_yaml(&rest[..inside]))
        .then_some(Enclosed { length: Some(inside + 2), yaml: true })
}

fn is_yaml(lines: &[Line<'_>]) -> bool {
    lines.first().is_some_and(|first| first.text.starts_with(char::is_alphabetic))
        && lines.iter().all(|line| is_yaml_line(line.text))
}

fn is_yaml_line(line: &str) -> bool {
    let text = Text::parse(line);
    let nested = text.indent > 0 || text.bulleted || text.body.is_empty();
    !time::opens_with_date(text.body)
        && (nested || (line.starts_with(char::is_alphabetic) && line.contains(':')))
}

fn enclose(lines: &mut [Line<'_>], yaml: bool) {
    let last = lines.len() - 1;
    for (place, line) in lines.iter_mut().enumerate() {
        line.block = if is_conflict(line.text) {
            Block::Conflict
        } else if !yaml {
            Block::Hidden
        } else if place == 0 || place == last {
            Block::YamlEdge
        } else {
            Block::Yaml(Text::parse(line.text))
        };
    }
}

fn is_conflict(line: &str) -> bool {
    const MARKERS: [&str; 3] = ["<<<<<<<", ">>>>>>>", "|||||||"];
    let Some(after) = MARKERS.iter().find_map(|marker| line.strip_prefix(marker)) else {
        return false;
    };
    // Seven bars alone are an empty row of a table.
    after.starts_with(' ') || (after.is_empty() && !line.starts_with('|'))
}

fn classify(line: &str) -> Block<'_> {
    let trimmed = trimmed(line.strip_prefix('\u{feff}').unwrap_or(line));
    let Some(first) = trimmed.chars().next() else { return Block::Blank };
    if is_conflict(line) {
        return Block::Conflict;
    }
    if matches!(first, '-' | '*' | '_' | '=')
        && trimmed.len() >= 3
        && trimmed.chars().all(|c| c == first || c == ' ')
    {
        return Block::Break;
    }
    let title = trimmed.trim_start_matches('#');
    let level = trimmed.len() - title.len();
    if (1..=6).contains(&level) && (title.is_empty() || title.starts_with(char::is_whitespace)) {
        let unclosed = Some(title.trim_end_matches('#')).filter(|title| title.ends_with(' '));
        return Block::Heading { level: level as u8, title: unclosed.unwrap_or(title).trim() };
    }
    Block::Text(Text::parse(line))
}

/// Makes a heading of a lone line of prose above `===` or `---`.
fn underline(lines: &mut [Line<'_>], at: usize) {
    let level = match lines[at].block {
        Block::Break if lines[at].text.contains('=') => 1,
        Block::Break if lines[at].text.contains('-') => 2,
        _ => return,
    };
    let Some(Block::Text(above)) = at.checked_sub(1).map(|above| lines[above].block) else {
        return;
    };
    let alone = at == 1 || !matches!(lines[at - 2].block, Block::Text(_));
    let title = lines[at - 1].text.trim();
    let is_data = field_line::opens_field(above.body)
        || time::opens_with_date(markup::unwrapped(above.body))
        || above.is_row();
    let is_item = above.indent > 0 || title.starts_with(['-', '+']) || title.starts_with("* ");
    if alone && !is_data && !is_item {
        lines[at - 1].block = Block::Heading { level, title };
        lines[at].block = Block::Underline;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use pulldown_cmark::{Event, Parser, Tag};

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn headings_and_fences_agree_with_commonmark(
            blocks in prop::collection::vec(prop::sample::select(&[
                "# One", "### Three ###", "#none", "####### seven", "Title\n===", "Title\n---", "---", "prose",
                "```", "````", "~~~", "```text", "``` a ` b", "<!-- note", "end -->", "- item",
            ][..]), 0..14)
        ) {
            let source = blocks.join("\n\n");
            let ours: Vec<_> = scan(&source).lines.iter().filter_map(|line| match line.block {
                Block::Heading { level, .. } => Some(level),
                _ => None,
            }).collect();
            let theirs: Vec<_> = Parser::new(&source).filter_map(|event| match event {
                Event::Start(Tag::Heading { level, .. }) => Some(level as u8),
                _ => None,
            }).collect();
            prop_assert_eq!(ours, theirs);
        }
    }
}
