//! Scoring a ledger.

use std::collections::BTreeMap;

use super::{ScoreOptions, ScoreReport, report};
use crate::{
    Code, Error, Result,
    diagnostic::quoted,
    ledger::{Ledger, Quarter, Question, Status, record::Record},
    operations::{Context, context::left_out},
    scoring::{Selection, Track},
};

pub fn score_ledger(context: &Context, options: ScoreOptions) -> Result<ScoreReport> {
    Ok(ScoreReport { source: context.file_name(), ..score(&*context.read()?, &options)? })
}

pub fn score(ledger: &Ledger, options: &ScoreOptions) -> Result<ScoreReport> {
    let (selection, zone) =
        (options.selection.unwrap_or(Selection::Final), &ledger.rules().timezone);
    let record = Record::of(ledger.questions(), selection, zone);
    let groups = options.group_by.as_deref().map(|by| groups(ledger, by, selection)).transpose()?;
    let mut report = ScoreReport::of(&record.yes_no, groups.as_deref(), selection, options)?;
    report.rank(ledger.rules().score);
    (report.choice, report.number) =
        (report::choice_scores(&record.choice), report::number_scores(&record.number));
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
    report.skip("that could not be read", ledger.unread_lines() as u64);
    report.warnings.extend(left_out(ledger));
    Ok(report)
}

fn groups(ledger: &Ledger, by: &str, selection: Selection) -> Result<Vec<Track>> {
    let zone = &ledger.rules().timezone;
    let names: &dyn Fn(&Question) -> Vec<String> = match by.to_lowercase().as_str() {
        "tag" | "tags" => &|question| question.tags.iter().map(|tag| tag.to_lowercase()).collect(),
        "quarter" => &|question| {
            question.falls_on(zone).map(|day| Quarter::of(day).to_string()).into_iter().collect()
        },
        _ => {
            let error = Error::new(
                Code::BadValue,
                format!("a ledger cannot be grouped by {}", quoted(by)),
                "Use tag or quarter.",
            );
            return Err(error.in_field("group_by"));
        }
    };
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
        Track::joined(name, Record::of(questions, selection, zone).yes_no)
    };
    Ok(members.into_iter().map(group).filter(|group| !group.observations.is_empty()).collect())
}
