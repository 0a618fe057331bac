//! A list of claims as people type one: `1. The kitchen is finished: 80%`.

use std::{path::Path, sync::Arc};

use super::{
    batch::{Batch, Defaults},
    parts::{person, question, settle, tags},
};
use crate::{
    Code, Diagnostic, Error, Result,
    probability::Probability,
    tables::{List, ListedClaim, Verdict, bad_table},
    text::counted,
};

const HOW_TO_GRADE: &str = "Mark each claim that happened with ✓, and each that did not with ✗.";

/// Unless the list `is_alone`, one that is only scored is named after its file.
pub fn read(list: List, defaults: &Defaults<'_>, is_alone: bool) -> Result<Batch> {
    if list.claims.is_empty() {
        let message = "there is no table, ledger or list of forecasts in this file";
        return Err(bad_table(message, "Write each claim on a line, as in `1. It rains: 70%`.")
            .in_file(&list.name));
    }
    if !defaults.columns.skip_invalid {
        check_both_sides(&list)?;
    }
    let who: Arc<str> = match Path::new(&list.name).file_stem() {
        Some(stem) if !is_alone && defaults.owner.is_none() => person("", &stem.to_string_lossy()),
        _ => defaults.owner(),
    };
    let mut batch = Batch { warnings: list.warnings.clone(), ..Batch::new("a typed list") };
    let mut skipped = list.skipped.clone();
    let mut marked_low = Vec::new();
    for ListedClaim { line, claim, topic, reason, .. } in &list.claims {
        let probability: Probability = match claim.percent.parse() {
            Ok(probability) => probability,
            Err(_) if defaults.columns.skip_invalid => {
                skipped.push(*line);
                continue;
            }
            Err(error) => return Err(placed(error, *line).in_file(&list.name)),
        };
        if claim.is_marked_right_or_wrong && probability.get() < 0.5 {
            marked_low.push(*line);
        }
        let mut question = question(&claim.title);
        question.resolve_by = defaults.resolve_by;
        question.tags = tags(topic.as_deref());
        settle(&mut question, claim.grade.unwrap_or(Verdict::Open));
        question.entries.push(defaults.undated(&question, who.clone(), probability, reason));
        batch.questions.push(question);
    }
    skipped.sort_unstable();
    batch.skip_many("lines that do not give one probability", skipped.len() as u64);
    let remarks = remarks(&list, &skipped, &marked_low, defaults.owner.is_none());
    batch.warnings.extend(remarks.into_iter().map(|remark| remark.in_file(&list.name)));
    Ok(batch)
}

/// Refuses a list in which one outcome was understood and the other, it seems, was not.
fn check_both_sides(list: &List) -> Result<()> {
    let outcomes: Vec<_> =
        list.claims.iter().filter_map(|listed| listed.claim.grade?.happened()).collect();
    let is_one_sided = outcomes.len() > 2 && outcomes.iter().all(|&outcome| outcome == outcomes[0]);
    let (Some(&line), true) = (list.unread_grades.first(), is_one_sided) else { return Ok(()) };
    let message =
        "what follows the percentage is not a known grade, and every known one is the same";
    Err(placed(Error::new(Code::BadOutcome, message, HOW_TO_GRADE), line).in_file(&list.name))
}

fn placed(error: Error, line: usize) -> Error {
    let mut diagnostic = error.into_diagnostic();
    diagnostic.message = format!("line {line}: {}", diagnostic.message);
    diagnostic.line = Some(line);
    diagnostic.into()
}

fn remarks(
    list: &List,
    skipped: &[usize],
    marked_low: &[usize],
    is_scored: bool,
) -> Vec<Diagnostic> {
    let mut remarks = Vec::new();
    if !skipped.is_empty() {
        let message = format!(
            "skipped {} with no one probability: {}",
            counted(skipped.len(), "line"),
            numbered(skipped)
        );
        remarks.push(Diagnostic::warning(
            Code::LeftOut,
            message,
            "If one is a claim, write it as `It rains: 70%`.",
        ));
    }
    let bounds: Vec<_> = list
        .claims
        .iter()
        .filter(|listed| listed.claim.is_bound)
        .map(|listed| listed.line)
        .collect();
    if !bounds.is_empty() {
        let message = format!("a bound such as >99% is read as 99%: {}", numbered(&bounds));
        remarks.push(Diagnostic::note(
            Code::DoubtfulReading,
            message,
            "Write the number that you meant, if it is another.",
        ));
    }
    remarks.extend(unread_grades(&list.claims, is_scored));
    if !marked_low.is_empty() {
        let message =
            format!("forecasts under 50% are marked right or wrong: {}", numbered(marked_low));
        let hint = "Right is read as \"it happened\". If it means that the thing did not happen, as expected, \
            the scores are wrong: mark what happened instead.";
        remarks.push(Diagnostic::warning(Code::DoubtfulReading, message, hint));
    }
    remarks
}

/// A warning if the list seems to be graded in a way that was not read, or only on one side.
fn unread_grades(claims: &[ListedClaim], is_scored: bool) -> Option<Diagnostic> {
    let count =
        |test: fn(&ListedClaim) -> bool| claims.iter().filter(|listed| test(listed)).count();
    let yes = count(|listed| listed.claim.grade == Some(Verdict::Happened(true)));
    let no = count(|listed| listed.claim.grade == Some(Verdict::Happened(false)));
    let ungraded = count(|listed| listed.claim.grade.is_none());
    let message = match (yes, no) {
        (0, 0) if count(|listed| listed.is_emphasised) > 1 => {
            "no outcome was read, as bold, italics and striking through mean different things to different people"
        }
        (0, 0) if is_scored => "no claim has a grade that could be read",
        (3.., 0) | (0, 3..) if ungraded > 0 => {
            "every graded claim has the same outcome, and the rest are taken as open"
        }
        _ => return None,
    };
    Some(Diagnostic::warning(Code::DoubtfulReading, message, HOW_TO_GRADE))
}

fn numbered(lines: &[usize]) -> String {
    let numbers: Vec<_> = lines.iter().map(usize::to_string).collect();
    format!("{} {}", if lines.len() == 1 { "line" } else { "lines" }, numbers.join(", "))
}
