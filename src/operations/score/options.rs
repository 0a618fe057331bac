//! What a request may ask of the scorer.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::requirements::Requirement;
use crate::{
    Result,
    keyword::keywords,
    operations::Period,
    scoring::{Binning, ForecastKind, Scorer, Selection},
};

keywords! {
    /// A measure that needs only running totals.
    pub enum Quick as "a measure that can be computed alone" {
        Brier = "brier",
        Log = "log",
        Bins = "bins",
    }
}

keywords! {
    /// A table that can be printed as CSV.
    pub enum TableName as "a table" {
        Forecasters = "forecasters",
        Groups = "groups",
        Questions = "questions",
        Bins = "bins",
    }
}

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ScoreOptions {
    /// Which forecasts: first, final, time-weighted or all (default: final for a ledger, all for a table)
    #[arg(long = "use", value_name = "WHICH")]
    #[serde(rename = "use")]
    pub selection: Option<Selection>,
    /// Also score each value of this column; for a ledger, tag or quarter
    #[arg(long, value_name = "COLUMN")]
    pub group_by: Option<String>,
    /// Compute just these, without intervals: any of brier, log and bins
    #[arg(long, value_name = "MEASURES", value_delimiter = ',')]
    pub only: Option<Vec<Quick>>,
    /// How many bins, from 1 to 1000 (default 10)
    #[arg(long, value_name = "N")]
    pub bins: Option<u32>,
    /// Where their edges fall: uniform (default) or quantile
    #[arg(long)]
    pub binning: Option<Binning>,
    /// Seeds the calibration test and the chart's band
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Treat rows with one value of this column as sharing their luck (default: the question)
    #[arg(long, value_name = "COLUMN")]
    pub cluster: Option<String>,
    /// The options of a choice are in order, so add the ranked probability score
    #[arg(long)]
    #[serde(default)]
    pub ordered: bool,
    /// The same, where the file has them in another order: low,medium,high
    #[arg(long, value_name = "OPTIONS", value_delimiter = ',')]
    #[serde(default)]
    pub order: Vec<String>,
    /// Only this forecaster
    #[arg(long)]
    pub who: Option<String>,
    /// Only this kind of forecast: yes-no, choice, number, date or quantile
    #[arg(long)]
    pub kind: Option<ForecastKind>,
    #[command(flatten)]
    #[serde(flatten)]
    pub period: Period,
    /// A bound that an overall measure must meet, such as 'brier<=0.2'; may be repeated
    #[arg(long, value_name = "BOUND")]
    #[serde(default)]
    pub require: Vec<Requirement>,
    /// Print one table as CSV in place of the report: forecasters, groups, questions or bins
    #[arg(long, value_name = "NAME", conflicts_with_all = ["json", "markdown"])]
    #[serde(skip)]
    pub table: Option<TableName>,
    /// Whether to draw each of a few forecasters' curves as well as everyone's.
    #[arg(skip)]
    #[serde(skip)]
    pub panels: bool,
}

impl ScoreOptions {
    pub(super) fn is_ordered(&self) -> bool {
        self.ordered || !self.order.is_empty()
    }

    pub(super) fn scorer(&self) -> Result<Scorer> {
        let scorer = Scorer::new().with_seed(self.seed.unwrap_or_default());
        let bins = self.bins.map_or(scorer.bins, |bins| bins as usize);
        scorer.with_bins(bins, self.binning.unwrap_or_default())
    }
}
