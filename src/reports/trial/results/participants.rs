//! Who took part, when, and what they did.

use jiff::civil::Date;

use super::outcomes::mean_and_deviation;
use crate::{
    probability::number::whole_percent,
    reports::trial::estimates::fact,
    text::capitalised,
    trial::{
        analysis::{
            consort::{ArmFlow, Baseline},
            regression::Mean,
        },
        closing::TrialReport,
        flow::LISTED,
        materials::Protocol,
    },
    view::{
        Block, Table,
        charts::{FlowBox, FlowDiagram},
    },
};

pub fn recruitment(report: &TrialReport) -> Block {
    let flow = &report.analysis.flow;
    let dates = &report.dates;
    let size = format!(
        "The plan was to randomise {}, and the calculation called for {} analysed in each arm. \
        The trial randomised {}, and analysed {} in arm A and {} in arm B.",
        report.first_target,
        report.first_per_arm,
        flow.randomised,
        flow.a.analysed,
        flow.b.analysed
    );
    let facts = vec![
        fact("Randomised", span(dates.first_randomised, dates.last_randomised)),
        fact("Followed up", span(dates.first_follow_up_opened, dates.last_followed_up)),
        fact("Sample size", size),
        fact("Why it ended", why_it_ended(report)),
    ];
    Block::section("Recruitment", vec![Block::Facts(facts)])
}

fn span(first: Option<Date>, last: Option<Date>) -> String {
    match (first, last) {
        (Some(first), Some(last)) if first == last => format!("On {first} (UTC)."),
        (Some(first), Some(last)) => format!("From {first} to {last} (UTC)."),
        _ => "No one.".to_owned(),
    }
}

fn why_it_ended(report: &TrialReport) -> String {
    let target = report.materials.protocol.sample.randomised;
    if let Some(closing) = report.amendments.iter().find(|amendment| amendment.closed) {
        return format!(
            "The researchers closed it on {}, with {} randomised. Their reason: {}",
            closing.time.strftime("%F"),
            closing.randomised,
            closing.reason
        );
    }
    if target != report.first_target {
        return format!("It reached its amended size of {target}, and every follow-up closed.");
    }
    "It reached its planned size, and every follow-up closed.".to_owned()
}

pub fn flow(report: &TrialReport) -> Block {
    let flow = &report.analysis.flow;
    let protocol = &report.materials.protocol;
    let mut reasons = vec![format!("{} did not consent", flow.declined)];
    for (reason, count) in &flow.ineligible {
        if reason == LISTED {
            reasons.push(format!("{count} in the pilot, or on the researchers' list"));
        } else {
            reasons
                .push(format!("{count} ruled out by the question “{}”", label(protocol, reason)));
        }
    }
    let withdrew = flow.withdrew_before_randomisation;
    reasons.push(format!("{} found the study full or closed", flow.turned_away));
    reasons.push(format!("{} stopped", flow.left_before_randomisation - withdrew));
    reasons.push(format!("{withdrew} withdrew"));
    let diagram = FlowDiagram {
        assessed: FlowBox::new(flow.assessed, "assessed for eligibility"),
        left_out: FlowBox::new(flow.assessed - flow.randomised, "not randomised")
            .with_reasons(reasons),
        randomised: FlowBox::new(flow.randomised, "randomised"),
        arms: vec![
            arm_boxes("A", &protocol.modules.a, &flow.a),
            arm_boxes("B", &protocol.modules.b, &flow.b),
        ],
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
        FlowBox::new(arm.allocated, format!("allocated to arm {letter}: {module}"))
            .with_reasons(vec![format!("{} finished the module", arm.finished_module)]),
        FlowBox::new(arm.allocated - arm.analysed, "excluded").with_reasons(reasons),
        FlowBox::new(arm.analysed, "analysed"),
        FlowBox::new(arm.followed_up, "of them followed up"),
    ]
}

/// What a reader is shown for a question's id, or for the name of a measure.
fn label(protocol: &Protocol, name: &str) -> String {
    if let Some(question) = protocol.screening.iter().find(|question| question.id == name) {
        return question.label().to_owned();
    }
    if let Some(question) = protocol.closing.iter().find(|question| question.id == name) {
        return question.label().to_owned();
    }
    capitalised(name)
}

pub fn baseline(report: &TrialReport) -> Block {
    const TITLE: &str = "Baseline";
    let rows: Vec<_> = report.analysis.baseline.iter().collect();
    let note =
        "Mean (standard deviation) or count (share), among those randomised who did not withdraw.";
    Block::section(TITLE, vec![by_arm(TITLE, &rows, report), Block::aside(note)])
}

pub fn delivery(report: &TrialReport) -> Block {
    const TITLE: &str = "Adherence";
    let analysis = &report.analysis;
    let finished = format!(
        "The module was finished by {} of {} in arm A, and {} of {} in arm B. \
        No one could be shown the other arm's module.",
        analysis.flow.a.finished_module,
        analysis.flow.a.allocated,
        analysis.flow.b.finished_module,
        analysis.flow.b.allocated
    );
    let mut rows = vec![&analysis.minutes_in_module];
    rows.extend(analysis.closing.iter().filter(|row| !is_harm(report, row)));
    let note = "Mean (standard deviation) among those who finished the module, \
        or count (share) among those who answered the closing questions.";
    Block::section(
        TITLE,
        vec![Block::text(finished), by_arm(TITLE, &rows, report), Block::aside(note)],
    )
}

/// Whether the row belongs to a question that asks about harm.
fn is_harm(report: &TrialReport, row: &Baseline) -> bool {
    let closing = &report.materials.protocol.closing;
    closing.iter().any(|question| question.id == row.name && !question.harm.is_empty())
}

pub fn harms(report: &TrialReport) -> Block {
    let flow = &report.analysis.flow;
    let withdrawals = format!(
        "After randomisation, {} withdrew from arm A and {} from arm B. No one was asked why.",
        flow.a.withdrew, flow.b.withdrew
    );
    let complaints = "Complaints go to the researchers and the ethics board, not through the study's pages, so they are not counted here.";
    let blocks = vec![
        Block::text(harms_in_words(report)),
        Block::text(withdrawals),
        Block::aside(complaints),
    ];
    Block::section("Harms", blocks)
}

pub fn harms_in_words(report: &TrialReport) -> String {
    let mut sentences = Vec::new();
    for question in &report.materials.protocol.closing {
        for row in report.analysis.closing.iter().filter(|row| row.name == question.id) {
            let Some(option) = row.option.as_ref().filter(|option| question.harm.contains(option))
            else {
                continue;
            };
            sentences.push(format!(
                "Asked “{}”, {} of {} in arm A and {} of {} in arm B answered “{option}”.",
                question.question,
                chosen(row.a),
                row.a.n,
                chosen(row.b),
                row.b.n
            ));
        }
    }
    if sentences.is_empty() {
        return "Participants were not asked about harms.".to_owned();
    }
    sentences.join(" ")
}

fn by_arm(title: &str, rows: &[&Baseline], report: &TrialReport) -> Block {
    let name = |row: &&Baseline| {
        let label = label(&report.materials.protocol, &row.name);
        match &row.option {
            Some(option) if label.ends_with('?') => format!("{label} {option}"),
            Some(option) => format!("{label}: {option}"),
            None => label,
        }
    };
    let cell = |row: &Baseline, arm: Mean| match arm.mean {
        Some(share) if row.option.is_some() => {
            format!("{} ({})", chosen(arm), whole_percent(share))
        }
        _ => mean_and_deviation(arm),
    };
    let table = Table::with_rows(title, rows)
        .prose("measure", name)
        .figure("arm A", |row| cell(row, row.a))
        .figure("arm B", |row| cell(row, row.b));
    Block::Table(table.finish())
}

/// How many chose an option, from the share who did.
fn chosen(arm: Mean) -> usize {
    (arm.mean.unwrap_or(0.0) * arm.n as f64).round() as usize
}
