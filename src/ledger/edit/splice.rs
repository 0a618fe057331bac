//! Turning revised questions into the fewest changed bytes.

use std::ops::Range;

use super::{
    Editor, Revision,
    placement::{ListKind, Placement},
};
use crate::{
    Code, Error, Result,
    diagnostic::Control,
    ledger::{
        Entry, Question,
        markup::{self, MARKS},
        read::{
            Reading,
            field_line::Key,
            fields::Naming,
            outline::{Field, Node, Shape, Style},
            owners::Directory,
            yaml,
        },
        write::{self, Writer},
    },
    text::{offset_in, quoted, strip_prefix_ignoring_case},
};

pub fn apply(editor: &Editor<'_>) -> Result<String> {
    let reading = &editor.reading;
    let old_questions = &reading.ledger.questions;
    let new_directory = changes_names(editor).then(|| Directory::new(editor.questions()));
    let directory = new_directory.as_ref().unwrap_or(&reading.directory);
    let writer = |question| Writer { question, zone: &editor.rules().timezone, directory };
    let placement = Placement::new(reading);

    let mut splices = Splices { reading, changes: Vec::new(), appended: String::new() };
    if let Some((old, new)) = &editor.renamed {
        splices.rename(old, new)?;
    }
    for &place in editor.removed.range(..old_questions.len()) {
        let lines = reading.section(place);
        let span = splices.line_start(lines.start)..splices.line_start(lines.end);
        splices.changes.push((span, String::new()));
    }
    for (&place, revision) in &editor.revisions {
        let new = writer(&revision.question);
        let Some(old) = old_questions.get(place) else {
            if is_blank(reading.source) && splices.appended.is_empty() {
                splices.append(&write::rules_section(new.zone));
            }
            splices.append(&new.section(placement.heading_level()));
            continue;
        };
        splices.change_fields(reading.question_nodes[place], &writer(old), &new)?;

        let id = &revision.question.id;
        let entries = &revision.new_entries;
        if let Some(earliest) = entries.iter().map(Entry::time).min() {
            let spot = placement.spot(place, ListKind::Forecasts, earliest, id);
            let items = entries.iter().map(|entry| new.entry(entry, spot.label.as_deref()));
            splices.insert(spot.after_line, spot.lines(items));
        }
        // A new `Triggers` heading at the same place must come after those forecasts, not over them.
        let triggers = &revision.question.triggers[old.triggers.len()..];
        if let Some(earliest) = triggers.iter().map(|trigger| trigger.time).min() {
            let spot = placement.spot(place, ListKind::Triggers, earliest, id);
            let items = triggers.iter().map(|trigger| new.trigger(trigger, spot.label.as_deref()));
            splices.insert(spot.after_line, spot.lines(items));
        }
    }
    splices.finish()
}

/// Whether any question is new, or has a new id or title.
fn changes_names(editor: &Editor<'_>) -> bool {
    editor.revisions.iter().any(|(&place, Revision { question: new, .. })| {
        let old = editor.ledger().questions.get(place);
        old.is_none_or(|old| old.id != new.id || old.title != new.title)
    })
}

fn is_blank(text: &str) -> bool {
    text.trim_start_matches('\u{feff}').trim().is_empty()
}

struct Splices<'r, 'a> {
    reading: &'r Reading<'a>,
    changes: Vec<(Range<usize>, String)>,
    /// Sections for the end of the file, with `\n` for line ends.
    appended: String,
}

impl<'a> Splices<'_, 'a> {
    fn rename(&mut self, old: &str, new: &str) -> Result<()> {
        for &place in self.reading.counted.iter().flatten() {
            let who = self.reading.item(place).parts.who;
            if markup::unescape(who) == old {
                self.replace(who, new.to_owned())?;
            }
        }
        Ok(())
    }

    fn change_fields(&mut self, index: usize, old: &Writer<'_>, new: &Writer<'_>) -> Result<()> {
        let node = &self.reading.outline.nodes[index];
        let naming = Naming::for_node(&self.reading.outline, index);
        let retitled = old.question.title != new.question.title;
        match node.field(Key::Title) {
            _ if !retitled => {}
            Some(field) if naming.label.is_none() || field.style == Style::Yaml => {
                self.set(field, &new.question.title)?
            }
            _ => self.replace(naming.title, new.title())?,
        }
        // An id that comes from the title must be pinned before the title changes.
        let id_is_loose =
            node.field(Key::Id).is_none() && naming.label.is_none_or(|label| label == naming.title);
        for key in Key::SINGLE {
            let from = old.value(key);
            let to = new.value(key);
            let unchanged = from == to && !(key == Key::Id && retitled && id_is_loose);
            match (node.field(key), to) {
                _ if unchanged => {}
                (Some(field), Some(to)) => self.set_keeping_remark(field, from.as_deref(), &to)?,
                (Some(field), None) => self.remove(field)?,
                (None, Some(to)) => self.add(node, key, &to, new.question)?,
                (None, None) => {}
            }
        }
        for note in &new.question.notes[old.question.notes.len()..] {
            self.add(node, Key::Note, note, new.question)?;
        }
        Ok(())
    }

    fn set_keeping_remark(
        &mut self,
        field: &Field<'a>,
        from: Option<&str>,
        to: &str,
    ) -> Result<()> {
        let takes_remark = matches!(field.key, Key::Id | Key::ResolveBy | Key::Level)
            && field.style != Style::Yaml;
        let value = field.value.trim_start_matches(MARKS);
        if takes_remark
            && let Some(from) = from
            && strip_prefix_ignoring_case(value, from).is_some()
        {
            return self.replace(&value[..from.len()], to.to_owned());
        }
        self.set(field, to)
    }

    fn set(&mut self, field: &Field<'a>, value: &str) -> Result<()> {
        let Range { start, end } = self.span(field.value)?;
        let source = self.reading.source;
        let may_touch_key = field.value.is_empty() || field.last_line > field.line;
        let before = if may_touch_key && !source[..start].ends_with(' ') { " " } else { "" };
        let after = if source[end..].starts_with('|') && field.value.is_empty() { " " } else { "" };
        self.replace(field.value, format!("{before}{}{after}", styled(value, field.style)))
    }

    fn remove(&mut self, field: &Field<'a>) -> Result<()> {
        if matches!(field.style, Style::Cell | Style::Inline) || field.line == 0 {
            return self.replace(field.value, String::new());
        }
        self.changes
            .push((self.line_end(field.line - 1)..self.line_end(field.last_line), String::new()));
        Ok(())
    }

    /// Adds a field after the one that it follows in the standard form, and in the same style.
    fn add(&mut self, node: &Node<'a>, key: Key, value: &str, question: &Question) -> Result<()> {
        let earlier =
            node.fields.iter().filter(|field| field.key <= key).max_by_key(|field| field.line);
        let model = match earlier.or(node.fields.first()) {
            Some(model) if node.shape != Shape::Row => model,
            _ => {
                let id = quoted(&question.id);
                return Err(needs_tidy(format!(
                    "the table that holds {id} has no column for `{}`",
                    key.name()
                )));
            }
        };
        let line = self.reading.lines[model.line].text;
        let name = key.name();
        let value = styled(value, model.style);
        let (prefix, rest) = line.split_at(offset_in(line, model.name).unwrap_or(0));
        let joint = rest[model.name.len()..]
            .split(|c: char| c != ':' && !MARKS.contains(&c))
            .next()
            .unwrap_or(":");
        let new_line = match model.style {
            Style::Line => format!("{prefix}{name}{joint} {value}"),
            Style::Wrapped => format!("{}{name}: {value}", prefix.trim_end_matches(MARKS)),
            Style::Yaml => format!("{}{name}: {value}", prefix.replace('-', " ")),
            Style::Cell => format!("{prefix}{name} | {value} |"),
            Style::Inline => {
                let end = self.span(line.trim_end())?.end;
                self.changes.push((end..end, format!(" · {name}: {value}")));
                return Ok(());
            }
        };
        let goes_first = earlier.is_none()
            && model.line > 0
            && matches!(model.style, Style::Line | Style::Wrapped);
        self.insert(
            Some(if goes_first { model.line - 1 } else { model.last_line }),
            vec![new_line],
        );
        Ok(())
    }

    fn insert(&mut self, after_line: Option<usize>, lines: Vec<String>) {
        let Some(line) = after_line else {
            return self.append(&(lines.join("\n").trim_start().to_owned() + "\n"));
        };
        let end = self.line_end(line);
        let line_break = self.line_break_at(end);
        self.changes.push((end..end, lines.iter().flat_map(|line| [line_break, line]).collect()));
    }

    fn append(&mut self, section: &str) {
        self.appended.extend([if self.appended.is_empty() { "" } else { "\n" }, section]);
    }

    fn replace(&mut self, part: &str, text: String) -> Result<()> {
        self.changes.push((self.span(part)?, text));
        Ok(())
    }

    fn span(&self, part: &str) -> Result<Range<usize>> {
        let start = offset_in(self.reading.source, part)
            .ok_or_else(|| needs_tidy("this layout has no place for that change"))?;
        Ok(start..start + part.len())
    }

    fn line_start(&self, line: usize) -> usize {
        let span = self.reading.lines.get(line).and_then(|line| self.span(line.text).ok());
        span.map_or(self.reading.source.len(), |span| span.start)
    }

    fn line_end(&self, line: usize) -> usize {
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

    fn finish(mut self) -> Result<String> {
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

fn styled(value: &str, style: Style) -> String {
    match style {
        Style::Yaml => yaml::quoted(value),
        Style::Cell => write::field_text(value).replace('|', "\\|"),
        Style::Line | Style::Wrapped | Style::Inline => write::field_text(value),
    }
}

pub fn needs_tidy(problem: impl Into<String>) -> Error {
    let hint = format!(
        "Run `calibrant tidy` to see the file in the standard form, then `{}`.",
        Control::Write.after("calibrant tidy")
    );
    Error::new(Code::NeedsTidy, problem, hint)
}
