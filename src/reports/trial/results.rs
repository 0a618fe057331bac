//! The report of a finished trial.

use super::estimates::{self, SIMULATED};
use crate::{
    operations::trial::Reported,
    probability::{Interval, number::whole_percent},
    reports::Report,
    text::capitalised,
    trial::{
        analysis::{
            Contrast,
            consort::{ArmFlow, Baseline},
            regression::{Estimate, Mean},
        },
        closing::TrialReport,
        study::Event,
    },
    view::{
        Block, Document,
        NumberFormat::Effect,
        Table, Words,
        charts::{EffectsChart, FlowBox, FlowDiagram},
    },
};

const CREDIT: &str = "The design follows Fan (2026), doi:10.5281/zenodo.23764998.";

impl Report for Reported {
    /// A rehearsal gives only its verdict, since nothing else in it is worth reading twice.
    fn document(&self) -> Document {
        let mut document = match self.export {
            Some(_) => Document::untitled(vec![Block::notice(SIMULATED), verdict(&self.report)]),
            None => document(&self.report),
        };
        document.blocks.push(Block::text(format!("Report: {}", self.file)));
        if let Some(folder) = &self.export {
            document.blocks.push(Block::text(format!("Export: {folder}")));
        }
        document
    }
}

pub fn document(report: &TrialReport) -> Document {
    let protocol = &report.materials.protocol;
    let mut title = report.title.clone();
    let mut blocks = vec![Block::lead(&protocol.question)];
    if report.simulated {
        title = format!("Simulated: {title}");
        blocks.push(Block::notice(SIMULATED));
    }
    blocks.push(verdict(report));
    blocks.push(flow(report));
    blocks.push(baseline(report));
    blocks.extend(analyses(report));
    blocks.extend(outcomes(report));

    let limits = protocol.report.limits.iter().map(Words::from).collect();
    let limits = Block::section("Limits", vec![Block::Bullets(limits)]);
    blocks.push(Block::Beside(vec![limits], vec![amendments(report), disclosure(report)]));
    blocks.push(record(report));
    Document::new(title, blocks).with_footer(CREDIT)
}

fn verdict(report: &TrialReport) -> Block {
    let protocol = &report.materials.protocol;
    let widening = widening(report);
    let words = vec![
        Block::Verdict(None, format!("{} ({})", report.words, report.analysis.verdict)),
        Block::text(finding(report)),
        Block::text(exclusions(report)),
        Block::text(manipulation(report)),
        if report.analysis.wider_intervals_only {
            Block::notice(widening)
        } else {
            Block::text(widening)
        },
    ];
    let mut drawn = Vec::new();
    for (name, estimate) in estimates_made(report) {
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
        finding +=
            &format!(" Two-sided {}, with {} analysed.", estimates::p_value(primary.p), primary.n);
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
        return "No manipulation check was registered.".to_owned();
    };
    let check = &report.analysis.manipulation;
    let test = match check.p {
        Some(p) => format!("Welch's test, one-sided {}", estimates::p_value(p)),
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

fn flow(report: &TrialReport) -> Block {
    let flow = &report.analysis.flow;
    let modules = &report.materials.protocol.modules;
    let mut reasons = vec![format!("{} did not consent", flow.declined)];
    for (reason, count) in &flow.ineligible {
        reasons.push(format!("{count} ineligible: {reason}"));
    }
    reasons.push(format!("{} came when the study was full", flow.turned_away));
    reasons.push(format!("{} stopped or withdrew", flow.left_before_randomisation));
    let diagram = FlowDiagram {
        assessed: FlowBox::new(flow.assessed, "assessed for eligibility"),
        left_out: FlowBox::new(flow.assessed - flow.randomised, "not randomised")
            .with_reasons(reasons),
        randomised: FlowBox::new(flow.randomised, "randomised"),
        arms: vec![arm_boxes("A", &modules.a, &flow.a), arm_boxes("B", &modules.b, &flow.b)],
    };
    Block::section("Flow of participants", vec![Block::chart(diagram)])
}

fn arm_boxes(letter: &str, module: &str, arm: &ArmFlow) -> Vec<FlowBox> {
    let reasons = vec![
        format!("{} withdrew", arm.withdrew),
        format!("{} did not finish the post-test", arm.no_post_test),
        format!("{} failed the attention checks", arm.failed_attention),
    ];
    vec![
        FlowBox::new(arm.allocated, format!("allocated to arm {letter}: {module}")),
        FlowBox::new(arm.allocated - arm.analysed, "excluded").with_reasons(reasons),
        FlowBox::new(arm.analysed, "analysed"),
        FlowBox::new(arm.followed_up, "of them followed up"),
    ]
}

fn baseline(report: &TrialReport) -> Block {
    const TITLE: &str = "Baseline";
    let name = |row: &Baseline| match &row.option {
        Some(option) => format!("{}: {option}", capitalised(&row.name)),
        None => capitalised(&row.name),
    };
    let table = Table::with_rows(TITLE, &report.analysis.baseline)
        .prose("measure", name)
        .figure("arm A", |row| baseline_cell(row, row.a))
        .figure("arm B", |row| baseline_cell(row, row.b));
    let note =
        "Mean (standard deviation) or count (share), among those randomised who did not withdraw.";
    Block::section(TITLE, vec![Block::Table(table.finish()), Block::aside(note)])
}

fn baseline_cell(row: &Baseline, arm: Mean) -> String {
    let Some(mean) = arm.mean else { return String::new() };
    if row.option.is_some() {
        return format!("{:.0} ({})", mean * arm.n as f64, whole_percent(mean));
    }
    match arm.sd {
        Some(sd) => format!("{} ({})", Effect.number(mean), Effect.number(sd)),
        None => Effect.number(mean),
    }
}

/// The primary analysis, and then each sensitivity analysis that could be made.
fn estimates_made(report: &TrialReport) -> Vec<(&'static str, Estimate)> {
    let others = &report.analysis.sensitivity;
    let all = [
        ("Primary analysis", report.analysis.primary),
        ("HC3 errors", others.hc3),
        ("Everyone with a post-test", others.everyone_with_a_post_test),
        ("Best case for the missing", others.best_case),
        ("Worst case for the missing", others.worst_case),
    ];
    all.into_iter().filter_map(|(name, estimate)| Some((name, estimate?))).collect()
}

fn analyses(report: &TrialReport) -> Option<Block> {
    const TITLE: &str = "Primary and sensitivity analyses";
    let rows = estimates_made(report);
    if rows.is_empty() {
        return None;
    }
    let table = Table::with_rows(TITLE, &rows)
        .prose("analysis", |(name, _)| *name)
        .count("analysed", |(_, estimate)| estimate.n)
        .number("A − B", Effect, |(_, estimate)| Some(estimate.difference))
        .interval(Effect, |(_, estimate)| estimate.interval());
    let note = "Each is adjusted for pre-test calibration error and stratum.";
    Some(Block::section(TITLE, vec![Block::Table(table.finish()), Block::aside(note)]))
}

fn outcomes(report: &TrialReport) -> Option<Block> {
    const TITLE: &str = "Outcomes by arm";
    let mut rows = vec![&report.analysis.calibration_error];
    rows.extend(&report.analysis.secondary);
    rows.retain(|contrast| contrast.a.n + contrast.b.n > 0);
    if rows.is_empty() {
        return None;
    }
    let difference = |row: &&Contrast| match row.difference {
        Some(estimate) => with_interval(Some(estimate.difference), estimate.interval()),
        None => String::new(),
    };
    let table = Table::with_rows(TITLE, &rows)
        .prose("outcome", |row| row.label)
        .figure("arm A", |row| with_interval(row.a.mean, row.a.mean_interval))
        .figure("arm B", |row| with_interval(row.b.mean, row.b.mean_interval))
        .figure("A − B", difference);
    let note = "Means with 95% intervals, among those analysed. They are unadjusted and descriptive. \
        A relative figure is each person's median, over items, \
        of their value divided by the item's median in both arms.";
    Some(Block::section(TITLE, vec![Block::Table(table.finish()), Block::aside(note)]))
}

fn with_interval(value: Option<f64>, interval: Option<Interval>) -> String {
    let value = value.map(|value| Effect.number(value)).unwrap_or_default();
    if interval.is_none() {
        return value;
    }
    format!("{value} ({})", Effect.interval(interval))
}

fn amendments(report: &TrialReport) -> Block {
    let mut blocks = estimates::amended_lines(&report.amendments);
    if blocks.is_empty() {
        blocks.push(Block::text("There were none. The study ran as it was registered."));
    }
    Block::section("Amendments", blocks)
}

fn disclosure(report: &TrialReport) -> Block {
    let mut facts = Vec::new();
    for field in report.materials.protocol.own_fields() {
        let value = if field.value.is_empty() { "Not yet filled in" } else { field.value };
        facts.push((capitalised(&field.placeholder.replace('_', " ")), value.into()));
    }
    Block::section("Disclosure", vec![Block::Facts(facts)])
}

/// When each thing was done, and its hash.
fn record(report: &TrialReport) -> Block {
    let mut facts = Vec::new();
    for entry in &report.history.0 {
        let time = entry.time.strftime("%F %H:%M UTC").to_string();
        let mut add = |words: Words| facts.push((time.clone(), words));
        match &entry.event {
            Event::Registered { hash, seed_hash, .. } => {
                add(Words::from("Registered: ").code(hash));
                add(Words::from("Committed to the seed: ").code(seed_hash));
            }
            Event::Amended { hash, .. } => add(Words::from("Amended: ").code(hash)),
            Event::Locked { hash } => add(Words::from("Locked the data: ").code(hash)),
            Event::Analysed => add(Words::from("Analysed with coded arms")),
            Event::Unblinded => add(Words::from("Unblinded; the seed: ").code(&report.seed)),
        }
    }
    let which = if report.amendments.is_empty() {
        "The hypothesis"
    } else {
        "The hypothesis, as last amended"
    };
    let hypothesis = format!("{which}: {}", report.materials.protocol.hypothesis);
    let recheck = "Anyone can recheck the allocation, the verdict and these hashes from the published export, \
        with `calibrant trial verify`.";
    Block::section(
        "The record",
        vec![Block::text(hypothesis), Block::Facts(facts), Block::Aside(Words::with_code(recheck))],
    )
}
