//! What a response tells its reader to bear in mind.

use super::{forecasts::Forecasts, scores::Scores, standings::Named};
use crate::{
    ledger::doubt,
    probability::number::whole_percent,
    scoring::{
        ByForecaster, ChoiceScores, ForecastKind, Measures, RangeRow, Record, SHORT_RECORD, Track,
        Yardstick, ranking::MOST_WITH_INTERVALS,
    },
    text::{counted, quoted},
};

const FEWEST_CLUSTERS: usize = 5;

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
pub fn about_scores(
    overall: &Measures,
    each: &[(String, Measures)],
    has_questions: bool,
) -> Vec<String> {
    let mut cautions = Vec::new();
    if overall.too_short && overall.n > 0 {
        cautions.push(too_short(overall.questions));
    }
    let mut add = |caution: &str| cautions.push(caution.to_owned());
    let each = || each.iter().map(|(_, own)| own);
    if each().any(|own| own.questions != overall.questions) {
        add(if has_questions {
            "The forecasters answered different questions, so their raw scores partly show who had the easier ones."
        } else {
            "No column names the questions, so the ranking cannot allow for who had the easier ones."
        });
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

/// For a few measures alone, which have no fair ranking.
pub fn about_raw_order(each: &[(String, Measures)]) -> Option<String> {
    let (_, first) = each.first()?;
    let caution = "The forecasters made different numbers of forecasts, so this order partly shows \
        who had the easier questions. The full report allows for that.";
    each.iter().any(|(_, own)| own.n != first.n).then(|| caution.to_owned())
}

/// Columns that stand under the wrong labels do worse than guessing would.
pub fn about_labels(scores: &ChoiceScores) -> Option<String> {
    let by_guessing = 1.0 / scores.classes.len() as f64;
    let caution = "The likeliest option happened less often than a random guess would have. \
        Check that each column of chances has the right label.";
    let is_worse = scores.accuracy_interval?.high() < by_guessing;
    (is_worse && !scores.classes.is_empty()).then(|| caution.to_owned())
}

/// Where each row is right or wrong by itself, a forecaster who knows that it is wrong scores well.
pub fn about_own_outcomes(forecasts: &Forecasts, tracks: &[&Track]) -> Option<String> {
    let sheet = &forecasts.sheet;
    if tracks.len() < 2 || !sheet.has_outcome_per_row || !sheet.record.has_split_outcomes() {
        return None;
    }
    let mut shares = Vec::new();
    for track in tracks {
        let right = track.observations.iter().filter(|row| row.happened()).count();
        shares.push((right as f64 / track.observations.len().max(1) as f64, &track.name));
    }
    shares.sort_by(|a, b| b.0.total_cmp(&a.0));
    let [most, least] = [shares[0], shares[shares.len() - 1]]
        .map(|(share, name)| format!("{} for {name}", whole_percent(share)));
    Some(format!(
        "The scores show who best knows when they are right, and not who is right most often. \
        That share runs from {most} to {least}."
    ))
}

/// The fair ranking adds up differences, and those on a small question count for next to nothing.
fn about_sizes(record: &Record, kind: ForecastKind) -> Option<String> {
    const MOST_TIMES_LARGER: f64 = 50.0;
    let by = record.usual_yardstick(kind);
    let names = record.forecasters(kind);
    if names.len() < 2 || by == Yardstick::LogIntervalScore {
        return None;
    }
    let mut by_question = foldhash::HashMap::<u32, Vec<f64>>::default();
    for answer in names.iter().flat_map(|name| record.answers(kind, name, by)) {
        by_question.entry(answer.footing.question).or_default().push(answer.loss());
    }
    if by_question.values().all(|losses| losses.len() >= names.len()) {
        return None;
    }
    let mean = |losses: &Vec<f64>| losses.iter().sum::<f64>() / losses.len() as f64;
    let mut means: Vec<_> = by_question.values().map(mean).collect();
    means.sort_by(f64::total_cmp);
    let small = means[means.len() / 10];
    let large = means[means.len() * 9 / 10];
    let caution = "Some questions are on a far larger scale than others. They decide the ranking, \
        and whoever skipped them stays near its middle. Rank each scale by itself, or compare two forecasters.";
    (large > small * MOST_TIMES_LARGER).then(|| caution.to_owned())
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
    if let Some(clusters) = forecasts.sheet.clusters.as_ref().map(Vec::len)
        && clusters < FEWEST_CLUSTERS
    {
        let clusters = counted(clusters, "cluster");
        cautions.push(format!("With only {clusters}, no test or interval can show much."));
    }
    if forecasters.len() > MOST_WITH_INTERVALS
        && forecasters.iter().any(|own| own.standing().is_some())
    {
        cautions.push(format!(
            "With over {MOST_WITH_INTERVALS} forecasters, the fair ranking has no intervals."
        ));
    }
    cautions.extend(about_own_outcomes(forecasts, &Vec::from_iter(&record.yes_no)));
    cautions.extend(about_sizes(record, ForecastKind::Number));
    cautions.extend(about_sizes(record, ForecastKind::Quantile));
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

pub fn about_comparison(forecasts: &Forecasts, names: [&str; 2], by: Yardstick) -> Vec<String> {
    let everyone = forecasts.sheet.record.yes_no.iter();
    let tracks: Vec<_> = everyone.filter(|track| names.contains(&track.name.as_str())).collect();
    let mut cautions = Vec::from_iter(about_own_outcomes(forecasts, &tracks));
    if by == Yardstick::ClippedLog {
        let rows = || tracks.iter().flat_map(|track| &track.observations);
        let clipped = rows().filter(|row| !(0.01..=0.99).contains(&row.forecast().get())).count();
        if clipped * 10 > rows().count() {
            cautions.push(format!(
                "Someone said 0 or 1, so all chances were clipped to 1–99%. That changed {}, and can hide a real difference.",
                counted(clipped, "forecast")
            ));
        }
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
                "{} and {} count as two forecasters. If they are one, give them one name.",
                quoted(earlier),
                quoted(name)
            ));
        }
    }
    None
}
