//! Changing, adding and removing a question's fields, each in the style of those around it.

use std::ops::Range;

use super::splices::{Splices, needs_tidy};
use crate::{
    Result,
    ledger::{
        Question,
        markup::MARKS,
        read::{
            field_line::Key,
            fields::Naming,
            outline::{Field, Node, Shape, Style},
            yaml,
        },
        write::{self, Writer},
    },
    text::{offset_in, quoted, strip_prefix_ignoring_case},
};

impl<'a> Splices<'_, 'a> {
    pub fn change_fields(
        &mut self,
        index: usize,
        old: &Writer<'_>,
        new: &Writer<'_>,
    ) -> Result<()> {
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
        // The old outcome may stand in the status too, as in `resolved (yes)`.
        let is_corrected = old.value(Key::Outcome) != new.value(Key::Outcome);
        for key in Key::SINGLE {
            let from = old.value(key);
            let to = new.value(key);
            let unchanged = from == to
                && !(key == Key::Id && retitled && id_is_loose)
                && !(key == Key::Status && is_corrected);
            match (node.field(key), to) {
                _ if unchanged => {}
                (Some(field), Some(to)) => self.set_keeping_remark(field, from.as_deref(), &to)?,
                (Some(field), None) => self.remove(field)?,
                (None, Some(to)) => self.add(node, key, &to, new.question)?,
                (None, None) => {}
            }
        }
        let written =
            node.fields.iter().filter(|field| field.key == Key::Note && !field.text.is_empty());
        for (field, (from, to)) in written.zip(old.question.notes.iter().zip(&new.question.notes)) {
            if from != to {
                self.set(field, to)?;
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
        self.remove_lines(field.line..field.last_line + 1);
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
}

fn styled(value: &str, style: Style) -> String {
    match style {
        Style::Yaml => yaml::quoted(value),
        Style::Cell => write::field_text(value).replace('|', "\\|"),
        Style::Line | Style::Wrapped | Style::Inline => write::field_text(value),
    }
}
