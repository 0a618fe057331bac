//! Results to standard output, and everything else to standard error.

use std::{
    fs::File,
    io::{self, IsTerminal, Read, Write},
    path::Path,
    process::ExitCode,
};

use annotate_snippets::Renderer;
use anstream::AutoStream;
use serde::Serialize;

use crate::{
    Code, Diagnostic, Error, Result,
    reports::Report,
    text::printable,
    view::{
        Document, html, markdown,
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

pub fn save_html(path: &Path, report: &impl Report) -> Result<()> {
    save(path, &html::file(&report.document(), report.warnings()))
}

/// Writes a chart or report. A slip of the hand must not cost someone their data, so only a file of
/// the same sort is replaced.
pub fn save(path: &Path, markup: &str) -> Result<()> {
    if holds_something_else(path) {
        let message = format!("{} exists, and is not a chart or report", path.display());
        return Err(Error::new(
            Code::BadValue,
            message,
            "Give another name, ending in .html or .svg.",
        ));
    }
    write(path, markup)
}

pub fn write(path: &Path, text: &str) -> Result<()> {
    std::fs::write(path, text).map_err(|cause| Error::io("write", path, &cause))?;
    say(&format!("Wrote {}", path.display()));
    Ok(())
}

fn holds_something_else(path: &Path) -> bool {
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(old) = File::open(path)
    {
        let _ = old.take(64).read_to_end(&mut start);
    }
    start.trim_ascii_start().first().is_some_and(|&first| first != b'<')
}
