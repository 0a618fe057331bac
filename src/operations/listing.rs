//! Looking at questions: `list`, `due` and `show`.

use clap::Args;
use jiff::{Timestamp, civil::Date};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Context, InField,
    context::{forecaster_named, left_out},
    views::{ForecastView, QuestionRow, RulesView, TriggerView},
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{Forecast, Ledger, Quarter, Question, Status, pool_chances, review::Scope},
    probability::{Pool, PoolMethod, Probability},
    time,
};

/// A spread wider than this means that forecasters have different evidence, and should talk.
const WIDE_SPREAD: f64 = 0.30;

#[derive(Args, Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ListQuestions {
    /// Only questions that are open, resolved or void
    #[arg(long)]
    pub status: Option<Status>,
    /// Only questions with this tag
    #[arg(long)]
    pub tag: Option<String>,
    /// Only questions that this forecaster has answered
    #[arg(long, visible_alias = "forecaster")]
    pub who: Option<String>,
    /// Only questions that mention every one of these words
    #[arg(long, visible_alias = "search")]
    pub text: Option<String>,
    /// Only questions due or resolved on or after this date
    #[arg(long, value_name = "DATE")]
    pub since: Option<String>,
    /// Only questions due or resolved on or before this date
    #[arg(long, value_name = "DATE")]
    pub until: Option<String>,
    /// Give at most this many
    #[arg(long, value_name = "N")]
    pub limit: Option<u32>,
    /// Skip this many first
    #[arg(long, value_name = "N")]
    pub offset: Option<u32>,
}

#[derive(Args, Clone, Debug, Default)]
pub struct DueQuestions {
    /// Also those due by this date, such as friday or +2w
    #[arg(long, visible_alias = "until", value_name = "DATE")]
    pub by: Option<String>,
    /// Only questions with this tag
    #[arg(long)]
    pub tag: Option<String>,
    /// Only questions that this forecaster has answered
    #[arg(long, visible_alias = "forecaster")]
    pub who: Option<String>,
}

#[derive(Args, Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct OneQuestion {
    /// The question's id
    pub id: String,
}

/// Open questions come first, the soonest due at the top, and then the most recently closed.
#[derive(Debug, Serialize, JsonSchema)]
pub struct QuestionList {
    /// How many match, whatever `limit` and `offset` leave out.
    pub total: usize,
    pub questions: Vec<QuestionRow>,
    pub warnings: Vec<Diagnostic>,
}

#[derive(Debug, Serialize)]
pub struct Due {
    #[serde(flatten)]
    pub list: QuestionList,
    /// The first question that is due later.
    pub next: Option<QuestionRow>,
}

/// A question with its history.
#[derive(Debug, Serialize, JsonSchema)]
pub struct QuestionDetail {
    #[serde(flatten)]
    pub row: QuestionRow,
    pub resolves: Option<String>,
    pub reference_class: Option<String>,
    pub unit: Option<String>,
    /// How often a range should hold the answer, on a number question.
    pub level: Option<Probability>,
    #[schemars(with = "Option<String>")]
    pub resolved: Option<Timestamp>,
    #[serde(skip)]
    pub resolved_when: Option<String>,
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
    #[serde(skip)]
    pub pool_method: PoolMethod,
    pub rules: RulesView,
    pub warnings: Vec<Diagnostic>,
}

pub fn list_questions(context: &Context, request: ListQuestions) -> Result<QuestionList> {
    list(context, &*context.read()?, &request)
}

pub fn due_questions(context: &Context, request: DueQuestions) -> Result<Due> {
    let (ledger, DueQuestions { by, tag, who }) = (context.read()?, request);
    let today = context.today(&ledger);
    let by = *time::typed_days(by.as_deref().unwrap_or("today"), today).in_field("by")?.end();
    let open = ListQuestions { status: Some(Status::Open), tag, who, ..ListQuestions::default() };
    let due =
        list(context, &ledger, &ListQuestions { until: Some(by.to_string()), ..open.clone() })?;
    let later = list(
        context,
        &ledger,
        &ListQuestions { offset: due.total.try_into().ok(), limit: Some(1), ..open },
    )?;
    Ok(Due {
        list: due,
        next: later.questions.into_iter().find(|question| question.resolve_by.is_some()),
    })
}

pub fn get_question(context: &Context, request: OneQuestion) -> Result<QuestionDetail> {
    let ledger = context.read()?;
    let whole = context.find(&ledger, &request.id)?;
    let (question, zone) = (&*context.view(whole), &ledger.rules().timezone);
    let view = |forecast: &Forecast| ForecastView::of(forecast, question, zone);
    let spread = spread(question);
    Ok(QuestionDetail {
        row: QuestionRow::of(context, &ledger, whole),
        resolves: question.resolves.clone(),
        reference_class: question.reference_class.clone(),
        unit: question.kind.unit().map(String::from),
        level: question.kind.level(),
        pool_method: question.kind.pool_method(ledger.rules().combine),
        resolved: question.resolved,
        resolved_when: question.resolved.map(|resolved| time::written_end(resolved, zone)),
        source: question.source.clone(),
        notes: question.notes.clone(),
        forecasts: question.forecasts().map(view).collect(),
        retracted: question.retracted().map(view).collect(),
        pooled_lines: question.pooled_lines().map(view).collect(),
        triggers: TriggerView::all(question, zone),
        spread,
        wide_spread: spread.is_some_and(|spread| spread > WIDE_SPREAD + 1e-9),
        rules: RulesView::of(ledger.rules()),
        warnings: left_out(&ledger).into_iter().collect(),
    })
}

/// Shows the caller everyone's forecasts on the question, from now until the process ends.
pub fn reveal_question(context: &Context, request: OneQuestion) -> Result<QuestionDetail> {
    context.store.reveal(&context.who, &context.find(&*context.read()?, &request.id)?.id);
    get_question(context, request)
}

/// The scope that a request's period and tag describe.
pub(super) fn scope(
    quarter: Option<&str>,
    [since, until]: [Option<&str>; 2],
    tag: Option<&str>,
    today: Date,
) -> Result<Scope> {
    let days = |text: Option<&str>, field| {
        text.map(|text| time::typed_days(text, today)).transpose().in_field(field)
    };
    if quarter.is_some() && since.or(until).is_some() {
        return Err(Error::new(
            Code::BadValue,
            "a quarter cannot be combined with dates",
            "Give one or the other.",
        )
        .in_field("quarter"));
    }
    let quarter =
        quarter.map(str::parse::<Quarter>).transpose().in_field("quarter")?.map(Quarter::days);
    let since = since
        .map(|text| time::typed_past_days(text, today))
        .transpose()
        .in_field("since")?
        .or(quarter.clone())
        .map(|days| *days.start());
    let until = days(until, "until")?.or(quarter).map(|days| *days.end());
    if let Some((since, until)) = since.zip(until).filter(|(since, until)| since > until) {
        let message = format!("the period from {since} to {until} ends before it starts");
        return Err(Error::new(Code::BadDate, message, "Swap the dates.").in_field("until"));
    }
    Ok(Scope { since, until, tag: tag.map(String::from), ..Scope::default() })
}

fn list(context: &Context, ledger: &Ledger, request: &ListQuestions) -> Result<QuestionList> {
    let dates = [request.since.as_deref(), request.until.as_deref()];
    let (scope, zone) = (
        scope(None, dates, request.tag.as_deref(), context.today(ledger))?,
        &ledger.rules().timezone,
    );
    let who = request
        .who
        .as_deref()
        .map(|who| forecaster_named(who, &ledger.forecasters()))
        .transpose()
        .in_field("who")?;
    let words: Vec<_> = request
        .text
        .iter()
        .flat_map(|text| text.split_whitespace())
        .map(str::to_lowercase)
        .collect();
    let matches = |question: &&Question| {
        request.status.is_none_or(|status| question.status == status)
            && scope.covers(question, zone)
            && who.is_none_or(|who| question.latest_by(who).is_some())
            && (words.is_empty() || mentions(&context.view(question), &words))
    };
    let found: Vec<_> = ledger.by_urgency().filter(matches).collect();
    let page = found
        .iter()
        .skip(request.offset.unwrap_or(0) as usize)
        .take(request.limit.unwrap_or(u32::MAX) as usize);
    let questions = page.map(|question| QuestionRow::of(context, ledger, question)).collect();
    Ok(QuestionList {
        total: found.len(),
        questions,
        warnings: left_out(ledger).into_iter().collect(),
    })
}

impl QuestionDetail {
    /// Every line, oldest first, each with a word for why it does not count, if it does not.
    pub fn history(&self) -> Vec<(&ForecastView, &'static str)> {
        let standing =
            self.forecasts.iter().map(|line| (line, if line.late { "too late" } else { "" }));
        let others = self
            .retracted
            .iter()
            .map(|line| (line, "retracted"))
            .chain(self.pooled_lines.iter().map(|line| (line, "a pool")));
        let mut lines: Vec<_> = standing.chain(others).collect();
        lines.sort_by_key(|(line, mark)| (line.statement.time, *mark != "retracted"));
        lines
    }

    /// The time in seconds of each of the last `most` forecasts, and the pooled chances just after it.
    pub fn pool_over_time(&self, pool: Pool, most: usize) -> Vec<(f64, Vec<Probability>)> {
        let (mut latest, mut steps) = (std::collections::BTreeMap::new(), Vec::new());
        for (place, said) in
            self.forecasts.iter().filter(|line| !line.late).map(|line| &line.statement).enumerate()
        {
            latest.insert(&said.who, said.estimate.probabilities());
            if place + most >= self.forecasts.len() {
                steps.extend(
                    pool_chances(&latest.values().copied().collect::<Vec<_>>(), pool)
                        .map(|pooled| (time::seconds(said.time), pooled)),
                );
            }
        }
        steps
    }
}

fn mentions(question: &Question, words: &[String]) -> bool {
    let fields =
        [&question.id, &question.title].into_iter().chain(&question.resolves).chain(&question.tags);
    let texts: Vec<_> = fields
        .chain(question.forecasts().map(|forecast| &forecast.why))
        .map(String::as_str)
        .collect();
    let text = texts.join("\n").to_lowercase();
    words.iter().all(|word| text.contains(word))
}

fn spread(question: &Question) -> Option<f64> {
    let latest = Some(question.latest()).filter(|latest| latest.len() > 1)?;
    let gap = |option: usize| {
        let chances = || {
            latest
                .iter()
                .filter_map(|forecast| forecast.estimate.probabilities().get(option))
                .map(|p| p.get())
        };
        chances().fold(0.0, f64::max) - chances().fold(1.0, f64::min)
    };
    (0..latest[0].estimate.probabilities().len()).map(gap).reduce(f64::max)
}
