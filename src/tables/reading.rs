//! One way to read a table: which column plays which role, and how its values map.
//!
//! `columns/` proposes a reading, and `scan/` and the importer apply it. Choices, ranges and
//! quantiles have a reading of their own, in `other_reading.rs`.

use std::fmt;

use schemars::JsonSchema;
use serde::Serialize;

use super::{
    cells::{Scale, Scaling},
    truth::{Truth, same_value},
};
use crate::{
    Diagnostic, Error,
    diagnostic::Suggestion,
    text::{listed, quoted},
};

/// What stands between the parts of a question that several columns name.
pub const QUESTION_JOINT: &str = " · ";

#[derive(Clone, Debug)]
pub struct Reading {
    pub forecasts: Forecasts,
    /// Only an import can do without it.
    pub truth: Option<Truth>,
    pub filter: Filter,
    pub forecaster: Option<usize>,
    /// The columns that together name a question.
    pub question: Vec<usize>,
    pub time: Option<usize>,
    /// A column of clock times, beside one of dates.
    pub time_of_day: Option<usize>,
    pub resolved: Option<usize>,
    pub deadline: Option<usize>,
    pub base_rate: Option<usize>,
    pub weight: Option<usize>,
    /// What the first rows give cause to say.
    pub warnings: Vec<Diagnostic>,
    /// Two columns that fit one role, which matters only if rows are to be chosen by it.
    pub tie: Option<Error>,
    /// What the outcomes might mean, should one of them not be understood.
    pub outcome_advice: Vec<Suggestion>,
}

#[derive(Clone, Debug)]
pub enum Forecasts {
    /// A chance of yes in each row.
    Long(ChanceColumn),
    /// A column of such chances for each forecaster.
    Wide(Vec<ChanceColumn>),
}

#[derive(Clone, Copy, Debug)]
pub struct ChanceColumn {
    pub column: usize,
    pub scaling: Scaling,
}

/// Which rows are wanted.
#[derive(Clone, Debug, Default)]
pub struct Filter {
    pub tests: Vec<ColumnTest>,
}

/// A cell must be one of `wanted`, if there are any, and none of `unwanted`.
#[derive(Clone, Debug, Default)]
pub struct ColumnTest {
    pub column: usize,
    pub wanted: Vec<String>,
    pub unwanted: Vec<String>,
}

/// The columns that were used, by name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct ColumnsUsed {
    /// Several in a wide table.
    pub probability: Vec<String>,
    /// The scale of each of those.
    pub scale: Vec<Scale>,
    pub outcome: Option<String>,
    /// Which outcomes count as yes, unless they say so in the usual words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub yes_means: Option<String>,
    /// The column that says whether a question has been resolved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<String>,
    pub forecaster: Option<String>,
    pub question: Option<String>,
    pub time: Option<String>,
    /// The columns of weights, options, bounds or quantiles.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub others: Vec<ColumnRole>,
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct ColumnRole {
    pub role: &'static str,
    pub column: String,
}

impl Forecasts {
    pub fn chances(&self) -> &[ChanceColumn] {
        match self {
            Self::Long(chance) => std::slice::from_ref(chance),
            Self::Wide(chances) => chances,
        }
    }

    pub fn chances_mut(&mut self) -> &mut [ChanceColumn] {
        match self {
            Self::Long(chance) => std::slice::from_mut(chance),
            Self::Wide(chances) => chances,
        }
    }

    pub fn is_wide(&self) -> bool {
        matches!(self, Self::Wide(_))
    }
}

impl Filter {
    pub fn keeps<T: AsRef<str>>(&self, cell: impl Fn(usize) -> T) -> bool {
        self.tests.iter().all(|test| test.passes(cell(test.column).as_ref()))
    }
}

impl ColumnTest {
    fn passes(&self, text: &str) -> bool {
        let is_among = |values: &[String]| values.iter().any(|value| same_value(value, text));
        (self.wanted.is_empty() || is_among(&self.wanted)) && !is_among(&self.unwanted)
    }
}

impl Reading {
    /// The name of a row's question, which is empty if it has none.
    pub fn question_of<T: AsRef<str>>(&self, cell: impl Fn(usize) -> T) -> String {
        question_name(&self.question, cell)
    }

    pub fn has_outcome_per_row(&self) -> bool {
        self.truth.as_ref().is_some_and(|truth| truth.is_per_row)
    }

    pub fn used(&self, header: &[String]) -> ColumnsUsed {
        let name = |column: usize| header[column].clone();
        let chances = self.forecasts.chances();
        let truth = self.truth.as_ref();
        let question: Vec<_> = self.question.iter().map(|&column| name(column)).collect();
        ColumnsUsed {
            probability: chances.iter().map(|chance| name(chance.column)).collect(),
            scale: chances.iter().map(|chance| chance.scaling.scale()).collect(),
            outcome: truth.map(|truth| name(truth.column)),
            yes_means: truth.and_then(|truth| truth.meaning(header)),
            state: truth.and_then(|truth| truth.state).map(name),
            forecaster: self.forecaster.map(name),
            question: (!question.is_empty()).then(|| question.join(QUESTION_JOINT)),
            time: self.time.map(name),
            others: Vec::from_iter(
                self.weight.map(|column| ColumnRole { role: "weight", column: name(column) }),
            ),
        }
    }
}

/// The cells of a question's columns as one name, which is empty if they all are.
pub fn question_name<T: AsRef<str>>(columns: &[usize], cell: impl Fn(usize) -> T) -> String {
    let parts: Vec<_> = columns.iter().map(|&column| cell(column)).collect();
    let parts: Vec<_> = parts.iter().map(AsRef::as_ref).collect();
    if parts.iter().all(|part| part.is_empty()) {
        return String::new();
    }
    parts.join(QUESTION_JOINT)
}

impl fmt::Display for ColumnsUsed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if !self.probability.is_empty() {
            let scaled = self.probability.iter().zip(&self.scale);
            let scaled = scaled.map(|(name, scale)| format!("{} ({scale})", quoted(name)));
            parts.push(format!("probability {}", listed(scaled)));
        }
        for ColumnRole { role, column } in &self.others {
            parts.push(format!("{role} {}", quoted(column)));
        }
        if let Some(outcome) = &self.outcome {
            let meaning = self.yes_means.as_ref().map(|meaning| format!(" (yes if {meaning})"));
            parts.push(format!("outcome {}{}", each_quoted(outcome), meaning.unwrap_or_default()));
        }
        let others = [
            ("state", &self.state),
            ("forecaster", &self.forecaster),
            ("question", &self.question),
            ("time", &self.time),
        ];
        for (role, name) in others {
            if let Some(name) = name {
                parts.push(format!("{role} {}", each_quoted(name)));
            }
        }
        f.write_str(&parts.join("; "))
    }
}

/// A long name is cut short, so each of several columns is quoted by itself.
fn each_quoted(names: &str) -> String {
    listed(names.split(QUESTION_JOINT).map(quoted))
}
