//! What the trial found, in words.

use super::{outcomes, participants, record};
use crate::{
    reports::trial::estimates::{self, fact},
    trial::{closing::TrialReport, verdict::Verdict},
    view::{Block, NumberFormat::Effect, charts::EffectsChart, p_value},
};

pub fn summary(report: &TrialReport) -> Block {
    let protocol = &report.materials.protocol;
    let design = format!(
        "A randomised trial, held online, with two parallel arms: {} (arm A) and {} (arm B). \
        The primary outcome was calibration error straight after the module: \
        how far the share of a person's ranges that held the answer was from {}%. \
        Software allocated the volunteers, who were not told the hypothesis, and scored their answers.",
        protocol.modules.a, protocol.modules.b, protocol.tests.level
    );
    let hypothesis =
        if report.amendments.is_empty() { "Hypothesis" } else { "Hypothesis, as last amended" };
    let facts = vec![
        fact(hypothesis, &protocol.hypothesis),
        fact("Design", design),
        fact("Results", results(report)),
        fact("Harms", participants::harms_in_words(report)),
        fact("Conclusion", conclusion(report)),
        fact("Registration", record::registration(report)),
        fact("Funding", record::or_unfilled(&protocol.disclosure.sponsor)),
    ];
    Block::section("Summary", vec![Block::Facts(facts)])
}

fn results(report: &TrialReport) -> String {
    let flow = &report.analysis.flow;
    let mut sentences = vec![format!(
        "Of {} randomised ({} to arm A and {} to arm B), {} were analysed ({} and {}).",
        flow.randomised,
        flow.a.allocated,
        flow.b.allocated,
        flow.a.analysed + flow.b.analysed,
        flow.a.analysed,
        flow.b.analysed
    )];
    let error = &report.analysis.calibration_error;
    if let (Some(a), Some(b)) = (error.a.mean, error.b.mean) {
        sentences.push(format!(
            "Their mean calibration error was {} in arm A and {} in arm B.",
            Effect.number(a),
            Effect.number(b)
        ));
    }
    sentences.push(format!(
        "Adjusted for the pre-test and the stratum, the difference was {}.",
        estimates::difference(report.analysis.primary)
    ));
    sentences.extend(hit_rates(report));
    sentences.join(" ")
}

fn hit_rates(report: &TrialReport) -> Option<String> {
    let overconfidence =
        report.analysis.secondary.iter().find(|contrast| contrast.outcome == "overconfidence")?;
    let level = f64::from(report.materials.protocol.tests.level);
    let a = level - 100.0 * overconfidence.a.mean?;
    let b = level - 100.0 * overconfidence.b.mean?;
    Some(format!(
        "On average, their ranges held the answer {a:.1}% of the time in arm A and {b:.1}% in arm B."
    ))
}

fn conclusion(report: &TrialReport) -> String {
    let effect = report.materials.protocol.analysis.smallest_effect;
    let amended = estimates::as_registered(report.verdict_as_registered);
    let rule = if amended.is_some() { "amended" } else { "registered" };
    let worth =
        format!("{effect}, the smallest effect that the {rule} rule takes as worth acting on");
    let mut reading = match report.analysis.verdict {
        Verdict::TooManyLost => {
            format!("More were excluded than the {rule} rule allows, so the trial gives no answer.")
        }
        Verdict::NotLearnt => {
            "The manipulation check failed, so the trial cannot say what the training would do if it were learnt.".into()
        }
        Verdict::ImprovesBySmallestEffect => {
            format!("Arm A's module lowered calibration error by at least {worth}.")
        }
        Verdict::Improves => {
            format!("Arm A's module lowered calibration error, though possibly by less than {worth}.")
        }
        Verdict::Worsens => "Arm A's module raised calibration error.".into(),
        Verdict::NoDifference => format!("Any difference between the modules is within {worth}."),
        Verdict::Unclear => {
            format!("The trial rules out neither a difference of zero nor one of {worth}.")
        }
    };
    if report.analysis.wider_intervals_only {
        reading += " Arm A's ranges were wider, and its best guesses on quantities were not shown to be closer.";
    }
    if let Some(amended) = amended {
        reading += &format!(" {amended}");
    }
    reading
}

pub fn verdict(report: &TrialReport) -> Block {
    let protocol = &report.materials.protocol;
    let widening = widening(report);
    let mut words = vec![
        Block::Verdict(None, report.words.clone()),
        Block::text(finding(report)),
        Block::text(exclusions(report)),
        Block::text(manipulation(report)),
        if report.analysis.wider_intervals_only {
            Block::notice(widening)
        } else {
            Block::text(widening)
        },
    ];
    if let Some(notice) = estimates::as_registered(report.verdict_as_registered) {
        words.insert(1, Block::notice(notice));
    }
    let mut drawn = Vec::new();
    for (name, estimate) in outcomes::estimates_made(report) {
        drawn.extend(estimate.interval().map(|interval| (name, estimate.difference, interval)));
    }
    let caption = format!(
        "Calibration error is the distance between a person's hit rate and {}%. \
        The shaded zone, ±{}, is too small to act on.",
        protocol.tests.level, protocol.analysis.smallest_effect
    );
    let chart =
        Block::captioned(EffectsChart::new(&drawn, protocol.analysis.smallest_effect), caption);
    Block::section("Verdict", vec![Block::Beside(words, vec![chart])])
}

fn finding(report: &TrialReport) -> String {
    let modules = &report.materials.protocol.modules;
    let mut finding = format!(
        "The difference in calibration error, arm A ({}) minus arm B ({}), is {}.",
        modules.a,
        modules.b,
        estimates::difference(report.analysis.primary)
    );
    if let Some(primary) = report.analysis.primary {
        finding += &format!(" Two-sided {}, with {} analysed.", p_value(primary.p), primary.n);
    }
    finding
}

fn exclusions(report: &TrialReport) -> String {
    let flow = &report.analysis.flow;
    let limit = report.materials.protocol.analysis.most_excluded_percent;
    let share = 100.0 * flow.excluded as f64 / flow.randomised.max(1) as f64;
    format!(
        "{} of {} randomised were excluded: {share:.1}%, against a limit of {limit}%.",
        flow.excluded, flow.randomised
    )
}

fn manipulation(report: &TrialReport) -> String {
    let Some(measure) = report.materials.protocol.analysis.manipulation_check.measure() else {
        return "The rule has no manipulation check.".to_owned();
    };
    let check = &report.analysis.manipulation;
    let test = match check.p {
        Some(p) => format!("Welch's test, one-sided {}", p_value(p)),
        None => "too few were analysed".to_owned(),
    };
    if check.passed {
        format!("The manipulation check passed: arm A's {measure} was lower than arm B's ({test}).")
    } else {
        format!(
            "The manipulation check failed: arm A's {measure} was not shown to be lower than arm B's ({test})."
        )
    }
}

/// Whether the training did more than make ranges wider.
fn widening(report: &TrialReport) -> &'static str {
    let analysis = &report.analysis;
    let difference = |outcome| {
        analysis.secondary.iter().find(|contrast| contrast.outcome == outcome)?.difference
    };
    let is_wider = |outcome| difference(outcome).is_some_and(|width| width.low > 0.0);
    let is_closer = difference("relative_guess_error").is_some_and(|miss| miss.high < 0.0);
    if analysis.wider_intervals_only {
        "Wider intervals only: arm A's intervals were wider, and its best guesses on quantities were no closer."
    } else if is_wider("relative_width") {
        "Arm A's intervals were wider, and its best guesses on quantities were also closer."
    } else if is_wider("relative_width_on_quantities") && !is_closer {
        "Arm A's intervals were not shown to be wider overall. \
        On quantities alone they were wider, and its best guesses no closer."
    } else {
        "Arm A's intervals were not shown to be wider."
    }
}
