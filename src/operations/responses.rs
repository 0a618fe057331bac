//! Questions and forecasts as responses give them.

use std::borrow::Cow;

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use schemars::JsonSchema;
use serde::Serialize;

use super::Context;
use crate::{
    Result,
    ledger::{
        DateRange, Doubt, Estimate, Forecast, Kind, Ledger, Outcome, Question, Range, Rules, Status,
    },
    probability::Probability,
    text::counted,
    time,
};

/// A question without its history.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct QuestionRow {
    pub id: String,
    /// `yes-no`, `choice`, `number` or `date`.
    #[serde(serialize_with = "kind_by_name")]
    #[schemars(with = "String")]
    pub kind: Kind,
    pub title: String,
    pub status: Status,
    #[schemars(with = "Option<String>")]
    pub resolve_by: Option<Date>,
    /// Days until `resolve_by` while the question is open; negative when it is overdue.
    pub due_in_days: Option<i64>,
    /// `yes` or `no`, an option, a number or a date.
    pub outcome: Option<OutcomeView>,
    pub tags: Vec<String>,
    pub base_rate: Option<Probability>,
    /// The options of a choice question, in the order of its `probabilities`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(default)]
    pub options: Vec<String>,
    /// How many people have a forecast that stands.
    pub forecasters: usize,
    /// The pool of each forecaster's latest.
    pub pooled: Option<EstimateView>,
    /// The caller's own latest.
    pub yours: Option<EstimateView>,
    /// Whether other people's forecasts are withheld until the caller has forecast.
    pub hidden: bool,
    /// Whether only someone's own judgement settles it.
    pub self_judged: bool,
    /// The outcome as a person would say it.
    #[serde(skip)]
    pub answer: Option<String>,
    #[serde(skip)]
    pub version: String,
    /// Whether resolving it needs the time of the answer, as a forecast came after the due date.
    #[serde(skip)]
    pub needs_time: bool,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
pub enum OutcomeView {
    Word(String),
    Number(f64),
}

/// A probability, a probability for each option, or a range.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct EstimateView {
    value: Bare,
    #[serde(skip)]
    pub text: String,
    /// As a person would say it, with a part for each option, or for a range and its best guess.
    #[serde(skip)]
    pub parts: Vec<String>,
    /// Short enough for a list: the likeliest option, or a range without its best guess.
    #[serde(skip)]
    pub gist: String,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
enum Bare {
    Probability(Probability),
    Probabilities(Vec<Probability>),
    Interval(Range),
    Dates(DateRange),
}

/// Who said what, and when.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Statement {
    #[schemars(with = "String")]
    pub time: Timestamp,
    pub who: String,
    #[serde(flatten)]
    pub estimate: Estimate,
    /// The time as the ledger shows it.
    #[serde(skip)]
    pub when: String,
    /// The estimate as the ledger shows it.
    #[serde(skip)]
    pub says: String,
    /// The estimate as a person would say it.
    #[serde(skip)]
    pub spoken: EstimateView,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct ForecastView {
    /// Its place among its forecaster's lines, from 1, counting the retracted ones.
    pub number: usize,
    #[serde(flatten)]
    pub statement: Statement,
    pub why: String,
    /// The vague word that the number replaces.
    pub word: Option<String>,
    /// When the evidence was collected.
    #[schemars(with = "Option<String>")]
    pub data_at: Option<Timestamp>,
    /// The forecaster's own base rate.
    pub base_rate: Option<Probability>,
    /// Whether it came from a trigger.
    pub triggered: bool,
    /// Whether it came after the answer was known, and so is not scored.
    pub late: bool,
    /// Why it may have had the benefit of hindsight.
    pub doubts: Vec<Doubt>,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TriggerView {
    /// Its place among its owner's triggers, from 1.
    pub number: usize,
    #[serde(flatten)]
    pub statement: Statement,
    pub text: String,
    pub fired: bool,
    /// Whether its owner took it back before it fired.
    pub withdrawn: bool,
}

/// The rules in force. Only a person changes them, in the file.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct RulesView {
    pub timezone: String,
    pub combine: crate::probability::PoolMethod,
    pub decimals: u8,
    pub floor: Probability,
    pub ceiling: Probability,
    pub stale_after: String,
    pub score: crate::ledger::Ranking,
    /// Rules in words, which are not enforced.
    pub prose: Vec<String>,
}

impl QuestionRow {
    pub fn new(context: &Context, ledger: &Ledger, whole: &Question) -> Self {
        let question = context.view(whole);
        let options = whole.kind.options();
        let forecasters = whole.latest().len();
        let decimals = ledger.rules().decimals;
        let mut due_in_days = None;
        if question.status == Status::Open
            && let Some(day) = question.resolve_by
        {
            due_in_days = Some(day.duration_since(context.today(ledger)).as_hours() / 24);
        }
        Self {
            id: question.id.clone(),
            kind: question.kind.clone(),
            title: question.title.clone(),
            status: question.status,
            resolve_by: question.resolve_by,
            due_in_days,
            outcome: question.outcome.map(|outcome| OutcomeView::new(outcome, &question.kind)),
            tags: question.tags.clone(),
            base_rate: question.base_rate,
            options: options.to_vec(),
            forecasters,
            version: context.version(whole),
            needs_time: whole.status == Status::Open
                && whole.has_line_after_due(&ledger.rules().timezone)
                && whole.known_before_reopening(context.store.clock.now()).is_none(),
            pooled: question
                .pooled(ledger.rules().pool())
                .map(|pool| EstimateView::rounded(&pool, options, decimals)),
            yours: question
                .latest_by(&context.who)
                .map(|own| EstimateView::new(&own.estimate, options)),
            self_judged: question.is_self_judged(),
            answer: question.outcome.map(|outcome| outcome.spoken(options)),
            hidden: matches!(question, Cow::Owned(_)) && forecasters > 0,
        }
    }

    /// The pool, unless it is only the caller's own forecast.
    pub fn others_pool(&self) -> Option<&EstimateView> {
        let has_others = self.forecasters > usize::from(self.yours.is_some());
        if has_others { self.pooled.as_ref() } else { None }
    }

    /// When it is due or how it ended, in a few words.
    pub fn standing(&self) -> String {
        match (&self.answer, self.due_in_days) {
            (Some(outcome), _) => format!("resolved {outcome}"),
            (None, Some(0)) => "due today".to_owned(),
            (None, Some(days @ ..0)) => format!("{} overdue", counted(-days, "day")),
            (None, _) => self.status.to_string(),
        }
    }
}

impl OutcomeView {
    pub fn new(outcome: Outcome, kind: &Kind) -> Self {
        match outcome {
            Outcome::Value(value) => Self::Number(value),
            Outcome::Happened(_) | Outcome::Option(_) | Outcome::Date(_) => {
                Self::Word(outcome.written(kind.options()))
            }
        }
    }
}

impl std::fmt::Display for OutcomeView {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Word(word) => f.write_str(word),
            Self::Number(value) => f.write_str(&crate::probability::number::plain(*value)),
        }
    }
}

impl EstimateView {
    /// Someone's forecast, exactly as they gave it.
    pub fn new(estimate: &Estimate, options: &[String]) -> Self {
        Self::showing(estimate, options, |chance| chance.to_string())
    }

    /// A pool, with no more decimals than a forecast may have.
    pub fn rounded(estimate: &Estimate, options: &[String], decimals: u8) -> Self {
        // Near either end, rounding would double a chance or make it certain.
        let show = |chance: Probability| {
            let is_extreme = !(0.01..=0.99).contains(&chance.get());
            if is_extreme { chance.brief() } else { chance.rounded(decimals).to_string() }
        };
        Self::showing(estimate, options, show)
    }

    fn showing(
        estimate: &Estimate,
        options: &[String],
        show: impl Fn(Probability) -> String,
    ) -> Self {
        let value = match estimate {
            Estimate::Probability(probability) => Bare::Probability(*probability),
            Estimate::Probabilities(chances) => Bare::Probabilities(chances.clone()),
            Estimate::Interval(range) => Bare::Interval(*range),
            Estimate::Dates(dates) => Bare::Dates(*dates),
        };
        let text = estimate.spoken(options, &show);
        let chances = options.iter().zip(estimate.probabilities());
        let mut parts: Vec<_> =
            chances.map(|(option, &chance)| format!("{option} {}", show(chance))).collect();
        if parts.is_empty() {
            parts = text.split(" (").map(|part| part.trim_end_matches(')').to_owned()).collect();
        }
        let numbered = estimate.probabilities().iter().map(|chance| chance.get()).enumerate();
        let likeliest = numbered.take(parts.len()).rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let gist = parts[likeliest.map_or(0, |(place, _)| place)].clone();
        Self { value, text, parts, gist }
    }
}

impl Statement {
    fn new(
        time: Timestamp,
        who: &str,
        estimate: &Estimate,
        question: &Question,
        zone: &TimeZone,
    ) -> Self {
        Self {
            time,
            who: who.to_owned(),
            estimate: estimate.clone(),
            when: time::written(time, zone),
            says: estimate.written(question.kind.options()),
            spoken: EstimateView::new(estimate, question.kind.options()),
        }
    }
}

impl ForecastView {
    pub fn new(forecast: &Forecast, number: usize, question: &Question, zone: &TimeZone) -> Self {
        Self {
            number,
            statement: Statement::new(
                forecast.time,
                &forecast.who,
                &forecast.estimate,
                question,
                zone,
            ),
            why: forecast.why.clone(),
            word: forecast.word.clone(),
            data_at: forecast.data_at,
            base_rate: forecast.base_rate,
            triggered: forecast.triggered,
            late: !question.counts(forecast),
            doubts: question.doubts(forecast, zone),
        }
    }
}

impl TriggerView {
    pub fn all(question: &Question, zone: &TimeZone) -> Vec<Self> {
        let mut counts = foldhash::HashMap::default();
        let mut views = Vec::new();
        for trigger in &question.triggers {
            let count = counts.entry(&trigger.who).or_insert(0);
            *count += 1;
            views.push(Self {
                number: *count,
                statement: Statement::new(
                    trigger.time,
                    &trigger.who,
                    &trigger.estimate,
                    question,
                    zone,
                ),
                text: trigger.text.clone(),
                fired: question.firing(trigger).is_some(),
                withdrawn: question.is_withdrawn(trigger),
            });
        }
        views
    }

    pub fn is_waiting(&self) -> bool {
        !self.fired && !self.withdrawn
    }

    pub fn state(&self) -> &'static str {
        if self.fired {
            "fired"
        } else if self.withdrawn {
            "withdrawn"
        } else {
            "waiting"
        }
    }
}

impl RulesView {
    pub fn new(rules: &Rules) -> Self {
        Self {
            timezone: rules.timezone.iana_name().unwrap_or("UTC").to_owned(),
            combine: rules.combine,
            decimals: rules.decimals,
            floor: rules.floor,
            ceiling: rules.ceiling,
            stale_after: format!("{:#}", rules.stale_after),
            score: rules.score,
            prose: rules.prose.clone(),
        }
    }
}

fn kind_by_name<S: serde::Serializer>(kind: &Kind, serializer: S) -> Result<S::Ok, S::Error> {
    kind.name().serialize(serializer)
}
