//! Scoring a ledger.

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;

use super::{ScoreOptions, ScoreReport, report::KindScores};
use crate::{
    Code, Error, Result,
    ledger::{Ledger, Quarter, Question, Status, record::Record},
    operations::{InField, left_out, warnings::scored_late},
    scoring::{ChoiceScores, NumberScores, Selection, Track},
    text::quoted,
};

/// What a ledger's questions can be grouped or clustered by.
#[derive(Clone, Copy)]
enum Grouping {
    Tag,
    Quarter,
}

pub fn score(ledger: &Ledger, options: &ScoreOptions) -> Result<ScoreReport> {
    let selection = options.selection.unwrap_or(Selection::Final);
    let mut record =
        Record::from_questions(ledger.questions(), selection, &ledger.rules().timezone);
    if let Some(by) = &options.cluster {
        cluster(&mut record.yes_no, ledger, Grouping::named(by).in_field("cluster")?);
    }
    let groups = match &options.group_by {
        Some(by) => Some(groups(ledger, Grouping::named(by).in_field("group_by")?, selection)),
        None => None,
    };

    let mut report =
        ScoreReport::from_tracks(&record.yes_no, groups.as_deref(), selection, options)?;
    report.rank(ledger.rules().score);
    report.choice = KindScores::from_rows(&record.choice, ChoiceScores::from_rows);
    report.number = KindScores::from_rows(&record.number, NumberScores::from_rows);
    for (reason, count) in unscored(ledger, selection) {
        report.skip(reason, count as u64);
    }
    report.warnings.extend(left_out(ledger));
    report.warnings.extend(scored_late(ledger));
    Ok(report)
}

/// How many forecasts were left out for each reason.
fn unscored(ledger: &Ledger, selection: Selection) -> [(&'static str, usize); 6] {
    let [mut open, mut void, mut unanswered, mut late, mut withdrawn] = [0; 5];
    for question in ledger.questions() {
        let forecasts = question.forecasts().count();
        if question.outcome.is_some() {
            late += forecasts - question.timely().count();
            if selection == Selection::Final {
                withdrawn += question.withdrawn_finals();
            }
            continue;
        }
        match question.status {
            Status::Open => open += forecasts,
            Status::Void => void += forecasts,
            Status::Resolved => unanswered += forecasts,
        }
    }
    [
        ("on open questions", open),
        ("on void questions", void),
        ("on resolved questions with no outcome", unanswered),
        ("later than the answer", late),
        ("withdrawn", withdrawn),
        ("that could not be read", ledger.unread_lines()),
    ]
}

/// Puts each question in the cluster of its first group, or else in one of its own.
fn cluster(tracks: &mut [Track], ledger: &Ledger, by: Grouping) {
    let mut numbers = BTreeMap::new();
    let mut clusters = Vec::new();
    for question in ledger.questions() {
        let group = by.groups_of(question, &ledger.rules().timezone).into_iter().next();
        let own_id = group.is_none().then_some(&question.id);
        let next = numbers.len() as u32;
        clusters.push(*numbers.entry((group, own_id)).or_insert(next));
    }
    for row in tracks.iter_mut().flat_map(|track| &mut track.observations) {
        *row = row.in_cluster(clusters[row.question as usize]);
    }
}

fn groups(ledger: &Ledger, by: Grouping, selection: Selection) -> Vec<Track> {
    let zone = &ledger.rules().timezone;
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for question in ledger.questions() {
        let mut names: BTreeSet<_> = by.groups_of(question, zone).into_iter().collect();
        if names.is_empty() {
            names.insert("(none)".to_owned());
        }
        for name in names {
            members.entry(name).or_default().push(question);
        }
    }
    let mut groups = Vec::new();
    for (name, questions) in members {
        let group = Track::joined(name, Record::from_questions(questions, selection, zone).yes_no);
        if !group.observations.is_empty() {
            groups.push(group);
        }
    }
    groups
}

impl Grouping {
    fn named(name: &str) -> Result<Self> {
        match name.to_lowercase().as_str() {
            "tag" | "tags" => Ok(Self::Tag),
            "quarter" => Ok(Self::Quarter),
            other => {
                let message = format!("a ledger cannot be grouped by {}", quoted(other));
                Err(Error::new(Code::BadValue, message, "Use tag or quarter."))
            }
        }
    }

    fn groups_of(self, question: &Question, zone: &TimeZone) -> Vec<String> {
        match self {
            Self::Tag => question.tags.iter().map(|tag| tag.to_lowercase()).collect(),
            Self::Quarter => question
                .falls_on(zone)
                .map(|day| Quarter::of(day).to_string())
                .into_iter()
                .collect(),
        }
    }
}
