//! The terms of a question, as asking and editing both take them.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{InField, Typed};
use crate::{
    Code, Error, Result,
    ledger::{Editor, Fields, Kind},
    time,
};

#[derive(Args, Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct QuestionFields {
    /// How anyone could settle it: "Yes if …"
    #[arg(long, value_name = "TEXT")]
    pub resolves: Option<String>,
    /// The day by which it is settled: 2027-03-31, tomorrow, friday, +2w or 2027-Q1
    #[arg(long = "by", alias = "resolve-by", value_name = "DATE")]
    #[serde(alias = "by")]
    pub resolve_by: Option<String>,
    /// Its topics; an empty one clears them
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Option<Vec<String>>,
    /// How often such things happen; an empty one clears it, with its class
    #[arg(long, value_name = "P")]
    pub base_rate: Option<Typed>,
    /// The cases that the base rate counts; an empty one clears it
    #[arg(long = "class", value_name = "TEXT")]
    #[serde(alias = "class")]
    pub reference_class: Option<String>,
    /// The possible answers, which make it a choice question; to rename or add one, list them all
    #[arg(long = "option", value_name = "OPTION", value_delimiter = '|')]
    pub options: Option<Vec<String>>,
    /// What the answer is measured in, which makes it a number question
    #[arg(long)]
    pub unit: Option<String>,
    /// How often a range should hold the answer (default 80%)
    #[arg(long, value_name = "P")]
    pub level: Option<Typed>,
}

impl QuestionFields {
    /// `current` is the kind that the question has so far.
    pub(super) fn read(self, editor: &Editor<'_>, current: &Kind) -> Result<Fields> {
        let mut fields = Fields { kind: self.kind(current)?, ..Fields::default() };
        if let Some(day) = &self.resolve_by {
            let days = time::typed_days(day, editor.today()).in_field("resolve_by")?;
            fields.resolve_by = Some(*days.end());
        }
        if let Some(mut tags) = self.tags {
            tags.retain(|tag| !tag.trim().is_empty());
            fields.tags = Some(tags);
        }
        fields.base_rate = match self.base_rate {
            None => None,
            Some(Typed::Text(text)) if text.trim().is_empty() => Some(None),
            Some(rate) => Some(Some(rate.probability().in_field("base_rate")?)),
        };
        fields.resolves = self.resolves;
        fields.reference_class = self.reference_class;
        Ok(fields)
    }

    /// Returns `None` if the fields say nothing of the kind.
    fn kind(&self, current: &Kind) -> Result<Option<Kind>> {
        let level = self.level.as_ref().map(Typed::probability).transpose().in_field("level")?;
        if self.unit.is_none() && level.is_none() {
            return Ok(self.options.clone().map(Kind::Choice));
        }
        if self.options.is_some() {
            let message = "a question has options or a unit, not both";
            return Err(Error::new(Code::BadField, message, "Leave one out.").in_field("options"));
        }
        Ok(Some(Kind::Number {
            unit: self.unit.as_deref().or(current.unit()).unwrap_or_default().to_owned(),
            level: level.or(current.level()).unwrap_or(Kind::DEFAULT_LEVEL),
        }))
    }
}
