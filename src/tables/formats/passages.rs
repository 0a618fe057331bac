//! Cutting Markdown, HTML or plain text into list items, headings and other lines.

use pulldown_cmark::{Event, Options, Parser};

use crate::{ledger::markup::unwrapped, text::one_line};

const BLOCK_TAGS: &str =
    "li ul ol p br div h1 h2 h3 h4 h5 h6 tr table blockquote section article body html";
const INLINE_TAGS: &str =
    "a b i u s em strong del strike ins mark span code font small sub sup img td th input";
/// What is inside these is not prose.
const HIDDEN_TAGS: &str = "script style head";

#[derive(Clone, Copy, PartialEq)]
pub enum PassageKind {
    Item,
    Heading,
    Other,
}

/// A list item with the lines that it wraps onto, or one line of anything else.
pub struct Passage {
    pub kind: PassageKind,
    /// Each line's number, and its text with any inline markup.
    pub lines: Vec<(usize, String)>,
}

#[derive(Default)]
struct Cutter<'a> {
    passages: Vec<Passage>,
    /// What an HTML tag has said that the next text is.
    announced: Option<PassageKind>,
    is_in_html_item: bool,
    is_in_markdown_item: bool,
    hidden_by: Option<&'a str>,
}

pub fn passages(text: &str) -> Vec<Passage> {
    let mut cutter = Cutter::default();
    for (number, line) in (1..).zip(text.lines().flat_map(|line| line.split('\r'))) {
        cutter.line(number, line);
    }
    cutter.passages
}

/// The text without its emphasis, links, footnote marks and entities.
pub fn plain(markup: &str) -> String {
    // A first word keeps the line from being taken for a heading, a quote or a list.
    let line = format!("x {markup}");
    let mut text = String::new();
    let mut is_footnote = false;
    for event in Parser::new_ext(&line, Options::ENABLE_STRIKETHROUGH) {
        match event {
            Event::InlineHtml(tag) => match tag_name(&tag) {
                Some(name) if is_among("sup", name) => is_footnote = !tag.starts_with("</"),
                Some(name) if is_among(INLINE_TAGS, name) => {}
                _ if tag.starts_with("<!--") => {}
                _ => text += &tag,
            },
            Event::Text(part) | Event::Code(part) if !is_footnote => text += &part,
            _ => {}
        }
    }
    one_line(&without_footnotes(text.get(1..).unwrap_or_default()))
}

/// The line without its bullet or number.
pub fn without_marker(line: &str) -> &str {
    let line = line.trim();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = if unnumbered.len() < line.len() {
        &["\\. ", ". ", ") "]
    } else {
        &["- ", "* ", "+ ", "• "]
    };
    markers.iter().find_map(|marker| unnumbered.strip_prefix(marker)).unwrap_or(line).trim()
}

impl<'a> Cutter<'a> {
    fn line(&mut self, number: usize, line: &'a str) {
        if line.trim().is_empty() {
            self.is_in_markdown_item = false;
        }
        let mut start = 0;
        for (at, _) in line.match_indices('<') {
            if at < start {
                continue;
            }
            let Some(name) = tag_name(&line[at..]) else { continue };
            if !is_among(BLOCK_TAGS, name) && !is_among(HIDDEN_TAGS, name) {
                continue;
            }
            self.text(number, &line[start..at]);
            self.tag(name, line[at..].starts_with("</"));
            start = line[at..].find('>').map_or(line.len(), |end| at + end + 1);
        }
        self.text(number, &line[start..]);
    }

    fn tag(&mut self, name: &'a str, is_closing: bool) {
        if let Some(hiding) = self.hidden_by {
            if is_closing && hiding.eq_ignore_ascii_case(name) {
                self.hidden_by = None;
            }
        } else if is_among(HIDDEN_TAGS, name) {
            self.hidden_by = (!is_closing).then_some(name);
        } else if is_among("li ul ol", name) {
            self.is_in_html_item = false;
            self.announced = (is_among("li", name) && !is_closing).then_some(PassageKind::Item);
        } else if is_among("h2 h3 h4", name) {
            self.announced = (!is_closing).then_some(PassageKind::Heading);
        }
    }

    fn text(&mut self, number: usize, text: &str) {
        let trimmed = text.trim().trim_start_matches("> ");
        if trimmed.is_empty() || self.hidden_by.is_some() {
            return;
        }
        let item = without_marker(trimmed);
        let has_marker = item.len() < trimmed.len();
        let heading = trimmed.strip_prefix("## ").or(trimmed.strip_prefix("### "));
        let is_bold = unwrapped(trimmed).len() < trimmed.len() && !trimmed.contains('%');
        let starts_block =
            has_marker || trimmed.starts_with(['#', '|']) || (is_bold && !text.starts_with(' '));
        if (self.is_in_html_item || self.is_in_markdown_item && !starts_block)
            && self.announced.is_none()
            && let Some(last) = self.passages.last_mut()
        {
            last.lines.push((number, trimmed.to_owned()));
            return;
        }
        let announced = self.announced.take();
        let kind = match announced {
            Some(kind) => kind,
            None if has_marker => PassageKind::Item,
            None if heading.is_some() || is_bold => PassageKind::Heading,
            None => PassageKind::Other,
        };
        self.is_in_html_item = announced == Some(PassageKind::Item);
        self.is_in_markdown_item = announced.is_none() && has_marker;
        self.passages
            .push(Passage { kind, lines: vec![(number, heading.unwrap_or(item).to_owned())] });
    }
}

/// The name of the tag that the text starts with.
fn tag_name(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('<')?;
    let rest = rest.strip_prefix('/').unwrap_or(rest);
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric())?;
    rest[length..].starts_with(['>', ' ', '/']).then(|| &rest[..length])
}

fn is_among(list: &str, name: &str) -> bool {
    list.split(' ').any(|listed| listed.eq_ignore_ascii_case(name))
}

/// Drops marks such as `[1]`, `[^note]` and a raised digit, but not the one in `m²`.
fn without_footnotes(text: &str) -> String {
    let mut kept = String::new();
    let mut rest = text;
    while let Some(c) = rest.chars().next() {
        let mark = rest.strip_prefix('[').and_then(|inner| {
            let length = inner.bytes().take(30).position(|byte| byte == b']')?;
            let is_number = (1..=2).contains(&length)
                && inner[..length].bytes().all(|byte| byte.is_ascii_digit());
            (is_number || inner.starts_with('^')).then_some(length + 2)
        });
        let is_unit = kept.ends_with('m')
            && !kept.trim_end_matches(['m', 'k', 'c']).ends_with(char::is_alphabetic);
        let is_raised =
            "⁰¹²³⁴⁵⁶⁷⁸⁹†‡".contains(c) && !is_unit && !kept.ends_with(|c: char| c.is_ascii_digit());
        if mark.is_none() && !is_raised {
            kept.push(c);
        }
        rest = &rest[mark.unwrap_or(c.len_utf8())..];
    }
    kept
}
