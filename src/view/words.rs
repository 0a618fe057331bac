//! A sentence or two, in which some parts are commands, hashes or links.

use std::fmt;

/// Plain text is never read as markup, so it may hold anything that a user wrote.
#[derive(Clone, Default)]
pub struct Words(pub(super) Vec<Span>);

#[derive(Clone)]
pub enum Span {
    Plain(String),
    Code(String),
    /// Only a served page makes it a link.
    Link {
        text: String,
        address: String,
    },
}

impl Words {
    /// Takes what stands between backticks for code. It is a literal, so that no user's text can.
    pub fn with_code(sentence: &'static str) -> Self {
        let mut words = Self::default();
        for (place, part) in sentence.split('`').enumerate() {
            words = if place % 2 == 0 { words.plain(part) } else { words.code(part) };
        }
        words
    }

    pub fn plain(mut self, text: impl Into<String>) -> Self {
        self.0.push(Span::Plain(text.into()));
        self
    }

    /// A question's title, which leads to its page.
    pub fn question(mut self, id: &str, title: &str) -> Self {
        self.0.push(Span::Link { text: title.to_owned(), address: question_address(id) });
        self
    }

    pub fn code(mut self, text: impl Into<String>) -> Self {
        self.0.push(Span::Code(text.into()));
        self
    }
}

/// Where a question's page is served.
pub fn question_address(id: &str) -> String {
    let Ok(id) = askama::filters::urlencode_strict(id);
    format!("/questions/{id}")
}

impl<T: AsRef<str>> From<T> for Words {
    fn from(text: T) -> Self {
        Self::default().plain(text.as_ref())
    }
}

/// As plain text, with code between backticks.
impl fmt::Display for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for span in &self.0 {
            match span {
                Span::Plain(text) | Span::Link { text, .. } => f.write_str(text)?,
                Span::Code(text) => write!(f, "`{text}`")?,
            }
        }
        Ok(())
    }
}
