//! Turning revised questions into the fewest changed bytes.

mod extent;
mod fields;
mod history;
mod splices;

use self::splices::{Splices, is_blank};
use super::{Editor, placement::Placement, revision::Revision};
use crate::{
    Result,
    ledger::{
        FIRST_FORMAT, FORMAT, Question,
        read::{field_line::Pair, fields::head, lines::Text, outline::Role, owners::Directory},
        write::{self, Writer},
    },
    text::squashed,
};

pub use splices::needs_tidy;

pub fn apply(editor: &Editor<'_>) -> Result<String> {
    let reading = &editor.reading;
    let old_questions = &reading.ledger.questions;
    let zone = &editor.rules().timezone;
    let new_directory = changes_names(editor).then(|| Directory::new(editor.questions()));
    let directory = new_directory.as_ref().unwrap_or(&reading.directory);
    let writer = |question| Writer { question, zone, directory };
    let placement = Placement::new(reading);

    let mut splices = Splices::new(reading);
    let is_new_file = is_blank(reading.source) && !editor.revisions.is_empty();
    if is_new_file {
        let format = if raises_format(editor) { FORMAT } else { FIRST_FORMAT };
        splices.append(&write::rules_section(zone, format));
    }
    if let Some((old, new)) = &editor.renamed {
        splices.rename(old, new)?;
    }
    let removed: Vec<_> = editor.removed.range(..old_questions.len()).copied().collect();
    if !removed.is_empty() {
        for lines in extent::lines_of(reading, &removed) {
            splices.remove_lines(lines);
        }
    }
    for (&place, revision) in &editor.revisions {
        let new = writer(&revision.question);
        let Some(old) = old_questions.get(place).map(writer) else {
            splices.append(&new.section(placement.heading_level()));
            continue;
        };
        splices.change_fields(reading.question_nodes[place], &old, &new)?;
        splices.restate(place, revision, &old, &new)?;
        splices.add_lines(place, revision, &new, &placement);
    }
    if raises_format(editor) && !is_new_file {
        raise_format(&mut splices)?;
    }
    splices.finish()
}

/// Whether the edit writes the first line that a release of format 1 would misread.
pub fn raises_format(editor: &Editor<'_>) -> bool {
    let mut questions = editor.revisions.values().map(|revision| &revision.question);
    editor.rules().format < Some(FORMAT) && questions.any(Question::needs_format_2)
}

fn raise_format(splices: &mut Splices<'_, '_>) -> Result<()> {
    let reading = splices.reading;
    let mut is_stated = false;
    for (line, &(role, _)) in reading.lines.iter().zip(&reading.outline.roles) {
        if role == Role::Rule
            && let Some(pair) = Pair::parse(Text::parse(line.text).body)
            && squashed(pair.name) == "format"
        {
            splices.replace(head(pair.value), FORMAT.to_string())?;
            is_stated = true;
        }
    }
    if !is_stated {
        splices.append(&format!("# Your rules\n\n- format: {FORMAT}\n"));
    }
    Ok(())
}

/// Whether any question is new, or has a new id or title.
fn changes_names(editor: &Editor<'_>) -> bool {
    editor.revisions.iter().any(|(&place, Revision { question: new, .. })| {
        let old = editor.ledger().questions.get(place);
        old.is_none_or(|old| old.id != new.id || old.title != new.title)
    })
}
