//! What a response tells its reader to bear in mind.

use crate::{
    scoring::{Measures, SHORT_RECORD},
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
pub fn about_scores(overall: &Measures, each: &[Measures]) -> Vec<String> {
    let mut cautions = Vec::new();
    if overall.too_short && overall.n > 0 {
        cautions.push(too_short(overall.questions));
    }
    let mut add = |caution: &str| cautions.push(caution.to_owned());
    if each.iter().any(|own| own.questions != overall.questions) {
        add(
            "The forecasters answered different questions, so the ranking partly shows who had the easier ones.",
        );
    }
    let coverages = each.iter().filter_map(|own| own.coverage);
    if coverages.clone().fold(0.0, f64::max) - coverages.fold(1.0, f64::min) > 0.01 {
        add(
            "Their coverage differs. Joining late is easier, so the ranking favours those with less.",
        );
    }
    let is_flagged =
        |own: &Measures| own.is_miscalibrated() == Some(true) || own.confidence.is_some();
    if each.len() >= 10 && each.iter().any(is_flagged) {
        add("About 1 calibrated forecaster in 20 fails each calibration test by chance alone.");
    }
    let is_too_large_to_test =
        |own: &Measures| own.mcb.is_some() && own.mcb_p.is_none() && !own.shares_luck;
    if each.len() > 1 && each.iter().any(is_too_large_to_test) {
        add(
            "The calibration test is left out for some forecasters, as there are too many forecasts to simulate.",
        );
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
