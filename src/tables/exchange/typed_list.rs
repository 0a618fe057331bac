//! A list of claims as people type one: `1. The kitchen is finished: 80%`.

use super::{Batch, Defaults, question, tags};
use crate::{
    Result,
    ledger::{
        Question,
        text::{self, MARKS},
    },
    tables::bad_table,
};

/// Whether most lines with a percentage are claims, which a table's rows are not.
pub fn is_list(text: &str) -> bool {
    let with_percent = || lines(text).take(500).filter(|line| line.contains('%'));
    with_percent().filter(|line| claim(line).is_some() && !line.contains('\t')).count() * 2
        > with_percent().count()
}

pub fn read(text: &str, defaults: &Defaults<'_>) -> Result<Batch> {
    let (mut batch, mut topic, mut stem) =
        (Batch { format: "a typed list", ..Batch::default() }, Vec::new(), String::new());
    for (number, line) in (1..).zip(lines(text)) {
        let Some((title, percent)) = claim(line) else {
            let heading = line
                .trim()
                .strip_prefix("## ")
                .or(Some(line.trim()).filter(|line| text::unwrapped(line).len() < line.len()));
            match heading {
                _ if item(line).len() < line.trim().len() || line.contains('%') => {
                    batch.skip("lines that do not end in one probability")
                }
                Some(heading) => {
                    topic = tags([text::unwrapped(heading)
                        .trim_end_matches(':')
                        .to_lowercase()
                        .as_str()])
                }
                None => {}
            }
            continue;
        };
        let probability = percent
            .parse()
            .map_err(|error: crate::Error| error.into_diagnostic().at(number, line, percent))?;
        // A claim such as "...and costs less" says nothing without the one before it.
        let title = match title
            .strip_prefix("...")
            .or(title.strip_prefix('…'))
            .filter(|_| !stem.is_empty())
        {
            Some(rest) => format!("{stem} {rest}"),
            None => {
                title.clone_into(&mut stem);
                title.to_owned()
            }
        };
        let mut question = Question {
            resolve_by: defaults.resolve_by,
            tags: topic.clone(),
            ..question(&text::unescape(&title))
        };
        question.entries.push(defaults.undated(&question, defaults.owner(), probability, ""));
        batch.questions.push(question);
    }
    if batch.questions.is_empty() {
        return Err(bad_table(
            "there is no table, ledger or list of forecasts in this file",
            "Write each claim on a line, as in `1. It rains: 70%`.",
        ));
    }
    Ok(batch)
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// The line without its bullet or number.
fn item(line: &str) -> &str {
    let line = line.trim();
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers: &[&str] = if unnumbered.len() < line.len() {
        &["\\. ", ". ", ") "]
    } else {
        &["- ", "* ", "+ ", "• "]
    };
    markers.iter().find_map(|marker| unnumbered.strip_prefix(marker)).unwrap_or(line).trim()
}

/// The claim and its percentage. Emphasis is dropped, as it means different things to different people.
fn claim(line: &str) -> Option<(&str, &str)> {
    let is_decoration = |c: char| MARKS.contains(&c) || c == '~' || c.is_whitespace();
    let body = item(line).trim_end_matches(|c| is_decoration(c) || ").]".contains(c));
    let before = body
        .strip_suffix('%')?
        .trim_end()
        .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let percent = Some(&body[before.len()..])
        .filter(|percent| percent.starts_with(|c: char| c.is_ascii_digit()))?;
    let title =
        before.trim_end_matches(is_decoration).strip_suffix([':', '-', '–', '—', '(', '[', '='])?;
    let is_range =
        title.ends_with(|c: char| c.is_ascii_digit() || c == '%') && before.ends_with(['-', '–']);
    Some((title.trim_matches(is_decoration), percent))
        .filter(|(title, _)| !title.is_empty() && !is_range)
}
