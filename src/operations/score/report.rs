//! The report that `score` gives, whatever the forecasts came from.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::json;

use super::{
    cautions,
    forecasts::{Forecasts, Skipped, Wanted, check_no_period, idle_condition, provenance},
    kinds::{self, KindScores},
    options::{ScoreOptions, TableName},
    order,
    questions::{self, QuestionScores},
    requirements::Checked,
    scores::Scores,
    source::{Opened, Source},
    standings::{Named, Standings},
    yes_no::YesNoScores,
};
use crate::{
    Code, Diagnostic, Error, Result,
    diagnostic::{Change, Control, Remedy},
    ledger::Ranking,
    scoring::{
        Binning, ChoiceScores, ForecastKind, NumberScores, QuantileScores, Reliability, Selection,
    },
    tables::{ColumnsUsed, Needs, QuickSheet},
    time::Clock,
};

#[derive(Debug, Serialize, JsonSchema)]
pub struct ScoreReport {
    /// What was scored.
    pub source: String,
    /// The days and the tag that were chosen, in words.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub period: Option<String>,
    /// The columns that were read, when it is a table.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub columns: Option<ColumnsUsed>,
    /// Which of each forecaster's forecasts were scored.
    #[serde(rename = "use")]
    pub selection: Selection,
    pub ranked_by: Ranking,
    /// All the yes/no forecasts together.
    pub overall: Scores,
    /// Best first, by their raw scores.
    pub forecasters: Vec<Named<Scores>>,
    #[serde(skip)]
    pub standings: Standings,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub groups: Option<Vec<Named<Scores>>>,
    /// How many rows were left out.
    pub skipped: u64,
    pub skipped_reasons: Vec<Skipped>,
    /// How many of a ledger's scored forecasts have a doubt.
    pub doubtful: usize,
    /// The chart of all the yes/no forecasts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reliability: Option<Reliability>,
    /// The chart of each forecaster, if there are only a few and they were asked for.
    #[serde(skip)]
    pub panels: BTreeMap<String, Reliability>,
    /// Whether the bins were left to the program, so that rare events may be shown in finer ones.
    #[serde(skip)]
    pub has_usual_bins: bool,
    /// The choice questions, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub choice: Option<KindScores<ChoiceScores>>,
    /// The ranges, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub number: Option<KindScores<NumberScores>>,
    /// The ranges of dates, if there are any, in days.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<KindScores<NumberScores>>,
    /// The forecasts of quantiles, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quantile: Option<KindScores<QuantileScores>>,
    /// Each requirement that was set, and whether it holds.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requirements: Vec<Checked>,
    /// The scores of each question, if that table was asked for.
    #[serde(skip)]
    pub questions: Vec<QuestionScores>,
    /// What to bear in mind when reading the figures.
    pub cautions: Vec<String>,
    pub warnings: Vec<Diagnostic>,
}

pub fn score(source: &Source, options: &ScoreOptions) -> Result<ScoreReport> {
    score_opened(source.open()?, source.clock(), options)
}

pub(super) fn score_opened(
    mut opened: Opened<'_>,
    clock: Clock,
    options: &ScoreOptions,
) -> Result<ScoreReport> {
    let scorer = options.scorer()?;
    let group_by = options.group_by.as_deref();
    if let Opened::Tables(files, reading) = &mut opened
        && needs_only_totals(options)
        && files.len() == 1
        && QuickSheet::can_read(&files[0], reading)?
    {
        check_no_period(&options.period)?;
        let mut totals = QuickSheet::read(files.remove(0), reading, group_by, scorer.bins)?;
        totals.sheet.warnings.extend(idle_condition(&totals.sheet, reading));
        let yes_no = YesNoScores::from_totals(&mut totals, options);
        return ScoreReport::new(Forecasts::from_sheet(totals.sheet, Selection::All), yes_no)
            .checked(options);
    }

    let lists_questions = options.table == Some(TableName::Questions);
    let needs = Needs {
        group_by,
        cluster: options.cluster.as_deref(),
        row_numbers: lists_questions,
        ..Needs::PLAIN
    };
    let wanted = Wanted { selection: options.selection, period: &options.period, needs };
    let mut forecasts = Forecasts::read(opened, clock, &wanted)?;
    forecasts.narrow(options.who.as_deref(), options.kind)?;
    if !options.order.is_empty() {
        order::impose(&mut forecasts, &options.order)?;
    } else if options.ordered {
        order::check(&forecasts)?;
    }

    let yes_no = YesNoScores::from_forecasts(&forecasts, scorer, options);
    let choice = kinds::choices(&forecasts, scorer, options.is_ordered());
    let number = kinds::ranges(&forecasts);
    let date = kinds::dates(&forecasts);
    let quantile = kinds::quantiles(&forecasts);
    let questions = if lists_questions { questions::scores(&forecasts.sheet) } else { Vec::new() };
    let mut cautions = cautions::about_forecasts(&forecasts, &yes_no.forecasters);
    cautions.extend(choice.as_ref().and_then(|choice| cautions::about_labels(&choice.overall)));
    if options.is_ordered() {
        cautions.extend(order::described(&forecasts));
    }
    let mut report = ScoreReport {
        choice,
        number,
        date,
        quantile,
        questions,
        ..ScoreReport::new(forecasts, yes_no)
    };
    report.cautions.extend(cautions);
    report.has_usual_bins = options.bins.is_none() && options.binning.is_none();
    report.checked(options)
}

fn needs_only_totals(options: &ScoreOptions) -> bool {
    options.only.is_some()
        && options.selection.is_none_or(|selection| selection == Selection::All)
        && options.binning.is_none_or(|binning| binning == Binning::Uniform)
        && options.who.is_none()
        && options.kind.is_none()
        && options.table != Some(TableName::Questions)
}

impl ScoreReport {
    fn new(forecasts: Forecasts, mut yes_no: YesNoScores) -> Self {
        let names = yes_no.forecasters.iter().map(|own| own.name.as_str());
        yes_no.cautions.extend(cautions::about_spellings(names));
        Self {
            columns: forecasts.columns().cloned(),
            source: forecasts.sheet.name,
            period: forecasts.period,
            selection: forecasts.selection,
            ranked_by: yes_no.ranked_by,
            overall: yes_no.overall,
            forecasters: yes_no.forecasters,
            standings: yes_no.standings,
            groups: yes_no.groups,
            skipped: forecasts.skipped.iter().map(|own| own.count).sum(),
            skipped_reasons: forecasts.skipped,
            doubtful: forecasts.doubtful.len(),
            reliability: yes_no.reliability,
            panels: yes_no.panels,
            has_usual_bins: false,
            choice: None,
            number: None,
            date: None,
            quantile: None,
            requirements: Vec::new(),
            questions: Vec::new(),
            cautions: yes_no.cautions,
            warnings: forecasts.sheet.warnings,
        }
    }

    /// Refuses an empty table or an option with nothing to act on, and tests the requirements.
    fn checked(mut self, options: &ScoreOptions) -> Result<Self> {
        if self.columns.is_some() && !self.has_scores() && self.skipped == 0 {
            let hint = "Check that it is the right file.";
            let error = Error::new(Code::BadTable, "the table has a header but no rows", hint);
            return Err(error.in_file(self.source));
        }
        if options.is_ordered() && self.has_scores() && self.choice.is_none() {
            let given = if options.ordered { Control::Ordered } else { Control::Order };
            let remedy = Remedy::new(
                "These were not read as choices. If each option has a row, name their column with {}. Otherwise leave out {}.",
                [Control::OptionColumn, given].map(Change::Use),
            );
            return Err(Error::new(
                Code::BadValue,
                "only the options of a choice have an order",
                remedy,
            ));
        }
        if !options.require.is_empty() {
            let overall = match self.kinds().first() {
                None | Some(ForecastKind::YesNo) => json!(self.overall),
                Some(ForecastKind::Choice) => json!(self.choice.as_ref().map(|own| &own.overall)),
                Some(ForecastKind::Number) => json!(self.number.as_ref().map(|own| &own.overall)),
                Some(ForecastKind::Date) => json!(self.date.as_ref().map(|own| &own.overall)),
                Some(ForecastKind::Quantile) => {
                    json!(self.quantile.as_ref().map(|own| &own.overall))
                }
            };
            for requirement in &options.require {
                self.requirements.push(requirement.check(&overall)?);
            }
        }
        Ok(self)
    }

    /// The kinds of forecast that were scored.
    pub fn kinds(&self) -> Vec<ForecastKind> {
        let is_scored = |kind: &ForecastKind| match kind {
            ForecastKind::YesNo => self.overall.n() > 0,
            ForecastKind::Choice => self.choice.is_some(),
            ForecastKind::Number => self.number.is_some(),
            ForecastKind::Date => self.date.is_some(),
            ForecastKind::Quantile => self.quantile.is_some(),
        };
        ForecastKind::ALL.iter().copied().filter(is_scored).collect()
    }

    pub fn has_scores(&self) -> bool {
        !self.kinds().is_empty()
    }

    pub fn meets_requirements(&self) -> bool {
        self.requirements.iter().all(|own| own.holds)
    }

    /// Everyone who was scored, with the best at yes/no questions first.
    pub fn names(&self) -> Vec<&str> {
        fn names_of<T>(scores: Option<&KindScores<T>>) -> impl Iterator<Item = &str> {
            scores
                .into_iter()
                .flat_map(|own| own.standings.sorted(&own.forecasters))
                .map(|own| own.name.as_str())
        }
        let mut names: Vec<_> =
            self.standings.sorted(&self.forecasters).iter().map(|own| own.name.as_str()).collect();
        names.extend(names_of(self.choice.as_ref()));
        names.extend(names_of(self.number.as_ref()));
        names.extend(names_of(self.date.as_ref()));
        names.extend(names_of(self.quantile.as_ref()));
        let mut seen = foldhash::HashSet::default();
        names.retain(|name| seen.insert(*name));
        names
    }

    pub fn provenance(&self) -> Vec<String> {
        provenance(
            &self.source,
            self.selection,
            self.period.as_deref(),
            self.columns.as_ref(),
            &self.skipped_reasons,
        )
    }
}
