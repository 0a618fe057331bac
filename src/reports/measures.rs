//! The measures of one set of yes/no forecasts, in plain words.

use crate::{
    probability::Interval,
    scoring::{Confidence, Measures},
    view::{
        Figure,
        NumberFormat::{self, Score, Share, Skill},
    },
};

/// Each measure that is defined, with what it means.
pub fn figures(measures: &Measures) -> Vec<Figure> {
    let mut miscalibration = "Brier lost to the wrong numbers".to_owned();
    if let Some(by_chance) = measures.mcb_by_chance {
        miscalibration += &format!("; chance gives {by_chance:.3}");
    }
    let figure = |name: &str, format: NumberFormat, value: Option<f64>, interval, meaning: &str| {
        Some(Figure::new(name, format.number(value?), meaning).with_interval(format, interval))
    };
    let figures = [
        figure(
            "Brier score",
            Score,
            measures.brier,
            measures.brier_interval,
            "0 is perfect; always 50% scores 0.250",
        ),
        log_score(measures),
        figure(
            "Skill",
            Skill,
            measures.skill,
            measures.skill_interval,
            "error saved over always giving the overall rate",
        ),
        figure(
            "AUC",
            Score,
            measures.auc,
            measures.auc_interval,
            "how often a yes got more than a no",
        ),
        figure(
            "Slope",
            Score,
            measures.slope,
            measures.slope_interval,
            "1 is right; lower is too sure, higher too timid",
        ),
        figure("Miscalibration", Score, measures.mcb, None, &miscalibration),
        figure("Discrimination", Score, measures.dsc, None, "Brier gained by telling cases apart"),
        figure("Uncertainty", Score, measures.unc, None, "Brier of always giving the overall rate"),
        figure("Coverage", Share, measures.coverage, None, "share of the time that had a forecast"),
    ];
    figures.into_iter().flatten().collect()
}

fn log_score(measures: &Measures) -> Option<Figure> {
    let Some(clipped) = measures.log_clipped else {
        let meaning = "punishes sure misses; always 50% scores 0.693";
        let figure = Figure::new("Log score", Score.number(measures.log?), meaning);
        return Some(figure.with_interval(Score, measures.log_interval));
    };
    let misses = match measures.certain_misses {
        1 => "1 certain miss".to_owned(),
        count => format!("{count} certain misses"),
    };
    let meaning = format!("{misses}; {clipped:.3} if clipped to 1–99%");
    Some(Figure::new("Log score", Score.number(f64::INFINITY), meaning))
}

/// What the measures show, and whether it could be luck.
pub fn verdicts(measures: &Measures) -> Vec<String> {
    let mut verdicts = Vec::new();
    verdicts.extend(measures.skill_interval.map(on_skill).map(String::from));
    verdicts.extend(on_calibration(measures));
    verdicts.extend(measures.confidence.map(on_confidence).map(String::from));
    verdicts
}

fn on_skill(skill: Interval) -> &'static str {
    if skill.low() > 0.0 {
        "These forecasts beat always giving the overall rate, by more than luck."
    } else if skill.high() < 0.0 {
        "These forecasts did worse than always giving the overall rate, by more than luck."
    } else {
        "Luck alone could explain how these forecasts differ from always giving the overall rate."
    }
}

fn on_calibration(measures: &Measures) -> Option<String> {
    measures.mcb?;
    let Some(p) = measures.mcb_p else {
        let reason = if measures.shares_luck {
            "Calibration is not tested overall, as forecasts of one question or cluster share their luck."
        } else {
            "The calibration test is left out, as there are too many distinct forecasts to simulate."
        };
        return Some(reason.to_owned());
    };
    if measures.is_miscalibrated() == Some(true) {
        return Some(format!("They are miscalibrated by more than chance explains (p = {p:.3})."));
    }
    Some(format!("There is no sign of miscalibration beyond chance (p = {p:.2})."))
}

fn on_confidence(confidence: Confidence) -> &'static str {
    match confidence {
        Confidence::Overconfident => {
            "They are overconfident: nearer 0% and 100% than events bear out."
        }
        Confidence::Underconfident => "They are underconfident: nearer 50% than they need to be.",
    }
}

/// One forecaster's calibration in a word or two. It is empty if it was not measured.
pub fn calibration_label(measures: &Measures) -> &'static str {
    if measures.mcb.is_none() {
        return "";
    }
    match (measures.confidence, measures.is_miscalibrated()) {
        (Some(confidence), _) => confidence.as_str(),
        (None, Some(true)) => "miscalibrated",
        (None, Some(false)) => "within chance",
        (None, None) => "not tested",
    }
}
