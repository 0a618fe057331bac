//! The order in which the roles are settled.

use super::{
    advice,
    context::{Context, Said},
    doubts,
    forecasts::{self, KnownOutcome},
    outcome, pairs,
    predicted::{self, Log, Meaning},
    survey::{Survey, column_named, is_none, tracking},
    wide,
};
use crate::{
    Diagnostic, Result,
    tables::{
        formats::Table,
        options::ReadingOptions,
        reading::{ChanceColumn, Forecasts, Reading},
        truth::{Rule, Truth, same_value},
        verdict::Verdict,
    },
};

/// What a table is read for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Score,
    /// Questions may be imported without their outcomes.
    Import,
}

struct Proposal<'t> {
    survey: Survey<'t>,
    outcome: Said,
    predicted: Said,
    warnings: Vec<Diagnostic>,
}

/// The one reading that names and values support, or an error that asks which is meant.
pub fn propose(table: &Table, options: &ReadingOptions, purpose: Purpose) -> Result<Reading> {
    options.check()?;
    let mut proposal = Proposal::new(table, options)?;
    let given = proposal.given_chances()?;
    let is_wide = options.wide || given.len() > 1;
    let named = proposal.named_outcome()?;
    let mut context = None;
    if is_wide {
        // Every column that is left over is a forecaster, so the other roles come first.
        proposal.take(named);
        context = Some(Context::choose(&mut proposal.survey, true)?);
    }
    let chances = proposal.chances(given, named)?;
    let truth = proposal.truth(&chances, named, is_wide)?;
    if truth.is_none() {
        proposal.do_without_outcomes(purpose)?;
    }
    let context = match context {
        Some(context) => context,
        None => Context::choose(&mut proposal.survey, false)?,
    };
    proposal.finish(&chances, is_wide, truth, context)
}

impl<'t> Proposal<'t> {
    fn new(table: &'t Table, options: &'t ReadingOptions) -> Result<Self> {
        let mut survey = Survey::new(table, options)?;
        Context::reserve(&mut survey)?;
        let outcome = match &table.layout.joined {
            Some(joined) => Said::Column(joined.outcome),
            None => Said::from_option(&survey, options.outcome.as_ref())?,
        };
        let predicted = Said::from_option(&survey, options.predicted.as_ref())?;
        let mut proposal = Self { survey, outcome, predicted, warnings: Vec::new() };
        proposal.take(outcome.column());
        proposal.take(predicted.column());
        Ok(proposal)
    }

    fn take(&mut self, columns: impl IntoIterator<Item = usize>) {
        for column in columns {
            self.survey.take(column);
        }
    }

    /// The columns of probabilities that were named, or that stand beside their own outcomes.
    fn given_chances(&mut self) -> Result<Vec<usize>> {
        let mut columns = Vec::new();
        for name in &self.survey.options.probability {
            if !is_none(name) {
                columns.push(column_named(self.survey.layout, name)?);
            }
        }
        let mut seen = foldhash::HashSet::default();
        columns.retain(|&column| seen.insert(column));
        if let Some(pair) = pairs::choose(&self.survey, &columns, self.outcome.column())? {
            columns = vec![pair.chance];
            if self.outcome == Said::Nothing {
                self.outcome = Said::Column(pair.outcome);
                self.survey.take(pair.outcome);
            }
        }
        self.take(columns.clone());
        Ok(columns)
    }

    fn named_outcome(&self) -> Result<Option<usize>> {
        match (self.outcome, self.predicted) {
            (Said::Nothing, Said::Column(predicted)) => {
                predicted::label_for(&self.survey, predicted).map(Some)
            }
            (Said::Nothing, _) => outcome::by_name(&self.survey),
            (said, _) => Ok(said.column()),
        }
    }

    fn chances(&mut self, given: Vec<usize>, named: Option<usize>) -> Result<Vec<usize>> {
        if !given.is_empty() {
            return Ok(given);
        }
        let likely = named.or_else(|| outcome::by_name_alone(&self.survey));
        let sole = match outcome::yes_no_columns(&self.survey)[..] {
            [column] => Some(column),
            _ => None,
        };
        let values = match (predicted::find(&self.survey, self.outcome.column()), named.or(sole)) {
            (_, Some(column)) => self.survey.outcomes(&self.truth_of(column)),
            (Some(log), None) => self.survey.outcomes(&log.truth()),
            (None, None) => Vec::new(),
        };
        let chances = if self.survey.options.wide {
            let (chances, note) =
                wide::choose(&self.survey, &KnownOutcome { column: named, values })?;
            self.warnings.extend(note);
            chances
        } else {
            vec![forecasts::choose(&self.survey, &KnownOutcome { column: likely, values })?]
        };
        self.take(chances.clone());
        Ok(chances)
    }

    /// How a column is read as outcomes: as the user said, or else as its values show.
    fn truth_of(&self, column: usize) -> Truth {
        let options = self.survey.options;
        let rule = if let Said::Column(predicted) = self.predicted {
            Rule::Matches(predicted)
        } else if let Some(least) = options.yes_above {
            Rule::Above(least)
        } else if !options.yes.is_empty() {
            self.labels(column)
        } else if options.void.iter().any(|void| same_value(void, "-1")) {
            Rule::WORDS
        } else {
            self.survey.profile(column).own_rule()
        };
        Truth { void: options.void.clone(), ..Truth::new(column, rule) }
    }

    /// A word such as "open" or "none" is skipped, unless no other value could mean no.
    fn labels(&self, column: usize) -> Rule {
        let yes = self.survey.options.yes.clone();
        let strict = Truth::new(column, Rule::labels(yes.clone()));
        if self.survey.outcomes(&strict).contains(&Some(false)) {
            return strict.rule;
        }
        let no = ["active", "none", "open", "pending", "unresolved", "unknown"];
        Rule::Labels { yes, no: no.map(String::from).to_vec() }
    }

    fn truth(
        &mut self,
        chances: &[usize],
        named: Option<usize>,
        is_wide: bool,
    ) -> Result<Option<Truth>> {
        if self.outcome == Said::NoColumn {
            return Ok(None);
        }
        let options = self.survey.options;
        let has_rule = self.predicted != Said::Nothing
            || !options.yes.is_empty()
            || options.yes_above.is_some();
        let mut truth = None;
        if !has_rule && !is_wide {
            truth = self.truth_of_log(chances[0])?;
        } else if !has_rule {
            truth = self.truth_of_confidences(chances);
        }
        if truth.is_none() {
            let column = self.outcome_column(chances[0], named)?;
            truth = column.map(|column| self.truth_of(column));
        }
        let Some(mut truth) = truth else { return Ok(None) };
        self.survey.take(truth.column);
        if !has_rule
            && truth.rule == Rule::WORDS
            && !self.survey.profile(truth.column).has_word("won win lost loss")
        {
            predicted::check_traded_side(&self.survey, chances[0], truth.column)?;
        }
        truth.state = outcome::state(&self.survey, truth.column);
        self.take(truth.state);
        if let Rule::Matches(predicted) = truth.rule {
            self.survey.take(predicted);
            truth.is_per_row = true;
        }
        truth.is_per_row |= self.survey.heading(truth.column).is_correctness();
        Ok(Some(truth))
    }

    /// The truth of a table with true and predicted labels, unless it is like any other table's.
    fn truth_of_log(&mut self, chance: usize) -> Result<Option<Truth>> {
        let survey = &self.survey;
        let Some(log) = predicted::find(survey, self.outcome.column()) else { return Ok(None) };
        let is_spelt_out = self.outcome != Said::Nothing
            && !survey.options.probability.is_empty()
            && survey.profile(log.label).is_yes_no();
        match log.meaning(survey, chance) {
            Meaning::Confidence if is_spelt_out => {
                self.warnings.push(doubts::looks_like_confidence(survey, chance, log.predicted));
                Ok(None)
            }
            _ if is_spelt_out => Ok(None),
            Meaning::Confidence => Ok(Some(self.confidence_truth(log))),
            Meaning::ChanceOf(class) if self.means_yes(log.label, class) => {
                Ok(Some(self.truth_of(log.label)))
            }
            Meaning::ChanceOf(class) => {
                Err(Log::ask(survey, chance, vec![log.chance_suggestion(survey, chance, class)]))
            }
            // A yes/no outcome beside many labels needs neither of them.
            Meaning::Unclear(None) if self.has_other_outcome(log) => Ok(None),
            Meaning::Unclear(class) => {
                let mut suggestions = Vec::new();
                suggestions.extend(class.map(|class| log.chance_suggestion(survey, chance, class)));
                if survey.heading(chance).is_general() {
                    suggestions.push(log.confidence_suggestion(survey, chance));
                }
                Err(Log::ask(survey, chance, suggestions))
            }
        }
    }

    /// The truth of a wide table in which each column is a confidence in one predicted label.
    fn truth_of_confidences(&self, chances: &[usize]) -> Option<Truth> {
        let survey = &self.survey;
        let log = predicted::find(survey, self.outcome.column())?;
        let is_confidence = |&chance: &usize| {
            survey.heading(chance).is_confidence()
                && matches!(log.meaning(survey, chance), Meaning::Confidence)
        };
        chances.iter().all(is_confidence).then(|| self.confidence_truth(log))
    }

    fn means_yes(&self, column: usize, class: &str) -> bool {
        self.survey.profile(column).outcome_share() >= 0.5
            && Verdict::parse(class).happened() == Some(true)
    }

    fn has_other_outcome(&self, log: Log) -> bool {
        let is_other =
            |column: usize| column != log.label && self.survey.profile(column).is_yes_no();
        outcome::by_name(&self.survey).is_ok_and(|column| column.is_some_and(is_other))
    }

    /// The file's own marks come first, as they may accept an answer that is not the label to the letter.
    fn confidence_truth(&self, log: Log) -> Truth {
        let marks =
            self.survey.free(|profile| profile.heading.is_correctness() && profile.is_yes_no());
        match marks[..] {
            [column] if self.outcome == Said::Nothing => self.truth_of(column),
            _ => Truth { void: self.survey.options.void.clone(), ..log.truth() },
        }
    }

    fn outcome_column(&mut self, chance: usize, named: Option<usize>) -> Result<Option<usize>> {
        let survey = &self.survey;
        let chances = survey.chances(chance);
        if let Some(column) = named {
            if self.outcome != Said::Nothing
                || self.truth_of(column).rule != survey.profile(column).own_rule()
            {
                return Ok(named);
            }
            if let Some(marks) = outcome::marks_beside(survey, column, chance)? {
                return Ok(Some(marks));
            }
            outcome::check_rivals(survey, column, &chances)?;
            return Ok(named);
        }
        let Some(column) =
            outcome::by_values(survey, &chances).or_else(|| outcome::lone_resolved(survey))
        else {
            return Ok(outcome::by_name_alone(survey));
        };
        if !tracking(&chances, &survey.plain_outcomes(column))
            .is_some_and(|tracking| tracking.is_clear())
        {
            self.warnings.push(doubts::guessed_outcome(survey, column));
        }
        Ok(Some(column))
    }

    fn do_without_outcomes(&mut self, purpose: Purpose) -> Result<()> {
        let options = self.survey.options;
        let is_expected = !options.yes.is_empty()
            || options.yes_above.is_some()
            || self.predicted.column().is_some();
        if purpose == Purpose::Score || is_expected {
            return Err(outcome::ask_which(&self.survey, &[]));
        }
        if let (Said::Nothing, Some(&candidate)) =
            (self.outcome, outcome::yes_no_columns(&self.survey).first())
        {
            self.warnings.push(doubts::unread_outcomes(&self.survey, candidate));
        }
        Ok(())
    }

    fn finish(
        self,
        chances: &[usize],
        is_wide: bool,
        truth: Option<Truth>,
        context: Context,
    ) -> Result<Reading> {
        let Self { survey, mut warnings, .. } = self;
        let outcomes = truth.as_ref().map(|truth| survey.outcomes(truth)).unwrap_or_default();
        let mut outcome_advice = Vec::new();
        if !is_wide {
            forecasts::check_scale(&survey, chances[0], &outcomes)?;
            warnings.extend(doubts::ratings(&survey, chances[0], &outcomes));
            warnings.extend(doubts::subjects_as_forecasters(&survey, &context));
            warnings.extend(doubts::unnamed_forecasters(&survey, &context));
        }
        warnings.extend(chances.iter().find_map(|&chance| doubts::mixed_scales(&survey, chance)));
        if let Some(truth) = &truth {
            outcome_advice = advice::for_outcomes(&survey, truth, &survey.chances(chances[0]));
            warnings.extend(doubts::unknown_states(&survey, truth));
            warnings.extend(doubts::one_sided(&survey, truth));
            warnings.extend(doubts::right_and_wrong(&survey, chances[0], truth));
        }
        warnings.extend(doubts::ignored_weights(&survey));
        let scaled = |&column: &usize| ChanceColumn { column, scaling: survey.scaling(column) };
        let forecasts = if is_wide {
            Forecasts::Wide(chances.iter().map(scaled).collect())
        } else {
            Forecasts::Long(scaled(&chances[0]))
        };
        let name = &survey.layout.name;
        Ok(Reading {
            forecasts,
            truth,
            forecaster: context.forecaster,
            question: context.question,
            time: context.time,
            time_of_day: context.time_of_day,
            resolved: context.resolved,
            deadline: context.deadline,
            base_rate: context.base_rate,
            weight: context.weight,
            warnings: warnings.into_iter().map(|warning| warning.in_file(name)).collect(),
            tie: context.tie,
            outcome_advice,
            filter: survey.filter,
        })
    }
}
