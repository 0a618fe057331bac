//! What outcomes that are not understood might mean.

use super::survey::{ENOUGH_ROWS, Survey, auc, tracking};
use crate::{
    diagnostic::{Control, Suggestion},
    probability::number,
    tables::{
        truth::{Rule, Truth},
        verdict::Verdict,
    },
    text::{listed, quoted},
};

pub fn for_outcomes(
    survey: &Survey<'_>,
    truth: &Truth,
    chances: &[Option<f64>],
) -> Vec<Suggestion> {
    let profile = survey.profile(truth.column);
    let is_unknown = |text: &str| {
        truth.verdict(|column| if column == truth.column { text } else { "" }) == Verdict::Text
    };
    let unknown: Vec<_> =
        profile.values.iter().map(|&(text, _)| text).filter(|text| is_unknown(text)).collect();
    if unknown.is_empty() {
        return Vec::new();
    }
    let understood = survey.outcomes(truth);
    let has_both = understood.contains(&Some(true)) && understood.contains(&Some(false));
    let is_amounts = profile.is_numeric() && profile.numbers().any(|value| value > 1.0);
    if has_both && !is_amounts && unknown.len() <= 3 {
        let meaning = format!(
            "Rows with {} are void, and left out",
            listed(unknown.iter().map(|text| quoted(text)))
        );
        return vec![Suggestion::new(
            meaning,
            unknown.iter().map(|text| Control::Void.set(text)).collect(),
        )];
    }
    if !matches!(truth.rule, Rule::Words { .. }) {
        return Vec::new();
    }
    if profile.values.len() == 2 || !profile.is_numeric() && profile.is_labels() {
        return labels(survey, truth.column, chances);
    }
    let has_zeros = profile.values.iter().any(|(text, _)| number::decimal(text) == Some(0.0));
    let has_negatives = profile.numbers().any(|value| value < 0.0);
    let above_zero = survey.outcomes(&Truth::new(truth.column, Rule::Above(0.0)));
    if is_amounts && (has_zeros || has_negatives) && auc(chances, &above_zero) > 0.6 {
        let meaning =
            format!("The forecast is the chance that {} is above 0", survey.quoted(truth.column));
        return vec![Suggestion::new(meaning, vec![Control::YesAbove.set(0)])];
    }
    Vec::new()
}

/// A suggestion for each label that the forecasts do not speak against, the likeliest first.
fn labels(survey: &Survey<'_>, column: usize, chances: &[Option<f64>]) -> Vec<Suggestion> {
    let mut ranked = Vec::new();
    // Either of two labels may be the yes, but one of many needs the forecasts to point to it.
    let least_z = match survey.profile(column) {
        profile if profile.values.len() <= 2 => -1.0,
        profile if profile.filled < ENOUGH_ROWS => 1.0,
        _ => 3.0,
    };
    for &(label, _) in &survey.profile(column).values {
        let outcomes = survey.outcomes(&Truth::new(column, Rule::labels(vec![label.to_owned()])));
        let z = tracking(chances, &outcomes).map_or(0.0, |tracking| tracking.z);
        let is_outcome = matches!(Verdict::parse(label), Verdict::Text | Verdict::Happened(true));
        if is_outcome && z > least_z {
            ranked.push((z, label));
        }
    }
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let suggest = |(_, label): (f64, &str)| {
        let meaning = format!(
            "The forecast is the chance that {} is {}",
            survey.quoted(column),
            quoted(label)
        );
        Suggestion::new(meaning, vec![Control::Yes.set(label)])
    };
    ranked.into_iter().take(3).map(suggest).collect()
}
