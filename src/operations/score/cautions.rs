//! What a response tells its reader to bear in mind.

use super::{forecasts::Forecasts, scores::Scores, standings::Named};
use crate::{
    ledger::doubt,
    scoring::{ByForecaster, Measures, RangeRow, SHORT_RECORD, ranking::MOST_WITH_INTERVALS},
    text::counted,
};

pub fn too_short(questions: u64) -> String {
    let record = counted(questions, "resolved question");
    format!(
        "With {record}, this record is too short to judge: under {SHORT_RECORD}, luck can outweigh skill."
    )
}

/// A verdict, followed by a caution if it rests on few questions.
pub fn with_length(verdict: String, questions: usize) -> String {
    if (questions as u64) < SHORT_RECORD {
        return format!("{verdict} {}", too_short(questions as u64));
    }
    verdict
}

/// `each` holds the measures of each forecaster.
pub fn about_scores(overall: &Measures, each: &[(String, Measures)]) -> Vec<String> {
    let mut cautions = Vec::new();
    if overall.too_short && overall.n > 0 {
        cautions.push(too_short(overall.questions));
    }
    let mut add = |caution: &str| cautions.push(caution.to_owned());
    let each = || each.iter().map(|(_, own)| own);
    if each().any(|own| own.questions != overall.questions) {
        add(
            "The forecasters answered different questions, so their raw scores partly show who had the easier ones.",
        );
    }
    let coverages = each().filter_map(|own| own.coverage);
    if coverages.clone().fold(0.0, f64::max) - coverages.fold(1.0, f64::min) > 0.01 {
        add(
            "Their coverage differs. Joining late is easier, so the ranking favours those with less.",
        );
    }
    if each().any(|own| own.calibration_p.is_some() && own.workings.redrawn.is_none()) {
        add(
            "There are too many forecasts to simulate, so calibration is tested by its slope and its level alone.",
        );
    }
    if each().any(|own| own.workings.lacks_draws) {
        add(
            "Among so many forecasters, some could not be simulated often enough to earn a label. Score one alone to test them.",
        );
    }
    cautions
}

/// `forecasters` are those of the yes/no questions.
pub fn about_forecasts(forecasts: &Forecasts, forecasters: &[Named<Scores>]) -> Vec<String> {
    let doubts = forecasts.doubtful.iter().map(|line| &line.doubts);
    let mut cautions = Vec::from_iter(doubt::sentence(doubts));
    let record = &forecasts.sheet.record;
    if forecasts.is_weighted && (!record.yes_no.is_empty() || !record.choice.is_empty()) {
        let caution = "The test of calibration and the intervals of the fair ranking cannot take weights, so they are left out.";
        cautions.push(caution.to_owned());
    }
    if forecasters.len() > MOST_WITH_INTERVALS
        && forecasters.iter().any(|own| own.standing().is_some())
    {
        cautions.push(format!(
            "With over {MOST_WITH_INTERVALS} forecasters, the fair ranking has no intervals."
        ));
    }
    let mut quantiles = record.quantile.values().flatten();
    if let Some(first) = quantiles.next()
        && quantiles.any(|row| !row.levels().eq(first.levels()))
    {
        let caution = "The forecasts give different sets of quantiles, so their scores are not quite comparable.";
        cautions.push(caution.to_owned());
    }
    let has_mixed_levels = |ranges: &ByForecaster<RangeRow>| {
        let mut levels = ranges.values().flatten().map(|row| row.level);
        let first = levels.next();
        ranges.len() > 1 && levels.any(|level| Some(level) != first)
    };
    if has_mixed_levels(&record.number) || has_mixed_levels(&record.date) {
        let caution = "The ranges have different levels. A higher one needs wider ranges, and so scores worse.";
        cautions.push(caution.to_owned());
    }
    cautions
}

/// Names the first two forecasters who differ only in letter case or a final stop.
pub fn about_spellings<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let mut seen = foldhash::HashMap::default();
    for name in names {
        let letters = name.trim_end_matches(['.', ',']).to_lowercase();
        if let Some(earlier) = seen.insert(letters, name) {
            return Some(format!(
                "\"{earlier}\" and \"{name}\" count as two forecasters. If they are one, give them one name."
            ));
        }
    }
    None
}
