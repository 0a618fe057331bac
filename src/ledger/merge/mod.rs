//! Merging two branches of a ledger question by question, since a merge by lines can leave a
//! forecast under the wrong one.
//!
//! The text is merged by [`sections`] and [`lines`], and then held to the branches' [`meaning`].

mod disputed;
mod lines;
mod meaning;
mod sections;

#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

use self::meaning::Branches;
use super::{Editor, read::Reading};
use crate::{Code, Diagnostic, Result};

/// The result of [`merge`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Merged {
    /// The ledger, with git's markers around each conflict.
    pub text: String,
    /// How many conflicts there are.
    pub conflicts: usize,
    /// What the caller should know, such as that the format was raised.
    pub warnings: Vec<Diagnostic>,
}

/// Joins the changes that two branches made to `base`.
///
/// A question is followed through a change of its id, and each retraction goes on cancelling the
/// line that it was meant for. What one branch deleted and the other changed is kept.
///
/// It conflicts where both set one field or rule differently, or corrected one line differently.
/// If the result would say anything else than the branches meant, the whole file is one conflict.
///
/// # Errors
///
/// Refuses a text of a newer format.
pub fn merge(base: &str, ours: &str, theirs: &str) -> Result<Merged> {
    let readings = [base, ours, theirs].map(Reading::parse);
    for reading in &readings {
        reading.ledger.refuse_any(&[Code::NewerFormat])?;
    }
    let [old, own, other] = &readings;
    let merged = if disputed::has_markers(own) || disputed::has_markers(other) {
        None
    } else if disputed::has_markers(old) {
        from_disputed_base(old, own, other)
    } else {
        from_base(old, own, other)
    };
    let mut merged = match merged {
        Some(merged) if ours.contains("\r\n") => {
            Merged { text: merged.text.replace('\n', "\r\n"), ..merged }
        }
        Some(merged) => merged,
        None => {
            let whole =
                [lines::OURS, ours.trim_end(), lines::BETWEEN, theirs.trim_end(), lines::THEIRS];
            Merged { text: whole.join("\n") + "\n", conflicts: 1, warnings: Vec::new() }
        }
    };
    if ours.starts_with('\u{feff}') && !merged.text.contains('\u{feff}') {
        merged.text.insert(0, '\u{feff}');
    }
    Ok(merged)
}

/// Returns `None` if the result would not say what the branches meant.
fn from_base(old: &Reading<'_>, own: &Reading<'_>, other: &Reading<'_>) -> Option<Merged> {
    let branches = Branches::new([&old.ledger, &own.ledger, &other.ledger]);
    if branches.are_unclear() {
        return None;
    }
    let (text, conflicts) = sections::merge([old, own, other], &branches);
    let result = Reading::parse(&text);
    if conflicts == 0 {
        return if branches.are_kept_by(&result.ledger) { aimed(&result, &branches) } else { None };
    }
    // Whoever settles the marked conflicts would not notice a retraction that has gone astray.
    let settled = disputed::readings(&result)?.first;
    let is_sound = aimed(&Reading::parse(&settled), &branches)?.text == settled;
    is_sound.then(|| Merged { text: text.clone(), conflicts, warnings: Vec::new() })
}

/// The result, with each retraction cancelling the line that it did on its own branch.
fn aimed(result: &Reading<'_>, branches: &Branches<'_>) -> Option<Merged> {
    let aims = branches.aims(&result.ledger)?;
    if aims.is_empty() {
        return Some(Merged { text: result.source.to_owned(), conflicts: 0, warnings: Vec::new() });
    }
    // No line is dated by this edit, so its time does not matter.
    let mut editor = Editor::new(result.source, jiff::Timestamp::UNIX_EPOCH).ok()?;
    for (id, aims) in aims {
        editor.aim(id, &aims).ok()?;
    }
    let edited = editor.finish().ok()?;
    Some(Merged { text: edited.text, conflicts: 0, warnings: edited.warnings })
}

/// With several common ancestors, git merges those first, and passes any conflict on in the base.
/// A clean result must then be the same whichever side of that conflict is taken for the base.
fn from_disputed_base(old: &Reading<'_>, own: &Reading<'_>, other: &Reading<'_>) -> Option<Merged> {
    let bases = disputed::readings(old)?;
    let from = |base: &str| from_base(&Reading::parse(base), own, other);
    let first = from(&bases.first)?;
    if first.conflicts == 0 && from(&bases.second).as_ref() == Some(&first) {
        return Some(first);
    }
    from(&bases.neither).filter(|merged| merged.conflicts > 0)
}
