//! Forecasters side by side: comparing two, and pooling many.

use std::cmp::Ordering;

use serde::Serialize;

use super::{
    Source,
    reading::{self, Listing, score, score_range},
    source::{OpenLedger, Opened},
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{
        Ledger, Question, Rules,
        record::{self, Record},
    },
    operations::context::{forecaster_named, left_out},
    probability::Interval,
    scoring::{
        Comparison, SHORT_RECORD, Selection, Timing, Track,
        backtest::{Panel, SMALLEST_PANEL, TrackRecord, Trial},
    },
    tables::{Needs, Sheet},
    text::{counted, grouped},
};

#[derive(Debug, Serialize)]
pub struct Compared {
    pub a: String,
    pub b: String,
    #[serde(rename = "use")]
    pub selection: Selection,
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The one who is better by more than luck, if either is.
    pub better: Option<String>,
    pub verdict: String,
    /// What was read, and what was left out.
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Backtest {
    /// How many questions had three or more forecasters.
    pub questions: usize,
    /// The Brier score of the average member.
    pub average_member: Option<f64>,
    pub methods: Vec<Method>,
    pub verdict: String,
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Method {
    pub method: &'static str,
    pub brier: Option<f64>,
    pub brier_interval: Option<Interval>,
    pub against_member: Difference,
    pub against_log_odds: Difference,
}

/// A method's Brier score minus another's, with its 95% t interval.
#[derive(Debug, Serialize)]
pub struct Difference {
    pub difference: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

/// Forecasts that can be matched by question.
struct Matched {
    tracks: Vec<Track>,
    selection: Selection,
    timings: Option<Vec<Timing>>,
    rules: Rules,
    provenance: Vec<String>,
    warnings: Vec<Diagnostic>,
}

pub fn compare(
    source: &Source,
    a: &str,
    b: &str,
    selection: Option<Selection>,
) -> Result<Compared> {
    let Matched { tracks, selection, provenance, warnings, .. } =
        Matched::of(source, selection, false)?;
    let names: Vec<_> = tracks.iter().map(|track| track.name.as_str()).collect();
    let (a, b) = (forecaster_named(a, &names)?, forecaster_named(b, &names)?);
    let pair: Vec<_> =
        [a, b].iter().filter_map(|name| tracks.iter().find(|track| track.name == *name)).collect();
    let comparison = Comparison::of_tracks(pair[0], pair[1]);
    if a == b || comparison.n == 0 {
        let message = if a == b {
            format!("both names mean {a}")
        } else {
            format!("{a} and {b} have no resolved question in common")
        };
        return Err(Error::new(
            Code::NoForecast,
            message,
            "Compare two forecasters who answered the same questions.",
        ));
    }
    let better = match comparison.winner() {
        Ordering::Less => Some(a),
        Ordering::Greater => Some(b),
        Ordering::Equal => None,
    };
    let verdict = match (better, comparison.difference.unwrap_or_default()) {
        (Some(better), _) => format!("{better} is better, by more than luck."),
        (None, 0.0) => "They scored the same.".to_owned(),
        (None, difference) => format!(
            "{} scored better, but that could be luck.",
            if difference < 0.0 { a } else { b }
        ),
    };
    let verdict = with_length(verdict, comparison.n);
    Ok(Compared {
        a: a.to_owned(),
        b: b.to_owned(),
        selection,
        comparison,
        better: better.map(String::from),
        verdict,
        provenance,
        warnings,
    })
}

pub fn backtest(source: &Source) -> Result<Backtest> {
    let Matched { tracks, timings, rules, provenance, warnings, .. } =
        Matched::of(source, Some(Selection::Final), true)?;
    let trials = Panel::of(&tracks).backtest(timings.as_deref(), |method| rules.pool_by(method));
    let (questions, average_member) =
        (trials[0].against_member.n, trials[0].against_member.brier_b);
    if questions == 0 {
        let message = format!("no resolved question has {SMALLEST_PANEL} or more forecasters");
        return Err(Error::new(
            Code::NoForecast,
            message,
            "There is nothing to pool until one does.",
        ));
    }
    let name = |trial: &Trial| trial.method.map_or("weighted", |method| method.as_str());
    let winners: Vec<_> = trials
        .iter()
        .filter(|trial| trial.against_log_odds.winner() == Ordering::Less)
        .map(name)
        .collect();
    let verdict = match winners.is_empty() {
        true => "No method beat log-odds by more than luck.".to_owned(),
        false => format!(
            "Better than log-odds by more than luck: {}. With five tries, one may do that by chance.",
            winners.join(", ")
        ),
    };
    let difference =
        |c: &Comparison| Difference { difference: c.difference, low: c.low, high: c.high };
    let method = |trial: &Trial| Method {
        method: name(trial),
        brier: trial.against_member.brier_a,
        brier_interval: trial.interval,
        against_member: difference(&trial.against_member),
        against_log_odds: difference(&trial.against_log_odds),
    };
    Ok(Backtest {
        questions,
        average_member,
        methods: trials.iter().map(method).collect(),
        verdict: with_length(verdict, questions),
        provenance,
        warnings,
    })
}

/// Each forecaster's record on the questions that were settled before `question` was.
pub fn track_records(
    ledger: &Ledger,
    question: &Question,
) -> foldhash::HashMap<String, TrackRecord> {
    let (questions, zone) = (ledger.questions(), &ledger.rules().timezone);
    let (tracks, timings) = (
        Record::from_questions(questions, Selection::Final, zone).yes_no,
        record::timings(questions, zone),
    );
    let cutoff = question
        .outcome
        .map(|_| record::timings(std::slice::from_ref(question), zone)[0].last_forecast);
    let records = Panel::of(&tracks).records(|other| {
        questions[other].id != question.id && (cutoff.is_none() || timings[other].settled <= cutoff)
    });
    tracks.into_iter().map(|track| track.name).zip(records).collect()
}

impl Compared {
    pub fn listing(&self) -> Listing {
        let Comparison { n, brier_a, brier_b, difference, low, high, .. } = self.comparison;
        let rows = vec![
            vec![self.a.clone(), score(brier_a), String::new()],
            vec![self.b.clone(), score(brier_b), String::new()],
            vec!["difference".to_owned(), score(difference), range(low, high)],
        ];
        let title = format!(
            "{} and {} on the {} that both answered",
            self.a,
            self.b,
            counted(n, "question")
        );
        Listing {
            title,
            header: vec!["forecaster", ">Brier", "95% interval"],
            rows,
            note: Some("A lower Brier score is better.".to_owned()),
        }
    }
}

impl Backtest {
    pub fn listing(&self) -> Listing {
        let row = |Method {
                       method,
                       brier,
                       brier_interval,
                       against_member,
                       against_log_odds: against,
                   }: &Method| {
            let versus = if *method == "log-odds" {
                Default::default()
            } else {
                [score(against.difference), range(against.low, against.high)]
            };
            [
                method.to_string(),
                score(*brier),
                score_range(*brier_interval),
                score(against_member.difference),
            ]
            .into_iter()
            .chain(versus)
            .collect()
        };
        Listing {
            title: format!(
                "Pooling on {} with {SMALLEST_PANEL} or more forecasters",
                counted(self.questions, "question")
            ),
            header: vec![
                "method",
                ">Brier",
                "95% interval",
                ">vs member",
                ">vs log-odds",
                "95% interval",
            ],
            rows: self.methods.iter().map(row).collect(),
            note: Some(format!(
                "The average member scored {}. Lower is better, so a negative difference is a gain.",
                score(self.average_member)
            )),
        }
    }
}

impl Matched {
    fn of(source: &Source, selection: Option<Selection>, shares_outcomes: bool) -> Result<Self> {
        Ok(match source.open()? {
            Opened::Ledger(OpenLedger { name, ledger, warnings, .. }) => {
                let (selection, rules) =
                    (selection.unwrap_or(Selection::Final), ledger.rules().clone());
                Self {
                    tracks: Record::from_questions(ledger.questions(), selection, &rules.timezone)
                        .yes_no,
                    timings: Some(record::timings(ledger.questions(), &rules.timezone)),
                    provenance: vec![format!("From {name}, using {selection} forecasts.")],
                    warnings: left_out(&ledger).into_iter().chain(warnings).collect(),
                    selection,
                    rules,
                }
            }
            Opened::Tables(files, reading) => {
                let selection = selection.unwrap_or(Selection::All);
                let needs = Needs {
                    selection,
                    group_by: None,
                    cluster: None,
                    pairs: true,
                    shares_outcomes,
                };
                let sheet = Sheet::tracks(files, reading, needs)?;
                let skipped = sheet
                    .skips
                    .reasons()
                    .into_iter()
                    .filter(|&(_, count)| count > 0)
                    .map(|(reason, count)| format!("Left out: {} {reason}.", grouped(count)));
                let read = [
                    format!("From {}, using {selection} forecasts.", sheet.name),
                    format!("Columns: {}.", sheet.columns),
                ];
                let provenance = read.into_iter().chain(skipped).collect();
                Self {
                    tracks: sheet.forecasters,
                    selection,
                    timings: sheet.timings,
                    rules: Rules::default(),
                    provenance,
                    warnings: sheet.warnings,
                }
            }
        })
    }
}

fn range(low: Option<f64>, high: Option<f64>) -> String {
    score_range(low.zip(high).and_then(|(low, high)| Interval::checked(low, high)))
}

fn with_length(verdict: String, questions: usize) -> String {
    if (questions as u64) < SHORT_RECORD {
        format!("{verdict} {}", reading::too_short(questions as u64))
    } else {
        verdict
    }
}
