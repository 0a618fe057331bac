//! What stands out in a review, in words that need no statistics.

use schemars::JsonSchema;
use serde::Serialize;

use super::Review;
use crate::{keyword::keywords, probability::number::whole_percent, text::counted};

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
}

/// The verdict on skill, then the two habits that most need work or most deserve keeping.
pub fn findings(review: &Review) -> Vec<Finding> {
    let habits = [anchoring, confidence, swings, words, triggers];
    let found =
        std::iter::once(skill(review)).chain(habits.iter().filter_map(|habit| habit(review)));
    found.take(if review.n == 0 { 0 } else { 3 }).collect()
}

fn finding(topic: Topic, text: String, practice: &str) -> Finding {
    Finding { topic, text, practice: practice.to_owned() }
}

fn skill(review: &Review) -> Finding {
    let (Some(skill), Some(interval)) = (review.skill.last, review.skill.last_interval) else {
        let text = "These questions have no base rate to beat, so the record cannot say whether your judgement adds anything.";
        return finding(
            Topic::BaseRates,
            text.to_owned(),
            "Before each forecast, write down how often such things happen.",
        );
    };
    let by = whole_percent(skill.abs());
    let result = match skill {
        0.005.. => format!("Your final forecasts beat the base rates, with {by} less error"),
        ..=-0.005 => {
            format!("Your final forecasts did worse than the base rates, with {by} more error")
        }
        _ => "Your final forecasts did as well as the base rates".to_owned(),
    };
    let questions = counted(review.outside_view.n, "question");
    let (luck, practice) = match interval.contains(0.0) {
        true => (
            format!("On {questions} that could be luck"),
            "Keep forecasting: many small questions that resolve soon settle this fastest.",
        ),
        false if skill > 0.0 => (
            format!("On {questions} that is more than luck"),
            "Keep the habit, and try it on harder questions.",
        ),
        false => (
            format!("On {questions} that is more than bad luck"),
            "Leave the base rate only for evidence that you can name.",
        ),
    };
    finding(Topic::Skill, format!("{result}. {luck}."), practice)
}

fn anchoring(review: &Review) -> Option<Finding> {
    let view = &review.outside_view;
    let gap = view.mean_gap?;
    let first = view.first_brier?;
    let halfway = view.halfway_brier?;
    let lean = match gap {
        0.05.. => format!("ran {:.0} points above the base rate on average", gap * 100.0),
        ..=-0.05 => format!("ran {:.0} points below the base rate on average", -gap * 100.0),
        _ => "strayed from the base rate to no benefit".to_owned(),
    };
    let text = format!(
        "Your first forecasts {lean}. Going halfway back would have cut their Brier score from {first:.3} to {halfway:.3}."
    );
    (first - halfway >= 0.01).then(|| {
        finding(
            Topic::BaseRates,
            text,
            "Write the base rate first, then move from it half as far as you feel like.",
        )
    })
}

fn confidence(review: &Review) -> Option<Finding> {
    let n = review.confident.n;
    let happened = review.confident.happened;
    let mean = review.confident.mean?;
    let gap = mean - happened as f64 / n as f64;
    let practice = match gap {
        0.15.. => "Before you say 70% or more, write down the likeliest way that it fails.",
        ..=-0.15 if n >= 10 => {
            "When the evidence is strong, say so: your confident forecasts can go higher."
        }
        _ => return None,
    };
    let text = format!(
        "When you first said 70% or more, you expected {:.1} of {n} to happen, and {happened} did.",
        mean * n as f64
    );
    (n >= 4).then(|| finding(Topic::Confidence, text, practice))
}

fn swings(review: &Review) -> Option<Finding> {
    let text = format!(
        "You made {} of over 30 points that no trigger had foreseen.",
        counted(review.untriggered_swings, "move")
    );
    let practice = "When you forecast, write down what would change your mind and by how much.";
    (review.untriggered_swings * 5 > review.n).then(|| finding(Topic::Updating, text, practice))
}

fn words(review: &Review) -> Option<Finding> {
    let ranges = review.words.iter().map(|word| (&word.word, word.range()));
    let (word, (low, high)) =
        ranges.into_iter().find(|(_, (low, high))| high.get() - low.get() >= 0.2 - 1e-9)?;
    let text = format!("When you said \"{word}\", you meant anything from {low} to {high}.");
    Some(finding(Topic::Words, text, "Give other people the number, not the word."))
}

fn triggers(review: &Review) -> Option<Finding> {
    let fired = review.triggers.fired;
    let toward = review.triggers.toward_outcome;
    let text = match fired {
        0 => "No trigger fired on these questions.".to_owned(),
        _ => format!(
            "Triggers fired on {}, and moved you toward the outcome on {toward}.",
            counted(fired, "question")
        ),
    };
    let practice = match fired {
        0 => "For each forecast, write one early sign that would move you, and where to.",
        _ if toward * 2 > fired => "Keep writing triggers: they are working.",
        _ => "Choose signs that are much likelier if you are wrong than if you are right.",
    };
    Some(finding(Topic::Updating, text, practice))
}
