//! Requests that only name a question.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneQuestion {
    /// The question's id
    pub id: String,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Withdraw {
    /// The question's id
    pub id: String,
    /// The reason, which is kept in the file
    #[arg(long, alias = "source", value_name = "TEXT")]
    pub why: Option<String>,
}
