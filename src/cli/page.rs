//! Laying out a report for the terminal.

use std::io::IsTerminal;

use anstyle::{AnsiColor, Style};
use comfy_table::{CellAlignment, ColumnConstraint, ContentArrangement, Table, presets};

use crate::{operations::score::reading::Listing, text::printable};

const STRONG: Style = Style::new().bold();
const FAINT: Style = Style::new().dimmed();

/// Text with styles, which are removed again where colour is not wanted.
pub struct Page {
    text: String,
    /// Lines are wrapped only on a terminal, so that a pipe gets each sentence whole.
    width: Option<usize>,
}

impl Page {
    pub fn new() -> Self {
        Self {
            text: String::new(),
            width: std::io::stdout().is_terminal().then(|| textwrap::termwidth().clamp(40, 110)),
        }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn heading(&mut self, text: impl AsRef<str>) {
        self.gap();
        self.strong(text);
    }

    pub fn strong(&mut self, text: impl AsRef<str>) {
        self.wrapped(text.as_ref(), "", STRONG);
    }

    /// Green for right and red for wrong, with a sign that needs no colour.
    pub fn verdict(&mut self, is_right: bool, text: impl AsRef<str>) {
        let (sign, colour) =
            if is_right { ("✓ ", AnsiColor::Green) } else { ("✗ ", AnsiColor::Red) };
        self.wrapped(text.as_ref(), sign, STRONG.fg_color(Some(colour.into())));
    }

    pub fn say(&mut self, text: impl AsRef<str>) {
        self.wrapped(text.as_ref(), "", Style::new());
    }

    pub fn aside(&mut self, text: impl AsRef<str>) {
        self.wrapped(text.as_ref(), "", FAINT);
    }

    /// A paragraph that hangs from `lead`, which may be only spaces.
    pub fn item(&mut self, lead: &str, text: impl AsRef<str>) {
        self.wrapped(text.as_ref(), lead, Style::new());
    }

    /// A line that is neither wrapped nor cleaned, and so must hold no one's text.
    pub fn raw(&mut self, line: impl AsRef<str>) {
        self.text.extend([line.as_ref(), "\n"]);
    }

    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// A header that starts with `>` is aligned right, and one that starts with `~` may wrap. A
    /// column with nothing in it is left out.
    pub fn table(&mut self, header: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        let rows: Vec<_> = rows.into_iter().collect();
        let used: Vec<_> = (0..header.len())
            .filter(|&column| rows.iter().any(|row| !row[column].is_empty()))
            .collect();
        let titled =
            used.iter().any(|&column| !header[column].trim_start_matches(['>', '~']).is_empty());
        let mut table = Table::new();
        table.load_style(presets::NOTHING);
        if titled {
            table.set_header(
                used.iter().map(|&column| header[column].trim_start_matches(['>', '~'])),
            );
        }
        table.add_rows(
            rows.iter()
                .map(|row| used.iter().map(|&column| printable(&row[column])).collect::<Vec<_>>()),
        );
        for (column, &index) in table.column_iter_mut().zip(&used) {
            column.set_padding((2, 0));
            column.set_cell_alignment(if header[index].starts_with('>') {
                CellAlignment::Right
            } else {
                CellAlignment::Left
            });
            if !header[index].starts_with('~') {
                column.set_constraint(ColumnConstraint::ContentWidth);
            }
        }
        if let Some(width) = self.width {
            table.set_content_arrangement(ContentArrangement::Dynamic).set_width(width as u16);
        }
        for (place, line) in table.lines().enumerate() {
            let style = if titled && place == 0 { FAINT } else { Style::new() };
            self.raw(format!("{style}{}{style:#}", line.trim_end()));
        }
    }

    pub fn listing(&mut self, listing: &Listing) {
        self.heading(&listing.title);
        self.table(&listing.header, listing.rows.iter().cloned());
        listing.note.iter().for_each(|note| self.item("  ", note));
    }

    fn wrapped(&mut self, text: &str, lead: &str, style: Style) {
        let hang = " ".repeat(lead.chars().count());
        let options = textwrap::Options::new(self.width.unwrap_or(usize::MAX))
            .initial_indent(lead)
            .subsequent_indent(&hang);
        for line in textwrap::wrap(
            &printable(text),
            options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
        ) {
            self.raw(format!("{style}{line}{style:#}"));
        }
    }
}
