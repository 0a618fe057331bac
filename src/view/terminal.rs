//! A document as text with styles, which the output strips where colour is not wanted.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, presets};

use super::{
    document::{Advice, Block, Document, Figure, as_bullets},
    prose::{self, Passage},
    table::{Layout, Table},
    words::Words,
};
use crate::{Diagnostic, Severity, text::printable};

const PLAIN: Style = Style::new();
const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();
const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
/// A long table is cut here.
const MOST_ROWS: usize = 50;

pub struct Terminal {
    text: String,
    /// Lines are wrapped only on a terminal, so that a pipe gets each sentence whole.
    width: Option<usize>,
    /// Whether a blank line parts every two blocks, as on a drill's screen.
    is_spacious: bool,
    wants_gap: bool,
    is_after_heading: bool,
}

impl Terminal {
    pub fn new(width: Option<usize>) -> Self {
        Self {
            text: String::new(),
            width,
            is_spacious: false,
            wants_gap: false,
            is_after_heading: false,
        }
    }

    pub fn spacious(self) -> Self {
        Self { is_spacious: true, ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn document(&mut self, document: &Document) {
        if !document.title.is_empty() {
            self.heading(&document.title);
        }
        self.blocks(&document.blocks);
        if let Some(footer) = document.footer {
            self.gap();
            self.paragraph("", footer, FAINT);
        }
    }

    pub fn heading(&mut self, text: &str) {
        self.wants_gap = true;
        self.paragraph("", text, STRONG);
        self.is_after_heading = !self.is_spacious;
    }

    pub fn blocks(&mut self, blocks: &[Block]) {
        for block in blocks {
            let stands_apart = self.is_spacious || stands_apart(block);
            if stands_apart {
                self.gap();
            }
            self.block(block);
            if stands_apart {
                self.gap();
            }
        }
    }

    fn block(&mut self, block: &Block) {
        match block {
            Block::Heading(text) => self.heading(text),
            Block::Strong(words) => self.paragraph("", &words.to_string(), STRONG),
            Block::Text(words) | Block::Notice(words) => {
                self.paragraph("", &words.to_string(), PLAIN)
            }
            Block::Lead(words) | Block::Aside(words) => {
                self.paragraph("", &words.to_string(), FAINT)
            }
            Block::Question(text) | Block::Code(text) | Block::Verdict(None, text) => {
                self.paragraph("", text, STRONG);
            }
            Block::Verdict(Some(true), text) => self.paragraph("✓ ", text, GREEN.bold()),
            Block::Verdict(Some(false), text) => self.paragraph("✗ ", text, RED.bold()),
            Block::Prose(markdown) => self.prose(markdown),
            Block::Bullets(items) => self.list(items, |_| "  - ".to_owned()),
            Block::Entries(entries) => self.block(&as_bullets(entries)),
            Block::Numbered(items) => self.list(items, |number| format!("  {number}. ")),
            Block::Lines(lines) => {
                for line in lines {
                    self.paragraph("  ", line, PLAIN);
                }
            }
            Block::Advice(advice) => self.advice(advice),
            Block::Figures(figures) => self.table(&Figure::table(figures)),
            Block::Facts(facts) => {
                let table = Table::with_rows("", facts).text("", |fact| fact.0.clone());
                self.table(&table.prose("", |fact| fact.1.clone()).finish());
            }
            Block::Table(table) => self.table(table),
            Block::Chart(chart, caption) => self.chart(&chart.in_text(), caption),
            Block::Clue(clue) => {
                self.paragraph("", &format!("{}: {}", clue.side(), clue.source), STRONG);
                self.paragraph("", &clue.text, PLAIN);
                self.paragraph("", &clue.strength, FAINT);
            }
            Block::Link { address, text } => {
                self.paragraph("", &format!("{text}: {address}"), PLAIN)
            }
            Block::Problem(diagnostic) => {
                self.line(&problem(diagnostic, &Renderer::styled()), PLAIN)
            }
            Block::Diff(diff) => self.diff(diff),
            Block::Section(title, blocks) | Block::Folded(title, blocks) => {
                self.heading(title);
                self.blocks(blocks);
            }
            Block::Beside(left, right) => {
                self.blocks(left);
                self.gap();
                self.blocks(right);
            }
            Block::Gallery(blocks) => self.blocks(blocks),
            Block::Illustration(_) => {}
        }
    }

    fn list(&mut self, items: &[Words], marker: fn(usize) -> String) {
        for (number, item) in (1..).zip(items) {
            self.paragraph(&marker(number), &item.to_string(), PLAIN);
        }
    }

    fn advice(&mut self, advice: &[Advice]) {
        for (number, item) in (1..).zip(advice) {
            self.paragraph(&format!("  {number}. "), &item.headline, STRONG);
            self.paragraph("     ", &item.explanation().to_string(), PLAIN);
        }
    }

    fn chart(&mut self, lines: &[String], caption: &str) {
        for line in lines {
            self.line(format!("  {}", printable(line)).trim_end(), PLAIN);
        }
        if !lines.is_empty() && !caption.is_empty() {
            self.paragraph("  ", caption, FAINT);
        }
    }

    fn diff(&mut self, diff: &str) {
        for line in diff.lines() {
            let style = match line.chars().next() {
                Some('+') => GREEN,
                Some('-') => RED,
                _ => PLAIN,
            };
            self.line(&printable(line), style);
        }
    }

    fn prose(&mut self, markdown: &str) {
        let mut was_item = false;
        for passage in prose::passages(markdown) {
            let is_item = matches!(&passage, Passage::Paragraph(marker, _) if !marker.is_empty());
            if !(was_item && is_item) {
                self.gap();
            }
            was_item = is_item;
            match passage {
                Passage::Heading(text) => self.heading(&text),
                Passage::Paragraph(marker, text) => self.paragraph(&marker, &text, PLAIN),
                Passage::Table(rows) => {
                    let Some((titles, rows)) = rows.split_first() else { continue };
                    let mut table = Table::with_rows("", rows);
                    for (place, title) in titles.iter().enumerate() {
                        table =
                            table.prose(title, |row| row.get(place).cloned().unwrap_or_default());
                    }
                    self.table(&table.finish());
                }
            }
        }
    }

    fn table(&mut self, table: &Table) {
        let grid = table.grid(MOST_ROWS, true);
        let has_titles = grid.has_titles();
        let mut drawn = comfy_table::Table::new();
        drawn.load_style(presets::NOTHING);
        if has_titles {
            drawn.set_header(grid.titles.iter().map(|title| printable(title)));
        }
        drawn.add_rows(grid.rows);
        for (column, layout) in drawn.column_iter_mut().zip(grid.layouts) {
            column.set_padding((2, 0));
            if layout == Layout::Figure {
                column.set_cell_alignment(CellAlignment::Right);
            }
            if layout != Layout::Prose {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        if let Some(width) = self.width {
            drawn.set_content_arrangement(ContentArrangement::Dynamic).set_width(width as u16);
        }
        for (place, line) in drawn.lines().enumerate() {
            self.line(line.trim_end(), if has_titles && place == 0 { FAINT } else { PLAIN });
        }
        if let Some(note) = grid.note {
            self.paragraph("  ", &note, PLAIN);
        }
    }

    /// Wraps `text`, and hangs it from `marker`.
    fn paragraph(&mut self, marker: &str, text: &str, style: Style) {
        let indent = " ".repeat(marker.chars().count());
        let options = textwrap::Options::new(self.width.unwrap_or(usize::MAX))
            .initial_indent(marker)
            .subsequent_indent(&indent)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        for line in textwrap::wrap(&printable(text), options) {
            self.line(&line, style);
        }
    }

    /// Asks for a blank line before whatever comes next, unless that would part it from its heading.
    fn gap(&mut self) {
        self.wants_gap |= !self.is_after_heading;
    }

    /// Adds a line as it is, so the caller must have cleaned it.
    fn line(&mut self, line: &str, style: Style) {
        if self.wants_gap && !self.text.is_empty() {
            self.text.push('\n');
        }
        self.wants_gap = false;
        self.is_after_heading = false;
        self.text += &format!("{style}{line}{style:#}\n");
    }
}

/// Whether a block has a blank line on each side.
fn stands_apart(block: &Block) -> bool {
    matches!(
        block,
        Block::Figures(_)
            | Block::Facts(_)
            | Block::Table(_)
            | Block::Chart(..)
            | Block::Problem(_)
            | Block::Diff(_)
            | Block::Section(..)
            | Block::Beside(..)
    )
}

/// A diagnostic with its excerpt and its remedy.
pub fn problem(diagnostic: &Diagnostic, renderer: &Renderer) -> String {
    let level = match diagnostic.severity {
        Severity::Error => Level::ERROR,
        Severity::Warning => Level::WARNING,
        Severity::Note => Level::NOTE,
    };
    let file = diagnostic.file.as_deref();
    let message = match (file, &diagnostic.excerpt) {
        (Some(file), None) => format!("{file}: {}", diagnostic.message),
        _ => diagnostic.message.clone(),
    };
    let mut group = Group::with_title(level.primary_title(message).id(diagnostic.code.as_str()));
    if let (Some(excerpt), Some(line)) = (&diagnostic.excerpt, diagnostic.line) {
        let marked = AnnotationKind::Primary.span(excerpt.marked.clone());
        group = group
            .element(Snippet::source(&excerpt.text).line_start(line).path(file).annotation(marked));
    }
    let help = Level::HELP.message(printable(&diagnostic.hint));
    renderer.render(&[group.element(help)])
}
