//! What the ledger says about a question before it is forecast: `brief`.
//!
//! It reads only resolved questions and the caller's own forecasts, so it can show nothing hidden.

mod similar;
#[cfg(test)]
mod tests;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use self::similar::Subject;
use super::{
    Context, InField, Typed, left_out, missing,
    responses::{EstimateView, OutcomeView},
    score::{self, RecalibrateRequest, Source},
};
use crate::{
    Diagnostic, Result,
    ledger::{KindName, Ledger, Question, review::Ranges},
    probability::{Interval, Probability},
    scoring::{ForecastKind, uncertainty::exact_interval},
};

const MOST_SHOWN: usize = 5;
/// The rate of fewer questions than this is too rough to offer as a base rate.
const FEWEST_FOR_BASE_RATE: usize = 10;

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BriefingRequest {
    /// The title of a question that you are about to ask, or the id of one in the ledger
    #[arg(value_name = "TITLE_OR_ID")]
    #[serde(alias = "title", alias = "id")]
    pub question: String,
    /// Its topics
    #[arg(long = "tag", value_name = "TAG", value_delimiter = ',')]
    pub tags: Option<Vec<String>>,
    /// The chance that you are thinking of giving
    #[arg(long, short, value_name = "P")]
    pub probability: Option<Typed>,
    /// yes-no, choice, number or date (default: the question's own, or as its title opens)
    #[arg(long)]
    pub kind: Option<KindName>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Briefing {
    pub title: String,
    /// The kind that the question was taken for, which decides what `lean` is.
    pub kind: KindName,
    /// Up to five resolved questions, the most alike first.
    pub similar: Vec<SimilarQuestion>,
    /// How many are similar in all.
    pub similar_n: usize,
    /// How often all the similar yes/no questions came true.
    pub reference: Option<Reference>,
    /// Your mean first forecast on those, minus that rate. For a number or a date, your overrun.
    pub lean: Option<f64>,
    /// How many of your forecasts `lean` rests on.
    pub lean_n: usize,
    /// Your first ranges on the similar numbers and dates.
    pub ranges: Option<Ranges>,
    /// The chance that was given.
    pub probability: Option<Probability>,
    /// That chance after your recalibration, if that has shown a gain.
    pub corrected: Option<Probability>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SimilarQuestion {
    pub id: String,
    pub title: String,
    pub outcome: OutcomeView,
    /// Your final forecast.
    pub yours: Option<EstimateView>,
    /// Your first forecast.
    pub your_first: Option<EstimateView>,
    /// The outcome as a person would say it.
    #[serde(skip)]
    pub answer: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Reference {
    pub n: usize,
    pub happened: usize,
    pub rate: f64,
    pub rate_interval: Option<Interval>,
}

pub fn get_briefing(context: &Context, request: BriefingRequest) -> Result<Briefing> {
    let ledger = context.read()?;
    let probability =
        request.probability.as_ref().map(Typed::probability).transpose().in_field("probability")?;
    let mut tags = request.tags.unwrap_or_default();
    tags.retain(|tag| !tag.trim().is_empty());
    let typed = request.question.trim();
    if typed.is_empty() && tags.is_empty() {
        return Err(missing("question", "a title or an id", "Give the question, in quotes."));
    }
    let asked = ledger.question(typed).ok();
    tags.extend(asked.iter().flat_map(|question| question.tags.clone()));
    let title = asked.map_or(typed, |question| &question.title);
    let kind =
        request.kind.or(asked.map(|question| question.kind.name())).or(kind_by_opening(title));

    let is_other = |question: &Question| asked.is_none_or(|asked| asked.id != question.id);
    let resolved = ledger.questions().iter().filter(|own| own.outcome.is_some() && is_other(own));
    let similar =
        similar::find(&Subject { title, tags: &tags, kind }, &resolved.collect::<Vec<_>>());
    let mut briefing = Briefing::new(title, kind, &similar, &context.who, &ledger);
    briefing.probability = probability;
    briefing.corrected = probability.and_then(|said| corrected(context, said));
    Ok(briefing)
}

impl Briefing {
    fn new(
        title: &str,
        kind: Option<KindName>,
        similar: &[&Question],
        who: &str,
        ledger: &Ledger,
    ) -> Self {
        let reference = Reference::of(similar);
        let ranges = Ranges::of(similar, who, &ledger.rules().timezone);
        let has_only_ranges = reference.is_none() && ranges.n > 0;
        let kind = kind.unwrap_or(if has_only_ranges { KindName::Number } else { KindName::YesNo });
        let (lean, lean_n) = match kind {
            KindName::YesNo | KindName::Choice => lean(similar, who, reference.as_ref()),
            KindName::Number | KindName::Date => (ranges.overrun, ranges.overrun_n),
        };
        let shown = similar.iter().take(MOST_SHOWN);
        Self {
            title: title.to_owned(),
            kind,
            similar: shown.filter_map(|question| SimilarQuestion::new(question, who)).collect(),
            similar_n: similar.len(),
            reference,
            lean,
            lean_n,
            ranges: (ranges.n > 0).then_some(ranges),
            probability: None,
            corrected: None,
            warnings: left_out(ledger).into_iter().collect(),
        }
    }

    pub fn is_about_range(&self) -> bool {
        matches!(self.kind, KindName::Number | KindName::Date)
    }

    /// The rate and the cases that it counts, if there are enough to serve as a base rate.
    pub fn offered_base_rate(&self) -> Option<(String, String)> {
        let Reference { n, happened, rate, .. } = *self.reference.as_ref()?;
        if self.kind != KindName::YesNo || n < FEWEST_FOR_BASE_RATE {
            return None;
        }
        let rate = Probability::saturating(rate).rounded(0);
        Some((rate.to_string(), format!("{happened} of {n} similar questions here")))
    }
}

fn kind_by_opening(title: &str) -> Option<KindName> {
    match title.split_whitespace().next()?.to_lowercase().as_str() {
        "when" => Some(KindName::Date),
        "how" => Some(KindName::Number),
        _ => None,
    }
}

/// The mean first forecast minus the rate, and how many forecasts that is.
fn lean(similar: &[&Question], who: &str, reference: Option<&Reference>) -> (Option<f64>, usize) {
    let firsts = similar.iter().filter_map(|question| question.timely_by(who).next());
    let chances: Vec<_> = firsts.filter_map(|line| line.estimate.probability()).collect();
    let Some(reference) = reference.filter(|_| !chances.is_empty()) else { return (None, 0) };
    let mean = chances.iter().map(|chance| chance.get()).sum::<f64>() / chances.len() as f64;
    (Some(mean - reference.rate), chances.len())
}

/// What `recalibrate` would have the caller say. With no record, there is no correction.
fn corrected(context: &Context, said: Probability) -> Option<Probability> {
    let request = RecalibrateRequest {
        who: Some(context.who.clone()),
        kind: Some(ForecastKind::YesNo),
        ..RecalibrateRequest::default()
    };
    let tested = score::recalibrate(&Source::Ledger(context.clone()), &request).ok()?;
    let own = tested.forecasters.iter().find(|own| own.name == context.who)?;
    own.scores.gain.then(|| own.scores.correction().of_chance(said))
}

impl SimilarQuestion {
    fn new(question: &Question, who: &str) -> Option<Self> {
        let outcome = question.outcome?;
        let options = question.kind.options();
        let first = question.timely_by(who).next();
        let mut answer = outcome.spoken(options);
        if let Some(unit) = question.kind.unit() {
            answer = format!("{answer} {unit}").trim_end().to_owned();
        }
        Some(Self {
            id: question.id.clone(),
            title: question.title.clone(),
            outcome: OutcomeView::new(outcome, &question.kind),
            yours: question.final_by(who).map(|line| EstimateView::new(&line.estimate, options)),
            your_first: first.map(|line| EstimateView::new(&line.estimate, options)),
            answer,
        })
    }
}

impl Reference {
    fn of(similar: &[&Question]) -> Option<Self> {
        let outcomes: Vec<_> = similar.iter().filter_map(|question| question.happened()).collect();
        if outcomes.is_empty() {
            return None;
        }
        let n = outcomes.len();
        let happened = outcomes.iter().filter(|&&happened| happened).count();
        let rate = happened as f64 / n as f64;
        Some(Self { n, happened, rate, rate_interval: exact_interval(happened, n) })
    }
}
