//! The four-step review of one forecaster's resolved questions.
//!
//! The checklist is that of Fan (2026), doi:10.5281/zenodo.23764998: put numbers to words, start
//! from the base rate, write triggers beforehand, and keep score.
//!
//! ```
//! use calibrant::ledger::{Ledger, review::{Review, Scope}};
//!
//! let ledger = Ledger::parse(
//!     "# Will it ship?\nbase_rate: 50%\nstatus: resolved\noutcome: yes\n- 2026-04-01 · sam · 75% · on plan\n",
//! );
//! let review = Review::of(&ledger, "sam", &Scope::default());
//! assert_eq!(review.skill.last, Some(0.75));
//! ```

mod case;
mod findings;
#[cfg(all(test, feature = "app"))]
mod honesty;
mod kinds;
mod steps;

use std::collections::BTreeMap;

use jiff::civil::Date;
use schemars::JsonSchema;
use serde::Serialize;

pub use findings::{Finding, Topic};
pub use kinds::{Choices, Ranges, Surprise};
pub use steps::{Briers, Confident, OutsideView, Skills, Triggers, Word};

pub(crate) use case::Path;

use self::{case::Case, findings::Figures};
use super::{Doubt, Ledger, Quarter, Question};
use crate::scoring::{Comparison, Observation, Reliability, SHORT_RECORD, Scorer};

/// Which questions a review covers. The default is all of them.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scope {
    /// The first day of the period.
    pub since: Option<Date>,
    /// The last day of the period.
    pub until: Option<Date>,
    /// Only questions with this tag.
    pub tag: Option<String>,
    /// Seeds the chart's band.
    pub seed: u64,
    /// Whether to take the ledger as [`Ledger::strict`] gives it.
    pub strict: bool,
}

/// What one forecaster's record shows, step by step.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Review {
    /// Whose record it is.
    pub who: String,
    /// How many resolved yes/no questions it covers.
    pub n: usize,
    /// Whether that is under 30, which is too few to judge by.
    pub too_short: bool,
    /// Step 1: the numbers that each vague word stood for.
    pub words: Vec<Word>,
    /// Step 2: first forecasts against base rates.
    pub outside_view: OutsideView,
    /// Step 3: whether triggers moved forecasts the right way.
    pub triggers: Triggers,
    /// Step 4: Brier scores, from 0 (best) to 1.
    pub brier: Briers,
    /// Step 4: how far forecasts beat the base rates.
    pub skill: Skills,
    /// Step 4: the final forecasts against the base rates, on the questions that have one.
    pub against_base_rates: Comparison,
    /// How first forecasts of 70% or more turned out.
    pub confident: Confident,
    /// How many lines were retracted.
    pub retractions: usize,
    /// How many of the first and final forecasts have a doubt.
    pub doubtful: usize,
    /// The doubts about each of them.
    #[serde(skip)]
    pub(crate) doubts: Vec<Vec<Doubt>>,
    /// How many moves of over 30 points had no trigger.
    pub untriggered_swings: usize,
    /// The calibration chart of the final forecasts.
    pub calibration: Reliability,
    /// The scores of each quarter, oldest first.
    pub trend: Vec<QuarterScores>,
    /// The first forecasts of numbers and dates.
    pub ranges: Ranges,
    /// The final forecasts of choices.
    pub choices: Choices,
    /// How many questions, of any kind, had only someone's own judgement to settle them.
    pub self_judged: usize,
    /// Up to five final forecasts, of any kind, that were furthest from what happened.
    pub surprises: Vec<Surprise>,
    /// Of each yes/no question, in the order that they fell due.
    #[serde(skip)]
    pub(crate) paths: Vec<Path>,
    /// What stands out, and what to practise.
    pub findings: Vec<Finding>,
}

/// One quarter of the trend.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct QuarterScores {
    /// Such as `2026-Q2`.
    pub quarter: String,
    /// How many questions fell in it.
    pub n: usize,
    /// How many of them have a base rate.
    #[serde(skip)]
    pub(crate) with_base_rate: usize,
    /// Their Brier scores.
    pub brier: Briers,
    /// Their skill.
    pub skill: Skills,
}

impl Scope {
    /// Whether `question` has the tag, and falls in the period by [`Question::falls_on`].
    pub fn covers(&self, question: &Question, zone: &jiff::tz::TimeZone) -> bool {
        let day = || question.falls_on(zone);
        self.tag.as_ref().is_none_or(|tag| question.has_tag(tag))
            && self.since.is_none_or(|since| day().is_some_and(|day| day >= since))
            && self.until.is_none_or(|until| day().is_some_and(|day| day <= until))
    }
}

impl Review {
    /// Reviews the questions in `scope` that `who` forecast before the answer was known.
    pub fn of(ledger: &Ledger, who: &str, scope: &Scope) -> Self {
        let zone = &ledger.rules().timezone;
        let strict = scope.strict.then(|| ledger.strict());
        let ledger = strict.as_ref().unwrap_or(ledger);
        let mut questions = Vec::new();
        let mut cases = Vec::new();
        let mut retractions = 0;
        for question in ledger.questions() {
            if question.outcome.is_none() || !scope.covers(question, zone) {
                continue;
            }
            if question.timely_by(who).next().is_some() {
                questions.push(question);
            }
            if question.happened().is_some() {
                cases.extend(Case::for_forecaster(question, who));
                retractions += question.retracted().filter(|line| &*line.who == who).count();
            }
        }
        let cases: Vec<_> = cases.iter().collect();

        let lines = cases.iter().flat_map(|case| &case.lines);
        let words = Word::all(lines.map(|&(line, _)| line));
        let outside_view = OutsideView::from_cases(&cases);
        let triggers = Triggers::from_cases(&cases);
        let skill = Skills::from_cases(&cases);
        let against_base_rates = steps::against_base_rates(&cases);
        let confident = Confident::from_cases(&cases);
        let untriggered_swings = cases.iter().map(|case| case.untriggered_swings()).sum();
        let ranges = Ranges::of(&questions, who, zone);
        let findings = findings::findings(&Figures {
            questions: cases.len(),
            words: &words,
            outside_view: &outside_view,
            triggers: &triggers,
            skill: &skill,
            against_base_rates: &against_base_rates,
            confident: &confident,
            untriggered_swings,
            ranges: &ranges,
        });
        let doubts = doubts(&questions, who, zone);
        let finals: Vec<_> =
            cases.iter().map(|case| Observation::new(case.last(), case.happened)).collect();
        Self {
            who: who.to_owned(),
            n: cases.len(),
            too_short: (cases.len() as u64) < SHORT_RECORD,
            words,
            outside_view,
            triggers,
            brier: Briers::from_cases(&cases),
            skill,
            against_base_rates,
            confident,
            retractions,
            doubtful: doubts.len(),
            doubts,
            untriggered_swings,
            calibration: Scorer::new().with_seed(scope.seed).reliability(&finals),
            trend: trend(&cases, zone),
            ranges,
            choices: Choices::of(&questions, who),
            self_judged: questions.iter().filter(|question| question.is_self_judged()).count(),
            surprises: kinds::surprises(&questions, who),
            paths: paths(cases, zone),
            findings,
        }
    }

    /// How many questions of every kind it covers.
    pub(crate) fn questions(&self) -> usize {
        self.n + self.ranges.n + self.choices.n
    }
}

/// The doubts about each first or final forecast that has any.
fn doubts(questions: &[&Question], who: &str, zone: &jiff::tz::TimeZone) -> Vec<Vec<Doubt>> {
    let mut doubts = Vec::new();
    for question in questions.iter().filter(|question| question.final_by(who).is_some()) {
        let mut lines = question.timely_by(who);
        for line in [lines.next(), lines.next_back()].into_iter().flatten() {
            doubts.push(question.doubts(line, zone));
        }
    }
    doubts.retain(|doubts| !doubts.is_empty());
    doubts
}

fn paths(mut cases: Vec<&Case<'_>>, zone: &jiff::tz::TimeZone) -> Vec<Path> {
    cases.sort_by_cached_key(|case| case.question.falls_on(zone));
    cases.into_iter().map(Case::path).collect()
}

/// The scores of each quarter, oldest first.
fn trend(cases: &[&Case<'_>], zone: &jiff::tz::TimeZone) -> Vec<QuarterScores> {
    let mut quarters = BTreeMap::<_, Vec<_>>::new();
    for &case in cases {
        if let Some(day) = case.question.falls_on(zone) {
            quarters.entry(Quarter::of(day)).or_default().push(case);
        }
    }
    let mut trend = Vec::new();
    for (quarter, cases) in quarters {
        trend.push(QuarterScores {
            quarter: quarter.to_string(),
            n: cases.len(),
            with_base_rate: cases.iter().filter(|case| case.base_rate.is_some()).count(),
            brier: Briers::from_cases(&cases),
            skill: Skills::from_cases(&cases),
        });
    }
    trend
}

#[cfg(test)]
mod tests;
