//! Replacements of byte ranges, gathered and then made together.

use std::ops::Range;

use crate::{
    Code, Error, Result,
    diagnostic::{Control, Remedy},
    ledger::read::Reading,
    text::offset_in,
};

pub struct Splices<'r, 'a> {
    pub reading: &'r Reading<'a>,
    pub changes: Vec<(Range<usize>, String)>,
    /// Sections for the end of the file, with `\n` for line ends.
    appended: String,
}

impl<'r, 'a> Splices<'r, 'a> {
    pub fn new(reading: &'r Reading<'a>) -> Self {
        Self { reading, changes: Vec::new(), appended: String::new() }
    }

    /// Takes whole lines out, with the line end before them where there is one. So a line that is
    /// added after the last of them still finds its place.
    pub fn remove_lines(&mut self, lines: Range<usize>) {
        let span = match lines.start.checked_sub(1) {
            Some(before) => self.line_end(before)..self.line_end(lines.end - 1),
            None => self.line_start(0)..self.line_start(lines.end),
        };
        self.changes.push((span, String::new()));
    }

    pub fn insert(&mut self, after_line: Option<usize>, lines: Vec<String>) {
        let Some(line) = after_line else {
            return self.append(&(lines.join("\n").trim_start().to_owned() + "\n"));
        };
        let end = self.line_end(line);
        let line_break = self.line_break_at(end);
        self.changes.push((end..end, lines.iter().flat_map(|line| [line_break, line]).collect()));
    }

    pub fn append(&mut self, section: &str) {
        self.appended.extend([if self.appended.is_empty() { "" } else { "\n" }, section]);
    }

    pub fn replace(&mut self, part: &str, text: String) -> Result<()> {
        self.changes.push((self.span(part)?, text));
        Ok(())
    }

    pub fn span(&self, part: &str) -> Result<Range<usize>> {
        let start = offset_in(self.reading.source, part)
            .ok_or_else(|| needs_tidy("this layout has no place for that change"))?;
        Ok(start..start + part.len())
    }

    pub fn line_start(&self, line: usize) -> usize {
        let span = self.reading.lines.get(line).and_then(|line| self.span(line.text).ok());
        span.map_or(self.reading.source.len(), |span| span.start)
    }

    pub fn line_end(&self, line: usize) -> usize {
        self.span(self.reading.lines[line].text).map_or(self.reading.source.len(), |span| span.end)
    }

    /// The line end that stands at `at`, or else the file's last.
    fn line_break_at(&self, at: usize) -> &'static str {
        let (before, after) = self.reading.source.split_at(at);
        let last = &before[..before.rfind(['\r', '\n']).map_or(0, |last| last + 1)];
        let mut breaks = ["\r\n", "\n", "\r"].into_iter();
        breaks
            .clone()
            .find(|mark| after.starts_with(mark))
            .or_else(|| breaks.find(|mark| last.ends_with(mark)))
            .unwrap_or("\n")
    }

    pub fn finish(mut self) -> Result<String> {
        let source = self.reading.source;
        self.changes.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = String::with_capacity(source.len() + self.appended.len() + 1024);
        let mut copied = 0;
        for (span, replacement) in &self.changes {
            let kept = source
                .get(copied..span.start)
                .ok_or_else(|| needs_tidy("two changes fall on the same text"))?;
            text.extend([kept, replacement]);
            copied = span.end;
        }
        text.push_str(&source[copied..]);
        if !self.appended.is_empty() {
            let line_break = self.line_break_at(source.len());
            while !is_blank(&text) && !text.ends_with(&line_break.repeat(2)) {
                text.push_str(line_break);
            }
            text.push_str(&self.appended.replace('\n', line_break));
        }
        Ok(text)
    }
}

pub fn is_blank(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim().is_empty()
}

pub fn needs_tidy(problem: impl Into<String>) -> Error {
    let write = Control::Write.after("calibrant tidy");
    let hint = Remedy::from("Run `calibrant tidy` to see the file in the standard form.")
        .with_aside(&format!("Then run `{write}`."));
    Error::new(Code::NeedsTidy, problem, hint)
}
