//! The report that `score` gives, whatever the forecasts came from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;

use super::{Quick, ScoreOptions};
use crate::{
    Diagnostic, Result,
    ledger::Ranking,
    scoring::{Bin, ChoiceScores, Measures, NumberScores, Reliability, Selection, Track},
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
    pub forecasters: Vec<Entry>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Entry>>,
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

pub type Entry = Named<Scores>;

#[derive(Debug, Serialize, JsonSchema)]
#[schemars(inline)]
pub struct Named<T> {
    pub name: String,
    #[serde(flatten)]
    pub scores: T,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum Scores {
    Full(Box<Measures>),
    Quick(QuickScores),
}

/// The measures asked for by `only`. One that was asked for but is undefined is null.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct QuickScores {
    pub n: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub brier: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<Option<f64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub certain_misses: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log_clipped: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bins: Option<Vec<Bin>>,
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
    pub(super) fn of(
        tracks: &[Track],
        groups: Option<&[Track]>,
        selection: Selection,
        options: &ScoreOptions,
    ) -> Result<Self> {
        let scorer = options.scorer()?;
        let ((overall, reliability), each) = rayon::join(
            || scorer.score_together(tracks),
            || (tracks.len() > 1).then(|| scorer.score_each(tracks)),
        );
        let each = each.unwrap_or_else(|| tracks.iter().map(|_| overall.clone()).collect());
        let cautions = if options.only.is_none() {
            super::reading::cautions(&overall, &each)
        } else {
            Vec::new()
        };
        let entries = |tracks: &[Track], measures: Vec<Measures>| -> Vec<_> {
            let named = tracks.iter().zip(measures).filter(|(track, _)| !track.name.is_empty());
            named
                .map(|(track, measures)| Named {
                    name: track.name.clone(),
                    scores: Scores::of(measures, options),
                })
                .collect()
        };
        let charted = tracks.iter().filter(|_| {
            options.panels && reliability.is_some() && (2..=MOST_PANELS).contains(&tracks.len())
        });
        Ok(Self {
            panels: charted
                .map(|track| (track.name.clone(), scorer.reliability(&track.observations)))
                .collect(),
            forecasters: entries(tracks, each),
            groups: groups.map(|groups| entries(groups, scorer.score_each(groups))),
            reliability: reliability.filter(|_| options.only.is_none()),
            cautions,
            ..Self::bare(Scores::of(overall, options), selection)
        })
    }

    pub(super) fn bare(overall: Scores, selection: Selection) -> Self {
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

    pub(super) fn rank(&mut self, by: Ranking) {
        let score = |entry: &Entry| match by {
            Ranking::Brier => entry.scores.brier().or(entry.scores.log()),
            Ranking::Log => entry.scores.log(),
        };
        let place = |entry: &Entry| score(entry).unwrap_or(f64::INFINITY);
        self.forecasters
            .sort_by(|a, b| place(a).total_cmp(&place(b)).then_with(|| a.name.cmp(&b.name)));
        self.ranked_by = by;
        let (mut spellings, letters) = (foldhash::HashMap::default(), |name: &str| {
            name.trim_end_matches(['.', ',']).to_lowercase()
        });
        let twice = self.forecasters.iter().find_map(|entry| {
            Some((spellings.insert(letters(&entry.name), &entry.name)?, &entry.name))
        });
        self.cautions.extend(twice.map(|(a, b)| {
            format!(
                "\"{a}\" and \"{b}\" count as two forecasters. If they are one, give them one name."
            )
        }));
    }

    pub(super) fn skip(&mut self, reason: &str, count: u64) {
        self.skipped += count;
        self.skipped_reasons
            .extend((count > 0).then(|| Skipped { reason: reason.to_owned(), count }));
    }
}

impl Scores {
    pub(super) fn of(measures: Measures, options: &ScoreOptions) -> Self {
        let Some(only) = &options.only else { return Self::Full(Box::new(measures)) };
        let (brier, log, bins) =
            (only.contains(&Quick::Brier), only.contains(&Quick::Log), only.contains(&Quick::Bins));
        Self::Quick(QuickScores {
            n: measures.n,
            brier: brier.then_some(measures.brier),
            log: log.then_some(measures.log),
            certain_misses: log.then_some(measures.certain_misses),
            log_clipped: measures.log_clipped.filter(|_| log),
            bins: bins.then_some(measures.bins),
        })
    }

    pub fn full(&self) -> Option<&Measures> {
        if let Self::Full(measures) = self { Some(measures) } else { None }
    }

    pub fn n(&self) -> u64 {
        match self {
            Self::Full(measures) => measures.n,
            Self::Quick(quick) => quick.n,
        }
    }

    pub fn brier(&self) -> Option<f64> {
        match self {
            Self::Full(measures) => measures.brier,
            Self::Quick(quick) => quick.brier.flatten(),
        }
    }

    /// Infinite after a certain miss.
    pub fn log(&self) -> Option<f64> {
        let (log, clipped) = match self {
            Self::Full(measures) => (measures.log, measures.log_clipped),
            Self::Quick(quick) => (quick.log.flatten(), quick.log_clipped),
        };
        log.or(clipped.map(|_| f64::INFINITY))
    }

    pub fn bins(&self) -> &[Bin] {
        match self {
            Self::Full(measures) => &measures.bins,
            Self::Quick(quick) => quick.bins.as_deref().unwrap_or_default(),
        }
    }
}

impl<T> KindScores<T> {
    /// Each forecaster, and then everyone if there are several.
    pub fn rows(&self) -> impl Iterator<Item = (String, &T)> {
        let together = (self.forecasters.len() > 1).then(|| ("everyone".to_owned(), &self.overall));
        self.forecasters.iter().map(|entry| (entry.name.clone(), &entry.scores)).chain(together)
    }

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
