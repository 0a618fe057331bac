//! The report that `score` gives, whatever the forecasts came from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{ScoreOptions, Scores, cautions};
use crate::{
    Diagnostic, Result,
    ledger::Ranking,
    scoring::{ChoiceScores, Measures, NumberScores, Reliability, Selection, Track},
    tables::ColumnsUsed,
};

const MOST_PANELS: usize = 9;

#[derive(Debug, Serialize, JsonSchema)]
pub struct ScoreReport {
    /// What was scored.
    pub source: String,
    /// The columns that were read, when it is a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<ColumnsUsed>,
    /// Which of each forecaster's forecasts were scored.
    #[serde(rename = "use")]
    pub selection: Selection,
    pub ranked_by: Ranking,
    /// All the yes/no forecasts together.
    pub overall: Scores,
    /// Best first.
    pub forecasters: Vec<Named<Scores>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Named<Scores>>>,
    /// How many rows were left out.
    pub skipped: u64,
    pub skipped_reasons: Vec<Skipped>,
    /// The chart of all the yes/no forecasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reliability: Option<Reliability>,
    /// The chart of each forecaster, if there are only a few and they were asked for.
    #[serde(skip)]
    pub panels: BTreeMap<String, Reliability>,
    /// The choice questions, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<KindScores<ChoiceScores>>,
    /// The number questions, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<KindScores<NumberScores>>,
    /// What to bear in mind when reading the figures.
    pub cautions: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Named<T> {
    pub name: String,
    #[serde(flatten)]
    pub scores: T,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Skipped {
    pub reason: String,
    pub count: u64,
}

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct KindScores<T> {
    pub overall: T,
    pub forecasters: Vec<Named<T>>,
}

impl ScoreReport {
    /// Scores `tracks`, one for each forecaster. A lone track without a name is not ranked.
    pub(super) fn from_tracks(
        tracks: &[Track],
        groups: Option<&[Track]>,
        selection: Selection,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let scorer = options.scorer()?;
        let has_several = tracks.len() > 1;
        let ((overall, reliability), each) = rayon::join(
            || scorer.score_together(tracks),
            || has_several.then(|| scorer.score_each(tracks)),
        );
        let each = each.unwrap_or_else(|| vec![overall.clone(); tracks.len()]);

        let mut report = Self::new(Scores::new(overall.clone(), options), selection);
        if options.panels && reliability.is_some() && has_several && tracks.len() <= MOST_PANELS {
            for track in tracks {
                report.panels.insert(track.name.clone(), scorer.reliability(&track.observations));
            }
        }
        if options.only.is_none() {
            report.cautions = cautions::about_scores(&overall, &each);
            report.reliability = reliability;
        }
        let names =
            |tracks: &[Track]| tracks.iter().map(|track| track.name.clone()).collect::<Vec<_>>();
        report.forecasters = named_scores(names(tracks).into_iter().zip(each), options);
        if let Some(groups) = groups {
            let measures = scorer.score_each(groups);
            report.groups = Some(named_scores(names(groups).into_iter().zip(measures), options));
        }
        Ok(report)
    }

    pub(super) fn new(overall: Scores, selection: Selection) -> Self {
        Self {
            source: String::new(),
            columns: None,
            panels: BTreeMap::new(),
            selection,
            ranked_by: Ranking::Brier,
            overall,
            forecasters: Vec::new(),
            groups: None,
            skipped: 0,
            skipped_reasons: Vec::new(),
            reliability: None,
            choice: None,
            number: None,
            cautions: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Whether any forecast of any kind was scored.
    pub fn has_scores(&self) -> bool {
        self.overall.n() > 0 || self.choice.is_some() || self.number.is_some()
    }

    /// Puts the forecasters in order, best first.
    pub(super) fn rank(&mut self, by: Ranking) {
        let loss = |scores: &Scores| {
            let loss = match by {
                Ranking::Brier => scores.brier().or(scores.log()),
                Ranking::Log => scores.log(),
            };
            loss.unwrap_or(f64::INFINITY)
        };
        self.forecasters.sort_by(|a, b| {
            loss(&a.scores).total_cmp(&loss(&b.scores)).then_with(|| a.name.cmp(&b.name))
        });
        self.ranked_by = by;
        let names = self.forecasters.iter().map(|entry| entry.name.as_str());
        self.cautions.extend(cautions::about_spellings(names));
    }

    pub(super) fn skip(&mut self, reason: &str, count: u64) {
        if count > 0 {
            self.skipped += count;
            self.skipped_reasons.push(Skipped { reason: reason.to_owned(), count });
        }
    }
}

impl<T> KindScores<T> {
    /// Returns `None` if no forecaster has a row.
    pub(super) fn from_rows<R: Copy>(
        rows: &BTreeMap<String, Vec<R>>,
        score: fn(&[R]) -> T,
    ) -> Option<Self> {
        if rows.is_empty() {
            return None;
        }
        let mut everyone = Vec::new();
        let mut forecasters = Vec::new();
        for (name, own) in rows {
            everyone.extend_from_slice(own);
            forecasters.push(Named { name: name.clone(), scores: score(own) });
        }
        Some(Self { overall: score(&everyone), forecasters })
    }
}

/// Leaves out a track that has no name, which is the whole of a table with no forecasters.
pub(super) fn named_scores(
    measures: impl IntoIterator<Item = (String, Measures)>,
    options: &ScoreOptions,
) -> Vec<Named<Scores>> {
    let mut named = Vec::new();
    for (name, measures) in measures {
        if !name.is_empty() {
            named.push(Named { name, scores: Scores::new(measures, options) });
        }
    }
    named
}
