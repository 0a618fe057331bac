//! What a user has said about how to read a file, by flags or on a form.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{cells::Scale, dates::DateOrder, input::Input};
use crate::{
    Code, Error, Result,
    diagnostic::{Change, Control, Remedy},
    keyword::{from_string, keywords},
    probability::number,
    text::quoted,
};

keywords! {
    /// What a file is, when its bytes and name mislead.
    pub enum Format as "a format" {
        /// Delimited text, with any delimiter.
        Csv = "csv" | "tsv",
        Json = "json" | "jsonl" | "ndjson",
        Workbook = "workbook" | "xlsx" | "xls" | "ods",
        /// A Markdown table.
        Markdown = "markdown" | "md",
        /// Claims in lines of text, Markdown or HTML.
        List = "list" | "html",
        Ledger = "ledger",
        /// A plain table in any of those, even if it looks like another tool's export.
        Table = "table",
        Fatebook = "fatebook",
        Metaculus = "metaculus",
        PredictionBook = "predictionbook",
    }
}

/// A column is given by its name, by its number from 1, or as `none`. What is left unsaid is proposed
/// from the file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ReadingOptions {
    /// Several columns are several forecasters.
    pub probability: Vec<String>,
    pub outcome: Option<String>,
    /// The column of answers in which the probability is a confidence.
    pub predicted: Option<String>,
    pub forecaster: Option<String>,
    /// The columns that together name a question.
    pub question: Vec<String>,
    pub time: Option<String>,
    pub resolved: Option<String>,
    pub wide: bool,
    pub scale: Option<Scale>,
    pub date_order: Option<DateOrder>,
    /// The outcomes that mean yes.
    pub yes: Vec<String>,
    /// The outcomes that mean void.
    pub void: Vec<String>,
    pub yes_above: Option<f64>,
    pub conditions: Vec<Condition>,
    /// A second file, which holds the outcomes.
    pub outcomes: Option<Input>,
    /// How rows are matched with those of the second file.
    pub join: Vec<Join>,
    pub skip_invalid: bool,
    pub sheet: Option<String>,
    pub format: Option<Format>,
    /// Which of a source's forecasters is the person who imports it.
    pub me: Option<String>,
    /// The column that says how much each row counts.
    pub weight: Option<String>,
    pub other: OtherOptions,
}

/// What has been said about a table of choices, ranges or quantiles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct OtherOptions {
    pub options: Vec<OptionNamed>,
    pub option_column: Option<String>,
    pub low: Option<String>,
    pub high: Option<String>,
    pub best: Option<String>,
    /// A column, or one value for every row.
    pub level: Option<String>,
    pub unit: Option<String>,
    pub quantile: Option<String>,
    pub value: Option<String>,
}

/// `LABEL=COLUMN`: an outcome, and the column that holds its chance.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct OptionNamed {
    pub label: String,
    pub column: String,
}

/// `COLUMN=VALUE` or `COLUMN!=VALUE`.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Condition {
    pub column: String,
    pub value: String,
    pub must_equal: bool,
}

/// A column of the forecasts, and the column of the outcomes that holds the same keys.
#[derive(Clone, Debug, PartialEq, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
#[schemars(inline)]
pub struct Join {
    pub ours: String,
    pub theirs: String,
}

impl ReadingOptions {
    /// Refuses options that contradict each other.
    pub fn check(&self) -> Result<()> {
        let has_prediction =
            self.predicted.as_ref().is_some_and(|name| !name.eq_ignore_ascii_case("none"));
        let rules = [!self.yes.is_empty(), self.yes_above.is_some(), has_prediction];
        if rules.iter().filter(|&&is_given| is_given).count() < 2 {
            return Ok(());
        }
        let controls = [Control::Yes, Control::YesAbove, Control::Predicted].map(Change::Use);
        let remedy = Remedy::new("Give only one of {}, {} and {}.", controls);
        Err(Error::new(Code::BadValue, "there are two rules for what counts as yes", remedy))
    }

    /// Every column that an option names.
    pub fn columns_mentioned(&self) -> impl Iterator<Item = &String> {
        let single = [&self.outcome, &self.predicted, &self.forecaster, &self.time, &self.resolved];
        let conditions = self.conditions.iter().map(|condition| &condition.column);
        let keys = self.join.iter().flat_map(|join| [&join.ours, &join.theirs]);
        let repeated = self.probability.iter().chain(&self.question).chain(conditions).chain(keys);
        single.into_iter().chain([&self.weight]).flatten().chain(repeated)
    }

    /// Whether any option says what a column holds, which shows that a table is meant.
    pub fn names_columns(&self) -> bool {
        self.wide || self.columns_mentioned().next().is_some() || self.names_other_kind()
    }

    /// Whether an option says that the table holds choices, ranges or quantiles.
    pub fn names_other_kind(&self) -> bool {
        self.other != OtherOptions::default() || self.scale == Some(Scale::Odds)
    }

    /// The first option given that only yes/no forecasts can follow.
    pub fn first_for_yes_no_only(&self) -> Option<Control> {
        let given = [
            (
                Control::Probability,
                !self.probability.is_empty() && self.other.option_column.is_none(),
            ),
            (Control::Wide, self.wide),
            (Control::Yes, !self.yes.is_empty()),
            (Control::YesAbove, self.yes_above.is_some()),
            (Control::Predicted, self.predicted.is_some()),
        ];
        given.into_iter().find(|&(_, is_given)| is_given).map(|(control, _)| control)
    }

    /// The first option given that would change a result, and that only a plain table can follow.
    pub fn first_for_tables_only(&self) -> Option<Control> {
        let given = [
            (Control::Predicted, self.predicted.is_some()),
            (Control::Resolved, self.resolved.is_some()),
            (Control::Yes, !self.yes.is_empty()),
            (Control::Void, !self.void.is_empty()),
            (Control::YesAbove, self.yes_above.is_some()),
            (Control::Where, !self.conditions.is_empty()),
            (Control::Outcomes, self.outcomes.is_some()),
            (Control::Scale, matches!(self.scale, Some(Scale::Logit | Scale::Odds))),
        ];
        let first = given.into_iter().find(|&(_, is_given)| is_given);
        first.map(|(control, _)| control).or_else(|| self.first_for_scores_only())
    }

    /// The first option given that an import cannot follow.
    pub fn first_for_scores_only(&self) -> Option<Control> {
        let mut controls = [Control::Weight].into_iter().chain(Control::OF_OTHER_KINDS);
        controls.find(|&control| !self.values_of(control).is_empty())
    }

    /// Takes up a suggestion. A control that may be repeated gains a value, as its flag would.
    pub fn apply(&mut self, change: &Change) -> Result<()> {
        match change {
            Change::TurnOn(Control::Wide) => self.wide = true,
            Change::TurnOn(Control::SkipInvalid) => self.skip_invalid = true,
            Change::Set(control, value) => self.set(*control, value.clone())?,
            Change::TurnOn(_) | Change::Use(_) => {}
        }
        Ok(())
    }

    /// What a control has been set to, as [`apply`](Self::apply) would take it. A switch that is on gives "on".
    pub fn values_of(&self, control: Control) -> Vec<String> {
        fn shown(values: impl IntoIterator<Item: ToString>) -> Vec<String> {
            values.into_iter().map(|value| value.to_string()).collect()
        }
        match control {
            Control::Probability => shown(&self.probability),
            Control::Outcome => shown(&self.outcome),
            Control::Predicted => shown(&self.predicted),
            Control::Forecaster => shown(&self.forecaster),
            Control::Question => shown(&self.question),
            Control::Time => shown(&self.time),
            Control::Resolved => shown(&self.resolved),
            Control::Wide => shown(self.wide.then_some("on")),
            Control::Scale => shown(self.scale),
            Control::DateOrder => shown(self.date_order),
            Control::Yes => shown(&self.yes),
            Control::Void => shown(&self.void),
            Control::YesAbove => shown(self.yes_above),
            Control::Where => shown(&self.conditions),
            Control::Join => shown(&self.join),
            Control::SkipInvalid => shown(self.skip_invalid.then_some("on")),
            Control::Sheet => shown(&self.sheet),
            Control::Format => shown(self.format),
            Control::Me => shown(&self.me),
            Control::Weight => shown(&self.weight),
            Control::Option => shown(&self.other.options),
            Control::OptionColumn => shown(&self.other.option_column),
            Control::Low => shown(&self.other.low),
            Control::High => shown(&self.other.high),
            Control::Best => shown(&self.other.best),
            Control::Level => shown(&self.other.level),
            Control::Unit => shown(&self.other.unit),
            Control::Quantile => shown(&self.other.quantile),
            Control::Value => shown(&self.other.value),
            _ => Vec::new(),
        }
    }

    fn set(&mut self, control: Control, value: String) -> Result<()> {
        match control {
            Control::Probability => self.probability.push(value),
            Control::Outcome => self.outcome = Some(value),
            Control::Predicted => self.predicted = Some(value),
            Control::Forecaster => self.forecaster = Some(value),
            Control::Question => self.question.push(value),
            Control::Time => self.time = Some(value),
            Control::Resolved => self.resolved = Some(value),
            Control::Scale => self.scale = Some(value.parse()?),
            Control::DateOrder => self.date_order = Some(value.parse()?),
            Control::Yes => self.yes.push(value),
            Control::Void => self.void.push(value),
            Control::YesAbove => self.yes_above = Some(threshold(&value)?),
            Control::Where => self.conditions.push(value.parse()?),
            Control::Join => self.join.push(value.parse()?),
            Control::Sheet => self.sheet = Some(value),
            Control::Format => self.format = Some(value.parse()?),
            Control::Me => self.me = Some(value),
            Control::Weight => self.weight = Some(value),
            Control::Option => self.other.options.push(value.parse()?),
            Control::OptionColumn => self.other.option_column = Some(value),
            Control::Low => self.other.low = Some(value),
            Control::High => self.other.high = Some(value),
            Control::Best => self.other.best = Some(value),
            Control::Level => self.other.level = Some(value),
            Control::Unit => self.other.unit = Some(value),
            Control::Quantile => self.other.quantile = Some(value),
            Control::Value => self.other.value = Some(value),
            _ => {}
        }
        Ok(())
    }
}

/// The amount above which an outcome is a yes.
pub fn threshold(text: &str) -> Result<f64> {
    number::decimal(text.trim()).ok_or_else(|| {
        let message = format!("{} is not an amount", quoted(text));
        Error::new(Code::BadValue, message, "Give a number, such as 0 or 2.5.")
    })
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        // Punctuation does not count in a name, so `n>=5` would otherwise mean `n=5`.
        let parts =
            text.split_once('=').filter(|(before, _)| !before.trim_end().ends_with(['<', '>']));
        let Some((before, value)) = parts else {
            let message = format!("{} is not a condition", quoted(text));
            return Err(Error::new(
                Code::BadValue,
                message,
                "Write COLUMN=VALUE or COLUMN!=VALUE.",
            ));
        };
        Ok(Self {
            column: before.strip_suffix('!').unwrap_or(before).trim().to_owned(),
            value: value.strip_prefix('=').unwrap_or(value).trim().to_owned(),
            must_equal: !before.ends_with('!'),
        })
    }
}

impl FromStr for Join {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (ours, theirs) = text.split_once('=').unwrap_or((text, text));
        Ok(Self { ours: ours.trim().to_owned(), theirs: theirs.trim().to_owned() })
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}{}", self.column, if self.must_equal { "=" } else { "!=" }, self.value)
    }
}

impl fmt::Display for Join {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.ours, self.theirs)
    }
}

impl FromStr for OptionNamed {
    type Err = Error;

    /// A label may hold a sign, as `>=5` does, so the last one divides. A lone name is both.
    fn from_str(text: &str) -> Result<Self> {
        let (label, column) = text.rsplit_once('=').unwrap_or((text, text));
        if label.trim().is_empty() || column.trim().is_empty() {
            let message = format!("{} does not name an option and its column", quoted(text));
            return Err(Error::new(Code::BadValue, message, "Write LABEL=COLUMN, as in H=OddsH."));
        }
        Ok(Self { label: label.trim().to_owned(), column: column.trim().to_owned() })
    }
}

impl fmt::Display for OptionNamed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}={}", self.label, self.column)
    }
}

from_string!(Condition, Join, OptionNamed);
