//! Scoring and ranking choices, ranges and quantiles.

use rayon::prelude::*;
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    forecasts::Forecasts,
    standings::{Contest, Named, Standings},
};
use crate::scoring::{
    ByForecaster, ChoiceRow, ChoiceScorer, ChoiceScores, ForecastKind, NumberScores,
    QuantileScores, Record, Scorer, Yardstick, adjust_top_labels,
};

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct KindScores<T> {
    pub overall: T,
    /// In order of name.
    pub forecasters: Vec<Named<T>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Named<T>>>,
    #[serde(skip)]
    pub standings: Standings,
}

/// The rows of some forecasters, each after their name.
type Entrants<'a, Row> = [(&'a str, &'a [Row])];

/// A forecaster or a group: its name, and its rows.
type Member<'a, Row> = (&'a str, Vec<(&'a str, &'a [Row])>);

/// What differs from one kind to another.
struct Method<'a, Row, T> {
    kind: ForecastKind,
    rows_in: fn(&Record) -> &ByForecaster<Row>,
    /// It is also told how many such scorings stand side by side.
    score: &'a (dyn Fn(&Entrants<'_, Row>, usize) -> T + Sync),
    loss: fn(&T, Yardstick) -> Option<f64>,
}

pub fn choices(
    forecasts: &Forecasts,
    scorer: Scorer,
    is_ordered: bool,
) -> Option<KindScores<ChoiceScores>> {
    let questions = &forecasts.sheet.questions;
    let is_weighted = forecasts.is_weighted;
    let score = |entrants: &Entrants<'_, ChoiceRow>, sharers: usize| {
        ChoiceScorer { scorer: scorer.shared_among(sharers), questions, is_ordered, is_weighted }
            .score(entrants)
    };
    let method = Method {
        kind: ForecastKind::Choice,
        rows_in: |record| &record.choice,
        score: &score,
        loss: |scores, _| scores.brier,
    };
    let mut scores = method.apply(forecasts)?;
    for family in scores.groups.iter_mut().chain([&mut scores.forecasters]) {
        if family.len() > 1 {
            adjust_top_labels(family.iter_mut().map(|own| &mut own.scores));
        }
    }
    Some(scores)
}

pub fn ranges(forecasts: &Forecasts) -> Option<KindScores<NumberScores>> {
    let method = Method {
        kind: ForecastKind::Number,
        rows_in: |record| &record.number,
        score: &|entrants, _| NumberScores::from_rows(&all_rows(entrants)),
        loss: NumberScores::loss,
    };
    method.apply(forecasts)
}

pub fn dates(forecasts: &Forecasts) -> Option<KindScores<NumberScores>> {
    let method = Method {
        kind: ForecastKind::Date,
        rows_in: |record| &record.date,
        score: &|entrants, _| NumberScores::from_rows(&all_rows(entrants)),
        loss: NumberScores::loss,
    };
    method.apply(forecasts)
}

pub fn quantiles(forecasts: &Forecasts) -> Option<KindScores<QuantileScores>> {
    let method = Method {
        kind: ForecastKind::Quantile,
        rows_in: |record| &record.quantile,
        score: &|entrants, _| QuantileScores::from_rows(&all_rows(entrants)),
        loss: |scores, _| scores.wis,
    };
    method.apply(forecasts)
}

fn all_rows<'a, Row>(entrants: &Entrants<'a, Row>) -> Vec<&'a Row> {
    entrants.iter().flat_map(|(_, rows)| *rows).collect()
}

impl<Row: Sync, T: Clone + Send> Method<'_, Row, T> {
    /// Returns `None` if there is no forecast of this kind.
    fn apply(&self, forecasts: &Forecasts) -> Option<KindScores<T>> {
        let record = &forecasts.sheet.record;
        let everyone = self.entrants(record);
        if everyone.is_empty() {
            return None;
        }
        let overall = (self.score)(&everyone, 1);
        let mut forecasters = match everyone[..] {
            [("", _)] => Vec::new(),
            [(name, _)] => vec![Named::new(name.to_owned(), overall.clone())],
            _ => self.side_by_side(everyone.iter().map(|&own| (own.0, vec![own])).collect()),
        };
        let groups = forecasts.sheet.groups.as_ref().map(|groups| {
            self.side_by_side(
                groups.iter().map(|(name, own)| (name.as_str(), self.entrants(own))).collect(),
            )
        });

        let by = record.usual_yardstick(self.kind);
        let contest = Contest { by, outcomes: forecasts.outcomes(), wants_intervals: false };
        let answers = |place: usize| record.answers(self.kind, everyone[place].0, by);
        let standings =
            Standings::new(&mut forecasters, contest, |own| (self.loss)(own, by), answers);
        Some(KindScores { overall, forecasters, groups, standings })
    }

    fn entrants<'r>(&self, record: &'r Record) -> Vec<(&'r str, &'r [Row])> {
        (self.rows_in)(record).iter().map(|(name, rows)| (name.as_str(), rows.as_slice())).collect()
    }

    fn side_by_side(&self, mut members: Vec<Member<'_, Row>>) -> Vec<Named<T>> {
        members.retain(|(_, entrants)| !entrants.is_empty());
        let count = members.len();
        let score = self.score;
        members
            .par_iter()
            .map(|(name, entrants)| Named::new((*name).to_owned(), score(entrants, count)))
            .collect()
    }
}
