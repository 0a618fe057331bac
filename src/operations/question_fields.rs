//! The terms of a question, as asking and editing both take them.

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{InField, Typed};
use crate::{
    Code, Error, Result,
    ledger::{Editor, Fields, Kind, KindName, Question},
    time,
};

#[derive(Args, Clone, Debug, Default, PartialEq, Deserialize, JsonSchema)]
pub struct QuestionFields {
    /// How anyone could settle it: "Yes if …"
    #[arg(long, value_name = "TEXT")]
    pub resolves: Option<String>,
    /// The day by which it is settled: 2027-03-31, 5 Jan, next friday, end of month, +2w or 2027-Q1
    #[arg(long = "by", alias = "resolve-by", value_name = "DATE")]
    #[serde(alias = "by")]
    pub resolve_by: Option<String>,
    /// Its topics; in an edit, these replace the old ones
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Option<Vec<String>>,
    /// How often such things happen; in an edit, an empty one clears it and its class
    #[arg(long, value_name = "P")]
    pub base_rate: Option<Typed>,
    /// The cases that the base rate counts
    #[arg(long = "class", value_name = "TEXT")]
    #[serde(alias = "class")]
    pub reference_class: Option<String>,
    /// yes-no, choice, number or date (default: choice with options, number with a unit, else yes-no)
    #[arg(long)]
    pub kind: Option<KindName>,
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

    /// Takes from `model` each term that was not given, apart from the due date.
    pub fn or_like(mut self, model: &Question) -> Self {
        let implied = self.implied_kind(&model.kind);
        self.resolves = self.resolves.or(model.resolves.clone());
        self.tags.get_or_insert_with(|| model.tags.clone());
        if implied.is_some_and(|kind| kind != model.kind.name()) {
            return self;
        }
        self.kind = Some(model.kind.name());
        if self.base_rate.is_none() {
            self.base_rate = model.base_rate.map(|rate| Typed::Number(rate.get()));
            self.reference_class = self.reference_class.or(model.reference_class.clone());
        }
        if let Kind::Choice(options) = &model.kind {
            self.options.get_or_insert_with(|| options.clone());
        }
        self.unit = self.unit.or(model.kind.unit().map(String::from));
        self.level = self.level.or(model.kind.level().map(|level| Typed::Number(level.get())));
        self
    }

    /// Returns `None` if the fields say nothing of the kind.
    pub fn implied_kind(&self, current: &Kind) -> Option<KindName> {
        if self.kind.is_some() {
            self.kind
        } else if self.options.is_some() {
            Some(KindName::Choice)
        } else if self.unit.is_none() && self.level.is_some() && current.name() == KindName::Date {
            Some(KindName::Date)
        } else if self.unit.is_some() || self.level.is_some() {
            Some(KindName::Number)
        } else {
            None
        }
    }

    fn kind(&self, current: &Kind) -> Result<Option<Kind>> {
        let Some(name) = self.implied_kind(current) else { return Ok(None) };
        let level = self.level.as_ref().map(Typed::probability).transpose().in_field("level")?;
        let range_level = level.or(current.level()).unwrap_or(Kind::DEFAULT_LEVEL);
        let kind = match name {
            KindName::YesNo => Kind::YesNo,
            KindName::Choice => {
                Kind::Choice(self.options.clone().unwrap_or_else(|| current.options().to_vec()))
            }
            KindName::Number => Kind::Number {
                unit: self.unit.as_deref().or(current.unit()).unwrap_or_default().to_owned(),
                level: range_level,
            },
            KindName::Date => Kind::Date { level: range_level },
        };
        for (field, is_given, is_taken) in [
            ("options", self.options.is_some(), name == KindName::Choice),
            ("unit", self.unit.is_some(), kind.unit().is_some()),
            ("level", level.is_some(), kind.level().is_some()),
        ] {
            if is_given && !is_taken {
                let message = format!("a {name} question has no {field}");
                let hint = "Leave that out, or ask another kind of question.";
                return Err(Error::new(Code::BadField, message, hint).in_field(field));
            }
        }
        Ok(Some(kind))
    }
}
