//! One question with its history: `show`.

use std::collections::BTreeMap;

use jiff::{Timestamp, tz::TimeZone};
use schemars::JsonSchema;
use serde::Serialize;

use super::{
    Context, OneQuestion,
    disagreement::Disagreement,
    left_out,
    responses::{EstimateView, ForecastView, QuestionRow, RulesView, TriggerView},
    revealing,
};
use crate::{
    Diagnostic, Result,
    ledger::{Doubt, Question, Standing, marking::Marking},
    probability::{Pool, PoolMethod, Probability, pool_chances},
    time,
    view::NumberFormat,
};

/// A question with its history.
#[derive(Debug, Serialize, JsonSchema)]
pub struct QuestionDetail {
    #[serde(flatten)]
    pub row: QuestionRow,
    pub resolves: Option<String>,
    pub reference_class: Option<String>,
    pub unit: Option<String>,
    /// How often a range should hold the answer, on a number or date question.
    pub level: Option<Probability>,
    #[schemars(with = "Option<String>")]
    pub resolved: Option<Timestamp>,
    #[serde(skip)]
    pub resolved_when: Option<String>,
    /// Who recorded the outcome.
    pub resolved_by: Option<String>,
    pub source: Option<String>,
    pub notes: Vec<String>,
    /// The forecasters' lines that stand, oldest first.
    pub forecasts: Vec<ForecastView>,
    pub retracted: Vec<ForecastView>,
    /// Lines by `combined` or `pooled`, which are never scored or pooled again.
    pub pooled_lines: Vec<ForecastView>,
    pub triggers: Vec<TriggerView>,
    /// The gap between the highest and lowest latest forecast, on the option where it is widest.
    pub spread: Option<f64>,
    /// Whether that gap is over 30 points.
    pub wide_spread: bool,
    /// Whether two of the latest ranges have no value in common.
    pub disjoint_ranges: bool,
    /// Either of those, in a sentence.
    #[serde(skip)]
    pub disagreement: Option<String>,
    /// How each final forecast did, the best first, once there is an outcome.
    pub results: Vec<ForecasterResult>,
    #[serde(skip)]
    pub pool_method: PoolMethod,
    /// Whether the rule of `delete` lets the caller delete it.
    #[serde(skip)]
    pub is_deletable: bool,
    pub rules: RulesView,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct ForecasterResult {
    pub who: String,
    /// Their final forecast.
    pub forecast: EstimateView,
    /// Its Brier score, unless it is a range.
    pub brier: Option<f64>,
    /// Whether it held the answer, if it is a range.
    pub held: Option<bool>,
}

pub struct HistoryLine<'a> {
    pub line: &'a ForecastView,
    standing: Standing,
}

/// The pooled chances just after one forecast.
pub struct PoolStep {
    pub time: Timestamp,
    pub chances: Vec<Probability>,
}

pub fn get_question(context: &Context, request: OneQuestion) -> Result<QuestionDetail> {
    let ledger = context.read()?;
    let whole = context.find(&ledger, &request.id)?;
    let question = &*context.view(whole);
    let zone = &ledger.rules().timezone;
    let lines = |standing| numbered_lines(question, standing, zone);
    let disagreement = Disagreement::on(question);
    Ok(QuestionDetail {
        row: QuestionRow::new(context, &ledger, whole),
        resolves: question.resolves.clone(),
        reference_class: question.reference_class.clone(),
        unit: question.kind.unit().map(String::from),
        level: question.kind.level(),
        pool_method: question.kind.pool_method(ledger.rules().combine),
        resolved: question.resolved,
        resolved_when: question.resolved.map(|resolved| time::written_end(resolved, zone)),
        source: question.source.clone(),
        notes: question.notes.clone(),
        resolved_by: question.resolved_by.clone(),
        is_deletable: whole.bar_to_deleting(&context.who, context.store.clock.now()).is_none(),
        forecasts: lines(Standing::Counted),
        retracted: lines(Standing::Retracted),
        pooled_lines: lines(Standing::Pooled),
        triggers: TriggerView::all(question, zone),
        spread: disagreement.spread,
        wide_spread: disagreement.is_wide(),
        disjoint_ranges: disagreement.has_disjoint_ranges,
        disagreement: disagreement.sentence(),
        results: results(question),
        rules: RulesView::new(ledger.rules()),
        warnings: left_out(&ledger).into_iter().collect(),
    })
}

fn results(question: &Question) -> Vec<ForecasterResult> {
    let mut results = Vec::new();
    for line in question.latest() {
        let Some(Marking { brier, held, .. }) = question.marking(&line.estimate) else { break };
        let forecast = EstimateView::new(&line.estimate, question.kind.options());
        results.push(ForecasterResult { who: line.who.to_string(), forecast, brier, held });
    }
    let loss = |own: &ForecasterResult| own.brier.unwrap_or(f64::from(own.held == Some(false)));
    results.sort_by(|a, b| loss(a).total_cmp(&loss(b)));
    results
}

impl ForecasterResult {
    /// Such as `Brier score 0.160`, or `missed`.
    pub fn in_words(&self) -> String {
        match (self.brier, self.held) {
            (Some(brier), _) => format!("Brier score {}", NumberFormat::Score.number(brier)),
            (None, Some(true)) => "range held".to_owned(),
            (None, _) => "range missed".to_owned(),
        }
    }
}

fn numbered_lines(question: &Question, standing: Standing, zone: &TimeZone) -> Vec<ForecastView> {
    let mut counts = foldhash::HashMap::<&str, usize>::default();
    let mut views = Vec::new();
    for line in question.all_lines() {
        let count = counts.entry(&line.who).or_default();
        *count += 1;
        if line.standing == standing {
            views.push(ForecastView::new(line, *count, question, zone));
        }
    }
    views
}

/// Shows the caller everyone's forecasts on the question, from now until the process ends. The
/// ledger remembers that they could see them.
pub fn reveal_question(context: &Context, request: OneQuestion) -> Result<QuestionDetail> {
    let ledger = context.read()?;
    let id = &context.find(&ledger, &request.id)?.id;
    let warnings = revealing::record(context, |question| question.id == *id);
    context.store.reveal(&context.who, id);
    let mut detail = get_question(context, request)?;
    detail.warnings.extend(warnings);
    Ok(detail)
}

impl HistoryLine<'_> {
    /// Why it does not count, if it does not, and then each doubt about it.
    pub fn marks(&self) -> Vec<&'static str> {
        let mut marks = Vec::new();
        match self.standing {
            Standing::Retracted if self.line.doubts.contains(&Doubt::RetractedLate) => {}
            Standing::Retracted => marks.push("retracted"),
            Standing::Pooled => marks.push("a pool"),
            Standing::Counted | Standing::Doubted if self.line.late => marks.push("too late"),
            Standing::Counted | Standing::Doubted => {}
        }
        marks.extend(self.line.doubts.iter().map(|doubt| doubt.in_words()));
        marks
    }

    pub fn is_retracted(&self) -> bool {
        self.standing == Standing::Retracted
    }
}

impl QuestionDetail {
    /// Every line, oldest first.
    pub fn history(&self) -> Vec<HistoryLine<'_>> {
        let mut history = Vec::new();
        for (lines, standing) in [
            (&self.forecasts, Standing::Counted),
            (&self.retracted, Standing::Retracted),
            (&self.pooled_lines, Standing::Pooled),
        ] {
            history.extend(lines.iter().map(|line| HistoryLine { line, standing }));
        }
        history.sort_by_key(|own| (own.line.statement.time, own.line.number));
        history
    }

    /// The pool after each of the last `most` forecasts.
    pub fn pool_over_time(&self, pool: Pool, most: usize) -> Vec<PoolStep> {
        let first_wanted = self.forecasts.len().saturating_sub(most);
        let mut latest = BTreeMap::new();
        let mut steps = Vec::new();
        for (place, line) in self.forecasts.iter().filter(|line| !line.late).enumerate() {
            let said = &line.statement;
            latest.insert(&said.who, said.estimate.probabilities());
            if place < first_wanted {
                continue;
            }
            let everyone: Vec<_> = latest.values().copied().collect();
            if let Some(chances) = pool_chances(&everyone, pool) {
                steps.push(PoolStep { time: said.time, chances });
            }
        }
        steps
    }
}
