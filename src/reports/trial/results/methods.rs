//! The methods, written from the protocol that was last in force.

use crate::{
    probability::number::whole_percent,
    reports::trial::estimates::fact,
    text::{counted, listed},
    trial::{
        closing::TrialReport,
        materials::{Format, Materials, Protocol},
    },
    view::Block,
};

pub fn methods(report: &TrialReport) -> Block {
    let materials = &report.materials;
    let protocol = &materials.protocol;
    let facts = vec![
        fact("Design", design(materials)),
        fact("Eligibility", eligibility(protocol)),
        fact("Modules", modules(materials)),
        fact("Tests", tests(materials)),
        fact("Outcomes", outcomes(protocol)),
        fact("Sample size", sample_size(protocol)),
        fact("Interim looks", interim_looks(report)),
        fact("Randomisation", randomisation(protocol)),
        fact("Blinding", BLINDING),
        fact("Analysis", analysis(protocol)),
        fact("Decision rule", decision_rule(protocol)),
        fact("Other analyses", other_analyses(materials)),
    ];
    Block::section("Methods", vec![Block::Facts(facts)])
}

const BLINDING: &str = "Participants saw their own module, but were not told the hypothesis, \
    or which module was under test, until the debrief. Software scored the answers. \
    It showed the researchers no arm until the data had been locked, \
    and the primary outcome analysed with the arms coded X and Y.";

fn design(materials: &Materials) -> String {
    let protocol = &materials.protocol;
    let [opens, closes] = protocol.tests.follow_up_days;
    let example = if materials.format() == Format::First { "" } else { "a worked example, " };
    let closing = if protocol.closing.is_empty() {
        ""
    } else {
        ", which counted as finished once its closing questions were answered"
    };
    format!(
        "A superiority trial with two parallel arms, allocated 1:1, with a zone of equivalence. \
        Volunteers took part alone, on web pages with the language tag “{}”. \
        They went through consent, screening, {example}a pre-test, their module and a post-test{closing}. \
        A follow-up test was open from {opens} to {closes} days later, and the debrief came last.",
        protocol.language
    )
}

fn eligibility(protocol: &Protocol) -> String {
    let mut sentences = vec!["Screening ruled people out by these questions.".to_owned()];
    for question in &protocol.screening {
        if let Some(rule) = question.rule() {
            sentences.push(format!("“{}” {rule}", question.question));
        }
    }
    sentences
        .push("Anyone in the pilot or on the researchers' list was also ruled out.".to_owned());
    sentences.join(" ")
}

fn modules(materials: &Materials) -> String {
    let protocol = &materials.protocol;
    let mut sentences = Vec::new();
    for (arm, name) in protocol.arms() {
        let module = materials.module(arm);
        let parts = module.parts.iter().map(|part| format!("“{}”", part.title));
        sentences.push(format!(
            "Arm {} ({name}) was planned to take {}, and asked for {} in {}: {}.",
            arm.as_str().to_uppercase(),
            counted(module.minutes(), "minute"),
            counted(module.steps().map(|step| step.typed_fields()).sum::<usize>(), "typed answer"),
            counted(module.parts.len(), "part"),
            listed(parts)
        ));
    }
    sentences.push(format!(
        "Both were self-paced, with automatic feedback, and no one could reach the post-test in under {}.",
        counted(protocol.modules.minimum_seconds, "second")
    ));
    sentences.join(" ")
}

fn tests(materials: &Materials) -> String {
    let order = match materials.format() {
        Format::First => "",
        Format::Second => " Their order was shuffled for each person.",
    };
    format!(
        "Each item asked for a best guess and a range that the participant was {}% sure of, \
        with no feedback. {} The four blocks rotated in a Latin square, regardless of arm: \
        one in the pre-test, two in the post-test and one at follow-up.{order} \
        The tests held {}, which said what to type.",
        materials.protocol.tests.level,
        materials.items.split(),
        counted(materials.items.checks.len(), "attention check")
    )
}

fn outcomes(protocol: &Protocol) -> String {
    let harms = if protocol.closing.iter().any(|question| !question.harm.is_empty()) {
        "Everyone who finished the post-test was asked about harms, and withdrawals were counted."
    } else {
        "Harms were not asked about, but withdrawals were counted."
    };
    format!(
        "The primary outcome was calibration error on the post-test: the distance between {}% \
        and the share of a person's ranges that held the answer, bounds included. \
        The secondary outcomes are listed under “Outcomes by arm”, \
        and come from the post-test unless they name the follow-up. {harms}",
        protocol.tests.level
    )
}

fn sample_size(protocol: &Protocol) -> String {
    let planned = protocol.assumptions();
    format!(
        "To detect a difference of {} with {} power at a two-sided α of {}, \
        given a standard deviation of {} and a pre–post correlation of {}, takes {} analysed in each arm. \
        With a loss of {}, that is {} randomised. Enrolment was to stop at {}.",
        planned.effect,
        whole_percent(planned.power),
        planned.alpha,
        planned.sd,
        planned.rho,
        planned.per_arm(),
        whole_percent(planned.loss),
        2 * planned.recruit_per_arm(),
        protocol.sample.randomised
    )
}

fn interim_looks(report: &TrialReport) -> String {
    const PLAN: &str = "No interim analysis was planned, and no rule for stopping early.";
    let looks = report.history.interim_looks();
    if !looks.is_empty() {
        let looks = looks.iter().map(|(time, randomised)| {
            format!("on {} with {randomised} randomised", time.strftime("%F"))
        });
        return format!(
            "{PLAN} The answers were exported before the lock, without arms: {}.",
            listed(looks)
        );
    }
    match report.materials.format() {
        Format::First => format!(
            "{PLAN} No export before the lock is on record, but the first release of the software did not record one."
        ),
        Format::Second => format!("{PLAN} The answers were not exported before the lock."),
    }
}

fn randomisation(protocol: &Protocol) -> String {
    let sizes: Vec<_> = protocol.allocation.block_sizes.iter().map(u8::to_string).collect();
    let stratifier = protocol.stratifier().map_or("", |question| &question.question);
    format!(
        "Software drew the sequence from a secret random seed, with ChaCha20, in permuted blocks. \
        Each block's size was drawn from {}, and the strata were the answers to “{stratifier}” \
        The server gave out the next slot only as someone finished the pre-test, and no slot was reused. \
        No person enrolled or assigned anyone. \
        The seed's hash was registered beforehand; whoever held the study's database could have read the seed.",
        listed(sizes)
    )
}

fn analysis(protocol: &Protocol) -> String {
    format!(
        "Someone was analysed, in the arm that they were allocated to, {} \
        Post-test calibration error was regressed on arm, pre-test calibration error and stratum, \
        by least squares, with classical errors and a 95% t interval. Nothing was imputed.",
        protocol.who_is_analysed()
    )
}

fn decision_rule(protocol: &Protocol) -> String {
    let rule = protocol.rule();
    let check = match protocol.analysis.manipulation_check.measure() {
        Some(measure) => format!(
            ", or if arm A's {measure} was not lower than arm B's (Welch's test, one-sided α of 0.05)"
        ),
        None => String::new(),
    };
    format!(
        "The rule in force gave no answer if over {}% of those randomised were excluded{check}. \
        Otherwise the interval was read against zero and against ±{}, the smallest effect worth acting on.",
        rule.most_excluded_percent, rule.smallest_effect
    )
}

fn other_analyses(materials: &Materials) -> String {
    let help = if materials.protocol.asks_about_outside_help() {
        "left out those who said that they had used outside help; "
    } else {
        ""
    };
    format!(
        "The sensitivity analyses used HC3 errors; took in everyone with a post-test; {help}\
        and gave those without a post-test the best and the worst possible errors. \
        Secondary outcomes were compared with Welch's intervals, unadjusted, \
        and with no correction for their number. All of these were registered. \
        There was no analysis of subgroups."
    )
}
