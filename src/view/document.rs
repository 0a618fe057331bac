//! The parts that reports and screens are made of.

use super::{charts::Chart, numbers::NumberFormat, table::Table, words::Words};
use crate::{Diagnostic, probability::Interval};

pub struct Document {
    /// Empty for output that is only a list or a sentence.
    pub title: String,
    pub blocks: Vec<Block>,
    /// The small print. A served page has its own.
    pub footer: Option<&'static str>,
}

pub enum Block {
    Heading(String),
    /// Says what a report covers, under its title.
    Lead(Words),
    /// The answer that the reader came for.
    Strong(Words),
    Text(Words),
    /// What may be skipped.
    Aside(Words),
    /// What must not be skipped.
    Notice(Words),
    /// What a player is asked.
    Question(String),
    /// Something to copy.
    Code(String),
    /// Markdown from a lesson or a study.
    Prose(String),
    /// Right, wrong or neither, and what to say about it.
    Verdict(Option<bool>, String),
    Bullets(Vec<Words>),
    Numbered(Vec<Words>),
    /// Lines that belong together, such as the steps of a sum.
    Lines(Vec<String>),
    Advice(Vec<Advice>),
    /// Things in a list, each with a line about it.
    Entries(Vec<(Words, String)>),
    Figures(Vec<Figure>),
    /// Names and their values.
    Facts(Vec<(String, Words)>),
    Table(Table),
    /// A chart, and a caption that may be empty.
    Chart(Box<dyn Chart>, String),
    Clue(Clue),
    Link {
        address: String,
        text: String,
    },
    /// A problem in a file, with its excerpt.
    Problem(Box<Diagnostic>),
    /// A unified diff.
    Diff(String),
    /// A title, and what stands under it.
    Section(String, Vec<Block>),
    /// Two columns, where there is room for them.
    Beside(Vec<Block>, Vec<Block>),
    /// As many side by side as there is room for.
    Gallery(Vec<Block>),
    /// Pictures of what is also said in words or figures. Only HTML draws them.
    Illustration(Vec<Block>),
    /// Hidden behind its summary until it is opened.
    Folded(String, Vec<Block>),
}

/// One measure, set large.
pub struct Figure {
    pub name: String,
    pub value: String,
    /// Its 95% interval, which may be empty.
    pub interval: String,
    /// What it means, which may be empty.
    pub note: String,
}

/// Something to do, why, and where to practise it.
pub struct Advice {
    pub headline: String,
    pub reason: String,
    /// A served page links to `address` with this text. Anywhere else, the command is shown.
    pub link_text: String,
    pub address: String,
    pub command: String,
}

/// A piece of evidence for or against a claim.
pub struct Clue {
    pub source: String,
    pub text: String,
    pub is_for: bool,
    /// From 0 to 1, unless it is hidden.
    pub reliability: Option<f64>,
    pub strength: String,
}

impl Document {
    pub fn new(title: impl Into<String>, blocks: Vec<Block>) -> Self {
        Self { title: title.into(), blocks, footer: None }
    }

    pub fn untitled(blocks: Vec<Block>) -> Self {
        Self::new("", blocks)
    }

    pub fn with_footer(self, footer: &'static str) -> Self {
        Self { footer: Some(footer), ..self }
    }
}

impl Block {
    pub fn lead(words: impl Into<Words>) -> Self {
        Self::Lead(words.into())
    }

    pub fn strong(words: impl Into<Words>) -> Self {
        Self::Strong(words.into())
    }

    pub fn text(words: impl Into<Words>) -> Self {
        Self::Text(words.into())
    }

    pub fn aside(words: impl Into<Words>) -> Self {
        Self::Aside(words.into())
    }

    pub fn notice(words: impl Into<Words>) -> Self {
        Self::Notice(words.into())
    }

    pub fn chart(chart: impl Chart + 'static) -> Self {
        Self::captioned(chart, "")
    }

    pub fn captioned(chart: impl Chart + 'static, caption: impl Into<String>) -> Self {
        Self::Chart(Box::new(chart), caption.into())
    }

    pub fn section(title: impl Into<String>, blocks: Vec<Self>) -> Self {
        Self::Section(title.into(), blocks)
    }
}

/// Entries as bullets, for a renderer that gives each one paragraph.
pub(super) fn as_bullets(entries: &[(Words, String)]) -> Block {
    let bullet =
        |(subject, remark): &(Words, String)| subject.clone().plain(format!(" – {remark}"));
    Block::Bullets(entries.iter().map(bullet).collect())
}

impl Figure {
    pub fn new(name: impl Into<String>, value: impl Into<String>, note: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), interval: String::new(), note: note.into() }
    }

    pub fn with_interval(self, format: NumberFormat, interval: Option<Interval>) -> Self {
        Self { interval: format.interval(interval), ..self }
    }

    /// The figures as rows, for a renderer that cannot set them large.
    pub(super) fn table(figures: &[Self]) -> Table {
        let has_intervals = figures.iter().any(|figure| !figure.interval.is_empty());
        Table::with_rows("Figures", figures)
            .text("", |figure| figure.name.clone())
            .figure("", |figure| figure.value.clone())
            .text(if has_intervals { "95% interval" } else { "" }, |figure| figure.interval.clone())
            .prose("", |figure| figure.note.clone())
            .finish()
    }
}

impl Advice {
    /// The reason and the command, for a renderer that has no links.
    pub(super) fn explanation(&self) -> Words {
        Words::from(&self.reason).plain(" To practise: ").code(&self.command).plain(".")
    }
}

impl Clue {
    pub(super) fn side(&self) -> &'static str {
        if self.is_for { "▲ For" } else { "▼ Against" }
    }
}
