//! Markdown as HTML or as plain paragraphs. Raw HTML stays text, and nothing is loaded from elsewhere.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::text::printable;

pub enum Passage {
    Heading(String),
    /// A bullet or number, which may be empty, and the text after it.
    Paragraph(String, String),
    /// The first row is the header.
    Table(Vec<Vec<String>>),
}

pub fn html(markdown: &str) -> String {
    let mut events = Vec::new();
    let mut is_in_safe_link = false;
    for event in parser(markdown) {
        match event {
            Event::Html(text) | Event::InlineHtml(text) => events.push(Event::Text(text)),
            Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => {}
            Event::Start(Tag::Link { ref dest_url, link_type, .. }) => {
                is_in_safe_link = is_safe(dest_url) || link_type == pulldown_cmark::LinkType::Email;
                if is_in_safe_link {
                    events.push(event);
                }
            }
            Event::End(TagEnd::Link) if !is_in_safe_link => {}
            // An aligned column would need an inline style, which the pages forbid.
            Event::Start(Tag::Table(_)) => events.push(Event::Start(Tag::Table(Vec::new()))),
            _ => events.push(event),
        }
    }
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events.into_iter());
    html
}

fn is_safe(address: &str) -> bool {
    ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
}

pub fn passages(markdown: &str) -> Vec<Passage> {
    let mut reader = PassageReader::default();
    for event in parser(markdown) {
        reader.read(event);
    }
    reader.passages
}

#[derive(Default)]
struct PassageReader {
    passages: Vec<Passage>,
    marker: String,
    text: String,
    /// The next number of each list that is open, if it is numbered.
    lists: Vec<Option<u64>>,
    rows: Vec<Vec<String>>,
    cells: Vec<String>,
}

impl PassageReader {
    fn read(&mut self, event: Event<'_>) {
        use std::mem::take;
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => {
                self.text += &part;
            }
            Event::SoftBreak | Event::HardBreak => self.text.push(' '),
            Event::Start(Tag::List(first)) => {
                self.end_paragraph();
                self.lists.push(first);
            }
            Event::End(TagEnd::List(_)) => {
                self.lists.pop();
            }
            Event::Start(Tag::Item) => self.start_item(),
            Event::End(TagEnd::Heading(_)) => {
                self.passages.push(Passage::Heading(take(&mut self.text)))
            }
            Event::End(TagEnd::TableCell) => self.cells.push(take(&mut self.text)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => {
                self.rows.push(take(&mut self.cells))
            }
            Event::End(TagEnd::Table) => self.passages.push(Passage::Table(take(&mut self.rows))),
            Event::End(
                TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) => {
                self.end_paragraph();
            }
            _ => {}
        }
    }

    fn start_item(&mut self) {
        self.marker = "  ".repeat(self.lists.len());
        if let Some(Some(number)) = self.lists.last_mut() {
            self.marker += &format!("{number}. ");
            *number += 1;
        } else {
            self.marker += "• ";
        }
    }

    fn end_paragraph(&mut self) {
        if !self.text.is_empty() {
            let marker = std::mem::take(&mut self.marker);
            self.passages.push(Passage::Paragraph(marker, std::mem::take(&mut self.text)));
        }
    }
}

/// Text that Markdown will show exactly as it is.
pub fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    for letter in printable(text).chars() {
        if letter.is_ascii_punctuation() {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    escaped
}

fn parser(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_TABLES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_nested_list_keeps_its_shape() {
        let line = |passage| {
            if let Passage::Paragraph(lead, text) = passage {
                lead + text.as_str()
            } else {
                String::new()
            }
        };
        assert_eq!(
            passages("1. a\n   - b\n2. c").into_iter().map(line).collect::<Vec<_>>(),
            ["  1. a", "    • b", "  2. c"]
        );
    }

    #[test]
    fn markup_stays_text_and_only_plain_links_are_kept() {
        let page = html("<b>x</b> [a](javascript:y) ![b](https://e.org/i.png) [c](https://e.org)");
        assert_eq!(page, "<p>&lt;b&gt;x&lt;/b&gt; a b <a href=\"https://e.org\">c</a></p>\n");
        assert_eq!(html(&escaped("*a* [b](c)")), "<p>*a* [b](c)</p>\n");
    }
}
