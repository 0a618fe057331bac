//! Results to standard output, and everything else to standard error.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use serde::Serialize;

use super::page::Page;
use crate::{Code, Diagnostic, Error, Result, Severity, operations::views::Saved, text::printable};

/// A response that the terminal can show.
pub trait Report: Serialize {
    fn render(&self, page: &mut Page);

    fn warnings(&self) -> &[Diagnostic] {
        &[]
    }
}

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn show(self, report: &impl Report) -> Result<ExitCode> {
        if self.json {
            print_json(report)?;
        } else {
            let mut page = Page::new();
            report.render(&mut page);
            self.show_page(&page)?;
        }
        report.warnings().iter().for_each(warn);
        Ok(ExitCode::SUCCESS)
    }

    /// With `--json` it goes to standard error, which keeps standard output for the one object.
    pub fn show_page(self, page: &Page) -> Result<ExitCode> {
        if self.json {
            let _ = anstream::stderr().write_all(page.text().as_bytes());
            return Ok(ExitCode::SUCCESS);
        }
        print(|out| {
            anstream::AutoStream::new(
                out as &mut dyn Write,
                anstream::AutoStream::choice(&io::stdout()),
            )
            .write_all(page.text().as_bytes())
        })
    }

    pub fn fail(self, error: &Error) -> ExitCode {
        if self.json {
            let _ = print_json(&serde_json::json!({ "error": error }));
        }
        warn(error.diagnostic());
        let suggestions = &error.diagnostic().suggestions;
        if !suggestions.is_empty() {
            let _ = writeln!(io::stderr(), "Add the flags that say what the file means:");
        }
        for suggestion in suggestions {
            let flags = printable(&suggestion.typed()).into_owned();
            let _ = writeln!(io::stderr(), "  {flags}\n      {}.", printable(&suggestion.meaning));
        }
        ExitCode::from(if matches!(error.code(), Code::Usage | Code::MissingArgument) {
            2
        } else {
            1
        })
    }
}

/// Writes to standard output. A reader that has gone away is no error.
pub fn print(
    write: impl FnOnce(&mut io::BufWriter<io::StdoutLock<'static>>) -> io::Result<()>,
) -> Result<ExitCode> {
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::io("write", "standard output".as_ref(), &cause))
        }
        _ => Ok(ExitCode::SUCCESS),
    }
}

/// Writes a chart or report, if a path was given for it. A slip of the hand must not cost someone
/// their data, so only a file of the same sort is replaced.
pub fn save(
    path: Option<&std::path::Path>,
    contents: impl FnOnce() -> Result<String>,
) -> Result<()> {
    let Some(path) = path else { return Ok(()) };
    let mut start = Vec::new();
    if path.is_file()
        && let Ok(old) = std::fs::File::open(path)
    {
        let _ = io::Read::read_to_end(&mut io::Read::take(old, 64), &mut start);
    }
    if start.trim_ascii_start().first().is_some_and(|&first| first != b'<') {
        let message = format!("{} exists, and is not a chart or report", path.display());
        return Err(Error::new(
            Code::BadValue,
            message,
            "Give another name, ending in .html or .svg.",
        ));
    }
    std::fs::write(path, contents()?).map_err(|cause| Error::io("write", path, &cause))?;
    let _ = writeln!(io::stderr(), "Wrote {}", path.display());
    Ok(())
}

pub fn warn(diagnostic: &Diagnostic) {
    let _ = writeln!(anstream::stderr(), "{}", describe(diagnostic));
}

/// A diagnostic with its excerpt and its remedy.
pub fn describe(diagnostic: &Diagnostic) -> String {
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
    let snippet = diagnostic.excerpt.as_ref().zip(diagnostic.line).map(|(excerpt, line)| {
        Snippet::source(&excerpt.text)
            .line_start(line)
            .path(file)
            .annotation(AnnotationKind::Primary.span(excerpt.marked.clone()))
    });
    let group = Group::with_title(level.primary_title(message).id(diagnostic.code.as_str()))
        .elements(snippet);
    Renderer::styled().render(&[group.element(Level::HELP.message(printable(&diagnostic.hint)))])
}

pub fn print_json(value: &impl Serialize) -> Result<ExitCode> {
    print(|out| {
        serde_json::to_writer_pretty(&mut *out, value)?;
        writeln!(out)
    })
}

impl Report for Saved {
    fn render(&self, page: &mut Page) {
        page.strong(&self.summary);
        self.details.iter().for_each(|detail| page.say(detail));
        page.aside(format!("File: {}", self.file));
    }

    fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
