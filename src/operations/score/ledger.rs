//! The questions of a ledger, laid out as those of a table are.

use std::collections::{BTreeMap, BTreeSet};

use jiff::tz::TimeZone;

use crate::{
    Code, Error, Result,
    ledger::{Doubt, Forecast, KindName, Ledger, Quarter, Question, Status, record},
    operations::{InField, left_out, warnings::scored_with_doubts},
    scoring::{ForecastKind, Record, Selection},
    tables::{Needs, Sheet},
    text::quoted,
};

/// What a ledger's questions can be grouped or clustered by.
#[derive(Clone, Copy)]
enum Grouping {
    Tag,
    Quarter,
}

/// The sheet of some of a ledger's questions.
pub fn sheet(ledger: &Ledger, questions: &[&Question], needs: Needs<'_>) -> Result<Sheet> {
    let zone = &ledger.rules().timezone;
    let mut sheet = Sheet {
        record: Record::from_questions(questions.iter().copied(), needs.selection, zone),
        questions: questions.iter().map(|question| question.id.clone()).collect(),
        timings: Some(record::timings(questions.iter().copied(), zone)),
        base_rates: Some(questions.iter().map(|question| question.base_rate).collect()),
        warnings: left_out(ledger)
            .into_iter()
            .chain(scored_with_doubts(questions.iter().copied(), zone))
            .collect(),
        ..Sheet::default()
    };
    if let Some(by) = needs.group_by {
        let by = Grouping::named(by).in_field("group_by")?;
        sheet.groups = Some(groups(questions, by, needs.selection, zone));
    }
    if let Some(by) = needs.cluster {
        let (names, clusters) = clusters(questions, Grouping::named(by).in_field("cluster")?, zone);
        sheet.record.cluster_by(&clusters);
        for (_, group) in sheet.groups.iter_mut().flatten() {
            group.cluster_by(&clusters);
        }
        sheet.clusters = Some(names);
    }
    Ok(sheet)
}

/// How many forecasts on these questions were left out for each reason.
pub fn unscored(
    questions: &[&Question],
    selection: Selection,
    zone: &TimeZone,
) -> [(&'static str, usize); 8] {
    let [mut open, mut void, mut unanswered, mut late, mut withdrawn] = [0; 5];
    let mut imported_late = 0;
    let mut doubted = 0;
    let mut retracted_late = 0;
    for question in questions {
        let forecasts = question.forecasts().count();
        if question.outcome.is_some() {
            let in_time = question.forecasts().filter(|line| question.is_timely(line.time)).count();
            late += forecasts - in_time;
            imported_late += in_time - question.timely().count();
            doubted += question.doubted().count();
            let is_late =
                |line: &&Forecast| question.doubts(line, zone).contains(&Doubt::RetractedLate);
            retracted_late += question.retracted().filter(is_late).count();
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
        ("imported after the outcome", imported_late),
        ("with a doubt", doubted),
        ("retracted late", retracted_late),
        ("withdrawn", withdrawn),
    ]
}

/// A forecast that is scored in spite of a doubt.
pub struct Doubtful {
    pub who: String,
    pub kind: ForecastKind,
    pub doubts: Vec<Doubt>,
}

pub fn doubtful(questions: &[&Question], selection: Selection, zone: &TimeZone) -> Vec<Doubtful> {
    let mut all = Vec::new();
    for question in questions {
        let kind = match question.kind.name() {
            KindName::YesNo => ForecastKind::YesNo,
            KindName::Choice => ForecastKind::Choice,
            KindName::Number => ForecastKind::Number,
            KindName::Date => ForecastKind::Date,
        };
        for (line, doubts) in record::doubtful(question, selection, zone) {
            all.push(Doubtful { who: line.who.to_string(), kind, doubts });
        }
    }
    all
}

/// The names of the clusters, and the cluster of each question: its first group, or one of its own.
fn clusters(questions: &[&Question], by: Grouping, zone: &TimeZone) -> (Vec<String>, Vec<u32>) {
    let mut numbers = BTreeMap::new();
    let mut names = Vec::new();
    let mut clusters = Vec::new();
    for question in questions {
        let group = by.groups_of(question, zone).into_iter().next();
        let is_own = group.is_none();
        let name = group.unwrap_or_else(|| question.id.clone());
        let number = *numbers.entry((is_own, name.clone())).or_insert(names.len());
        if number == names.len() {
            names.push(name);
        }
        clusters.push(number as u32);
    }
    (names, clusters)
}

fn groups(
    questions: &[&Question],
    by: Grouping,
    selection: Selection,
    zone: &TimeZone,
) -> Vec<(String, Record)> {
    let mut members = BTreeMap::<_, Vec<u32>>::new();
    for (number, question) in (0..).zip(questions) {
        let mut names: BTreeSet<_> = by.groups_of(question, zone).into_iter().collect();
        if names.is_empty() {
            names.insert("(none)".to_owned());
        }
        for name in names {
            members.entry(name).or_default().push(number);
        }
    }
    let mut groups = Vec::new();
    for (name, numbers) in members {
        let own = numbers.iter().map(|&number| questions[number as usize]);
        let mut record = Record::from_questions(own, selection, zone);
        record.renumber(&numbers);
        groups.push((name, record));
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
            Self::Quarter => {
                Vec::from_iter(question.falls_on(zone).map(|day| Quarter::of(day).to_string()))
            }
        }
    }
}
