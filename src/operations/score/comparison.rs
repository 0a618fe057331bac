//! Two forecasters on the questions that both answered.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    cautions::{self, with_length},
    forecasts::{Forecasts, NAMELESS, Wanted},
    source::Source,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    keyword::keywords,
    ledger::names::forecaster_named,
    operations::{InField, Period},
    scoring::{
        Comparison, ForecastKind, Observation, Record, Selection, Yardstick,
        pairing::{Outcomes, Pair, pair_up},
    },
    tables::Needs,
};

pub const POOLED: &str = "pooled";
pub const BASE_RATE: &str = "base-rate";

keywords! {
    /// A score to compare by.
    pub enum Measure as "a measure to compare by" {
        Brier = "brier",
        Log = "log",
    }
}

#[derive(clap::Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CompareRequest {
    /// One forecaster, or pooled, or base-rate
    pub a: String,
    /// The other
    pub b: String,
    /// Which forecasts, as for `score`
    #[arg(long = "use", value_name = "WHICH")]
    #[serde(rename = "use")]
    pub selection: Option<Selection>,
    /// The score to compare by: brier (default) or log
    #[arg(long)]
    pub measure: Option<Measure>,
    /// Treat questions with one value of this column as sharing their luck; for a ledger, tag or quarter
    #[arg(long, value_name = "COLUMN")]
    pub cluster: Option<String>,
    /// The kind of forecast: yes-no, choice, number, date or quantile (default: the first that both made)
    #[arg(long)]
    pub kind: Option<ForecastKind>,
    #[command(flatten)]
    #[serde(flatten)]
    pub period: Period,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Compared {
    pub a: String,
    pub b: String,
    #[serde(rename = "use")]
    pub selection: Selection,
    pub kind: ForecastKind,
    /// The score that `difference`, `difference_interval` and `evidence` are about.
    pub measure: Yardstick,
    /// The first one's mean of that score.
    pub score_a: Option<f64>,
    pub score_b: Option<f64>,
    #[serde(flatten)]
    pub comparison: Comparison,
    /// The one who is better by more than luck, if either is.
    pub better: Option<String>,
    pub verdict: String,
    /// What to bear in mind when reading the verdict.
    pub cautions: Vec<String>,
    /// What was read, and what was left out.
    pub provenance: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

/// One of the two who are compared.
struct Side<'a> {
    name: String,
    /// Everyone's forecasts.
    everyone: &'a Record,
    /// The forecasts of the pool or the base rates.
    stand_in: Option<Record>,
    /// What a stand-in is made of.
    note: Option<String>,
}

struct Sides<'a> {
    a: Side<'a>,
    b: Side<'a>,
    outcomes: Outcomes,
}

pub fn compare(source: &Source, request: &CompareRequest) -> Result<Compared> {
    let base_rates = [&request.a, &request.b].iter().any(|name| means(name, BASE_RATE));
    let cluster = request.cluster.as_deref();
    let needs = Needs { cluster, pairs: true, base_rates, row_numbers: base_rates, ..Needs::PLAIN };
    let wanted = Wanted { selection: request.selection, period: &request.period, needs };
    let mut forecasts = Forecasts::read(source.open()?, source.clock(), &wanted)?;
    forecasts.sheet.record.name_the_nameless(NAMELESS);
    let sides = Sides {
        a: Side::named(&request.a, &forecasts).in_field("a")?,
        b: Side::named(&request.b, &forecasts).in_field("b")?,
        outcomes: forecasts.outcomes(),
    };
    let kind = sides.shared_kind(request.kind)?;
    let measure = sides.yardstick(kind, request.measure)?;

    let mut comparison = Comparison::from_pairs(&sides.pairs(kind, measure));
    if comparison.n == 0 {
        let hint = "Their ranges are in mixed units, and so are compared by their logarithms.";
        return Err(Error::new(
            Code::NoForecast,
            "no shared question has only numbers above 0",
            hint,
        ));
    }
    let score_a = comparison.brier_a.take();
    let score_b = comparison.brier_b.take();
    if matches!(kind, ForecastKind::YesNo | ForecastKind::Choice) {
        // These four keys are about the Brier score, whatever the measure.
        let brier = Comparison::from_pairs(&sides.pairs(kind, Yardstick::Brier));
        let Comparison { brier_a, brier_b, low, high, .. } = brier;
        comparison = Comparison { brier_a, brier_b, low, high, ..comparison };
    }
    if forecasts.is_weighted {
        comparison.evidence = None;
    }

    let Sides { a, b, .. } = sides;
    let better = match comparison.winner() {
        Ordering::Less => Some(a.name.clone()),
        Ordering::Greater => Some(b.name.clone()),
        Ordering::Equal => None,
    };
    let mut provenance = forecasts.provenance();
    provenance.extend(a.note.into_iter().chain(b.note));
    Ok(Compared {
        verdict: with_length(verdict(&a.name, &b.name, &comparison), comparison.n),
        cautions: cautions::about_comparison(&forecasts, [&a.name, &b.name], measure),
        a: a.name,
        b: b.name,
        selection: forecasts.selection,
        kind,
        measure,
        score_a,
        score_b,
        comparison,
        better,
        provenance,
        warnings: forecasts.sheet.warnings.clone(),
    })
}

fn verdict(a: &str, b: &str, comparison: &Comparison) -> String {
    let difference = comparison.difference.unwrap_or_default();
    let ahead = if difference < 0.0 { a } else { b };
    if difference == 0.0 {
        "They scored the same on these questions.".to_owned()
    } else if comparison.difference_interval.is_none() {
        format!(
            "{ahead} has the lower score, but their levels differ. That alone changes a score, so there is no verdict."
        )
    } else if comparison.winner() == Ordering::Equal {
        format!("{ahead} scored better on these questions, but that could be luck.")
    } else if comparison.is_lasting() {
        format!(
            "{ahead} is better on these questions, by more than luck, and this holds however often you have looked."
        )
    } else {
        format!("{ahead} is better on these questions, by more than luck.")
    }
}

fn means(typed: &str, stand_in: &str) -> bool {
    typed.trim().replace(['_', ' '], "-").eq_ignore_ascii_case(stand_in)
}

impl<'a> Side<'a> {
    /// Someone who has the name of a stand-in comes before it.
    fn named(typed: &str, forecasts: &'a Forecasts) -> Result<Self> {
        let everyone = &forecasts.sheet.record;
        let unknown = match forecaster_named(typed, &forecasts.names()) {
            Ok(name) => {
                return Ok(Self { name: name.to_owned(), everyone, stand_in: None, note: None });
            }
            Err(unknown) => unknown,
        };
        let (name, (stand_in, note)) = if means(typed, POOLED) {
            (POOLED, pooled(forecasts)?)
        } else if means(typed, BASE_RATE) {
            (BASE_RATE, base_rates(forecasts)?)
        } else {
            return Err(unknown);
        };
        Ok(Self { name: name.to_owned(), everyone, stand_in: Some(stand_in), note: Some(note) })
    }

    fn record(&self) -> &Record {
        self.stand_in.as_ref().unwrap_or(self.everyone)
    }
}

fn pooled(forecasts: &Forecasts) -> Result<(Record, String)> {
    if forecasts.selection == Selection::TimeWeighted {
        let remedy = Remedy::new("Use {}.", [Control::Use.set("final")]);
        return Err(Error::new(
            Code::BadValue,
            "forecasts that are weighted by time have no pool",
            remedy,
        ));
    }
    check_one_outcome(forecasts)?;
    let note = format!(
        "The pool is of everyone on each question, the other side included: {} for chances, and the median for numbers.",
        forecasts.rules.combine
    );
    Ok((forecasts.sheet.record.pooled(POOLED, forecasts.rules.pool()), note))
}

fn base_rates(forecasts: &Forecasts) -> Result<(Record, String)> {
    check_one_outcome(forecasts)?;
    let record = &forecasts.sheet.record;
    if let Some(rates) = &forecasts.sheet.base_rates {
        let note = "Only yes/no questions that have a base rate are compared.".to_owned();
        return Ok((record.at_rates(BASE_RATE, |question| *rates.get(question)?), note));
    }
    let rate = record.overall_rate();
    let note = format!(
        "There is no column of base rates, so the share that happened, {}, stands for them. No one could have known it beforehand.",
        rate.brief()
    );
    Ok((record.at_rates(BASE_RATE, |_| Some(rate)), note))
}

fn check_one_outcome(forecasts: &Forecasts) -> Result<()> {
    if forecasts.sheet.has_outcome_per_row && forecasts.sheet.record.has_split_outcomes() {
        let message =
            "each forecaster is right or wrong by itself, so a question has no one outcome";
        return Err(Error::new(
            Code::TwoOutcomes,
            message,
            "Compare two of the forecasters instead.",
        ));
    }
    Ok(())
}

impl Sides<'_> {
    fn pairs(&self, kind: ForecastKind, by: Yardstick) -> Vec<Pair> {
        let answers = |side: &Side<'_>| side.record().answers(kind, &side.name, by).collect();
        // A stand-in meets the same outcome as whoever it is set against.
        let has_stand_in = self.a.stand_in.is_some() || self.b.stand_in.is_some();
        let outcomes = if has_stand_in { Outcomes::Shared } else { self.outcomes };
        pair_up(answers(&self.a), answers(&self.b), outcomes)
    }

    /// The kind that was asked for, or else the first in which they share a question.
    fn shared_kind(&self, asked_for: Option<ForecastKind>) -> Result<ForecastKind> {
        let hint = "Compare two forecasters who answered the same questions.";
        if self.a.name == self.b.name {
            return Err(Error::new(
                Code::NoForecast,
                format!("both names mean {}", self.a.name),
                hint,
            ));
        }
        for &kind in ForecastKind::ALL {
            let questions = |side: &Side<'_>| -> foldhash::HashSet<u32> {
                let answers = side.record().answers(kind, &side.name, Yardstick::Brier);
                answers.map(|answer| answer.footing.question).collect()
            };
            let is_wanted = asked_for.is_none_or(|wanted| wanted == kind);
            if is_wanted
                && questions(&self.a)
                    .intersection(&questions(&self.b))
                    .any(|&own| own != Observation::ALONE)
            {
                return Ok(kind);
            }
        }
        let kind = asked_for.map(|kind| format!(" {kind}")).unwrap_or_default();
        let message = format!(
            "{} and {} have no resolved{kind} question in common",
            self.a.name, self.b.name
        );
        Err(Error::new(Code::NoForecast, message, hint))
    }

    fn yardstick(&self, kind: ForecastKind, measure: Option<Measure>) -> Result<Yardstick> {
        match (kind, measure) {
            (_, None) => Ok(self.a.everyone.usual_yardstick(kind)),
            (ForecastKind::YesNo | ForecastKind::Choice, Some(Measure::Brier)) => {
                Ok(Yardstick::Brier)
            }
            (ForecastKind::YesNo | ForecastKind::Choice, Some(Measure::Log)) => {
                let is_finite = |pair: &Pair| pair.least.is_finite() && pair.greatest.is_finite();
                let is_bounded = self.pairs(kind, Yardstick::Log).iter().all(is_finite);
                Ok(if is_bounded { Yardstick::Log } else { Yardstick::ClippedLog })
            }
            (ForecastKind::Number | ForecastKind::Date, Some(Measure::Log)) => {
                Ok(Yardstick::LogIntervalScore)
            }
            (ForecastKind::Number | ForecastKind::Date | ForecastKind::Quantile, Some(measure)) => {
                let remedy = Remedy::new("Leave out {}.", [Change::Use(Control::Measure)]);
                let message = format!("{kind} forecasts have no {measure} score");
                Err(Error::new(Code::BadValue, message, remedy).in_field("measure"))
            }
        }
    }
}
