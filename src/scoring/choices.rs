//! Scoring forecasts that give a chance to each of several options.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Footing, Measures, Observation, Reliability, Scored, Scorer, Track, brier, calibration,
    footing::{count_forecasts, count_questions},
    loss::Loss,
    stakes::{Answer, Stakes},
    uncertainty::{Moments, VALUE},
};
use crate::probability::{Interval, Probability};

/// One scored forecast.
#[derive(Clone)]
pub struct ChoiceRow {
    pub footing: Footing,
    pub options: Arc<[String]>,
    pub chances: Vec<Probability>,
    /// The place of the option that happened.
    pub happened: usize,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ChoiceScores {
    pub n: usize,
    pub questions: usize,
    /// Half the sum of squared errors, from 0 (best) to 1. With three or more classes,
    /// scikit-learn's is twice this.
    pub brier: Option<f64>,
    pub brier_interval: Option<Interval>,
    /// The mean of −ln P(what happened). A certain miss makes it infinite, and absent.
    pub log: Option<f64>,
    pub log_interval: Option<Interval>,
    /// How often what happened had been given no chance.
    pub certain_misses: usize,
    /// Where there are certain misses, `log` with every chance clipped to 1–99%.
    pub log_clipped: Option<f64>,
    /// How often the option with the highest chance happened. A tie goes to the first.
    pub accuracy: Option<f64>,
    pub accuracy_interval: Option<Interval>,
    /// For ordered options, the sum of the squared errors of the cumulative chances.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rps: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rps_interval: Option<Interval>,
    /// The highest chance, scored against whether its option happened.
    pub top_label: Option<ClassScores>,
    /// Each option scored as a yes/no forecast, if every question has the same options.
    pub classes: Vec<ClassScores>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ClassScores {
    pub name: String,
    #[serde(flatten)]
    pub measures: Measures,
    pub reliability: Option<Reliability>,
}

/// How choices are to be scored.
#[derive(Clone, Copy)]
pub struct ChoiceScorer<'a> {
    pub scorer: Scorer,
    /// The name of each question, by its number.
    pub questions: &'a [String],
    pub is_ordered: bool,
    pub is_weighted: bool,
}

/// The rows of some forecasters, each after their name.
type Entrants<'a> = [(&'a str, &'a [ChoiceRow])];

/// Half the sum of squared errors over the options, from 0 to 1. With two options it is [`brier`].
pub fn choice_brier(forecast: &[Probability], happened: usize) -> f64 {
    forecast.iter().enumerate().map(|(option, &p)| brier(p, option == happened)).sum::<f64>() / 2.0
}

impl Scored for ChoiceRow {
    fn footing(&self) -> Footing {
        self.footing
    }

    fn footing_mut(&mut self) -> &mut Footing {
        &mut self.footing
    }
}

impl ChoiceRow {
    pub fn loss(&self, loss: Loss) -> f64 {
        match loss {
            Loss::Brier => choice_brier(&self.chances, self.happened),
            Loss::Log | Loss::ClippedLog => loss.of_chance(self.chances[self.happened], true),
        }
    }

    pub fn answer(&self, loss: Loss) -> Answer {
        let squares: f64 = self.chances.iter().map(|chance| chance.get().powi(2)).sum();
        let loss_if = |&chance: &Probability| match loss {
            Loss::Brier => (squares - 2.0 * chance.get() + 1.0) / 2.0,
            Loss::Log | Loss::ClippedLog => loss.of_chance(chance, true),
        };
        Answer {
            footing: self.footing,
            stakes: Stakes::Options(self.chances.iter().map(loss_if).collect()),
            outcome: self.happened as f64,
        }
    }

    /// The place of the highest chance, or of the first of several.
    fn top(&self) -> usize {
        let mut top = 0;
        for (option, &chance) in self.chances.iter().enumerate() {
            if chance > self.chances[top] {
                top = option;
            }
        }
        top
    }

    /// The ranked probability score of Epstein (1969), undivided.
    pub fn rps(&self) -> f64 {
        let mut so_far = 0.0;
        let mut total = 0.0;
        for (option, chance) in self.chances.iter().enumerate() {
            so_far += chance.get();
            total += (so_far - f64::from(option >= self.happened)).powi(2);
        }
        total
    }
}

impl ChoiceScorer<'_> {
    /// The scores of these forecasters' rows together.
    pub fn score(&self, entrants: &Entrants<'_>) -> ChoiceScores {
        let rows: Vec<_> = entrants.iter().flat_map(|(_, rows)| *rows).collect();
        let brier = Moments::over(&rows, |row| row.loss(Loss::Brier));
        let log = Moments::over(&rows, |row| row.loss(Loss::Log));
        let hits = Moments::over(&rows, |row| f64::from(row.top() == row.happened));
        let mut scores = ChoiceScores {
            n: count_forecasts(rows.iter().copied()),
            questions: count_questions(&rows),
            brier: brier.mean(VALUE),
            brier_interval: brier.bounded_interval(VALUE),
            log: log.mean(VALUE),
            log_interval: log.loss_interval(VALUE, 100f64.ln()),
            certain_misses: rows.iter().filter(|row| row.loss(Loss::Log).is_infinite()).count(),
            log_clipped: None,
            accuracy: hits.mean(VALUE),
            accuracy_interval: hits.bounded_interval(VALUE),
            rps: None,
            rps_interval: None,
            top_label: None,
            classes: Vec::new(),
        };
        if scores.certain_misses > 0 {
            scores.log_clipped = Moments::over(&rows, |row| row.loss(Loss::ClippedLog)).mean(VALUE);
        }
        if self.is_ordered {
            let worst = rows.iter().map(|row| row.chances.len() - 1).max().unwrap_or(1);
            let rps = Moments::over(&rows, ChoiceRow::rps);
            scores.rps = rps.mean(VALUE);
            scores.rps_interval = rps.loss_interval(VALUE, worst as f64);
        }
        // A forecast that is weighted by time has no one chance to check.
        if rows.iter().all(|row| row.footing.share == 1.0) {
            let tracks = self.tracks(entrants, ChoiceRow::top);
            let (measures, reliability) = self.scorer.score_together(&tracks, self.questions);
            scores.top_label =
                Some(ClassScores { name: "top label".into(), measures, reliability });
            scores.classes = self.classes(entrants, &rows);
        }
        scores
    }

    fn classes(&self, entrants: &Entrants<'_>, rows: &[&ChoiceRow]) -> Vec<ClassScores> {
        let Some(options) = rows.first().map(|row| &row.options) else { return Vec::new() };
        if rows.iter().any(|row| row.options != *options) {
            return Vec::new();
        }
        let tracks: Vec<_> =
            (0..options.len()).map(|option| self.tracks(entrants, |_| option)).collect();
        let members: Vec<_> = tracks.iter().map(Vec::as_slice).collect();
        let family = self.scorer.score_family(&members, self.questions, true);
        let mut classes = Vec::new();
        for (name, (measures, reliability)) in options.iter().cloned().zip(family) {
            classes.push(ClassScores { name, measures, reliability });
        }
        classes
    }

    /// Each forecaster's chances of one option in each row, as yes/no forecasts.
    fn tracks(
        &self,
        entrants: &Entrants<'_>,
        option_in: impl Fn(&ChoiceRow) -> usize,
    ) -> Vec<Track> {
        let mut tracks = Vec::new();
        for &(name, rows) in entrants {
            let mut track = Track::named(name);
            for row in rows {
                let option = option_in(row);
                let Footing { question, cluster, weight, .. } = row.footing;
                let observation = Observation::new(row.chances[option], option == row.happened);
                track.observations.push(observation.about(question).in_cluster(cluster));
                if self.is_weighted {
                    track.weights.push(weight);
                }
            }
            tracks.push(track);
        }
        tracks
    }
}

/// Makes the labels of several forecasters' top labels allow for each other.
pub fn adjust_top_labels<'a>(family: impl IntoIterator<Item = &'a mut ChoiceScores>) {
    let top_labels = family.into_iter().filter_map(|scores| scores.top_label.as_mut());
    calibration::adjust(top_labels.map(|top_label| &mut top_label.measures));
}
