//! A document as HTML: a file that stands alone, or part of a served page.

use annotate_snippets::Renderer;
use askama::Template;

use super::{
    document::{Block, Document},
    prose,
    table::{Grid, Layout, Table},
    terminal::problem,
    words::{Span, Words},
};
use crate::Diagnostic;

pub const STYLESHEET: &str = include_str!("../../assets/style.css");

/// A whole page that loads nothing from anywhere.
#[derive(Template)]
#[template(path = "view/file.html")]
struct File<'a> {
    document: &'a Document,
    warnings: &'a [Diagnostic],
}

#[derive(Template)]
#[template(path = "view/blocks.html")]
pub struct Blocks<'a> {
    blocks: &'a [Block],
    /// Whether the page is served, so that it may link to the server's other pages.
    is_served: bool,
}

#[derive(Template)]
#[template(path = "view/table.html")]
struct TableView<'a> {
    label: &'a str,
    grid: Grid,
}

pub fn file(document: &Document, warnings: &[Diagnostic]) -> String {
    File { document, warnings }.to_string()
}

impl<'a> Blocks<'a> {
    pub fn served(blocks: &'a [Block]) -> Self {
        Self { blocks, is_served: true }
    }

    fn in_file(blocks: &'a [Block]) -> Self {
        Self { blocks, is_served: false }
    }

    fn inner<'b>(&self, blocks: &'b [Block]) -> Blocks<'b> {
        Blocks { blocks, is_served: self.is_served }
    }

    /// The words as markup, with their text escaped.
    fn inline(&self, words: &Words) -> String {
        let mut markup = String::new();
        for span in &words.0 {
            markup += &match span {
                Span::Link { text, address } if self.is_served => {
                    format!("<a href=\"{}\">{}</a>", escaped(address), escaped(text))
                }
                Span::Plain(text) | Span::Link { text, .. } => escaped(text),
                Span::Code(text) => format!("<code>{}</code>", escaped(text)),
            };
        }
        markup
    }
}

impl<'a> TableView<'a> {
    fn new(table: &'a Table) -> Self {
        Self { label: &table.label, grid: table.grid(usize::MAX, false) }
    }

    fn class(&self, column: usize) -> &'static str {
        match self.grid.layouts[column] {
            Layout::Figure => "figure",
            Layout::Prose => "prose",
            Layout::Brief | Layout::Bar => "brief",
        }
    }
}

pub(super) fn escaped(text: &str) -> String {
    let Ok(escaped) = askama::filters::escape(text, askama::filters::Html);
    escaped.to_string()
}

fn plain_problem(diagnostic: &Diagnostic) -> String {
    problem(diagnostic, &Renderer::plain())
}
