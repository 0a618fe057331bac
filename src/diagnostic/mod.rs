//! What went wrong, where, and what to do about it.

mod code;
mod remedy;

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::offset_in;

pub use code::Code;
pub(crate) use remedy::{Change, Control, Remedy, Suggestion, flag_named, shell_word};

/// The result of anything in this crate that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A [`Diagnostic`] that stopped the work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<Diagnostic>);

/// One problem, with its place and its remedy.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The stable name of this kind of problem.
    #[schemars(with = "String")]
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// The line of the file, from 1.
    pub line: Option<usize>,
    /// The character on that line, from 1.
    pub column: Option<usize>,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub hint: String,
    /// The argument or request field at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The file at fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip)]
    pub(crate) excerpt: Option<Excerpt>,
    /// What `hint` says, for a front end that has other controls than flags.
    #[serde(skip)]
    pub(crate) remedy: Remedy,
    /// The same for `message`, if it names a control.
    #[serde(skip)]
    pub(crate) message_with_controls: Option<Remedy>,
    #[serde(skip)]
    pub(crate) suggestions: Vec<Suggestion>,
}

/// How much a [`Diagnostic`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Worth knowing, and never a failure.
    Note,
    /// Probably a mistake.
    Warning,
    /// Something could not be read or done.
    Error,
}

/// The text around a problem, and the bytes of it to underline.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Excerpt {
    pub text: String,
    pub marked: std::ops::Range<usize>,
}

impl Error {
    /// The problem in full.
    pub fn diagnostic(&self) -> &Diagnostic {
        &self.0
    }

    /// The stable name of the problem.
    pub fn code(&self) -> Code {
        self.0.code
    }

    pub(crate) fn new(code: Code, message: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Diagnostic::new(Severity::Error, code, message, remedy).into()
    }

    /// The error for an argument that was left out, where `what` says that it is needed.
    pub(crate) fn missing(what: Remedy, remedy: impl Into<Remedy>) -> Self {
        let mut error = Self::new(Code::MissingArgument, what.with_flags(), remedy);
        error.0.message_with_controls = Some(what);
        error
    }

    /// Names the argument at fault, unless a caller nearer the cause already has.
    pub(crate) fn in_field(mut self, field: &str) -> Self {
        self.0.field.get_or_insert_with(|| field.to_owned());
        self
    }

    pub(crate) fn moved_to_field(mut self, field: &str) -> Self {
        self.0.field = Some(field.to_owned());
        self
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.0.file.get_or_insert_with(|| file.to_string());
        self
    }

    pub(crate) fn with_hint(mut self, remedy: impl Into<Remedy>) -> Self {
        self.0.remedy = remedy.into();
        self.0.hint = self.0.remedy.with_flags();
        self
    }

    /// Offers ways to go on. Each is a promise that the result will mean something.
    pub(crate) fn suggesting(mut self, suggestions: impl IntoIterator<Item = Suggestion>) -> Self {
        self.0.suggestions.extend(suggestions);
        self
    }

    pub(crate) fn into_diagnostic(self) -> Diagnostic {
        *self.0
    }

    pub(crate) fn io(action: &str, path: &std::path::Path, cause: &std::io::Error) -> Self {
        use std::io::ErrorKind::*;
        let hint = match cause.kind() {
            NotFound => "Check the path.",
            PermissionDenied | ReadOnlyFilesystem => "Check who may use the file and its folder.",
            StorageFull | QuotaExceeded | FileTooLarge => "Free some disk space and try again.",
            IsADirectory => "Name a file, not a folder.",
            _ => "Check the path and try again.",
        };
        Self::new(Code::Io, format!("cannot {action} {}: {cause}", path.display()), hint)
    }
}

impl Serialize for Error {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct WithSuggestions<'a> {
            #[serde(flatten)]
            diagnostic: &'a Diagnostic,
            suggestions: &'a [Suggestion],
        }
        WithSuggestions { diagnostic: &self.0, suggestions: &self.0.suggestions }
            .serialize(serializer)
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(Box::new(diagnostic))
    }
}

impl Diagnostic {
    pub(crate) fn new(
        severity: Severity,
        code: Code,
        message: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Self {
        let remedy = remedy.into();
        Self {
            code,
            severity,
            line: None,
            column: None,
            message: message.into(),
            hint: remedy.with_flags(),
            field: None,
            file: None,
            excerpt: None,
            remedy,
            message_with_controls: None,
            suggestions: Vec::new(),
        }
    }

    pub(crate) fn warning(
        code: Code,
        message: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Self {
        Self::new(Severity::Warning, code, message, remedy)
    }

    pub(crate) fn note(code: Code, message: impl Into<String>, remedy: impl Into<Remedy>) -> Self {
        Self::new(Severity::Note, code, message, remedy)
    }

    pub(crate) fn in_file(mut self, file: impl fmt::Display) -> Self {
        self.file.get_or_insert_with(|| file.to_string());
        self
    }

    /// The problem with each control named as a front end names it.
    pub(crate) fn worded(&self, word: impl Fn(&Change) -> String) -> Self {
        let mut worded = self.clone();
        worded.hint = self.remedy.worded(&word);
        if let Some(message) = &self.message_with_controls {
            worded.message = message.worded(&word);
        }
        worded
    }

    /// The line, unless the message already starts with its place, as those about tables do.
    pub(crate) fn unsaid_line(&self) -> Option<usize> {
        self.line.filter(|line| {
            !self
                .message
                .split(':')
                .next()
                .is_some_and(|place| place.ends_with(&format!(" {line}")))
        })
    }

    /// Points at `part` of line `number`, or at the whole line when `part` is not in it.
    pub(crate) fn at(mut self, number: usize, line: &str, part: &str) -> Self {
        const CONTEXT: usize = 120;
        let found = offset_in(line, part).or_else(|| line.find(part));
        let (start, end) = found.map_or((0, line.len()), |start| (start, start + part.len()));
        let end = end.min(line.floor_char_boundary(start + CONTEXT));
        let from = line.floor_char_boundary(start.saturating_sub(CONTEXT));
        let to = line.ceil_char_boundary(end + CONTEXT);
        self.line = Some(number);
        self.column = Some(line[..start].chars().count() + 1);
        self.excerpt =
            Some(Excerpt { text: line[from..to].to_owned(), marked: start - from..end - from });
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.unsaid_line() {
            write!(f, "line {line}: ")?;
        }
        write!(f, "{}. {}", self.message, self.hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_counts_characters_and_trims_a_long_line() {
        let line = format!("é · {}x{}", "é".repeat(500), "é".repeat(500));
        let placed = Diagnostic::note(Code::Io, "m", "h").at(3, &line, "x");
        let excerpt = placed.excerpt.unwrap();
        assert_eq!((placed.line, placed.column), (Some(3), Some(505)));
        assert_eq!(&excerpt.text[excerpt.marked], "x");
        assert!(excerpt.text.len() < 300);
    }
}
