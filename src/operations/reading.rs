//! What a request may say about how to read a table.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::tables::{
    Condition, DateOrder, Format, Input, Join, OptionNamed, OtherOptions, ReadingOptions, Scale,
    threshold,
};

#[derive(clap::Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ReadingRequest {
    /// The column of forecasts; repeat it if each forecaster has a column
    #[arg(long, value_name = "COLUMN")]
    probability: Vec<String>,
    /// The column of outcomes
    #[arg(long, value_name = "COLUMN")]
    outcome: Option<String>,
    /// The column of answers that the probability is a confidence in, or none
    #[arg(long, value_name = "COLUMN")]
    predicted: Option<String>,
    /// The column that says who forecast, or none
    #[arg(long, value_name = "COLUMN")]
    forecaster: Option<String>,
    /// The column that says which question, or none; repeat it if several do together
    #[arg(long, value_name = "COLUMN")]
    question: Vec<String>,
    /// The column that says when, or none
    #[arg(long, value_name = "COLUMN")]
    time: Option<String>,
    /// The column that says when the answer became known, or none
    #[arg(long, value_name = "COLUMN")]
    resolved: Option<String>,
    /// Take each remaining column of probabilities as one forecaster
    #[arg(long)]
    wide: bool,
    /// An outcome that means yes, so that others mean no; may be repeated
    #[arg(long, value_name = "VALUE")]
    yes: Vec<String>,
    /// An outcome that means void; may be repeated
    #[arg(long, value_name = "VALUE")]
    void: Vec<String>,
    /// The outcome is an amount, and yes means more than this
    #[arg(long, value_name = "X", value_parser = threshold)]
    yes_above: Option<f64>,
    /// Keep only rows where COLUMN=VALUE or COLUMN!=VALUE; may be repeated
    #[arg(long = "where", value_name = "CONDITION")]
    #[serde(rename = "where")]
    conditions: Vec<Condition>,
    /// The column that both files share, or OURS=THEIRS (default: the question)
    #[arg(long, value_name = "COLUMN", requires = "outcomes")]
    join: Vec<Join>,
    /// What a number without a % sign is: percent, fraction, logit or, for choices, odds (default: decided for each column)
    #[arg(long)]
    scale: Option<Scale>,
    /// The order in dates such as 03/04/2026: dmy, mdy or ymd
    #[arg(long, value_name = "ORDER")]
    date_order: Option<DateOrder>,
    /// Skip and count rows with a bad value, instead of stopping
    #[arg(long)]
    skip_invalid: bool,
    /// The sheet of a workbook (default: the first that holds forecasts)
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,
    /// What the file is: csv, json, workbook, markdown, list, ledger, fatebook, metaculus, predictionbook, or table for any plain table (default: detected)
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    /// The column that says how much each row counts
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    #[command(flatten)]
    #[serde(flatten)]
    other: OtherKinds,
}

#[derive(clap::Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
struct OtherKinds {
    /// An option and the column of its chances, as LABEL=COLUMN; repeat it for each
    #[arg(long, value_name = "LABEL=COLUMN")]
    option: Vec<OptionNamed>,
    /// The column of options, if each has a row
    #[arg(long, value_name = "COLUMN")]
    option_column: Option<String>,
    /// The column of the ranges' low bounds
    #[arg(long, value_name = "COLUMN")]
    low: Option<String>,
    /// The column of their high bounds
    #[arg(long, value_name = "COLUMN")]
    high: Option<String>,
    /// The column of best guesses, or none
    #[arg(long, value_name = "COLUMN")]
    best: Option<String>,
    /// How often a range should hold the answer: a column, or a value (default 80%)
    #[arg(long)]
    level: Option<String>,
    /// The column of the ranges' units, or none
    #[arg(long, value_name = "COLUMN")]
    unit: Option<String>,
    /// The column of levels, if each quantile has a row
    #[arg(long, value_name = "COLUMN")]
    quantile: Option<String>,
    /// The column of the quantiles' values
    #[arg(long, value_name = "COLUMN")]
    value: Option<String>,
}

impl ReadingRequest {
    /// `outcomes` is a second table, which holds the outcomes.
    pub fn options(self, outcomes: Option<Input>) -> ReadingOptions {
        let OtherKinds { option, option_column, low, high, best, level, unit, quantile, value } =
            self.other;
        ReadingOptions {
            probability: self.probability,
            outcome: self.outcome,
            predicted: self.predicted,
            forecaster: self.forecaster,
            question: self.question,
            time: self.time,
            resolved: self.resolved,
            wide: self.wide,
            scale: self.scale,
            date_order: self.date_order,
            yes: self.yes,
            void: self.void,
            yes_above: self.yes_above,
            conditions: self.conditions,
            outcomes,
            join: self.join,
            skip_invalid: self.skip_invalid,
            sheet: self.sheet,
            format: self.format,
            me: None,
            weight: self.weight,
            other: OtherOptions {
                options: option,
                option_column,
                low,
                high,
                best,
                level,
                unit,
                quantile,
                value,
            },
        }
    }
}
