//! The options of a Fatebook question, which the export does not mark as exclusive or not.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use crate::{
    ledger::{
        Entry, Estimate, Forecast, Kind, Outcome, Question, Status, check_options, names,
        origin::OPTION,
    },
    probability::{Probability, number},
};

/// Rows this close together were entered, or resolved, in one go.
const SITTING: SignedDuration = SignedDuration::from_mins(1);
/// How far each option's chance may be out through rounding.
const ROUNDING: f64 = 0.005;

/// One option as a yes/no question. A question without options has one with no name.
pub struct ChoiceOption {
    pub name: String,
    pub question: Question,
}

/// What one forecaster gave for every option at one time.
struct Sitting {
    time: Timestamp,
    who: Arc<str>,
    chances: Vec<Probability>,
}

/// Resolving a question as ambiguous or as "other" sets all its options to NO at once.
pub fn could_be_ambiguous(options: &[ChoiceOption]) -> bool {
    let is_no = |option: &ChoiceOption| {
        !option.name.is_empty() && option.question.happened() == Some(false)
    };
    options.iter().all(is_no) && are_resolved_together(options)
}

/// One choice question if the options exclude each other, and else a yes/no question for each.
pub fn questions(options: Vec<ChoiceOption>) -> Vec<Question> {
    if let Some(choice) = as_choice(&options) {
        return vec![choice];
    }
    let mut questions = Vec::new();
    for ChoiceOption { name, mut question } in options {
        if !name.is_empty() {
            question.title = format!("{} ({name})", question.title);
            question.notes[0] += &format!("{OPTION}{name}");
        }
        questions.push(question);
    }
    questions
}

fn are_resolved_together(options: &[ChoiceOption]) -> bool {
    let times = || options.iter().filter_map(|option| option.question.resolved);
    let is_one_status =
        options.iter().all(|option| option.question.status == options[0].question.status);
    is_one_status
        && times()
            .min()
            .zip(times().max())
            .is_none_or(|(first, last)| last.duration_since(first) <= SITTING)
}

/// Returns `None` if the options could both be true, or were not all forecast.
fn as_choice(options: &[ChoiceOption]) -> Option<Question> {
    let mut names: Vec<_> =
        options.iter().map(|option| names::made_safe(&option.name, "·|<\\")).collect();
    let happened: Vec<_> = (0..options.len())
        .filter(|&place| options[place].question.happened() == Some(true))
        .collect();
    if names.iter().any(String::is_empty)
        || names.len() < 2
        || happened.len() > 1
        || !are_resolved_together(options)
    {
        return None;
    }
    let mut sittings = sittings(options)?;
    let slack = ROUNDING * options.len() as f64 + 1e-9;
    if sittings.iter().any(|sitting| sitting.rest() < -slack) {
        return None;
    }
    // Fatebook lets none of the options happen, and gives that whatever probability is left.
    let is_resolved = options[0].question.status == Status::Resolved;
    if sittings.iter().any(|sitting| sitting.rest() > slack) || (is_resolved && happened.is_empty())
    {
        names.push("None of these".to_owned());
        for sitting in &mut sittings {
            sitting
                .chances
                .push(Probability::saturating(number::to_figures(sitting.rest(), 9)).rounded(6));
        }
    }
    check_options(&names).ok()?;
    let entry = |Sitting { time, who, chances }| {
        Entry::Forecast(Forecast::new(time, who, Estimate::Probabilities(chances), String::new()))
    };
    Some(Question {
        outcome: is_resolved
            .then(|| Outcome::Option(happened.first().copied().unwrap_or(options.len()))),
        kind: Kind::Choice(names),
        entries: sittings.into_iter().map(entry).collect(),
        ..options[0].question.clone()
    })
}

/// Each forecaster's rows within a minute as one forecast, in which an option left alone keeps its
/// last value. Nothing if someone's first rows leave an option out.
fn sittings(options: &[ChoiceOption]) -> Option<Vec<Sitting>> {
    let mut rows = Vec::new();
    for (place, option) in options.iter().enumerate() {
        rows.extend(option.question.forecasts().map(|line| (line, place)));
    }
    rows.sort_by_key(|(line, _)| (line.who.clone(), line.time));
    let mut sittings = Vec::new();
    for mut own in rows.chunk_by(|a, b| a.0.who == b.0.who) {
        let mut chances = vec![None; options.len()];
        while let Some(&(first, _)) = own.first() {
            let length =
                own.partition_point(|(line, _)| line.time.duration_since(first.time) <= SITTING);
            for &(line, place) in &own[..length] {
                chances[place] = line.estimate.probability();
            }
            own = &own[length..];
            let chances = chances.iter().copied().collect::<Option<_>>()?;
            sittings.push(Sitting { time: first.time, who: first.who.clone(), chances });
        }
    }
    Some(sittings)
}

impl Sitting {
    fn rest(&self) -> f64 {
        1.0 - self.chances.iter().map(|chance| chance.get()).sum::<f64>()
    }
}
