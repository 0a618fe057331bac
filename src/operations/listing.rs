//! Lists of questions: `list` and `due`.

use std::cmp::Reverse;

use clap::Args;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Context, InField, left_out, period, responses::QuestionRow, search::Search};
use crate::{
    Diagnostic, Result,
    ledger::{Ledger, Status, names::forecaster_named, review::Scope},
    time,
};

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
    /// Only questions that have every one of these words in their terms, reasons or notes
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
    /// Whether a person is looking through it: the best matches then come first, and void
    /// questions only when they are asked for or searched for.
    #[arg(skip)]
    #[serde(skip)]
    pub is_browsing: bool,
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

pub fn list_questions(context: &Context, request: ListQuestions) -> Result<QuestionList> {
    list(context, &*context.read()?, &request)
}

pub fn due_questions(context: &Context, request: DueQuestions) -> Result<Due> {
    let ledger = context.read()?;
    let by = request.by.as_deref().unwrap_or("today");
    let by = *time::typed_days(by, context.today(&ledger)).in_field("by")?.end();
    let open = ListQuestions {
        status: Some(Status::Open),
        tag: request.tag,
        who: request.who,
        ..ListQuestions::default()
    };

    let due =
        list(context, &ledger, &ListQuestions { until: Some(by.to_string()), ..open.clone() })?;
    let first_after = ListQuestions { offset: due.total.try_into().ok(), limit: Some(1), ..open };
    let later = list(context, &ledger, &first_after)?;
    let next = later.questions.into_iter().find(|question| question.resolve_by.is_some());
    Ok(Due { list: due, next })
}

fn list(context: &Context, ledger: &Ledger, request: &ListQuestions) -> Result<QuestionList> {
    let days = period::from_dates(
        request.since.as_deref(),
        request.until.as_deref(),
        context.today(ledger),
    )?;
    let scope = Scope { tag: request.tag.clone(), ..days };
    let who = match &request.who {
        Some(who) => Some(forecaster_named(who, &ledger.forecasters()).in_field("who")?),
        None => None,
    };
    let search = Search::new(request.text.as_deref().unwrap_or_default());
    let hides_void = request.is_browsing && request.status.is_none() && search.is_empty();

    let mut found = Vec::new();
    for question in ledger.by_urgency() {
        let is_wanted = request.status.is_none_or(|status| question.status == status)
            && !(hides_void && question.status == Status::Void)
            && scope.covers(question, &ledger.rules().timezone)
            && who.is_none_or(|who| question.latest_by(who).is_some());
        if is_wanted && search.is_empty() {
            found.push((question, 0));
        } else if is_wanted && let Some(rank) = search.rank(&context.view(question)) {
            found.push((question, rank));
        }
    }
    if request.is_browsing && !search.is_empty() {
        found.sort_by_key(|&(question, rank)| (question.status == Status::Void, Reverse(rank)));
    }

    let offset = request.offset.unwrap_or(0) as usize;
    let limit = request.limit.unwrap_or(u32::MAX) as usize;
    let page = found.iter().skip(offset).take(limit);
    Ok(QuestionList {
        total: found.len(),
        questions: page.map(|(question, _)| QuestionRow::new(context, ledger, question)).collect(),
        warnings: left_out(ledger).into_iter().collect(),
    })
}
