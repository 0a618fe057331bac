//! What stands out in a review, in words that need no statistics.

use std::cmp::Ordering;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    kinds::Ranges,
    steps::{Confident, OutsideView, Skills, Triggers, Word},
};
use crate::{
    keyword::keywords,
    probability::number::points_apart,
    probability::number::{fixed, whole_percent},
    scoring::{Comparison, Width},
    text::counted,
};

keywords! {
    /// What a finding is about.
    pub enum Topic as "a topic" {
        /// Whether judgement beat the base rates.
        Skill = "skill",
        /// Starting from the base rate.
        BaseRates = "base-rates",
        /// Being surer than events bear out.
        Confidence = "confidence",
        /// Moving with the evidence.
        Updating = "updating",
        /// Using numbers in place of words.
        Words = "words",
        /// Giving ranges that hold the answer as often as they should.
        Ranges = "ranges",
    }
}

/// Something that stands out, and what to do about it.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Finding {
    /// What it is about.
    pub topic: Topic,
    /// What the record shows.
    pub text: String,
    /// What to practise.
    pub practice: String,
    /// Whether it is something to mend, and not praise or a plain fact.
    #[serde(skip)]
    pub(crate) is_fault: bool,
}

/// The figures that findings are drawn from.
pub struct Figures<'a> {
    pub questions: usize,
    pub words: &'a [Word],
    pub outside_view: &'a OutsideView,
    pub triggers: &'a Triggers,
    pub skill: &'a Skills,
    pub against_base_rates: &'a Comparison,
    pub confident: &'a Confident,
    pub untriggered_swings: usize,
    pub ranges: &'a Ranges,
}

/// Any fault of the ranges, the verdict on skill, and then the two habits that most need work or
/// most deserve keeping.
pub fn findings(figures: &Figures<'_>) -> Vec<Finding> {
    let mut findings = Vec::from_iter(ranges(figures.ranges));
    if figures.questions == 0 {
        return findings;
    }
    let habits = [
        anchoring(figures.outside_view),
        confidence(figures.confident),
        swings(figures.untriggered_swings, figures.questions),
        words(figures.words),
        Some(triggers(figures.triggers)),
    ];
    findings.push(skill(figures.skill, figures.against_base_rates));
    findings.extend(habits.into_iter().flatten().take(2));
    findings
}

fn finding(topic: Topic, text: String, practice: &str) -> Finding {
    Finding { topic, text, practice: practice.to_owned(), is_fault: true }
}

fn ranges(ranges: &Ranges) -> Option<Finding> {
    let Ranges { above, below, .. } = *ranges;
    let count = ranges.held_in_words()?;
    match ranges.width? {
        Width::WithinChance => None,
        Width::TooWide => {
            let text = format!("{count}, which is more than luck.");
            Some(finding(Topic::Ranges, text, "Narrow your ranges: you know more than they say."))
        }
        Width::TooNarrow => {
            let mut text = format!("Only {count}, which is more than bad luck.");
            if let Some(overrun) = ranges.overrun_in_words() {
                text += &format!(" So far, {overrun}.");
            }
            let practice = if above > 3 * below {
                "Move your ranges up, and stretch the high end furthest."
            } else if below > 3 * above {
                "Move your ranges down, and stretch the low end furthest."
            } else {
                "Widen your ranges, until either end would surprise you."
            };
            Some(finding(Topic::Ranges, text, practice))
        }
    }
}

fn skill(skills: &Skills, comparison: &Comparison) -> Finding {
    let Some(skill) = skills.last else {
        let text = "These questions have no base rate to beat, so the record cannot say whether \
                    your judgement adds anything.";
        let practice = "Before each forecast, write down how often such things happen.";
        return finding(Topic::BaseRates, text.to_owned(), practice);
    };
    let by = whole_percent(skill.abs());
    let result = match skill {
        0.005.. => format!("beat the base rates, with {by} less error"),
        ..=-0.005 => format!("did worse than the base rates, with {by} more error"),
        _ => "did as well as the base rates".to_owned(),
    };
    let (luck, practice) = match comparison.winner() {
        Ordering::Equal => (
            "could be luck",
            "Keep forecasting: many small questions that resolve soon settle this fastest.",
        ),
        Ordering::Less => ("is more than luck", "Keep the habit, and try it on harder questions."),
        Ordering::Greater => {
            ("is more than bad luck", "Leave the base rate only for evidence that you can name.")
        }
    };
    let questions = counted(comparison.n, "question");
    let mut text = format!("Your final forecasts {result}. On {questions} that {luck}.");
    if comparison.is_lasting() {
        text += " This holds however often you have looked.";
    }
    let is_fault = comparison.winner() == Ordering::Greater;
    Finding { is_fault, ..finding(Topic::Skill, text, practice) }
}

fn anchoring(view: &OutsideView) -> Option<Finding> {
    let gap = view.mean_gap?;
    let first = view.first_brier?;
    let halfway = view.halfway_brier?;
    if first - halfway < 0.01 {
        return None;
    }
    let lean = if gap.abs() >= 0.05 {
        format!("ran {} the base rate on average", points_apart(gap))
    } else {
        "strayed from the base rate to no benefit".to_owned()
    };
    let text = format!(
        "Your first forecasts {lean}. Going halfway back would have cut their Brier score \
         from {} to {}.",
        fixed(first, 3),
        fixed(halfway, 3)
    );
    let practice = "Write the base rate first, then move from it half as far as you feel like.";
    Some(finding(Topic::BaseRates, text, practice))
}

fn confidence(confident: &Confident) -> Option<Finding> {
    let Confident { n, happened, .. } = *confident;
    if n < 4 {
        return None;
    }
    let mean = confident.mean?;
    let practice = match mean - happened as f64 / n as f64 {
        0.15.. => "Before you say 70% or more, write down the likeliest way that it fails.",
        ..=-0.15 if n >= 10 => {
            "When the evidence is strong, say so: your confident forecasts can go higher."
        }
        _ => return None,
    };
    let expected = mean * n as f64;
    let text = format!(
        "When you first said 70% or more, you expected {expected:.1} of {n} to happen, \
         and {happened} did."
    );
    Some(finding(Topic::Confidence, text, practice))
}

fn swings(swings: usize, questions: usize) -> Option<Finding> {
    if swings * 5 <= questions {
        return None;
    }
    let moves = counted(swings, "move");
    let text = format!("You made {moves} of over 30 points that no trigger had foreseen.");
    let practice = "When you forecast, write down what would change your mind and by how much.";
    Some(finding(Topic::Updating, text, practice))
}

fn words(words: &[Word]) -> Option<Finding> {
    for used in words {
        let (low, high) = used.range();
        if high.get() - low.get() >= 0.2 - 1e-9 {
            let word = &used.word;
            let text =
                format!("When you said \"{word}\", you meant anything from {low} to {high}.");
            return Some(finding(
                Topic::Words,
                text,
                "Give other people the number, not the word.",
            ));
        }
    }
    None
}

fn triggers(triggers: &Triggers) -> Finding {
    if triggers.fired == 0 {
        let text = "No trigger fired on these questions.".to_owned();
        let practice = "For each forecast, write one early sign that would move you, and where to.";
        return Finding { is_fault: false, ..finding(Topic::Updating, text, practice) };
    }
    let questions = counted(triggers.fired, "question");
    let toward = triggers.toward_outcome;
    let text =
        format!("Triggers fired on {questions}, and moved you toward the outcome on {toward}.");
    let are_working = toward * 2 > triggers.fired;
    let practice = if are_working {
        "Keep writing triggers: they are working."
    } else {
        "Choose signs that are much likelier if you are wrong than if you are right."
    };
    Finding { is_fault: !are_working, ..finding(Topic::Updating, text, practice) }
}
