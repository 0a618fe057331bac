//! Results to standard output, and everything else to standard error.

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use annotate_snippets::Renderer;
use anstream::AutoStream;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use crate::{
    Code, Diagnostic, Error, Result,
    reports::Report,
    text::printable,
    view::{
        Document, markdown,
        terminal::{self, Terminal},
    },
};

type Stdout = io::BufWriter<io::StdoutLock<'static>>;

/// The form in which results are printed.
#[derive(Clone, Copy, PartialEq)]
pub enum Output {
    Text,
    Markdown,
    Json,
}

impl Output {
    pub fn show(self, report: &impl Report) -> Result<ExitCode> {
        if self == Self::Json {
            print_json(report)?;
        } else {
            self.show_document(&report.document())?;
        }
        for warning in report.warnings() {
            warn(warning);
        }
        Ok(ExitCode::SUCCESS)
    }

    pub fn show_document(self, document: &Document) -> Result<ExitCode> {
        if self == Self::Markdown {
            return print_text(&markdown::document(document));
        }
        let mut terminal = terminal();
        terminal.document(document);
        self.show_styled(terminal.text())
    }

    /// Shows a report whose exit status says whether it `passed`.
    pub fn show_result(self, report: &impl Report, passed: bool) -> Result<ExitCode> {
        self.show(report)?;
        Ok(if passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }

    /// Beside JSON or Markdown it goes to standard error, which keeps standard output for those.
    pub fn show_styled(self, text: &str) -> Result<ExitCode> {
        if self != Self::Text {
            let _ = anstream::stderr().write_all(text.as_bytes());
            return Ok(ExitCode::SUCCESS);
        }
        let colour = AutoStream::choice(&io::stdout());
        print(|out| AutoStream::new(out as &mut dyn Write, colour).write_all(text.as_bytes()))
    }

    pub fn fail(self, error: &Error) -> ExitCode {
        if self == Self::Json {
            let _ = print_json(&serde_json::json!({ "error": error }));
        }
        warn(error.diagnostic());
        let suggestions = &error.diagnostic().suggestions;
        if !suggestions.is_empty() {
            say("Add the flags that say what the file means:");
        }
        for suggestion in suggestions {
            say(&format!("  {}", suggestion.typed()));
            say(&format!("      {}.", suggestion.meaning));
        }
        let is_usage = matches!(error.code(), Code::Usage | Code::MissingArgument);
        ExitCode::from(if is_usage { 2 } else { 1 })
    }
}

/// An empty page as wide as the terminal. A pipe has no width.
pub fn terminal() -> Terminal {
    Terminal::new(io::stdout().is_terminal().then(|| textwrap::termwidth().clamp(40, 110)))
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(write: impl FnOnce(&mut Stdout) -> io::Result<()>) -> Result<ExitCode> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write", "standard output".as_ref(), &cause))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

pub fn print_text(text: &str) -> Result<ExitCode> {
    print(|out| out.write_all(text.as_bytes()))
}

pub fn print_json(value: &impl Serialize) -> Result<ExitCode> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

/// One line to standard error.
pub fn say(line: &str) {
    let _ = writeln!(io::stderr(), "{}", printable(line));
}

pub fn warn(diagnostic: &Diagnostic) {
    let _ = writeln!(anstream::stderr(), "{}", terminal::problem(diagnostic, &Renderer::styled()));
}

/// A bar on standard error, if that is a terminal. It is cleared when it is dropped.
pub struct Progress(ProgressBar);

pub fn progress_bar(doing: &str) -> Progress {
    let style = ProgressStyle::with_template(&format!("{doing} {{wide_bar}} {{percent}}%"));
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar());
    Progress(ProgressBar::new(1000).with_style(style).with_finish(ProgressFinish::AndClear))
}

impl Progress {
    /// `done` is from 0 to 1.
    pub fn show(&self, done: f64) {
        self.0.set_position((done * 1000.0) as u64);
    }
}
