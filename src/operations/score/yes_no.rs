//! Scoring and ranking the yes/no forecasts.

use std::collections::BTreeMap;

use super::{
    cautions,
    forecasts::Forecasts,
    options::{Quick, ScoreOptions},
    scores::Scores,
    standings::{Contest, Named, Standings},
};
use crate::{
    ledger::Ranking,
    scoring::{Loss, Measures, Reliability, Scorer, Track, Yardstick, ranking::FairRanking},
    tables::QuickSheet,
};

/// With more forecasters than this, none gets a chart of their own.
pub const MOST_PANELS: usize = 9;

pub struct YesNoScores {
    pub ranked_by: Ranking,
    pub overall: Scores,
    pub forecasters: Vec<Named<Scores>>,
    pub groups: Option<Vec<Named<Scores>>>,
    pub standings: Standings,
    pub reliability: Option<Reliability>,
    pub panels: BTreeMap<String, Reliability>,
    pub cautions: Vec<String>,
}

impl YesNoScores {
    pub fn from_forecasts(forecasts: &Forecasts, scorer: Scorer, options: &ScoreOptions) -> Self {
        let sheet = &forecasts.sheet;
        let tracks = &sheet.record.yes_no;
        let is_full = options.only.is_none();
        let wants_panels = options.panels && is_full && tracks.len() <= MOST_PANELS;
        let members: Vec<_> = tracks.iter().map(std::slice::from_ref).collect();
        let (overall, reliability) = scorer.score_together(tracks, &sheet.questions);
        let contest = contest(forecasts);
        // A track with no name is the whole of a table that has no forecasters.
        let rivals: Vec<_> = tracks.iter().filter(|track| !track.name.is_empty()).collect();
        // The ranking keeps only one thread busy.
        let (ranking, each) = rayon::join(
            || {
                is_full.then(|| {
                    contest.rank(rivals.len(), |who| rivals[who].answers(contest.by.loss()))
                })
            },
            || {
                (tracks.len() > 1)
                    .then(|| scorer.score_family(&members, &sheet.questions, wants_panels))
            },
        );
        let each = each.unwrap_or_else(|| vec![(overall.clone(), None); tracks.len()]);

        let mut panels = BTreeMap::new();
        let mut forecasters = Vec::new();
        for (track, (measures, curve)) in tracks.iter().zip(each) {
            panels.extend(curve.map(|curve| (track.name.clone(), curve)));
            forecasters.push((track.name.clone(), measures));
        }
        let cautions = if is_full {
            cautions::about_scores(&overall, &forecasters, !sheet.questions.is_empty())
        } else {
            Vec::from_iter(cautions::about_raw_order(&forecasters))
        };
        let groups = group_measures(forecasts, scorer);
        let mut scores = Self::new(overall, forecasters, groups, forecasts.rules.score, options);
        if let Some(ranking) = ranking {
            scores.rank_fairly(ranking, &rivals, contest);
            scores.reliability = reliability;
        }
        Self { panels, cautions, ..scores }
    }

    pub fn from_totals(totals: &mut QuickSheet, options: &ScoreOptions) -> Self {
        let overall = std::mem::take(&mut totals.overall);
        let forecasters = std::mem::take(&mut totals.forecasters);
        let cautions = Vec::from_iter(cautions::about_raw_order(&forecasters));
        let groups = totals.groups.take();
        Self { cautions, ..Self::new(overall, forecasters, groups, Ranking::Brier, options) }
    }

    fn new(
        overall: Measures,
        mut forecasters: Vec<(String, Measures)>,
        groups: Option<Vec<(String, Measures)>>,
        rule: Ranking,
        options: &ScoreOptions,
    ) -> Self {
        let ranked_by = ranking(rule, options.only.as_deref());
        let loss = |measures: &Measures| match ranked_by {
            Ranking::Brier => (measures.brier, None),
            Ranking::Log => (measures.log.or(Some(f64::INFINITY)), measures.log_clipped),
        };
        forecasters.sort_by(|a, b| {
            let by_loss = loss(&a.1).partial_cmp(&loss(&b.1));
            by_loss.unwrap_or(std::cmp::Ordering::Equal).then_with(|| a.0.cmp(&b.0))
        });
        let forecasters = named(forecasters, options);
        let by = if ranked_by == Ranking::Log { Yardstick::Log } else { Yardstick::Brier };
        Self {
            ranked_by,
            overall: Scores::new(overall, options),
            standings: Standings::as_listed(forecasters.len(), by),
            forecasters,
            groups: groups.map(|groups| named(groups, options)),
            reliability: None,
            panels: BTreeMap::new(),
            cautions: Vec::new(),
        }
    }

    /// `ranking` is that of `rivals`, in their order.
    fn rank_fairly(&mut self, ranking: FairRanking, rivals: &[&Track], contest: Contest) {
        let by_name: foldhash::HashMap<_, _> =
            rivals.iter().map(|track| &track.name).zip(0..).collect();
        let places: Vec<usize> = self.forecasters.iter().map(|own| by_name[&own.name]).collect();
        let ranking = ranking.reordered(places.iter().copied());
        let raw = if self.ranked_by == Ranking::Log { Scores::log } else { Scores::brier };
        let answers = |place: usize| rivals[places[place]].answers(contest.by.loss());
        self.standings =
            Standings::from_ranking(ranking, &mut self.forecasters, contest, raw, answers);
    }
}

fn contest(forecasts: &Forecasts) -> Contest {
    let is_certain =
        |track: &Track| track.answers(Loss::Log).any(|own| own.stakes.can_be_infinite());
    let by = match forecasts.rules.score {
        Ranking::Brier => Yardstick::Brier,
        Ranking::Log if forecasts.sheet.record.yes_no.iter().any(is_certain) => {
            Yardstick::ClippedLog
        }
        Ranking::Log => Yardstick::Log,
    };
    Contest { by, outcomes: forecasts.outcomes(), wants_intervals: !forecasts.is_weighted }
}

/// The ledger's rule, unless only the other measure was asked for.
fn ranking(rule: Ranking, only: Option<&[Quick]>) -> Ranking {
    let Some(only) = only else { return rule };
    match (only.contains(&Quick::Brier), only.contains(&Quick::Log)) {
        (true, false) => Ranking::Brier,
        (false, true) => Ranking::Log,
        _ => rule,
    }
}

fn group_measures(forecasts: &Forecasts, scorer: Scorer) -> Option<Vec<(String, Measures)>> {
    let mut names = Vec::new();
    let mut members = Vec::new();
    for (name, group) in forecasts.sheet.groups.as_ref()? {
        if !group.yes_no.is_empty() {
            names.push(name.clone());
            members.push(group.yes_no.as_slice());
        }
    }
    let family = scorer.score_family(&members, &forecasts.sheet.questions, false);
    Some(names.into_iter().zip(family.into_iter().map(|(measures, _)| measures)).collect())
}

/// Leaves out a track that has no name, which is the whole of a table with no forecasters.
fn named(measured: Vec<(String, Measures)>, options: &ScoreOptions) -> Vec<Named<Scores>> {
    let mut named = Vec::new();
    for (name, measures) in measured {
        if !name.is_empty() {
            named.push(Named::new(name, Scores::new(measures, options)));
        }
    }
    named
}
