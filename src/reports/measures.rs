//! The measures of one set of yes/no forecasts, in plain words.

use crate::{
    scoring::{CalibrationFault, Measures},
    text::{counted, grouped},
    view::{
        Figure,
        NumberFormat::{self, Score, Share, Skill},
        p_value,
    },
};

/// Each measure that is defined, with what it means.
pub fn figures(measures: &Measures) -> Vec<Figure> {
    let mut miscalibration = "Brier lost to the wrong numbers".to_owned();
    if let Some(by_chance) = measures.mcb_by_chance {
        miscalibration += &format!("; chance gives {}", Score.number(by_chance));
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
            // On fewer questions it runs to thousands of per cent, and says nothing.
            measures.skill_interval.filter(|_| measures.questions >= 10),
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
        figure("ECE", Score, measures.ece, None, "mean gap between said and happened, in the bins"),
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
    Some(Figure::new(
        "Log score",
        Score.number(f64::INFINITY),
        certain_misses(measures.certain_misses, clipped),
    ))
}

/// Why a log score is infinite, and what it would be if `clipped`.
pub fn certain_misses(count: u64, clipped: f64) -> String {
    let noun = if count == 1 { "miss" } else { "misses" };
    format!("{count} certain {noun}; {} if clipped to 1–99%", Score.number(clipped))
}

/// The score, and whether its skill could be luck.
pub fn on_skill(measures: &Measures) -> Option<String> {
    let Some(brier) = measures.brier else {
        let log = if measures.log_clipped.is_some() { f64::INFINITY } else { measures.log? };
        return Some(format!("The log score is {}.", Score.number(log)));
    };
    let score = format!("The Brier score is {}", Score.number(brier));
    Some(match measures.skill_interval {
        Some(skill) if skill.low() > 0.0 => {
            format!("{score}, which beats always giving the overall rate by more than luck.")
        }
        Some(skill) if skill.high() < 0.0 => format!(
            "{score}, which is worse than always giving the overall rate by more than luck."
        ),
        Some(_) => format!(
            "{score}. Luck alone could explain how that differs from always giving the overall rate."
        ),
        None => format!("{score}."),
    })
}

/// The one verdict on calibration, if it was tested.
pub fn on_calibration(measures: &Measures) -> Option<String> {
    let p = p_value(measures.calibration_p?);
    let Some(fault) = measures.calibration_fault else {
        return Some(format!("There is no sign of miscalibration beyond chance ({p})."));
    };
    let meaning = match fault {
        CalibrationFault::Overconfident => "nearer 0% and 100% than events bear out",
        CalibrationFault::Underconfident => "nearer the middle than they need to be",
        CalibrationFault::TooHigh => "things happen less often than was said",
        CalibrationFault::TooLow => "things happen more often than was said",
    };
    Some(format!(
        "The forecasts are {}, by more than chance explains ({p}): {meaning}.",
        fault_name(fault)
    ))
}

/// The verdict on each of several, in one sentence. `noun` says what they are.
pub fn on_each_calibration<'a>(
    each: impl IntoIterator<Item = (&'a str, &'a Measures)>,
    noun: &str,
) -> Option<String> {
    const MOST_NAMED: usize = 4;
    let tested: Vec<_> = each.into_iter().filter(|(_, own)| own.calibration_p.is_some()).collect();
    if tested.is_empty() {
        return None;
    }
    let mut faults = Vec::new();
    let mut faulty = 0;
    for &fault in CalibrationFault::ALL {
        let at_fault = tested.iter().filter(|(_, own)| own.calibration_fault == Some(fault));
        let names: Vec<_> = at_fault.map(|(name, _)| *name).collect();
        faulty += names.len();
        if !names.is_empty() {
            faults.push(format!("of {} are {}", names.join(" and "), fault_name(fault)));
        }
    }
    let rest = tested.len() - faulty;
    let mut sentence = match faulty {
        0 => return Some(format!("No {noun} shows miscalibration beyond chance.")),
        1..=MOST_NAMED => format!("The forecasts {}", faults.join("; those ")),
        count => format!("Miscalibration beyond chance shows in {}", counted(count, noun)),
    };
    if rest > 0 {
        sentence += &format!("; there is no sign of a fault in {}", counted(rest, "other"));
    }
    Some(sentence + ".")
}

fn fault_name(fault: CalibrationFault) -> &'static str {
    match fault {
        CalibrationFault::Overconfident => "too sure",
        CalibrationFault::Underconfident => "too timid",
        CalibrationFault::TooHigh => "too high",
        CalibrationFault::TooLow => "too low",
    }
}

/// One forecaster's calibration in a word or two. It is empty if it was not tested.
pub fn calibration_label(measures: &Measures) -> String {
    match (measures.calibration_fault, measures.calibration_p) {
        (Some(fault), _) => fault_name(fault).to_owned(),
        (None, Some(_)) if measures.workings.lacks_draws => "too few draws".to_owned(),
        (None, Some(_)) => "within chance".to_owned(),
        (None, None) => String::new(),
    }
}

/// The figures that stand over a reliability chart.
pub fn subtitle(measures: &Measures) -> String {
    format!(
        "n {} · Brier {} · MCB {} · DSC {}",
        grouped(measures.n),
        Score.or_dash(measures.brier),
        Score.or_dash(measures.mcb),
        Score.or_dash(measures.dsc)
    )
}
