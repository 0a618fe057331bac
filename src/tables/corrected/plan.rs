//! Finding the forecasts in a table that has no outcomes yet.
//!
//! The columns are those of the table that was fitted on, by name. Failing that, they are proposed.

use crate::{
    Result,
    scoring::ForecastKind,
    tables::{
        cells::Scale,
        columns::{Purpose, propose, propose_other},
        formats::{Layout, Table},
        limits::bad_table,
        options::ReadingOptions,
        other_reading::Shape,
        reading::{ColumnsUsed, QUESTION_JOINT},
    },
};

pub struct Plan {
    pub arrangement: Arrangement,
    /// The columns that hold chances.
    pub columns: Vec<usize>,
    pub forecaster: Option<usize>,
    /// Whether a column, or the name of each column of chances, says whose a forecast is.
    pub names_forecasters: bool,
}

pub enum Arrangement {
    YesNo,
    OptionColumns(Scale),
    /// With the columns that the rows of one forecast share.
    OptionRows(Scale, Vec<usize>),
}

impl Plan {
    /// `used` are the columns that were fitted on, and `scale` is one that was given.
    pub fn new(
        table: &Table,
        kind: ForecastKind,
        used: Option<&ColumnsUsed>,
        scale: Option<Scale>,
    ) -> Result<Self> {
        let layout = &table.layout;
        let mut options =
            ReadingOptions { scale, outcome: Some("none".to_owned()), ..ReadingOptions::default() };
        if let Some(used) = used {
            options.forecaster =
                used.forecaster.clone().filter(|name| find(layout, name).is_some());
        }
        if kind == ForecastKind::YesNo {
            return Self::of_yes_no(table, used, options);
        }
        match used.and_then(|used| Self::of_same_choices(layout, used)) {
            Some(plan) => Ok(plan),
            None => Self::of_proposed_choices(table, &options),
        }
    }

    fn of_yes_no(
        table: &Table,
        used: Option<&ColumnsUsed>,
        mut options: ReadingOptions,
    ) -> Result<Self> {
        let names = used.map_or(&[][..], |used| &used.probability);
        options.probability =
            names.iter().filter(|name| find(&table.layout, name).is_some()).cloned().collect();
        let is_wide = names.len() > 1 && !options.probability.is_empty();
        let reading = propose(table, &options, Purpose::Import)?;
        Ok(Self {
            arrangement: Arrangement::YesNo,
            columns: reading.forecasts.chances().iter().map(|chance| chance.column).collect(),
            forecaster: reading.forecaster,
            names_forecasters: is_wide || reading.forecaster.is_some(),
        })
    }

    fn of_same_choices(layout: &Layout, used: &ColumnsUsed) -> Option<Self> {
        let columns =
            used.probability.iter().map(|name| find(layout, name)).collect::<Option<_>>()?;
        let forecaster = used.forecaster.as_ref().and_then(|name| find(layout, name));
        let scale = *used.scale.first()?;
        let mut arrangement = Arrangement::OptionColumns(scale);
        if used.others.iter().any(|other| other.role == "option") {
            let names = used.question.iter().flat_map(|names| names.split(QUESTION_JOINT));
            let names = names.chain(used.time.as_deref());
            let keys = names.filter_map(|name| find(layout, name)).chain(forecaster);
            arrangement = Arrangement::OptionRows(scale, keys.collect());
        }
        Some(Self { arrangement, columns, forecaster, names_forecasters: forecaster.is_some() })
    }

    fn of_proposed_choices(table: &Table, options: &ReadingOptions) -> Result<Self> {
        let unlike = || {
            let hint = "Give it the same columns of chances as the forecasts that were fitted on.";
            bad_table("cannot find a chance for each option", hint).in_file(&table.layout.name)
        };
        let reading = propose_other(table, options, Purpose::Import)?.ok_or_else(unlike)?;
        let arrangement = match reading.shape {
            Shape::OptionColumns { scale, .. } => Arrangement::OptionColumns(scale),
            Shape::OptionRows { scale, .. } => {
                let keys =
                    reading.question.iter().copied().chain(reading.forecaster).chain(reading.time);
                Arrangement::OptionRows(scale, keys.collect())
            }
            Shape::Range(_) | Shape::Quantiles { .. } => return Err(unlike()),
        };
        let forecaster = reading.forecaster;
        Ok(Self {
            arrangement,
            columns: reading.shape.columns(),
            forecaster,
            names_forecasters: forecaster.is_some(),
        })
    }
}

fn find(layout: &Layout, name: &str) -> Option<usize> {
    layout.columns().find(|&column| layout.header[column].eq_ignore_ascii_case(name))
}
