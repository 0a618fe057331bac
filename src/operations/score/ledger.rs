//! Scoring a ledger.

use std::collections::BTreeMap;

use super::{ScoreOptions, ScoreReport, report::KindScores};
use crate::{
    Code, Error, Result,
    ledger::{Ledger, Quarter, Question, Status, record::Record},
    operations::context::{left_out, scored_late},
    scoring::{ChoiceScores, NumberScores, Selection, Track},
    text::quoted,
};

pub fn score(ledger: &Ledger, options: &ScoreOptions) -> Result<ScoreReport> {
    let (selection, zone) =
        (options.selection.unwrap_or(Selection::Final), &ledger.rules().timezone);
    let mut record = Record::from_questions(ledger.questions(), selection, zone);
    if let Some(by) = &options.cluster {
        let (names, mut numbers) = (grouping(ledger, by, "cluster")?, BTreeMap::new());
        let mut number = |question| {
            let next = numbers.len() as u32;
            *numbers.entry(names(question).into_iter().next().ok_or(&question.id)).or_insert(next)
        };
        let clusters: Vec<_> = ledger.questions().iter().map(&mut number).collect();
        let rows = record.yes_no.iter_mut().flat_map(|track| &mut track.observations);
        rows.for_each(|row| *row = row.in_cluster(clusters[row.question as usize]));
    }
    let groups = options.group_by.as_deref().map(|by| groups(ledger, by, selection)).transpose()?;
    let mut report = ScoreReport::of(&record.yes_no, groups.as_deref(), selection, options)?;
    report.rank(ledger.rules().score);
    report.choice = KindScores::from_rows(&record.choice, ChoiceScores::from_rows);
    report.number = KindScores::from_rows(&record.number, NumberScores::from_rows);
    let lines = |count: &dyn Fn(&Question) -> usize| {
        ledger.questions().iter().map(count).sum::<usize>() as u64
    };
    let unscored = |status| {
        lines(&|q| {
            if q.status == status && q.outcome.is_none() { q.forecasts().count() } else { 0 }
        })
    };
    report.skip("on open questions", unscored(Status::Open));
    report.skip("on void questions", unscored(Status::Void));
    report.skip("on resolved questions with no outcome", unscored(Status::Resolved));
    report.skip(
        "later than the answer",
        lines(&|q| q.outcome.map_or(0, |_| q.forecasts().count() - q.timely().count())),
    );
    if selection == Selection::Final {
        report.skip("withdrawn", lines(&|q| q.outcome.map_or(0, |_| q.withdrawn_finals())));
    }
    report.skip("that could not be read", ledger.unread_lines() as u64);
    report.warnings.extend(left_out(ledger).into_iter().chain(scored_late(ledger)));
    Ok(report)
}

/// What gives the names of a question's groups.
fn grouping(ledger: &Ledger, by: &str, field: &str) -> Result<impl Fn(&Question) -> Vec<String>> {
    let (by, zone) = (by.to_lowercase(), &ledger.rules().timezone);
    if !["tag", "tags", "quarter"].contains(&by.as_str()) {
        let error = Error::new(
            Code::BadValue,
            format!("a ledger cannot be grouped by {}", quoted(&by)),
            "Use tag or quarter.",
        );
        return Err(error.in_field(field));
    }
    Ok(move |question: &Question| match by.as_str() {
        "quarter" => {
            question.falls_on(zone).map(|day| Quarter::of(day).to_string()).into_iter().collect()
        }
        _ => question.tags.iter().map(|tag| tag.to_lowercase()).collect(),
    })
}

fn groups(ledger: &Ledger, by: &str, selection: Selection) -> Result<Vec<Track>> {
    let (names, zone) = (grouping(ledger, by, "group_by")?, &ledger.rules().timezone);
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for question in ledger.questions() {
        let names: std::collections::BTreeSet<_> = names(question).into_iter().collect();
        let none = names.is_empty().then(|| "(none)".to_owned());
        names
            .into_iter()
            .chain(none)
            .for_each(|name| members.entry(name).or_default().push(question));
    }
    let group = |(name, questions): (String, Vec<&Question>)| {
        Track::joined(name, Record::from_questions(questions, selection, zone).yes_no)
    };
    Ok(members.into_iter().map(group).filter(|group| !group.observations.is_empty()).collect())
}
