//! Choosing the columns that say who, what and when.

use super::{
    ask,
    profile::Profile,
    survey::{Survey, column_named, is_none},
};
use crate::{
    Error, Result,
    diagnostic::{Control, Remedy},
    tables::{
        dates::{DateOrder, DateReader, time_of_day},
        role::Role,
    },
};

/// What the user has said about a role.
#[derive(Clone, Copy, PartialEq)]
pub enum Said {
    Nothing,
    NoColumn,
    Column(usize),
}

#[derive(Default)]
pub struct Context {
    pub forecaster: Option<usize>,
    pub question: Vec<usize>,
    pub time: Option<usize>,
    pub time_of_day: Option<usize>,
    pub resolved: Option<usize>,
    pub deadline: Option<usize>,
    pub base_rate: Option<usize>,
    pub weight: Option<usize>,
    pub tie: Option<Error>,
}

impl Said {
    pub fn from_option(survey: &Survey<'_>, name: Option<&String>) -> Result<Self> {
        match name {
            None => Ok(Self::Nothing),
            Some(name) if is_none(name) => Ok(Self::NoColumn),
            Some(name) => column_named(survey.layout, name).map(Self::Column),
        }
    }

    pub fn column(self) -> Option<usize> {
        match self {
            Self::Column(column) => Some(column),
            Self::Nothing | Self::NoColumn => None,
        }
    }
}

impl Context {
    /// Takes the columns that were named for these roles, so that no other role does.
    pub fn reserve(survey: &mut Survey<'_>) -> Result<()> {
        let options = survey.options;
        let single = [&options.forecaster, &options.time, &options.resolved, &options.weight];
        for name in single.into_iter().flatten().chain(&options.question) {
            if let Some(column) = Said::from_option(survey, Some(name))?.column() {
                survey.take(column);
            }
        }
        Ok(())
    }

    pub fn choose(survey: &mut Survey<'_>, is_wide: bool) -> Result<Self> {
        let options = survey.options;
        let mut context = Self::default();
        if !is_wide {
            context.forecaster =
                context.pick(survey, Role::Forecaster, options.forecaster.as_ref())?;
        }
        for name in &options.question {
            context.question.extend(Said::from_option(survey, Some(name))?.column());
        }
        if options.question.is_empty() {
            let column = context.pick(survey, Role::Question, None)?;
            context.question.extend(column);
            if let (None, Some(joined)) = (column, &survey.layout.joined) {
                context.question.clone_from(&joined.keys);
            }
        }
        let clocks =
            survey.free(|profile| profile.heading.is("time") && holds_clock_times(profile));
        if let Some(&clock) = clocks.first() {
            survey.take(clock);
        }
        context.time = context.pick(survey, Role::Time, options.time.as_ref())?;
        if context.time.is_some() {
            context.time_of_day = clocks.first().copied();
        }
        context.resolved = context.pick(survey, Role::Resolved, options.resolved.as_ref())?;
        context.deadline = context.pick(survey, Role::Deadline, None)?;
        context.base_rate = context.pick(survey, Role::BaseRate, None)?;
        context.weight = Said::from_option(survey, options.weight.as_ref())?.column();
        Ok(context)
    }

    /// The column that was given, or else the one with the most usual name.
    fn pick(
        &mut self,
        survey: &mut Survey<'_>,
        role: Role,
        given: Option<&String>,
    ) -> Result<Option<usize>> {
        let said = Said::from_option(survey, given)?;
        if said != Said::Nothing {
            return Ok(said.column());
        }
        let columns = best_named(survey, role);
        let Some(&first) = columns.first() else { return Ok(None) };
        if self.tie.is_none() {
            self.tie = tie(survey, role, &columns);
        }
        survey.take(first);
        Ok(Some(first))
    }
}

/// The free columns that share the most usual name for the role.
pub fn best_named(survey: &Survey<'_>, role: Role) -> Vec<usize> {
    let mut columns =
        survey.free(|profile| profile.heading.rank(role).is_some() && fits(profile, role));
    let rank = |column: usize| survey.heading(column).rank(role);
    let best = columns.iter().filter_map(|&column| rank(column)).min();
    columns.retain(|&column| rank(column) == best);
    columns
}

fn fits(profile: &Profile<'_>, role: Role) -> bool {
    match role {
        Role::Question => !holds_classes(profile),
        Role::Resolved => !profile.is_yes_no() && holds_times(profile),
        _ => true,
    }
}

/// Whether a column such as `prediction` holds a model's classes, and not claims.
fn holds_classes(profile: &Profile<'_>) -> bool {
    let distinct = profile.values.len();
    let repeats = distinct <= 20 && distinct * 3 <= profile.filled * 2;
    let is_classes = repeats || profile.outcome_share() > 0.5 || profile.is_numeric();
    profile.heading.rank(Role::Probability).is_some() && is_classes && !profile.is_sentences()
}

/// Whether most values are dates, or the numbers of rounds.
fn holds_times(profile: &Profile<'_>) -> bool {
    let is_date = |text: &str| {
        [DateOrder::Dmy, DateOrder::Mdy]
            .iter()
            .any(|&order| DateReader::new(order).read(text).is_ok())
    };
    let tried = profile.values.iter().take(20);
    let dates = tried.clone().filter(|(text, _)| is_date(text)).count();
    profile.is_numeric() || dates * 2 >= tried.count()
}

fn holds_clock_times(profile: &Profile<'_>) -> bool {
    profile.filled > 0 && profile.values.iter().take(20).all(|(text, _)| time_of_day(text).is_ok())
}

/// The question to ask if rows are to be chosen by this role, and two columns would choose others.
fn tie(survey: &Survey<'_>, role: Role, columns: &[usize]) -> Option<Error> {
    let control = match role {
        Role::Forecaster => Control::Forecaster,
        Role::Question => Control::Question,
        Role::Time => Control::Time,
        Role::Resolved => Control::Resolved,
        _ => return None,
    };
    let first = *columns.first()?;
    let rival =
        *columns.iter().find(|&&other| grouping(survey, other) != grouping(survey, first))?;
    let message = format!(
        "either {} or {} could be the {}",
        survey.quoted(first),
        survey.quoted(rival),
        control.name()
    );
    let remedy = Remedy::new("Name one with {}.", [control.set("COLUMN")]);
    let suggestions = [first, rival].map(|column| ask::use_column(survey, control, column));
    Some(ask::question(survey, message, remedy, suggestions.to_vec()))
}

/// For each row, the first row that has the same value.
fn grouping(survey: &Survey<'_>, column: usize) -> Vec<usize> {
    let mut first_rows = foldhash::HashMap::default();
    let rows = survey.cells(column).enumerate();
    rows.map(|(row, text)| *first_rows.entry(text).or_insert(row)).collect()
}
