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
    let is_safe = |address: &str| {
        ["https://", "http://", "mailto:"].iter().any(|scheme| address.starts_with(scheme))
    };
    let mut is_in_link = false;
    let events = parser(markdown).filter_map(|event| match event {
        Event::Html(text) | Event::InlineHtml(text) => Some(Event::Text(text)),
        Event::Start(Tag::Image { .. }) | Event::End(TagEnd::Image) => None,
        Event::Start(Tag::Link { ref dest_url, link_type, .. }) => {
            is_in_link = is_safe(dest_url) || link_type == pulldown_cmark::LinkType::Email;
            is_in_link.then_some(event)
        }
        Event::End(TagEnd::Link) => is_in_link.then_some(event),
        // An aligned column would need an inline style, which the pages forbid.
        Event::Start(Tag::Table(_)) => Some(Event::Start(Tag::Table(Vec::new()))),
        _ => Some(event),
    });
    let mut html = String::new();
    pulldown_cmark::html::push_html(&mut html, events);
    html
}

pub fn passages(markdown: &str) -> Vec<Passage> {
    let (mut passages, mut lead, mut text) = (Vec::new(), String::new(), String::new());
    // The next number of each list that is open, if it is numbered.
    let (mut lists, mut rows, mut cells) = (Vec::<Option<u64>>::new(), Vec::new(), Vec::new());
    for event in parser(markdown) {
        use std::mem::take;
        match event {
            Event::Text(part) | Event::Code(part) | Event::Html(part) | Event::InlineHtml(part) => {
                text += &part
            }
            Event::SoftBreak | Event::HardBreak => text.push(' '),
            Event::Start(Tag::List(first)) => {
                passages.extend(
                    (!text.is_empty())
                        .then(|| Passage::Paragraph(take(&mut lead), take(&mut text))),
                );
                lists.push(first);
            }
            Event::End(TagEnd::List(_)) => drop(lists.pop()),
            Event::Start(Tag::Item) => {
                let number = lists.last_mut().and_then(|next| next.replace((*next)? + 1));
                lead = "  ".repeat(lists.len())
                    + &number.map_or("• ".to_owned(), |number| format!("{number}. "));
            }
            Event::End(TagEnd::Heading(_)) => passages.push(Passage::Heading(take(&mut text))),
            Event::End(TagEnd::TableCell) => cells.push(take(&mut text)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => rows.push(take(&mut cells)),
            Event::End(TagEnd::Table) => passages.push(Passage::Table(take(&mut rows))),
            Event::End(
                TagEnd::Paragraph | TagEnd::Item | TagEnd::CodeBlock | TagEnd::HtmlBlock,
            ) if !text.is_empty() => {
                passages.push(Passage::Paragraph(take(&mut lead), take(&mut text)));
            }
            _ => {}
        }
    }
    passages
}

/// Text that Markdown will show exactly as it is.
pub fn escaped(text: &str) -> String {
    let escape =
        |letter: char| letter.is_ascii_punctuation().then_some('\\').into_iter().chain([letter]);
    printable(text).chars().flat_map(escape).collect()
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
