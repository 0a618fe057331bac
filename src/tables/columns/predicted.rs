//! A log with a true label, a predicted label and a number, which is either confidence that the
//! prediction is right or the chance of one of two classes.

use super::{
    ask, outcome,
    survey::{Survey, auc, paired},
};
use crate::{
    Error, Result,
    diagnostic::{Change, Control, Remedy, Suggestion},
    tables::{
        cells::is_missing,
        truth::{Rule, Truth, same_value},
        verdict::Verdict,
    },
    text::quoted,
};

#[derive(Clone, Copy)]
pub struct Log {
    pub label: usize,
    pub predicted: usize,
}

/// What the number in a log is.
pub enum Meaning<'t> {
    Confidence,
    ChanceOf(&'t str),
    /// It may be confidence, or the chance of this class.
    Unclear(Option<&'t str>),
}

/// The columns of true and predicted labels, if the table has both.
pub fn find(survey: &Survey<'_>, given_label: Option<usize>) -> Option<Log> {
    let predictions = survey.free(|profile| {
        let holds_classes = !profile.is_numeric() || profile.is_whole_numbers();
        (profile.heading.is_prediction() || profile.heading.is("answer")) && holds_classes
    });
    let mut logs = Vec::new();
    for label in labels(survey, given_label).into_iter().take(10) {
        for &predicted in predictions.iter().take(10) {
            let log = Log { label, predicted };
            if label != predicted && log.shares_classes(survey) {
                logs.push(log);
            }
        }
    }
    // A label and its name give the same result, and two models' answers do not.
    let first = *logs.first()?;
    let outcomes = survey.outcomes(&first.truth());
    logs.iter().all(|log| survey.outcomes(&log.truth()) == outcomes).then_some(first)
}

/// Asks about a list of trades, whose price may be that of yes or of the side that was bought.
pub fn check_traded_side(survey: &Survey<'_>, chance: usize, label: usize) -> Result<()> {
    let sides = survey.free(|profile| profile.heading.has("side position") && profile.is_yes_no());
    let heading = survey.heading(chance);
    let (Some(&predicted), true) = (sides.first(), heading.has("price") && !heading.has("yes"))
    else {
        return Ok(());
    };
    let log = Log { label, predicted };
    let suggestions = vec![
        log.confidence_suggestion(survey, chance),
        log.chance_suggestion(survey, chance, "yes"),
    ];
    Err(Log::ask(survey, chance, suggestions))
}

/// The true labels that go with a column of predictions that the user has named.
pub fn label_for(survey: &Survey<'_>, predicted: usize) -> Result<usize> {
    let mut labels = labels(survey, None);
    if labels.len() > 1 {
        labels.retain(|&label| Log { label, predicted }.shares_classes(survey));
    }
    let outcomes = |label: usize| survey.outcomes(&Log { label, predicted }.truth());
    match labels.first() {
        Some(&first) if labels.iter().all(|&label| outcomes(label) == outcomes(first)) => Ok(first),
        _ => Err(outcome::ask_which(survey, &labels)),
    }
}

/// The columns that may hold the true label.
fn labels(survey: &Survey<'_>, given: Option<usize>) -> Vec<usize> {
    if let Some(column) = given {
        return if survey.heading(column).is_correctness() { Vec::new() } else { vec![column] };
    }
    let mut labels = survey.free(|profile| {
        let says_if_right = profile.heading.is_correctness() && profile.is_yes_no()
            || profile.has_word("right wrong correct incorrect won lost");
        outcome::rank(profile).is_some() && !says_if_right && profile.filled > 0
    });
    // Beside a gold answer, `answer` is the one that was given.
    if labels.len() > 1 {
        labels.retain(|&column| !survey.heading(column).is("answer"));
    }
    labels.sort_by_key(|&column| outcome::rank(survey.profile(column)));
    labels
}

impl Log {
    pub fn truth(self) -> Truth {
        Truth::new(self.label, Rule::Matches(self.predicted))
    }

    fn shares_classes(self, survey: &Survey<'_>) -> bool {
        let classes = &survey.profile(self.label).values;
        let answers = &survey.profile(self.predicted).values;
        let is_class = |answer: &str| classes.iter().any(|(class, _)| same_value(class, answer));
        let tried = answers.iter().take(50);
        let shared = tried.clone().filter(|(answer, _)| is_class(answer)).count();
        let is_sometimes_right = survey.outcomes(&self.truth()).contains(&Some(true));
        // Percentages such as 0 and 70 beside 0/1 outcomes share one value by accident.
        if survey.profile(self.label).is_yes_no() && survey.profile(self.predicted).is_numeric() {
            return survey.profile(self.predicted).is_yes_no();
        }
        is_sometimes_right || (shared > 0 && shared == tried.count())
    }

    pub fn meaning<'t>(self, survey: &Survey<'t>, chance: usize) -> Meaning<'t> {
        let heading = survey.heading(chance);
        let chances = survey.chances(chance);
        let is_never_low = chances.iter().flatten().all(|&chance| chance >= 0.5);
        let Some([first, second]) = self.two_classes(survey) else {
            let is_confidence = is_never_low || heading.is_general() || heading.is_confidence();
            return if is_confidence { Meaning::Confidence } else { Meaning::Unclear(None) };
        };
        for (high, low) in [(first, second), (second, first)] {
            let is_high: Vec<_> = survey
                .cells(self.predicted)
                .map(|answer| (!is_missing(answer)).then(|| same_value(answer, high)))
                .collect();
            let pairs = paired(&chances, &is_high);
            let when_low: Vec<_> =
                pairs.iter().filter(|(_, is_high)| !is_high).map(|pair| pair.0).collect();
            let under_half = when_low.iter().filter(|&&chance| chance < 0.5).count();
            let follows = when_low.len() == pairs.len() || auc(&chances, &is_high) >= 0.9;
            if follows && under_half * 2 > when_low.len() {
                return Meaning::ChanceOf(high);
            }
            // Every prediction is a yes, so that both readings give one result.
            if when_low.is_empty()
                && Verdict::parse(high).happened() == Some(true)
                && !low.is_empty()
            {
                return Meaning::ChanceOf(high);
            }
        }
        let lows = chances.iter().flatten().filter(|&&chance| chance < 0.5).count();
        let yes = [first, second]
            .into_iter()
            .find(|class| Verdict::parse(class).happened() == Some(true));
        if heading.is_confidence() && lows * 5 <= chances.len() {
            return Meaning::Confidence;
        }
        // A threshold above a half leaves a chance of yes high, yet in order of the prediction.
        let is_in_order = auc(&chances, &survey.plain_outcomes(self.predicted)) == 1.0;
        if is_never_low && !is_in_order { Meaning::Confidence } else { Meaning::Unclear(yes) }
    }

    /// The two classes, unless there are more.
    fn two_classes<'t>(self, survey: &Survey<'t>) -> Option<[&'t str; 2]> {
        let mut classes: Vec<&str> = Vec::new();
        for column in [self.label, self.predicted] {
            for &(text, _) in &survey.profile(column).values {
                let is_class = matches!(Verdict::parse(text), Verdict::Happened(_) | Verdict::Text);
                if is_class && !classes.iter().any(|class| same_value(class, text)) {
                    classes.push(text);
                }
                if classes.len() > 2 {
                    return None;
                }
            }
        }
        match classes[..] {
            [first, second] => Some([first, second]),
            // The first rows of a sorted file may have only one.
            [only] => Some([only, if Verdict::parse(only).happened()? { "0" } else { "1" }]),
            _ => None,
        }
    }

    pub fn confidence_suggestion(self, survey: &Survey<'_>, chance: usize) -> Suggestion {
        let meaning = format!(
            "{} is confidence that {} is right",
            survey.quoted(chance),
            survey.quoted(self.predicted)
        );
        Suggestion::new(meaning, vec![Control::Predicted.set(survey.handle(self.predicted))])
    }

    pub fn chance_suggestion(self, survey: &Survey<'_>, chance: usize, class: &str) -> Suggestion {
        let meaning = format!(
            "{} is the chance that {} is {}",
            survey.quoted(chance),
            survey.quoted(self.label),
            quoted(class)
        );
        let mut changes = vec![Control::Yes.set(class)];
        if survey.options.outcome.is_none() {
            changes.insert(0, Control::Outcome.set(survey.handle(self.label)));
        }
        Suggestion::new(meaning, changes)
    }

    pub fn ask(survey: &Survey<'_>, chance: usize, suggestions: Vec<Suggestion>) -> Error {
        let message = format!("cannot tell what {} is the chance of", survey.quoted(chance));
        let remedy = Remedy::new(
            "If it is confidence in a predicted answer, name that column with {}. If it is the chance of one outcome, name the outcome with {}.",
            [Change::Use(Control::Predicted), Change::Use(Control::Yes)],
        );
        ask::question(survey, message, remedy, suggestions)
    }
}
