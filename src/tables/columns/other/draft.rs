//! The columns of the forecasts and the outcome, and the ways of finding one that each shape shares.

use crate::{
    Diagnostic, Result,
    diagnostic::Control,
    probability::number,
    tables::{
        cells::{Chance, Scale, ScaleEvidence, bare_amount, comma_amount},
        columns::{
            ask,
            context::Said,
            outcome,
            profile::Profile,
            survey::{Survey, column_named},
        },
        other_reading::{Level, OutcomeColumns, Shape},
    },
};

pub struct Draft {
    pub shape: Shape,
    pub outcome: Option<OutcomeColumns>,
    pub row_type: Option<(usize, &'static str)>,
    pub warnings: Vec<Diagnostic>,
}

impl Draft {
    pub fn new(shape: Shape, outcome: Option<OutcomeColumns>) -> Self {
        Self { shape, outcome, row_type: None, warnings: Vec::new() }
    }

    /// Every column that it gives a role.
    pub fn columns(&self) -> Vec<usize> {
        let mut columns = self.shape.columns();
        match self.shape {
            Shape::OptionRows { option, .. } => columns.push(option),
            Shape::Range(range) => {
                columns.extend(range.unit);
                if let Level::Column(level) = range.level {
                    columns.push(level);
                }
            }
            Shape::OptionColumns { .. } | Shape::Quantiles { .. } => {}
        }
        columns.extend(self.outcome.iter().flat_map(OutcomeColumns::columns));
        columns.extend(self.row_type.map(|(column, _)| column));
        columns
    }
}

/// The column that was named, or else the only one of `candidates`.
pub fn required(
    survey: &Survey<'_>,
    control: Control,
    given: Option<&String>,
    candidates: &[usize],
) -> Result<usize> {
    if let Some(name) = given {
        let column = column_named(survey.layout, name)?;
        // A namesake in the file of outcomes has taken the name, but cannot hold the forecasts.
        let is_theirs =
            survey.layout.joined.as_ref().is_some_and(|joined| joined.outcome == column);
        return if is_theirs {
            column_named(survey.layout, &format!("replaced {name}"))
        } else {
            Ok(column)
        };
    }
    match candidates {
        [column] => Ok(*column),
        _ => {
            let suggestions =
                candidates.iter().map(|&column| ask::use_column(survey, control, column));
            Err(ask::which_column(survey, control, suggestions.collect()))
        }
    }
}

/// Whether most of a column's values are numbers, perhaps with separators or a sign of money.
pub fn holds_amounts(profile: &Profile<'_>) -> bool {
    let is_amount = |text: &str| {
        let digits = bare_amount(text).trim_end_matches('%');
        number::amount(digits).is_some() || comma_amount(digits).is_some()
    };
    let amounts = profile.values.iter().filter(|(text, _)| is_amount(text)).map(|(_, count)| count);
    profile.filled > 0 && amounts.sum::<usize>() * 2 > profile.filled
}

/// The column of the numbers that came, if one was named or one name says so best.
pub fn amount_outcome(survey: &Survey<'_>, said: Said, taken: &[usize]) -> Result<Option<usize>> {
    if said != Said::Nothing {
        return Ok(said.column());
    }
    let rank = |profile: &Profile<'_>| {
        let is_plain =
            profile.heading.is("truevalue oraclevalue realvalue correctanswer trueanswer");
        if is_plain { Some(1) } else { outcome::rank(profile) }
    };
    let mut columns = survey.free(|profile| {
        let may_be_open = profile.is_undecided() && rank(profile) <= Some(1);
        let is_mark = profile.is_yes_no() && rank(profile) > Some(1);
        rank(profile).is_some() && !is_mark && (holds_amounts(profile) || may_be_open)
    });
    columns.retain(|column| !taken.contains(column));
    // Beside `actual`, an `outcome` of 0 and 1 says only whether the range held it.
    if columns.iter().any(|&column| !survey.profile(column).is_yes_no()) {
        columns.retain(|&column| !survey.profile(column).is_yes_no());
    }
    let best = columns.iter().filter_map(|&column| rank(survey.profile(column))).min();
    columns.retain(|&column| rank(survey.profile(column)) == best);
    if columns.is_empty() {
        return Ok(None);
    }
    required(survey, Control::Outcome, None, &columns).map(Some)
}

/// The columns that might hold the true label, with the likeliest name first.
pub fn label_candidates(survey: &Survey<'_>, said: Said) -> Vec<usize> {
    if said != Said::Nothing {
        return said.column().into_iter().collect();
    }
    let mut columns =
        survey.free(|profile| outcome::rank(profile).is_some() && !profile.heading.is_prediction());
    columns.sort_by_key(|&column| outcome::rank(survey.profile(column)));
    columns.truncate(10);
    columns
}

/// The scale that was given, or else the one on which these columns' chances are written.
pub fn scale_of(survey: &Survey<'_>, columns: &[usize]) -> Scale {
    if let Some(scale) = survey.options.scale {
        return scale;
    }
    let mut evidence = ScaleEvidence::default();
    let mut large = 0;
    for &column in columns {
        evidence.add(survey.profile(column).evidence);
        large += survey
            .cells(column)
            .filter(|cell| matches!(Chance::parse(cell), Chance::Bare(1.5..)))
            .count();
    }
    // Most of a hundred classes' percentages are under 1, but every row has one that is not.
    let is_percent = evidence.signed > 0 || large * 2 > survey.cells(columns[0]).count();
    if is_percent { Scale::Percent } else { Scale::Fraction }
}
