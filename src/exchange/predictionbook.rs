//! PredictionBook's JSON, which has every response, and its CSV, which has only their mean.

use jiff::{Timestamp, civil::Date, tz::TimeZone};
use serde::Deserialize;

use super::{
    batch::{Batch, Defaults},
    names,
    parts::{forecast, person, question, settle},
    rows::Rows,
};
use crate::{
    Code, Diagnostic, Error, Result,
    ledger::{Question, Status},
    probability::{Probability, number},
    tables::{Json, Layout, Table, Verdict, bad_table, cells::from_percent},
    text::one_line,
    time::{self, Moment, YEARS},
};

const FORMAT: &str = "PredictionBook";
const MEAN: &str = "(the mean of everyone's confidence on PredictionBook)";

#[derive(Deserialize)]
struct Prediction {
    id: Option<u64>,
    description: String,
    description_with_group: Option<String>,
    deadline: Option<String>,
    outcome: Option<bool>,
    last_judgement_at: Option<Timestamp>,
    withdrawn: Option<bool>,
    responses: Vec<Response>,
}

#[derive(Deserialize)]
struct Response {
    confidence: Option<f64>,
    comment: Option<String>,
    created_at: Timestamp,
    user_id: Option<u64>,
    user_label: Option<String>,
}

pub fn fits_json(json: &Json) -> bool {
    json.root()
        .get("predictions")
        .elements()
        .next()
        .is_some_and(|first| first.get("responses").is_array())
}

pub fn fits(layout: &Layout) -> bool {
    ["mean_confidence", "description", "deadline", "creator_label"]
        .iter()
        .all(|name| layout.find(&[name]).is_some())
}

pub fn read_json(json: &Json, defaults: &Defaults<'_>) -> Result<Batch> {
    let own_id: Option<u64> = json.root().get("user").get("user_id").parse().ok();
    let mut batch = Batch::new(FORMAT);
    for (number, prediction) in (1..).zip(json.root().get("predictions").elements()) {
        let read = prediction.parse().map_err(|cause| cause.to_string()).and_then(|prediction| {
            with_responses(prediction, own_id, defaults)
                .map_err(|error| error.into_diagnostic().message)
        });
        match read {
            Ok(question) => batch.questions.push(question),
            Err(_) if defaults.columns.skip_invalid => batch.skip("predictions with a bad value"),
            Err(cause) => {
                let message = format!("prediction {number} cannot be read: {cause}");
                return Err(bad_table(message, "Correct it, or export the file again."));
            }
        }
    }
    names::join_spellings(&mut batch);
    Ok(batch)
}

pub fn read_csv(table: Table, defaults: &Defaults<'_>) -> Result<Batch> {
    let find = |name: &str| table.layout.find(&[name]);
    let [id, creator, mean, outcome, withdrawn] =
        ["id", "creator_label", "mean_confidence", "outcome", "withdrawn"].map(find);
    let [with_group, description] = ["description_with_group", "description"].map(find);
    let dated @ [created, deadline, judged] =
        ["created_at", "deadline", "last_judgement_at"].map(find);
    let rows = Rows::new(table, &dated, defaults.columns)?;
    let mut batch = Batch { is_personal: true, ..Batch::new(FORMAT) };
    batch.questions = rows.read_each(&mut batch, |row| {
        let title = if row.text(with_group).is_empty() { description } else { with_group };
        let mut question = asked(row.text(title), row.text(id).parse().ok());
        if !is_never(row.text(deadline)) {
            question.resolve_by = row.date(deadline)?;
        }
        let is_withdrawn = Verdict::parse(row.text(withdrawn)) == Verdict::Happened(true);
        let verdict =
            if is_withdrawn { Verdict::Void } else { row.verdict(outcome, "Use true or false.")? };
        settle(&mut question, verdict);
        if question.status == Status::Resolved {
            question.resolved = row.utc(judged)?;
        }
        let probability =
            row.read(mean, |text| confidence(number::decimal(text).unwrap_or(f64::NAN)))?;
        if let (Some(time), Some(probability)) = (row.utc(created)?, probability) {
            question.entries.push(forecast(
                time,
                person("human:", row.text(creator)),
                probability,
                MEAN,
            ));
        }
        Ok(question)
    })?;
    let message = "this download has only the mean of all the confidences on each prediction";
    let hint = "That is your own forecast only where you alone answered, and once. The JSON export has each response.";
    batch
        .warnings
        .push(Diagnostic::warning(Code::DoubtfulReading, message, hint).in_file(&rows.layout.name));
    Ok(batch)
}

fn asked(title: &str, id: Option<u64>) -> Question {
    let mut question = question(title);
    question.notes.extend(id.map(|id| format!("{}{FORMAT}, prediction {id}", Question::ORIGIN)));
    question
}

fn with_responses(
    prediction: Prediction,
    own_id: Option<u64>,
    defaults: &Defaults<'_>,
) -> Result<Question> {
    let title = prediction.description_with_group.filter(|title| !title.is_empty());
    let mut question = asked(&title.unwrap_or(prediction.description), prediction.id);
    if let Some(deadline) = prediction.deadline.filter(|deadline| !is_never(deadline)) {
        question.resolve_by = Some(utc_date(&deadline)?);
    }
    let verdict = prediction.outcome.map_or(Verdict::Open, Verdict::Happened);
    settle(&mut question, if prediction.withdrawn == Some(true) { Verdict::Void } else { verdict });
    if question.status == Status::Resolved {
        question.resolved = prediction.last_judgement_at;
    }
    for response in prediction.responses {
        let is_own =
            own_id.is_some() && response.user_id == own_id && defaults.columns.me.is_none();
        let who = match defaults.owner {
            Some(owner) if is_own => owner.into(),
            _ => person("human:", response.user_label.as_deref().unwrap_or_default()),
        };
        let comment = one_line(response.comment.as_deref().unwrap_or_default());
        match response.confidence {
            Some(percent) => question.entries.push(forecast(
                response.created_at,
                who,
                confidence(percent)?,
                &comment,
            )),
            None if comment.is_empty() => {}
            None => {
                let when = time::written(response.created_at, defaults.zone);
                question.notes.push(format!("{when} · {who} · {comment}"));
            }
        }
    }
    Ok(question)
}

fn confidence(percent: f64) -> Result<Probability> {
    Probability::new(from_percent(percent)).map_err(|_| {
        Error::new(
            Code::BadProbability,
            "the confidence is not a number from 0 to 100",
            "Correct it, or export the file again.",
        )
    })
}

/// People give a deadline in the year 9999 or later to mean that there is none.
fn is_never(deadline: &str) -> bool {
    let mut numbers = deadline.split(['-', '/', ' ', '+']).filter(|part| !part.is_empty()).take(3);
    numbers.any(|part| part.parse::<u64>().is_ok_and(|year| year > *YEARS.end() as u64))
        && deadline.contains(['-', '/'])
}

fn utc_date(text: &str) -> Result<Date> {
    Ok(TimeZone::UTC.to_datetime(Moment::parse(text)?.or_day_start(&TimeZone::UTC)).date())
}
