//! Moving a ledger of any layout to the standard form, with all its prose.
//!
//! [`sort`] decides where each line of prose goes, and [`layout`] writes the new text around it.

mod layout;
mod sort;

use super::{FIRST_FORMAT, Ledger, Rules, edit::says_the_same, read::Reading};
use crate::{Code, Error, Result};

/// Returns the same ledger in the form that Calibrant writes.
///
/// # Errors
///
/// Refuses while the ledger has errors, as the lines that it cannot read could not be placed. Also
/// refuses if the new text would not read back as the same questions and rules.
pub fn tidy(source: &str) -> Result<String> {
    let reading = Reading::parse(source);
    let old = &reading.ledger;
    old.refuse_any(&[Code::NewerFormat, Code::UnclosedBlock])?;
    if let Some(error) = old.errors().next() {
        return Err(error.clone().into());
    }

    let mut text = layout::write(&reading, &sort::sort_prose(&reading));
    if reading.lines.first().is_some_and(|line| source.contains(&format!("{}\r\n", line.text))) {
        text = text.replace('\n', "\r\n");
    }
    if source.starts_with('\u{feff}') {
        text.insert(0, '\u{feff}');
    }

    if let Some(subject) = first_difference(old, &Ledger::parse(&text)) {
        let message = format!("tidying would change what {subject} says, so nothing was done");
        let hint = "Give it a heading and a list of fields by hand, then tidy again.";
        return Err(Error::new(Code::NeedsTidy, message, hint));
    }
    Ok(text)
}

/// Names the question that differs, or the whole ledger. Returns `None` if they say the same.
fn first_difference<'a>(old: &'a Ledger, new: &Ledger) -> Option<&'a str> {
    for (old, new) in old.questions.iter().zip(&new.questions) {
        if !says_the_same(old, new) {
            return Some(&old.id);
        }
    }
    let is_same = old.questions.len() == new.questions.len()
        && new.rules
            == Rules { format: old.rules.format.or(Some(FIRST_FORMAT)), ..old.rules.clone() }
        && new.errors().next().is_none();
    if is_same { None } else { Some("the ledger") }
}
